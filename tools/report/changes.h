/* How the findings of one audit differ from those of the one before, by their ids. */
#ifndef REPORT_CHANGES_H
#define REPORT_CHANGES_H

#include "tools/report/report.h"

enum {
    LEDGER_CAPACITY = 250000 /* findings, at about 100 bytes each */
};

/* Enough of a finding to name it once it is gone. */
typedef struct ledger_entry {
    ws_kind kind;
    ws_point at;
    uint64_t tiles;
    ws_measure measure;
    uint64_t amount; /* of a hot spot's measure; otherwise 0 */
    const char *map; /* stored after the id */
    char id[];
} ledger_entry;

/* All zero is the ledger before the first audit. */
typedef struct finding_ledger {
    bool audited;
    bool overflowed; /* there were more than LEDGER_CAPACITY, and it holds none */
    size_t count;
    ledger_entry **worst_first, **by_id;
} finding_ledger;

/* The findings of the report's snapshot. Free the ledger afterwards, on failure too. */
ws_status ledger_read(finding_ledger *ledger, const report *run);
void ledger_free(finding_ledger *ledger);

typedef struct watch_round {
    uint64_t number;     /* from 1 */
    const char *failure; /* or NULL; with one, the fields below are empty */
    const finding_ledger *before, *after;
    bool compared; /* neither ledger overflowed */
    uint64_t appeared, resized, fixed;
} watch_round;

watch_round watch_round_between(uint64_t number, const finding_ledger *before, const finding_ledger *after);

typedef struct change_lister {
    void (*appeared)(report *run, const ws_finding *finding);
    void (*resized)(report *run, const ws_finding *finding, const ledger_entry *former);
    void (*fixed)(report *run, const ledger_entry *entry);
} change_lister;

/* Lists the changes of the report's round, worst first and up to the report's limit for each of the three.
   Sets the report's `cut`. */
ws_status changes_list(report *run, const change_lister *lister);

#endif
