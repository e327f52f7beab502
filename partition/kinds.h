/* The kinds of finding, and how much the rules make of each. A new kind is a row of the table in kinds.c. */
#ifndef WS_KINDS_H
#define WS_KINDS_H

#include "worldscan.h"

/* Also takes a kind's word among the violations. */
bool ws__kind_named(const char *name, ws_kind *kind);

/* Bits 1 << ws_kind. A kind that is in neither is an error. */
typedef struct ws_severities {
    uint32_t warnings, off;
} ws_severities;

static inline bool ws__is_off(ws_severities severities, ws_kind kind)
{
    return severities.off >> kind & 1;
}

static inline ws_severity ws__severity_of(ws_severities severities, ws_kind kind)
{
    return severities.warnings >> kind & 1 ? WS_SEVERITY_WARNING : WS_SEVERITY_ERROR;
}

#endif
