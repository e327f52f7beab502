#include "tests/stream/editing.h"

#include "stream/change/cell_writer.h"
#include "stream/change/change.h"
#include "stream/worker.h"

#include <stdio.h>

static void hear_warning(void *context, const char *message)
{
    listener *heard = context;
    size_t length = strlen(heard->warnings);
    snprintf(heard->warnings + length, sizeof heard->warnings - length, "%s\n", message);
    heard->warning_count++;
}

static bool hear_progress(void *context, const ws_progress *progress)
{
    (void)progress;
    listener *heard = context;
    return heard->stop_after == 0 || --heard->stop_after > 0;
}

ws_world *open_heard(const char *path, listener *heard)
{
    ws_error error;
    ws_world *world;
    ws_observer observer = {sizeof observer, heard, hear_warning, hear_progress};
    assert_ok(ws_world_open(path, WS_OPEN_CREATE, &observer, &world, &error));
    return world;
}

ws_work import_model(ws_world *world, const ref_world *model, int32_t cell_side)
{
    ref_write_kit(model, "kit.json");
    return import_file(world, "kit.json", NULL, cell_side);
}

ws_work scan_as(ws_world *world, const ref_world *model)
{
    ws_work work = scan_world(world, NULL);
    ref_audit *audit = ref_audit_new(model);
    ref_assert_agrees(world, audit, 1, "after a change");
    ref_audit_free(audit);
    return work;
}

ws_world_info world_info(ws_world *world)
{
    ws_error error;
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    ws_world_info info = *ws_snapshot_info(snapshot);
    ws_snapshot_close(snapshot);
    return info;
}

ws_edit_options box_edit(const char *module, ws_box box)
{
    ws_edit_options options = WS_EDIT_OPTIONS_INIT;
    options.module = module;
    options.box = box;
    return options;
}

ws_edit_options tile_edit(const char *module, int32_t x, int32_t y)
{
    return box_edit(module, (ws_box){x, y, x, y});
}

ws_edit_options sphere_edit(const char *module, ws_point centre, uint32_t radius)
{
    ws_edit_options options = WS_EDIT_OPTIONS_INIT;
    options.module = module;
    options.shape = WS_SHAPE_SPHERE;
    options.centre = centre;
    options.radius = radius;
    return options;
}

ws_edit_options fill_edit(const char *module, int32_t x, int32_t y)
{
    ws_edit_options options = sphere_edit(module, (ws_point){x, y, 0}, 0);
    options.shape = WS_SHAPE_FILL;
    return options;
}

const ws_edit_record *edit_world(ws_world *world, ws_edit_options options)
{
    ws_error error;
    const ws_edit_record *record;
    assert_ok(ws_edit(world, &options, &record, &error));
    return record;
}

const ws_edit_record *undo_world(ws_world *world)
{
    ws_error error;
    const ws_edit_record *record;
    assert_ok(ws_undo(world, &record, &error));
    return record;
}

const ws_edit_record *redo_world(ws_world *world)
{
    ws_error error;
    const ws_edit_record *record;
    assert_ok(ws_redo(world, &record, &error));
    return record;
}

static ws_cell with_override(const ws_cell *cell, size_t tile, ws_traits traits, ws_arena *arena)
{
    uint16_t *indices = WS_NEW(arena, uint16_t, (size_t)cell->side * cell->side);
    ws_piece *pieces = WS_NEW(arena, ws_piece, cell->piece_count + 1);
    ck_assert(!arena->failed);
    ws__cell_indices(cell, indices);
    memcpy(pieces, cell->pieces, cell->piece_count * sizeof *pieces);
    pieces[cell->piece_count] =
        (ws_piece){pieces[indices[tile]].module, WS_OVERRIDE_WALKABLE | WS_OVERRIDE_BLOCK_HEIGHT, traits};
    indices[tile] = (uint16_t)cell->piece_count;
    ws_tiles tiles = {cell->x, cell->y, cell->side, pieces, cell->piece_count + 1, indices, cell->tops};
    ws_cell changed;
    ck_assert(ws__cell_pack(&tiles, arena, &changed));
    return changed;
}

/* No reader makes overrides from a file that a test could write, so this goes beneath the public API. */
void override_tile(ws_world *world, int32_t x, int32_t y, bool walkable, int32_t block_height)
{
    ws_error error;
    ws_setup before = {0}, after = {0};
    ws_worker worker = {.store = world->store};
    ws_surroundings surroundings;
    ws__change_begin(world);
    assert_ok(ws__setup_load(world->store, &before, &error));
    uint32_t side = before.settings.cell_side;
    ws_key key = ws__cell_key(ws_cell_of(x, side), ws_cell_of(y, side));
    ws_cell cell =
        with_override(&ws__worker_take_cell(&worker, before.maps, key, &surroundings)->cell,
                      (uint32_t)y % side * side + (uint32_t)x % side,
                      (ws_traits){.walkable = walkable, .block_height = block_height}, &before.arena);
    const ws_stored_map *map = before.maps->stored;
    ws_cell_writer writer = {world->store, map->id, .had_cells = true, .extent = map->extent};
    ws__write_cell(&writer, &cell);
    ws__store_put_extent(world->store, map->id, &writer.extent);
    assert_ok(ws__change_commit(world, &after, &error));
    ws__cell_writer_free(&writer);
    ws__worker_free(&worker);
    ws__setup_free(&before);
    ws__setup_free(&after);
}

static size_t tile_count(const ref_map *map)
{
    return (size_t)map->width * (size_t)map->height;
}

ref_world *copy_model(const ref_world *model)
{
    ref_world *copy = ref_allocate(1, sizeof *copy);
    *copy = *model;
    for (ref_map *map = copy->maps; map < copy->maps + copy->map_count; map++)
        map->tiles = memcpy(ref_allocate(tile_count(map), sizeof(ref_tile)), map->tiles,
                            tile_count(map) * sizeof(ref_tile));
    return copy;
}

static bool is_in_shape(const ws_edit_options *options, const ref_tile *tile, int64_t x, int64_t y)
{
    ws_box box = options->box;
    if (options->shape == WS_SHAPE_BOX)
        return x >= box.x0 && x <= box.x1 && y >= box.y0 && y <= box.y1;
    int64_t dx = x - options->centre.x, dy = y - options->centre.y,
            dz = (int64_t)tile->floor - options->centre.z;
    return tile->module != REF_ABSENT &&
           dx * dx + dy * dy + dz * dz <= (int64_t)options->radius * options->radius;
}

/* Each of these lists the tiles that the edit covers, and returns how many. */
static size_t cover_shape(const ref_map *map, const ws_edit_options *options, ref_tile **covered)
{
    size_t count = 0;
    for (int64_t y = map->y0; y < (int64_t)map->y0 + map->height; y++)
        for (int64_t x = map->x0; x < (int64_t)map->x0 + map->width; x++)
            if (is_in_shape(options, ref_tile_at(map, x, y), x, y))
                covered[count++] = ref_tile_at(map, x, y);
    return count;
}

static size_t cover_fill(const ref_map *map, naive_edit *edit, ref_tile **covered)
{
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    ref_tile *start = ref_tile_at(map, edit->options.centre.x, edit->options.centre.y);
    if (!start || start->module == REF_ABSENT || (edit->has_filled && start->module != edit->filled))
        return 0;
    edit->has_filled = true;
    edit->filled = start->module;
    bool *seen = ref_allocate(tile_count(map), sizeof *seen);
    size_t count = 1;
    covered[0] = start;
    seen[start - map->tiles] = true;
    for (size_t next = 0; next < count; next++) {
        int64_t index = covered[next] - map->tiles;
        for (int i = 0; i < 4; i++) {
            ref_tile *tile = ref_tile_at(map, map->x0 + index % map->width + steps[i][0],
                                         map->y0 + index / map->width + steps[i][1]);
            if (tile && tile->module == start->module && !seen[tile - map->tiles]) {
                seen[tile - map->tiles] = true;
                covered[count++] = tile;
            }
        }
    }
    free(seen);
    return count;
}

static int find_module(const ref_world *model, const char *id)
{
    int module = model->rules.module_count - 1;
    while (module >= 0 && !ref_same(model->rules.modules[module].id, id))
        module--;
    return module;
}

bool edit_model(ref_world *model, naive_edit *edit)
{
    const ws_edit_options *options = &edit->options;
    int map_index = options->map ? ref_find_map(model, options->map) : 0;
    int module = find_module(model, options->module);
    edit->tiles_changed = 0;
    if (map_index < 0 || module < 0)
        return false;
    const ref_map *map = &model->maps[map_index];
    ref_tile **covered = ref_allocate(tile_count(map), sizeof(ref_tile *));
    size_t count =
        options->shape == WS_SHAPE_FILL ? cover_fill(map, edit, covered) : cover_shape(map, options, covered);
    bool applies = count > 0 && count <= options->most_tiles;
    for (size_t i = 0; applies && i < count; i++) {
        edit->tiles_changed += covered[i]->module != module;
        *covered[i] =
            (ref_tile){.module = module, .floor = covered[i]->module == REF_ABSENT ? 0 : covered[i]->floor};
    }
    free(covered);
    return applies;
}

const ws_edit_record *edit_both(ws_world *world, ref_world *model, ws_edit_options options)
{
    naive_edit edit = {.options = options};
    ck_assert(edit_model(model, &edit));
    const ws_edit_record *record = edit_world(world, options);
    ck_assert_uint_eq(record->tiles_changed, edit.tiles_changed);
    return record;
}
