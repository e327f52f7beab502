#include "partition/base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* GCC and clang each have their own way to say that ASan is on. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum {
    GUARD = 32 /* poisoned bytes after each allocation, so that ASan sees overruns inside a block */
};
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum {
    GUARD = 0
};
#endif

enum {
    ALIGNMENT = 32, /* a row of bits is one aligned vector */
    SMALLEST_BLOCK = 1024,
    LARGEST_STEP = 1 << 20
};

struct ws_arena_block {
    ws_arena_block *older;
    unsigned char *bytes;
    size_t capacity;
};

static bool add_block(ws_arena *arena, size_t capacity)
{
    ws_arena_block *block = malloc(sizeof *block + ALIGNMENT + capacity);
    if (!block)
        return false;
    unsigned char *start = (unsigned char *)(block + 1);
    *block = (ws_arena_block){.older = arena->blocks,
                              .bytes = start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT),
                              .capacity = capacity};
    ASAN_POISON_MEMORY_REGION(block->bytes, capacity);
    arena->blocks = block;
    arena->used = 0;
    return true;
}

static size_t next_capacity(const ws_arena *arena, size_t needed)
{
    size_t step = arena->blocks ? arena->blocks->capacity * 2 : SMALLEST_BLOCK;
    if (step > LARGEST_STEP)
        step = LARGEST_STEP;
    return needed > step ? needed : step;
}

void *ws__arena_take(ws_arena *arena, size_t item_size, size_t count)
{
    size_t size;
    if (__builtin_mul_overflow(item_size, count, &size) || size > SIZE_MAX / 4) {
        arena->failed = true;
        return NULL;
    }
    size_t padded = (size + GUARD + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    bool fits = arena->blocks && padded <= arena->blocks->capacity - arena->used;
    if (!fits && !add_block(arena, next_capacity(arena, padded))) {
        arena->failed = true;
        return NULL;
    }
    void *start = arena->blocks->bytes + arena->used;
    arena->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return start;
}

void *ws__arena_zeroed(ws_arena *arena, size_t item_size, size_t count)
{
    void *start = ws__arena_take(arena, item_size, count);
    return start ? memset(start, 0, item_size * count) : NULL;
}

void *ws__arena_copy(ws_arena *arena, const void *bytes, size_t size)
{
    void *start = ws__arena_take(arena, 1, size);
    return start && size ? memcpy(start, bytes, size) : start;
}

char *ws__arena_text(ws_arena *arena, const char *text)
{
    return text ? ws__arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *ws__arena_format(ws_arena *arena, const char *format, ...)
{
    char line[256]; /* most texts fit, and are then formatted once */
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(line, sizeof line, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof line)
        return ws__arena_copy(arena, line, size);
    char *text = WS_RESERVE(arena, char, size);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

size_t ws__arena_size(const ws_arena *arena)
{
    size_t size = 0;
    for (const ws_arena_block *block = arena->blocks; block; block = block->older)
        size += block->capacity;
    return size;
}

void ws__arena_reset(ws_arena *arena)
{
    if (arena->blocks && arena->blocks->older) {
        /* One block as large as all of them, so that the next round is likely to need no more. */
        size_t size = ws__arena_size(arena);
        ws__arena_free(arena);
        add_block(arena, size);
    } else if (arena->blocks) {
        ASAN_POISON_MEMORY_REGION(arena->blocks->bytes, arena->blocks->capacity);
    }
    arena->used = 0;
    arena->failed = false;
}

void ws__arena_free(ws_arena *arena)
{
    while (arena->blocks) {
        ws_arena_block *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    *arena = (ws_arena){0};
}
