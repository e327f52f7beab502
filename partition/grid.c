#include "partition/grid.h"

#include "partition/cell.h"

/* Without a bias, cells -1 and 0 would have no common ancestor. */
#define CELL_BIAS (INT64_C(1) << (WS_TOP_LEVEL - 1))

static uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 16) & UINT64_C(0x0000FFFF0000FFFF);
    bits = (bits | bits << 8) & UINT64_C(0x00FF00FF00FF00FF);
    bits = (bits | bits << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    bits = (bits | bits << 2) & UINT64_C(0x3333333333333333);
    return (bits | bits << 1) & UINT64_C(0x5555555555555555);
}

static uint64_t gather_bits(uint64_t bits)
{
    bits &= UINT64_C(0x5555555555555555);
    bits = (bits | bits >> 1) & UINT64_C(0x3333333333333333);
    bits = (bits | bits >> 2) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    bits = (bits | bits >> 4) & UINT64_C(0x00FF00FF00FF00FF);
    bits = (bits | bits >> 8) & UINT64_C(0x0000FFFF0000FFFF);
    return (bits | bits >> 16) & UINT32_MAX;
}

bool ws__is_cell_side(uint32_t side)
{
    return side >= WS_MIN_CELL_SIDE && side <= WS_MAX_CELL_SIDE && (side & (side - 1)) == 0;
}

ws_key ws__cell_key(int64_t x, int64_t y)
{
    if (x < -CELL_BIAS || x >= CELL_BIAS || y < -CELL_BIAS || y >= CELL_BIAS)
        return 0;
    return spread_bits((uint64_t)(y + CELL_BIAS)) << 2 | spread_bits((uint64_t)(x + CELL_BIAS)) << 1 | 1;
}

void ws__key_corner(ws_key key, int32_t *x, int32_t *y)
{
    ws_key first = ws__key_first(key);
    *x = (int32_t)((int64_t)gather_bits(first >> 1) - CELL_BIAS);
    *y = (int32_t)((int64_t)gather_bits(first >> 2) - CELL_BIAS);
}

ws_key ws__key_neighbour(ws_key cell, uint32_t direction)
{
    int32_t x, y;
    ws__key_corner(cell, &x, &y);
    return ws__cell_key((int64_t)x + ws__direction_dx(direction), (int64_t)y + ws__direction_dy(direction));
}

ws_key ws__key_common(ws_key cell, ws_key other_cell)
{
    return ws__key_ancestor(cell, ws__bit_width(cell ^ other_cell) / 2);
}

static int32_t clamp(int64_t value)
{
    return (int32_t)WS_MAX(INT32_MIN, WS_MIN(value, INT32_MAX));
}

ws_box ws__box_clamped(int64_t x0, int64_t y0, int64_t x1, int64_t y1)
{
    return (ws_box){clamp(x0), clamp(y0), clamp(x1), clamp(y1)};
}

ws_box ws__key_box(ws_key key, uint32_t cell_side)
{
    int32_t x, y;
    ws__key_corner(key, &x, &y);
    int64_t left = (int64_t)x * cell_side, top = (int64_t)y * cell_side;
    int64_t side = (int64_t)cell_side << ws__key_level(key);
    return ws__box_clamped(left, top, left + side - 1, top + side - 1);
}

static uint64_t gap_to(int32_t low, int32_t high, int32_t place)
{
    return (uint64_t)WS_MAX(0, WS_MAX((int64_t)low - place, (int64_t)place - high));
}

bool ws__box_within(ws_box box, int32_t x, int32_t y, uint32_t radius)
{
    uint64_t across = gap_to(box.x0, box.x1, x), down = gap_to(box.y0, box.y1, y);
    return across <= radius && down * down <= (uint64_t)radius * radius - across * across;
}

bool ws__boxes_within(ws_box a, ws_box b, uint32_t radius)
{
    return ws__box_within(a, WS_MIN(WS_MAX(a.x0, b.x0), b.x1), WS_MIN(WS_MAX(a.y0, b.y0), b.y1), radius);
}

int32_t ws_cell_of(int32_t tile, uint32_t cell_side)
{
    int shift = __builtin_ctz(WS_MAX(cell_side, 1));
    return tile < 0 ? ~(~tile >> shift) : tile >> shift;
}

void ws_to_isometric(int32_t x, int32_t y, int32_t tile_w, int32_t tile_h, int64_t screen[2])
{
    screen[0] = ((int64_t)x - y) * (tile_w / 2);
    screen[1] = ((int64_t)x + y) * (tile_h / 2);
}
