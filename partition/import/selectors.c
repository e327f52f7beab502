#include "partition/import/selectors.h"

#include "partition/text/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct selector {
    const char *noun, *pattern;
    const char *complaint; /* about the first file; NULL once one has a match */
} selector;

struct ws_selectors {
    ws_arena arena;
    WS_LIST(selector) all;
};

void ws__offer_name(ws_offer *offer, const char *name)
{
    size_t used = strlen(offer->names);
    offer->matches |= ws__name_matches(offer->pattern, name);
    if (strstr(offer->names, WS_QUOTE(name)))
        return;
    if (used < WS_OFFERED_BYTES)
        snprintf(offer->names + used, sizeof offer->names - used, "%s%s", used ? ", " : "", WS_QUOTE(name));
    else if (offer->names[used - 1] == '"')
        snprintf(offer->names + used, sizeof offer->names - used, " and more");
}

static const char *complain(ws_arena *arena, const char *file, uint64_t line, const ws_offer *offer)
{
    const char *place = line ? ws__arena_format(arena, "%s:%" PRIu64, file, line) : file;
    return ws__arena_format(arena, "%s: the rules name the %s %s, which matches nothing; the %s has %s",
                            ws__or_empty(place), offer->noun, WS_QUOTE(offer->pattern), offer->holder,
                            *offer->names ? offer->names : "none");
}

ws_status ws__note_offer(ws_source *source, const char *file, uint64_t line, const ws_offer *offer)
{
    if (!source->selectors && !(source->selectors = calloc(1, sizeof *source->selectors)))
        return WS_OUT_OF_MEMORY(source->error);
    struct ws_selectors *noted = source->selectors;
    for (size_t i = 0; i < noted->all.count; i++) {
        selector *known = &noted->all.items[i];
        if (!strcmp(known->noun, offer->noun) && !strcmp(known->pattern, offer->pattern)) {
            known->complaint = offer->matches ? NULL : known->complaint;
            return WS_OK;
        }
    }
    selector added = {offer->noun, ws__arena_text(&noted->arena, offer->pattern),
                      offer->matches ? NULL : complain(&noted->arena, file, line, offer)};
    return !noted->arena.failed && WS_PUSH(&noted->arena, &noted->all, added)
               ? WS_OK
               : WS_OUT_OF_MEMORY(source->error);
}

ws_status ws__selectors_finish(ws_source *source, ws_status status)
{
    struct ws_selectors *noted = source->selectors;
    if (!noted)
        return status;
    for (size_t i = 0; status == WS_OK && i < noted->all.count; i++)
        if (noted->all.items[i].complaint)
            status = WS_FAIL(source->error, WS_BAD_INPUT, "%s", noted->all.items[i].complaint);
    ws__arena_free(&noted->arena);
    free(noted);
    return status;
}
