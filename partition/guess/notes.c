/* The two things that a guess produces: rules, and words about them. */
#include "partition/guess/guess.h"
#include "partition/text/json_out.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    TEXT_SIZE = 2048
};

void ws__explain(ws_guess *guess, const char *format, ...)
{
    char text[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (guess->explain && !guess->arena.failed)
        guess->explain(guess->context, text);
}

const char *ws__how_many(ws_guess *guess, uint64_t count, const char *noun)
{
    return WS_GUESS_TEXT(guess, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

cJSON *ws__rule_add(ws_guess *guess, cJSON *parent, const char *key, cJSON *item)
{
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    guess->arena.failed = true;
    return NULL;
}

void ws__rule_text(ws_guess *guess, cJSON *parent, const char *key, const char *text)
{
    ws__rule_add(guess, parent, key, cJSON_CreateString(text));
}

cJSON *ws__rule_section(ws_guess *guess, cJSON *parent, const char *key)
{
    cJSON *found = cJSON_GetObjectItemCaseSensitive(parent, key);
    return found ? found : ws__rule_add(guess, parent, key, cJSON_CreateObject());
}

cJSON *ws__rule_list(ws_guess *guess, cJSON *parent, const char *key)
{
    cJSON *found = cJSON_GetObjectItemCaseSensitive(parent, key);
    return found ? found : ws__rule_add(guess, parent, key, cJSON_CreateArray());
}

cJSON *ws__rule_item(ws_guess *guess, cJSON *parent, const char *key)
{
    return ws__rule_add(guess, ws__rule_list(guess, parent, key), NULL, cJSON_CreateObject());
}

/* An item of a list takes one line, and so does a list that has no more than one object. */
static bool takes_lines(const cJSON *value, bool in_list)
{
    if (!value->child || in_list)
        return false;
    return cJSON_IsObject(value) || (value->child->next && cJSON_IsObject(value->child));
}

static void print_value(ws_json_out *out, const cJSON *value, bool in_list)
{
    if (cJSON_IsString(value)) {
        ws__out_text(out, value->string, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        ws__out_integer(out, value->string, (int64_t)value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        ws__out_bool(out, value->string, cJSON_IsTrue(value));
    } else if (cJSON_IsNull(value)) {
        ws__out_json(out, value->string, "null");
    } else {
        bool is_list = cJSON_IsArray(value), breaks = takes_lines(value, in_list);
        ws__out_open(out, value->string, is_list ? '[' : '{');
        for (const cJSON *child = value->child; child; child = child->next) {
            out->breaks_line = breaks;
            print_value(out, child, in_list || is_list);
        }
        out->breaks_line = breaks;
        ws__out_close(out, is_list ? ']' : '}');
    }
}

bool ws__rules_print(const cJSON *rules, ws_output output, void *context)
{
    ws_json_out out = {.output = output, .context = context};
    print_value(&out, rules, false);
    return ws__out_finish(&out);
}
