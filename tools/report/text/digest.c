/* Many failing findings on one screen. What follows from a map that nobody can enter, its ground and its
   markers, is said once, so that it does not bury the faults of the maps that are played. */
#include "tools/report/kinds.h"
#include "tools/report/link_faults.h"
#include "tools/report/prose.h"
#include "tools/report/text/findings.h"
#include "tools/report/verdict.h"

enum {
    LOST_MAPS_NAMED = 8,
    MOST_LINKS_TALLIED = 10000 /* with more, the heading gives only their number */
};

typedef struct lost_maps {
    uint64_t count, tiles;
    uint64_t finding_counts[WS_KIND_LIMIT];
    ranked_map largest[LOST_MAPS_NAMED];
} lost_maps;

static lost_maps find_lost_maps(const report *run)
{
    lost_maps lost = {0};
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++) {
        const uint64_t *failing = run->gate->failing_by_map[i];
        if (!map_is_lost(map) || (finding_total(failing) == 0 && finding_total(map->finding_counts) > 0))
            continue;
        lost.count++;
        lost.tiles += map->walkable_tiles;
        for (size_t kind = 0; kind < WS_KIND_LIMIT; kind++)
            lost.finding_counts[kind] += failing[kind];
        rank_map(lost.largest, LOST_MAPS_NAMED, (ranked_map){map, i, map->walkable_tiles});
    }
    return lost;
}

static void print_lost_maps(sink *out, const lost_maps *lost)
{
    uint64_t markers = lost->finding_counts[WS_KIND_MARKER];
    text_end_line(out);
    text_print(out, STYLE_BOLD, "Maps that no player can enter: %s", grouped(lost->count).text);
    text_print(out, STYLE_PLAIN, ", with %s", counted(lost->tiles, "walkable tile").text);
    if (markers > 0)
        text_print(out, STYLE_PLAIN, " and %s", counted(markers, "marker").text);
    text_end_line(out);
    for (size_t i = 0; i < LOST_MAPS_NAMED && lost->largest[i].map; i++)
        text_print(out, STYLE_PLAIN, "%s%s", i == 0 ? "  " : ", ", lost->largest[i].map->id);
    if (lost->count > LOST_MAPS_NAMED)
        text_print(out, STYLE_DIM, " and %s more", grouped(lost->count - LOST_MAPS_NAMED).text);
    text_end_line(out);
}

static bool note_kind(void *context, const ws_finding *finding)
{
    *(ws_kind *)context = finding->kind;
    return false;
}

/* Of `kinds`, which all have findings, the one with the worst. But links come first: a broken one is a fault
   whatever the start, while the other kinds may only follow from it. */
static ws_status find_next_kind(const report *run, uint32_t kinds, ws_kind *worst)
{
    *worst = kinds & 1U << WS_KIND_LINK ? WS_KIND_LINK : (ws_kind)__builtin_ctz(kinds);
    if (*worst == WS_KIND_LINK || kinds == 1U << *worst)
        return WS_OK;
    ws_query query = run->query;
    query.kinds = kinds;
    query.limit = 1;
    return ws_snapshot_findings(run->snapshot, &query, note_kind, worst, run->error);
}

static ws_status print_heading(const report *run, entry_list *list, ws_kind kind, uint64_t count,
                               bool omits_lost_maps)
{
    text_end_line(run->out);
    text_print(run->out, STYLE_BOLD, "%s%s: %s", words_of_kind(kind).title,
               omits_lost_maps ? " on maps that players enter" : "", grouped(count).text);
    list->owed_sorts = 0;
    bool tallies = kind == WS_KIND_LINK && count <= MOST_LINKS_TALLIED;
    ws_status status = tallies ? prose_link_faults(run, &list->owed_sorts) : WS_OK;
    text_end_line(run->out);
    return status;
}

static void print_rest(const report *run, ws_kind kind, uint64_t count)
{
    text_print(run->out, STYLE_DIM, "  ... and %s more", grouped(count).text);
    if (!run->gate->has_baseline) /* else a query would list the unchanged ones too */
        text_print(run->out, STYLE_DIM, "; query --kind %s lists them.", ws_kind_name(kind));
    text_end_line(run->out);
}

static ws_status print_section(const report *whole, entry_list *list, ws_kind kind, uint64_t failing,
                               const lost_maps *lost)
{
    kind_words part = words_of_kind(kind);
    uint64_t left_out = part.follows_from_lost_maps && !list->keeps_first ? lost->finding_counts[kind] : 0;
    uint64_t count = failing - left_out;
    if (count == 0)
        return WS_OK;
    report run = *whole;
    run.query.kinds = 1U << kind;
    list->limit = part.entries;
    list->skips_lost_maps = part.follows_from_lost_maps && lost->count > 0;
    ws_status status = print_heading(&run, list, kind, count, left_out > 0);
    if (status == WS_OK)
        status = prose_entries(&run, list);
    if (status == WS_OK && run.listed < count)
        print_rest(&run, kind, count - run.listed);
    return status;
}

ws_status prose_digest(report *run, entry_list *list)
{
    lost_maps lost = find_lost_maps(run);
    uint64_t failing[WS_KIND_LIMIT];
    ws_status status = count_failing(run, failing);
    uint32_t kinds = 0;
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        kinds |= failing[kind] > 0 ? 1U << kind : 0;
    list->joins_alike = true;
    for (ws_kind kind; status == WS_OK && kinds; kinds &= ~(1U << kind)) {
        status = find_next_kind(run, kinds, &kind);
        /* A marker that ranks above every pocket is an exit or a key, which matters wherever it is. */
        list->keeps_first = kind == WS_KIND_MARKER && (kinds & 1U << WS_KIND_UNREACHABLE);
        if (status == WS_OK)
            status = print_section(run, list, kind, failing[kind], &lost);
        if (status == WS_OK && kind == WS_KIND_UNREACHABLE && lost.count > 0)
            print_lost_maps(run->out, &lost);
    }
    run->cut = true;
    return status;
}
