/* A progress bar that keeps to one line of a terminal. Anywhere else it writes nothing. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "tools/base/text.h"
#include "worldscan.h"

typedef struct progress_bar {
    sink *out;
    phrase stage;
    uint64_t done_at_start; /* of the stage */
    double started, drawn;  /* seconds */
    bool visible;
} progress_bar;

void progress_update(progress_bar *bar, const ws_progress *progress);

/* Call this before anything else is printed. */
void progress_clear(progress_bar *bar);

/* A monotonic clock. */
double seconds_now(void);

#endif
