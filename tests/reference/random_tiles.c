/* Random ground: noise for many small regions, blobs for uniform cells, corridors for long winding ones. */
#include "tests/reference/random.h"

#include <stdlib.h>

typedef struct painter {
    test_random *random;
    const ref_rules *rules;
    ref_map *map;
    int area;
} painter;

static int any_module(const painter *paint)
{
    return random_between(paint->random, 0, paint->rules->module_count - 1);
}

static ws_box any_box(const painter *paint, int32_t longest)
{
    return ref_random_box(paint->random, ref_random_point(paint->random, paint->map, longest / 2), longest);
}

static void cover(const painter *paint, int module)
{
    for (int i = 0; i < paint->area; i++)
        paint->map->tiles[i] = (ref_tile){.module = module};
}

/* Regions are at their most tangled near 41% walls with 4 neighbours, and 59% with 8. */
static void paint_noise(const painter *paint)
{
    static const int wall_shares[] = {3, 20, 35, 41, 41, 59, 80};
    int walls = REF_PICK(paint->random, wall_shares);
    for (int i = 0; i < paint->area; i++)
        paint->map->tiles[i].module = random_chance(paint->random, walls) ? REF_WALL : REF_FLOOR;
}

/* Solid blocks, and rooms with or without a door. */
static void paint_blobs(const painter *paint)
{
    int32_t longest = random_chance(paint->random, 50) ? 12 : 90;
    for (int left = 2 + paint->area * 3 / (longest * longest); left > 0; left--) {
        ws_box box = any_box(paint, longest);
        ref_fill(paint->map, box,
                 (ref_tile){.module = random_chance(paint->random, 50) ? REF_WALL : any_module(paint)});
        if (box.x1 - box.x0 < 2 || box.y1 - box.y0 < 2 || random_chance(paint->random, 30))
            continue;
        ref_fill(paint->map, (ws_box){box.x0 + 1, box.y0 + 1, box.x1 - 1, box.y1 - 1},
                 (ref_tile){.module = REF_FLOOR});
        if (random_chance(paint->random, 60))
            ref_fill(paint->map, (ws_box){box.x0 + 1, box.y1, box.x0 + 1, box.y1},
                     (ref_tile){.module = any_module(paint)});
    }
}

static void dig_corridor(const painter *paint, int turns)
{
    ws_point start = ref_random_point(paint->random, paint->map, 0);
    int64_t x = start.x, y = start.y;
    for (; turns > 0; turns--) {
        int dx = random_between(paint->random, -1, 1);
        int dy = dx && random_chance(paint->random, 90) ? 0 : random_between(paint->random, -1, 1);
        for (int left = random_between(paint->random, 1, 30); left > 0; left--) {
            ref_tile *tile = ref_tile_at(paint->map, x + dx, y + dy);
            if (!tile)
                break;
            tile->module = REF_FLOOR;
            x += dx;
            y += dy;
        }
    }
}

static void paint_corridors(const painter *paint)
{
    cover(paint, REF_WALL);
    for (int left = random_between(paint->random, 1, 6); left > 0; left--)
        dig_corridor(paint, 2 + paint->area / 80);
}

/* Rows of wall, each with a gap or none: one region crosses the same borders again and again. */
static void paint_switchbacks(const painter *paint)
{
    const ref_map *map = paint->map;
    for (int y = 1; y < map->height; y += 2) {
        int gap = random_chance(paint->random, 95) ? random_between(paint->random, 0, map->width - 1) : -1;
        for (int x = 0; x < map->width; x++)
            map->tiles[y * map->width + x].module = x == gap ? REF_FLOOR : REF_WALL;
    }
}

static void sprinkle_modules(const painter *paint)
{
    static const int per_thousand[] = {0, 2, 30, 150, 600};
    for (int left = paint->area * REF_PICK(paint->random, per_thousand) / 1000; left > 0; left--) {
        ref_tile *tile = &paint->map->tiles[random_between(paint->random, 0, paint->area - 1)];
        tile->module = any_module(paint);
    }
}

static void cut_holes(const painter *paint)
{
    static const int32_t sizes[] = {1, 1, 4, 20, 300};
    for (int left = random_between(paint->random, 1, 8); left > 0; left--) {
        int32_t longest = REF_PICK(paint->random, sizes);
        if (longest <= paint->map->width || longest <= paint->map->height)
            ref_fill(paint->map, any_box(paint, longest), (ref_tile){.module = REF_ABSENT});
    }
}

static void keep_a_surface(const painter *paint)
{
    ref_span surfaces[REF_MAX_COLUMN];
    ref_tile *kept = &paint->map->tiles[random_between(paint->random, 0, paint->area - 1)];
    if (!ref_surface_spans(kept, surfaces))
        *kept = (ref_tile){.module = REF_FLOOR, .floor = kept->floor};
}

static void raise_box(const painter *paint, ws_box box, int32_t rise)
{
    for (int64_t y = box.y0; y <= box.y1; y++) {
        for (int64_t x = box.x0; x <= box.x1; x++) {
            ref_tile *tile = ref_tile_at(paint->map, x, y);
            if (tile)
                tile->floor += rise;
        }
    }
}

/* Terraces, pits and rough ground. */
static void shape_floors(const painter *paint)
{
    static const int rough_shares[] = {0, 0, 5, 100};
    int rough = REF_PICK(paint->random, rough_shares);
    for (int i = 0; i < paint->area; i++)
        paint->map->tiles[i].floor =
            random_chance(paint->random, rough) ? random_between(paint->random, -2, 2) : 0;
    for (int left = random_between(paint->random, 1, 3 + paint->area / 100); left > 0; left--) {
        ws_box box = any_box(paint, 20);
        raise_box(paint, box, random_between(paint->random, -3, 3));
    }
}

/* Ridges that cross, from gentle slopes to cliffs. */
static void add_hills(const painter *paint)
{
    static const int32_t eighths[] = {1, 3, 8, 8, 20, 400}; /* of a height unit for each tile */
    for (int left = random_between(paint->random, 1, 3); left > 0; left--) {
        int32_t dx = random_between(paint->random, -1, 1);
        int32_t dy = random_between(paint->random, dx == 0, 1);
        int32_t half = random_between(paint->random, 3, 60);
        int32_t slope = REF_PICK(paint->random, eighths);
        for (int i = 0; i < paint->area; i++) {
            int32_t along = abs(i % paint->map->width * dx + i / paint->map->width * dy);
            paint->map->tiles[i].floor += abs(along % (2 * half) - half) * slope / 8;
        }
    }
}

void ref_randomize_tiles(test_random *random, const ref_rules *rules, ref_features features, ref_map *map)
{
    static void (*const styles[])(const painter *) = {paint_noise, paint_noise,     paint_blobs,
                                                      paint_blobs, paint_corridors, paint_switchbacks};
    painter paint = {random, rules, map, map->width * map->height};
    cover(&paint, REF_FLOOR);
    /* Bare terrain, with nothing on it, has fast paths of its own. */
    if (!(features.floors || features.storeys) || random_chance(random, 75)) {
        REF_PICK(random, styles)(&paint);
        sprinkle_modules(&paint);
    }
    if (features.holes)
        cut_holes(&paint);
    if (features.floors && random_chance(random, 70))
        shape_floors(&paint);
    if (features.floors && random_chance(random, 45))
        add_hills(&paint);
    if (features.storeys)
        ref_add_random_storeys(random, rules, map);
    keep_a_surface(&paint);
    if ((features.floors || features.storeys) && random_chance(random, 40))
        ref_shift_heights(random, map);
}
