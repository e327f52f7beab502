/*
 * ws_edit, ws_undo and ws_redo. The journal is a stack: undoing puts back the tiles that the last edit kept,
 * and redoing or replaying carries an edit out afresh, on whatever the map holds by then.
 */
#include "stream/change/brush.h"
#include "stream/change/change.h"
#include "stream/verify/verify.h"

#include <inttypes.h>

static const char *describe_place(const ws_edit_options *options, ws_arena *arena)
{
    ws_box box = options->box;
    ws_point at = options->centre;
    if (options->shape == WS_SHAPE_FILL && !options->has_z)
        return ws__arena_format(arena, "a fill from (%d, %d)", at.x, at.y);
    if (options->shape == WS_SHAPE_SPHERE)
        return ws__arena_format(arena, "a sphere of radius %u at (%d, %d, %d)", options->radius, at.x, at.y,
                                at.z);
    if (options->shape != WS_SHAPE_BOX)
        return ws__arena_format(arena, "%s (%d, %d, %d)",
                                options->shape == WS_SHAPE_FILL ? "a fill from" : "the point", at.x, at.y,
                                at.z);
    if (options->has_z)
        return ws__arena_format(arena, "the box (%d, %d, %d) to (%d, %d, %d)", box.x0, box.y0, options->z0,
                                box.x1, box.y1, options->z1);
    if (box.x0 == box.x1 && box.y0 == box.y1)
        return ws__arena_format(arena, "the tile (%d, %d)", box.x0, box.y0);
    return ws__arena_format(arena, "the box (%d, %d) to (%d, %d)", box.x0, box.y0, box.x1, box.y1);
}

static const char *describe_edit(const ws_edit_options *options, ws_arena *arena)
{
    const char *place = describe_place(options, arena);
    if (!place)
        return NULL;
    if (options->operation == WS_OPERATION_CARVE)
        return ws__arena_format(arena, "%s of map \"%s\" to air", place, options->map);
    return ws__arena_format(arena, "%s of map \"%s\" to %s\"%s\"", place, options->map,
                            options->operation == WS_OPERATION_ADD ? "solid " : "", options->module);
}

/* An edit that no longer applies keeps its place in the journal, and each import tries it again. */
static ws_status apply_again(ws_world *world, ws_setup *setup, ws_stored_edit *edit, ws_arena *arena,
                             ws_error *error)
{
    ws_error cause;
    ws_status status = ws__apply_edit(world, setup, edit, arena, &cause);
    WS_TRY(ws__store_check(world->store, error));
    if (status != WS_OK && status != WS_BAD_INPUT)
        return WS_FAIL(error, status, "%s", cause.message);
    edit->record.undone = false;
    edit->record.skipped = status != WS_OK;
    if (edit->record.skipped) {
        const char *description = describe_edit(&edit->options, arena);
        if (!description)
            return WS_OUT_OF_MEMORY(error);
        ws__warn(&world->observer, "edit %" PRIu64 " (%s) no longer applies and is skipped: %s",
                 edit->record.number, description, cause.message);
    }
    ws__store_put_edit(world->store, edit);
    return WS_OK;
}

void ws__lift_edits(ws_world *world, uint32_t cell_side)
{
    for (uint64_t number = ws__store_last_edit(world->store); number > 0; number--)
        ws__revert_edit(world->store, number, cell_side);
}

ws_status ws__replay_edits(ws_world *world, ws_error *error)
{
    uint64_t last = ws__store_last_edit(world->store);
    ws_setup setup = {0};
    ws_arena arena = {0};
    ws_status status = last ? ws__setup_load_maps(world->store, &setup, error) : WS_OK;
    for (uint64_t number = 1; status == WS_OK && number <= last; number++) {
        ws_stored_edit edit;
        ws__arena_reset(&arena);
        if (ws__store_edit(world->store, number, &arena, &edit))
            status = apply_again(world, &setup, &edit, &arena, error);
    }
    ws__arena_free(&arena);
    ws__setup_free(&setup);
    return status == WS_OK ? ws__store_check(world->store, error) : status;
}

/* One call of the public API. */
typedef struct journal_step {
    ws_world *world;
    ws_status (*take)(struct journal_step *step, ws_error *error);
    ws_edit_options options; /* of a new edit */
    ws_setup before, after;
    uint64_t last; /* the last edit in force before the step */
    ws_arena arena;
    ws_stored_edit *edit; /* the one concerned, in `arena` */
} journal_step;

/* A step is refused if it takes the ground from under an entrance. */
static ws_status commit_step(journal_step *step, const char *verb, ws_error *error)
{
    ws_status status = ws__change_commit(step->world, &step->after, error);
    if (status == WS_BAD_INPUT)
        ws__error_prefix(error, "cannot %s edit %" PRIu64, verb, step->edit->record.number);
    return status;
}

static ws_status add_edit(journal_step *step, ws_error *error)
{
    ws_stored_edit *edit = step->edit;
    ws_map_setup *map;
    WS_TRY(ws__setup_find_map(&step->before, step->options.map, &map, error));
    *edit = (ws_stored_edit){.record.number = step->last + 1, .options = step->options};
    edit->options.size = sizeof edit->options;
    edit->options.has_z |= step->options.shape == WS_SHAPE_SPHERE || step->options.shape == WS_SHAPE_POINT;
    edit->options.map = ws__arena_text(&step->arena, map->stored->header.id);
    edit->options.module = ws__arena_text(&step->arena, step->options.module);
    if (step->arena.failed)
        return WS_OUT_OF_MEMORY(error);
    ws__store_forget_edits_after(step->world->store, step->last);
    WS_TRY(ws__apply_edit(step->world, &step->before, edit, &step->arena, error));
    ws__store_put_edit(step->world->store, edit);
    return commit_step(step, "make", error);
}

static ws_status find_edit(journal_step *step, uint64_t number, const char *verb, ws_error *error)
{
    ws_store *store = step->world->store;
    if (ws__store_edit(store, number, &step->arena, step->edit))
        return WS_OK;
    WS_TRY(ws__store_check(store, error));
    return WS_FAIL(error, WS_BAD_INPUT, "%s: there is no edit to %s", ws__store_path(store), verb);
}

static ws_status undo_edit(journal_step *step, ws_error *error)
{
    WS_TRY(find_edit(step, step->last, "undo", error));
    ws__revert_edit(step->world->store, step->last, step->before.settings.cell_side);
    step->edit->record.undone = true;
    ws__store_put_edit(step->world->store, step->edit);
    return commit_step(step, "undo", error);
}

static ws_status redo_edit(journal_step *step, ws_error *error)
{
    WS_TRY(find_edit(step, step->last + 1, "redo", error));
    WS_TRY(apply_again(step->world, &step->before, step->edit, &step->arena, error));
    return commit_step(step, "redo", error);
}

static ws_status take_step(void *context, ws_error *error)
{
    journal_step *step = context;
    ws_store *store = step->world->store;
    if (ws__store_is_blank(store))
        return WS_FAIL(error, WS_BAD_INPUT, "the world has no maps to edit; import one first");
    step->edit = WS_NEW(&step->arena, ws_stored_edit, 1);
    if (!step->edit)
        return WS_OUT_OF_MEMORY(error);
    WS_TRY(ws__verify_for_edit(step->world, error));
    ws__change_begin(step->world);
    step->last = ws__store_last_edit(store);
    WS_TRY(ws__setup_load_maps(store, &step->before, error));
    return step->take(step, error);
}

/* The former record is freed last, since the caller may have passed its options back in. */
static ws_status run_step(journal_step *step, const ws_edit_record **record, ws_error *error)
{
    ws_world *world = step->world;
    ws_status status = ws__world_write(world, take_step, step, error);
    ws__setup_free(&step->before);
    ws__setup_free(&step->after);
    ws__arena_free(&world->record_arena);
    world->record_arena = step->arena;
    if (status == WS_OK)
        step->edit->record.options = &step->edit->options;
    if (record)
        *record = status == WS_OK ? &step->edit->record : NULL;
    return status;
}

static ws_status check_operation(const ws_edit_options *options, ws_error *error)
{
    if (!ws__operation_name(options->operation))
        return WS_FAIL(error, WS_BAD_INPUT, "%d is no ws_operation", (int)options->operation);
    if (options->operation != WS_OPERATION_CARVE && !options->module)
        return WS_FAIL(error, WS_BAD_INPUT, "an edit needs the module that its tiles become");
    if (options->operation == WS_OPERATION_CARVE && options->module)
        return WS_FAIL(error, WS_BAD_INPUT, "carving leaves air, so it takes no module; leave that out");
    if (options->operation != WS_OPERATION_PAINT && options->shape == WS_SHAPE_FILL)
        return WS_FAIL(error, WS_BAD_INPUT, "a fill can only paint; add or carve a box, a sphere or a point");
    if (options->operation == WS_OPERATION_ADD && options->shape == WS_SHAPE_BOX && !options->has_z)
        return WS_FAIL(error, WS_BAD_INPUT, "what is added needs heights; give each corner a z");
    return WS_OK;
}

static ws_status check_options(const ws_edit_options *options, ws_error *error)
{
    ws_box box = options->box;
    WS_TRY(check_operation(options, error));
    if (!ws__shape_name(options->shape))
        return WS_FAIL(error, WS_BAD_INPUT, "%d is no ws_shape", (int)options->shape);
    if (options->shape == WS_SHAPE_BOX && (box.x0 > box.x1 || box.y0 > box.y1))
        return WS_FAIL(error, WS_BAD_INPUT,
                       "the box (%d, %d) to (%d, %d) is empty; give its top left corner first", box.x0,
                       box.y0, box.x1, box.y1);
    if (options->shape == WS_SHAPE_BOX && options->has_z && options->z0 > options->z1)
        return WS_FAIL(error, WS_BAD_INPUT, "the heights %d to %d are empty; give the lower first",
                       options->z0, options->z1);
    return WS_OK;
}

ws_status ws_edit(ws_world *world, const ws_edit_options *options, const ws_edit_record **record,
                  ws_error *error)
{
    journal_step step = {.world = world, .take = add_edit, .options = WS_EDIT_OPTIONS_INIT};
    if (record)
        *record = NULL;
    WS_TRY(WS_TAKE(ws_edit_options, &step.options, options, error));
    WS_TRY(check_options(&step.options, error));
    return run_step(&step, record, error);
}

ws_status ws_undo(ws_world *world, const ws_edit_record **record, ws_error *error)
{
    return run_step(&(journal_step){.world = world, .take = undo_edit}, record, error);
}

ws_status ws_redo(ws_world *world, const ws_edit_record **record, ws_error *error)
{
    return run_step(&(journal_step){.world = world, .take = redo_edit}, record, error);
}
