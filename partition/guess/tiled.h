/* What the Tiled maps of a project hold, apart from their tiles, and the guesses that are made from it. */
#ifndef WS_GUESS_TILED_H
#define WS_GUESS_TILED_H

#include "partition/guess/tally.h"
#include "partition/import/tiled/destination.h"

typedef struct ws_seen_map {
    const char *name, *path;
    ws_box bounds;              /* tiles */
    ws_pixel scale;             /* pixels a tile */
    WS_LIST(ws_point) arrivals; /* where warps and entrances put players */
} ws_seen_map;

typedef struct ws_seen_object {
    ws_tiled_object object; /* only its name, type and properties */
    const char *map, *layer;
    ws_point foot;
} ws_seen_object;

typedef struct ws_tiled_guess {
    ws_guess *guess;
    ws_tiled_library library;
    cJSON *section;
    WS_LIST(ws_seen_map) maps; /* by name */
    WS_LIST(ws_seen_object) objects;
    ws_tally tile_layers, object_layers, types, tile_properties, shaped_tilesets;
    ws_tally hidden_layers;
} ws_tiled_guess;

ws_status ws__tiled_gather(ws_tiled_guess *tiled);

/* NULL if the project has no such map. */
ws_seen_map *ws__seen_map(const ws_tiled_guess *tiled, const char *name);

/* Warps and entrances come first: where players arrive tells which tiles are walkable. */
void ws__guess_warps(ws_tiled_guess *tiled);
ws_status ws__guess_collision(ws_tiled_guess *tiled);

/* Adds to the rule of a collision layer which of its tiles are walkable. */
ws_status ws__guess_walkable_tiles(ws_tiled_guess *tiled, const char *layer, cJSON *rule);

/* Counts the templates, such as "goto {map},{x},{y}", that the object's properties fit, as
 * "PROPERTY\nTEMPLATE". */
void ws__tally_templates(ws_tiled_guess *tiled, const ws_tiled_object *object, ws_tally *templates);

/* Whether text, as a destination, is the name or file of one of the maps. */
bool ws__names_a_map(const ws_tiled_guess *tiled, const char *text);

#endif
