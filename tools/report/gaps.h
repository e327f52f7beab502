/* The ways in which a verdict against a baseline can leave out some of the sources as they are now. */
#ifndef REPORT_GAPS_H
#define REPORT_GAPS_H

#include "tools/report/report.h"

typedef struct gap {
    char text[640]; /* a sentence without its full stop; it may hold users' names */
    const char *remedy;
} gap;

/* Steps through those of a scan. `cursor` starts at 0. False after the last. */
bool next_gap(const report *run, size_t *cursor, gap *found);

#endif
