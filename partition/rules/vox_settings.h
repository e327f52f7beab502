/* The "vox" section of the rules: which nodes of a MagicaVoxel scene count, and which are markers. */
#ifndef WS_RULES_VOX_SETTINGS_H
#define WS_RULES_VOX_SETTINGS_H

#include "partition/text/names.h"

typedef struct ws_vox_marker_rule {
    ws_globs names;
    const char *kind, *grants; /* `grants` may be NULL */
    int32_t reach;
    bool solid; /* the node's voxels stay in the map */
} ws_vox_marker_rule;

typedef struct ws_vox_settings {
    bool include_hidden;
    bool says_markers; /* otherwise the reader looks for the usual names */
    ws_globs ignore;   /* nodes and layers */
    WS_LIST(ws_vox_marker_rule) markers;
} ws_vox_settings;

#endif
