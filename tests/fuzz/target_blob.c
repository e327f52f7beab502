/*
 * The decoders of a world's blobs. A fuzzer gets past neither checksums nor zstd, so an input is a blob
 * without them: a `prefix`, the blob's plain part, and what is to follow that as a zstd frame.
 *
 * The seeds are the blobs of a world that is scanned on the spot, so they follow the codecs.
 */
#include "metrics/result.h"
#include "metrics/view/visplanes.h"
#include "store/cell_codec.h"
#include "stream/place_pack.h"
#include "tests/fuzz/fuzz.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum {
    MAP_COUNT = 8,
    SEEDS_OF_A_KIND = 8, /* from each world */
    LARGEST_SEED = 8192
};

typedef struct prefix {
    uint8_t decoder, side_shift, level;
    int8_t x, y; /* in cells */
    uint8_t plain_size[2];
} prefix;

typedef struct node {
    ws_key key;
    uint32_t side;
    ws_arena arena;
    ws_writer again; /* for encoding what was decoded */
} node;

static bool decode_cell(ws_blob blob, node *at)
{
    static ws_cell_codec codec;
    ws_cell palette = {.side = at->side}, cell = palette;
    bool has_palette = ws__cell_decode_palette(blob, &at->arena, &palette);
    if (!ws__cell_decode(&codec, blob, &at->arena, &cell))
        return false;
    FUZZ_REQUIRE(has_palette && palette.piece_count == cell.piece_count);
    uint16_t *indices = WS_RESERVE(&at->arena, uint16_t, (size_t)cell.side * cell.side);
    ws__cell_indices(&cell, indices);
    for (uint32_t i = 0; i < cell.side * cell.side; i++)
        FUZZ_REQUIRE(indices[i] < cell.piece_count);
    uint64_t hash, clone_hash;
    ws_cell *clone = ws__cell_clone(&cell);
    FUZZ_REQUIRE(clone && ws__cell_flatten(&codec, &cell, &hash));
    FUZZ_REQUIRE(ws__cell_flatten(&codec, clone, &clone_hash) && hash == clone_hash);
    free(clone);
    return true;
}

static void check_flaw(void *context, const ws_flaw *flaw)
{
    (void)context;
    FUZZ_REQUIRE((uint32_t)flaw->kind < WS_TREE_KINDS);
}

static bool decode_summary(ws_blob blob, node *at)
{
    ws_summary summary;
    bool up = ws__summary_decode(blob, at->key, at->side, WS_SECTIONS_UP, &at->arena, &summary);
    bool down = ws__summary_decode(blob, at->key, at->side, WS_SECTIONS_DOWN, &at->arena, &summary);
    if (!ws__summary_decode(blob, at->key, at->side, WS_ALL_SECTIONS, &at->arena, &summary))
        return false;
    FUZZ_REQUIRE(up && down);
    uint8_t *verdicts = WS_NEW(&at->arena, uint8_t, summary.plan.flow.component_count);
    ws__visit_flaws(&summary, verdicts, 16, check_flaw, NULL);
    for (uint32_t i = 0; i < summary.plan.child_count; i++)
        ws__child_verdicts(&summary.plan.children[i], verdicts, &at->arena);
    ws_model model = {.side = at->side,
                      .rules = {.view = {.max_planes = 1, .stride = 1}, .streaming.max_memory = 1}};
    ws_budget_totals totals = {0};
    ws_hot_layers layers = {0};
    memset(verdicts, WS_REACHED | WS_MAYBE_REACHED, summary.plan.flow.component_count);
    FUZZ_REQUIRE(
        ws__hot_spots_of_leaf(&model, at->key, &summary.budgets, verdicts, 1, &at->arena, &totals, &layers));
    FUZZ_REQUIRE(ws__hot_spots_join(&model, at->key, false, &at->arena, &layers));
    ws__summary_encode(&summary, at->side, &at->again);
    return true;
}

static bool decode_result(ws_blob blob, node *at)
{
    ws_result result, again;
    if (!ws__result_decode(blob, at->key, at->side, &result))
        return false;
    ws_model model = {.side = at->side, .rules.view.stride = 1};
    ws_hot_layers own, joined = {0};
    if (!ws__hot_spots_decode(result.hot_spots, ws__key_point(at->key, at->side), &at->arena, &own))
        return false;
    FUZZ_REQUIRE(ws__hot_spots_add(&joined, &own, &at->arena));
    FUZZ_REQUIRE(ws__hot_spots_join(&model, at->key, true, &at->arena, &joined));
    ws__result_encode(&result, at->key, at->side, &at->again);
    FUZZ_REQUIRE(ws__result_decode(ws__written(&at->again), at->key, at->side, &again));
    FUZZ_REQUIRE(again.totals.walkable == result.totals.walkable &&
                 again.verdicts.size == result.verdicts.size);
    return true;
}

static bool decode_probes(ws_blob blob, node *at)
{
    ws_probes probes = {0};
    bool whole = ws__probes_decode(blob, &probes);
    if (whole) {
        ws_numbers found = {0};
        FUZZ_REQUIRE(ws__probes_index(&probes, at->side));
        FUZZ_REQUIRE(ws__probes_in_cell(&probes, ws__cell_key(0, 0), at->side, &at->arena, &found));
    }
    ws__probes_free(&probes);
    return whole;
}

static bool decode_places(ws_blob blob, node *at)
{
    ws_places places = {0};
    ws_roles roles = {0};
    if (!ws__decode_places(blob, MAP_COUNT, &at->arena, &places, &roles))
        return false;
    ws__pack_places(&places, &roles, &at->again);
    return true;
}

static bool decode_plan(ws_blob blob, node *at)
{
    ws_floor_plan plan;
    if (!ws__floor_plan_decode(blob, &at->arena, &plan))
        return false;
    ws_model model = {.kernels = ws__kernels(at->side > WS_MIN_CELL_SIDE),
                      .floor_plan = &plan,
                      .rules.view.eye_height = 41};
    ws_visplane_counter counter;
    FUZZ_REQUIRE(ws__visplane_counter_init(&counter, &model, &at->arena));
    ws__count_visplanes(&counter, ws__key_point(at->key, at->side), 0, 8, true);
    return true;
}

static const struct {
    const char *name;
    bool (*decode)(ws_blob blob, node *at);
    const char *query; /* for the key and the blob of each seed */
} decoders[] = {
    {"cell", decode_cell, "SELECT key, data FROM cell"},
    {"summary", decode_summary, "SELECT key, data FROM cache_node JOIN cache_summary s ON s.id = summary"},
    {"result", decode_result, "SELECT key, data FROM cache_result"},
    {"probes", decode_probes, "SELECT 0, probes FROM cache_basis"},
    {"places", decode_places, "SELECT 0, data FROM cache_places"},
    {"plan", decode_plan, "SELECT 0, floor_plan FROM map WHERE floor_plan NOT NULL"},
};

static void seal(ws_blob plain, ws_blob packed, ws_writer *blob)
{
    static ZSTD_CCtx *compressor;
    ws__put_bytes(blob, plain.bytes, plain.size);
    if (packed.size) {
        size_t room = ZSTD_compressBound(packed.size);
        compressor = compressor ? compressor : ZSTD_createCCtx();
        FUZZ_REQUIRE(compressor && ws__writer_grow(blob, room));
        blob->size +=
            ZSTD_compressCCtx(compressor, blob->bytes + blob->size, room, packed.bytes, packed.size, 1);
    }
    ws__put_checksum(blob);
}

ws_status fuzz_blob(ws_blob input, ws_error *error)
{
    prefix head;
    if (input.size < sizeof head)
        return WS_FAIL(error, WS_BAD_INPUT, "no prefix");
    ws_reader in = ws__reader(input);
    memcpy(&head, ws__get_bytes(&in, sizeof head).bytes, sizeof head);
    size_t plain_size = head.plain_size[0] + 256U * head.plain_size[1];
    ws_blob plain = ws__get_bytes(&in, plain_size < ws__unread(&in) ? plain_size : ws__unread(&in));
    ws_writer sealed = {0};
    seal(plain, ws__get_bytes(&in, ws__unread(&in)), &sealed);

    node at = {.key = ws__key_ancestor(ws__cell_key(head.x, head.y), head.level % (WS_TOP_LEVEL + 1U)),
               .side = (uint32_t)WS_MIN_CELL_SIDE << head.side_shift % 7};
    /* The copy ends where the blob does, so that ASan sees a read past it. */
    ws_blob blob = {ws__arena_copy(&at.arena, sealed.bytes, sealed.size), sealed.size};
    bool whole = decoders[head.decoder % WS_COUNT_OF(decoders)].decode(blob, &at);
    FUZZ_REQUIRE(!at.arena.failed);
    ws__arena_free(&at.arena);
    ws__writer_free(&at.again);
    ws__writer_free(&sealed);
    return whole ? WS_OK : WS_FAIL(error, WS_BAD_INPUT, "the blob does not decode");
}

/* The reverse of fuzz_blob. False if the blob is too large, or lies too far out, for a seed. */
static bool unseal(prefix head, ws_key key, ws_blob blob, ws_writer *seed)
{
    int32_t x = 0, y = 0;
    if (key)
        ws__key_corner(key, &x, &y);
    size_t size = blob.size - WS_CHECKSUM_SIZE, plain = 0;
    while (plain < size && ZSTD_findFrameCompressedSize(blob.bytes + plain, size - plain) != size - plain)
        plain++;
    if (plain > LARGEST_SEED || x != (int8_t)x || y != (int8_t)y)
        return false;
    head = (prefix){head.decoder, head.side_shift, (uint8_t)(key ? ws__key_level(key) : 0),
                    (int8_t)x,    (int8_t)y,       {(uint8_t)plain, (uint8_t)(plain >> 8)}};
    ws__writer_clear(seed);
    ws__put_bytes(seed, &head, sizeof head);
    ws__put_bytes(seed, blob.bytes, plain);
    FUZZ_REQUIRE(ws__writer_grow(seed, LARGEST_SEED));
    size_t unpacked =
        ZSTD_decompress(seed->bytes + seed->size, LARGEST_SEED, blob.bytes + plain, size - plain);
    seed->size += ZSTD_isError(unpacked) ? 0 : unpacked;
    return !ZSTD_isError(unpacked);
}

static void take_seeds(sqlite3 *world, prefix head, fuzz_seed_user use, void *context)
{
    sqlite3_stmt *rows;
    ws_writer seed = {0};
    FUZZ_REQUIRE(sqlite3_prepare_v2(world, decoders[head.decoder].query, -1, &rows, NULL) == SQLITE_OK);
    for (int taken = 0; taken < SEEDS_OF_A_KIND && sqlite3_step(rows) == SQLITE_ROW;) {
        ws_blob blob = {.bytes = sqlite3_column_blob(rows, 1)};
        blob.size = (size_t)sqlite3_column_bytes(rows, 1);
        if (!unseal(head, (ws_key)sqlite3_column_int64(rows, 0), blob, &seed))
            continue;
        char name[64];
        snprintf(name, sizeof name, "%s-%u-%d", decoders[head.decoder].name, head.side_shift, taken++);
        use(context, name, ws__written(&seed));
    }
    sqlite3_finalize(rows);
    ws__writer_free(&seed);
}

void fuzz_make_blobs(fuzz_seed_user use, void *context)
{
    /* Each at twice the cell side of the one before, from 4 to 256 and round again. */
    static const char *const sources[] = {
        TEST_SOURCE_DIR "/tests/cases/keys.json",       TEST_SOURCE_DIR "/tests/cases/linked0.json",
        TEST_SOURCE_DIR "/tests/cases/hilly1.json",     TEST_SOURCE_DIR "/examples/harbour.json",
        TEST_SOURCE_DIR "/tests/cases/flat0.json",      TEST_SOURCE_DIR "/tests/cases/kit.json",
        TEST_SOURCE_DIR "/tests/cases/flat_tower.json", TEST_SOURCE_DIR "/tests/fuzz/budgets.json",
        TEST_SOURCE_DIR "/tests/fuzz/rooms.wad"};
    for (size_t i = 0; i < WS_COUNT_OF(sources); i++) {
        sqlite3 *world;
        ws_world_close(fuzz_scanned_world("seeds.wsdb", sources[i], (uint32_t)WS_MIN_CELL_SIDE << i % 7));
        FUZZ_REQUIRE(sqlite3_open("seeds.wsdb", &world) == SQLITE_OK);
        for (size_t decoder = 0; decoder < WS_COUNT_OF(decoders); decoder++)
            take_seeds(world, (prefix){.decoder = (uint8_t)decoder, .side_shift = (uint8_t)i}, use, context);
        sqlite3_close(world);
        unlink("seeds.wsdb");
    }
}
