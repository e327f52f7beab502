/* Rules that match nothing. One rules file may serve several sources, so that is known only at the end. */
#ifndef WS_IMPORT_SELECTORS_H
#define WS_IMPORT_SELECTORS_H

#include "partition/import/source.h"
#include "partition/text/words.h"

enum {
    WS_OFFERED_BYTES = 400
};

/* What one file offers to a pattern of the rules. */
typedef struct ws_offer {
    const char *noun;   /* "layer"; it must outlive the import */
    const char *holder; /* what has the names: "project" */
    const char *pattern;
    bool matches;
    char names[WS_OFFERED_BYTES + sizeof(ws_quoted) + 16];
} ws_offer;

void ws__offer_name(ws_offer *offer, const char *name);

/* Call once all the names are offered. `line` is 0 if the file has none. */
ws_status ws__note_offer(ws_source *source, const char *file, uint64_t line, const ws_offer *offer);

#endif
