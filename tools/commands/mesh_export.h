/* The part of export that writes OBJ and GLB files. */
#ifndef COMMANDS_MESH_EXPORT_H
#define COMMANDS_MESH_EXPORT_H

#include "tools/cli/session.h"

typedef enum export_type {
    EXPORT_KIT,
    EXPORT_OBJ,
    EXPORT_GLB
} export_type;

/* Call it before the world is open. For a kit file, it refuses the options of meshes. */
ws_status mesh_export_check(session *current, export_type type);

/* Writes the report's `exported` map and bounds, and notes there what it wrote. */
ws_status mesh_export_save(session *current, export_type type);

#endif
