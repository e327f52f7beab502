/* A file read through a small buffer. Text arrives as UTF-8 with "\n" line ends and no byte-order mark,
   whether it was saved as UTF-8 or UTF-16, and with whichever line ends. */
#ifndef WS_TEXT_INPUT_H
#define WS_TEXT_INPUT_H

#include "partition/base/error.h"

#include <stdio.h>

typedef enum ws_encoding {
    WS_BINARY,
    WS_UTF8,
    WS_UTF16_LITTLE,
    WS_UTF16_BIG
} ws_encoding;

/* A place that an input of the same file can return to. */
typedef struct ws_input_mark {
    uint64_t chunk; /* the offset in the file of the buffer's content */
    uint32_t index; /* in the buffer, once it is decoded */
    uint32_t high_surrogate;
    bool after_return;
    uint64_t line;
} ws_input_mark;

typedef struct ws_input {
    const char *path;
    uint64_t size; /* of the file, in bytes; 0 for a pipe */
    uint64_t line; /* of the next byte, from 1; only ws__input_next counts lines */
    ws_encoding encoding;
    const char *next, *end; /* what is buffered; a NUL follows it */

    FILE *file;
    char *buffer;
    uint64_t bytes_read;
    int failure; /* the errno of a read that failed */
    bool after_return;
    uint32_t high_surrogate;
    ws_input_mark buffered; /* the start of the buffer */
} ws_input;

/* Both buffer the start of the file. Close the input even if they fail. */
ws_status ws__input_open_text(ws_input *input, const char *path, ws_error *error);
ws_status ws__input_open_binary(ws_input *input, const char *path, ws_error *error);

/* Returns `status`, unless a read failed: that looks like the end of the file, and is the real cause. */
ws_status ws__input_close(ws_input *input, ws_status status, ws_error *error);

/* Replaces the buffer's content with what follows it. False at the end of the file. */
bool ws__input_refill(ws_input *input);

/* The place of the next byte. */
ws_input_mark ws__input_mark(const ws_input *input);

/* Fails on a pipe. Costs nothing if the place is still buffered. */
ws_status ws__input_seek(ws_input *input, ws_input_mark mark, ws_error *error);

/* Returns how many bytes there were. */
size_t ws__input_read(ws_input *input, void *bytes, size_t size);

/* Bytes of a binary input that have not been taken yet. */
uint64_t ws__input_remaining(const ws_input *input);

/* The next byte, or EOF. */
static inline int ws__input_peek(ws_input *input)
{
    return input->next < input->end || ws__input_refill(input) ? (unsigned char)*input->next : EOF;
}

static inline int ws__input_next(ws_input *input)
{
    int c = ws__input_peek(input);
    input->next += c != EOF;
    input->line += c == '\n';
    return c;
}

#endif
