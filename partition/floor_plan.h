/*
 * A map's sectors, walls and BSP tree as its renderer has them, in the source's units with y up. Doom's
 * visplanes follow from how the tree cuts the map, which tiles cannot tell. docs/world-file.md has the blob.
 */
#ifndef WS_FLOOR_PLAN_H
#define WS_FLOOR_PLAN_H

#include "partition/base/bytes.h"
#include "partition/base/list.h"
#include "partition/cell.h"

enum {
    WS_PLAN_FLOOR = 0,
    WS_PLAN_CEILING = 1,
    WS_PLAN_MIDDLE = 2,
    WS_PLAN_NO_SECTOR = 0xFFFF,
    WS_PLAN_LEAF = 0x8000,        /* in a node's child: the rest is the number of a leaf */
    WS_PLAN_MOST_WALKED = 1 << 18 /* walls, in all the leaves that the tree leads to */
};

typedef struct ws_plan_point {
    int32_t x, y; /* as 16-bit numbers hold them */
} ws_plan_point;

/* Arrays of two are by WS_PLAN_FLOOR and WS_PLAN_CEILING. */
typedef struct ws_plan_sector {
    ws_name modules[2];
    int32_t heights[2], shut_heights[2]; /* with doors open, and closed */
    uint32_t light;
} ws_plan_sector;

/* Its front is on the right, going from a to b. */
typedef struct ws_plan_wall {
    ws_plan_point a, b;
    uint32_t front, back; /* sectors; behind a solid wall, WS_PLAN_NO_SECTOR */
    uint32_t textures;    /* bits 1 << WS_PLAN_FLOOR, _CEILING and _MIDDLE: which of its parts have one */
} ws_plan_wall;

/* A convex part of the sector in front of its first wall. */
typedef struct ws_plan_leaf {
    uint32_t first_wall, wall_count; /* 1 or more */
} ws_plan_leaf;

typedef struct ws_plan_node {
    ws_plan_point from, along;
    uint32_t children[2]; /* right and left */
} ws_plan_node;

/* The last node is the root; with none, the first leaf is. */
typedef struct ws_floor_plan {
    uint32_t tile_side; /* in the plan's units, 1 to 256 */
    WS_LIST(ws_plan_sector) sectors;
    WS_LIST(ws_plan_wall) walls;
    WS_LIST(ws_plan_leaf) leaves;
    WS_LIST(ws_plan_node) nodes;
    uint64_t checksum; /* set by decoding */
} ws_floor_plan;

static inline uint32_t ws__plan_root(const ws_floor_plan *plan)
{
    return plan->nodes.count ? (uint32_t)plan->nodes.count - 1 : WS_PLAN_LEAF;
}

/* Replaces what `writer` holds. */
void ws__floor_plan_encode(const ws_floor_plan *plan, ws_writer *writer);

/* False if the blob is damaged or `arena` has failed. Every index is checked, and every way down the tree
 * ends. */
bool ws__floor_plan_decode(ws_blob blob, ws_arena *arena, ws_floor_plan *plan);

typedef struct ws_plan_faults {
    bool loops;             /* a node leads to the root, or to one that has another parent */
    uint32_t parent, child; /* the first such two */
    bool is_too_long;       /* it leads to more than WS_PLAN_MOST_WALKED walls */
} ws_plan_faults;

/* What would keep a walk of the tree from ending. Its indices must be sound. None if `arena` fails. */
ws_plan_faults ws__plan_faults(const ws_floor_plan *plan, ws_arena *arena);

#endif
