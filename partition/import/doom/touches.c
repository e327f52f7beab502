/* Finds, for each site, the nearest tile of each zone from which a player touches it. */
#include "partition/import/doom/map.h"

#include <math.h>

enum {
    SLACK = WS_DOOM_TILE / 2, /* a player need not be on a tile's centre */
    PICKUP_RANGE = 36,
    USE_RANGE = 64,
    GUN_RANGE = 2048,
    GUN_STRIDE = 3,          /* tiles */
    BEHIND_SHUTTER = 1 << 16 /* counts as farther than any clear view */
};

static ws_doom_touch *last_touch(const ws_doom_map *map, uint32_t site, uint32_t tile)
{
    const ws_doom_zone *zone = &map->zones.items[map->zone_at[tile]];
    ws_doom_touch *last = zone->touches.count ? &zone->touches.items[zone->touches.count - 1] : NULL;
    return last && last->site == site ? last : NULL;
}

static bool is_nearest(const ws_doom_map *map, const ws_doom_touch *touch)
{
    const ws_doom_touch *last = last_touch(map, touch->site, touch->tile);
    return !last || touch->distance < last->distance;
}

static void offer(ws_doom_map *map, ws_doom_touch touch)
{
    ws_doom_touch *last = last_touch(map, touch.site, touch.tile);
    if (last && touch.distance < last->distance)
        *last = touch;
    if (!last && ws__doom_spend(map, 300))
        (void)WS_PUSH(&map->arena, &map->zones.items[map->zone_at[touch.tile]].touches, touch);
}

static bool add_shutter(const ws_doom_map *map, uint32_t number, ws_doom_touch *touch)
{
    const uint16_t *sides = map->level.lines.items[number].sectors;
    if (sides[1] == WS_DOOM_NO_SECTOR)
        return false;
    const ws_doom_sector *front = &map->level.sectors.items[sides[0]],
                         *back = &map->level.sectors.items[sides[1]];
    if (WS_MIN(front->ceiling, back->ceiling) > WS_MAX(front->floor, back->floor))
        return true;
    for (uint32_t i = 0; i < touch->shutter_count; i++)
        if (touch->shutters[i] == number)
            return true;
    if (touch->shutter_count == WS_DOOM_MOST_SHUTTERS ||
        !(map->movers[sides[0]].moves || map->movers[sides[1]].moves))
        return false;
    touch->shutters[touch->shutter_count++] = (uint16_t)number;
    touch->distance += BEHIND_SHUTTER;
    return true;
}

/* False if a wall is in the way. Blocks overlap, so those of points 32 units apart miss no line. */
static bool trace(ws_doom_map *map, ws_plan_point from, ws_plan_point to, uint32_t target,
                  ws_doom_touch *touch)
{
    int32_t steps = WS_MAX(abs(to.x - from.x), abs(to.y - from.y)) / 32 + 1;
    const ws_doom_numbers *last = map->blocks;
    for (int32_t step = 0; step <= steps; step++) {
        ws_plan_point at = {from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps};
        ws_box tile = ws__doom_tiles_near(map, at, at, 0);
        const ws_doom_numbers *lines = ws__doom_block(map, (uint32_t)tile.x0, (uint32_t)tile.y0);
        for (size_t i = 0; (!step || lines != last) && i < lines->count; i++)
            if (lines->items[i] != target &&
                ws__doom_line_parts(&map->level.lines.items[lines->items[i]], from, to) &&
                !add_shutter(map, lines->items[i], touch))
                return false;
        if (!ws__doom_spend(map, lines->count + 4))
            return false;
        last = lines;
    }
    return true;
}

static double length_of(int32_t dx, int32_t dy)
{
    return sqrt((double)dx * dx + (double)dy * dy);
}

/* The point that lies `along` units from a line's start, but clear of its ends, and `out` units before it. */
static ws_plan_point point_at(const ws_doom_line *line, double along, double out)
{
    int32_t dx = line->b.x - line->a.x, dy = line->b.y - line->a.y;
    double length = fmax(length_of(dx, dy), 1), margin = fmin(length / 2, SLACK);
    along = fmax(margin, fmin(along, length - margin));
    return (ws_plan_point){line->a.x + (int32_t)lround((along * dx + out * dy) / length),
                           line->a.y + (int32_t)lround((along * dy - out * dx) / length)};
}

static ws_plan_point before_middle(const ws_doom_line *line)
{
    return point_at(line, length_of(line->b.x - line->a.x, line->b.y - line->a.y) / 2, WS_DOOM_TILE);
}

static bool reaches_line(ws_doom_map *map, const ws_doom_site *site, ws_plan_point from, ws_doom_touch *touch)
{
    const ws_doom_line *line = &map->level.lines.items[site->number];
    if (site->action.trigger == WS_DOOM_WALK)
        return !line->blocks && ws__doom_line_meets(line, from, SLACK);
    bool shot = site->action.trigger == WS_DOOM_GUN, in_front = ws__doom_side(line->a, line->b, from) > 0;
    if (!in_front && (!shot || line->sectors[1] == WS_DOOM_NO_SECTOR))
        return false;
    int32_t dx = line->b.x - line->a.x, dy = line->b.y - line->a.y;
    double along =
        ((double)(from.x - line->a.x) * dx + (double)(from.y - line->a.y) * dy) / fmax(length_of(dx, dy), 1);
    ws_plan_point aim = point_at(line, along, in_front ? 1 : -1);
    return length_of(aim.x - from.x, aim.y - from.y) < (shot ? GUN_RANGE : USE_RANGE + SLACK) &&
           trace(map, from, aim, site->number, touch);
}

static bool reaches(ws_doom_map *map, const ws_doom_site *site, ws_plan_point from, ws_doom_touch *touch)
{
    if (site->form == WS_DOOM_LINE)
        return reaches_line(map, site, from, touch);
    if (site->form == WS_DOOM_SECTOR)
        return map->sector_at[touch->tile] == site->number;
    ws_plan_point at = map->level.things.items[site->number].at;
    return WS_MAX(abs(at.x - from.x), abs(at.y - from.y)) < PICKUP_RANGE + SLACK;
}

/* Sets the site's own tile, and gives those from which it might be touched. */
static ws_box locate(ws_doom_map *map, ws_doom_site *site)
{
    if (site->form == WS_DOOM_THING) {
        ws_plan_point at = map->level.things.items[site->number].at;
        site->tile = ws__doom_tile_of(map, at);
        return ws__doom_tiles_near(map, at, at, PICKUP_RANGE + SLACK);
    }
    if (site->form == WS_DOOM_LINE) {
        const ws_doom_line *line = &map->level.lines.items[site->number];
        ws_doom_trigger how = site->action.trigger;
        site->tile = ws__doom_tile_of(map, before_middle(line));
        return ws__doom_tiles_near(map, line->a, line->b,
                                   SLACK + (how == WS_DOOM_GUN    ? GUN_RANGE
                                            : how == WS_DOOM_WALK ? 0
                                                                  : USE_RANGE));
    }
    ws_box box = WS_NO_BOX;
    for (uint32_t tile = 0; tile < map->width * map->height; tile++) {
        if (map->sector_at[tile] == site->number) {
            int32_t column = (int32_t)(tile % map->width), row = (int32_t)(tile / map->width);
            box = ws__box_join(box, (ws_box){column, row, column, row});
            site->tile = site->tile ? site->tile : tile;
        }
    }
    (void)ws__doom_spend(map, (uint64_t)map->width * map->height);
    return box;
}

static void find_touches(ws_doom_map *map, uint32_t number)
{
    ws_doom_site *site = &map->sites.items[number];
    ws_box box = locate(map, site);
    int32_t stride = site->action.trigger == WS_DOOM_GUN ? GUN_STRIDE : 1;
    int32_t own_column = (int32_t)(site->tile % map->width), own_row = (int32_t)(site->tile / map->width);
    for (int32_t row = box.y0; row <= box.y1; row += stride) {
        for (int32_t column = box.x0; column <= box.x1 && ws__doom_spend(map, 2); column += stride) {
            ws_doom_touch touch = {number, (uint32_t)row * map->width + (uint32_t)column,
                                   .distance = (uint32_t)(abs(column - own_column) + abs(row - own_row))};
            if (map->zone_at[touch.tile] && is_nearest(map, &touch) &&
                reaches(map, site, ws__doom_centre(map, (uint32_t)column, (uint32_t)row), &touch))
                offer(map, touch);
        }
    }
}

void ws__doom_find_touches(ws_doom_map *map)
{
    for (uint32_t i = 0; i < map->sites.count && ws__doom_spend(map, 1); i++)
        if (map->sites.items[i].form != WS_DOOM_GIVEN)
            find_touches(map, i);
}
