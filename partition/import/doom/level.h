/* One map as its lumps have it, in map units with y up. Every index in it has been checked. */
#ifndef WS_DOOM_LEVEL_H
#define WS_DOOM_LEVEL_H

#include "partition/floor_plan.h"
#include "partition/import/doom/wad.h"

enum {
    WS_DOOM_NO_SECTOR = 0xFFFF
};

/* Its front is on the right, going from a to b. */
typedef struct ws_doom_line {
    ws_plan_point a, b;
    uint16_t type, tag;
    uint16_t sectors[2]; /* front and back; WS_DOOM_NO_SECTOR behind a wall */
    bool blocks;         /* players, whatever the heights */
    bool is_open;        /* it is flagged as two-sided, without which the renderer takes it for solid */
    uint8_t textures[2]; /* of each side, as a ws_plan_wall has them */
} ws_doom_line;

typedef struct ws_doom_sector {
    int32_t floor, ceiling;
    ws_doom_name flats[2]; /* of the floor and the ceiling */
    uint16_t light, type, tag;
    WS_LIST(uint32_t) borders; /* its two-sided lines, in order */
} ws_doom_sector;

typedef struct ws_doom_thing {
    ws_plan_point at;
    uint16_t type, flags;
} ws_doom_thing;

/* A side of a line, running so that its sector is on the right. */
typedef struct ws_doom_seg {
    ws_plan_point a, b;
    uint16_t sector;
    bool is_wall;
    ws_plan_wall drawn;
} ws_doom_seg;

typedef struct ws_doom_level {
    WS_LIST(ws_doom_sector) sectors;
    WS_LIST(ws_doom_line) lines;
    WS_LIST(ws_doom_thing) things;
    WS_LIST(ws_doom_seg) segs;
    ws_floor_plan tree; /* only its nodes, and its leaves: the subsectors, whose walls are segs */
} ws_doom_level;

ws_status ws__doom_read_level(const ws_wad *wad, const ws_wad_map *map, ws_arena *arena, ws_doom_level *level,
                              ws_error *error);

/* Only the sectors, which name the flats. */
ws_status ws__doom_read_sectors(const ws_wad *wad, const ws_wad_map *map, ws_arena *arena,
                                ws_doom_level *level, ws_error *error);

/* Above 0 on the right of the line from a to b: the distance from it, times its length. */
static inline int64_t ws__doom_side(ws_plan_point a, ws_plan_point b, ws_plan_point at)
{
    return (int64_t)(at.x - a.x) * (b.y - a.y) - (int64_t)(at.y - a.y) * (b.x - a.x);
}

#endif
