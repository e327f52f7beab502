/* The ways in which a world's links are broken. */
#ifndef REPORT_LINK_FAULTS_H
#define REPORT_LINK_FAULTS_H

#include "tools/report/report.h"

/* A bit for the finding's sort of fault: its reason, and whether the link is in a CSV file or a map, which
   different people may look after. 0 for a finding that is no link, or is fixed. */
uint32_t link_fault_sort(const ws_finding *finding);

/* " (2 with a missing map, 1 landing in a wall); players can get to 2". `sorts` gets those that occur. */
ws_status prose_link_faults(const report *run, uint32_t *sorts);

#endif
