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

/* Four bits, each as the lowest of a uint16_t in memory. */
static uint64_t spread_nibble(uint64_t bits)
{
    const uint64_t lanes = UINT64_C(0x0001000100010001);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        return (bits & 15) * UINT64_C(0x0000200040008001) & lanes;
    return __builtin_bswap64((bits & 15) * UINT64_C(0x0000200040008001) & lanes) >> 8;
}

void ws__cell_indices(const ws_cell *cell, uint16_t *indices)
{
    uint32_t side = cell->side;
    memset(indices, 0, sizeof *indices * side * side);
    for (uint32_t row = 0; row < cell->plane_count * side; row++) {
        for (uint32_t word = 0; word < WS_ROW_WORDS; word++) {
            uint16_t *next = &indices[row % side * side + WS_MIN(word * 64, side)];
            for (uint64_t bits = cell->planes[row][word], four; bits; bits >>= 4, next += 4) {
                memcpy(&four, next, sizeof four);
                four |= spread_nibble(bits) << (row / side);
                memcpy(next, &four, sizeof four);
            }
        }
    }
}

uint64_t ws__cell_surfaces(const ws_cell *cell)
{
    uint64_t surfaces = 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        surfaces += cell->pieces[i].module ? cell->uses[i] : 0;
    return surfaces;
}

static ws_row present_in_row(const ws_cell *cell, uint32_t absent_index, uint32_t y)
{
    ws_row differs = {0};
    for (uint32_t plane = 0; plane < cell->plane_count; plane++) {
        ws_row bits = cell->planes[plane * cell->side + y];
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
    size_t area = (size_t)cell->side * cell->side;
    ws_cell own = *cell, *copy = place(out, cell, sizeof *cell);
    own.pieces = place(out, cell->pieces, sizeof *cell->pieces * cell->piece_count);
    own.uses = place(out, cell->uses, sizeof *cell->uses * cell->piece_count);
    own.planes = place(out, cell->planes, sizeof(ws_row) * cell->side * cell->plane_count);
    own.tops = place(out, cell->tops, sizeof *cell->tops * area);
    own.bottoms = place(out, cell->bottoms, sizeof *cell->bottoms * area);
    own.under = place(out, cell->under, sizeof *cell->under * cell->under_count);
    own.under_firsts = place(out, cell->under_firsts, sizeof *cell->under_firsts * (area + 1));
    if (copy)
        *copy = own;
}

size_t ws__cell_footprint(const ws_cell *cell)
{
    layout measured = {0};
    lay_out(cell, &measured);
    return measured.size;
}

ws_cell *ws__cell_copy(const ws_cell *cell, void *block)
{
    lay_out(cell, &(layout){.block = block});
    return block;
}

ws_cell *ws__cell_clone(const ws_cell *cell)
{
    return ws__cell_copy(cell, malloc(ws__cell_footprint(cell)));
}
