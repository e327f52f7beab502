/* From the collision layers of a level to its tiles. The finest layer is the grid; the others are sampled at
   the centres of its cells. */
#include "partition/import/ldtk/level.h"

#include "partition/import/ldtk/int_grid.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

/* Where layers disagree, the higher rank gives the tile, and then the topmost layer. */
enum rank {
    RANK_NONE,
    RANK_EMPTY,
    RANK_PAINTED,
    RANK_BLOCKING
};

typedef struct meaning {
    uint16_t piece; /* 0 until the value is met */
    uint8_t rank;
} meaning;

typedef struct open_layer {
    const ws_collision_layer *rule;
    const cJSON *object;
    ws_int_grid_rows rows;
    meaning *meanings; /* for each of its values */
} open_layer;

typedef struct laying {
    ws_ldtk_map *map;
    ws_laid_level *laid;
    const ws_json *json;
    open_layer layers[WS_MAX_COLLISION_LAYERS];
    size_t layer_count;
    ws_ldtk_frame frame;
    uint16_t *pieces; /* of one row */
    uint8_t *ranks;
    ws_arena arena;
} laying;

static const cJSON *find_layer(const laying *lay, const char *name)
{
    const cJSON *layer = lay->laid->content.layers->child;
    while (layer && strcmp(ws__ldtk_text(layer, "__identifier"), name) != 0)
        layer = layer->next;
    return layer;
}

static ws_status open_next_layer(laying *lay)
{
    const ws_collision_layer *rule = &lay->map->collision.items[lay->layer_count];
    open_layer *layer = &lay->layers[lay->layer_count++];
    *layer = (open_layer){rule, find_layer(lay, rule->grid->name),
                          .meanings = WS_NEW(&lay->arena, meaning, rule->grid->values.count)};
    if (!layer->meanings)
        return WS_OUT_OF_MEMORY(lay->json->error);
    if (!layer->object)
        return WS_JSON_FAIL(lay->json, lay->laid->content.layers,
                            "the level %s lacks the collision layer %s; save the project again",
                            WS_QUOTE(lay->laid->level->name), WS_QUOTE(rule->grid->name));
    WS_TRY(ws__int_grid_open(&layer->rows, lay->laid->content.file, layer->object));
    if (lay->layer_count == 1 || layer->rows.frame.grid < lay->frame.grid)
        lay->frame = layer->rows.frame;
    return WS_OK;
}

static ws_status frame_without_layers(laying *lay)
{
    const ws_ldtk_level *level = lay->laid->level;
    int32_t grid = lay->map->project->default_grid;
    lay->frame = (ws_ldtk_frame){
        .grid = grid, .columns = (level->width - 1) / grid + 1, .rows = (level->height - 1) / grid + 1};
    if (WS_MAX(lay->frame.columns, lay->frame.rows) <= WS_MAX_UNLISTED_SIDE)
        return WS_OK;
    return WS_JSON_FAIL(
        &lay->map->project->file.json, level->object,
        "a level of %d x %d cells is past the limit of 16,384 x 16,384 for one without a collision layer",
        lay->frame.columns, lay->frame.rows);
}

/* In a plane, tile (0, 0) lies at the world's origin, or as near as the first level's grid allows. */
static int64_t origin_from(const laying *lay, int64_t corner)
{
    return lay->laid->level->in_plane ? corner - ws__floor_divide(corner, lay->frame.grid) * lay->frame.grid
                                      : corner;
}

static void adopt_grid(const laying *lay)
{
    lay->map->grid = lay->frame.grid;
    lay->map->origin_x = origin_from(lay, (int64_t)lay->laid->level->x + lay->frame.x);
    lay->map->origin_y = origin_from(lay, (int64_t)lay->laid->level->y + lay->frame.y);
}

static ws_status place(const laying *lay)
{
    const ws_ldtk_map *map = lay->map;
    const ws_ldtk_level *level = lay->laid->level;
    int64_t left = (int64_t)level->x + lay->frame.x - map->origin_x,
            top = (int64_t)level->y + lay->frame.y - map->origin_y;
    int64_t x0 = ws__floor_divide(left + map->grid / 2, map->grid),
            y0 = ws__floor_divide(top + map->grid / 2, map->grid);
    int64_t x1 = x0 + lay->frame.columns - 1, y1 = y0 + lay->frame.rows - 1;
    if (lay->frame.grid != map->grid)
        return WS_JSON_FAIL(lay->json, lay->laid->content.layers,
                            "the level %s has a grid of %d pixels, but those before it have one of %d; save "
                            "the project again",
                            WS_QUOTE(level->name), lay->frame.grid, map->grid);
    if (WS_MIN(x0, y0) < INT32_MIN || WS_MAX(x1, y1) > INT32_MAX)
        return WS_JSON_FAIL(&map->project->file.json, level->object,
                            "the level %s lies beyond the 32-bit tile coordinates; move it",
                            WS_QUOTE(level->name));
    if (x0 * map->grid != left || y0 * map->grid != top)
        ws__warn(map->source->reading->observer,
                 "%s:%" PRIu64
                 ": the level %s is off the grid of the others, and is taken as moved by (%" PRId64
                 ", %" PRId64 ") pixels",
                 map->source->header.path, ws__json_line(level->object), WS_QUOTE(level->name),
                 x0 * map->grid - left, y0 * map->grid - top);
    lay->laid->box = (ws_box){(int32_t)x0, (int32_t)y0, (int32_t)x1, (int32_t)y1};
    lay->laid->x = lay->frame.x;
    lay->laid->y = lay->frame.y;
    return WS_OK;
}

/* The piece overrides its module only where this map's rule differs from the one that defined the module. */
static ws_status piece_of(ws_ldtk_map *map, const char *id, bool walkable, uint16_t *index)
{
    const ws_sink *sink = map->source->reading->sink;
    if (!id)
        return WS_OUT_OF_MEMORY(map->source->error);
    const ws_module *module = ws__rules_module(&map->own_rules, id);
    ws_piece piece = {0};
    if (module->traits.walkable != walkable)
        piece = (ws_piece){.overrides = WS_OVERRIDE_WALKABLE, .traits.walkable = walkable};
    WS_TRY(sink->name(sink->context, id, &piece.module, map->source->error));
    return ws__palette_piece(&map->palette, piece, index);
}

static ws_status refuse_value(laying *lay, const open_layer *layer, int64_t column)
{
    const char *known = ws__ldtk_list_values(layer->rule->grid, NULL, &lay->arena);
    if (!known)
        return WS_OUT_OF_MEMORY(lay->json->error);
    return WS_JSON_FAIL(lay->json, layer->rows.reader.value,
                        "cell (%" PRId64 ", %d) of the level %s holds %" PRIu32
                        ", but the values of the layer %s are %s",
                        column, layer->rows.rows_read - 1, WS_QUOTE(lay->laid->level->name),
                        layer->rows.values[column], WS_QUOTE(layer->rule->grid->name), known);
}

static ws_status meaning_at(laying *lay, const open_layer *layer, int64_t column, meaning *found)
{
    const ws_ldtk_int_grid *grid = layer->rule->grid;
    uint32_t number = layer->rows.values[column];
    size_t at = number < grid->values.count && grid->values.items[number].number == number ? number : 0;
    while (at < grid->values.count && grid->values.items[at].number != number)
        at++;
    if (at == grid->values.count)
        return refuse_value(lay, layer, column);
    meaning *known = &layer->meanings[at];
    if (!known->piece) {
        bool blocks = layer->rule->blocks[at];
        known->rank = blocks ? RANK_BLOCKING : (uint8_t)(number ? RANK_PAINTED : RANK_EMPTY);
        WS_TRY(piece_of(lay->map, ws__ldtk_module_id(grid, &grid->values.items[at], &lay->arena), !blocks,
                        &known->piece));
    }
    *found = *known;
    return WS_OK;
}

/* The layer's cell under the centre of a tile, along one axis. `shift` is pixels from the layer to the tiles.
 */
static int64_t sample(int64_t tile, int32_t grid, int64_t shift, int32_t layer_grid)
{
    if (!shift && grid == layer_grid)
        return tile;
    return ws__floor_divide(2 * (tile * grid + shift) + grid, 2 * (int64_t)layer_grid);
}

static ws_status blend_row(laying *lay, open_layer *layer, int32_t y)
{
    const ws_ldtk_frame *own = &layer->rows.frame, *tiles = &lay->frame;
    int64_t row = sample(y, tiles->grid, (int64_t)tiles->y - own->y, own->grid);
    if (row < 0 || row >= own->rows)
        return WS_OK;
    WS_TRY(ws__int_grid_reach(&layer->rows, (int32_t)row));
    for (int32_t x = 0; x < tiles->columns; x++) {
        int64_t column = sample(x, tiles->grid, (int64_t)tiles->x - own->x, own->grid);
        meaning found = {0};
        if (column >= 0 && column < own->columns)
            WS_TRY(meaning_at(lay, layer, column, &found));
        if (found.rank > lay->ranks[x]) {
            lay->ranks[x] = found.rank;
            lay->pieces[x] = found.piece;
        }
    }
    return WS_OK;
}

static ws_status lay_rows(laying *lay)
{
    size_t width = (size_t)lay->frame.columns;
    for (int32_t y = 0; y < lay->frame.rows; y++) {
        memset(lay->ranks, RANK_NONE, width);
        for (size_t i = 0; i < lay->layer_count; i++)
            WS_TRY(blend_row(lay, &lay->layers[i], y));
        WS_TRY(ws__patchwork_add_row(&lay->map->plane, lay->pieces, width, lay->json->error));
        if (y % 256 == 255) /* lets the observer stop a long level */
            WS_TRY(ws__source_report(lay->map->source));
    }
    for (size_t i = 0; i < lay->layer_count; i++)
        WS_TRY(ws__int_grid_reach(&lay->layers[i].rows, lay->layers[i].rows.frame.rows - 1));
    return WS_OK;
}

static ws_status prepare_row(laying *lay)
{
    size_t width = (size_t)lay->frame.columns;
    uint16_t empty = 0;
    lay->pieces = WS_RESERVE(&lay->arena, uint16_t, width);
    lay->ranks = WS_RESERVE(&lay->arena, uint8_t, width);
    if (!lay->pieces || !lay->ranks)
        return WS_OUT_OF_MEMORY(lay->json->error);
    if (!lay->layer_count)
        WS_TRY(piece_of(lay->map, "empty", true, &empty));
    for (size_t x = 0; x < width; x++)
        lay->pieces[x] = empty;
    return WS_OK;
}

static ws_status lay_level(laying *lay)
{
    ws_ldtk_map *map = lay->map;
    while (lay->layer_count < map->collision.count)
        WS_TRY(open_next_layer(lay));
    if (!lay->layer_count)
        WS_TRY(frame_without_layers(lay));
    if (!map->grid)
        adopt_grid(lay);
    WS_TRY(place(lay));
    WS_TRY(prepare_row(lay));
    WS_TRY(ws__patchwork_add_patch(&map->plane, lay->laid->level->name, lay->laid->box, 0, lay->json->error));
    return lay_rows(lay);
}

ws_status ws__ldtk_lay_tiles(ws_ldtk_map *map, ws_laid_level *laid)
{
    laying lay = {.map = map, .laid = laid, .json = &laid->content.file->json};
    ws_status status = lay_level(&lay);
    for (size_t i = 0; i < lay.layer_count; i++)
        status = ws__int_grid_close(&lay.layers[i].rows, status);
    ws__arena_free(&lay.arena);
    return status;
}
