/* The rules: reading a rules file, and resolving what holds for one map. */
#ifndef WS_RULES_H
#define WS_RULES_H

#include "partition/cell.h"
#include "partition/kinds.h"
#include "partition/places.h"
#include "partition/rules/budget_settings.h"
#include "partition/rules/doom_settings.h"
#include "partition/rules/heightmap_settings.h"
#include "partition/rules/ldtk_settings.h"
#include "partition/rules/mesh_settings.h"
#include "partition/rules/tiled_settings.h"
#include "partition/rules/vox_settings.h"

enum {
    WS_MAX_CAMERA_RANGE = 1024
};

/* What a module asks of the budgets. */
typedef struct ws_heft {
    uint64_t cost;   /* of drawing one placement */
    uint64_t memory; /* bytes, however often it is placed */
    bool has_cost, has_memory;
} ws_heft;

typedef struct ws_heft_rule {
    const char *pattern;
    ws_heft heft;
} ws_heft_rule;

typedef struct ws_module {
    const char *id;
    ws_traits traits; /* traits.key is 0: only a world can number `key` */
    const char *key;  /* what it requires, or NULL */
    ws_heft heft;     /* what it says itself: see ws__rules_heft */
    uint8_t color[3];
    bool has_color; /* it is not just the default */
} ws_module;

/* A tileset: the modules from PREFIX0 to PREFIX(count - 1) exist, whether or not the rules list them. */
typedef struct ws_module_series {
    const char *prefix;
    uint32_t count; /* 0 if the source does not say */
} ws_module_series;

typedef enum ws_camera_rule {
    WS_CAMERA_OFF,
    WS_CAMERA_COLUMN,
    WS_CAMERA_SIGHTLINE
} ws_camera_rule;

typedef struct ws_camera {
    ws_camera_rule rule;
    int32_t dx, dy; /* -1 to 1, not both 0 */
    int32_t rise;   /* height units a tile, 0 or more */
    uint32_t range; /* tiles; 0, under the column rule only, is to the end of the map */
} ws_camera;

typedef struct ws_agent {
    uint32_t neighbours;               /* 4 or 8 */
    int32_t step_up, max_drop, height; /* height units, 0 or more */
} ws_agent;

typedef struct ws_legend_entry {
    const char *symbol;
    const char *module; /* NULL: an absent tile */
} ws_legend_entry;

/* Everything that holds for one map, with all defaults filled in. */
typedef struct ws_rules {
    WS_LIST(ws_module) modules;      /* sorted by id, as strcmp does */
    WS_LIST(ws_legend_entry) legend; /* sorted by symbol */
    WS_LIST(ws_module_series) series;
    WS_LIST(const char *) undefined; /* ids in "modules" that no layer gives "walkable" */
    WS_LIST(ws_heft_rule) weights;   /* in the order given */
    uint32_t max_occlusion_cap;
    uint32_t min_reuse_permille;
    uint32_t reuse_window;
    uint64_t min_pocket_tiles;  /* 1 or more */
    uint64_t min_cavity_volume; /* 0 is off */
    int32_t tile_w, tile_h;
    ws_camera camera;
    ws_agent agent;
    ws_view_settings view;
    ws_streaming_settings streaming;
    ws_severities severities;
    bool fits_agent; /* the reader's defaults say "fitsAgent": what it stores depends on the agent */
    ws_globs optional_markers; /* kinds that need not be reached */
    ws_doom_settings doom;
    ws_vox_settings vox;
    ws_tiled_settings tiled;
    ws_ldtk_settings ldtk;
    ws_mesh_settings mesh;
    ws_heightmap_settings heightmap;
    int32_t grid_w, grid_h;        /* 0 if not given */
    const char *project_json;      /* JSON text, or NULL */
    const char *spec_version_json; /* JSON text, or NULL */
    const char *reader_settings;   /* canonical JSON of what readers go by: a change needs a new import */
} ws_rules;

typedef struct ws_rules_file {
    const char *json; /* checked and compact, without scenes, markers and links: what a world stores */
    ws_places places; /* with the rows of the CSV files that it names */
    bool has_scenes;
} ws_rules_file;

/* Reads and checks a rules file; unknown keys get warnings. All of `file` lives in `arena`. */
ws_status ws__rules_read(const char *path, const ws_observer *observer, ws_arena *arena, ws_rules_file *file,
                         ws_error *error);

/* Lays `rules_json` over a reader's `defaults_json`, each with its overrides for maps that match `map`.
   Either may be NULL. Modules of one id merge key by key. All of `rules` lives in `arena`. */
ws_status ws__rules_resolve(const char *defaults_json, const char *rules_json, const char *map,
                            ws_arena *arena, ws_rules *rules, ws_error *error);

/* The severities at the top level of `rules_json`, which may be NULL. */
ws_status ws__rules_severities(const char *rules_json, ws_severities *severities, ws_error *error);

/* NULL if the rules define no such module. One that never says whether it is walkable is not defined, unless
   it is of a series. Those of a series that are not listed all give one plain walkable module, which is not
   among `rules->modules` and whose id is NULL. */
const ws_module *ws__rules_module(const ws_rules *rules, const char *id);

bool ws__heft_rule_matches(const ws_heft_rule *rule, const char *id);

/* What the module says itself, and for the rest the last of the "weights" that matches its id. */
ws_heft ws__rules_heft(const ws_rules *rules, const ws_module *module, const char *id);

/* NULL if the legend lacks the symbol. Colours are in lower case. */
const ws_legend_entry *ws__rules_legend(const ws_rules *rules, const char *symbol);

/* "off", "column" or "sightline". */
const char *ws__camera_rule_name(ws_camera_rule rule);

#endif
