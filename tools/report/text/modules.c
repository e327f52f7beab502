/* The use of a kit, for people: the commonest modules, those used once, and those never used. */
#include "tools/base/failure.h"
#include "tools/base/list.h"
#include "tools/base/table.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCREEN_ROWS = 10, /* of each list */
    LIST_COLUMNS = 4  /* at most, before those of cost and memory */
};

typedef struct tileset_use {
    char *name;
    uint64_t used, unused;
} tileset_use;

typedef struct kit_survey {
    module_totals totals;
    uint64_t unused_tiles; /* modules of tilesets */
    LIST_OF(tileset_use) tilesets;
    uint32_t measures; /* that some module has an amount of */
    bool out_of_memory;
} kit_survey;

/* The length of TILESET in a module named TILESET:NUMBER, or else 0. */
static size_t tileset_length(const char *module)
{
    const char *colon = strrchr(module, ':');
    bool numbered = colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
    return numbered ? (size_t)(colon - module) : 0;
}

/* From the last, since unused modules come tileset by tileset. NULL if memory runs out. */
static tileset_use *find_tileset(kit_survey *survey, const char *module, size_t length)
{
    for (size_t i = survey->tilesets.count; i-- > 0;)
        if (strncmp(survey->tilesets.items[i].name, module, length) == 0 &&
            !survey->tilesets.items[i].name[length])
            return &survey->tilesets.items[i];
    char *name = strndup(module, length);
    if (name && LIST_PUSH(&survey->tilesets, (tileset_use){.name = name}))
        return &survey->tilesets.items[survey->tilesets.count - 1];
    free(name);
    return NULL;
}

static bool survey_module(void *context, const ws_module_use *use)
{
    kit_survey *survey = context;
    module_totals_add(&survey->totals, use);
    survey->measures |= (use->cost ? 1U << WS_MEASURE_COST : 0) | (use->memory ? 1U << WS_MEASURE_MEMORY : 0);
    size_t length = tileset_length(use->module);
    if (length == 0)
        return true;
    tileset_use *tileset = find_tileset(survey, use->module, length);
    survey->out_of_memory = !tileset;
    if (!tileset)
        return false;
    tileset->used += use->placements > 0;
    tileset->unused += use->placements == 0;
    survey->unused_tiles += use->placements == 0;
    return true;
}

typedef enum module_list {
    LIST_REPEATED,
    LIST_ONCE,
    LIST_UNUSED
} module_list;

typedef struct module_printer {
    const report *run;
    const kit_survey *survey;
    uint64_t limit;      /* rows of each list */
    bool sums_tilesets;  /* their unused modules are too many to name */
    module_list current; /* the modules come in the order of the lists */
    uint64_t seen;       /* in the current list */
    table_column columns[LIST_COLUMNS + 2];
    table rows;
} module_printer;

static void print_heading(sink *out, const char *heading)
{
    text_end_line(out);
    text_line(out, STYLE_BOLD, "%s", heading);
}

static void end_list(module_printer *printer)
{
    table_end(&printer->rows);
    if (printer->seen > printer->limit)
        text_line(printer->run->out, STYLE_DIM, "  ... and %s more; --limit 0 lists all.",
                  grouped(printer->seen - printer->limit).text);
    printer->seen = 0;
}

static void begin_list(module_printer *printer, module_list list)
{
    static const struct {
        const char *heading;
        table_column columns[LIST_COLUMNS];
        size_t column_count;
    } lists[] = {
        [LIST_REPEATED] = {"Most used",
                           {{.title = "Module"},
                            {.title = "Placements", .numeric = true},
                            {.title = "Share", .numeric = true},
                            {.title = "Maps", .numeric = true}},
                           4},
        [LIST_ONCE] = {"Used once", {{.title = "Module"}, {.title = "Map"}, {.title = "At"}}, 3},
        [LIST_UNUSED] = {"Never used", {{.title = "Module"}}, 1},
    };
    end_list(printer);
    printer->current = list;
    print_heading(printer->run->out, lists[list].heading);
    for (size_t i = 0; i < LIST_COLUMNS; i++)
        printer->columns[i] = i < lists[list].column_count ? lists[list].columns[i]
                                                           : (table_column){.title = "", .hidden = true};
    printer->columns[LIST_COLUMNS] = measure_column(printer->survey->measures, WS_MEASURE_COST);
    printer->columns[LIST_COLUMNS + 1] = measure_column(printer->survey->measures, WS_MEASURE_MEMORY);
    table_begin(&printer->rows, printer->run->out, printer->columns, COUNT_OF(printer->columns));
}

static bool print_module(void *context, const ws_module_use *use)
{
    module_printer *printer = context;
    module_list list = use->placements > 1 ? LIST_REPEATED : use->placements == 1 ? LIST_ONCE : LIST_UNUSED;
    if (list == LIST_UNUSED && printer->sums_tilesets && tileset_length(use->module) > 0)
        return true;
    if (printer->seen == 0 || list != printer->current)
        begin_list(printer, list);
    if (printer->seen++ >= printer->limit)
        return true;
    phrase cost = grouped(use->cost), memory = prose_amount(WS_MEASURE_MEMORY, use->memory);
    if (list == LIST_REPEATED)
        table_add(&printer->rows,
                  (const char *[]){use->module, grouped(use->placements).text,
                                   prose_share(use->placements, printer->survey->totals.placements).text,
                                   grouped(use->map_count).text, cost.text, memory.text});
    else
        table_add(&printer->rows,
                  (const char *[]){use->module, use->map ? use->map : "",
                                   use->map ? prose_point(use->at).text : "", "", cost.text, memory.text});
    return report_goes_on(printer->run);
}

static int most_unused_first(const void *left, const void *right)
{
    const tileset_use *a = left, *b = right;
    return a->unused != b->unused ? (a->unused < b->unused ? 1 : -1) : strcmp(a->name, b->name);
}

static void print_tilesets(module_printer *printer, kit_survey *survey)
{
    static const table_column columns[] = {
        {.title = "Tileset"}, {.title = "Never used", .numeric = true}, {.title = "Used", .numeric = true}};
    LIST_SORT(&survey->tilesets, most_unused_first);
    print_heading(printer->run->out, "Never used, by tileset");
    table_begin(&printer->rows, printer->run->out, columns, COUNT_OF(columns));
    for (size_t i = 0; i < survey->tilesets.count && survey->tilesets.items[i].unused > 0; i++) {
        const tileset_use *tileset = &survey->tilesets.items[i];
        if (printer->seen++ < printer->limit)
            table_add(&printer->rows, (const char *[]){tileset->name, grouped(tileset->unused).text,
                                                       grouped(tileset->used).text});
    }
    end_list(printer);
}

static void print_totals(const report *run, module_totals totals)
{
    if (run->modules_map)
        text_print(run->out, STYLE_BOLD, "%s: ", run->modules_map->id);
    else
        text_print(run->out, STYLE_BOLD,
                   "%s: ", counted(ws_snapshot_info(run->snapshot)->map_count, "map").text);
    text_line(run->out, STYLE_PLAIN, "%s of %s, %s used once; %s never used",
              counted(totals.placements, "placement").text, counted(totals.used, "module").text,
              grouped(totals.used_once).text, grouped(totals.unused).text);
    prose_staleness(run);
}

static ws_status print_lists(const report *run, kit_survey *survey)
{
    module_printer printer = {.run = run, .survey = survey, .limit = SCREEN_ROWS};
    if (run->limit_chosen)
        printer.limit = run->query.limit > 0 ? run->query.limit : UINT64_MAX;
    printer.sums_tilesets = survey->unused_tiles > SCREEN_ROWS;
    print_totals(run, survey->totals);
    ws_status status = ws_snapshot_kit(run->snapshot, run->modules_map, print_module, &printer, run->error);
    end_list(&printer);
    if (status == WS_OK && printer.sums_tilesets)
        print_tilesets(&printer, survey);
    return status;
}

ws_status write_text_modules(report *run)
{
    kit_survey survey = {0};
    ws_status status = ws_snapshot_kit(run->snapshot, run->modules_map, survey_module, &survey, run->error);
    if (survey.out_of_memory)
        status = fail_for_memory(run->error);
    if (status == WS_OK)
        status = print_lists(run, &survey);
    for (size_t i = 0; i < survey.tilesets.count; i++)
        free(survey.tilesets.items[i].name);
    free(survey.tilesets.items);
    return status;
}
