/* What the reader and the writer of baseline files agree on. docs/gate.md describes the format. */
#ifndef WS_BASELINE_TEXT_H
#define WS_BASELINE_TEXT_H

#define WS_BASELINE_HEAD "worldscan baseline "
#define WS_SCANNED_MAP "scanned" /* in place of a finding */
#define WS_WHOLE_MAP "all"       /* in place of x,y,z */

enum {
    WS_BASELINE_VERSION = 1
};

#endif
