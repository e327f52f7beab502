#include "partition/cell.h"

#include "partition/base/list.h"

#include <string.h>

static uint64_t small_traits(const ws_piece *piece)
{
    const ws_traits *traits = &piece->traits;
    return (uint64_t)piece->overrides << 32 | (uint64_t)traits->walkable << 24 |
           (uint64_t)traits->fenced << 16 | (uint64_t)traits->enter_from << 8 | traits->exit_to;
}

int ws__piece_compare(const ws_piece *a, const ws_piece *b)
{
    if (a->module != b->module)
        return WS_COMPARE(a->module, b->module);
    if (small_traits(a) != small_traits(b))
        return WS_COMPARE(small_traits(a), small_traits(b));
    if (a->traits.key != b->traits.key)
        return WS_COMPARE(a->traits.key, b->traits.key);
    return WS_COMPARE(a->traits.block_height, b->traits.block_height);
}

void ws__cell_indices(const ws_cell *cell, uint16_t *indices)
{
    uint32_t side = cell->side;
    memset(indices, 0, sizeof *indices * side * side);
    for (uint32_t plane = 0; plane < cell->plane_count; plane++) {
        for (uint32_t y = 0; y < side; y++) {
            const ws_row *row = &cell->layers[0].planes[plane * side + y];
            for (uint32_t word = 0; word < WS_ROW_WORDS; word++)
                for (uint64_t bits = (*row)[word]; bits; bits &= bits - 1)
                    indices[y * side + word * 64 + (uint32_t)__builtin_ctzll(bits)] |=
                        (uint16_t)(1U << plane);
        }
    }
}

uint64_t ws__cell_spans(const ws_cell *cell)
{
    uint64_t spans = 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        spans += cell->pieces[i].module ? cell->uses[i] : 0;
    return spans;
}

static ws_row present_in_row(const ws_cell *cell, uint32_t absent_index, uint32_t y)
{
    ws_row differs = {0};
    for (uint32_t plane = 0; plane < cell->plane_count; plane++) {
        ws_row bits = cell->layers[0].planes[plane * cell->side + y];
        differs |= (absent_index >> plane & 1) ? ~bits : bits;
    }
    return differs & ws__row_below(cell->side);
}

ws_box ws__cell_bounds(const ws_cell *cell)
{
    int32_t side = (int32_t)cell->side;
    ws_box local = {0, 0, side - 1, side - 1};
    uint32_t absent = 0;
    while (absent < cell->piece_count && cell->pieces[absent].module)
        absent++;
    if (absent < cell->piece_count) {
        ws_row columns = {0};
        local.y0 = side;
        for (int32_t y = 0; y < side; y++) {
            ws_row present = present_in_row(cell, absent, (uint32_t)y);
            if (ws__row_any(present)) {
                local.y0 = WS_MIN(local.y0, y);
                local.y1 = y;
                columns |= present;
            }
        }
        local.x0 = (int32_t)ws__row_next(&columns, 0);
        local.x1 = (int32_t)ws__row_last(columns);
    }
    int32_t left = cell->x * side, top = cell->y * side;
    return (ws_box){left + local.x0, top + local.y0, left + local.x1, top + local.y1};
}

/* Lays a cell out in one block or, without a block, only measures it. */
typedef struct layout {
    unsigned char *block;
    size_t size;
} layout;

static void *place(layout *out, const void *bytes, size_t size)
{
    void *copy = out->block && bytes ? memcpy(out->block + out->size, bytes, size) : NULL;
    out->size += bytes ? (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t) : 0;
    return copy;
}

static void lay_out(const ws_cell *cell, layout *out)
{
    size_t heights_size = sizeof(int32_t) * cell->side * cell->side;
    ws_cell *copy = place(out, cell, sizeof *cell);
    ws_piece *pieces = place(out, cell->pieces, sizeof *pieces * cell->piece_count);
    uint32_t *uses = place(out, cell->uses, sizeof *uses * cell->piece_count);
    ws_layer *layers = place(out, cell->layers, sizeof *layers * cell->layer_count);
    for (uint32_t i = 0; i < cell->layer_count; i++) {
        ws_layer layer;
        layer.planes = place(out, cell->layers[i].planes, sizeof(ws_row) * cell->side * cell->plane_count);
        layer.tops = place(out, cell->layers[i].tops, heights_size);
        layer.bottoms = place(out, cell->layers[i].bottoms, heights_size);
        if (layers)
            layers[i] = layer;
    }
    if (copy) {
        copy->pieces = pieces;
        copy->uses = uses;
        copy->layers = layers;
    }
}

size_t ws__cell_footprint(const ws_cell *cell)
{
    layout measured = {0};
    lay_out(cell, &measured);
    return measured.size;
}

ws_cell *ws__cell_clone(const ws_cell *cell)
{
    layout out = {.block = malloc(ws__cell_footprint(cell))};
    lay_out(cell, &out);
    return (ws_cell *)out.block;
}
