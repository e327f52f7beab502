/* The moves that a cell's floors allow, and the edges that those make between its patches. */
#include "metrics/kernels/lanes.h"
#include "metrics/kernels/variant.h"

#include <string.h>

typedef struct padded_row {
    int32_t floors[1 + WS_MAX_CELL_SIDE + 1];
} padded_row;

/* The gap between two floors may not fit 31 bits, so it is taken without a sign. */
static inline void compare_row(const int32_t *here, const int32_t *there, uint32_t side, int32_t step_up,
                               int32_t max_drop, ws_row *forth, ws_row *back)
{
    ws_unsigned_lanes step = (ws_unsigned_lanes){0} + (uint32_t)step_up,
                      drop = (ws_unsigned_lanes){0} + (uint32_t)max_drop;
    *forth = *back = (ws_row){0};
    for (uint32_t word = 0; word * 64 < side; word++) {
        uint64_t rises = 0, within_step = 0, within_drop = 0;
#pragma GCC unroll 16
        for (uint32_t bit = 0; bit < 64; bit += WS_LANE_COUNT) {
            ws_lanes a = ws__load_lanes(&here[word * 64 + bit]), b = ws__load_lanes(&there[word * 64 + bit]);
            ws_lanes low = ws__lower(a, b);
            ws_unsigned_lanes gap = (ws_unsigned_lanes)(a ^ b ^ low) - (ws_unsigned_lanes)low;
            rises |= (uint64_t)ws__lane_bits(b > a) << bit;
            within_step |= (uint64_t)ws__lane_bits(gap <= step) << bit;
            within_drop |= (uint64_t)ws__lane_bits(gap <= drop) << bit;
        }
        (*forth)[word] = (rises & within_step) | (~rises & within_drop);
        (*back)[word] = (rises & within_drop) | (~rises & within_step);
    }
}

void WS_KERNEL(compare_floors)(const int32_t *floors, int32_t step_up, int32_t max_drop,
                               const ws_moves *moves)
{
    padded_row rows[2] = {0};
    uint32_t side = moves->side;
    for (uint32_t y = 0; y < side; y++) {
        int32_t *here = rows[y % 2].floors + 1, *above = rows[1 - y % 2].floors + 1;
        memcpy(here, floors + (size_t)y * side, side * sizeof *floors);
        for (uint32_t look = 0; look < WS_LOOKS_BACK; look += moves->direction_step)
            compare_row(here, (look ? above : here) + ws__direction_dx(WS_TO_WEST + look), side, step_up,
                        max_drop, &moves->forth[look * side + y], &moves->back[look * side + y]);
    }
}

enum {
    RECENT_BITS = 12
};

typedef struct edge_list {
    const ws_labels *labels;
    ws_edge *next;
    uint32_t recent[1 << RECENT_BITS]; /* edges, by their hash: a cliff gives the same again and again */
} edge_list;

static inline void add_edges(edge_list *list, ws_row tiles, uint32_t y, uint32_t direction, bool forth)
{
    uint32_t dx = (uint32_t)ws__direction_dx(direction), other_y = y + (uint32_t)ws__direction_dy(direction);
    ws_edge *next = list->next;
    for (uint32_t word = 0; word < WS_ROW_WORDS; word++) {
        for (uint64_t bits = tiles[word]; bits; bits &= bits - 1) {
            uint32_t x = word * 64 + (uint32_t)__builtin_ctzll(bits);
            uint32_t here = ws__patch_at(list->labels, x, y),
                     there = ws__patch_at(list->labels, x + dx, other_y);
            ws_edge edge = forth ? (ws_edge){here, there} : (ws_edge){there, here};
            uint32_t both = edge.from << 16 | edge.to,
                     *slot = &list->recent[both * 0x9E3779B1U >> (32 - RECENT_BITS)];
            *next = edge;
            next += (here != there) & (*slot != both);
            *slot = both;
        }
    }
    list->next = next;
}

/* Leaves out a straight move that runs beside the same move between the same two patches. */
static inline ws_row first_of_each_stretch(const ws_moves *moves, const ws_row *masks, uint32_t look,
                                           uint32_t y)
{
    uint32_t side = moves->side, row = look * side + y;
    const ws_row *west = moves->joined, *north = moves->joined + (size_t)(WS_TO_NORTH - WS_TO_WEST) * side;
    ws_row own = masks[row] & ~moves->joined[row];
    if (y == 0 || look % 2)
        return own;
    if (look == 0)
        return own & ~(masks[row - 1] & north[y] & ws__row_east(north[y]));
    return own & ~(ws__row_east(own) & west[y] & west[y - 1]);
}

size_t WS_KERNEL(list_edges)(const ws_moves *moves, const ws_labels *labels, ws_edge *edges)
{
    edge_list list = {.labels = labels, .next = edges};
    for (uint32_t y = 0; y < moves->side; y++) {
        for (uint32_t look = 0; look < WS_LOOKS_BACK; look += moves->direction_step) {
            add_edges(&list, first_of_each_stretch(moves, moves->forth, look, y), y, WS_TO_WEST + look, true);
            add_edges(&list, first_of_each_stretch(moves, moves->back, look, y), y, WS_TO_WEST + look, false);
        }
    }
    return (size_t)(list.next - edges);
}
