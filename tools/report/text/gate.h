/* What the gate has made of the findings, for people. */
#ifndef REPORT_TEXT_GATE_H
#define REPORT_TEXT_GATE_H

#include "tools/report/text/findings.h"

/* Whether any finding does not fail, or could be accepted: the verdict then needs saying. */
bool verdict_needs_words(const report *run);

/* "Failed: 2 new or worsened errors (...)", as a line. */
void prose_verdict(const report *run);

/* A section for each tier; for accepted findings only if --limit asks. Sets the report's `cut`. */
ws_status prose_tiers(report *run, entry_list *shown);

/* Those that are expired or unused. */
void prose_waivers(const report *run);

#endif
