/* The words that would have been right, for errors and help. */
#ifndef CLI_CHOICES_H
#define CLI_CHOICES_H

#include "worldscan.h"

enum {
    MOST_CHOICES = 96
};

typedef struct choices {
    const char *words[MOST_CHOICES];
    size_t count;
} choices;

typedef struct choices_text {
    char text[512];
} choices_text;

void choices_add(choices *known, const char *word);

/* "text, json or csv" */
choices_text choices_list(const choices *known);

/* The word that `typed` is most likely a slip for, or NULL. */
const char *choices_nearest(const choices *known, const char *typed);

/* Fails with "unknown WHAT 'typed'", and names the nearest word or else all of them. */
ws_status choices_refuse(const choices *known, const char *what, const char *typed, ws_error *error);

#endif
