/* Finds each tile's sector, by sending whole runs of a row down the BSP tree. */
#include "partition/import/doom/map.h"

#include <string.h>

enum {
    BODY_REACH = 20, /* from a tile's centre, wherever on the tile the body stands */
    FOOTING_REACH = 24
};

typedef struct run {
    uint32_t row, first, end;
} run;

typedef struct divider {
    ws_plan_point a, b;
    int64_t leeway; /* how far its right side reaches over it, as ws__doom_side measures */
} divider;

static int32_t clamped(int32_t value, uint32_t count)
{
    return WS_MAX(0, WS_MIN(value, (int32_t)count - 1));
}

ws_box ws__doom_tiles_near(const ws_doom_map *map, ws_plan_point a, ws_plan_point b, int32_t margin)
{
    return (ws_box){clamped(ws_cell_of(WS_MIN(a.x, b.x) - margin, WS_DOOM_TILE) - map->left, map->width),
                    clamped(ws_cell_of(-WS_MAX(a.y, b.y) - margin, WS_DOOM_TILE) - map->top, map->height),
                    clamped(ws_cell_of(WS_MAX(a.x, b.x) + margin, WS_DOOM_TILE) - map->left, map->width),
                    clamped(ws_cell_of(-WS_MIN(a.y, b.y) + margin, WS_DOOM_TILE) - map->top, map->height)};
}

uint32_t ws__doom_tile_of(const ws_doom_map *map, ws_plan_point at)
{
    ws_box box = ws__doom_tiles_near(map, at, at, 0);
    return (uint32_t)box.y0 * map->width + (uint32_t)box.x0;
}

static const ws_doom_stance *stance_of(const ws_doom_map *map, uint32_t tile)
{
    return map->stance_at ? map->stances.items[map->stance_at[tile] / 2]
                          : map->zones.items[map->zone_at[tile]].stance;
}

uint32_t ws__doom_footing_near(const ws_doom_map *map, ws_plan_point at)
{
    ws_box box = ws__doom_tiles_near(map, at, at, FOOTING_REACH);
    uint32_t own = ws__doom_tile_of(map, at), best = 0;
    int32_t least = INT32_MAX;
    for (uint32_t row = (uint32_t)box.y0; row <= (uint32_t)box.y1; row++) {
        for (uint32_t column = (uint32_t)box.x0; column <= (uint32_t)box.x1; column++) {
            uint32_t tile = row * map->width + column;
            const ws_doom_stance *stance = stance_of(map, tile);
            if (!stance)
                continue;
            ws_plan_point centre = ws__doom_centre(map, column, row);
            int32_t distance = tile == own ? 0 : abs(centre.x - at.x) + abs(centre.y - at.y);
            int32_t floor = map->level.sectors.items[map->sector_at[tile]].floor;
            if (stance->first_ceiling - stance->first_floor < map->rules.agent.height ||
                stance->first_floor - floor > map->rules.agent.step_up)
                distance += WS_DOOM_FAR;
            if (distance < least) {
                least = distance;
                best = tile;
            }
        }
    }
    return best;
}

static ws_plan_point end_of(const ws_plan_node *node)
{
    return (ws_plan_point){node->from.x + node->along.x, node->from.y + node->along.y};
}

uint16_t ws__doom_sector_of(ws_doom_map *map, ws_plan_point at)
{
    const ws_doom_level *level = &map->level;
    uint32_t child = ws__plan_root(&level->tree);
    while (!(child & WS_PLAN_LEAF)) {
        if (!ws__doom_spend(map, 1))
            return 0;
        const ws_plan_node *node = &level->tree.nodes.items[child];
        child = node->children[ws__doom_side(node->from, end_of(node), at) <= 0];
    }
    return level->segs.items[level->tree.leaves.items[child - WS_PLAN_LEAF].first_wall].sector;
}

static bool is_left(const ws_doom_map *map, const divider *line, uint32_t column, uint32_t row)
{
    return ws__doom_side(line->a, line->b, ws__doom_centre(map, column, row)) <= -line->leeway;
}

/* Parts a run into the tiles on the right of a line, and the others. Either may be empty. */
static void split(const ws_doom_map *map, run whole, divider line, run parts[2])
{
    bool starts_left = is_left(map, &line, whole.first, whole.row);
    uint32_t same = whole.first, other = whole.end;
    for (uint32_t tried = other - 1; other - same > 1; tried = same + (other - same) / 2) {
        if (is_left(map, &line, tried, whole.row) == starts_left)
            same = tried;
        else
            other = tried;
    }
    parts[starts_left] = (run){whole.row, whole.first, other};
    parts[!starts_left] = (run){whole.row, other, whole.end};
}

/* The tree gives every point a subsector; those behind one of its walls are outside the map. */
static void fill_subsector(ws_doom_map *map, run tiles, ws_plan_leaf subsector)
{
    const ws_doom_seg *segs = map->level.segs.items + subsector.first_wall;
    for (uint32_t i = 0; i < subsector.wall_count && tiles.first < tiles.end && ws__doom_spend(map, 4); i++) {
        if (!segs[i].is_wall)
            continue;
        /* A unit or so, since partitions are rounded, and a wall's line runs on through open floor. */
        ws_plan_point a = segs[i].a, b = segs[i].b;
        run parts[2];
        split(map, tiles, (divider){a, b, abs(b.x - a.x) + abs(b.y - a.y) + 1}, parts);
        tiles = parts[0];
    }
    for (uint32_t column = tiles.first; column < tiles.end; column++)
        map->sector_at[tiles.row * map->width + column] = segs->sector;
}

static void descend(ws_doom_map *map, run tiles, uint32_t child)
{
    while (!(child & WS_PLAN_LEAF)) {
        if (!ws__doom_spend(map, 4))
            return;
        const ws_plan_node *node = &map->level.tree.nodes.items[child];
        run parts[2];
        split(map, tiles, (divider){node->from, end_of(node), 0}, parts);
        bool longer = parts[1].end - parts[1].first > parts[0].end - parts[0].first;
        if (parts[!longer].first < parts[!longer].end)
            descend(map, parts[!longer], node->children[!longer]);
        tiles = parts[longer];
        child = node->children[longer];
    }
    fill_subsector(map, tiles, map->level.tree.leaves.items[child - WS_PLAN_LEAF]);
}

/* A wall that is thinner than a tile takes the tile behind it. */
static void thicken_wall(ws_doom_map *map, const ws_doom_line *line, uint32_t left, uint32_t top)
{
    for (uint32_t row = top; row < WS_MIN(top + WS_DOOM_BLOCK, map->height - 1); row++) {
        for (uint32_t column = left; column < WS_MIN(left + WS_DOOM_BLOCK, map->width - 1); column++) {
            ws_plan_point centre = ws__doom_centre(map, column, row);
            for (uint32_t down = 0; down < 2; down++) {
                uint32_t tile = row * map->width + column, next = ws__doom_next(map, tile, down);
                if (map->sector_at[tile] != WS_DOOM_NO_SECTOR && map->sector_at[next] != WS_DOOM_NO_SECTOR &&
                    ws__doom_line_parts(line, centre, ws__doom_centre(map, column + 1 - down, row + down)))
                    map->sector_at[ws__doom_side(line->a, line->b, centre) > 0 ? next : tile] =
                        WS_DOOM_NO_SECTOR;
            }
        }
    }
}

static void file_line(ws_doom_map *map, uint32_t number)
{
    const int32_t half = WS_DOOM_BLOCK * WS_DOOM_TILE / 2, to_middle = half - WS_DOOM_TILE / 2;
    const ws_doom_line *line = &map->level.lines.items[number];
    ws_box box = ws__doom_tiles_near(map, line->a, line->b, BODY_REACH);
    for (uint32_t row = (uint32_t)(box.y0 - box.y0 % WS_DOOM_BLOCK); row <= (uint32_t)box.y1;
         row += WS_DOOM_BLOCK) {
        for (uint32_t column = (uint32_t)(box.x0 - box.x0 % WS_DOOM_BLOCK);
             column <= (uint32_t)box.x1 && ws__doom_spend(map, 1); column += WS_DOOM_BLOCK) {
            ws_plan_point corner = ws__doom_centre(map, column, row);
            ws_plan_point middle = {corner.x + to_middle, corner.y - to_middle};
            if (!ws__doom_line_meets(line, middle, to_middle + BODY_REACH) || !ws__doom_spend(map, 200))
                continue;
            (void)WS_PUSH(&map->arena, ws__doom_block(map, column, row), number);
            if (line->sectors[1] == WS_DOOM_NO_SECTOR)
                thicken_wall(map, line, column, row);
        }
    }
}

void ws__doom_find_sectors(ws_doom_map *map)
{
    size_t area = (size_t)map->width * map->height;
    map->sector_at = WS_RESERVE(&map->arena, uint16_t, area);
    map->blocks = WS_NEW(&map->arena, ws_doom_numbers,
                         (size_t)(map->width / WS_DOOM_BLOCK + 1) * (map->height / WS_DOOM_BLOCK + 1));
    if (map->arena.failed)
        return;
    memset(map->sector_at, 0xFF, area * sizeof *map->sector_at);
    for (uint32_t row = 1; row < map->height - 1; row++)
        descend(map, (run){row, 1, map->width - 1}, ws__plan_root(&map->level.tree));
    for (uint32_t i = 0; i < map->level.lines.count && ws__doom_spend(map, 1); i++)
        file_line(map, i);
}
