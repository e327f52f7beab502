#include "store/cell_codec.h"

#include "partition/base/list.h"
#include "store/height_codec.h"

#include <string.h>
#include <zstd.h>

enum {
    CODEC_BIT_PLANES = 1,
    HAS_TOPS = 1,
    HAS_BOTTOMS = 2,
    KNOWN_OVERRIDES = WS_OVERRIDE_WALKABLE | WS_OVERRIDE_BLOCK_HEIGHT | WS_OVERRIDE_SIDES | WS_OVERRIDE_KEY |
                      WS_OVERRIDE_ENDLESS | WS_OVERRIDE_DOOR
};

void ws__cell_codec_free(ws_cell_codec *codec)
{
    ZSTD_freeCCtx(codec->compressor);
    ZSTD_freeDCtx(codec->decompressor);
    ws__writer_free(&codec->head);
    ws__writer_free(&codec->body);
    ws__writer_free(&codec->blob);
    *codec = (ws_cell_codec){0};
}

static size_t row_bytes(uint32_t side)
{
    return (side + 7) / 8;
}

static void put_piece(ws_writer *head, const ws_piece *piece)
{
    const ws_traits *traits = &piece->traits;
    ws__put(head, piece->module);
    ws__put(head, piece->overrides);
    if (piece->overrides & WS_OVERRIDE_WALKABLE)
        ws__put(head, traits->walkable);
    if (piece->overrides & WS_OVERRIDE_BLOCK_HEIGHT)
        ws__put(head, (uint32_t)traits->block_height);
    if (piece->overrides & WS_OVERRIDE_SIDES)
        ws__put(head, (uint32_t)traits->fenced << 8 | (uint32_t)traits->enter_from << 4 | traits->exit_to);
    if (piece->overrides & WS_OVERRIDE_KEY)
        ws__put(head, traits->key);
}

static ws_piece get_piece(ws_reader *head)
{
    ws_piece piece = {.module = ws__get_below(head, UINT32_MAX)};
    piece.overrides = (uint8_t)ws__get_below(head, KNOWN_OVERRIDES + 1);
    if (piece.overrides & WS_OVERRIDE_WALKABLE)
        piece.traits.walkable = ws__get_below(head, 2);
    if (piece.overrides & WS_OVERRIDE_BLOCK_HEIGHT)
        piece.traits.block_height = (int32_t)ws__get_below(head, (uint64_t)INT32_MAX + 1);
    if (piece.overrides & WS_OVERRIDE_SIDES) {
        uint32_t sides = ws__get_below(head, 1 << 9);
        piece.traits.fenced = sides >> 8;
        piece.traits.enter_from = sides >> 4 & WS_ALL_SIDES;
        piece.traits.exit_to = sides & WS_ALL_SIDES;
    }
    if (piece.overrides & WS_OVERRIDE_KEY)
        piece.traits.key = ws__get_below(head, UINT32_MAX);
    return piece;
}

static void put_planes(ws_writer *body, const ws_cell *cell)
{
    size_t rows = (size_t)cell->plane_count * cell->side, width = row_bytes(cell->side);
    if (width == sizeof(ws_row))
        ws__put_bytes(body, cell->planes, rows * width);
    for (size_t row = 0; width < sizeof(ws_row) && row < rows; row++)
        ws__put_bytes(body, &cell->planes[row], width);
}

bool ws__cell_flatten(ws_cell_codec *codec, const ws_cell *cell, uint64_t *hash)
{
    ws_writer *head = &codec->head, *body = &codec->body;
    ws__writer_clear(head);
    ws__writer_clear(body);
    ws__put(head, CODEC_BIT_PLANES);
    ws__put(head, cell->side);
    ws__put(head, cell->piece_count);
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        put_piece(head, &cell->pieces[i]);
        ws__put(head, cell->uses[i]);
    }
    ws__put(head, (cell->tops ? HAS_TOPS : 0U) | (cell->bottoms ? HAS_BOTTOMS : 0U));
    ws__put(head, cell->under_count);
    put_planes(body, cell);
    codec->only_planes = !ws__cell_has_heights(cell) && !cell->under_count;
    ws__put_heights(body, cell->tops, cell->side);
    ws__put_heights(body, cell->bottoms, cell->side);
    ws__put_under(body, cell);
    ws__put(head, body->size);
    *hash = ws__hash(ws__hash(0, head->bytes, head->size), body->bytes, body->size);
    return !head->failed && !body->failed;
}

/* Bit planes alone come out smaller, and inflate faster, with a quick search for long matches only. */
static void tune_compressor(const ws_cell_codec *codec)
{
    ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_compressionLevel, codec->only_planes ? 1 : 3);
    ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_minMatch, codec->only_planes ? 7 : 0);
}

bool ws__cell_compress(ws_cell_codec *codec, ws_blob *blob)
{
    ws_writer *out = &codec->blob;
    ws__writer_clear(out);
    ws__put_bytes(out, codec->head.bytes, codec->head.size);
    if (codec->body.size) {
        size_t room = ZSTD_compressBound(codec->body.size);
        if (!codec->compressor)
            codec->compressor = ZSTD_createCCtx();
        if (!codec->compressor || !ws__writer_grow(out, room))
            return false;
        tune_compressor(codec);
        size_t size = ZSTD_compress2(codec->compressor, out->bytes + out->size, room, codec->body.bytes,
                                     codec->body.size);
        if (ZSTD_isError(size))
            return false;
        out->size += size;
    }
    ws__put_checksum(out);
    *blob = ws__written(out);
    return !out->failed;
}

static bool get_palette(ws_reader *head, ws_arena *arena, ws_cell *cell)
{
    if (ws__get(head) != CODEC_BIT_PLANES || ws__get(head) != cell->side)
        return false;
    cell->piece_count = ws__get_count(head);
    if (cell->piece_count == 0 || cell->piece_count > WS_MAX_PIECES)
        return false;
    cell->plane_count = ws__bit_width(cell->piece_count - 1);
    cell->pieces = WS_NEW(arena, ws_piece, cell->piece_count);
    cell->uses = WS_NEW(arena, uint32_t, cell->piece_count);
    for (uint32_t i = 0; !arena->failed && i < cell->piece_count; i++) {
        cell->pieces[i] = get_piece(head);
        cell->uses[i] = ws__get_below(head, UINT32_MAX);
    }
    return !arena->failed && !head->failed;
}

bool ws__cell_decode_palette(ws_blob blob, ws_arena *arena, ws_cell *cell)
{
    uint64_t checksum;
    ws_reader head = ws__checked_reader(blob, &checksum);
    return get_palette(&head, arena, cell);
}

static ws_row *get_planes(ws_reader *body, const ws_cell *cell, ws_arena *arena)
{
    size_t rows = (size_t)cell->plane_count * cell->side, width = row_bytes(cell->side);
    ws_blob packed = ws__get_bytes(body, rows * width);
    if (width == sizeof(ws_row))
        return (ws_row *)packed.bytes;
    ws_row *planes = WS_NEW(arena, ws_row, rows), inside = ws__row_below(cell->side);
    for (size_t row = 0; planes && packed.size && row < rows; row++) {
        memcpy(&planes[row], packed.bytes + row * width, width);
        planes[row] &= inside;
    }
    return planes;
}

static bool decompress(ws_cell_codec *codec, ws_reader *head, size_t most, ws_arena *arena, ws_blob *body)
{
    size_t size = ws__get_below(head, most + 1);
    uint8_t *bytes = WS_RESERVE(arena, uint8_t, size);
    *body = (ws_blob){bytes, size};
    if (head->failed || !bytes || size == 0)
        return !head->failed && bytes && ws__unread(head) == 0;
    if (!codec->decompressor)
        codec->decompressor = ZSTD_createDCtx();
    arena->failed |= !codec->decompressor;
    return codec->decompressor &&
           ZSTD_decompressDCtx(codec->decompressor, bytes, size, head->next, ws__unread(head)) == size;
}

/* Whether some tile's index lies past the end of the palette. */
static bool has_stray_index(const ws_cell *cell)
{
    uint32_t last = cell->piece_count - 1;
    if (!(last & (last + 1)))
        return false;
    size_t words = (size_t)cell->side * WS_ROW_WORDS;
    uint64_t past[WS_MAX_CELL_SIDE * WS_ROW_WORDS] = {0}, stray = 0;
    for (uint32_t plane = (uint32_t)__builtin_ctz(~last); plane < cell->plane_count; plane++) {
        const uint64_t *bits = (const uint64_t *)&cell->planes[plane * cell->side];
        for (size_t i = 0; i < words; i++)
            past[i] = (last >> plane & 1) ? past[i] & bits[i] : past[i] | bits[i];
    }
    for (size_t i = 0; i < words; i++)
        stray |= past[i];
    return stray != 0;
}

bool ws__cell_decode(ws_cell_codec *codec, ws_blob blob, ws_arena *arena, ws_cell *cell)
{
    uint64_t checksum;
    ws_reader head = ws__checked_reader(blob, &checksum);
    if (!get_palette(&head, arena, cell))
        return false;
    uint32_t heights = ws__get_below(&head, (HAS_TOPS | HAS_BOTTOMS) + 1);
    cell->under_count = ws__get_below(&head, WS_MAX_SPANS_UNDER + 1);
    size_t area = (size_t)cell->side * cell->side;
    size_t most_numbers = (size_t)__builtin_popcount(heights) * area +
                          (cell->under_count ? area + (size_t)cell->under_count * 3 : 0);
    size_t most =
        (size_t)cell->plane_count * cell->side * row_bytes(cell->side) + most_numbers * WS_LONGEST_HEIGHT;
    ws_blob flat;
    if (!decompress(codec, &head, most, arena, &flat))
        return false;
    ws_reader body = ws__reader(flat);
    cell->planes = get_planes(&body, cell, arena);
    cell->tops = heights & HAS_TOPS ? ws__get_heights(&body, cell->side, arena) : NULL;
    cell->bottoms = heights & HAS_BOTTOMS ? ws__get_heights(&body, cell->side, arena) : NULL;
    cell->under = NULL;
    cell->under_firsts = NULL;
    ws__get_under(&body, arena, cell);
    return !arena->failed && !body.failed && !has_stray_index(cell) && ws__unread(&body) == 0;
}

static bool count_spans(ws_cell *cell, ws_arena *arena)
{
    size_t area = (size_t)cell->side * cell->side;
    uint16_t *indices = WS_RESERVE(arena, uint16_t, area);
    if (!indices)
        return false;
    ws__cell_indices(cell, indices);
    memset(cell->uses, 0, cell->piece_count * sizeof *cell->uses);
    for (size_t tile = 0; tile < area; tile++)
        cell->uses[indices[tile]]++;
    for (uint32_t i = 0; i < cell->under_count; i++)
        cell->uses[cell->under[i].piece]++;
    return true;
}

bool ws__cell_decode_span_counts(ws_cell_codec *codec, ws_blob blob, ws_arena *arena, ws_cell *cell)
{
    uint64_t checksum;
    ws_reader head = ws__checked_reader(blob, &checksum);
    if (!get_palette(&head, arena, cell))
        return false;
    ws__get(&head); /* which heights it has */
    bool all_are_surfaces = ws__get(&head) == 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        all_are_surfaces &= !(cell->pieces[i].overrides & WS_OVERRIDE_ENDLESS);
    return all_are_surfaces ? !head.failed
                            : ws__cell_decode(codec, blob, arena, cell) && count_spans(cell, arena);
}
