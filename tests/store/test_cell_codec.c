#include "partition/columns.h"
#include "store/cell_codec.h"
#include "tests/support/support.h"

static ws_piece random_piece(test_random *random)
{
    ws_piece piece = {.module = (ws_name)random_between(random, 1, 100000),
                      .overrides = (uint8_t)random_between(random, 0, 15)};
    piece.overrides |= random_between(random, 0, 1) ? WS_OVERRIDE_DOOR : 0;
    if (piece.overrides & WS_OVERRIDE_WALKABLE)
        piece.traits.walkable = random_chance(random, 50);
    if (piece.overrides & WS_OVERRIDE_BLOCK_HEIGHT)
        piece.traits.block_height = random_between(random, 0, INT32_MAX);
    if (piece.overrides & WS_OVERRIDE_KEY)
        piece.traits.key = (ws_name)random_between(random, 0, 500);
    if (piece.overrides & WS_OVERRIDE_SIDES) {
        piece.traits.fenced = true;
        piece.traits.enter_from = (uint8_t)random_between(random, 0, WS_ALL_SIDES);
        piece.traits.exit_to = (uint8_t)random_between(random, 0, WS_ALL_SIDES);
    }
    return piece;
}

enum {
    MOST_SPANS = 4
};

typedef struct terrain {
    int32_t most_spans, roughness;
    bool has_holes, has_bottoms;
} terrain;

/* Spans may touch, and be of one piece. */
static uint32_t random_column(test_random *random, terrain kind, uint32_t piece_count, ws_span *spans)
{
    uint32_t count = (uint32_t)random_between(random, !kind.has_holes, kind.most_spans);
    int32_t height = random_between(random, -kind.roughness, kind.roughness) - 1;
    for (uint32_t i = 0; i < count; i++) {
        spans[i].piece = (uint32_t)random_between(random, 0, (int32_t)piece_count - 1);
        spans[i].bottom = i || kind.has_bottoms ? height : WS_BOTTOMLESS;
        spans[i].top = height += random_between(random, 1, 1 + kind.roughness / 8);
        height += random_between(random, 0, 1);
    }
    return count;
}

static ws_columns random_columns(test_random *random, uint32_t side, ws_arena *arena)
{
    static const int32_t roughnesses[] = {0, 3, 40, 1 << 30};
    terrain kind = {random_between(random, 1, MOST_SPANS), roughnesses[random_between(random, 0, 3)],
                    random_chance(random, 50), random_chance(random, 50)};
    uint32_t piece_count = (uint32_t)random_between(random, 1, random_chance(random, 80) ? 6 : 600);
    ws_piece *pieces = WS_NEW(arena, ws_piece, piece_count);
    uint32_t *firsts = WS_NEW(arena, uint32_t, (size_t)side * side + 1);
    ws_span *spans = WS_NEW(arena, ws_span, (size_t)side * side * MOST_SPANS);
    for (uint32_t i = 0; i < piece_count; i++)
        pieces[i] = random_piece(random);
    for (uint32_t tile = 0; tile < side * side; tile++)
        firsts[tile + 1] = firsts[tile] + random_column(random, kind, piece_count, spans + firsts[tile]);
    return (ws_columns){0, 0, side, pieces, piece_count, firsts, spans};
}

static ws_cell pack(const ws_columns *columns, ws_arena *arena)
{
    ws_cell cell;
    ck_assert(ws__cell_pack_columns(columns, arena, &cell));
    return cell;
}

static ws_blob encode(ws_cell_codec *codec, const ws_cell *cell, ws_arena *arena)
{
    uint64_t hash;
    ws_blob blob;
    ck_assert(ws__cell_flatten(codec, cell, &hash) && ws__cell_compress(codec, &blob));
    return (ws_blob){ws__arena_copy(arena, blob.bytes, blob.size), blob.size};
}

/* NULL for air. */
static const ws_piece *piece_at(const ws_columns *columns, uint32_t tile, int32_t z)
{
    for (uint32_t i = columns->firsts[tile]; i < columns->firsts[tile + 1]; i++)
        if (columns->spans[i].bottom <= z && z < columns->spans[i].top)
            return &columns->pieces[columns->spans[i].piece];
    return NULL;
}

/* Looks on both sides of each end of each of `a`'s spans. */
static size_t count_differences(const ws_columns *a, const ws_columns *b)
{
    size_t count = 0;
    for (uint32_t tile = 0; tile < a->side * a->side; tile++) {
        for (const ws_span *span = a->spans + a->firsts[tile]; span < a->spans + a->firsts[tile + 1];
             span++) {
            int32_t heights[] = {span->bottom - (span->bottom != WS_BOTTOMLESS), span->bottom, span->top - 1,
                                 span->top};
            for (size_t i = 0; i < 4; i++) {
                const ws_piece *own = piece_at(a, tile, heights[i]), *other = piece_at(b, tile, heights[i]);
                count += own && other ? ws__piece_compare(own, other) != 0 : own != other;
            }
        }
    }
    return count;
}

static uint64_t count_surfaces(const ws_columns *columns)
{
    uint64_t count = 0;
    for (uint32_t tile = 0; tile < columns->side * columns->side; tile++)
        for (uint32_t i = columns->firsts[tile]; i < columns->firsts[tile + 1]; i++)
            count += !piece_at(columns, tile, columns->spans[i].top);
    return count;
}

START_TEST(storeys_heights_and_overrides_come_back)
{
    test_random random = {(uint64_t)_i};
    ws_arena arena = {0};
    ws_cell_codec codec = {0};
    ws_columns columns = random_columns(&random, 4U << (_i % 7), &arena), spelled_out;
    ws_cell cell = pack(&columns, &arena), back = {.side = cell.side};
    ws_blob blob = encode(&codec, &cell, &arena);
    ck_assert(ws__cell_decode(&codec, blob, &arena, &back));
    ck_assert(ws__cell_columns(&back, &arena, &spelled_out));
    ck_assert_uint_eq(count_differences(&columns, &spelled_out) + count_differences(&spelled_out, &columns),
                      0);
    ck_assert_uint_eq(ws__cell_surfaces(&back), count_surfaces(&columns));

    ws_cell packed_again = pack(&spelled_out, &arena);
    ws_blob again = encode(&codec, &packed_again, &arena);
    ck_assert_uint_eq(again.size, blob.size);
    ck_assert_mem_eq(again.bytes, blob.bytes, blob.size);
    ws__cell_codec_free(&codec);
    ws__arena_free(&arena);
}
END_TEST

static bool decodes(ws_cell_codec *codec, ws_blob blob, uint32_t side)
{
    ws_arena arena = {0};
    ws_cell cell = {.side = side};
    bool decoded = ws__cell_decode(codec, blob, &arena, &cell);
    ws__arena_free(&arena);
    return decoded;
}

START_TEST(every_cut_and_every_flipped_bit_is_refused)
{
    test_random random = {(uint64_t)_i};
    ws_arena arena = {0};
    ws_cell_codec codec = {0};
    ws_columns columns = random_columns(&random, 8, &arena);
    ws_cell cell = pack(&columns, &arena);
    ws_blob blob = encode(&codec, &cell, &arena);
    uint8_t *bytes = ws__arena_copy(&arena, blob.bytes, blob.size);
    size_t accepted = 0;
    for (size_t size = 0; size < blob.size; size++)
        accepted += decodes(&codec, (ws_blob){bytes, size}, cell.side);
    for (size_t bit = 0; bit < blob.size * 8; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        accepted += decodes(&codec, (ws_blob){bytes, blob.size}, cell.side);
        bytes[bit / 8] = blob.bytes[bit / 8];
    }
    ck_assert_uint_eq(accepted, 0);
    ck_assert(decodes(&codec, blob, cell.side));
    ck_assert(!decodes(&codec, blob, cell.side * 2));
    ws__cell_codec_free(&codec);
    ws__arena_free(&arena);
}
END_TEST

START_TEST(an_index_past_the_palette_is_refused)
{
    ws_piece pieces[3] = {{.module = 1}, {.module = 2}, {.module = 3}};
    uint32_t uses[3] = {14, 1, 1};
    ws_row planes[8] = {[0] = {1}, [4] = {2}};
    ws_cell cell = {
        .side = 4, .piece_count = 3, .pieces = pieces, .uses = uses, .plane_count = 2, .planes = planes};
    ws_arena arena = {0};
    ws_cell_codec codec = {0};
    ck_assert(decodes(&codec, encode(&codec, &cell, &arena), 4));
    ws__row_set(&planes[4], 0);
    ck_assert(!decodes(&codec, encode(&codec, &cell, &arena), 4));
    ws__cell_codec_free(&codec);
    ws__arena_free(&arena);
}
END_TEST

/* The bytes that docs/world-file.md spells out: a change here is a change of format. */
START_TEST(the_layout_is_the_documented_one)
{
    ws_piece pieces[2] = {{.module = 7},
                          {.module = 300, .overrides = WS_OVERRIDE_BLOCK_HEIGHT, .traits.block_height = 5}};
    uint32_t uses[2] = {13, 3};
    ws_row planes[4] = {{1}, {0}, {0}, {12}};
    int32_t tops[16] = {2, 3, 4, 5, 1, 2, 3, 4, 0, 1, 2, 3, -1, 0, 1, 9};
    ws_cell cell = {.side = 4,
                    .piece_count = 2,
                    .pieces = pieces,
                    .uses = uses,
                    .plane_count = 1,
                    .planes = planes,
                    .tops = tops};
    const uint8_t head[] = {1, 4, 2, 7, 0, 13, 0xAC, 0x02, 2, 5, 3, 1, 0, 20};
    const uint8_t body[] = {1, 0, 0, 12, 4, 2, 2, 2, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 14};
    ws_cell_codec codec = {0};
    uint64_t hash;
    ck_assert(ws__cell_flatten(&codec, &cell, &hash));
    ck_assert_uint_eq(codec.head.size, sizeof head);
    ck_assert_mem_eq(codec.head.bytes, head, sizeof head);
    ck_assert_uint_eq(codec.body.size, sizeof body);
    ck_assert_mem_eq(codec.body.bytes, body, sizeof body);
    ws__cell_codec_free(&codec);
}
END_TEST

START_TEST(so_is_that_of_the_spans_under_others)
{
    ws_piece piece = {.module = 7};
    const uint32_t firsts[17] = {0, 2, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5};
    const ws_span spans[] = {{-2, 1, 0}, {8, 9, 0}, {-2, 2, 0}, {4, 5, 0}, {8, 9, 0}};
    const uint8_t counts[16] = {1, 2}, under[] = {1, 3, 2, 1, 0, 2, 1, 12, 8};
    ws_arena arena = {0};
    ws_cell cell = pack(&(ws_columns){0, 0, 4, &piece, 1, firsts, spans}, &arena);
    ws_cell_codec codec = {0};
    uint64_t hash;
    ck_assert(ws__cell_flatten(&codec, &cell, &hash));
    const uint8_t *end = codec.body.bytes + codec.body.size;
    ck_assert_mem_eq(end - sizeof under - sizeof counts, counts, sizeof counts);
    ck_assert_mem_eq(end - sizeof under, under, sizeof under);
    ws__cell_codec_free(&codec);
    ws__arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cell codec");
    TCase *tests = test_case(suite, "blobs");
    tcase_add_loop_test(tests, storeys_heights_and_overrides_come_back, 0, 42);
    tcase_add_loop_test(tests, every_cut_and_every_flipped_bit_is_refused, 0, 6);
    tcase_add_test(tests, an_index_past_the_palette_is_refused);
    tcase_add_test(tests, the_layout_is_the_documented_one);
    tcase_add_test(tests, so_is_that_of_the_spans_under_others);
    return suite;
}
