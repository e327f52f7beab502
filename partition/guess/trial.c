#include "partition/guess/trial.h"

#include "partition/import/import.h"
#include "partition/rules/rules.h"
#include "partition/text/json.h"
#include "partition/text/names.h"

#include <string.h>

typedef struct trial_sink {
    ws_guess *guess;
    ws_trial *trial;
    const char *rules_json, *defaults_json;
    WS_LIST(const char *) names;
    ws_tally *values; /* for a census, in place of `names` */

    ws_arena map_arena;
    ws_rules rules;
    WS_LIST(ws_sounding *) soundings; /* on the current map */
} trial_sink;

static ws_status checked(const trial_sink *sink, ws_error *error)
{
    return sink->guess->arena.failed || sink->map_arena.failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
}

static ws_status begin_source(void *context, const ws_source_header *source, ws_error *error)
{
    trial_sink *sink = context;
    sink->defaults_json = ws__arena_text(&sink->guess->arena, source->defaults_json);
    return checked(sink, error);
}

static ws_status begin_map(void *context, const ws_map_header *map, ws_error *error)
{
    trial_sink *sink = context;
    ws_trial *trial = sink->trial;
    ws__arena_reset(&sink->map_arena);
    WS_PREPARE(&sink->map_arena, &sink->soundings, 0);
    WS_TRY(ws__rules_resolve(sink->defaults_json, sink->rules_json, map->id, &sink->map_arena, &sink->rules,
                             error));
    (void)WS_PUSH(&sink->guess->arena, &trial->maps, WS_GUESS_TEXT(sink->guess, "%s", map->id));
    for (ws_sounding *each = trial->soundings.items;
         each && each < trial->soundings.items + trial->soundings.count; each++)
        if (!each->spot.map || !strcmp(each->spot.map, map->id))
            (void)WS_PUSH(&sink->map_arena, &sink->soundings, each);
    return checked(sink, error);
}

/* Nothing is stored, so a name may get a new number each time. */
static ws_status keep_name(void *context, const char *text, ws_name *name, ws_error *error)
{
    trial_sink *sink = context;
    (void)WS_PUSH(&sink->guess->arena, &sink->names, WS_GUESS_TEXT(sink->guess, "%s", text));
    *name = (ws_name)sink->names.count;
    return checked(sink, error);
}

static bool is_walkable(const trial_sink *sink, const ws_piece *piece)
{
    if (!piece->module || piece->overrides & WS_OVERRIDE_WALKABLE)
        return piece->traits.walkable;
    const ws_module *module = ws__rules_module(&sink->rules, sink->names.items[piece->module - 1]);
    return module && module->traits.walkable;
}

static void sound(const trial_sink *sink, const ws_cell *cell, ws_sounding *sounding)
{
    int64_t side = cell->side, reach = WS_FURTHEST_GROUND;
    int64_t at_x = sounding->spot.at.x - cell->x * side, at_y = sounding->spot.at.y - cell->y * side;
    for (int64_t y = WS_MAX(at_y - reach, 0); y <= WS_MIN(at_y + reach, side - 1); y++) {
        for (int64_t x = WS_MAX(at_x - reach, 0); x <= WS_MIN(at_x + reach, side - 1); x++) {
            int32_t distance = (int32_t)WS_MAX(llabs(x - at_x), llabs(y - at_y));
            if (distance < sounding->distance &&
                is_walkable(sink, &cell->pieces[ws__cell_index(cell, (uint32_t)x, (uint32_t)y)]))
                sounding->distance = distance;
        }
    }
}

static ws_status survey_cell(void *context, const ws_cell *cell, ws_error *error)
{
    const trial_sink *sink = context;
    sink->trial->tiles += ws__cell_surfaces(cell);
    sink->trial->has_ceilings |= cell->under_count > 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        sink->trial->walkable += is_walkable(sink, &cell->pieces[i]) ? cell->uses[i] : 0;
    for (size_t i = 0; i < sink->soundings.count; i++)
        sound(sink, cell, sink->soundings.items[i]);
    return checked(sink, error);
}

static ws_status count_marker(void *context, const ws_marker *marker, ws_error *error)
{
    const trial_sink *sink = context;
    sink->trial->entrances += !strcmp(marker->kind, "entrance");
    return checked(sink, error);
}

static ws_status count_link(void *context, const ws_link *link, ws_error *error)
{
    const trial_sink *sink = context;
    (void)link;
    sink->trial->links++;
    return checked(sink, error);
}

static ws_status end_map(void *context, ws_error *error)
{
    return checked(context, error);
}

ws_status ws__trial_run(ws_guess *guess, ws_trial *trial)
{
    trial_sink sink = {guess, trial, .rules_json = ws__json_print(guess->rules, &guess->arena)};
    ws_sink calls = {&sink,       begin_source, begin_map,    keep_name,
                     survey_cell, end_map,      count_marker, count_link};
    ws_reading reading = {.sink = &calls, .cell_side = WS_MAX_CELL_SIDE, .rules_json = sink.rules_json};
    if (!sink.rules_json)
        return WS_OUT_OF_MEMORY(guess->error);
    ws_status status = ws__read_sources(&reading, guess->sources, guess->source_count, guess->error);
    ws__arena_free(&sink.map_arena);
    WS_SORT(&trial->maps, ws__by_text);
    return status;
}

bool ws__trial_has_map(const ws_trial *trial, const char *id)
{
    if (!id || !trial->maps.count)
        return trial->maps.count == 1;
    return bsearch((const void *)&id, (const void *)trial->maps.items, trial->maps.count, sizeof id,
                   ws__by_text) != NULL;
}

static ws_status name_value(void *context, const char *text, ws_name *name, ws_error *error)
{
    const trial_sink *sink = context;
    size_t place = ws__tally_add(sink->guess, sink->values, text, 0);
    WS_TRY(checked(sink, error));
    *name = (ws_name)(place + 1);
    return place != SIZE_MAX
               ? WS_OK
               : WS_FAIL(error, WS_BAD_INPUT,
                         "more than %d values, so it seems to be a picture and not a map of tiles",
                         WS_MAX_TALLY);
}

static ws_status count_values(void *context, const ws_cell *cell, ws_error *error)
{
    const trial_sink *sink = context;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        if (cell->pieces[i].module)
            sink->values->items[cell->pieces[i].module - 1].count += cell->uses[i];
    return checked(sink, error);
}

ws_status ws__image_census(ws_guess *guess, const char *path, ws_tally *values, ws_error *error)
{
    ws_trial unused = {0};
    trial_sink sink = {.guess = guess, .trial = &unused, .values = values};
    ws_sink calls = {&sink,        begin_source, begin_map,    name_value,
                     count_values, end_map,      count_marker, count_link};
    ws_reading reading = {.sink = &calls, .cell_side = WS_MAX_CELL_SIDE, .invents_modules = true};
    ws_status status = ws__read_source(&reading, path, error);
    ws__arena_free(&sink.map_arena);
    return status;
}
