#include "tools/report/text/findings.h"

#include "tools/report/finding_groups.h"
#include "tools/report/link_faults.h"
#include "tools/report/prose.h"
#include "tools/report/verdict.h"

#include <string.h>

enum {
    MESSAGE_INDENT = 6,
    LOOKAHEAD = 1000 /* findings past a list's limit that may still join one of its entries */
};

static text_style style_of(const ws_finding *finding)
{
    if (finding->standing != WS_STANDING_NEW && finding->standing != WS_STANDING_WORSENED)
        return STYLE_PLAIN;
    return finding->severity == WS_SEVERITY_WARNING ? STYLE_WARNING : STYLE_BAD;
}

/* A new error, the usual case, goes without. */
static void print_standing(sink *out, const ws_finding *finding)
{
    if (finding->standing == WS_STANDING_WORSENED)
        text_print(out, style_of(finding), "  worsened: %s", prose_growth(finding).text);
    else if (finding->standing != WS_STANDING_NEW)
        text_print(out, STYLE_PLAIN, "  %s", ws_standing_name(finding->standing));
    if (finding->waiver_reason)
        text_print(out, STYLE_PLAIN, ": %s", finding->waiver_reason);
    if (style_of(finding) == STYLE_WARNING)
        text_put(out, STYLE_WARNING, "  warning");
}

/* `parts` says what the entry is made of, or is empty. A stream has no `map`. */
static void print_entry(sink *out, const ws_map *map, const ws_finding *finding, bool names_map,
                        const char *parts)
{
    ws_box box = finding->bounds;
    text_print(out, style_of(finding), "  %s", ws_kind_name(finding->kind));
    text_print(out, STYLE_BOLD, " at %s", prose_place(map, finding->at).text);
    if (names_map)
        text_print(out, STYLE_PLAIN, " in %s", finding->map);
    text_put(out, STYLE_DIM, prose_source(map, finding).text);
    if (box.x0 != box.x1 || box.y0 != box.y1)
        text_print(out, STYLE_DIM, "  box %s%s", prose_box(box).text, parts);
    prose_file(out, finding->file, finding->line);
    print_standing(out, finding);
    text_end_line(out);
    sink_repeat(out, ' ', MESSAGE_INDENT);
    text_wrap(out, STYLE_PLAIN, MESSAGE_INDENT, finding->message);
}

void prose_finding_in(sink *out, const ws_finding *finding, bool names_map)
{
    print_entry(out, NULL, finding, names_map, "");
}

static bool has_several_maps(const report *run)
{
    return ws_snapshot_info(run->snapshot)->map_count > 1;
}

/* A map that has left the world takes its findings along, but nobody has mended them. */
static void print_fixed(const report *run, const ws_finding *finding)
{
    bool gone = !map_of_finding(run, finding);
    text_print(run->out, STYLE_GOOD, "  %s", ws_kind_name(finding->kind));
    if (finding->name)
        text_print(run->out, STYLE_PLAIN, " \"%s\"", finding->name);
    text_print(run->out, STYLE_BOLD, " at %s", prose_point(finding->at).text);
    if (gone || has_several_maps(run))
        text_print(run->out, STYLE_PLAIN, " in %s", finding->map);
    if (!finding->name)
        text_print(run->out, STYLE_DIM, "  %s", prose_size(finding).text);
    text_line(run->out, gone ? STYLE_WARNING : STYLE_GOOD, "  %s",
              gone ? "fixed, but the world lacks that map" : "fixed");
}

void prose_finding(const report *run, const ws_finding *finding)
{
    if (finding->standing == WS_STANDING_FIXED)
        print_fixed(run, finding);
    else
        print_entry(run->out, map_of_finding(run, finding), finding, has_several_maps(run), "");
}

static void print_whole_trap(const report *run, const ws_finding *region, const finding_group *group)
{
    ws_finding whole = *region;
    whole.bounds = region->advice->whole_bounds;
    whole.message = region->advice->whole_message;
    phrase parts = phrase_of(", %s%s", group->tiles < region->advice->whole_tiles ? "at least " : "",
                             counted(group->members, "region").text);
    print_entry(run->out, map_of_finding(run, region), &whole, has_several_maps(run), parts.text);
}

/* It leaves out what the entry above it has said. */
static void print_echo(sink *out, const finding_echo *echo, const ws_finding *first)
{
    if (strcmp(echo->name, first->name) != 0)
        text_print(out, STYLE_PLAIN, " \"%s\"", echo->name);
    text_print(out, STYLE_PLAIN, " at %s", prose_point(echo->at).text);
    if (strcmp(echo->map, first->map) != 0)
        text_print(out, STYLE_PLAIN, " in %s", echo->map);
    prose_file(out, echo->file, echo->line);
}

static void print_alike(const report *run, const ws_finding *first, const finding_group *group)
{
    prose_finding(run, first);
    uint64_t unnamed = group->members - 1 - group->echo_count;
    for (size_t i = 0; i < group->echo_count; i++) {
        sink_repeat(run->out, ' ', MESSAGE_INDENT);
        text_put(run->out, STYLE_BAD, "also");
        print_echo(run->out, &group->echoes[i], first);
        if (unnamed > 0 && i + 1 == group->echo_count)
            text_print(run->out, STYLE_PLAIN, ", and %s more", grouped(unnamed).text);
        text_end_line(run->out);
    }
}

bool map_is_lost(const ws_map *map)
{
    return map->walkable_tiles > 0 && map->reachable_tiles == 0;
}

typedef struct entry_printer {
    report *run;
    entry_list *list;
    finding_groups groups;
    uint64_t entries;
} entry_printer;

static void note_places(entry_list *list, const ws_map *map, const ws_finding *finding)
{
    sample_place place = {map, finding->at, finding->overrun ? finding->overrun->heading : 0};
    if (!list->worst.map)
        list->worst = place;
    if (!list->cut_off.map && (finding->kind == WS_KIND_UNREACHABLE || finding->kind == WS_KIND_TRAP))
        list->cut_off = place;
    if (!list->view.map && finding->kind == WS_KIND_VIEW)
        list->view = place;
}

static void print_next_entry(entry_printer *printer, const ws_finding *finding, finding_group *group)
{
    report *run = printer->run;
    printer->entries++;
    run->listed += group ? group->members : 1;
    if (!group) {
        prose_finding(run, finding);
        return;
    }
    group->shown = true;
    (finding->kind == WS_KIND_TRAP ? print_whole_trap : print_alike)(run, finding, group);
}

static bool is_passed_over(const entry_printer *printer, const ws_map *map, const ws_finding *finding)
{
    const entry_list *list = printer->list;
    if (list->owed_sorts && !(list->owed_sorts & link_fault_sort(finding)))
        return printer->entries + (uint64_t)__builtin_popcount(list->owed_sorts) >= list->limit;
    return list->skips_lost_maps && map && map_is_lost(map) && !(list->keeps_first && printer->entries == 0);
}

static bool visit_finding(void *context, const ws_finding *finding)
{
    entry_printer *printer = context;
    entry_list *list = printer->list;
    const ws_map *map = map_of_finding(printer->run, finding);
    finding_group *group = groups_find(&printer->groups, finding);
    if ((group && group->shown) || is_passed_over(printer, map, finding))
        return true;
    printer->run->cut = list->limit > 0 && printer->entries == list->limit;
    if (printer->run->cut)
        return false;
    list->owed_sorts &= ~link_fault_sort(finding);
    note_places(list, map, finding);
    print_next_entry(printer, finding, group);
    return report_goes_on(printer->run);
}

static ws_status gather_groups(entry_printer *printer)
{
    const entry_list *list = printer->list;
    ws_query query = printer->run->query;
    uint32_t kinds = 1U << WS_KIND_TRAP;
    if (list->joins_alike)
        kinds |= 1U << WS_KIND_LINK | 1U << WS_KIND_MARKER;
    query.kinds = query.kinds ? query.kinds & kinds : kinds;
    query.limit = list->limit > 0 ? list->limit + LOOKAHEAD : 0;
    return query.kinds ? groups_gather(&printer->groups, printer->run, &query) : WS_OK;
}

ws_status prose_entries(report *run, entry_list *list)
{
    entry_printer printer = {.run = run, .list = list};
    run->listed = 0;
    run->cut = false;
    ws_status status = gather_groups(&printer);
    ws_query query = run->query;
    uint64_t joined = printer.groups.members - printer.groups.count;
    uint64_t passed_over = list->skips_lost_maps || list->owed_sorts ? LOOKAHEAD : 0;
    /* One more than the entries can take tells whether the list is cut. */
    query.limit = list->limit > 0 ? list->limit + joined + passed_over + 1 : 0;
    if (status == WS_OK)
        status = ws_snapshot_findings(run->snapshot, &query, visit_finding, &printer, run->error);
    groups_free(&printer.groups);
    return status;
}
