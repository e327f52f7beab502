/* Made-up square maps. They are painted in patches of the largest cell, so the cell side changes no tile. */
#include "partition/import/cutter.h"
#include "partition/import/patterns.h"
#include "partition/text/words.h"

#include <string.h>

enum {
    NOISE_FLOORS_IN_256 = 159 /* just above the share at which floors join up across a map */
};

static const char *const module_ids[WS_GROUND_END] = {
    [WS_FLOOR] = "floor", [WS_WALL] = "wall", [WS_ROAD] = "road", [WS_WATER] = "water", [WS_SAND] = "sand",
    [WS_GRASS] = "grass", [WS_DIRT] = "dirt", [WS_TREE] = "tree", [WS_ROCK] = "rock"};

static const char plain_defaults[] =
    "{\"modules\":["
    "{\"id\":\"floor\",\"walkable\":true,\"color\":[196,184,160]},"
    "{\"id\":\"wall\",\"walkable\":false,\"blockHeight\":2,\"color\":[90,90,104]}]}";

static const char terrain_defaults[] =
    "{\"modules\":["
    "{\"id\":\"floor\",\"walkable\":true,\"color\":[196,184,160]},"
    "{\"id\":\"wall\",\"walkable\":false,\"blockHeight\":3,\"color\":[90,90,104]},"
    "{\"id\":\"road\",\"walkable\":true,\"color\":[172,164,150]},"
    "{\"id\":\"water\",\"walkable\":false,\"color\":[66,118,178]},"
    "{\"id\":\"sand\",\"walkable\":true,\"color\":[224,206,154]},"
    "{\"id\":\"grass\",\"walkable\":true,\"color\":[108,156,80]},"
    "{\"id\":\"dirt\",\"walkable\":true,\"color\":[152,124,86]},"
    "{\"id\":\"tree\",\"walkable\":false,\"blockHeight\":3,\"color\":[42,94,52]},"
    "{\"id\":\"rock\",\"walkable\":false,\"blockHeight\":6,\"color\":[122,116,112]}]}";

static void paint_noise(ws_patch *patch)
{
    for (uint32_t y = 0; y < WS_PATCH_SIDE; y++) {
        for (size_t x = 0; x < WS_PATCH_SIDE; x += 8) {
            uint64_t bits = ws__bits_at(patch, 0, patch->x + (uint32_t)x, patch->y + y);
            for (size_t i = 0; i < 8; i++)
                patch->tiles[y][x + i] =
                    (uint8_t)(bits >> (8 * i)) < NOISE_FLOORS_IN_256 ? WS_FLOOR : WS_WALL;
        }
    }
}

/* Rooms lie at odd coordinates. Each opens to the north or the west, which joins them all in one tree. */
static void paint_maze(ws_patch *patch)
{
    for (uint32_t y = 1; y < WS_PATCH_SIDE; y += 2) {
        for (uint32_t x = 1; x < WS_PATCH_SIDE; x += 2) {
            bool can_north = patch->y + y > 1, can_west = patch->x + x > 1;
            bool prefers_north = ws__bits_at(patch, 0, patch->x + x, patch->y + y) & 1;
            bool north = can_west && can_north ? prefers_north : can_north;
            patch->tiles[y - 1][x - 1] = WS_WALL;
            patch->tiles[y - 1][x] = north ? WS_FLOOR : WS_WALL;
            patch->tiles[y][x - 1] = can_west && !north ? WS_FLOOR : WS_WALL;
            patch->tiles[y][x] = WS_FLOOR;
        }
    }
}

static void paint_checkerboard(ws_patch *patch)
{
    for (uint32_t y = 0; y < WS_PATCH_SIDE; y++)
        for (uint32_t x = 0; x < WS_PATCH_SIDE; x++)
            patch->tiles[y][x] = (x + y) % 2 ? WS_WALL : WS_FLOOR;
}

typedef struct pattern {
    const char *kind;
    const char *defaults_json;
    uint32_t piece_count; /* the absent one too */
    void (*paint)(ws_patch *patch);
} pattern;

static const pattern patterns[] = {
    {"terrain", terrain_defaults, WS_GROUND_END, ws__paint_terrain},
    {"noise", plain_defaults, WS_WALL + 1, paint_noise},
    {"maze", plain_defaults, WS_WALL + 1, paint_maze},
    {"checkerboard", plain_defaults, WS_WALL + 1, paint_checkerboard},
};

typedef struct generator {
    ws_source source;
    const pattern *pattern;
    uint32_t map_side;
    ws_piece pieces[WS_GROUND_END];
    ws_patch *patch;
    uint16_t *indices; /* of one cell */
    uint64_t cells_put;
    ws_arena scratch;
} generator;

/* The cell whose corner is (x, y) in the patch, less what lies past the edge of the map. */
static ws_status put_cell(generator *making, uint32_t x, uint32_t y)
{
    const ws_patch *patch = making->patch;
    uint32_t side = making->source.reading->cell_side;
    uint32_t width = WS_MIN(side, making->map_side - patch->x - x);
    uint32_t height = WS_MIN(side, making->map_side - patch->y - y);
    if (width < side || height < side)
        memset(making->indices, 0, sizeof *making->indices * side * side);
    for (uint32_t row = 0; row < height; row++)
        memcpy(&making->indices[row * side], &patch->tiles[y + row][x], sizeof *making->indices * width);
    ws_tiles tiles = {.x = ws_cell_of((int32_t)(patch->x + x), side),
                      .y = ws_cell_of((int32_t)(patch->y + y), side),
                      .side = side,
                      .pieces = making->pieces,
                      .piece_count = making->pattern->piece_count,
                      .indices = making->indices};
    WS_TRY(ws__put_tiles(&making->source, &tiles, &making->scratch, &making->cells_put));
    return ws__source_advance(&making->source, width * height);
}

static ws_status put_patch(generator *making)
{
    ws_patch *patch = making->patch;
    uint32_t side = making->source.reading->cell_side;
    making->pattern->paint(patch);
    for (uint32_t y = 0; y < WS_MIN(WS_PATCH_SIDE, making->map_side - patch->y); y += side)
        for (uint32_t x = 0; x < WS_MIN(WS_PATCH_SIDE, making->map_side - patch->x); x += side)
            WS_TRY(put_cell(making, x, y));
    return WS_OK;
}

static ws_status put_map(generator *making)
{
    const ws_sink *sink = making->source.reading->sink;
    ws_error *error = making->source.error;
    ws_patch *patch = making->patch;
    WS_TRY(ws__source_begin(&making->source));
    WS_TRY(sink->begin_map(sink->context,
                           &(ws_map_header){.id = making->pattern->kind, .transform = WS_IDENTITY}, error));
    for (uint32_t i = 1; i < making->pattern->piece_count; i++)
        WS_TRY(sink->name(sink->context, module_ids[i], &making->pieces[i].module, error));
    for (patch->y = 0; patch->y < making->map_side; patch->y += WS_PATCH_SIDE)
        for (patch->x = 0; patch->x < making->map_side; patch->x += WS_PATCH_SIDE)
            WS_TRY(put_patch(making));
    WS_TRY(sink->end_map(sink->context, error));
    return ws__source_report(&making->source);
}

static ws_status generate(generator *making, uint64_t seed)
{
    ws_source *source = &making->source;
    source->header =
        (ws_source_header){.path = ws__arena_format(&source->arena, "generated:%s", making->pattern->kind),
                           .generated = true,
                           .format = "generated",
                           .defaults_json = making->pattern->defaults_json};
    source->tiles_total = (uint64_t)making->map_side * making->map_side;
    making->patch = WS_RESERVE(&source->arena, ws_patch, 1);
    making->indices = WS_RESERVE(&source->arena, uint16_t, WS_PATCH_SIDE * WS_PATCH_SIDE);
    if (!source->header.path || !making->patch || !making->indices)
        return WS_OUT_OF_MEMORY(source->error);
    making->patch->seed = ws__scramble(seed);
    return put_map(making);
}

ws_status ws__generate_source(const ws_reading *reading, const char *kind, uint32_t side, uint64_t seed,
                              ws_error *error)
{
    generator making = {.source = {.reading = reading, .error = error}, .map_side = side};
    for (size_t i = 0; kind && i < WS_COUNT_OF(patterns); i++)
        if (!strcmp(kind, patterns[i].kind))
            making.pattern = &patterns[i];
    if (!making.pattern)
        return WS_FAIL(error, WS_BAD_INPUT, "unknown kind %s; choose terrain, noise, maze or checkerboard",
                       WS_QUOTE(kind ? kind : ""));
    if (side < 1 || side > WS_MAX_MAP_SIDE)
        return WS_FAIL(error, WS_BAD_INPUT, "cannot make a map with a side of %u; use 1 to 16,777,216 tiles",
                       side);
    ws_status status = generate(&making, seed);
    ws__arena_free(&making.scratch);
    ws__arena_free(&making.source.arena);
    return status;
}
