#include "partition/base/list.h"

#include <string.h>

bool ws__list_grow(ws_arena *arena, void *items, size_t *capacity, size_t count, size_t item_size)
{
    size_t larger = WS_MAX(count * 2, 8);
    void *grown = ws__arena_take(arena, item_size, larger);
    if (!grown)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (count)
        memcpy(grown, old, count * item_size);
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
    return true;
}

int ws__by_number(const void *a, const void *b)
{
    return WS_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}
