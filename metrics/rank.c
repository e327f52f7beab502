#include "metrics/rank.h"

#include <string.h>

const char *ws_kind_name(ws_kind kind)
{
    static const char *const names[] = {"occlusion", "unreachable", "reuse", "trap", "marker", "link"};
    return (size_t)kind < WS_COUNT_OF(names) ? names[kind] : NULL;
}

const char *ws_kind_violation(ws_kind kind)
{
    return kind == WS_KIND_UNREACHABLE ? "reachability" : ws_kind_name(kind);
}

int ws__flaw_compare(const ws_flaw *a, const char *a_map, const ws_flaw *b, const char *b_map)
{
    int order = ws__weight_compare(a->weight, b->weight);
    if (order == 0 && a_map != b_map)
        order = strcmp(a_map, b_map);
    if (order == 0)
        order = ws__point_compare(a->at, b->at);
    return order ? order : WS_COMPARE(a->kind, b->kind);
}
