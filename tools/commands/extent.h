/* The part of a map that a command works on. */
#ifndef COMMANDS_EXTENT_H
#define COMMANDS_EXTENT_H

#include "tools/cli/session.h"

/* Checks --box and --source-units, before any world is opened. */
ws_status extent_check(const arguments *args, ws_error *error);

/* --box in tiles. It may reach beyond the map. */
ws_status extent_given(session *current, const ws_map *map, ws_box *box);

/* The same as the place of a query, where --box may have heights. */
ws_status extent_given_with_heights(session *current, const ws_map *map, ws_query *query);

/* With no tile in both, x0 > x1 or y0 > y1. */
ws_box extent_overlap(ws_box a, ws_box b);

/* The map's tiles in --box, or all of them. With none there, x0 > x1 or y0 > y1. */
ws_status extent_find(session *current, const ws_map *map, ws_box *extent);

/* Fails if the extent has no tiles. */
ws_status extent_require_tiles(session *current, const ws_map *map, ws_box extent);

#endif
