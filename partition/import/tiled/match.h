/* Finding the layers, objects and properties that rules name. Letter case never matters. */
#ifndef WS_TILED_MATCH_H
#define WS_TILED_MATCH_H

#include "partition/import/tiled/document.h"
#include "partition/rules/tiled_settings.h"

/* A layer goes by its own name and those of its groups. */
bool ws__layer_matches(const char *glob, const ws_tiled_layer *layer);
bool ws__layer_among(const ws_globs *globs, const ws_tiled_layer *layer);

/* The value of the first property that matches. NULL if it is empty or missing, or if `glob` is NULL. */
const char *ws__property_value(const ws_tiled_properties *properties, const char *glob);

/* Whether one of the properties is there, and is neither false nor 0. */
bool ws__property_is_set(const ws_tiled_properties *properties, const ws_globs *globs);

/* The same, but 0 counts, since it may be the number of a key. */
bool ws__object_is_skipped(const ws_tiled_object *object, const ws_globs *skip_if);

bool ws__object_is_chosen(const ws_object_choice *choice, const ws_tiled_layer *layer,
                          const ws_tiled_object *object);

#endif
