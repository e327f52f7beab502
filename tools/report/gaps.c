#include "tools/report/gaps.h"

#include "tools/base/text.h"

#include <stdio.h>

enum {
    MOST_NAMED = 5 /* maps: that many phrases fit in a gap's text */
};

static const char ACCEPT_AGAIN[] = "if that is meant, write the baseline again with `worldscan baseline`";

static bool find_missing_maps(const report *run, gap *found)
{
    uint64_t count = run->gate->missing_map_count;
    char *at = found->text, *end = at + sizeof found->text;
    at += snprintf(at, (size_t)(end - at), "The world lacks %s of the baseline", counted(count, "map").text);
    for (uint64_t i = 0; i < count && i < MOST_NAMED; i++)
        at += snprintf(at, (size_t)(end - at), "%s %s", i ? "," : ":",
                       phrase_of("%s", run->gate->missing_maps[i]).text);
    snprintf(at, (size_t)(end - at), "%s", count > MOST_NAMED ? " and more" : "");
    found->remedy = ACCEPT_AGAIN;
    return count > 0;
}

static bool find_kinds_off(const report *run, gap *found)
{
    snprintf(found->text, sizeof found->text, "The rules have turned off the kind of %s in the baseline",
             counted(run->gate->switched_off, "finding").text);
    found->remedy = ACCEPT_AGAIN;
    return run->gate->switched_off > 0;
}

static bool find_unread_maps(const report *run, gap *found)
{
    uint64_t count = run->imported ? ws_snapshot_info(run->snapshot)->map_count - run->work.maps_imported : 0;
    snprintf(found->text, sizeof found->text,
             "The world keeps %s from an earlier import, which this audit did not read",
             counted(count, "map").text);
    found->remedy = "name every source, or audit into a new world";
    return count > 0;
}

static bool count_if_in_force(void *context, const ws_edit_record *edit)
{
    *(uint64_t *)context += !edit->undone && edit->tiles_changed > 0;
    return true;
}

static bool find_edits(const report *run, gap *found)
{
    uint64_t count = 0;
    ws_status status = ws_snapshot_edits(run->snapshot, count_if_in_force, &count, NULL);
    snprintf(found->text, sizeof found->text, "The world differs from its sources by %s",
             status == WS_OK ? counted(count, "what-if edit").text : "edits that cannot be read");
    found->remedy = "take them back with `worldscan undo`, or audit into a new world";
    return count > 0 || status != WS_OK;
}

bool next_gap(const report *run, size_t *cursor, gap *found)
{
    static bool (*const finders[])(const report *run, gap *found) = {find_missing_maps, find_kinds_off,
                                                                     find_unread_maps, find_edits};
    while (run->baseline_path && *cursor < COUNT_OF(finders))
        if (finders[(*cursor)++](run, found))
            return true;
    return false;
}
