/* Names of layers, types, properties and files: their order, and matching patterns in any letter case. */
#ifndef WS_TEXT_NAMES_H
#define WS_TEXT_NAMES_H

#include "partition/base/list.h"

typedef WS_LIST(const char *) ws_globs;

bool ws__name_matches(const char *glob, const char *name);
bool ws__any_matches(const ws_globs *globs, const char *name);

/* The same for globs that end with NULL. */
bool ws__sounds_like(const char *name, const char *const *globs);

/* Orders items of type const char *, as strcmp does. */
int ws__by_text(const void *a, const void *b);

/* As rules spell them, in the order of ws_side; then NULL. */
extern const char *const ws__side_names[];

#endif
