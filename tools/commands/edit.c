/* edit, undo and redo. */
#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/cli/values.h"

#include <stdlib.h>
#include <string.h>

static ws_status choose_place(const arguments *args, const coordinates_value **place, ws_error *error)
{
    const coordinates_value *places[] = {&args->at, &args->box, &args->sphere, &args->fill};
    *place = NULL;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (places[i]->text && *place)
            return fail(error, WS_BAD_INPUT,
                        "an edit has one shape; keep only one of --at, --box, --sphere and --fill");
        *place = places[i]->text ? places[i] : *place;
    }
    if (!*place)
        return fail(error, WS_BAD_INPUT, "edit needs a place: --at, --box, --sphere or --fill");
    if (args->sphere.values[3] < 0)
        return fail(error, WS_BAD_INPUT, "--sphere needs a radius of 0 or more, unlike '%s'",
                    args->sphere.text);
    return args->source_units ? WS_OK : check_tiles_or_units(*place, error);
}

static ws_status choose_shape(session *current, const coordinates_value *place, ws_edit_options *options)
{
    const arguments *args = &current->args;
    bool is_box = place == &args->box, is_sphere = place == &args->sphere;
    size_t count = is_box ? place->count / 2 : place->count - is_sphere;
    const ws_map *map;
    ws_point a, b;
    ws_status status = session_find_map(current, args->map, &map);
    if (status == WS_OK)
        status = session_find_tile(current, map, place->values, count, &a);
    if (status == WS_OK)
        status = session_find_tile(current, map, place->values + (is_box ? count : 0), count, &b);
    bool means_surface =
        place == &args->fill || (place == &args->at && options->operation == WS_OPERATION_PAINT);
    if (status == WS_OK && args->source_units && count == 3 && means_surface)
        status = session_lift_onto_surface(current, map, &a);
    if (status != WS_OK)
        return status;
    options->has_z = count == 3;
    if (is_box || (place == &args->at && !options->has_z)) {
        options->box = box_between((double[]){a.x, a.y}, (double[]){b.x, b.y});
        options->z0 = a.z < b.z ? a.z : b.z;
        options->z1 = a.z < b.z ? b.z : a.z;
        return WS_OK;
    }
    options->shape = is_sphere ? WS_SHAPE_SPHERE : place == &args->at ? WS_SHAPE_POINT : WS_SHAPE_FILL;
    options->centre = a;
    options->radius = session_find_radius(current, map, args->sphere.values[3]);
    return WS_OK;
}

/* All that could be refused is refused before the world changes. Only a new edit has a place. */
static ws_status open_for_change(session *current, const coordinates_value *place, ws_edit_options *options)
{
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_WRITE);
    if (status == WS_OK)
        status = outputs_spare_sources(current);
    if (status == WS_OK && place)
        status = choose_shape(current, place, options);
    session_close_snapshot(current);
    return status;
}

/* From a copy, since the record does not outlive the opening of a snapshot. */
static ws_status report_edit(session *current, edit_action action, const ws_edit_record *record)
{
    ws_edit_options options = *record->options;
    char *map = strdup(options.map), *module = options.module ? strdup(options.module) : NULL;
    bool copied = map && (module || !options.module);
    options.map = map;
    options.module = module;
    current->report.edit_action = action;
    current->report.edit = *record;
    current->report.edit.options = &options;
    ws_status status = copied ? outputs_write(current) : fail_for_memory(&current->error);
    current->report.edit.options = NULL;
    free(map);
    free(module);
    return status;
}

static ws_status run_edit(session *current)
{
    const arguments *args = &current->args;
    if (args->add && args->carve)
        return fail(&current->error, WS_BAD_INPUT,
                    "an edit does one thing; keep only one of --add and --carve");
    if (!args->module && !args->carve)
        return fail(&current->error, WS_BAD_INPUT,
                    "edit needs --module, the module that the tiles become, or --carve");
    ws_edit_options options = WS_EDIT_OPTIONS_INIT;
    options.operation = args->add ? WS_OPERATION_ADD : args->carve ? WS_OPERATION_CARVE : WS_OPERATION_PAINT;
    options.map = args->map;
    options.module = args->module;
    if (args->max_tiles.given)
        options.max_tiles = args->max_tiles.value;
    const coordinates_value *place;
    ws_status status = choose_place(args, &place, &current->error);
    if (status == WS_OK)
        status = open_for_change(current, place, &options);
    if (status != WS_OK)
        return status;
    const ws_edit_record *record;
    status = ws_edit(current->world, &options, &record, &current->error);
    if (status == WS_BAD_INPUT && strstr(current->error.message, "raise the limit"))
        return fail_more(&current->error, " with --max-tiles");
    return status == WS_OK ? report_edit(current, ACTION_EDIT, record) : status;
}

static ws_status move_in_journal(session *current, edit_action action)
{
    const ws_edit_record *record;
    ws_status status = open_for_change(current, NULL, NULL);
    if (status == WS_OK)
        status = (action == ACTION_UNDO ? ws_undo : ws_redo)(current->world, &record, &current->error);
    return status == WS_OK ? report_edit(current, action, record) : status;
}

static ws_status run_undo(session *current)
{
    return move_in_journal(current, ACTION_UNDO);
}

static ws_status run_redo(session *current)
{
    return move_in_journal(current, ACTION_REDO);
}

const command edit_command = {
    .name = "edit",
    .summary = "Try a change to a map, without touching its source",
    .usage = "WORLD (--module ID [--add] | --carve) (--at | --box | --sphere | --fill)",
    .description = "Paints surfaces with a module, adds solid ground or carves it away, in the world file "
                   "only. The next scan redoes just what "
                   "that changed. Edits are kept in a journal, which info lists, and are replayed when the "
                   "source is imported again.",
    .examples = {"edit world.wsdb --map cellar --module floor --at 7,2",
                 "edit world.wsdb --module wall --box 100,40,163,41",
                 "edit world.wsdb --module plank --add --box 10,4,7,30,5,7",
                 "edit world.wsdb --carve --sphere 300,200,0,25",
                 "edit world.wsdb --module rock --fill -3,-7 --max-tiles 5000"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_EDITING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_EDIT,
    .run = run_edit,
};

const command undo_command = {
    .name = "undo",
    .summary = "Take back the last edit",
    .usage = "WORLD",
    .description = "Takes back the last edit that is in force. Repeat it to go further back.",
    .examples = {"undo world.wsdb", "undo world.wsdb --format json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_EDIT,
    .run = run_undo,
};

const command redo_command = {
    .name = "redo",
    .summary = "Make an undone edit again",
    .usage = "WORLD",
    .description = "Makes the edit again that was undone last. A new edit forgets those that were undone.",
    .examples = {"redo world.wsdb", "redo world.wsdb --format json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_EDIT,
    .run = run_redo,
};
