/* Random storeys over and under a map's ground, and heights at the ends of their range. */
#include "tests/reference/random.h"

typedef struct builder {
    test_random *random;
    const ref_rules *rules;
    ref_map *map;
    ws_box box;    /* of the thing that is being built, within the map */
    int32_t level; /* the ground's floor at the box's corner */
    int module;
} builder;

static int32_t between(const builder *build, int32_t low, int32_t high)
{
    return random_between(build->random, low, high);
}

static int64_t box_area(const builder *build)
{
    return (build->box.x1 - build->box.x0 + INT64_C(1)) * (build->box.y1 - build->box.y0 + 1);
}

static ws_point place_in_box(const builder *build, int64_t index)
{
    int32_t width = build->box.x1 - build->box.x0 + 1;
    return (ws_point){build->box.x0 + (int32_t)(index % width), build->box.y0 + (int32_t)(index / width), 0};
}

static ref_tile *tile_in_box(const builder *build, int64_t index)
{
    ws_point at = place_in_box(build, index);
    return ref_tile_at(build->map, at.x, at.y);
}

static int32_t top_of(const ref_tile *tile)
{
    return tile->span_count ? tile->spans[tile->span_count - 1].top : tile->floor;
}

/* A bridge, or stairs with air under them. */
static void build_deck(const builder *build)
{
    int32_t bottom = build->level + between(build, -1, 5), thickness = between(build, 1, 2);
    int32_t slope = random_chance(build->random, 50), along_x = random_chance(build->random, 50);
    for (int64_t i = 0; i < box_area(build); i++) {
        ws_point at = place_in_box(build, i);
        int32_t low = bottom + slope * (along_x ? at.x - build->box.x0 : at.y - build->box.y0);
        ref_add_span(tile_in_box(build, i), (ref_span){low, low + thickness, build->module, false});
    }
}

/* It follows what is under it, and may touch that. */
static void build_blanket(const builder *build)
{
    int32_t gap = between(build, 0, 3), roughness = between(build, 0, 2);
    for (int64_t i = 0; i < box_area(build); i++) {
        ref_tile *tile = tile_in_box(build, i);
        int32_t bottom = gap + between(build, 0, roughness), thickness = 1 + between(build, 0, roughness);
        if (top_of(tile) < INT32_MAX)
            ref_add_span(tile, (ref_span){top_of(tile) + bottom, top_of(tile) + bottom + thickness,
                                          build->module, false});
    }
}

/* Rooms over one another. Each is sealed unless a door or a hatch happens to be left. */
static void build_house(const builder *build)
{
    int32_t storey = between(build, 2, 5), storeys = between(build, 1, 2);
    int64_t gap = random_chance(build->random, 50) ? between(build, 0, (int32_t)box_area(build) - 1) : -1;
    for (int64_t i = 0; i < box_area(build); i++) {
        ws_point at = place_in_box(build, i);
        bool is_wall =
            at.x == build->box.x0 || at.x == build->box.x1 || at.y == build->box.y0 || at.y == build->box.y1;
        ref_tile *tile = tile_in_box(build, i);
        *tile = (ref_tile){.module = REF_FLOOR, .floor = build->level};
        for (int32_t n = 0, floor = build->level; n < storeys && i != gap; n++, floor += storey) {
            if (is_wall)
                ref_add_span(tile, (ref_span){floor, floor + storey - 1, REF_WALL, false});
            ref_add_span(tile, (ref_span){floor + storey - 1, floor + storey, build->module, false});
        }
    }
}

static void hollow_out(ref_tile *tile, int32_t floor, int32_t ceiling)
{
    if (tile->module == REF_ABSENT || tile->floor <= floor)
        return;
    ref_span roof = {ceiling, tile->floor, tile->module, false};
    tile->floor = floor;
    ref_add_span(tile, roof);
}

static void dig_cave(const builder *build)
{
    int32_t floor = build->level - between(build, 2, 8), height = between(build, 1, 4);
    int32_t roughness = between(build, 0, 2), share = random_chance(build->random, 50) ? 100 : 60;
    for (int64_t i = 0; i < box_area(build); i++) {
        int32_t low = floor - between(build, 0, roughness);
        if (random_chance(build->random, share))
            hollow_out(tile_in_box(build, i), low, low + height);
    }
}

/* It winds across the whole map, and may break out. */
static void dig_tunnel(const builder *build)
{
    int64_t x = build->box.x0, y = build->box.y0;
    int32_t floor = build->level - between(build, 3, 9), height = between(build, 1, 4);
    for (int turns = between(build, 1, 12); turns > 0; turns--) {
        int dx = between(build, -1, 1), dy = dx ? 0 : between(build, -1, 1);
        for (int left = between(build, 1, 40); left > 0 && ref_tile_at(build->map, x + dx, y + dy); left--) {
            x += dx;
            y += dy;
            floor += random_chance(build->random, 15) ? between(build, -1, 1) : 0;
            hollow_out(ref_tile_at(build->map, x, y), floor, floor + height);
        }
    }
}

/* Ground with an underside, as a mesh has. */
static void thin_ground(const builder *build)
{
    int32_t thickness = between(build, 1, 4);
    for (int64_t i = 0; i < box_area(build); i++) {
        ref_tile *tile = tile_in_box(build, i), before = *tile;
        tile->module = REF_ABSENT;
        if (before.module != REF_ABSENT &&
            !ref_add_span(tile, (ref_span){before.floor - thickness, before.floor, before.module, false}))
            *tile = before;
    }
}

/* Over walls it may come down to the ground, as in a Doom map. */
static void build_ceiling(const builder *build)
{
    int32_t ceiling = build->level + between(build, 1, 8);
    bool solid_walls = random_chance(build->random, 60);
    for (int64_t i = 0; i < box_area(build); i++) {
        ref_tile *tile = tile_in_box(build, i);
        ref_span span = {ceiling > top_of(tile) ? ceiling : top_of(tile), INT32_MAX, build->module, true};
        if (solid_walls && tile->module == REF_WALL) {
            *tile = (ref_tile){.module = REF_ABSENT};
            span.bottom = REF_BOTTOMLESS;
        }
        ref_add_span(tile, span);
    }
}

static void choose_site(builder *build)
{
    static const int32_t sizes[] = {3, 8, 8, 20, 20, 80, 2000};
    const ref_map *map = build->map;
    int32_t longest = REF_PICK(build->random, sizes);
    ws_point corner = ref_random_point(build->random, map, 0);
    if (longest > 80 && random_chance(build->random, 50))
        corner = (ws_point){map->x0, map->y0, 0};
    ws_box box = ref_random_box(build->random, corner, longest);
    int32_t right = map->x0 + (map->width - 1), bottom = map->y0 + (map->height - 1);
    build->box = (ws_box){box.x0, box.y0, box.x1 < right ? box.x1 : right, box.y1 < bottom ? box.y1 : bottom};
    /* Spans are slow to write and read, so a large map gets a strip of them. */
    if (box_area(build) > 5000)
        build->box.y1 = box.y0 + 5000 / (build->box.x1 - box.x0 + 1) - 1;
    build->level = tile_in_box(build, 0)->floor;
    build->module =
        random_chance(build->random, 50) ? REF_FLOOR : between(build, 0, build->rules->module_count - 1);
}

void ref_add_random_storeys(test_random *random, const ref_rules *rules, ref_map *map)
{
    static void (*const works[])(const builder *) = {build_deck,  build_deck,  build_blanket, build_blanket,
                                                     build_house, build_house, dig_cave,      dig_cave,
                                                     dig_tunnel,  dig_tunnel,  thin_ground,   build_ceiling};
    builder build = {.random = random, .rules = rules, .map = map};
    for (int left = random_between(random, 1, 14); left > 0; left--) {
        choose_site(&build);
        REF_PICK(random, works)(&build);
    }
}

/* The heights of a tile that are numbers, and not the lack of an end. Returns how many. */
static int list_heights(ref_tile *tile, int32_t **heights)
{
    int count = 0;
    heights[count++] = &tile->floor;
    for (ref_span *span = tile->spans; span < tile->spans + tile->span_count; span++) {
        if (span->bottom != REF_BOTTOMLESS)
            heights[count++] = &span->bottom;
        if (!span->endless)
            heights[count++] = &span->top;
    }
    return count;
}

void ref_shift_heights(test_random *random, ref_map *map)
{
    int32_t *heights[1 + 2 * REF_MAX_SPANS], lowest = INT32_MAX, highest = INT32_MIN;
    ref_tile *end = map->tiles + (size_t)map->width * (size_t)map->height;
    for (ref_tile *tile = map->tiles; tile < end; tile++) {
        for (int i = list_heights(tile, heights) - 1; i >= 0; i--) {
            bool is_bottom = false; /* which must lie strictly within the range */
            for (int k = 0; k < tile->span_count; k++)
                is_bottom |= heights[i] == &tile->spans[k].bottom;
            lowest = *heights[i] - is_bottom < lowest ? *heights[i] - is_bottom : lowest;
            highest = *heights[i] + is_bottom > highest ? *heights[i] + is_bottom : highest;
        }
    }
    int64_t to_top = (int64_t)INT32_MAX - highest, to_bottom = (int64_t)INT32_MIN - lowest;
    /* What lies under `cut` goes by the first shift, and the rest by the second. */
    const int64_t shifts[][2] = {{-3, -3},         {1000, 1000},           {-2000000000, -2000000000},
                                 {to_top, to_top}, {to_bottom, to_bottom}, {to_bottom, to_top},
                                 {0, 70000}};
    const int64_t *shift = REF_PICK(random, shifts);
    int32_t cut = random_between(random, lowest + 1, highest + 1);
    for (ref_tile *tile = map->tiles; tile < end; tile++)
        for (int i = list_heights(tile, heights) - 1; i >= 0; i--)
            *heights[i] = (int32_t)(*heights[i] + shift[*heights[i] >= cut]);
}
