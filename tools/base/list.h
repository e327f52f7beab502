/* Arrays that grow. All zero is empty. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define LIST_OF(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Each is false if memory runs out, and the list is then as it was. */
#define LIST_RESERVE(list, wanted)   \
    ((wanted) <= (list)->capacity || \
     list_grow((void *)&(list)->items, &(list)->capacity, (wanted), sizeof *(list)->items))
#define LIST_PUSH(list, ...) \
    (LIST_RESERVE(list, (list)->count + 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))

#define LIST_SORT(list, compare) list_sort((list)->items, (list)->count, sizeof *(list)->items, compare)

/* For comparison functions: -1, 0 or 1. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

bool list_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);
void list_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));

#endif
