#include "metrics/rank.h"

#include <string.h>

int ws__flaw_compare(const ws_flaw *a, const char *a_map, const ws_flaw *b, const char *b_map)
{
    int order = ws__weight_compare(a->weight, b->weight);
    if (order == 0 && a_map != b_map)
        order = strcmp(a_map, b_map);
    if (order == 0)
        order = ws__point_compare(a->at, b->at);
    return order ? order : WS_COMPARE(a->kind, b->kind);
}
