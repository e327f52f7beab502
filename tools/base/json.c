#include "tools/base/json.h"

#include "tools/base/unicode.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void put_character(sink *out, const char *bytes, character read)
{
    if (character_is_printable(read))
        sink_write(out, bytes, read.size);
    else
        sink_format(out, "\\u%04" PRIx32, read.valid ? read.code : 0xFFFD);
}

void json_add_text(json_writer *json, const char *text, size_t size)
{
    const char *end = text + size;
    for (character next; text < end; text += next.size) {
        next = character_at(text);
        if (*text == '"' || *text == '\\')
            sink_put(json->out, "\\");
        put_character(json->out, text, next);
    }
}

static void put_string(json_writer *json, const char *text)
{
    sink_put(json->out, "\"");
    json_add_text(json, text, strlen(text));
    sink_put(json->out, "\"");
}

static void break_line(json_writer *json)
{
    sink_put(json->out, "\n");
    sink_repeat(json->out, ' ', json->indent * json->depth);
}

static void begin_value(json_writer *json, const char *key)
{
    if (json->depth == 0)
        return;
    if (json->has_members)
        sink_put(json->out, json->flat_depth > 0 ? ", " : ",");
    if (json->flat_depth == 0)
        break_line(json);
    json->has_members = true;
    if (key) {
        put_string(json, key);
        sink_put(json->out, ": ");
    }
}

static void begin_container(json_writer *json, const char *key, json_layout layout, const char *bracket)
{
    begin_value(json, key);
    sink_put(json->out, bracket);
    json->depth++;
    if (layout == JSON_FLAT || json->flat_depth > 0)
        json->flat_depth++;
    json->has_members = false;
}

static void end_container(json_writer *json, const char *bracket)
{
    json->depth--;
    if (json->flat_depth > 0)
        json->flat_depth--;
    else if (json->has_members)
        break_line(json);
    sink_put(json->out, bracket);
    json->has_members = true;
    if (json->depth == 0)
        sink_put(json->out, "\n");
}

void json_begin_object(json_writer *json, const char *key, json_layout layout)
{
    begin_container(json, key, layout, "{");
}

void json_end_object(json_writer *json)
{
    end_container(json, "}");
}

void json_begin_array(json_writer *json, const char *key, json_layout layout)
{
    begin_container(json, key, layout, "[");
}

void json_end_array(json_writer *json)
{
    end_container(json, "]");
}

void json_string(json_writer *json, const char *key, const char *text)
{
    begin_value(json, key);
    if (text)
        put_string(json, text);
    else
        sink_put(json->out, "null");
}

void json_begin_string(json_writer *json, const char *key)
{
    begin_value(json, key);
    sink_put(json->out, "\"");
}

void json_end_string(json_writer *json)
{
    sink_put(json->out, "\"");
}

void json_count(json_writer *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    sink_count(json->out, value);
}

void json_integer(json_writer *json, const char *key, int64_t value)
{
    begin_value(json, key);
    sink_integer(json->out, value);
}

void json_integers(json_writer *json, const char *key, const int64_t *values, size_t count)
{
    json_begin_array(json, key, JSON_FLAT);
    for (size_t i = 0; i < count; i++)
        json_integer(json, NULL, values[i]);
    json_end_array(json);
}

void json_real(json_writer *json, const char *key, double value)
{
    begin_value(json, key);
    if (isfinite(value))
        sink_real(json->out, value);
    else
        sink_put(json->out, "null");
}

void json_reals(json_writer *json, const char *key, const double *values, size_t count)
{
    json_begin_array(json, key, JSON_FLAT);
    for (size_t i = 0; i < count; i++)
        json_real(json, NULL, values[i]);
    json_end_array(json);
}

void json_bool(json_writer *json, const char *key, bool value)
{
    json_verbatim(json, key, value ? "true" : "false");
}

void json_null(json_writer *json, const char *key)
{
    json_verbatim(json, key, NULL);
}

void json_verbatim(json_writer *json, const char *key, const char *text)
{
    begin_value(json, key);
    text = text ? text : "null";
    for (character next; *text; text += next.size) {
        next = character_at(text);
        if (next.code < ' ') /* white space between tokens, since strings cannot hold it */
            sink_put(json->out, " ");
        else
            put_character(json->out, text, next);
    }
}
