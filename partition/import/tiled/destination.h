/* Where a warp leads, as the properties of its object spell it. */
#ifndef WS_TILED_DESTINATION_H
#define WS_TILED_DESTINATION_H

#include "partition/import/tiled/document.h"
#include "partition/rules/tiled_settings.h"

typedef struct ws_destination {
    char map[256]; /* less its folder and extension; "" for the warp's own map */
    ws_pixel at;   /* in the rule's units */
} ws_destination;

/* Matches the start of `text` against a form such as "goto {map},{x},{y}", in which {*} is any text. */
bool ws__destination_in_text(const char *form, const char *text, ws_destination *destination);

/* Whether `text` starts with the words before the form's first field. False if there are none. */
bool ws__text_starts_like(const char *form, const char *text);

/* From the rule's separate properties. False unless both coordinates are numbers. */
bool ws__destination_in_properties(const ws_warp_rule *rule, const ws_tiled_properties *properties,
                                   ws_destination *destination);

#endif
