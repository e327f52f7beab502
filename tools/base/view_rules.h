/* The settings that a view is taken with, for reports and pictures to state. */
#ifndef BASE_VIEW_RULES_H
#define BASE_VIEW_RULES_H

#include "worldscan.h"

/* The map's rules, with the options' settings in their place. `options` may be NULL. */
ws_status views_rules(ws_snapshot *snapshot, const ws_map *map, const ws_view_options *options,
                      ws_map_rules *rules, ws_error *error);

#endif
