#include "store/history.h"

#include "partition/kinds.h"
#include "partition/text/words.h"
#include "store/sql.h"

#include <time.h>

static const int64_t END_OF_YEAR_9999 = INT64_C(253402300799);

static int64_t seconds_now(void)
{
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    int64_t seconds;
    if (fixed && ws__parse_integer(fixed, &seconds) && seconds >= 0 && seconds <= END_OF_YEAR_9999)
        return seconds;
    return (int64_t)time(NULL);
}

void ws__store_record_scan(ws_store *store, const char *label)
{
    int64_t number = WS_RUN(store, "SELECT coalesce(max(number), 0) + 1 FROM scan");
    WS_RUN(
        store,
        "INSERT INTO scan SELECT ?, strftime('%Y-%m-%dT%H:%M:%SZ', ?, 'unixepoch'), nullif(?, ''), count(*), "
        "sum(m.cell_count), sum(r.walkable), sum(r.unreachable), sum(r.trapped), sum(r.occluded) "
        "FROM map m JOIN cache_map_result r ON r.map = m.id",
        WS_INT(number), WS_INT(seconds_now()), WS_TEXT(label));
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        WS_RUN(store,
               "INSERT INTO scan_finding SELECT ?, ?, sum(count) FROM cache_finding_count WHERE kind = ? "
               "GROUP BY kind",
               WS_INT(number), WS_TEXT(ws_kind_name(kind)), WS_INT(kind));
}

static void read_counts(ws_store *store, ws_scan_record *record)
{
    ws_rows rows =
        WS_QUERY(store, "SELECT kind, count FROM scan_finding WHERE scan = ?", WS_INT(record->number));
    while (ws__next_row(&rows)) {
        const char *name = ws__column_text(&rows);
        ws_kind kind;
        if (name && ws__kind_named(name, &kind))
            record->finding_counts[kind] = ws__column_count(&rows);
    }
}

void ws__store_visit_scans(ws_store *store, uint64_t limit, ws_scan_visitor visit, void *context)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT * FROM (SELECT number, time, label, maps, cells, walkable, unreachable, "
                            "trapped, occluded FROM scan ORDER BY number DESC LIMIT ?) ORDER BY number",
                            WS_INT(limit && limit < INT64_MAX ? limit : INT64_MAX));
    while (ws__next_row(&rows)) {
        ws_scan_record record = {.number = ws__column_count(&rows)};
        const char *finished = ws__column_text(&rows);
        record.time = finished ? finished : "";
        record.label = ws__column_text(&rows);
        record.map_count = ws__column_count(&rows);
        record.cell_count = ws__column_count(&rows);
        record.walkable_tiles = ws__column_count(&rows);
        record.unreachable_tiles = ws__column_count(&rows);
        record.trapped_tiles = ws__column_count(&rows);
        record.occluded_tiles = ws__column_count(&rows);
        read_counts(store, &record);
        if (ws__store_check(store, NULL) != WS_OK || !visit(context, &record)) {
            ws__end_rows(&rows);
            return;
        }
    }
}
