/* Writing JSON piece by piece, counting what the reader's limits count. Failure is sticky. */
#ifndef WS_TEXT_JSON_OUT_H
#define WS_TEXT_JSON_OUT_H

#include "worldscan.h"

typedef struct ws_json_out {
    ws_output output; /* NULL only counts */
    void *context;
    uint64_t bytes, values; /* keys are values too */
    bool failed;
    uint32_t depth;
    bool follows_value, breaks_line;
    size_t buffered;
    char buffer[16384];
} ws_json_out;

/* Each of these writes one value. `key` is NULL in a list. `bracket` is one of [ { " or their opposites. */
void ws__out_open(ws_json_out *out, const char *key, char bracket);
void ws__out_close(ws_json_out *out, char bracket);
void ws__out_integer(ws_json_out *out, const char *key, int64_t value);
void ws__out_integers(ws_json_out *out, const char *key, const int32_t *values, size_t count);
void ws__out_bool(ws_json_out *out, const char *key, bool value);

/* These two write nothing for NULL. */
void ws__out_text(ws_json_out *out, const char *key, const char *text);
void ws__out_json(ws_json_out *out, const char *key, const char *json);

/* Bytes that need no escapes, within quotes that ws__out_open has begun. */
void ws__out_bytes(ws_json_out *out, const char *bytes, size_t size);

/* Puts the next value or closing bracket on a line of its own. */
void ws__out_line(ws_json_out *out);

/* Ends the last line and hands on what is buffered. False if the output has refused anything. */
bool ws__out_finish(ws_json_out *out);

#endif
