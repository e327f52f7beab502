/*
 * Coordinates, boxes and the keys of the quadtree over a map's cells.
 *
 * A key is the Z-order number of a node's square, then a 1 bit, then two 0 bits for each level above the
 * cells. So the keys of a subtree are one unbroken range, with the node's own key in its middle.
 */
#ifndef WS_GRID_H
#define WS_GRID_H

#include "partition/base/list.h"

/* Never 0, and below 2^61. */
typedef uint64_t ws_key;

enum {
    WS_TOP_LEVEL = 30
};

/* The node that covers every cell. */
#define WS_TOP_KEY (UINT64_C(1) << (2 * WS_TOP_LEVEL))

/* The eight neighbours, clockwise from east. Odd ones are diagonal, and `direction ^ 4` is the opposite. */
enum ws_direction {
    WS_TO_EAST = 0,
    WS_TO_SOUTH = 2,
    WS_TO_WEST = 4,
    WS_TO_NORTH = 6,
    WS_DIRECTIONS = 8
};

static inline int32_t ws__direction_dx(uint32_t direction)
{
    static const int32_t steps[WS_DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
    return steps[direction];
}

static inline int32_t ws__direction_dy(uint32_t direction)
{
    return ws__direction_dx((direction + 6) % WS_DIRECTIONS);
}

/* A power of two from 4 to 256. */
bool ws__is_cell_side(uint32_t side);

/* The key of cell (x, y), or 0 if no tile can lie there. */
ws_key ws__cell_key(int64_t x, int64_t y);

/* The top left cell of the node. */
void ws__key_corner(ws_key key, int32_t *x, int32_t *y);

/* The key of the cell next to `cell`, or 0. */
ws_key ws__key_neighbour(ws_key cell, uint32_t direction);

static inline uint32_t ws__key_level(ws_key key)
{
    return (uint32_t)__builtin_ctzll(key) / 2;
}

static inline ws_key ws__key_first(ws_key key)
{
    return key - ((key & -key) - 1);
}

static inline ws_key ws__key_last(ws_key key)
{
    return key + ((key & -key) - 1);
}

static inline bool ws__key_covers(ws_key node, ws_key key)
{
    return ws__key_first(node) <= key && key <= ws__key_last(node);
}

/* Whether `key`, which may come from a damaged blob, is a node lower than `node` and inside it. */
static inline bool ws__key_is_below(ws_key key, ws_key node)
{
    return key != node && ws__key_covers(node, key) && __builtin_ctzll(key) % 2 == 0;
}

/* `level` is the key's own or higher. */
static inline ws_key ws__key_ancestor(ws_key key, uint32_t level)
{
    uint64_t mark = UINT64_C(1) << (2 * level);
    return (key & -mark) | mark;
}

/* Quadrants 0 to 3 are top left, top right, bottom left, bottom right. */
static inline ws_key ws__key_quadrant(ws_key key, uint32_t quadrant)
{
    uint64_t mark = (key & -key) >> 2;
    return key - 3 * mark + 2 * mark * quadrant;
}

/* Which quadrant of `node` holds `descendant`. */
static inline uint32_t ws__quadrant_of(ws_key node, ws_key descendant)
{
    return (uint32_t)(descendant >> (2 * ws__key_level(node) - 1)) & 3;
}

/* The lowest node above both cells, or the cell itself if they are the same. */
ws_key ws__key_common(ws_key cell, ws_key other_cell);

/* The node's square in tiles, cut to the range of coordinates. */
ws_box ws__key_box(ws_key key, uint32_t cell_side);

/* Its top left tile. */
static inline ws_point ws__key_point(ws_key key, uint32_t cell_side)
{
    ws_box box = ws__key_box(key, cell_side);
    return (ws_point){box.x0, box.y0, 0};
}

/* A box that holds nothing, and that ws__box_join ignores. */
#define WS_NO_BOX ((ws_box){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})

/* Cut to the range of coordinates. */
ws_box ws__box_clamped(int64_t x0, int64_t y0, int64_t x1, int64_t y1);

static inline ws_box ws__box_join(ws_box a, ws_box b)
{
    return (ws_box){WS_MIN(a.x0, b.x0), WS_MIN(a.y0, b.y0), WS_MAX(a.x1, b.x1), WS_MAX(a.y1, b.y1)};
}

/* Has x0 > x1 or y0 > y1 if they do not meet. */
static inline ws_box ws__box_overlap(ws_box a, ws_box b)
{
    return (ws_box){WS_MAX(a.x0, b.x0), WS_MAX(a.y0, b.y0), WS_MIN(a.x1, b.x1), WS_MIN(a.y1, b.y1)};
}

static inline bool ws__boxes_meet(ws_box a, ws_box b)
{
    return a.x0 <= b.x1 && b.x0 <= a.x1 && a.y0 <= b.y1 && b.y0 <= a.y1;
}

static inline bool ws__box_holds(ws_box box, int32_t x, int32_t y)
{
    return ws__boxes_meet(box, (ws_box){x, y, x, y});
}

/* Whether a tile of the box lies within `radius` of (x, y), by straight-line distance. */
bool ws__box_within(ws_box box, int32_t x, int32_t y, uint32_t radius);

/* The same for a tile of each box. */
bool ws__boxes_within(ws_box a, ws_box b, uint32_t radius);

/* From a place to the nearest tile of the box. A source wants the cells that this puts within its range. */
static inline double ws__squared_distance(ws_box box, double x, double y)
{
    double across = WS_MAX(0, WS_MAX(box.x0 - x, x - box.x1)),
           down = WS_MAX(0, WS_MAX(box.y0 - y, y - box.y1));
    return across * across + down * down;
}

/* By y, then x, then z: the order that settles every tie. */
static inline int ws__point_compare(ws_point a, ws_point b)
{
    if (a.y != b.y)
        return WS_COMPARE(a.y, b.y);
    return a.x != b.x ? WS_COMPARE(a.x, b.x) : WS_COMPARE(a.z, b.z);
}

#endif
