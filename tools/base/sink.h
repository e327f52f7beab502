/* A buffered file descriptor that remembers its first failure, so that writers need not check each write. */
#ifndef BASE_SINK_H
#define BASE_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum colour_mode {
    COLOUR_AUTO,
    COLOUR_ALWAYS,
    COLOUR_NEVER
} colour_mode;

typedef struct sink {
    int descriptor;
    bool (*divert)(void *context, const void *bytes, size_t size); /* takes its place, unless NULL */
    void *context;
    int failure; /* the errno of the first write that failed; what follows it is dropped */
    bool terminal;
    bool controls; /* a terminal that understands escape sequences */
    bool colour;
    size_t columns, rows; /* 0 unless it is a terminal */
    uint64_t flushed;     /* bytes */
    size_t used;
    char buffer[16384];
} sink;

void sink_init(sink *out, int descriptor, colour_mode colour);

/* A sink without a file. False from `divert` means that memory has run out. */
void sink_init_diverted(sink *out, bool (*divert)(void *context, const void *bytes, size_t size),
                        void *context);

/* One that only counts its bytes. */
void sink_init_discarding(sink *out);

/* Asks a terminal for its size again. */
void sink_measure(sink *out);

/* Whether a write would go through without waiting. A pipe whose reader has gone becomes the failure. */
bool sink_has_room(sink *out);

/* These write bytes as they are. Names from users go through their format's writer instead. */
void sink_write(sink *out, const char *bytes, size_t size);
void sink_put(sink *out, const char *text);
void sink_repeat(sink *out, char character, size_t count);

/* As \xNN each: how the formats for people show what is not printable. */
void sink_spell_bytes(sink *out, const char *bytes, size_t size);

/* The bytes that it has been given so far. */
uint64_t sink_position(const sink *out);

/* Long lists are mostly integers, for which these are much faster than sink_format. */
void sink_count(sink *out, uint64_t value);
void sink_integer(sink *out, int64_t value);

/* For pieces of less than 128 bytes. */
void sink_format(sink *out, const char *format, ...) PRINTF_LIKE(2);

/* The shortest decimal form that reads back as the same finite value. */
void sink_real(sink *out, double value);

/* Returns `failure`. */
int sink_flush(sink *out);

#endif
