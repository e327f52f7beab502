/* All the reports of one run: that of --format and --out, and those of --report. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "tools/cli/session.h"

/* That of --format, or else of the extension of --out. */
const report_format *outputs_main_format(const arguments *args);

/* Refuses a report that cannot be written, or that would replace another, the world or a file named on the
   command line. Call it before the world is open: it reads files, and closing one drops SQLite's locks. */
ws_status outputs_check(session *current);

/* Refuses a report that would replace a file from which the open world got a map, a marker or a link. */
ws_status outputs_spare_sources(session *current);

/* Whether the run writes to this file: the world, a report, standard output or standard error. */
bool outputs_include(const session *current, const char *path);

/* Writes them all from one snapshot, which stays open; but not an exported file, nor the log of --watch. */
ws_status outputs_write(session *current);

#endif
