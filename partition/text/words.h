/* Small tools for UTF-8 text. None of them depends on the locale. */
#ifndef WS_TEXT_WORDS_H
#define WS_TEXT_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length in bytes of the character at `text`, or 0 if it is not UTF-8. A NUL must follow somewhere. */
size_t ws__utf8_decode(const char *text, uint32_t *code);

/* Writes one to four bytes, without a NUL, and returns how many. */
size_t ws__utf8_encode(uint32_t code, char *bytes);

/* The first byte that is not UTF-8, or NULL. */
const char *ws__utf8_flaw(const char *text);

static inline bool ws__is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool ws__is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char ws__lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline const char *ws__or_empty(const char *text)
{
    return text ? text : "";
}

/* Equal but for ASCII letter case, spaces, hyphens and underscores: "twoWay" and "Two way". */
bool ws__same_word(const char *a, const char *b);

/* A whole number of up to 18 digits, also as spreadsheets write it: "+12", "12.0", "1.2E+01". */
bool ws__parse_integer(const char *text, int64_t *value);

/* "#rrggbb" in either letter case, as 0xrrggbb. */
bool ws__parse_colour(const char *text, uint32_t *colour);

/* How many single-letter slips lie between two words, whatever their letter case. */
size_t ws__word_distance(const char *a, const char *b);

/* `*` is any text, `?` any character, and `[a-c]` or `[!a-c]` one of a set. */
bool ws__glob_matches(const char *glob, const char *text);

/* A user's text as a message can show it: in quotes, cut short, with control characters spelled out. */
typedef struct ws_quoted {
    char text[96];
} ws_quoted;

ws_quoted ws__quote(const char *text);

/* Lives to the end of the statement. */
#define WS_QUOTE(string) (ws__quote(string).text)

#endif
