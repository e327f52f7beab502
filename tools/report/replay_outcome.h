/* What `stream --bandwidth` has found. */
#ifndef REPORT_REPLAY_OUTCOME_H
#define REPORT_REPLAY_OUTCOME_H

#include "tools/report/text/stream_picture.h"

typedef struct replay_outcome {
    uint64_t bandwidth;
    const source_mark *sources; /* for their names */
    size_t source_count;
    const ws_replay_result *result;
    const ws_replay_threshold *smallest_range, *smallest_bandwidth;
} replay_outcome;

#endif
