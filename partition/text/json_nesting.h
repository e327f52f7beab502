/* Finding the end of a JSON list or string without parsing it. */
#ifndef WS_TEXT_JSON_NESTING_H
#define WS_TEXT_JSON_NESTING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ws_json_nesting {
    uint64_t depth;
    bool in_string, escaped;
} ws_json_nesting;

/* Whether `c` closes the value. */
static inline bool ws__json_follow(ws_json_nesting *at, char c)
{
    if (at->escaped)
        at->escaped = false;
    else if (c == '"')
        at->in_string = !at->in_string;
    else if (at->in_string)
        at->escaped = c == '\\';
    else if (c == '[' || c == '{')
        at->depth++;
    else if (c == ']' || c == '}')
        at->depth--;
    return !at->depth && !at->in_string;
}

#endif
