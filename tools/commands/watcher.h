/* Notices when the inputs of an audit are saved. */
#ifndef COMMANDS_WATCHER_H
#define COMMANDS_WATCHER_H

#include "tools/cli/session.h"

typedef struct watcher watcher;

/* NULL if it cannot be set up. It watches the session's sources and rules file. */
watcher *watcher_open(session *current);
void watcher_close(watcher *eyes);

/* Call these around each audit, so that a save during it is not missed. The second also takes in the files
   that the session's world was read from. */
void watcher_begin_round(watcher *eyes);
ws_status watcher_end_round(watcher *eyes, bool failed);

/* True once an input has changed and then stayed as it is for a moment. False after a signal, or when `out`,
   which may be NULL, has lost its reader. */
bool watcher_wait(watcher *eyes, sink *out);

#endif
