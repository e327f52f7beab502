#include "tools/base/text.h"

#include "tools/base/unicode.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ESCAPED_BYTE_COLUMNS = 4,
    NARROWEST_PARAGRAPH = 24
};

static void begin_style(sink *out, text_style style)
{
    static const char *const codes[] = {[STYLE_BOLD] = "1",   [STYLE_DIM] = "2",      [STYLE_GOOD] = "32",
                                        [STYLE_BAD] = "1;31", [STYLE_WARNING] = "33", [STYLE_COMMAND] = "36"};
    if (out->colour && style != STYLE_PLAIN)
        sink_format(out, "\033[%sm", codes[style]);
}

static void end_style(sink *out, text_style style)
{
    if (out->colour && style != STYLE_PLAIN)
        sink_put(out, "\033[0m");
}

static void put_escaped(sink *out, const char *text, size_t size)
{
    for (const char *end = text + size; text < end;) {
        character next = character_at(text);
        if (character_is_printable(next))
            sink_write(out, text, next.size);
        else
            sink_spell_bytes(out, text, next.size);
        text += next.size;
    }
}

static size_t measure(const char *text, size_t size)
{
    size_t columns = 0;
    for (const char *end = text + size; text < end;) {
        character next = character_at(text);
        columns += character_is_printable(next) ? character_columns(next) : next.size * ESCAPED_BYTE_COLUMNS;
        text += next.size;
    }
    return columns;
}

size_t text_columns(const char *text)
{
    return measure(text, strlen(text));
}

void text_cut(char *text, size_t columns)
{
    static const char dots[] = "...";
    if (text_columns(text) <= columns)
        return;
    for (size_t used = strlen(dots); *text; text += character_at(text).size) {
        used += measure(text, character_at(text).size);
        if (used > columns)
            break;
    }
    snprintf(text, strlen(text) + 1, "%s", dots);
}

void text_put(sink *out, text_style style, const char *text)
{
    begin_style(out, style);
    put_escaped(out, text, strlen(text));
    end_style(out, style);
}

static void print_values(sink *out, text_style style, const char *format, va_list values)
{
    va_list measured;
    va_copy(measured, values);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (!text) {
        out->failure = ENOMEM;
        return;
    }
    vsnprintf(text, (size_t)length + 1, format, values);
    text_put(out, style, text);
    free(text);
}

void text_print(sink *out, text_style style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_values(out, style, format, values);
    va_end(values);
}

void text_line(sink *out, text_style style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_values(out, style, format, values);
    va_end(values);
    text_end_line(out);
}

void text_end_line(sink *out)
{
    sink_put(out, "\n");
}

/* The bytes of the whole words that fit in `columns`; at least one word. */
static size_t fit_words(const char *text, size_t columns)
{
    size_t size = strcspn(text, " ");
    while (text[size]) {
        size_t longer = size + 1 + strcspn(text + size + 1, " ");
        if (measure(text, longer) > columns)
            break;
        size = longer;
    }
    return size;
}

void text_wrap(sink *out, text_style style, size_t indent, const char *text)
{
    bool wraps = out->columns >= indent + NARROWEST_PARAGRAPH;
    for (;;) {
        size_t size = wraps ? fit_words(text, out->columns - indent) : strlen(text);
        begin_style(out, style);
        put_escaped(out, text, size);
        end_style(out, style);
        text_end_line(out);
        text += size + strspn(text + size, " ");
        if (!*text)
            return;
        sink_repeat(out, ' ', indent);
    }
}

typedef enum quoting {
    QUOTE_NONE,
    QUOTE_SINGLE,
    QUOTE_DOLLAR /* $'...', in which \xNN stands for the byte again */
} quoting;

static quoting quoting_of(const char *word)
{
    quoting needed = *word ? QUOTE_NONE : QUOTE_SINGLE;
    for (character next; *word; word += next.size) {
        next = character_at(word);
        if (!character_is_printable(next))
            return QUOTE_DOLLAR;
        if (strchr(" !\"#$&'()*;<>?[\\]^`{|}~", *word))
            needed = QUOTE_SINGLE;
    }
    return needed;
}

static void put_quoted(sink *out, const char *word, quoting kind)
{
    sink_put(out, kind == QUOTE_DOLLAR ? "$'" : "'");
    for (size_t size; *word; word += size) {
        size = character_at(word).size;
        if (*word == '\'')
            sink_put(out, kind == QUOTE_DOLLAR ? "\\'" : "'\\''");
        else if (*word == '\\' && kind == QUOTE_DOLLAR)
            sink_put(out, "\\\\");
        else
            put_escaped(out, word, size);
    }
    sink_put(out, "'");
}

void text_shell_word(sink *out, text_style style, const char *word)
{
    quoting kind = quoting_of(word);
    begin_style(out, style);
    if (kind == QUOTE_NONE)
        sink_put(out, word);
    else
        put_quoted(out, word, kind);
    end_style(out, style);
}

phrase phrase_of(const char *format, ...)
{
    phrase made;
    va_list values;
    va_start(values, format);
    vsnprintf(made.text, sizeof made.text, format, values);
    va_end(values);
    return made;
}

phrase grouped(uint64_t number)
{
    phrase digits = phrase_of("%" PRIu64, number);
    phrase made = {{0}};
    size_t count = strlen(digits.text), length = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            made.text[length++] = ',';
        made.text[length++] = digits.text[i];
    }
    return made;
}

phrase counted(uint64_t number, const char *noun)
{
    return phrase_of("%s %s%s", grouped(number).text, noun, number == 1 ? "" : "s");
}

phrase percent(uint32_t permille)
{
    return phrase_of("%" PRIu32 ".%" PRIu32 "%%", permille / 10, permille % 10);
}
