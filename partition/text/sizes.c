/* Sizes in bytes, as people write them. */
#include "partition/text/words.h"
#include "worldscan.h"

#include <math.h>
#include <string.h>

/* 0 unless `unit` is "", "B", or one of K, M, G and T with or without "B" or "iB", in any letter case. */
static double bytes_in_unit(const char *unit)
{
    static const char prefixes[] = "kmgt";
    const char *prefix = *unit ? strchr(prefixes, ws__lower(*unit)) : NULL;
    const char *rest = prefix ? unit + 1 : unit;
    if (*rest && !ws__same_word(rest, "b") && !(prefix && ws__same_word(rest, "ib")))
        return 0;
    return prefix ? ldexp(1, 10 * (int)(prefix - prefixes + 1)) : 1;
}

bool ws_parse_size(const char *text, uint64_t *bytes)
{
    double digits = 0, divisor = 1;
    bool has_digits = false, has_point = false;
    for (; ws__is_digit(*text) || (*text == '.' && !has_point); text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        has_digits = true;
        digits = digits * 10 + (*text - '0');
        divisor *= has_point ? 10 : 1;
    }
    double unit = bytes_in_unit(text + strspn(text, " ")), size = ceil(digits * unit / divisor);
    if (!has_digits || unit == 0 || !(size <= 0x1p53))
        return false;
    *bytes = (uint64_t)size;
    return true;
}
