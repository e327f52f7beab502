/* Counts of a few names. */
#ifndef WS_GUESS_TALLY_H
#define WS_GUESS_TALLY_H

#include "partition/guess/guess.h"

enum {
    WS_MAX_TALLY = 512 /* names; further ones are not counted */
};

typedef struct ws_tally_entry {
    const char *name; /* as it was first spelled */
    uint64_t count;
} ws_tally_entry;

/* All zero is an empty tally, in which letter case does not matter. */
typedef struct ws_tally {
    ws_tally_entry *items;
    size_t count, capacity;
    bool minds_case;
} ws_tally;

/* Returns the name's place, or SIZE_MAX if there is no room for it. */
size_t ws__tally_add(ws_guess *guess, ws_tally *tally, const char *name, uint64_t count);
uint64_t ws__tally_count(const ws_tally *tally, const char *name);

/* Commonest first. */
void ws__tally_sort(ws_tally *tally);

/* The first few names in quotes, or "none". */
const char *ws__tally_names(ws_guess *guess, const ws_tally *tally);

/* Equal but for ASCII letter case. */
bool ws__same_name(const char *a, const char *b);

#endif
