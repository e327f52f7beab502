/* The "tiled" section of the rules: how a game spells collision, warps and markers in its maps. */
#ifndef WS_RULES_TILED_SETTINGS_H
#define WS_RULES_TILED_SETTINGS_H

#include "partition/base/list.h"
#include "partition/text/names.h"

enum {
    WS_MAX_HEIGHT_RULES = 255
};

typedef struct ws_collision_rule {
    ws_globs layers;
    WS_LIST(uint32_t) tiles; /* ids within their tileset: the walkable ones, unless `tiles_block` */
    bool tiles_block, empty_blocks;
    ws_globs objects, skip_if;
    ws_globs properties;
    bool shapes;
    ws_globs within; /* the layers in which `properties` and `shapes` count; none: all */
} ws_collision_rule;

/* An object is chosen if each list that is not empty has a match, and it has no property of `skip_if`. */
typedef struct ws_object_choice {
    ws_globs types, names, layers, skip_if;
} ws_object_choice;

/* The name of a key: the value of an object's property, or else `fixed`. Either may be NULL. */
typedef struct ws_key_rule {
    const char *fixed, *property;
} ws_key_rule;

typedef struct ws_warp_rule {
    ws_object_choice choice;
    const char *map, *x, *y;     /* properties; `map` may be NULL, and all are if there is a `form` */
    const char *property, *form; /* the properties that spell a destination, and how: "goto {map},{x},{y}" */
    bool in_pixels, two_way;
    ws_key_rule key;
} ws_warp_rule;

typedef struct ws_marker_rule {
    ws_object_choice choice;
    const char *kind; /* NULL: the object's type */
    int32_t reach;
    ws_key_rule grants;
} ws_marker_rule;

typedef struct ws_height_rule {
    const char *layers; /* a pattern */
    int32_t height;
} ws_height_rule;

typedef struct ws_tiled_settings {
    bool says_collision, says_warps, says_markers; /* otherwise the reader looks for the usual names */
    bool skip;
    WS_LIST(ws_collision_rule) collision;
    WS_LIST(ws_warp_rule) warps;
    WS_LIST(ws_marker_rule) markers;
    WS_LIST(ws_height_rule) heights; /* lowest first */
} ws_tiled_settings;

#endif
