#include "partition/guess/tally.h"

#include "partition/text/words.h"

#include <string.h>

enum {
    MAX_LISTED = 8
};

bool ws__same_name(const char *a, const char *b)
{
    for (; *a && ws__lower(*a) == ws__lower(*b); a++)
        b++;
    return !*a && !*b;
}

static size_t place_of(const ws_tally *tally, const char *name)
{
    size_t at = 0;
    for (; at < tally->count; at++)
        if (tally->minds_case ? !strcmp(tally->items[at].name, name)
                              : ws__same_name(tally->items[at].name, name))
            break;
    return at;
}

size_t ws__tally_add(ws_guess *guess, ws_tally *tally, const char *name, uint64_t count)
{
    size_t at = place_of(tally, name);
    if (at == WS_MAX_TALLY)
        return SIZE_MAX;
    if (at == tally->count &&
        !WS_PUSH(&guess->arena, tally, (ws_tally_entry){WS_GUESS_TEXT(guess, "%s", name), 0}))
        return SIZE_MAX;
    tally->items[at].count += count;
    return at;
}

uint64_t ws__tally_count(const ws_tally *tally, const char *name)
{
    size_t at = place_of(tally, name);
    return at < tally->count ? tally->items[at].count : 0;
}

static int commonest_first(const void *left, const void *right)
{
    const ws_tally_entry *a = left, *b = right;
    return a->count != b->count ? WS_COMPARE(b->count, a->count) : strcmp(a->name, b->name);
}

void ws__tally_sort(ws_tally *tally)
{
    WS_SORT(tally, commonest_first);
}

const char *ws__tally_names(ws_guess *guess, const ws_tally *tally)
{
    const char *text = tally->count ? "" : "none";
    for (size_t i = 0; i < WS_MIN(tally->count, MAX_LISTED); i++)
        text = WS_GUESS_TEXT(guess, "%s%s%s", text, i ? ", " : "", WS_QUOTE(tally->items[i].name));
    return tally->count > MAX_LISTED
               ? WS_GUESS_TEXT(guess, "%s and %zu more", text, tally->count - MAX_LISTED)
               : text;
}
