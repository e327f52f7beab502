/* Findings for people: one at a time, in lists, and as a digest of the worst of each kind. */
#ifndef REPORT_TEXT_FINDINGS_H
#define REPORT_TEXT_FINDINGS_H

#include "tools/report/report.h"

void prose_finding_in(sink *out, const ws_finding *finding, bool names_map);
void prose_finding(const report *run, const ws_finding *finding);

/* A place for a suggested command to look at. The map is NULL until there is one. */
typedef struct sample_place {
    const ws_map *map;
    ws_point at;
    uint32_t heading; /* of a view */
} sample_place;

/* An entry is a finding, or a group of them that reads as one. */
typedef struct entry_list {
    uint64_t limit;       /* entries; 0 lists all */
    bool joins_alike;     /* links and markers are grouped too, and not only the regions of a trap */
    bool skips_lost_maps; /* leaves out findings on maps where nothing is reachable... */
    bool keeps_first;     /* ...other than the list's first */
    uint32_t owed_sorts;  /* of link faults: the list keeps room for the first of each */
    sample_place worst;   /* set to the first entry's, unless it is set already */
    sample_place cut_off; /* the same for the first pocket or trap */
    sample_place view;    /* and for the first place over the view budget */
} entry_list;

/* Prints what the report's query selects. Sets the report's `listed`, in findings, and its `cut`. */
ws_status prose_entries(report *run, entry_list *list);

/* A few failing entries of each kind, of a report that asks for those. Fills the places of `list`. */
ws_status prose_digest(report *run, entry_list *list);

/* Whether the map has ground, but none that players can reach. */
bool map_is_lost(const ws_map *map);

#endif
