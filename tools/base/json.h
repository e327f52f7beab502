/* A streaming JSON writer. `key` names a member of an object; it is NULL in an array and at the top, where
   each finished value ends its line. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "tools/base/sink.h"

#include <stdint.h>

typedef enum json_layout {
    JSON_TALL, /* a line for each member */
    JSON_FLAT  /* one line, with all that is nested in it */
} json_layout;

typedef struct json_writer {
    sink *out;
    size_t indent; /* spaces for each level */
    size_t depth;
    size_t flat_depth; /* how many of the open containers are flat */
    bool has_members;  /* of the innermost container */
} json_writer;

void json_begin_object(json_writer *json, const char *key, json_layout layout);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key, json_layout layout);
void json_end_array(json_writer *json);

/* NULL is null. A byte that is not UTF-8 becomes U+FFFD. */
void json_string(json_writer *json, const char *key, const char *text);
void json_count(json_writer *json, const char *key, uint64_t value);
void json_integer(json_writer *json, const char *key, int64_t value);
void json_integers(json_writer *json, const char *key, const int64_t *values, size_t count);
void json_real(json_writer *json, const char *key, double value);
void json_reals(json_writer *json, const char *key, const double *values, size_t count);
void json_bool(json_writer *json, const char *key, bool value);
void json_null(json_writer *json, const char *key);

/* A string in pieces, each of whole characters. */
void json_begin_string(json_writer *json, const char *key);
void json_add_text(json_writer *json, const char *text, size_t size);
void json_end_string(json_writer *json);

/* `text` is JSON already. NULL is null. */
void json_verbatim(json_writer *json, const char *key, const char *text);

#endif
