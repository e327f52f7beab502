/* Memory that is freed all at once. Failure is sticky, so a run of allocations needs one check. */
#ifndef WS_BASE_ARENA_H
#define WS_BASE_ARENA_H

#include "partition/base/error.h"

typedef struct ws_arena_block ws_arena_block;

/* All zero is an empty arena. */
typedef struct ws_arena {
    ws_arena_block *blocks;
    size_t used; /* bytes of the newest block */
    bool failed;
} ws_arena;

/* `count` zeroed items, or NULL. A count of 0 still gives a valid pointer. */
#define WS_NEW(arena, type, count) ((type *)ws__arena_zeroed(arena, sizeof(type), count))

/* The same without zeroing. */
#define WS_RESERVE(arena, type, count) ((type *)ws__arena_take(arena, sizeof(type), count))

void *ws__arena_take(ws_arena *arena, size_t item_size, size_t count);
void *ws__arena_zeroed(ws_arena *arena, size_t item_size, size_t count);
void *ws__arena_copy(ws_arena *arena, const void *bytes, size_t size);

/* NULL gives NULL. */
char *ws__arena_text(ws_arena *arena, const char *text);
char *ws__arena_format(ws_arena *arena, const char *format, ...) WS_PRINTF(2);

/* Forgets every allocation, but keeps memory for the next round. */
void ws__arena_reset(ws_arena *arena);
void ws__arena_free(ws_arena *arena);

/* The bytes that the arena holds on to. */
size_t ws__arena_size(const ws_arena *arena);

#endif
