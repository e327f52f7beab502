/* Findings that a reader takes for one: the regions of a trap, links that are broken in the same way, and
   markers of a map that are lost in the same way. */
#ifndef REPORT_FINDING_GROUPS_H
#define REPORT_FINDING_GROUPS_H

#include "tools/report/report.h"

enum {
    MOST_ECHOES = 3
};

/* A member of a group other than its first. */
typedef struct finding_echo {
    char *map, *name, *file; /* the file may be NULL */
    ws_point at;
    uint64_t line;
} finding_echo;

typedef struct finding_group {
    char *key;
    uint64_t members, tiles;
    finding_echo echoes[MOST_ECHOES]; /* links and markers: the first few */
    size_t echo_count;
    bool shown;
    struct finding_group *next;
} finding_group;

/* All zero is empty. */
typedef struct finding_groups {
    void *by_key;
    finding_group *newest;
    uint64_t count, members;
    bool out_of_memory;
} finding_groups;

/* Sorts the findings of `query` into groups, up to a fixed number of them. Free them on failure too. */
ws_status groups_gather(finding_groups *groups, const report *run, const ws_query *query);

/* NULL for a finding that stands alone. */
finding_group *groups_find(finding_groups *groups, const ws_finding *finding);

void groups_free(finding_groups *groups);

#endif
