/*
 * A map on its way from lumps to cells. The audit moves a point over ground that stands still, while Doom
 * moves a square body over ground that does not. So the reader plays the map through, and writes down what it
 * found in the audit's terms. Each stage fills its part of ws_doom_map:
 *
 *   sites.c    what a player can pick up or set off, and so which sectors may move
 *   ground.c   each tile's sector
 *   stances.c  each tile's stance: what a body on it rests on and bumps into
 *   zones.c    areas of one stance and the borders between them. A zone where the body rests on the tile's
 *              own floor is firm; firm zones that touch are a room, which the audit will see as walkable
 *   touches.c  the zones from which each site is touched
 *   tour.c     the play-through, with movers.c: ways from room to room, and the event that opened each
 *   aprons.c   the other tiles become walkable where that adds no move but such a way
 *   floor_plan.c  the sectors as the renderer has them, which also name the modules
 *   cells.c    the cells
 *   links.c    a link for each way that is left
 *   markers.c  the sites, with the keys that stand for their events
 *
 * Tiles are numbered row by row, and those on the rim of the grid are never inside the map.
 */
#ifndef WS_DOOM_MAP_H
#define WS_DOOM_MAP_H

#include "partition/base/table.h"
#include "partition/grid.h"
#include "partition/import/doom/level.h"
#include "partition/import/doom/types.h"
#include "partition/import/source.h"
#include "partition/rules/rules.h"

enum {
    WS_DOOM_TILE = 8,     /* map units */
    WS_DOOM_BLOCK = 8,    /* tiles: the side of the squares by which lines are looked up */
    WS_DOOM_FAR = 1 << 20 /* beyond every height */
};

#define WS_DOOM_SKY_FLAT "F_SKY1"

typedef WS_LIST(uint32_t) ws_doom_numbers;

/* Stages of the tour. Only the first is what players can do: the others serve edits and advice. */
typedef enum ws_doom_phase {
    WS_DOOM_NEVER,
    WS_DOOM_IN_PLAY,
    WS_DOOM_WITH_ALL_CARDS,
    WS_DOOM_FROM_OTHER_STARTS,
    WS_DOOM_FROM_ANYWHERE
} ws_doom_phase;

/* The heights that a sector has been able to take so far. */
typedef struct ws_doom_mover {
    bool moves;
    WS_LIST(int32_t) stops; /* of the floor */
    int32_t low, high;      /* the least and greatest of those */
    int32_t latest;
    int32_t rise;    /* how high it carries a player; -WS_DOOM_FAR if it never goes up */
    int32_t ceiling; /* at its highest */
    uint32_t cause;  /* the last event that changed any of this */
} ws_doom_mover;

typedef struct ws_doom_target {
    uint16_t sector;
    uint16_t model; /* of stairs and donuts: the sector whose floor it starts from */
    int32_t above;  /* likewise: how far above that it ends */
} ws_doom_target;

typedef enum ws_doom_site_form {
    WS_DOOM_THING,
    WS_DOOM_LINE,
    WS_DOOM_SECTOR,
    WS_DOOM_GIVEN /* what happens by itself, or when the bosses die */
} ws_doom_site_form;

typedef struct ws_doom_site {
    ws_doom_site_form form;
    uint32_t number; /* of the thing, line or sector */
    const ws_doom_species *species;
    ws_doom_action action;
    WS_LIST(ws_doom_target) targets;
    uint32_t leader; /* the first site that does the same, whose key it grants */
    uint32_t tile;

    ws_doom_phase phase; /* when it was first touched */
    uint32_t anchor;     /* a firm tile that stands for that touch, or 0 */
    uint32_t distance;   /* of the anchor */
    uint32_t event;      /* once it has been set off */
    bool granted;        /* leaders: one of them is touched in play */
    bool required;       /* leaders: a link or tile needs their key */
} ws_doom_site;

typedef struct ws_doom_stance {
    int32_t floor, ceiling;             /* the highest and lowest of the sectors that never move */
    int32_t first_floor, first_ceiling; /* of all, as the map starts */
    uint32_t mover_count, portal_count;
    const uint32_t *movers;
    const uint32_t *portals; /* teleporting lines: twice the number, plus 1 if the tile is behind it */
    uint64_t mover_bits;
} ws_doom_stance;

typedef struct ws_doom_crossing {
    uint32_t tile, direction;
} ws_doom_crossing;

typedef struct ws_doom_border {
    uint32_t to; /* a zone */
    WS_LIST(ws_doom_crossing) crossings;
} ws_doom_border;

enum {
    WS_DOOM_MOST_SHUTTERS = 8
};

typedef struct ws_doom_touch {
    uint32_t site, tile, distance;
    uint32_t shutter_count;
    uint16_t shutters[WS_DOOM_MOST_SHUTTERS]; /* lines in between, which must have opened */
} ws_doom_touch;

typedef struct ws_doom_zone {
    const ws_doom_stance *stance;
    uint32_t tile;
    uint32_t room; /* 0 unless it is firm */
    bool firm;
    WS_LIST(ws_doom_border) borders;
    WS_LIST(ws_doom_touch) touches;
} ws_doom_zone;

typedef struct ws_doom_room {
    ws_doom_numbers zones;
    ws_doom_phase phase; /* when it was first entered */
    int32_t z;           /* the highest that a player has stood in it */
    uint64_t watched;    /* the bits of the movers that its ways may depend on */
    bool due;
} ws_doom_room;

/* Events are numbered from 1 as they happen. */
typedef struct ws_doom_event {
    uint32_t site;
    bool by_card; /* its key is the site's card, not that of its leader */
} ws_doom_event;

typedef enum ws_doom_means {
    WS_DOOM_ON_FOOT,
    WS_DOOM_BY_JUMP,
    WS_DOOM_BY_MOVER,
    WS_DOOM_BY_TELEPORT
} ws_doom_means;

typedef struct ws_doom_way {
    uint32_t from, to; /* firm tiles */
    uint32_t event;    /* the last that it needs, or 0 */
    ws_doom_means means;
    uint32_t number; /* of the sector or line */
    bool paved;      /* the audit's own moves take it */
} ws_doom_way;

typedef struct ws_doom_map {
    ws_source *source;
    const char *id, *lump_name;
    ws_arena arena;
    ws_rules rules;
    ws_doom_level level;
    uint64_t effort; /* steps of work so far, which bound the time that a map can take */

    ws_doom_mover *movers; /* by sector */
    WS_LIST(ws_doom_site) sites;
    uint32_t *landings; /* by line: the thing that it teleports to, + 1 */
    uint32_t start;     /* the thing, + 1 */
    const char *caveat; /* what the map has that is not modelled, or NULL */

    int32_t left, top; /* of the grid, in tiles */
    uint32_t width, height;
    uint16_t *sector_at;
    ws_doom_numbers *blocks;                 /* the lines that a body in each may touch */
    WS_LIST(const ws_doom_stance *) stances; /* from 1 */
    uint32_t *stance_at; /* twice its number, plus 1 if it is firm; 0 where no body fits */
    uint32_t start_tile; /* or 0 */

    uint32_t *zone_at;
    uint32_t *room_at;           /* takes the place of stance_at; 0 where the audit must not walk */
    WS_LIST(ws_doom_zone) zones; /* from 1 */
    WS_LIST(ws_doom_room) rooms; /* from 1 */

    ws_doom_phase cards[WS_DOOM_CARDS]; /* when each was first held */
    WS_LIST(ws_doom_event) events;
    WS_LIST(ws_doom_way) ways;
    ws_table way_numbers; /* a pair of rooms to the place of its way, + 1 */
    ws_table locks;       /* a tile to the event that it needs */
} ws_doom_map;

/* The stages. Each gives up once ws__doom_spend does, so the caller asks that after each. */
void ws__doom_find_sites(ws_doom_map *map);
void ws__doom_find_sectors(ws_doom_map *map);
void ws__doom_find_stances(ws_doom_map *map);
void ws__doom_find_zones(ws_doom_map *map);
void ws__doom_find_touches(ws_doom_map *map);
void ws__doom_tour(ws_doom_map *map);
void ws__doom_lay_aprons(ws_doom_map *map);
ws_status ws__doom_draw_plan(ws_doom_map *map, ws_floor_plan *plan);
ws_status ws__doom_put_cells(ws_doom_map *map);
ws_status ws__doom_put_links(ws_doom_map *map);
ws_status ws__doom_put_markers(ws_doom_map *map);

#define WS_DOOM_MOST_EFFORT UINT64_C(2000000000) /* some 13 times what the hardest of Freedoom takes */

/* False once the map has taken too much work, or memory has run out. */
static inline bool ws__doom_spend(ws_doom_map *map, uint64_t steps)
{
    map->effort += steps;
    return map->effort <= WS_DOOM_MOST_EFFORT && !map->arena.failed;
}

/* A table's entry. If memory runs out, NULL, and the map's arena has failed. */
static inline uint64_t *ws__doom_entry(ws_doom_map *map, ws_table *table, uint64_t key)
{
    uint64_t *entry = ws__table_entry(table, key);
    map->arena.failed |= !entry;
    return entry;
}

static inline uint64_t ws__doom_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline bool ws__doom_is_exit(const ws_doom_site *site)
{
    return site->action.effect == WS_DOOM_EXIT || site->action.effect == WS_DOOM_SECRET_EXIT;
}

/* ---- The grid ---- */

static inline ws_plan_point ws__doom_centre(const ws_doom_map *map, uint32_t column, uint32_t row)
{
    return (ws_plan_point){(map->left + (int32_t)column) * WS_DOOM_TILE + WS_DOOM_TILE / 2,
                           -(map->top + (int32_t)row) * WS_DOOM_TILE - WS_DOOM_TILE / 2};
}

ws_spot ws__doom_spot(const ws_doom_map *map, uint32_t tile);

/* Directions 0 to 3 are east, south, west and north. */
static inline uint32_t ws__doom_next(const ws_doom_map *map, uint32_t tile, uint32_t direction)
{
    uint32_t step = direction & 1 ? map->width : 1;
    return direction & 2 ? tile - step : tile + step;
}

/* The columns and rows of the tiles within `margin` units of the box round a and b, cut to the grid. */
ws_box ws__doom_tiles_near(const ws_doom_map *map, ws_plan_point a, ws_plan_point b, int32_t margin);

/* The sector that the BSP tree gives for a point, even one outside the map. */
uint16_t ws__doom_sector_of(ws_doom_map *map, ws_plan_point at);

/* The tile that holds a point, or the nearest on the grid. */
uint32_t ws__doom_tile_of(const ws_doom_map *map, ws_plan_point at);

/* The nearest tile to a thing that is clear of walls and, if any is, of ledges and low ceilings; or 0. */
uint32_t ws__doom_footing_near(const ws_doom_map *map, ws_plan_point at);

/* The lines that a body in the block of this tile may touch. */
static inline ws_doom_numbers *ws__doom_block(const ws_doom_map *map, uint32_t column, uint32_t row)
{
    return &map->blocks[row / WS_DOOM_BLOCK * (map->width / WS_DOOM_BLOCK + 1) + column / WS_DOOM_BLOCK];
}

/* Whether a line meets the square that reaches `half` units from a point, edges included. */
static inline bool ws__doom_line_meets(const ws_doom_line *line, ws_plan_point at, int32_t half)
{
    ws_plan_point a = line->a, b = line->b;
    return WS_MIN(a.x, b.x) <= at.x + half && WS_MAX(a.x, b.x) >= at.x - half &&
           WS_MIN(a.y, b.y) <= at.y + half && WS_MAX(a.y, b.y) >= at.y - half &&
           llabs(ws__doom_side(a, b, at)) <= (int64_t)half * (abs(b.x - a.x) + abs(b.y - a.y));
}

/* Whether a line lies between two points. */
static inline bool ws__doom_line_parts(const ws_doom_line *line, ws_plan_point from, ws_plan_point to)
{
    if ((ws__doom_side(line->a, line->b, from) > 0) == (ws__doom_side(line->a, line->b, to) > 0))
        return false;
    int64_t a = ws__doom_side(from, to, line->a), b = ws__doom_side(from, to, line->b);
    return WS_MIN(a, b) <= 0 && WS_MAX(a, b) >= 0;
}

/* ---- Moving sectors ---- */

static inline uint64_t ws__doom_mover_bit(uint32_t sector)
{
    return UINT64_C(1) << sector % 64;
}

/* Gives a site the sectors that its action moves when aimed at `sector`, and marks them as movers. */
void ws__doom_aim(ws_doom_map *map, ws_doom_site *site, uint16_t sector);

/* Does a site's action once. Returns the bits of the movers that gained a height. */
uint64_t ws__doom_act(ws_doom_map *map, const ws_doom_site *site);

typedef struct ws_doom_gap {
    int32_t floor, ceiling;
} ws_doom_gap;

/* The heights that the cells give a sector: as the map starts, but open if it can open. */
ws_doom_gap ws__doom_shown(const ws_doom_map *map, uint16_t sector);

/* Shut as the map starts, and stored open. */
bool ws__doom_is_door(const ws_doom_map *map, uint16_t sector);

/* The lowest floor and highest ceiling that a stance has been able to have. */
ws_doom_gap ws__doom_widest(const ws_doom_map *map, const ws_doom_stance *stance);

/* ---- Ways and keys ---- */

/* From the room of one tile to that of another, or NULL. */
static inline ws_doom_way *ws__doom_way(const ws_doom_map *map, uint32_t from, uint32_t to)
{
    uint64_t place = ws__table_get(&map->way_numbers, ws__doom_pair(map->room_at[from], map->room_at[to]));
    return place ? &map->ways.items[place - 1] : NULL;
}

/* Equal for two events that have the same key; 0 for none. */
static inline uint32_t ws__doom_key_number(const ws_doom_map *map, uint32_t event)
{
    if (!event)
        return 0;
    const ws_doom_event *record = &map->events.items[event - 1];
    const ws_doom_site *site = &map->sites.items[record->site];
    return record->by_card ? site->action.card : WS_DOOM_CARDS + site->leader;
}

/* The name of an event's key, which is noted as required. */
const char *ws__doom_require(ws_doom_map *map, uint32_t event);

#endif
