/* The summary file of a modular-kit audit. Its keys are sorted and its layout is fixed, so that it diffs
   cleanly against the files that teams already have. */
#include "tools/base/failure.h"
#include "tools/base/text.h"
#include "tools/report/formats.h"
#include "tools/report/json/records.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SORT_CAPACITY = 1 << 18 /* tiles */
};

typedef struct kit_writer {
    records records;
    ws_point *sorted; /* room for SORT_CAPACITY */
    size_t sorted_count;
    bool overflowed;
} kit_writer;

static void add_place(kit_writer *kit, ws_point at)
{
    json_string(&kit->records.json, NULL, phrase_of("%" PRId32 ",%" PRId32, at.x, at.y).text);
}

static bool add_tile(void *context, const ws_surface *tile)
{
    kit_writer *kit = context;
    add_place(kit, tile->at);
    return report_goes_on(kit->records.run);
}

static bool collect_tile(void *context, const ws_surface *tile)
{
    kit_writer *kit = context;
    kit->overflowed = kit->sorted_count == SORT_CAPACITY;
    if (!kit->overflowed)
        kit->sorted[kit->sorted_count++] = tile->at;
    return !kit->overflowed;
}

static ws_status visit_tiles(kit_writer *kit, const ws_map *map, ws_kind kind, ws_box box,
                             ws_surface_visitor visit)
{
    ws_query query = WS_QUERY_INIT;
    query.map = map->id;
    query.kinds = 1U << kind;
    query.place = WS_PLACE_BOX;
    query.box = box;
    return ws_snapshot_tiles(kit->records.run->snapshot, &query, visit, kit, kit->records.run->error);
}

static int compare_by_column(const void *left, const void *right)
{
    const ws_point *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* Tiles come by rows and are wanted by columns. Halving the strip until its tiles fit bounds the memory. */
static ws_status add_occluded_tiles(kit_writer *kit, const ws_map *map, ws_box strip)
{
    if (strip.x0 == strip.x1)
        return visit_tiles(kit, map, WS_KIND_OCCLUSION, strip, add_tile);
    kit->sorted_count = 0;
    kit->overflowed = false;
    ws_status status = visit_tiles(kit, map, WS_KIND_OCCLUSION, strip, collect_tile);
    if (status != WS_OK || !report_goes_on(kit->records.run))
        return status;
    if (kit->overflowed) {
        int32_t middle = (int32_t)(strip.x0 + ((int64_t)strip.x1 - strip.x0) / 2);
        status = add_occluded_tiles(kit, map, (ws_box){strip.x0, strip.y0, middle, strip.y1});
        if (status != WS_OK)
            return status;
        return add_occluded_tiles(kit, map, (ws_box){middle + 1, strip.y0, strip.x1, strip.y1});
    }
    qsort(kit->sorted, kit->sorted_count, sizeof *kit->sorted, compare_by_column);
    for (size_t i = 0; i < kit->sorted_count; i++)
        add_place(kit, kit->sorted[i]);
    return WS_OK;
}

static ws_status add_scene(kit_writer *kit, const ws_map *map)
{
    json_writer *json = &kit->records.json;
    json_begin_object(json, NULL, JSON_TALL);
    json_string(json, "cn", map->label);
    json_count(json, "distinctModules", map->distinct_modules);
    json_string(json, "id", map->id);
    json_count(json, "maxOcclusion", map->max_occlusion);
    ws_status status = member_modules_used(&kit->records, map, JSON_TALL);
    json_begin_array(json, "occlusionOverCap", JSON_TALL);
    if (status == WS_OK)
        status = add_occluded_tiles(kit, map, map->bounds);
    json_end_array(json);
    json_count(json, "placements", map->placements);
    json_count(json, "reachableTiles", map->reachable_tiles);
    json_count(json, "reusePermille", map->reuse_permille);
    json_begin_array(json, "unreachable", JSON_TALL);
    if (status == WS_OK)
        status = visit_tiles(kit, map, WS_KIND_UNREACHABLE, map->bounds, add_tile);
    json_end_array(json);
    member_violations(&kit->records, map, JSON_TALL);
    json_count(json, "walkableTiles", map->walkable_tiles);
    json_end_object(json);
    return status;
}

static ws_status add_scenes(kit_writer *kit)
{
    const report *run = kit->records.run;
    kit->sorted = malloc(SORT_CAPACITY * sizeof *kit->sorted);
    if (!kit->sorted)
        return fail(run->error, WS_NO_MEMORY, "out of memory");
    ws_status status = WS_OK;
    const ws_map *map;
    json_begin_array(&kit->records.json, "scenes", JSON_TALL);
    for (uint64_t i = 0; status == WS_OK && (map = ws_snapshot_map(run->snapshot, i)); i++)
        status = add_scene(kit, map);
    json_end_array(&kit->records.json);
    free(kit->sorted);
    return status;
}

static void add_grid(json_writer *json, const ws_map_rules *rules)
{
    if (rules->grid_w == 0) {
        json_null(json, "grid");
        return;
    }
    json_begin_object(json, "grid", JSON_TALL);
    json_integer(json, "h", rules->grid_h);
    json_integer(json, "w", rules->grid_w);
    json_end_object(json);
}

static void add_samples(json_writer *json, const ws_map_rules *rules)
{
    static const int32_t samples[][2] = {{0, 0}, {3, 2}, {7, 7}};
    json_begin_array(json, "isoSamples", JSON_TALL);
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        int64_t screen[2];
        ws_to_isometric(samples[i][0], samples[i][1], rules->tile_w, rules->tile_h, screen);
        json_begin_object(json, NULL, JSON_TALL);
        json_integers(json, "screen", screen, 2);
        json_integers(json, "tile", (int64_t[]){samples[i][0], samples[i][1]}, 2);
        json_end_object(json);
    }
    json_end_array(json);
}

static ws_status add_document(kit_writer *kit, const ws_map_rules *rules)
{
    const ws_world_info *info = ws_snapshot_info(kit->records.run->snapshot);
    json_writer *json = &kit->records.json;
    json_begin_object(json, NULL, JSON_TALL);
    add_grid(json, rules);
    add_samples(json, rules);
    json_count(json, "maxOcclusionCap", rules->max_occlusion_cap);
    json_count(json, "minReusePermille", rules->min_reuse_permille);
    json_verbatim(json, "project", rules->project_json);
    json_count(json, "sceneCount", info->map_count);
    ws_status status = add_scenes(kit);
    if (status != WS_OK)
        return status;
    json_verbatim(json, "specVersion", rules->spec_version_json);
    if (info->stale)
        json_bool(json, "stale", true);
    json_integer(json, "tileH", rules->tile_h);
    json_integer(json, "tileW", rules->tile_w);
    member_violating_maps(&kit->records, "violatingScenes", JSON_TALL);
    json_end_object(json);
    return WS_OK;
}

/* The format has room for one set of rules: the first map's. */
ws_status write_kit(report *run)
{
    const ws_map *first = ws_snapshot_map(run->snapshot, 0);
    if (!first)
        return fail(run->error, WS_BAD_INPUT, "the world has no maps; import some first");
    const ws_map_rules *rules;
    ws_status status = ws_snapshot_rules(run->snapshot, first, &rules, run->error);
    kit_writer kit = {.records = {.run = run, .json = {.out = run->out, .indent = 1}}};
    return status == WS_OK ? add_document(&kit, rules) : status;
}
