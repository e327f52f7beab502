/* The files of this folder are compiled once for each instruction set, which ends their functions' names. */
#ifndef WS_KERNELS_VARIANT_H
#define WS_KERNELS_VARIANT_H

#include "metrics/kernels.h"
#include "partition/grid.h"

#ifndef WS_KERNEL_VARIANT
#define WS_KERNEL_VARIANT off
#endif

#define WS_PASTE(name, variant) ws__##name##_##variant
#define WS_PASTE_VALUE(name, variant) WS_PASTE(name, variant)
#define WS_KERNEL(name) WS_PASTE_VALUE(name, WS_KERNEL_VARIANT)

/* Four rows at a time, so that each pass over the planes does more. */
static inline void ws__flip_matches_in(const ws_row *planes, size_t stride, uint32_t plane_count,
                                       uint32_t value, size_t row_count, ws_row *rows)
{
    for (size_t y = 0; y < row_count; y += 4) {
        ws_row a = ~(ws_row){0}, b = a, c = a, d = a;
        for (uint32_t plane = 0; plane < plane_count; plane++) {
            const ws_row *bits = planes + plane * stride + y;
            ws_row zero = (ws_row){0} + ((uint64_t)(value >> plane & 1) - 1);
            a &= bits[0] ^ zero;
            b &= bits[1] ^ zero;
            c &= bits[2] ^ zero;
            d &= bits[3] ^ zero;
        }
        rows[y] ^= a;
        rows[y + 1] ^= b;
        rows[y + 2] ^= c;
        rows[y + 3] ^= d;
    }
}

/* Flips the bits of `rows` where bit planes, `stride` rows apart, spell `value`. `row_count` is rounded up to
   four. The usual numbers of planes get loops of their own, which the compiler unrolls. */
static inline void ws__flip_matches(const ws_row *planes, size_t stride, uint32_t plane_count, uint32_t value,
                                    size_t row_count, ws_row *rows)
{
    if (plane_count == 2)
        ws__flip_matches_in(planes, stride, 2, value, row_count, rows);
    else if (plane_count == 3)
        ws__flip_matches_in(planes, stride, 3, value, row_count, rows);
    else if (plane_count == 4)
        ws__flip_matches_in(planes, stride, 4, value, row_count, rows);
    else
        ws__flip_matches_in(planes, stride, plane_count, value, row_count, rows);
}

void WS_KERNEL(select)(const ws_cell *cell, const bool *chosen, uint32_t first_row, uint32_t end_row,
                       ws_row *rows);
void WS_KERNEL(join_level)(ws_joins *joins, bool diagonal, ws_row *masks);
void WS_KERNEL(compare_floors)(const int32_t *floors, int32_t step_up, int32_t max_drop,
                               const ws_moves *moves);
void WS_KERNEL(label)(const ws_joins *joins, ws_labels *labels);
size_t WS_KERNEL(list_edges)(const ws_moves *moves, const ws_labels *labels, ws_edge *edges);
void WS_KERNEL(count_blockers)(const ws_skyline *skyline, const int32_t *floors, uint32_t side,
                               uint16_t *counts);
void WS_KERNEL(slice_counts)(const uint16_t *counts, ws_depths *depths);
void WS_KERNEL(cast_shadows)(const ws_shadows *shadows, ws_depths *depths);
void WS_KERNEL(count_to_the_end)(const ws_row *blockers, const uint32_t *beyond, int32_t dx, int32_t dy,
                                 ws_depths *depths);
void WS_KERNEL(count_lines)(const ws_row *blockers, uint32_t side, int32_t dx, int32_t dy, uint32_t *counts);
void WS_KERNEL(measure_depths)(const ws_depths *depths, const ws_row *walkable, uint32_t cap,
                               ws_depth_figures *figures);
void WS_KERNEL(count_visplanes)(ws_frame *frame);

#endif
