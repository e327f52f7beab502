#include "partition/text/json_out.h"

#include <stdio.h>
#include <string.h>

static void flush(ws_json_out *out)
{
    if (out->output && out->buffered && !out->failed)
        out->failed = !out->output(out->context, out->buffer, out->buffered);
    out->buffered = 0;
}

static void put_byte(ws_json_out *out, char byte)
{
    if (out->buffered == sizeof out->buffer)
        flush(out);
    out->buffer[out->buffered++] = byte;
    out->bytes++;
}

void ws__out_bytes(ws_json_out *out, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        put_byte(out, bytes[i]);
}

static void put_plain(ws_json_out *out, const char *text)
{
    ws__out_bytes(out, text, strlen(text));
}

static void put_quoted(ws_json_out *out, const char *text)
{
    put_byte(out, '"');
    for (; *text; text++) {
        char spelling[8] = {*text};
        if ((unsigned char)*text < ' ')
            snprintf(spelling, sizeof spelling, "\\u%04x", (unsigned char)*text);
        else if (*text == '"' || *text == '\\')
            put_byte(out, '\\');
        put_plain(out, spelling);
    }
    put_byte(out, '"');
}

void ws__out_line(ws_json_out *out)
{
    out->breaks_line = true;
}

static void break_line(ws_json_out *out)
{
    put_byte(out, '\n');
    for (uint32_t level = 0; level < out->depth; level++)
        put_plain(out, "  ");
    out->breaks_line = false;
}

static void begin_value(ws_json_out *out, const char *key)
{
    if (out->follows_value)
        put_plain(out, out->breaks_line ? "," : ", ");
    if (out->breaks_line)
        break_line(out);
    if (key) {
        put_quoted(out, key);
        put_plain(out, ": ");
    }
    out->values += key ? 2 : 1;
    out->follows_value = true;
}

void ws__out_open(ws_json_out *out, const char *key, char bracket)
{
    begin_value(out, key);
    put_byte(out, bracket);
    out->depth++;
    out->follows_value = false;
}

void ws__out_close(ws_json_out *out, char bracket)
{
    out->depth--;
    if (out->breaks_line && out->follows_value)
        break_line(out);
    put_byte(out, bracket);
    out->follows_value = true;
    out->breaks_line = false;
}

void ws__out_integer(ws_json_out *out, const char *key, int64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[--first] = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    begin_value(out, key);
    if (value < 0)
        put_byte(out, '-');
    ws__out_bytes(out, digits + first, sizeof digits - first);
}

void ws__out_integers(ws_json_out *out, const char *key, const int32_t *values, size_t count)
{
    ws__out_open(out, key, '[');
    for (size_t i = 0; i < count; i++)
        ws__out_integer(out, NULL, values[i]);
    ws__out_close(out, ']');
}

void ws__out_bool(ws_json_out *out, const char *key, bool value)
{
    ws__out_json(out, key, value ? "true" : "false");
}

void ws__out_text(ws_json_out *out, const char *key, const char *text)
{
    if (!text)
        return;
    begin_value(out, key);
    put_quoted(out, text);
}

void ws__out_json(ws_json_out *out, const char *key, const char *json)
{
    if (!json)
        return;
    begin_value(out, key);
    put_plain(out, json);
    for (; *json; json++) /* errs on the high side, where a string holds such a character */
        out->values += strchr("[{,:", *json) != NULL;
}

bool ws__out_finish(ws_json_out *out)
{
    put_byte(out, '\n');
    flush(out);
    return !out->failed;
}
