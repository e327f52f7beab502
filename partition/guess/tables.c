#include "partition/guess/tables.h"

#include "partition/rules/place_lists.h"
#include "partition/text/csv_table.h"
#include "partition/text/words.h"

#include <string.h>

static ws_status read_table(ws_guess *guess, ws_found_table *table, bool of_links)
{
    ws_error error;
    ws_place_reader reader = {&guess->arena, &table->places, NULL, &error};
    ws_origin origin = {.file = table->path};
    ws_status status =
        of_links
            ? ws__links_read_csv(&reader, &(ws_link){.width = 1, .height = 1, .origin = origin}, false)
            : ws__markers_read_csv(
                  &reader, &(ws_marker){.kind = "marker", .width = 1, .height = 1, .origin = origin}, false);
    /* A row that was read shows the file to be such a table, so that what follows it is a fault. */
    if (status == WS_BAD_INPUT && table->places.links.count + table->places.markers.count)
        table->fault = WS_GUESS_TEXT(guess, "%s", error.message);
    return status == WS_NO_MEMORY ? WS_OUT_OF_MEMORY(guess->error) : WS_OK;
}

static ws_status note_row(void *context, const ws_csv_table *table)
{
    (void)table;
    *(bool *)context = true;
    return WS_OK;
}

/* A route has the columns of a list of markers, and a time. */
static bool is_route(ws_guess *guess, const char *path)
{
    static const char *const columns[] = {"time", "x", "y", NULL};
    ws_csv_table_form form = {.columns = columns, .required = 3, .header = "time,x,y", .visit = note_row};
    bool has_row = false;
    ws_error error;
    (void)ws__csv_table_read(path, &form, &has_row, &guess->arena, NULL, &error);
    return has_row;
}

static bool is_known(const ws_found_tables *tables, const char *name)
{
    for (size_t i = 0; i < tables->count; i++)
        if (!strcmp(tables->items[i].name, name))
            return true;
    return false;
}

static ws_status add_table(ws_guess *guess, const char *path, ws_found_tables *tables, ws_trial *trial)
{
    ws_found_table table = {.path = path, .first_sounding = trial->soundings.count};
    WS_TRY(read_table(guess, &table, true));
    if (!table.places.links.count && !is_route(guess, path))
        WS_TRY(read_table(guess, &table, false));
    if (!table.places.links.count && !table.places.markers.count)
        return WS_OK;
    WS_TRY(ws__path_from_rules(guess, path, &table.name));
    if (is_known(tables, table.name) || ws__utf8_flaw(table.name))
        return WS_OK;
    for (size_t i = 0; i < table.places.markers.count; i++)
        (void)WS_PUSH(&guess->arena, &trial->soundings,
                      (ws_sounding){table.places.markers.items[i].spot, WS_FURTHEST_GROUND + 1});
    return WS_PUSH(&guess->arena, tables, table) ? WS_OK : WS_OUT_OF_MEMORY(guess->error);
}

ws_status ws__find_tables(ws_guess *guess, ws_found_tables *tables, ws_trial *trial)
{
    for (size_t i = 0; i < guess->files.count; i++)
        if (!strcmp(guess->files.items[i].format, "csv"))
            WS_TRY(add_table(guess, guess->files.items[i].path, tables, trial));
    return guess->arena.failed ? WS_OUT_OF_MEMORY(guess->error) : WS_OK;
}

static size_t rows_on_maps(const ws_places *places, const ws_trial *trial)
{
    size_t count = 0;
    for (size_t i = 0; i < places->links.count; i++)
        count += ws__trial_has_map(trial, places->links.items[i].from.map);
    for (size_t i = 0; i < places->markers.count; i++)
        count += ws__trial_has_map(trial, places->markers.items[i].spot.map);
    return count;
}

static size_t markers_within(const ws_found_table *table, const ws_trial *trial, int32_t reach)
{
    size_t count = 0;
    for (size_t i = 0; i < table->places.markers.count; i++)
        count += trial->soundings.items[table->first_sounding + i].distance <= reach;
    return count;
}

/* A few markers in walls are bugs. Where many are, they are meant to be used from a distance. */
static int32_t likely_reach(const ws_found_table *table, const ws_trial *trial)
{
    size_t near = markers_within(table, trial, WS_FURTHEST_GROUND),
           blocked = near - markers_within(table, trial, 0);
    int32_t reach = blocked >= 3 && blocked * 10 >= near;
    while (reach && markers_within(table, trial, reach) * 100 < near * 99)
        reach++;
    return reach;
}

static void adopt_markers(ws_guess *guess, const ws_found_table *table, ws_trial *trial)
{
    int32_t reach = likely_reach(table, trial);
    cJSON *item = ws__rule_item(guess, guess->rules, "markers");
    ws__rule_text(guess, item, "file", table->name);
    for (size_t i = 0; i < table->places.markers.count; i++)
        trial->entrances += !strcmp(table->places.markers.items[i].kind, "entrance");
    if (!reach)
        return;
    ws__rule_add(guess, item, "reach", cJSON_CreateNumber(reach));
    size_t near = markers_within(table, trial, reach);
    ws__explain(guess,
                "Markers: those of %s get a \"reach\" of %d, since %zu of them stand on blocked tiles that "
                "near to open ground. "
                "Set it to the distance from which players can use them.",
                table->path, reach, near - markers_within(table, trial, 0));
}

static void adopt_table(ws_guess *guess, const ws_found_table *table, ws_trial *trial)
{
    size_t links = table->places.links.count, rows = links + table->places.markers.count;
    size_t known = rows_on_maps(&table->places, trial);
    const char *topic = links ? "Links" : "Markers";
    if (table->fault) {
        ws__explain(guess, "%s: a table is left out until it is mended. %s", topic, table->fault);
        return;
    }
    if (known * 2 < rows) {
        ws__explain(guess, "%s: %s is left out, since %zu of its %s are not on these maps.", topic,
                    table->path, rows - known, ws__how_many(guess, rows, "row"));
        return;
    }
    ws__explain(guess, "%s: %s has the columns for them, and %zu of its %s on these maps.", topic,
                table->path, known, ws__how_many(guess, rows, "row"));
    trial->links += links;
    if (links)
        ws__rule_text(guess, ws__rule_list(guess, guess->rules, "links"), NULL, table->name);
    else
        adopt_markers(guess, table, trial);
}

void ws__adopt_tables(ws_guess *guess, const ws_found_tables *tables, ws_trial *trial)
{
    for (size_t i = 0; i < tables->count; i++)
        adopt_table(guess, &tables->items[i], trial);
}
