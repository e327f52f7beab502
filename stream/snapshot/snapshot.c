#include "stream/snapshot/snapshot.h"

static void load_entry(ws_snapshot *snapshot, uint32_t index)
{
    ws_snapshot_entry *entry = &snapshot->maps[index];
    entry->setup = &snapshot->setup.maps[index];
    entry->setup->model.side = snapshot->setup.settings.cell_side;
    const ws_stored_map *stored = entry->setup->stored;
    entry->result.figures = (ws_map){.id = stored->header.id,
                                     .label = stored->header.label,
                                     .source = stored->source->path,
                                     .format = stored->source->format,
                                     .bounds = stored->extent.bounds,
                                     .cell_count = stored->extent.cell_count,
                                     .transform = &stored->header.transform,
                                     .has_heights = stored->extent.has_floors,
                                     .exit_reached = WS_ANSWER_UNKNOWN};
    if (snapshot->info.scanned)
        ws__store_map_result(snapshot->world->store, stored->id, &entry->result);
    for (uint32_t kind = 0; kind < WS_KIND_LIMIT; kind++)
        snapshot->info.finding_counts[kind] += entry->result.figures.finding_counts[kind];
}

static ws_status load(ws_snapshot *snapshot, ws_error *error)
{
    ws_store *store = snapshot->world->store;
    ws_setup *setup = &snapshot->setup;
    ws__store_begin_read(store);
    if (ws__store_is_blank(store))
        return WS_FAIL(error, WS_BAD_INPUT, "the world has no maps yet; import one first");
    WS_TRY(ws__setup_load_maps(store, setup, error));
    ws_cache_state state = ws__store_state(store);
    ws_world_info *info = &snapshot->info;
    *info = (ws_world_info){.format_version = WS_FORMAT_VERSION,
                            .cell_side = setup->settings.cell_side,
                            .map_count = setup->map_count,
                            .cell_count = ws__setup_cell_count(setup),
                            .file_bytes = ws__store_file_bytes(store),
                            .scanned = state.scanned,
                            .stale = state.scanned && state.stale,
                            .starts_from_largest = state.starts_from_largest};
    ws__store_count_places(store, &info->marker_count, &info->link_count);
    if (state.scanned)
        ws__store_finding_counts(store, 0, info->finding_counts);
    snapshot->maps = WS_NEW(&setup->arena, ws_snapshot_entry, setup->map_count);
    if (!snapshot->maps)
        return WS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < setup->map_count; i++)
        load_entry(snapshot, i);
    return ws__store_check(store, error);
}

ws_status ws_snapshot_open(ws_world *world, ws_snapshot **snapshot, ws_error *error)
{
    *snapshot = NULL;
    if (world->has_snapshot)
        return WS_FAIL(error, WS_BAD_INPUT, "the world has an open snapshot already; close that first");
    ws_snapshot *opened = calloc(1, sizeof *opened);
    if (!opened)
        return WS_OUT_OF_MEMORY(error);
    opened->world = world;
    opened->worker.store = world->store;
    world->has_snapshot = true;
    ws_status status = load(opened, error);
    if (status == WS_OK)
        *snapshot = opened;
    else
        ws_snapshot_close(opened);
    return status;
}

void ws_snapshot_close(ws_snapshot *snapshot)
{
    if (!snapshot)
        return;
    ws__store_rollback(snapshot->world->store);
    snapshot->world->has_snapshot = false;
    if (snapshot->judgement)
        snapshot->free_judgement(snapshot->judgement);
    ws__worker_free(&snapshot->worker);
    ws__setup_free(&snapshot->setup);
    free(snapshot);
}

const ws_world_info *ws_snapshot_info(const ws_snapshot *snapshot)
{
    return &snapshot->info;
}

const ws_map *ws_snapshot_map(const ws_snapshot *snapshot, uint64_t index)
{
    return index < snapshot->setup.map_count ? &snapshot->maps[index].result.figures : NULL;
}

ws_status ws_snapshot_find_map(const ws_snapshot *snapshot, const char *id, const ws_map **map,
                               ws_error *error)
{
    ws_map_setup *found;
    *map = NULL;
    WS_TRY(ws__setup_find_map(&snapshot->setup, id, &found, error));
    *map = ws_snapshot_map(snapshot, (uint64_t)(found - snapshot->setup.maps));
    return WS_OK;
}

ws_status ws__snapshot_model(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_error *error)
{
    if (map->has_model)
        return WS_OK;
    ws_model *model = &map->setup->model;
    ws__probes_free(&model->probes);
    WS_TRY(ws__setup_load_model(snapshot->world->store, &snapshot->setup, map->setup, false, error));
    map->has_model = ws__probes_index(&model->probes, model->side);
    return map->has_model ? WS_OK : WS_OUT_OF_MEMORY(error);
}

ws_status ws_snapshot_rules(ws_snapshot *snapshot, const ws_map *map, const ws_map_rules **rules,
                            ws_error *error)
{
    ws_snapshot_entry *entry = ws__entry_of(snapshot, map);
    WS_TRY(ws__snapshot_model(snapshot, entry, error));
    const ws_rules *own = &entry->setup->model.rules;
    entry->rules = (ws_map_rules){.max_occlusion_cap = own->max_occlusion_cap,
                                  .min_reuse_permille = own->min_reuse_permille,
                                  .reuse_window = own->reuse_window,
                                  .min_pocket_tiles = own->min_pocket_tiles,
                                  .tile_w = own->tile_w,
                                  .tile_h = own->tile_h,
                                  .camera_rule = ws__camera_rule_name(own->camera.rule),
                                  .camera_toward = {own->camera.dx, own->camera.dy},
                                  .camera_rise = own->camera.rise,
                                  .camera_range = own->camera.range,
                                  .neighbours = own->agent.neighbours,
                                  .step_up = own->agent.step_up,
                                  .max_drop = own->agent.max_drop,
                                  .agent_height = own->agent.height,
                                  .min_cavity_volume = own->min_cavity_volume,
                                  .grid_w = own->grid_w,
                                  .grid_h = own->grid_h,
                                  .project_json = own->project_json,
                                  .spec_version_json = own->spec_version_json,
                                  .budgets = {[WS_MEASURE_PLANES] = own->view.max_planes,
                                              [WS_MEASURE_COST] = own->view.max_cost,
                                              [WS_MEASURE_MEMORY] = own->streaming.max_memory},
                                  .view_stride = own->view.stride,
                                  .view_range = own->view.range,
                                  .streaming_range = own->streaming.range,
                                  .view_fov = own->view.fov,
                                  .view_vertical_fov = own->view.vertical_fov,
                                  .eye_height = own->view.eye_height,
                                  .doors_closed = own->view.closes_doors};
    *rules = &entry->rules;
    return WS_OK;
}

ws_status ws__snapshot_enter(ws_snapshot *snapshot, ws_error *error)
{
    const char *path = ws__store_path(snapshot->world->store);
    if (!snapshot->info.scanned)
        return WS_FAIL(error, WS_NOT_SCANNED, "%s has not been scanned; run: worldscan scan %s", path, path);
    return ws__snapshot_enter_any(snapshot, error);
}

ws_status ws__snapshot_enter_any(ws_snapshot *snapshot, ws_error *error)
{
    if (snapshot->listing)
        return WS_FAIL(error, WS_BAD_INPUT, "a visitor cannot start another listing of the same snapshot");
    snapshot->listing = true;
    return WS_OK;
}

ws_status ws__snapshot_enter_current(ws_snapshot *snapshot, ws_error *error)
{
    const char *path = ws__store_path(snapshot->world->store);
    if (snapshot->info.stale)
        return WS_FAIL(error, WS_NOT_SCANNED, "%s has changed since its last scan; run: worldscan scan %s",
                       path, path);
    return ws__snapshot_enter(snapshot, error);
}

ws_status ws__snapshot_leave(ws_snapshot *snapshot, ws_status status, ws_error *error)
{
    snapshot->listing = false;
    return status == WS_OK ? ws__store_check(snapshot->world->store, error) : status;
}

ws_status ws__check_box(ws_box box, ws_error *error)
{
    if (box.x0 > box.x1 || box.y0 > box.y1)
        return WS_FAIL(error, WS_BAD_INPUT, "the box is inside out; give its top left corner first");
    return WS_OK;
}

bool ws__published(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key key, ws_arena *arena,
                   ws_published *node)
{
    ws_stored_result stored = ws__store_result(snapshot->world->store, map->setup->stored->id, key, arena);
    node->summary = stored.summary;
    return stored.summary && (ws__result_decode(stored.data, key, snapshot->info.cell_side, &node->result) ||
                              ws__worker_fail(&snapshot->worker, map->setup, key, arena));
}
