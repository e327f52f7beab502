/* What the gate has made of the findings, as every format tells it. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "tools/base/text.h"
#include "tools/report/report.h"

/* The order of a report: no finding is listed before, or in place of, one of an earlier tier. */
typedef enum finding_tier {
    TIER_FAILING,  /* errors that are new or worsened */
    TIER_WARNINGS, /* warnings that are */
    TIER_UNCHANGED,
    TIER_WAIVED,
    TIER_FIXED,
    TIER_COUNT
} finding_tier;

uint64_t tier_size(const report *run, finding_tier tier);

/* "New or worsened errors", or without a baseline "Errors"; and so on. */
const char *tier_title(const report *run, finding_tier tier);

/* Whether the report's query asks for the tier. */
bool tier_is_wanted(const report *run, finding_tier tier);

/* The same report, with a query for that tier alone. */
report report_of_tier(const report *run, finding_tier tier);

/* Whether there is a baseline or a waiver, so that a finding can be other than new. */
bool report_has_standings(const report *run);

uint64_t failing_in(const report *run, uint64_t map_index);

/* The failing findings of each kind in the whole world. */
ws_status count_failing(const report *run, uint64_t counts[WS_KIND_LIMIT]);

/* The failing findings that belong to no map: markers on a missing one, and links from one. */
uint64_t failing_without_map(const report *run);

/* Visits those, whatever the report's limit. */
ws_status list_failing_without_map(const report *run, ws_finding_visitor visit, void *context);

/* The finding's map, or NULL if the world lacks it. */
const ws_map *map_of_finding(const report *run, const ws_finding *finding);

/* "2 new or worsened errors", "no errors" and the like. */
phrase verdict_of(const report *run, uint64_t failing);

/* "1 new, 0 worsened, 7 unchanged, 2 fixed", with the waived if there are waivers. */
typedef struct tally_text {
    char text[192];
} tally_text;
tally_text verdict_tally(const report *run);

/* "expired after 2030-01-31" or "unused"; empty for a waiver that is doing its job. */
phrase waiver_fault(const ws_waiver *waiver);

uint64_t faulty_waiver_count(const report *run);

/* How one map differs between the two worlds of a diff. Either side is NULL where the map is missing. */
typedef struct map_change {
    const char *id;
    const char *change; /* "added", "removed" or "changed" */
    const ws_map *before, *after;
} map_change;

/* Steps through the maps whose figures differ. `cursor` starts at 0. False after the last. */
bool next_map_change(const report *run, uint64_t *cursor, map_change *change);

uint64_t count_map_changes(const report *run);

#endif
