#include "partition/kinds.h"

#include "partition/base/list.h"

#include <string.h>

const char *ws_kind_name(ws_kind kind)
{
    static const char *const names[] = {"occlusion", "unreachable", "reuse", "trap",     "marker",
                                        "link",      "cavity",      "view",  "streaming"};
    return (size_t)kind < WS_COUNT_OF(names) ? names[kind] : NULL;
}

const char *ws_kind_violation(ws_kind kind)
{
    return kind == WS_KIND_UNREACHABLE ? "reachability" : ws_kind_name(kind);
}

bool ws__kind_named(const char *name, ws_kind *kind)
{
    for (*kind = 0; ws_kind_name(*kind); ++*kind)
        if (!strcmp(name, ws_kind_name(*kind)) || !strcmp(name, ws_kind_violation(*kind)))
            return true;
    return false;
}

const char *ws_measure_name(ws_measure measure)
{
    static const char *const names[] = {"planes", "cost", "memory"};
    return (size_t)measure < WS_COUNT_OF(names) ? names[measure] : NULL;
}

const char *ws_severity_name(ws_severity severity)
{
    static const char *const names[] = {"error", "warning"};
    return (size_t)severity < WS_COUNT_OF(names) ? names[severity] : NULL;
}

const char *ws_standing_name(ws_standing standing)
{
    static const char *const names[] = {"new", "worsened", "unchanged", "fixed", "waived"};
    return (size_t)standing < WS_COUNT_OF(names) ? names[standing] : NULL;
}
