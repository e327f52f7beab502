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

const ws_edit_record *edit_both(ws_world *world, ref_world *model, ws_edit_options options)
{
    naive_edit edit = {.options = options};
    ck_assert(edit_model(model, &edit));
    const ws_edit_record *record = edit_world(world, options);
    ck_assert_uint_eq(record->tiles_changed, edit.tiles_changed);
    return record;
}

ws_work import_and_scan(test_site *site)
{
    ws_work imported = import_model(site->world, site->model, 0), work = scan_as(site->world, site->model);
    work.cells_written = imported.cells_written;
    work.cells_deleted = imported.cells_deleted;
    return work;
}

void close_site(test_site *site)
{
    ws_world_close(site->world);
    ref_world_free(site->model);
}
