/* Many findings on one screen. What follows from a map that nobody can enter, its ground and its markers,
   is said once, so that it does not bury the faults of the maps that are played. */
#include "tools/report/prose.h"
#include "tools/report/text_findings.h"

enum {
    LOST_MAPS_NAMED = 8
};

typedef struct section {
    const char *title;
    uint64_t entries;
    bool follows_from_lost_maps;
} section;

static section section_of(ws_kind kind)
{
    static const section sections[WS_KIND_LIMIT] = {
        [WS_KIND_LINK] = {"Broken links", 4, false},
        [WS_KIND_TRAP] = {"Trapped regions", 2, false},
        [WS_KIND_UNREACHABLE] = {"Sealed-off places", 3, true},
        [WS_KIND_MARKER] = {"Markers", 2, true},
        [WS_KIND_OCCLUSION] = {"Places hidden from the camera", 2, false},
        [WS_KIND_REUSE] = {"Places with too little reuse", 1, false},
    };
    return sections[kind].title ? sections[kind] : (section){ws_kind_name(kind), 2, false};
}

typedef struct lost_maps {
    uint64_t count, tiles;
    uint64_t finding_counts[WS_KIND_LIMIT];
    const ws_map *largest[LOST_MAPS_NAMED];
} lost_maps;

static uint64_t walkable_tiles_of(const ws_map *map)
{
    return map->walkable_tiles;
}

static lost_maps find_lost_maps(const report *run)
{
    lost_maps lost = {0};
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++) {
        if (!map_is_lost(map))
            continue;
        lost.count++;
        lost.tiles += map->walkable_tiles;
        for (size_t kind = 0; kind < WS_KIND_LIMIT; kind++)
            lost.finding_counts[kind] += map->finding_counts[kind];
        rank_map(lost.largest, LOST_MAPS_NAMED, map, walkable_tiles_of);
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
    for (size_t i = 0; i < LOST_MAPS_NAMED && lost->largest[i]; i++)
        text_print(out, STYLE_PLAIN, "%s%s", i == 0 ? "  " : ", ", lost->largest[i]->id);
    if (lost->count > LOST_MAPS_NAMED)
        text_print(out, STYLE_DIM, " and %s more", grouped(lost->count - LOST_MAPS_NAMED).text);
    text_end_line(out);
}

static bool note_kind(void *context, const ws_finding *finding)
{
    *(ws_kind *)context = finding->kind;
    return false;
}

/* `kinds` is not empty, and each of them has findings. */
static ws_status find_worst_kind(const report *run, uint32_t kinds, ws_kind *worst)
{
    for (*worst = 0; !(kinds & 1U << *worst);)
        ++*worst;
    if (kinds == 1U << *worst)
        return WS_OK;
    ws_query query = WS_QUERY_INIT;
    query.kinds = kinds;
    query.limit = 1;
    return ws_snapshot_findings(run->snapshot, &query, note_kind, worst, run->error);
}

static phrase describe_section(section part, uint64_t total, uint64_t left_out)
{
    return phrase_of("%s%s: %s", part.title, left_out > 0 ? " on maps that players enter" : "",
                     grouped(total - left_out).text);
}

static ws_status print_section(const report *whole, entry_list *list, ws_kind kind, const lost_maps *lost)
{
    report run = *whole;
    section part = section_of(kind);
    uint64_t total = ws_snapshot_info(run.snapshot)->finding_counts[kind];
    uint64_t left_out = part.follows_from_lost_maps && !list->keeps_first ? lost->finding_counts[kind] : 0;
    phrase heading = describe_section(part, total, left_out);
    run.query.kinds = 1U << kind;
    list->limit = part.entries;
    list->skips_lost_maps = part.follows_from_lost_maps && lost->count > 0;
    list->heading = heading.text;
    ws_status status = total > left_out ? prose_entries(&run, list) : WS_OK;
    list->heading = NULL;
    if (status == WS_OK && total > left_out && run.listed > 0 && run.listed < total - left_out)
        text_line(run.out, STYLE_DIM, "  ... and %s more", grouped(total - left_out - run.listed).text);
    return status;
}

ws_status prose_digest(report *run, entry_list *list)
{
    lost_maps lost = find_lost_maps(run);
    uint32_t kinds = 0;
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        kinds |= ws_snapshot_info(run->snapshot)->finding_counts[kind] > 0 ? 1U << kind : 0;
    list->joins_alike = true;
    ws_status status = WS_OK;
    for (ws_kind kind; status == WS_OK && kinds; kinds &= ~(1U << kind)) {
        status = find_worst_kind(run, kinds, &kind);
        /* A marker that ranks above every pocket is an exit or a key, which matters wherever it is. */
        list->keeps_first = kind == WS_KIND_MARKER && (kinds & 1U << WS_KIND_UNREACHABLE);
        if (status == WS_OK)
            status = print_section(run, list, kind, &lost);
        if (status == WS_OK && kind == WS_KIND_UNREACHABLE && lost.count > 0)
            print_lost_maps(run->out, &lost);
    }
    run->cut = true;
    return status;
}
