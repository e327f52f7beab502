/* What one command lends to another. */
#ifndef COMMANDS_STEPS_H
#define COMMANDS_STEPS_H

#include "tools/cli/commands.h"

/* The steps of import and scan, on the session's open world; audit is one after the other. */
ws_status import_sources(session *current);
ws_status scan_and_report(session *current, const char *new_rules);

/* For scan --shard and merge --check, which have reports of their own: refuses the options that are about
   findings, and makes `variant` the session's command. */
ws_status become_unjudged(session *current, const command *variant);

/* audit --watch. It opens the world itself. */
ws_status audit_on_each_save(session *current);

#endif
