/* The "ldtk" section of the rules: which IntGrid values block, and what the entities stand for. */
#ifndef WS_RULES_LDTK_SETTINGS_H
#define WS_RULES_LDTK_SETTINGS_H

#include "partition/rules/tiled_settings.h"

typedef struct ws_int_grid_rule {
    const char *layer;         /* a pattern */
    WS_LIST(uint32_t) numbers; /* the values that block, unless `lists_walkable` */
    ws_globs names;            /* the same by identifier */
    bool says_values;          /* otherwise every value but 0 blocks */
    bool lists_walkable;
} ws_int_grid_rule;

typedef enum ws_entity_role {
    WS_ENTITY_IGNORED,
    WS_ENTITY_MARKER,
    WS_ENTITY_WARP,
    WS_ENTITY_DOOR,
    WS_ENTITY_ROLES
} ws_entity_role;

typedef struct ws_entity_rule {
    ws_globs types;
    const char *kind;  /* of a marker; NULL: as if no rule named the entity */
    int32_t reach;     /* of a marker; -1 likewise */
    const char *field; /* of a warp: its reference to another entity */
    bool two_way;
    ws_key_rule key; /* that a marker grants, or that a warp or door requires */
} ws_entity_rule;

typedef struct ws_ldtk_settings {
    bool says_collision, says[WS_ENTITY_ROLES];
    bool project_names; /* the ids of maps start with the name of their project */
    WS_LIST(ws_int_grid_rule) collision;
    WS_LIST(ws_entity_rule) entities[WS_ENTITY_ROLES];
} ws_ldtk_settings;

#endif
