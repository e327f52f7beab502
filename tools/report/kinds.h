/* What the reports say of each kind of finding. */
#ifndef REPORT_KINDS_H
#define REPORT_KINDS_H

#include "worldscan.h"

typedef struct kind_words {
    const char *title;           /* over a list of them */
    const char *summary;         /* one sentence */
    uint64_t entries;            /* how many the digest shows */
    bool follows_from_lost_maps; /* a map that nobody can enter is full of them */
} kind_words;

kind_words words_of_kind(ws_kind kind);

#endif
