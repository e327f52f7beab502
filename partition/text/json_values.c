/* Typed access to the values of a tree, and the messages for those that are wrong. */
#include "partition/text/json.h"

#include "partition/base/list.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    CHOICES_SIZE = 512,
    MAX_WARNINGS = 50, /* each one searches the tree for its path */
    PATH_SIZE = 256,
    MESSAGE_SIZE = 768
};

typedef struct path_step {
    const struct path_step *before;
    const char *key; /* NULL in a list */
    size_t index;
} path_step;

static void write_path(const path_step *step, char path[PATH_SIZE])
{
    if (!step)
        return;
    write_path(step->before, path);
    size_t used = strlen(path);
    if (used + sizeof(ws_quoted) + 2 > PATH_SIZE)
        return;
    if (!step->key) {
        snprintf(path + used, PATH_SIZE - used, "[%zu]", step->index);
        return;
    }
    size_t letters = strspn(step->key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    if (letters && !step->key[letters])
        snprintf(path + used, PATH_SIZE - used, "%s%.64s", used ? "." : "", step->key);
    else
        snprintf(path + used, PATH_SIZE - used, "[%s]", WS_QUOTE(step->key));
}

static bool find_path(const cJSON *from, const cJSON *wanted, const path_step *before, char path[PATH_SIZE])
{
    if (from == wanted) {
        write_path(before, path);
        return true;
    }
    path_step step = {.before = before};
    for (const cJSON *child = from->child; child; child = child->next, step.index++) {
        step.key = child->string;
        if (find_path(child, wanted, &step, path))
            return true;
    }
    return false;
}

void ws__json_locate(const ws_json *json, const cJSON *value)
{
    char path[PATH_SIZE] = "";
    find_path(json->root, value, NULL, path);
    if (*path)
        ws__error_prefix(json->error, "%s", path);
    if (ws__json_line(value))
        ws__error_prefix(json->error, "%s:%" PRIu64, json->file, ws__json_line(value));
    else
        ws__error_prefix(json->error, "%s", json->file);
}

static void report(const ws_json *json, const cJSON *value, const char *format, va_list arguments)
{
    char cause[MESSAGE_SIZE];
    vsnprintf(cause, sizeof cause, format, arguments);
    ws__error_set(json->error, WS_BAD_INPUT, "%s", cause);
    ws__json_locate(json, value);
}

void ws__json_report(const ws_json *json, const cJSON *value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(json, value, format, arguments);
    va_end(arguments);
}

WS_PRINTF(3) static void warn_at(ws_json *json, const cJSON *value, const char *format, ...)
{
    if (!json->observer || json->warnings > MAX_WARNINGS)
        return;
    if (json->warnings++ == MAX_WARNINGS) {
        ws__warn(json->observer, "%s: further warnings about this file are left out", json->file);
        return;
    }
    ws_error warning;
    va_list arguments;
    va_start(arguments, format);
    report(&(ws_json){.file = json->file, .root = json->root, .error = &warning}, value, format, arguments);
    va_end(arguments);
    ws__warn(json->observer, "%s", warning.message);
}

void ws__json_report_type(const ws_json *json, const cJSON *value, const char *wanted)
{
    char found[sizeof(ws_quoted) + 16];
    if (cJSON_IsString(value))
        snprintf(found, sizeof found, "the text %s", WS_QUOTE(value->valuestring));
    else if (cJSON_IsArray(value))
        snprintf(found, sizeof found, "a list of %d", cJSON_GetArraySize(value));
    else if (cJSON_IsNumber(value) && !(value->valuedouble > -1e300 && value->valuedouble < 1e300))
        snprintf(found, sizeof found, "a huge number");
    else if (cJSON_IsObject(value) || !cJSON_PrintPreallocated((cJSON *)value, found, sizeof found, false))
        snprintf(found, sizeof found, "an object");
    ws__json_report(json, value, "expected %s, but found %s", wanted, found);
}

const cJSON *ws__json_member(const cJSON *object, const char *key)
{
    const cJSON *member = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(member) ? NULL : member;
}

ws_status ws__json_require(const ws_json *json, const cJSON *object, const char *key, const char *example,
                           const cJSON **member)
{
    *member = ws__json_member(object, key);
    return *member ? WS_OK
                   : WS_JSON_FAIL(json, object, "\"%s\" is missing; add \"%s\": %s", key, key, example);
}

/* As `"a", "b" or "c"`. */
static void list_choices(const char *const *choices, char *text, size_t size)
{
    text[0] = 0;
    for (size_t i = 0; choices[i]; i++) {
        const char *joint = choices[i + 1] ? ", " : " or ";
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s\"%s\"", i ? joint : "", choices[i]);
    }
}

void ws__json_warn_unknown(ws_json *json, const cJSON *member, const char *const *known)
{
    if (!json->observer)
        return;
    const char *key = member->string, *nearest = *known;
    for (const char *const *other = known; *other; other++)
        if (ws__word_distance(key, *other) < ws__word_distance(key, nearest))
            nearest = *other;
    /* With most of its letters changed, the nearest is no better a guess than any other. */
    if (2 * ws__word_distance(key, nearest) <= strlen(key)) {
        warn_at(json, member, "the unknown key %s is ignored; the nearest known key is \"%s\"", WS_QUOTE(key),
                nearest);
        return;
    }
    char choices[CHOICES_SIZE];
    list_choices(known, choices, sizeof choices);
    warn_at(json, member, "the unknown key %s is ignored; a key here is one of %s", WS_QUOTE(key), choices);
}

ws_status ws__json_object(ws_json *json, const cJSON *value, const char *const *known)
{
    if (!cJSON_IsObject(value))
        return WS_JSON_EXPECTED(json, value, "an object, {...}");
    for (const cJSON *member = value->child; member; member = member->next) {
        const char *const *key = known;
        while (*key && strcmp(*key, member->string) != 0)
            key++;
        if (!*key)
            ws__json_warn_unknown(json, member, known);
    }
    return WS_OK;
}

ws_status ws__json_list(const ws_json *json, const cJSON *value)
{
    return !value || cJSON_IsArray(value) ? WS_OK : WS_JSON_EXPECTED(json, value, "a list, [...]");
}

ws_status ws__json_bool(const ws_json *json, const cJSON *value, bool *result)
{
    if (!value)
        return WS_OK;
    if (!cJSON_IsBool(value))
        return WS_JSON_EXPECTED(json, value, "true or false");
    *result = cJSON_IsTrue(value);
    return WS_OK;
}

ws_status ws__json_int64(const ws_json *json, const cJSON *value, int64_t low, int64_t high, int64_t *result)
{
    if (!value)
        return WS_OK;
    double number = value->valuedouble;
    if (cJSON_IsNumber(value) && number >= (double)low && number <= (double)high &&
        number == (double)(int64_t)number) {
        *result = (int64_t)number;
        return WS_OK;
    }
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, low, high);
    return WS_JSON_EXPECTED(json, value, wanted);
}

ws_status ws__json_amount(const ws_json *json, const cJSON *value, uint64_t *result)
{
    int64_t amount = (int64_t)*result;
    WS_TRY(ws__json_int64(json, value, 0, WS_LARGEST_EXACT_NUMBER, &amount));
    *result = (uint64_t)amount;
    return WS_OK;
}

ws_status ws__json_bytes(const ws_json *json, const cJSON *value, uint64_t *result)
{
    if (cJSON_IsString(value) ? ws_parse_size(value->valuestring, result)
                              : ws__json_amount(json, value, result) == WS_OK)
        return WS_OK;
    return WS_JSON_EXPECTED(json, value, "a whole number of bytes, or a size such as \"512K\" or \"1.5G\"");
}

ws_status ws__json_int32(const ws_json *json, const cJSON *value, int32_t low, int32_t high, int32_t *result)
{
    int64_t wide = 0;
    WS_TRY(ws__json_int64(json, value, low, high, &wide));
    if (value)
        *result = (int32_t)wide;
    return WS_OK;
}

ws_status ws__json_uint32(const ws_json *json, const cJSON *value, uint32_t high, uint32_t *result)
{
    int64_t wide = 0;
    WS_TRY(ws__json_int64(json, value, 0, high, &wide));
    if (value)
        *result = (uint32_t)wide;
    return WS_OK;
}

ws_status ws__json_real(const ws_json *json, const cJSON *value, double low, double high, const char *wanted,
                        double *result)
{
    if (!value)
        return WS_OK;
    if (!cJSON_IsNumber(value) || !(value->valuedouble >= low && value->valuedouble <= high))
        return WS_JSON_EXPECTED(json, value, wanted);
    *result = value->valuedouble;
    return WS_OK;
}

ws_status ws__json_name(const ws_json *json, const cJSON *value, ws_arena *arena, const char **result)
{
    if (!value)
        return WS_OK;
    if (!cJSON_IsString(value) || !*value->valuestring)
        return WS_JSON_EXPECTED(json, value, "a name in quotes");
    *result = ws__arena_text(arena, value->valuestring);
    return *result ? WS_OK : WS_OUT_OF_MEMORY(json->error);
}

ws_status ws__json_choice(const ws_json *json, const cJSON *value, const char *const *choices, int *result)
{
    if (!value)
        return WS_OK;
    for (int i = 0; choices[i]; i++) {
        if (cJSON_IsString(value) && ws__same_word(value->valuestring, choices[i])) {
            *result = i;
            return WS_OK;
        }
    }
    char wanted[CHOICES_SIZE];
    list_choices(choices, wanted, sizeof wanted);
    return WS_JSON_EXPECTED(json, value, wanted);
}

ws_status ws__json_tuple(const ws_json *json, const cJSON *value, ws_json_tuple tuple, int32_t *results)
{
    if (!value)
        return WS_OK;
    int count = cJSON_IsArray(value) ? cJSON_GetArraySize(value) : 0;
    if (count < tuple.fewest || count > tuple.most)
        return WS_JSON_EXPECTED(json, value, tuple.form);
    for (const cJSON *item = value->child; item; item = item->next)
        WS_TRY(ws__json_int32(json, item, tuple.low, tuple.high, results++));
    return WS_OK;
}
