#include "partition/text/words.h"

#include "partition/base/list.h"

#include <stdio.h>
#include <string.h>

size_t ws__utf8_decode(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

size_t ws__utf8_encode(uint32_t code, char *bytes)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(lead[length] | code);
    return length;
}

const char *ws__utf8_flaw(const char *text)
{
    while (*text) {
        uint32_t code;
        size_t length = ws__utf8_decode(text, &code);
        if (!length)
            return text;
        text += length;
    }
    return NULL;
}

bool ws__same_word(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " _-");
        b += strspn(b, " _-");
        if (!*a || ws__lower(*a) != ws__lower(*b))
            return !*a && !*b;
    }
}

static const int64_t TOO_MANY_DIGITS = INT64_C(100000000000000000);

/* Appends the digits at *text to `digits`. Returns how many there were, or -1 if they do not fit. */
static int take_digits(const char **text, int64_t *digits)
{
    int count = 0;
    for (; ws__is_digit(**text); ++*text, count++) {
        if (*digits >= TOO_MANY_DIGITS)
            return -1;
        *digits = *digits * 10 + (**text - '0');
    }
    return count;
}

static int take_sign(const char **text)
{
    int sign = **text == '-' ? -1 : 1;
    if (**text == '-' || **text == '+')
        ++*text;
    return sign;
}

static bool scale_exactly(int64_t *digits, int64_t exponent)
{
    for (; *digits && exponent < 0; exponent++, *digits /= 10)
        if (*digits % 10)
            return false;
    for (; *digits && exponent > 0; exponent--, *digits *= 10)
        if (*digits >= TOO_MANY_DIGITS)
            return false;
    return true;
}

bool ws__parse_integer(const char *text, int64_t *value)
{
    int64_t digits = 0, exponent = 0;
    int sign = take_sign(&text), decimals = 0;
    if (take_digits(&text, &digits) <= 0)
        return false;
    if (*text == '.') {
        /* Zeros that end the fraction are left out, so that any number of them fits. */
        text++;
        while (ws__is_digit(text[strspn(text, "0")]) && digits < TOO_MANY_DIGITS && decimals < 64) {
            digits = digits * 10 + (*text++ - '0');
            decimals++;
        }
        text += strspn(text, "0");
    }
    if (ws__lower(*text) == 'e') {
        text++;
        int exponent_sign = take_sign(&text);
        if (take_digits(&text, &exponent) <= 0)
            return false;
        exponent *= exponent_sign;
    }
    if (*text || !scale_exactly(&digits, exponent - decimals))
        return false;
    *value = sign * digits;
    return true;
}

bool ws__parse_colour(const char *text, uint32_t *colour)
{
    if (text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7])
        return false;
    *colour = 0;
    for (text++; *text; text++)
        *colour = *colour << 4 | (uint32_t)(ws__is_digit(*text) ? *text - '0' : ws__lower(*text) - 'a' + 10);
    return true;
}

size_t ws__word_distance(const char *a, const char *b)
{
    size_t distances[64]; /* from the part of `a` seen so far to each beginning of `b` */
    size_t length = WS_MIN(strlen(b), WS_COUNT_OF(distances) - 1);
    for (size_t j = 0; j <= length; j++)
        distances[j] = j;
    for (; *a; a++) {
        size_t diagonal = distances[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (ws__lower(*a) != ws__lower(b[j - 1]));
            diagonal = distances[j];
            distances[j] = WS_MIN(replaced, WS_MIN(distances[j], distances[j - 1]) + 1);
        }
    }
    return distances[length];
}

static uint32_t take_character(const char **text)
{
    uint32_t code;
    size_t length = ws__utf8_decode(*text, &code);
    *text += length ? length : 1;
    return code;
}

static bool set_holds(const char *set, const char *end, uint32_t code)
{
    bool negated = *set == '!', found = false;
    for (set += negated; set < end;) {
        uint32_t low = take_character(&set), high = low;
        if (*set == '-' && set + 1 < end) {
            set++;
            high = take_character(&set);
        }
        found |= code >= low && code <= high;
    }
    return found != negated;
}

/* Moves past one part of the glob other than a star. */
static bool part_matches(const char **glob, uint32_t code)
{
    const char *set_end = **glob == '[' ? strchr(*glob, ']') : NULL;
    if (set_end) {
        const char *set = *glob + 1;
        *glob = set_end + 1;
        return set_holds(set, set_end, code);
    }
    uint32_t wanted = take_character(glob);
    return wanted == '?' || wanted == code;
}

bool ws__glob_matches(const char *glob, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = text;
        } else if (!*glob || !part_matches(&glob, take_character(&text))) {
            if (!after_star)
                return false;
            take_character(&retry);
            glob = after_star;
            text = retry;
        }
    }
    return !glob[strspn(glob, "*")];
}

ws_quoted ws__quote(const char *text)
{
    ws_quoted quoted = {"\""};
    size_t used = 1;
    while (*text && used + 12 < sizeof quoted.text) {
        uint32_t code;
        size_t length = ws__utf8_decode(text, &code);
        if (length && code >= ' ' && (code < 0x7F || code > 0xA0))
            used += ws__utf8_encode(code, quoted.text + used);
        else if (length)
            used += (size_t)snprintf(quoted.text + used, 7, "\\u%04x", code & 0xFF);
        else
            used += (size_t)snprintf(quoted.text + used, 5, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    snprintf(quoted.text + used, sizeof quoted.text - used, "%s\"", *text ? "..." : "");
    return quoted;
}
