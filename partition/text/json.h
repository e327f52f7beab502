/* Strict JSON over cJSON, with messages that name the file, the line and the path of a value. */
#ifndef WS_TEXT_JSON_H
#define WS_TEXT_JSON_H

#include "partition/base/arena.h"

#include <cJSON.h>

enum {
    WS_MAX_JSON_BYTES = 256 << 20,
    WS_MAX_JSON_VALUES = 10000000, /* cJSON takes 80 bytes for each */
    WS_MAX_JSON_DEPTH = 64
};

#define WS_LARGEST_EXACT_NUMBER (INT64_C(1) << 53)

typedef struct ws_json {
    const char *file;
    cJSON *root;
    const ws_observer *observer; /* gets the warnings; may be NULL */
    ws_error *error;             /* gets the failures of every call below; may be NULL */
    uint32_t warnings;
} ws_json;

/* Fills `root` from the file that `file` names. Free the root with cJSON_Delete, even after a failure. */
ws_status ws__json_load(ws_json *json);

/* A list or string whose inside was cut from a text. */
typedef struct ws_json_gap {
    size_t offset;    /* in the text, of its closing bracket or quote */
    uint64_t lines;   /* line ends that were cut */
    uint64_t columns; /* characters that were cut after the last of them */
} ws_json_gap;

typedef struct ws_json_text {
    const char *text; /* a NUL follows it */
    size_t length;
    uint64_t first_line;
    const ws_json_gap *gaps; /* in order; the value of the n-th gets a `valuedouble` of n, from 1 */
    size_t gap_count;
} ws_json_text;

/* The same from text that was taken from that file. */
ws_status ws__json_load_text(ws_json *json, const ws_json_text *text);

/* The same for text that was checked before it was stored. Its values have no lines. */
ws_status ws__json_parse_stored(ws_json *json, const char *text);

/* Compact text in `arena`, or NULL if memory runs out. */
const char *ws__json_print(const cJSON *value, ws_arena *arena);

/* The line on which a value starts, from 1. ws__json_load keeps it in a field that nothing else reads. */
static inline uint64_t ws__json_line(const cJSON *value)
{
    return (uint64_t)value->valueint;
}

/* Messages that start "FILE:LINE: scenes[1].rows[3]: ". */
#define WS_JSON_FAIL(json, value, ...) (ws__json_report(json, value, __VA_ARGS__), WS_BAD_INPUT)
void ws__json_report(const ws_json *json, const cJSON *value, const char *format, ...) WS_PRINTF(3);

/* Puts the place of `value` in front of the message that the error already holds. */
void ws__json_locate(const ws_json *json, const cJSON *value);

/* Fails with "expected WANTED, but found ...". */
#define WS_JSON_EXPECTED(json, value, wanted) (ws__json_report_type(json, value, wanted), WS_BAD_INPUT)
void ws__json_report_type(const ws_json *json, const cJSON *value, const char *wanted);

/* NULL if the key is missing or null. */
const cJSON *ws__json_member(const cJSON *object, const char *key);

/* Fails if the key is missing or null. `example` is JSON for the message. */
ws_status ws__json_require(const ws_json *json, const cJSON *object, const char *key, const char *example,
                           const cJSON **member);

/* Checks that `value` is an object, and warns of its keys that are not in `known`, which ends with NULL. */
ws_status ws__json_object(ws_json *json, const cJSON *value, const char *const *known);

/* Warns that a member's key is unknown, naming the nearest of `known` or, if none is near, all. */
void ws__json_warn_unknown(ws_json *json, const cJSON *member, const char *const *known);

/* Each of these accepts a NULL value, and then leaves its result as it is. */
ws_status ws__json_list(const ws_json *json, const cJSON *value);
ws_status ws__json_bool(const ws_json *json, const cJSON *value, bool *result);
ws_status ws__json_int64(const ws_json *json, const cJSON *value, int64_t low, int64_t high, int64_t *result);
ws_status ws__json_int32(const ws_json *json, const cJSON *value, int32_t low, int32_t high, int32_t *result);
ws_status ws__json_uint32(const ws_json *json, const cJSON *value, uint32_t high, uint32_t *result);

/* A whole number from 0 to 2^53. */
ws_status ws__json_amount(const ws_json *json, const cJSON *value, uint64_t *result);

/* The same, or text such as "64M" or "1.5 GiB". */
ws_status ws__json_bytes(const ws_json *json, const cJSON *value, uint64_t *result);

/* `wanted` is the range in words. */
ws_status ws__json_real(const ws_json *json, const cJSON *value, double low, double high, const char *wanted,
                        double *result);

/* Text that is not empty, copied to `arena`. */
ws_status ws__json_name(const ws_json *json, const cJSON *value, ws_arena *arena, const char **result);

/* The index of the value in `choices`, which ends with NULL, in any letter case. */
ws_status ws__json_choice(const ws_json *json, const cJSON *value, const char *const *choices, int *result);

typedef struct ws_json_tuple {
    const char *form; /* for messages: "[x, y]" */
    int fewest, most; /* items */
    int32_t low, high;
} ws_json_tuple;

ws_status ws__json_tuple(const ws_json *json, const cJSON *value, ws_json_tuple tuple, int32_t *results);

/* Fails if two objects of a list have the same "id". `plural` names them in the message. */
ws_status ws__json_unique_ids(const ws_json *json, const cJSON *list, const char *plural);

#endif
