/* The names that many games use, which stand in where the rules say nothing. */
#ifndef WS_TILED_USUAL_H
#define WS_TILED_USUAL_H

#include "partition/import/tiled/document.h"
#include "partition/rules/tiled_settings.h"

ws_collision_rule ws__usual_collision(void);
bool ws__is_usual_entrance(const ws_tiled_object *object);

bool ws__is_usual_warp(const ws_tiled_object *object);

/* A rule for this warp alone, if its properties plainly name a map, an x and a y. It takes them for tiles. */
bool ws__usual_warp_rule(const ws_tiled_object *object, ws_warp_rule *rule);

#endif
