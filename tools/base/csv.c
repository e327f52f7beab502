#include "tools/base/csv.h"

#include "tools/base/unicode.h"

#include <string.h>

static void begin_field(csv_writer *csv)
{
    if (csv->in_row)
        sink_put(csv->out, ",");
    csv->in_row = true;
}

static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@\t\r\n", *text);
}

static void put_content(sink *out, const char *text)
{
    for (character next; *text; text += next.size) {
        next = character_at(text);
        if (*text == '"')
            sink_put(out, "\"\"");
        else if (!next.valid || (out->terminal && !character_is_printable(next)))
            sink_put(out, "\xEF\xBF\xBD"); /* U+FFFD */
        else
            sink_write(out, text, next.size);
    }
}

void csv_text(csv_writer *csv, const char *text)
{
    begin_field(csv);
    if (!text)
        return;
    /* Spreadsheets also split at semicolons and tabs, which would start a field that nothing guards. */
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    sink_put(csv->out, quote);
    if (looks_like_formula(text))
        sink_put(csv->out, "'");
    put_content(csv->out, text);
    sink_put(csv->out, quote);
}

void csv_count(csv_writer *csv, uint64_t value)
{
    begin_field(csv);
    sink_count(csv->out, value);
}

void csv_integer(csv_writer *csv, int64_t value)
{
    begin_field(csv);
    sink_integer(csv->out, value);
}

void csv_real(csv_writer *csv, double value)
{
    begin_field(csv);
    sink_real(csv->out, value);
}

void csv_bool(csv_writer *csv, bool value)
{
    begin_field(csv);
    sink_put(csv->out, value ? "true" : "false");
}

void csv_blanks(csv_writer *csv, size_t count)
{
    for (size_t i = 0; i < count; i++)
        csv_text(csv, NULL);
}

void csv_end_row(csv_writer *csv)
{
    sink_put(csv->out, "\n");
    csv->in_row = false;
}
