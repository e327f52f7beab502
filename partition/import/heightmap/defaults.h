/* The rules that a heightmap brings: an agent, a camera and a least pocket that suit its scale and size. */
#ifndef WS_HEIGHTMAP_DEFAULTS_H
#define WS_HEIGHTMAP_DEFAULTS_H

#include "partition/import/heightmap/heightmap.h"

/* Sets the source's defaults_json, and warns of what had to be guessed. Leaves the map at its first row. */
ws_status ws__heightmap_defaults(ws_heightmap *map, ws_source *source);

/* The lowest sample that is not under water. */
int32_t ws__lowest_dry_sample(const ws_heightmap *map);

#endif
