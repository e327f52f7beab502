/* Occlusion depths as bit-sliced counters: one operation on a plane adds to 256 tiles. */
#include "metrics/kernels/variant.h"

#include <string.h>

/* The 256 bits that start at bit `offset`; the word after them must exist. */
static inline ws_row load_bits(const uint64_t *words, size_t offset)
{
    const uint64_t *first = words + offset / 64;
    uint64_t shift = offset % 64;
    return *(const ws_row *)first >> shift | *(const ws_row *)(first + 1) << 1 << (63 - shift);
}

static void light_length(const ws_shadows *shadows, uint32_t length)
{
    size_t size = shadows->size / WS_ROW_WORDS;
    ws__flip_matches((const ws_row *)shadows->planes, size, shadows->plane_count, length, size,
                     (ws_row *)shadows->lit);
}

static inline void add_to_planes(const ws_shadows *shadows, uint32_t distance, const ws_depths *depths,
                                 size_t plane_count)
{
    size_t side = depths->side;
    ws_row *planes = depths->planes;
    size_t stride = shadows->stride;
    size_t left = (size_t)(shadows->left + (int64_t)distance * shadows->dx);
    const uint64_t *top = shadows->lit + (size_t)(shadows->top + (int64_t)distance * shadows->dy) * stride;
    for (uint32_t y = 0; y < side; y++) {
        ws_row carry = load_bits(top + y * stride, left);
        for (uint32_t plane = 0; plane < plane_count; plane++) {
            ws_row before = planes[plane * side + y];
            planes[plane * side + y] = before ^ carry;
            carry &= before;
        }
    }
}

/* The usual numbers of planes get loops of their own, which the compiler unrolls. */
static void add_shadows_from(const ws_shadows *shadows, uint32_t distance, const ws_depths *depths)
{
    if (depths->plane_count == 1)
        add_to_planes(shadows, distance, depths, 1);
    else if (depths->plane_count == 2)
        add_to_planes(shadows, distance, depths, 2);
    else if (depths->plane_count == 3)
        add_to_planes(shadows, distance, depths, 3);
    else
        add_to_planes(shadows, distance, depths, depths->plane_count);
}

/* From the farthest distance in, so that the tiles whose shadows reach that far only ever grow in number. */
void WS_KERNEL(cast_shadows)(const ws_shadows *shadows, ws_depths *depths)
{
    depths->plane_count = 0;
    uint32_t added = 0;
    for (uint32_t distance = shadows->longest; distance > 0; distance--) {
        if (shadows->lengths_used[distance])
            light_length(shadows, distance);
        else if (added == 0)
            continue;
        if (ws__bit_width(++added) > depths->plane_count)
            memset(&depths->planes[(size_t)depths->plane_count++ * depths->side], 0,
                   sizeof(ws_row) * depths->side);
        add_shadows_from(shadows, distance, depths);
    }
}

/* Bit x gets what stood at x + distance * dx. `distance` is a power of two below 256. */
static inline ws_row look_along(ws_row row, int32_t dx, uint32_t distance)
{
    if (dx == 0)
        return row;
    if (distance == 128)
        return dx > 0 ? (ws_row){row[2], row[3], 0, 0} : (ws_row){0, 0, row[0], row[1]};
    ws_row next = dx > 0 ? (ws_row){row[1], row[2], row[3], 0} : (ws_row){0, row[0], row[1], row[2]};
    if (distance == 64)
        return next;
    return dx > 0 ? row >> distance | next << (64 - distance) : row << distance | next >> (64 - distance);
}

static inline ws_row add_bits(ws_row *sum, ws_row other, ws_row carry)
{
    ws_row before = *sum;
    *sum = before ^ other ^ carry;
    return (before & other) | (carry & (before ^ other));
}

/* Where the lines are the rows: counts over the next tile become counts over 2, 4 and so on. */
static void count_along_row(ws_row blockers, uint32_t beyond, int32_t dx, uint32_t y, const ws_depths *depths)
{
    ws_row counts[WS_MAX_DEPTH_PLANES];
    counts[0] = look_along(blockers, dx, 1);
    uint32_t filled = 1;
    for (uint32_t distance = 1; distance < depths->side; distance *= 2) {
        ws_row carry = {0};
        for (uint32_t plane = 0; plane < filled; plane++)
            carry = add_bits(&counts[plane], look_along(counts[plane], dx, distance), carry);
        counts[filled++] = carry;
    }
    ws_row carry = {0};
    for (uint32_t plane = 0; plane < depths->plane_count; plane++) {
        ws_row sum = {0};
        if (plane < filled)
            sum = counts[plane];
        carry = add_bits(&sum, (ws_row){0} - ((uint64_t)beyond >> plane & 1), carry);
        depths->planes[plane * depths->side + y] = sum;
    }
}

/* One bit of each of `side` counts. */
static ws_row slice_plane(const uint32_t *counts, uint32_t side, uint32_t plane)
{
    ws_row row = {0};
    for (uint32_t word = 0; plane < 32 && word * 64 < side; word++) {
        uint8_t bytes[64] = {0};
        for (size_t x = 0; x < WS_MIN(side, 64); x++)
            bytes[x] = (uint8_t)(counts[(size_t)word * 64 + x] >> plane);
        for (size_t i = 0; i < 8; i++)
            row[word] |= ws__gather_low_bits(ws__eight_bytes(bytes + 8 * i)) << (8 * i);
    }
    return row;
}

/* From the camera's side on, a row's depths are those of the row before and its blockers, moved along by one.
   The line that enters at the edge starts with what lies beyond. */
static inline void count_across_rows(const ws_row *blockers, const uint32_t *beyond, int32_t dx, int32_t dy,
                                     const ws_depths *depths)
{
    uint32_t side = depths->side, plane_count = depths->plane_count;
    uint32_t y = dy > 0 ? side - 1 : 0, edge_x = dx > 0 ? side - 1 : 0;
    ws_row *planes = depths->planes, counts[WS_MAX_DEPTH_PLANES], edge = {0};
    if (dx)
        ws__row_set(&edge, edge_x);
    for (uint32_t plane = 0; plane < plane_count; plane++)
        planes[plane * side + y] = counts[plane] =
            slice_plane(beyond + ws__line_of_row(y, side, dx, dy), side, plane);
    for (uint32_t passed = 1; passed < side; passed++) {
        ws_row carry = blockers[y];
        y -= (uint32_t)dy;
        ws_row entering = (ws_row){0} + beyond[ws__line_of_row(y, side, dx, dy) + edge_x];
        for (uint32_t plane = 0; plane < plane_count; plane++, entering >>= 1) {
            ws_row before = counts[plane];
            planes[plane * side + y] = counts[plane] =
                look_along(before ^ carry, dx, 1) | (edge & -(entering & 1));
            carry &= before;
        }
    }
}

void WS_KERNEL(count_to_the_end)(const ws_row *blockers, const uint32_t *beyond, int32_t dx, int32_t dy,
                                 ws_depths *depths)
{
    uint32_t side = depths->side, largest = 0;
    for (uint32_t line = 0; line < 2 * side; line++)
        largest = WS_MAX(largest, beyond[line]);
    depths->plane_count = ws__bit_width((uint64_t)largest + side);
    if (dy)
        count_across_rows(blockers, beyond, dx, dy, depths);
    for (uint32_t y = 0; !dy && y < side; y++)
        count_along_row(blockers[y], beyond[y], dx, y, depths);
}

enum {
    COUNT_PLANES = 9 /* a line has at most 256 tiles in a cell */
};

void WS_KERNEL(count_lines)(const ws_row *blockers, uint32_t side, int32_t dx, int32_t dy, uint32_t *counts)
{
    if (dy == 0) {
        for (uint32_t y = 0; y < side; y++)
            counts[y] += ws__row_count(blockers[y]);
        return;
    }
    ws_row sliced[2][COUNT_PLANES] = {{{0}}};
    uint64_t padded[3 * WS_ROW_WORDS + 1] = {0};
    for (uint32_t y = 0; y < side; y++) {
        *(ws_row *)&padded[WS_ROW_WORDS] = blockers[y];
        for (uint32_t half = 0; half < 2; half++) {
            ws_row carry = load_bits(padded, (half + 1) * WS_ROW_BITS - ws__line_of_row(y, side, dx, dy));
            for (uint32_t plane = 0; plane < COUNT_PLANES; plane++)
                carry = add_bits(&sliced[half][plane], (ws_row){0}, carry);
        }
    }
    for (uint32_t plane = 0; plane < COUNT_PLANES; plane++)
        for (uint32_t w = 0; w < 2 * WS_ROW_WORDS; w++)
            for (uint64_t bits = sliced[w / WS_ROW_WORDS][plane][w % WS_ROW_WORDS]; bits; bits &= bits - 1)
                counts[w * 64 + (uint32_t)__builtin_ctzll(bits)] += 1U << plane;
}

static void count_occluded(const ws_depths *depths, const ws_row *walkable, uint32_t cap,
                           ws_depth_figures *figures)
{
    ws_row columns = {0};
    uint32_t total = 0, first = UINT32_MAX, last = 0;
    for (uint32_t y = 0; y < depths->side; y++) {
        ws_row occluded = ws__deeper_than(depths, y, cap) & walkable[y];
        uint32_t count = ws__row_count(occluded);
        columns |= occluded;
        total += count;
        first = WS_MIN(first, y | -(uint32_t)(count == 0));
        last = WS_MAX(last, y & -(uint32_t)(count != 0));
    }
    figures->occluded = total;
    if (total)
        figures->occluded_box = (ws_box){(int32_t)ws__row_next(&columns, 0), (int32_t)first,
                                         (int32_t)ws__row_last(columns), (int32_t)last};
}

/* Narrows the walkable tiles to the deepest, one bit of the depth at a time from the top. */
static void find_deepest(const ws_depths *depths, const ws_row *walkable, ws_depth_figures *figures)
{
    ws_row buffers[2][WS_ROW_BITS];
    const ws_row *deepest = walkable;
    for (uint32_t plane = depths->plane_count; plane-- > 0;) {
        ws_row any = {0}, *narrowed = buffers[deepest == buffers[0]];
        for (uint32_t y = 0; y < depths->side; y++) {
            narrowed[y] = deepest[y] & depths->planes[plane * depths->side + y];
            any |= narrowed[y];
        }
        if (ws__row_any(any)) {
            deepest = narrowed;
            figures->deepest |= UINT64_C(1) << plane;
        }
    }
    for (uint32_t y = 0; figures->deepest && y < depths->side; y++) {
        if (ws__row_any(deepest[y])) {
            figures->deepest_x = ws__row_next(&deepest[y], 0);
            figures->deepest_y = y;
            return;
        }
    }
}

void WS_KERNEL(measure_depths)(const ws_depths *depths, const ws_row *walkable, uint32_t cap,
                               ws_depth_figures *figures)
{
    *figures = (ws_depth_figures){0};
    count_occluded(depths, walkable, cap, figures);
    find_deepest(depths, walkable, figures);
}
