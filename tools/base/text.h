/* Text for people. Everything that passes through here has its control characters spelt out as \xNN, line
   ends too, so no name can steer a terminal or forge a line. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "tools/base/sink.h"

#include <stdint.h>

typedef enum text_style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WARNING,
    STYLE_COMMAND
} text_style;

void text_put(sink *out, text_style style, const char *text);
void text_print(sink *out, text_style style, const char *format, ...) PRINTF_LIKE(3);
void text_line(sink *out, text_style style, const char *format, ...) PRINTF_LIKE(3);
void text_end_line(sink *out);

/* Goes on from column `indent` and ends the line. On a terminal it breaks between words, and keeps the
   indent; elsewhere it stays on one line, for grep. */
void text_wrap(sink *out, text_style style, size_t indent, const char *text);

/* `word`, quoted as a shell needs it. */
void text_shell_word(sink *out, text_style style, const char *word);

/* The terminal columns that text_put would fill. */
size_t text_columns(const char *text);

/* Shortens `text` to fit in `columns`, and marks the cut with dots. */
void text_cut(char *text, size_t columns);

/* A short string by value, to use within one expression: grouped(count).text. */
typedef struct phrase {
    char text[96];
} phrase;

phrase phrase_of(const char *format, ...) PRINTF_LIKE(1);

/* "1,234" */
phrase grouped(uint64_t number);

/* "1 tile", "1,234 tiles" */
phrase counted(uint64_t number, const char *noun);

/* "95.3%" */
phrase percent(uint32_t permille);

#endif
