/* One map from mesh files. */
#ifndef WS_MESH_MAP_H
#define WS_MESH_MAP_H

#include "partition/import/makers.h"
#include "partition/import/source.h"

/* The first of `files` is the map's source; the list gains what they draw on. */
ws_status ws__read_mesh_map(ws_source *source, const char *id, ws_file_list *files);

#endif
