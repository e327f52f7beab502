/* Growable arrays whose memory comes from an arena. All zero is an empty list. */
#ifndef WS_BASE_LIST_H
#define WS_BASE_LIST_H

#include "partition/base/arena.h"

#include <stdlib.h>

#define WS_LIST(type)    \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Appends an item and yields true; if memory runs out, yields false and the arena has failed. */
#define WS_PUSH(arena, list, ...)                                                                    \
    (((list)->count < (list)->capacity ||                                                            \
      ws__list_grow(arena, &(list)->items, &(list)->capacity, (list)->count, sizeof *(list)->items)) \
         ? ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true)                     \
         : false)

/* Gives an empty list room for `room` items, so that filling it wastes nothing. */
#define WS_PREPARE(arena, list, room)                                    \
    ((list)->items = ws__arena_take(arena, sizeof *(list)->items, room), \
     (list)->capacity = (list)->items ? (room) : 0, (list)->count = 0)

#define WS_SORT(list, compare) ws__sort((list)->items, (list)->count, sizeof *(list)->items, compare)

#define WS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define WS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WS_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define WS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Orders items of type uint32_t. */
int ws__by_number(const void *a, const void *b);

/* `items` is the address of the list's pointer. */
bool ws__list_grow(ws_arena *arena, void *items, size_t *capacity, size_t count, size_t item_size);

/* qsort, which must not be given a null pointer. */
static inline void ws__sort(void *items, size_t count, size_t size,
                            int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

#endif
