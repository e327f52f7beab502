#include "partition/text/decimal.h"

#include "partition/text/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double most_exact_digits = 1e17; /* a double holds no more */

static double take_sign(const char **text)
{
    double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

/* The number is `digits` times ten to the `exponent`. False if it has no digit. */
static bool take_mantissa(const char **text, double *digits, double *exponent)
{
    bool any = false, in_fraction = false;
    for (;; ++*text) {
        if (!in_fraction && (**text == '.' || **text == ',')) {
            in_fraction = true;
            continue;
        }
        if (!ws__is_digit(**text))
            return any;
        any = true;
        if (*digits < most_exact_digits)
            *digits = *digits * 10 + (**text - '0');
        else
            *exponent += 1;
        *exponent -= in_fraction;
    }
}

bool ws__parse_decimal(const char *text, double *value)
{
    double sign = take_sign(&text), digits = 0, exponent = 0;
    if (!take_mantissa(&text, &digits, &exponent))
        return false;
    if (*text) {
        int64_t power;
        if (ws__lower(*text) != 'e' || !ws__parse_integer(text + 1, &power))
            return false;
        exponent += (double)power;
    }
    /* Dividing by an exact power keeps 0.3 the double that is nearest to it. */
    double scale = pow(10, fabs(exponent));
    *value = digits == 0 ? 0 : sign * (exponent < 0 ? digits / scale : digits * scale);
    return true;
}

bool ws__comma_is_ambiguous(const char *number)
{
    take_sign(&number);
    size_t whole = strspn(number, "0123456789");
    return whole >= 1 && whole <= 3 && *number != '0' && number[whole] == ',' &&
           strspn(number + whole + 1, "0123456789") == 3 && !number[whole + 4];
}

const char *ws__words_for_numbers(const double *values, size_t count, ws_arena *arena)
{
    const char *list = "";
    for (size_t i = 0; list && i < count; i++) {
        char number[32];
        snprintf(number, sizeof number, "%.12g", values[i] + 0.0);
        char *comma = strchr(number, ','); /* the point of the host program's locale */
        if (comma)
            *comma = '.';
        list = ws__arena_format(arena, "%s%s%s", list, i ? "," : "", number);
    }
    return list;
}
