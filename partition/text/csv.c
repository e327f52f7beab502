#include "partition/text/csv.h"

#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

static size_t lines_with(const ws_input *input, char separator)
{
    size_t lines = 0;
    bool quoted = false, seen = false;
    for (const char *c = input->next; c < input->end; c++) {
        quoted = *c != '\n' && quoted != (*c == '"');
        if (*c == separator && !quoted && !seen)
            lines++;
        seen = *c != '\n' && (seen || (*c == separator && !quoted));
    }
    return lines;
}

/* The comma loses ties, since files with another separator often have commas inside their fields. */
static char commonest_separator(const ws_input *input)
{
    char best = ',';
    size_t most = 0;
    for (const char *separator = ";\t,"; *separator; separator++) {
        size_t lines = lines_with(input, *separator);
        if (lines > most) {
            best = *separator;
            most = lines;
        }
    }
    return best;
}

ws_status ws__csv_open(ws_csv *csv, const char *path, ws_error *error)
{
    ws_input *input = &csv->input;
    csv->ends_row = true;
    WS_TRY(ws__input_open_text(input, path, error));
    if (!strncmp(input->next, "sep=", 4) && input->next[4] && input->next[5] == '\n') {
        csv->separator = input->next[4];
        input->next += 6;
        input->line++;
    } else {
        csv->separator = commonest_separator(input);
    }
    return WS_OK;
}

bool ws__csv_has_row(ws_csv *csv)
{
    return ws__input_peek(&csv->input) != EOF;
}

static ws_status refuse(const ws_csv *csv, const char *cause, ws_error *error)
{
    return WS_FAIL(error, WS_BAD_INPUT, "%s:%" PRIu64 ": column %" PRIu64 " %s", csv->input.path, csv->line,
                   csv->column, cause);
}

static ws_status append(ws_csv *csv, int c, ws_error *error)
{
    if (c == '\0')
        return refuse(csv, "holds a NUL byte, so this is not plain text; save it as CSV in UTF-8", error);
    if (csv->length == WS_MAX_CSV_FIELD)
        return refuse(csv,
                      "is longer than the limit of 4096 bytes; close its quote, or separate the fields by "
                      "commas, semicolons or tabs",
                      error);
    if (csv->length || !ws__is_space(c))
        csv->text[csv->length++] = (char)c;
    return WS_OK;
}

static ws_status read_quoted(ws_csv *csv, ws_error *error)
{
    for (;;) {
        int c = ws__input_next(&csv->input);
        if (c == EOF)
            return refuse(csv, "opens a quote that is never closed; close it", error);
        if (c == '"' && ws__input_peek(&csv->input) != '"')
            return WS_OK;
        if (c == '"')
            ws__input_next(&csv->input);
        WS_TRY(append(csv, c, error));
    }
}

/* Windows-1252 is Latin-1 but for these 32. Its five unassigned bytes keep their numbers, as in Windows. */
static uint32_t from_windows_1252(unsigned char byte)
{
    static const uint16_t codes[] = {0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                     0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0x008D, 0x017D, 0x008F,
                                     0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                     0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? codes[byte - 0x80] : byte;
}

/* Excel saves Windows-1252 by default. Each field is judged alone, since a pipe cannot be read twice. */
static ws_status recode_field(ws_csv *csv, ws_error *error)
{
    unsigned char bytes[WS_MAX_CSV_FIELD];
    size_t count = csv->length;
    memcpy(bytes, csv->text, count);
    csv->length = 0;
    for (size_t i = 0; i < count; i++) {
        char character[4];
        size_t length = ws__utf8_encode(from_windows_1252(bytes[i]), character);
        for (size_t j = 0; j < length; j++)
            WS_TRY(append(csv, character[j], error));
    }
    csv->text[csv->length] = '\0';
    return WS_OK;
}

ws_status ws__csv_next(ws_csv *csv, ws_error *error)
{
    if (csv->ends_row) {
        csv->line = csv->input.line;
        csv->column = 0;
    }
    csv->column++;
    csv->length = 0;
    int c;
    while ((c = ws__input_next(&csv->input)) != csv->separator && c != '\n' && c != EOF)
        WS_TRY(c == '"' && !csv->length ? read_quoted(csv, error) : append(csv, c, error));
    csv->ends_row = c != csv->separator;
    while (csv->length && ws__is_space(csv->text[csv->length - 1]))
        csv->length--;
    csv->text[csv->length] = '\0';
    return ws__utf8_flaw(csv->text) ? recode_field(csv, error) : WS_OK;
}
