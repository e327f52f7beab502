/* Entities as markers, links and locked doors. */
#ifndef WS_LDTK_ENTITIES_H
#define WS_LDTK_ENTITIES_H

#include "partition/import/ldtk/level.h"

/* What the rules say when they are silent. */
#define WS_USUAL_LDTK_ENTRANCES "Player", "PlayerStart"
#define WS_USUAL_LDTK_WARPS "Teleport", "Teleporter"

typedef struct ws_entity_place {
    const char *iid;
    ws_spot spot;
} ws_entity_place;

typedef struct ws_open_link {
    const char *target; /* the iid of an entity that may not have been read yet */
    ws_link link;
} ws_open_link;

/* The references of one project. All zero is a start; free the arena afterwards. */
typedef struct ws_references {
    ws_arena arena;
    WS_LIST(ws_entity_place) places;
    WS_LIST(ws_open_link) links;
} ws_references;

/* Puts the markers of a level whose tiles are laid, adds its doors to the plane, and notes its links. */
ws_status ws__ldtk_read_entities(ws_ldtk_map *map, const ws_laid_level *laid, ws_references *references);

/* Once every level has been read. */
ws_status ws__ldtk_put_links(const ws_source *source, ws_references *references);

#endif
