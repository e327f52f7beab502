/* The values in a Tiled file's tree: text, numbers, lists and properties. */
#include "partition/import/tiled/file.h"

#include "partition/text/decimal.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double farthest_pixel = 1e15; /* sums and products of such numbers stay finite */

/* As it was written, without quotes. */
static const char *spelled(ws_tiled_file *file, const cJSON *value)
{
    const char *text = cJSON_IsString(value) ? ws__arena_text(file->arena, value->valuestring)
                                             : ws__json_print(value, file->arena);
    if (!text && file->status == WS_OK)
        file->status = WS_OUT_OF_MEMORY(file->error);
    return text ? text : "";
}

const char *ws__tiled_peek(const cJSON *node, const char *key)
{
    const cJSON *value = ws__json_member(node, key);
    return cJSON_IsString(value) ? value->valuestring : "";
}

const char *ws__tiled_text(ws_tiled_file *file, const cJSON *node, const char *key, const char *otherwise)
{
    const cJSON *value = ws__json_member(node, key);
    const char *text = value ? spelled(file, value) : "";
    return *text ? text : otherwise;
}

double ws__tiled_number(ws_tiled_file *file, const cJSON *node, const char *key, double otherwise)
{
    const cJSON *value = ws__json_member(node, key);
    if (!value)
        return otherwise;
    double number = value->valuedouble;
    if ((cJSON_IsString(value) ? ws__parse_decimal(value->valuestring, &number) : cJSON_IsNumber(value)) &&
        fabs(number) <= farthest_pixel)
        return number;
    ws__tiled_fail(file, value, "expected a number for \"%s\", but found %s", key,
                   WS_QUOTE(spelled(file, value)));
    return otherwise;
}

int64_t ws__tiled_whole(ws_tiled_file *file, const cJSON *node, const char *key, int64_t low, int64_t high)
{
    const cJSON *value = ws__json_member(node, key);
    double number = ws__tiled_number(file, node, key, 0);
    if (number == floor(number) && number >= (double)low && number <= (double)high)
        return (int64_t)number;
    ws__tiled_fail(file, value ? value : node,
                   "expected a whole number from %" PRId64 " to %" PRId64 " for \"%s\", but found %s", low,
                   high, key, value ? WS_QUOTE(spelled(file, value)) : "none");
    return low;
}

bool ws__tiled_flag(ws_tiled_file *file, const cJSON *node, const char *key, bool otherwise)
{
    const cJSON *value = ws__json_member(node, key);
    const char *word = ws__tiled_peek(node, key);
    if (cJSON_IsTrue(value) || ws__same_word(word, "true"))
        return true;
    if (cJSON_IsFalse(value) || ws__same_word(word, "false"))
        return false;
    return ws__tiled_number(file, node, key, otherwise) != 0;
}

ws_pixel ws__tiled_pair(ws_tiled_file *file, const cJSON *node, const char *x, const char *y,
                        ws_pixel otherwise)
{
    ws_pixel pair = {.x = ws__tiled_number(file, node, x, otherwise.x)};
    pair.y = ws__tiled_number(file, node, y, otherwise.y);
    return pair;
}

const cJSON *ws__tiled_items(ws_tiled_file *file, const cJSON *node, const char *key)
{
    const cJSON *list = ws__json_member(node, key);
    if (list && !cJSON_IsArray(list) && !cJSON_IsObject(list))
        ws__tiled_fail(file, list, "expected a list for \"%s\", but found %s", key,
                       WS_QUOTE(spelled(file, list)));
    return list ? list->child : NULL;
}

/* Tiled 1.2 and later list {"name", "value"}. Older files, and class values, map names to values. */
static void add_properties(ws_tiled_file *file, const cJSON *list, const char *owner,
                           ws_tiled_properties *properties)
{
    for (const cJSON *item = list->child; item && ws__tiled_ok(file); item = item->next) {
        bool listed = cJSON_IsArray(list);
        const cJSON *value = listed ? ws__json_member(item, "value") : item;
        const cJSON *members = cJSON_IsObject(value) ? value : NULL;
        if (listed && !members)
            members = ws__json_member(item, "properties");
        const char *name = ws__arena_format(file->arena, "%s%s%s", owner, *owner ? "." : "",
                                            listed ? ws__tiled_peek(item, "name") : item->string);
        ws_tiled_property property = {name, value && !members ? spelled(file, value) : ""};
        if (name && WS_PUSH(file->arena, properties, property) && members)
            add_properties(file, members, name, properties);
    }
}

void ws__tiled_load_properties(ws_tiled_file *file, const cJSON *list, ws_tiled_properties *properties)
{
    if (!list)
        return;
    WS_PREPARE(file->arena, properties, (size_t)cJSON_GetArraySize(list));
    add_properties(file, list, "", properties);
}

void ws__tiled_inherit(ws_tiled_file *file, ws_tiled_properties *properties,
                       const ws_tiled_properties *parent)
{
    size_t own_count = properties->count;
    for (size_t i = 0; i < parent->count; i++) {
        size_t own = 0;
        while (own < own_count && strcmp(properties->items[own].name, parent->items[i].name) != 0)
            own++;
        if (own == own_count && !WS_PUSH(file->arena, properties, parent->items[i]))
            return;
    }
}
