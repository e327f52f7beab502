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

/* The same for a file that is no report. */
ws_status outputs_spare_sources_from(session *current, const char *path);

/* Whether the run writes to this file: the world, a report, standard output or standard error. */
bool outputs_include(const session *current, const char *path);

/* Writes them all from one snapshot, which stays open; but not a saved file, nor the log of --watch. */
ws_status outputs_write(session *current);

/* The same without a look at the world, for one that may be too damaged to give a snapshot. */
ws_status outputs_write_unchecked(session *current);

/* Writes the file of export or baseline, all or nothing, from what `produce` gives to `output`. */
ws_status outputs_save(session *current,
                       ws_status (*produce)(session *current, ws_output output, void *context));

#endif
