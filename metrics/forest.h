/* Union-find. The lower number always wins, so a parent comes before its children. */
#ifndef WS_FOREST_H
#define WS_FOREST_H

#include "partition/base/list.h"

/* Each item's parent: at first itself. NULL if memory runs out. */
static inline uint32_t *ws__forest(ws_arena *arena, uint32_t size)
{
    uint32_t *parents = WS_RESERVE(arena, uint32_t, size);
    for (uint32_t i = 0; parents && i < size; i++)
        parents[i] = i;
    return parents;
}

static inline uint32_t ws__root(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static inline void ws__unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = ws__root(parents, a);
    b = ws__root(parents, b);
    parents[WS_MAX(a, b)] = WS_MIN(a, b);
}

#endif
