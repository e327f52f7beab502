/* The one order of findings: worst first. */
#ifndef WS_RANK_H
#define WS_RANK_H

#include "partition/grid.h"

typedef enum ws_urgency {
    WS_BROKEN_LINK_IN_REACH,
    WS_LOST_EXIT_OR_KEY,
    WS_TRAP,
    WS_POCKET_THAT_HOLDS,
    WS_OTHER_FINDING
} ws_urgency;

/* What decides the order before the place does. 0 tiles is the weight of nothing, which comes last. */
typedef struct ws_weight {
    uint32_t urgency; /* a ws_urgency, and above it the severity once ws__with_severity has added that */
    uint64_t tiles;
} ws_weight;

enum {
    WS_URGENCIES_A_SEVERITY = 256
};

/* The metrics know no severities, so that changing one redoes no cell. */
static inline ws_weight ws__with_severity(ws_weight weight, ws_severity severity)
{
    weight.urgency = weight.urgency % WS_URGENCIES_A_SEVERITY + (uint32_t)severity * WS_URGENCIES_A_SEVERITY;
    return weight;
}

static inline ws_severity ws__weight_severity(ws_weight weight)
{
    return weight.urgency < WS_URGENCIES_A_SEVERITY ? WS_SEVERITY_ERROR : WS_SEVERITY_WARNING;
}

static inline int ws__weight_compare(ws_weight a, ws_weight b)
{
    if (a.tiles && b.tiles && a.urgency != b.urgency)
        return WS_COMPARE(a.urgency, b.urgency);
    return WS_COMPARE(b.tiles, a.tiles);
}

static inline ws_weight ws__heavier(ws_weight a, ws_weight b)
{
    return ws__weight_compare(a, b) <= 0 ? a : b;
}

static inline ws_urgency ws__pocket_urgency(bool holds)
{
    return holds ? WS_POCKET_THAT_HOLDS : WS_OTHER_FINDING;
}

/* A finding in brief, before it is put into words. */
typedef struct ws_flaw {
    ws_kind kind;
    ws_weight weight;
    ws_point at;
    ws_box bounds;
    union {
        uint64_t measure; /* occlusion: the greatest depth; reuse: the permille; cavity: its volume; link: its
                             landing's x, then y */
        const struct ws_hot_spot
            *spot; /* view and streaming; it lasts as long as the node it was read from */
    };
} ws_flaw;

/* NULL for the other kinds, and for a finding that only a baseline has. */
static inline const struct ws_hot_spot *ws__hot_spot_of(const ws_flaw *flaw)
{
    return flaw->kind == WS_KIND_VIEW || flaw->kind == WS_KIND_STREAMING ? flaw->spot : NULL;
}

/* By weight, then map id, place and kind. */
int ws__flaw_compare(const ws_flaw *a, const char *a_map, const ws_flaw *b, const char *b_map);

#endif
