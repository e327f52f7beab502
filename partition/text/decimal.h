/* Numbers with fractions, read alike in every locale. */
#ifndef WS_TEXT_DECIMAL_H
#define WS_TEXT_DECIMAL_H

#include "partition/base/arena.h"

/* "-12", "0.5", "0,5" or "1.2E+01". A value too large for a double is infinite. */
bool ws__parse_decimal(const char *text, double *value);

/* Whether the comma in a number could as well separate thousands, as in "1,250". */
bool ws__comma_is_ambiguous(const char *number);

/* "1.05,-3,40": as a command line takes a place. NULL if memory runs out. */
const char *ws__words_for_numbers(const double *values, size_t count, ws_arena *arena);

#endif
