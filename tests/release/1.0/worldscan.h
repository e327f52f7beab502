/*
 * libworldscan: cuts game maps into cells, and audits their reachability, occlusion, kit reuse and budgets.
 *
 *     ws_world_open -> ws_import -> ws_scan -> ws_snapshot_open -> ws_snapshot_findings
 *     ws_world_open -> ws_stream_open -> (ws_stream_set_source -> ws_stream_update), once a frame
 *
 * Conventions:
 * - Coordinates are tiles: x right, y down, z up in whole height units. Boxes are inclusive.
 * - Strings are UTF-8. The library never prints, exits or touches signals.
 * - A call that can fail returns a ws_status and, unless `error` is NULL, says there what went wrong.
 * - A struct that you fill starts with its size. Begin with its WS_..._INIT macro, in C or C++, or else with
 *   its ..._init function and the struct's size. Fields are then 0, unless their comment gives a default.
 * - A struct that the library hands out by pointer may gain fields at its end, and an enum may gain values.
 *   Only ws_error, ws_point, ws_box, ws_transform, ws_barrier and ws_slab never grow.
 * - A world and its snapshot belong to one thread at a time. Callbacks run on the calling thread.
 *
 * A program that was written or built against any version 1.x works with every later one.
 */
#ifndef WORLDSCAN_H
#define WORLDSCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of this header. */
#define WS_VERSION_MAJOR 1
#define WS_VERSION_MINOR 0
#define WS_VERSION_PATCH 0

/* Enums have 32 bits, so that they can hold the values of later versions. */
#ifdef __cplusplus
#define WS_32_BITS : uint32_t
#define WS_DEFAULTS(type) ws_defaults(type##_init)
template <typename Struct> inline Struct ws_defaults(Struct *(*init)(Struct *, size_t))
{
    Struct made;
    init(&made, sizeof made);
    return made;
}
extern "C" {
#else
#define WS_32_BITS
#define WS_DEFAULTS(type) (*type##_init(&(type){0}, sizeof(type)))
#endif

#if defined(__GNUC__)
#define WS_API __attribute__((visibility("default")))
#else
#define WS_API
#endif

/* Of the library that is running, such as "1.0.0". */
WS_API const char *ws_version(void);

/* ---- Errors, warnings and progress ---- */

typedef enum ws_status WS_32_BITS {
    WS_OK = 0,
    WS_BAD_INPUT = 1,   /* an argument, source, rules file or world file that cannot be used */
    WS_DAMAGED = 2,     /* the world file fails a checksum or is cut short */
    WS_BUSY = 3,        /* another process is writing the world */
    WS_IO_FAILED = 4,   /* the disk is full, or a read or write failed */
    WS_NO_MEMORY = 5,   /* an allocation failed */
    WS_INTERRUPTED = 6, /* the observer's progress callback asked to stop */
    WS_NOT_SCANNED = 7, /* results were asked of a world that has none */
    WS_BAD_PART = 8     /* the parts of a merge do not make one whole scan of the world */
} ws_status;
typedef char ws_cannot_be_used_with_short_enums[sizeof(ws_status) == 4 ? 1 : -1];

typedef struct ws_error {
    ws_status status;
    char message[1020]; /* the file, the place, the cause and the remedy */
} ws_error;

typedef struct ws_progress {
    /* "waiting", "import", "edit", "scan", "merge", "verdicts", "stream", "replay", "view" or "verify" */
    const char *stage;
    const char *unit; /* what `done` counts: "tiles" */
    uint64_t done;
    uint64_t total; /* 0 while unknown */
} ws_progress;

typedef struct ws_observer {
    size_t size;
    void *context;
    void (*warn)(void *context, const char *message);             /* may be NULL */
    bool (*progress)(void *context, const ws_progress *progress); /* may be NULL; false stops the work */
} ws_observer;
WS_API ws_observer *ws_observer_init(ws_observer *memory, size_t size);
#define WS_OBSERVER_INIT WS_DEFAULTS(ws_observer)

/* Reads a size as the rules and the program write it: "4096", "512K", "1.5 GiB". K is 1,024. False if the
 * text is none, or is over 2^53 bytes. */
WS_API bool ws_parse_size(const char *text, uint64_t *bytes);

/* ---- The grid ---- */

typedef struct ws_point {
    int32_t x, y, z;
} ws_point;

typedef struct ws_box {
    int32_t x0, y0, x1, y1;
} ws_box;

/* The cell, on either axis, that holds tile coordinate `tile`. The side is a power of two. */
WS_API int32_t ws_cell_of(int32_t tile, uint32_t cell_side);

/* The isometric projection of tile (x, y), in pixels, for tiles of tile_w by tile_h pixels. */
WS_API void ws_to_isometric(int32_t x, int32_t y, int32_t tile_w, int32_t tile_h, int64_t screen[2]);

/* From tiles to the units and axes of a map's source: origin + x * x_axis + y * y_axis + z * z_axis. The
   origin is the corner of tile (0, 0), and the axes are at right angles. */
typedef struct ws_transform {
    double origin[3], x_axis[3], y_axis[3], z_axis[3];
} ws_transform;

/* Whether the source's units are tiles. */
WS_API bool ws_transform_is_identity(const ws_transform *transform);

/* The centre of a tile at height at.z or, under the identity, `at` itself. */
WS_API void ws_to_source(const ws_transform *transform, ws_point at, double source[3]);

/* The tile that holds a place, and its height, rounded up. With a `count` of 2 in place of 3, `source` lacks
   its upward coordinate, and at->z is INT32_MAX. */
WS_API ws_status ws_from_source(const ws_transform *transform, const double *source, size_t count,
                                ws_point *at, ws_error *error);

/* ---- Worlds ---- */

typedef struct ws_world ws_world;

typedef enum ws_open_mode WS_32_BITS {
    WS_OPEN_READ = 0,     /* needs no write access, to the file or its folder */
    WS_OPEN_WRITE = 1,    /* the file must exist */
    WS_OPEN_CREATE = 2,   /* makes the file if it is missing, and removes it again if nothing is imported */
    WS_OPEN_UNTOUCHED = 3 /* reads, and neither tidies up after a crash nor makes a file beside it */
} ws_open_mode;

/* A NULL path with WS_OPEN_CREATE gives a temporary world that ws_world_close deletes.
   `observer` may be NULL; it is copied. */
WS_API ws_status ws_world_open(const char *path, ws_open_mode mode, const ws_observer *observer,
                               ws_world **world, ws_error *error);

/* Close the world's snapshot first. NULL is ignored. */
WS_API void ws_world_close(ws_world *world);

/* What a call did. ws_import, ws_generate and ws_scan each set only their own fields, so one struct can
   follow an import and then a scan. */
typedef struct ws_work {
    size_t size;
    uint64_t cells_total;      /* all: cells in the world afterwards */
    uint64_t maps_imported;    /* import */
    uint64_t cells_written;    /* import: new or changed */
    uint64_t cells_deleted;    /* import */
    uint64_t cells_decoded;    /* scan: distinct cells whose tiles were read, halos too */
    uint64_t cells_labelled;   /* scan: cells whose regions were worked out again */
    uint32_t threads;          /* scan */
    const char *simd;          /* scan: "avx2" or "off" */
    uint64_t cells_rasterized; /* import: cells of meshes that were made from triangles, and not kept */
    uint64_t samples_viewed;   /* scan: samples of the view budget that were worked out again */
} ws_work;
WS_API ws_work *ws_work_init(ws_work *memory, size_t size);
#define WS_WORK_INIT WS_DEFAULTS(ws_work)

typedef struct ws_import_options {
    size_t size;
    const char *const *sources; /* paths of files or folders */
    size_t source_count;
    const char *rules_path; /* NULL keeps the world's rules */
    const char *format;     /* such as "kit", "png", "tiled" or "ldtk"; NULL tells it from the file */
    uint32_t cell_side;     /* a power of two from 4 to 256; 0 keeps the world's, or is 256 in a new one */
    uint32_t threads;       /* that rasterise meshes, up to 256; 0 is one for each processor */
} ws_import_options;
WS_API ws_import_options *ws_import_options_init(ws_import_options *memory, size_t size);
#define WS_IMPORT_OPTIONS_INIT WS_DEFAULTS(ws_import_options)

/* Replaces the maps that came from the same sources, and leaves other maps alone. All or nothing.
   `work` may be NULL. */
WS_API ws_status ws_import(ws_world *world, const ws_import_options *options, ws_work *work, ws_error *error);

/* The format that a file's extension stands for. NULL for a file that the import of a folder passes over. */
WS_API const char *ws_format_of_name(const char *path);

typedef struct ws_generate_options {
    size_t size;
    const char *kind;       /* the map's id too: "noise", "maze", "checkerboard", or by default "terrain" */
    uint32_t side;          /* tiles, 1 to 16,777,216; default 1,024 */
    uint32_t cell_side;     /* as for ws_import */
    uint64_t seed;          /* the same seed gives the same map on every machine; default 1 */
    const char *rules_path; /* NULL keeps the world's rules */
} ws_generate_options;
WS_API ws_generate_options *ws_generate_options_init(ws_generate_options *memory, size_t size);
#define WS_GENERATE_OPTIONS_INIT WS_DEFAULTS(ws_generate_options)

/* Imports a made-up square map to try things on. */
WS_API ws_status ws_generate(ws_world *world, const ws_generate_options *options, ws_work *work,
                             ws_error *error);

typedef struct ws_scan_options {
    size_t size;
    bool full;              /* ignore stored results */
    const char *rules_path; /* replaces the stored rules; NULL keeps them */
    uint32_t threads;       /* 1 to 256, the calling thread included; 0 is one for each processor */
    const char *label;      /* names this scan in the history, such as a build number; may be NULL */
} ws_scan_options;
WS_API ws_scan_options *ws_scan_options_init(ws_scan_options *memory, size_t size);
#define WS_SCAN_OPTIONS_INIT WS_DEFAULTS(ws_scan_options)

/* Brings the stored results up to date. A scan that stops early keeps its work and the former results.
   WORLDSCAN_SIMD=off in the environment selects the portable code. `options` and `work` may be NULL. */
WS_API ws_status ws_scan(ws_world *world, const ws_scan_options *options, ws_work *work, ws_error *error);

/* ---- One scan on many machines ---- */

/* Takes the next bytes of a file; false makes the call fail with WS_IO_FAILED. */
typedef bool (*ws_output)(void *context, const void *bytes, size_t size);

#define WS_MOST_SHARDS 1000000

typedef struct ws_shard_options {
    size_t size;
    uint32_t index;   /* from 0 */
    uint32_t count;   /* 1 (the default) to WS_MOST_SHARDS */
    uint32_t threads; /* as for ws_scan */
    bool full;        /* copy none of the world's stored work */
} ws_shard_options;
WS_API ws_shard_options *ws_shard_options_init(ws_shard_options *memory, size_t size);
#define WS_SHARD_OPTIONS_INIT WS_DEFAULTS(ws_shard_options)

/* Scans one share of the world's cells and gives its part to `output`. It only reads the world, which is best
   opened with WS_OPEN_UNTOUCHED. `work` may be NULL; its `cells_total` is the share's. */
WS_API ws_status ws_scan_shard(ws_world *world, const ws_shard_options *options, ws_output output,
                               void *context, ws_work *work, ws_error *error);

/* ws_scan, with the work of shards. `paths` name their parts, or folders, which stand for their files *.part.
   WS_BAD_PART names all that are not sound, and leaves the world as it was. `rules_path` must be NULL. */
WS_API ws_status ws_merge(ws_world *world, const char *const *paths, size_t path_count,
                          const ws_scan_options *options, ws_work *work, ws_error *error);

typedef enum ws_part_state WS_32_BITS {
    WS_PART_SOUND = 0,
    WS_PART_MISSING = 1,
    WS_PART_UNREADABLE = 2,
    WS_PART_NOT_PART = 3,
    WS_PART_CUT_SHORT = 4,
    WS_PART_DAMAGED = 5,
    WS_PART_DOUBLED = 6,       /* another file is the same shard's, and counts as sound */
    WS_PART_OTHER_COUNT = 7,   /* of shards, than a whole set has, or else most parts */
    WS_PART_OTHER_VERSION = 8, /* of this library */
    WS_PART_OTHER_CONTENT = 9,
    WS_PART_OTHER_RULES = 10, /* or markers, or links */
    WS_PART_OTHER_IMPORT = 11 /* the same content and rules, but numbered or packed otherwise */
} ws_part_state;

/* "sound", "cutShort" and so on; NULL past the last. */
WS_API const char *ws_part_state_name(ws_part_state state);

typedef struct ws_part {
    const char *path; /* NULL for a shard that no file claims to be */
    ws_part_state state;
    uint32_t index, count; /* of its shard; `count` is 0 if the file does not say */
    const char *message;   /* the state in words, with its remedy */
} ws_part;

/* False stops the visits. */
typedef bool (*ws_part_visitor)(void *context, const ws_part *part);

/* Checks parts as ws_merge does, and only reads the world. With WS_OK or WS_BAD_PART, `visit`, unless NULL,
   has had each of them in the order of their shards. */
WS_API ws_status ws_check_parts(ws_world *world, const char *const *paths, size_t path_count,
                                ws_part_visitor visit, void *context, ws_error *error);

/* ---- What-if edits ---- */

typedef enum ws_shape WS_32_BITS {
    WS_SHAPE_BOX = 0,    /* `box`, and with `has_z` the heights `z0` to `z1` */
    WS_SHAPE_SPHERE = 1, /* all within `radius` of `centre`, by straight-line distance */
    WS_SHAPE_FILL = 2, /* the surfaces of one module and storey that are 4-connected to the one at `centre` */
    WS_SHAPE_POINT = 3 /* the surface that a marker at `centre` means; to add or carve, that voxel */
} ws_shape;

/* Voxel (x, y, z) is the part of a tile's column from z up to z + 1. A fill can only paint. */
typedef enum ws_operation WS_32_BITS {
    WS_OPERATION_PAINT = 0, /* the spans of the surfaces in the shape become the module. A box without heights
                     takes each tile's highest surface, and makes absent tiles, at floor 0. */
    WS_OPERATION_ADD = 1,   /* the voxels in the shape become solid, of the module. A box needs heights. */
    WS_OPERATION_CARVE = 2  /* they become air. A box without heights removes whole tiles. */
} ws_operation;

typedef struct ws_edit_options {
    size_t size;
    const char *map;    /* NULL is the world's only map */
    const char *module; /* the map's rules must define it; NULL to carve */
    ws_shape shape;
    ws_box box;
    ws_point centre;
    uint32_t radius;    /* tiles */
    uint64_t max_tiles; /* an edit that would cover more is refused, and changes nothing; default 2^24 */
    ws_operation operation;
    bool has_z;     /* a box has heights; a fill starts where a marker at `centre` lies, not at the top */
    int32_t z0, z1; /* height units, both included */
} ws_edit_options;
WS_API ws_edit_options *ws_edit_options_init(ws_edit_options *memory, size_t size);
#define WS_EDIT_OPTIONS_INIT WS_DEFAULTS(ws_edit_options)

/* An entry of the world's journal of edits. */
typedef struct ws_edit_record {
    uint64_t number;                /* from 1, in the order made */
    const ws_edit_options *options; /* its `size` is the library's, so set that of a copy */
    bool undone;                    /* ws_redo can bring it back */
    bool skipped;                   /* it no longer applies to what was last imported */
    uint64_t tiles_changed;         /* surfaces painted, or columns added to or carved */
    uint64_t cells_changed;
} ws_edit_record;

/* Each takes effect at once and for good, and leaves the results stale until the next ws_scan, which redoes
   only what changed. Imports replay the edits over the new content. A new edit forgets those undone.
   `record`, unless NULL, gets the edit concerned, valid until the next call on the world. With nothing to
   undo or redo, the status is WS_BAD_INPUT. An edit that no longer applies is redone as `skipped`. */
WS_API ws_status ws_edit(ws_world *world, const ws_edit_options *options, const ws_edit_record **record,
                         ws_error *error);
WS_API ws_status ws_undo(ws_world *world, const ws_edit_record **record, ws_error *error);
WS_API ws_status ws_redo(ws_world *world, const ws_edit_record **record, ws_error *error);

/* ---- Reading a world ---- */

/* In the order in which a map's violations are listed. */
typedef enum ws_kind WS_32_BITS {
    WS_KIND_OCCLUSION = 0,
    WS_KIND_UNREACHABLE = 1,
    WS_KIND_REUSE = 2,
    WS_KIND_TRAP = 3,
    WS_KIND_MARKER = 4,
    WS_KIND_LINK = 5,
    WS_KIND_CAVITY = 6,
    WS_KIND_VIEW = 7,
    WS_KIND_STREAMING = 8
} ws_kind;

/* Room for the kinds of later versions: the length of arrays that a ws_kind indexes. */
#define WS_KIND_LIMIT 32

/* "occlusion", "unreachable" and so on; NULL past the last kind. */
WS_API const char *ws_kind_name(ws_kind kind);

/* The kind's word among a map's violations: its name, but "reachability" for WS_KIND_UNREACHABLE. */
WS_API const char *ws_kind_violation(ws_kind kind);

/* What a budget limits. */
typedef enum ws_measure WS_32_BITS {
    WS_MEASURE_PLANES = 0, /* distinct floors and ceilings in view */
    WS_MEASURE_COST = 1,   /* of the modules in view */
    WS_MEASURE_MEMORY = 2  /* bytes, of the modules in the cells that a source can want */
} ws_measure;

/* Room for the measures of later versions: the length of arrays that a ws_measure indexes. */
#define WS_MEASURE_LIMIT 8

/* "planes", "cost" or "memory"; NULL past the last. */
WS_API const char *ws_measure_name(ws_measure measure);

/* The rules give one for each kind on each map. A kind that they turn off has no findings. */
typedef enum ws_severity WS_32_BITS {
    WS_SEVERITY_ERROR = 0,
    WS_SEVERITY_WARNING = 1 /* never fails the gate */
} ws_severity;

/* How a finding compares with the baseline. Without one, it is new or waived. */
typedef enum ws_standing WS_32_BITS {
    WS_STANDING_NEW = 0,
    WS_STANDING_WORSENED = 1, /* it has more tiles than its matches together, or is further over a budget */
    WS_STANDING_UNCHANGED = 2,
    WS_STANDING_FIXED = 3, /* only the baseline has it */
    WS_STANDING_WAIVED = 4
} ws_standing;

#define WS_STANDING_LIMIT 8

/* "error" or "warning"; "new", "worsened" and so on. NULL past the last. */
WS_API const char *ws_severity_name(ws_severity severity);
WS_API const char *ws_standing_name(ws_standing standing);

/* One consistent state of a world, whatever other processes write meanwhile. Everything that it hands out
   lives until it is closed, except what a visitor is given, which lives for that call. */
typedef struct ws_snapshot ws_snapshot;

/* A world has one snapshot at a time, and cannot be changed through `world` while it is open. */
WS_API ws_status ws_snapshot_open(ws_world *world, ws_snapshot **snapshot, ws_error *error);
WS_API void ws_snapshot_close(ws_snapshot *snapshot);

typedef struct ws_world_info {
    uint32_t format_version;
    uint32_t cell_side;
    uint64_t map_count;
    uint64_t cell_count;
    uint64_t marker_count;
    uint64_t link_count;
    uint64_t file_bytes;
    bool scanned;             /* a scan has finished at least once */
    bool stale;               /* content or rules have changed since then */
    bool starts_from_largest; /* that scan found no entrance, so each map's largest region was the start */
    uint64_t finding_counts[WS_KIND_LIMIT];
} ws_world_info;

WS_API const ws_world_info *ws_snapshot_info(const ws_snapshot *snapshot);

typedef enum ws_answer WS_32_BITS {
    WS_ANSWER_NO = 0,
    WS_ANSWER_YES = 1,
    WS_ANSWER_UNKNOWN = 2
} ws_answer;

typedef struct ws_map {
    const char *id;
    const char *label;  /* a scene's "cn", or NULL */
    const char *source; /* the path of its file, relative to the world file */
    const char *format;
    ws_box bounds; /* of its tiles */
    uint64_t cell_count;
    const ws_transform *transform;
    bool has_heights; /* some tile is other than flat ground at height 0 */

    bool scanned; /* false for a map imported since the last scan: the figures below are then 0 */
    uint64_t placements;
    uint64_t distinct_modules;
    uint32_t reuse_permille;
    uint64_t max_occlusion;
    uint64_t occluded_tiles;
    uint64_t walkable_tiles;
    uint64_t reachable_tiles;
    uint64_t unreachable_tiles;
    uint64_t trapped_tiles;
    uint64_t regions;
    uint64_t pockets;
    ws_answer exit_reached;  /* WS_ANSWER_UNKNOWN if it has no exit marker */
    bool has_cavity_figures; /* the rules look for cavities */
    uint64_t cavities;       /* of minCavityVolume or more */
    uint64_t cavity_volume;  /* of those, in tiles times height units */
    uint64_t finding_counts[WS_KIND_LIMIT];
    uint32_t warning_kinds;              /* bits 1 << ws_kind: those whose findings here are warnings */
    uint32_t measures;                   /* bits 1 << ws_measure: those that had a budget */
    uint64_t greatest[WS_MEASURE_LIMIT]; /* of its reachable places */
    uint64_t view_samples;               /* that are reachable */
} ws_map;

/* Maps are in the order of their sources' paths, then of their place in the source. NULL past the last. */
WS_API const ws_map *ws_snapshot_map(const ws_snapshot *snapshot, uint64_t index);

/* The map with this id. A NULL id means the world's only map. The error lists the maps that there are. */
WS_API ws_status ws_snapshot_find_map(const ws_snapshot *snapshot, const char *id, const ws_map **map,
                                      ws_error *error);

/* The rules in force for one map, after defaults and overrides. */
typedef struct ws_map_rules {
    uint32_t max_occlusion_cap;
    uint32_t min_reuse_permille;
    uint32_t reuse_window;
    uint64_t min_pocket_tiles;
    int32_t tile_w, tile_h;  /* pixels */
    const char *camera_rule; /* "column", "sightline" or "off" */
    int32_t camera_toward[2];
    int32_t camera_rise;
    uint32_t camera_range; /* tiles; 0 is to the end of the map */
    uint32_t neighbours;
    int32_t step_up, max_drop, agent_height; /* height units */
    uint64_t min_cavity_volume;              /* 0 is off */
    int32_t grid_w, grid_h;                  /* 0 if the rules give no grid */
    const char *project_json;                /* the rules' "project" as JSON text, or NULL */
    const char *spec_version_json;           /* the rules' "specVersion" as JSON text, or NULL */
    uint64_t budgets[WS_MEASURE_LIMIT];      /* 0 is none */
    uint32_t view_stride;                    /* tiles between samples; each is in the middle of its square */
    uint32_t view_range, streaming_range;    /* tiles */
    uint32_t view_fov, view_vertical_fov;    /* degrees */
    int32_t eye_height;                      /* height units over the floor */
    bool doors_closed;                       /* in views */
} ws_map_rules;

WS_API ws_status ws_snapshot_rules(ws_snapshot *snapshot, const ws_map *map, const ws_map_rules **rules,
                                   ws_error *error);

typedef enum ws_place WS_32_BITS {
    WS_PLACE_ANYWHERE = 0,
    WS_PLACE_BOX = 1,   /* `box`; a point is a box of one tile */
    WS_PLACE_CIRCLE = 2 /* tiles within `radius` of `centre`, by straight-line distance */
} ws_place;

typedef struct ws_query {
    size_t size;
    const char *map; /* NULL is every map */
    ws_place place;
    ws_box box;
    int32_t centre[2];
    uint32_t radius;
    uint32_t kinds;      /* bits 1 << ws_kind; 0 is every kind. Cells and tiles: those with such a problem. */
    uint64_t limit;      /* 0 lists all, still in bounded memory */
    bool explain_all;    /* findings: give advice for each, however large the map and long the list */
    bool brief;          /* findings: give none, which spares reading tiles */
    uint32_t standings;  /* findings: bits 1 << ws_standing; 0 is all but the fixed */
    uint32_t severities; /* findings: bits 1 << ws_severity; 0 is both */
    /* With has_z: only tiles whose floor is from z0 to z1, and findings whose `at` is. Cells, and findings of
       occlusion and reuse, are of all storeys. */
    bool has_z;
    int32_t z0, z1;
} ws_query;
WS_API ws_query *ws_query_init(ws_query *memory, size_t size);
#define WS_QUERY_INIT WS_DEFAULTS(ws_query)

typedef struct ws_held {
    const char *kind; /* a marker's kind, or "link" */
    const char *name;
} ws_held;

/* Where heights forbid a move. */
typedef struct ws_barrier {
    const char *kind; /* "step", "drop" or "clearance"; NULL if there is none */
    ws_point at;      /* the surface that the move would lead onto */
    int64_t size;     /* height units */
    int32_t limit;    /* the agent's stepUp, maxDrop or height */
} ws_barrier;

/* What a look at the tiles round a pocket or a trap has shown. */
typedef struct ws_advice {
    uint64_t held_count;        /* markers and ends of links that lie in it */
    const ws_held *const *held; /* the first few, then NULL */

    /* Pockets: the cheapest way in. There may be none within a search's limits. */
    uint32_t tiles_to_open;  /* the fewest, or 0 */
    ws_point open_at;        /* the first of them, from the side that players are on */
    const char *missing_key; /* or NULL */
    ws_barrier barrier;      /* the worst on that way */

    /* Traps: where players fall in, and the whole of the trapped ground that this region is a part of. */
    bool has_entry;
    ws_point entry;
    ws_point whole_at; /* the same for all its regions */
    ws_box whole_bounds;
    uint64_t whole_tiles;
    const char *whole_message;
} ws_advice;

/* A module's part in an amount. */
typedef struct ws_module_share {
    const char *module;
    uint64_t amount;
    uint64_t placements; /* that are in view, or in the cells wanted */
} ws_module_share;

/* What one place asks of one budget. */
typedef struct ws_demand {
    ws_measure measure;
    uint64_t amount;
    uint64_t budget;  /* 0 is none */
    uint32_t heading; /* views: where it is that much, in degrees clockwise from north, which is y - 1 */
    const ws_module_share *const *heaviest; /* the first few, then NULL */
    const ws_module_share *const *rare; /* memory: the heaviest that only a few tiles pull in, then NULL */
} ws_demand;

typedef struct ws_finding {
    const char *id; /* made of the kind, the map and the place or name: the same at every cell size */
    ws_kind kind;
    const char *map;
    ws_point at;
    double source[3]; /* `at` as ws_to_source gives it */
    ws_box bounds;
    uint64_t tiles;
    const char *message;
    const char *file;        /* the map's, or the marker's or link's; from the working directory */
    uint64_t line;           /* in that file, from 1; 0 if unknown */
    const char *name;        /* a marker's or link's id, else NULL */
    const char *reason;      /* links: "missingMap", "outOfBounds", "blockedLanding" or "blockedTrigger" */
    uint64_t depth;          /* occlusion: the depth at `at` */
    uint32_t reuse_permille; /* reuse */
    uint64_t volume;         /* cavities: tiles times height units */
    bool in_reach;           /* links: a player can get to it */
    /* Pockets and traps, whose message then says the same. It takes reading tiles, so it is NULL in a stream,
       in stale results, and on a map of over 2,048² tiles for all but a listing's first few small ones. */
    const ws_advice *advice;
    ws_severity severity;
    ws_standing standing;      /* WS_STANDING_NEW until ws_snapshot_gate has judged it */
    uint64_t former_size;      /* of its matches in the baseline, together: tiles, or for a cavity volume */
    const char *waiver_reason; /* or NULL */
    const ws_demand *overrun;  /* view and streaming, unless fixed: the furthest over its budget; else NULL */
    uint64_t former_amount;    /* the greatest of overrun->measure among its matches in the baseline, or 0 */
} ws_finding;

typedef struct ws_problem_cell {
    const char *map;
    int32_t cell[2];
    ws_box bounds; /* the cell's square, in tiles */
    uint64_t walkable_tiles;
    uint64_t unreachable_tiles;
    uint64_t trapped_tiles;
    uint64_t occluded_tiles;
    uint64_t max_occlusion;
    uint32_t reuse_permille;
    uint32_t measures;                   /* bits 1 << ws_measure: those that have a budget */
    uint64_t greatest[WS_MEASURE_LIMIT]; /* of its reachable places; 0 if it has none */
    uint64_t over_budget_tiles;          /* samples over budget; and all reachable surfaces, if memory is */
} ws_problem_cell;

typedef struct ws_surface {
    const char *map;
    ws_point at; /* z is the floor */
    int32_t cell[2];
    const char *module;
    bool walkable;
    ws_answer reachable; /* WS_ANSWER_UNKNOWN where the cell has changed since the last scan */
    ws_answer trapped;
    bool occluded;
    uint64_t occlusion_depth; /* 0 unless walkable */
} ws_surface;

typedef struct ws_module_use {
    const char *module;
    uint64_t placements;
    uint64_t map_count; /* that use it */
    const char *map;    /* where it is, if it is used once; from ws_snapshot_kit only */
    ws_point at;
    uint64_t cost, memory; /* the greatest that the rules give it on any map; from ws_snapshot_kit only */
} ws_module_use;

/* A visitor returns false to end the listing early, which is no error. */
typedef bool (*ws_finding_visitor)(void *context, const ws_finding *finding);
typedef bool (*ws_cell_visitor)(void *context, const ws_problem_cell *cell);
typedef bool (*ws_surface_visitor)(void *context, const ws_surface *surface);
typedef bool (*ws_module_visitor)(void *context, const ws_module_use *use);

/* Findings whose bounds meet the place, worst first. A NULL query lists all. */
WS_API ws_status ws_snapshot_findings(ws_snapshot *snapshot, const ws_query *query, ws_finding_visitor visit,
                                      void *context, ws_error *error);

/* Cells that meet the place and hold a problem tile, those with the most first. */
WS_API ws_status ws_snapshot_cells(ws_snapshot *snapshot, const ws_query *query, ws_cell_visitor visit,
                                   void *context, ws_error *error);

/* Walkable surfaces in the place that are unreachable, trapped or occluded, by map id, y, x and z. */
WS_API ws_status ws_snapshot_tiles(ws_snapshot *snapshot, const ws_query *query, ws_surface_visitor visit,
                                   void *context, ws_error *error);

/* Every surface of one tile, lowest first; none if the tile is absent. */
WS_API ws_status ws_snapshot_surfaces(ws_snapshot *snapshot, const ws_map *map, int32_t x, int32_t y,
                                      ws_surface_visitor visit, void *context, ws_error *error);

/* The modules that the last scan found in the map, by name. */
WS_API ws_status ws_snapshot_modules(ws_snapshot *snapshot, const ws_map *map, ws_module_visitor visit,
                                     void *context, ws_error *error);

/* The kit of one map or, if that is NULL, of the world: the most used module first, and last, with 0
   placements, those that the rules or a tileset define but nothing uses. */
WS_API ws_status ws_snapshot_kit(ws_snapshot *snapshot, const ws_map *map, ws_module_visitor visit,
                                 void *context, ws_error *error);

typedef enum ws_step_kind WS_32_BITS {
    WS_STEP_START = 0,   /* the entrance, or largest region, that the way begins at */
    WS_STEP_LINK = 1,    /* a link on the way; `to_map` and `to` are its other end */
    WS_STEP_KEY = 2,     /* the way needs the key `name`; the place is that of the marker granting it */
    WS_STEP_ARRIVE = 3,  /* the tile itself */
    WS_STEP_CUT_OFF = 4, /* unreachable ground: first the tile's own, then that of the links into it */
    WS_STEP_TRAP = 5,    /* the tile is trapped; the place is where players fall in */
    WS_STEP_BLOCKED = 6, /* the tile is absent or not walkable */
    WS_STEP_HIDDEN = 7   /* a column that hides the tile; `name` is its module */
} ws_step_kind;

typedef struct ws_step {
    ws_step_kind kind;
    const char *map;
    ws_point at;
    const char *name;   /* or NULL */
    const char *to_map; /* or NULL */
    ws_point to;
    const char *file; /* of the marker or link, as in ws_finding; or NULL */
    uint64_t line;
    const char *message;
} ws_step;

typedef bool (*ws_step_visitor)(void *context, const ws_step *step);

/* Why the highest surface of a tile whose floor is at.z or lower has its verdicts: the way that leads there,
   or what cuts it off; then what hides it. Stale results give WS_NOT_SCANNED. */
WS_API ws_status ws_snapshot_why(ws_snapshot *snapshot, const ws_map *map, ws_point at, ws_step_visitor visit,
                                 void *context, ws_error *error);

typedef bool (*ws_edit_visitor)(void *context, const ws_edit_record *record);

/* The journal, oldest first. Needs no scan. */
WS_API ws_status ws_snapshot_edits(ws_snapshot *snapshot, ws_edit_visitor visit, void *context,
                                   ws_error *error);

typedef bool (*ws_path_visitor)(void *context, const char *path);

/* The files that the world's maps, rules, markers and links were read from, each once, as they open from the
   working directory. Needs no scan. */
WS_API ws_status ws_snapshot_files(ws_snapshot *snapshot, ws_path_visitor visit, void *context,
                                   ws_error *error);

/* Writes a map, or the part of it in `box` unless that is NULL, as a kit file that imports to the same tiles,
   with its edits, rules, markers and links. Needs no scan. */
WS_API ws_status ws_snapshot_export_kit(ws_snapshot *snapshot, const ws_map *map, const ws_box *box,
                                        ws_output output, void *context, ws_error *error);

typedef struct ws_guess_options {
    size_t size;
    const char *const *sources; /* paths of files or folders */
    size_t source_count;
    const char *rules_path; /* where the caller will keep the file, for the paths in it */
    void *context;
    /* Gets each guess in words, and each thing that the user has to decide; may be NULL. */
    void (*explain)(void *context, const char *guess);
} ws_guess_options;
WS_API ws_guess_options *ws_guess_options_init(ws_guess_options *memory, size_t size);
#define WS_GUESS_OPTIONS_INIT WS_DEFAULTS(ws_guess_options)

/* Looks at a project, and writes a rules file for it, with the collision, warps and entrances that it has
   found. Needs no world. */
WS_API ws_status ws_guess_rules(const ws_guess_options *options, ws_output output, void *context,
                                ws_error *error);

/* ---- Reading a map in bulk, for pictures and meshes ---- */

typedef struct ws_module_look {
    const char *id;
    uint8_t color[3]; /* sRGB: the rules', or else a muted one that follows from the id and `walkable` */
    bool has_own_color;
    bool walkable;
} ws_module_look;

/* The modules that a map's cells may name. */
typedef struct ws_map_looks {
    uint32_t count;
    const ws_module_look *const *modules;
} ws_map_looks;

/* Needs no scan. */
WS_API ws_status ws_snapshot_looks(ws_snapshot *snapshot, const ws_map *map, const ws_map_looks **looks,
                                   ws_error *error);

enum ws_slab_flag {
    WS_SLAB_SURFACE = 1,    /* there is air on its top; only then can the flags from WALKABLE on be set */
    WS_SLAB_BOTTOMLESS = 2, /* it reaches down for ever: `bottom` is INT32_MIN */
    WS_SLAB_ENDLESS = 4,    /* it fills the sky: `top` is INT32_MAX */
    WS_SLAB_WALKABLE = 8,
    WS_SLAB_UNREACHABLE = 16,
    WS_SLAB_TRAPPED = 32,
    WS_SLAB_OCCLUDED = 64
};

/* A span: the solid stretch of a column from `bottom` up to `top`. It comes in arrays, so it never grows. */
typedef struct ws_slab {
    int32_t bottom, top;
    int32_t block_height;     /* of what stands on it, which hides but is not solid */
    uint32_t module;          /* an index into the map's looks */
    uint32_t occlusion_depth; /* 0 unless walkable */
    uint32_t flags;           /* ws_slab_flag bits */
} ws_slab;

/* The columns of one cell that lie in the box asked for. */
typedef struct ws_plot {
    int32_t cell[2];
    ws_box box;             /* tiles; with a stride, widened to whole blocks */
    uint32_t stride;        /* as asked for, but no more than the cell side */
    uint32_t width, height; /* in columns: the box's, divided by the stride */
    const uint32_t *firsts; /* column i, row by row, has slabs firsts[i] to firsts[i + 1] - 1 */
    const ws_slab *slabs;   /* lowest first in each column; an absent tile has none */
    bool has_verdicts;      /* UNREACHABLE and TRAPPED are known: the cell is as it was last scanned */
    bool has_depths;        /* depths and OCCLUDED are known: the map has been scanned */
} ws_plot;

typedef struct ws_plot_query {
    size_t size;
    ws_box box; /* default: all */
    /* A power of two. Over 1, each aligned block of stride by stride tiles gives only its middle column or,
       if it has one, a column whose highest span has a `favoured` verdict; default 1. */
    uint32_t stride;
    uint32_t favoured; /* WS_SLAB_UNREACHABLE and WS_SLAB_TRAPPED bits */
    bool shape_only;   /* no verdicts or depths, which is faster */
} ws_plot_query;
WS_API ws_plot_query *ws_plot_query_init(ws_plot_query *memory, size_t size);
#define WS_PLOT_QUERY_INIT WS_DEFAULTS(ws_plot_query)

typedef bool (*ws_plot_visitor)(void *context, const ws_plot *plot);

/* One plot for each cell that meets the box, in Z order, so a cell comes after those to its west and north.
   Memory is that of a few cells. Needs no scan. A NULL query reads the whole map. */
WS_API ws_status ws_snapshot_plots(ws_snapshot *snapshot, const ws_map *map, const ws_plot_query *query,
                                   ws_plot_visitor visit, void *context, ws_error *error);

/* What the last scan found in an aligned square of the map. */
typedef struct ws_square {
    ws_box bounds;  /* the square or, if all its cells lie in a smaller aligned one, that */
    uint64_t tiles; /* that are not absent */
    uint64_t walkable_tiles;
    uint64_t unreachable_tiles;
    uint64_t trapped_tiles;
    uint64_t occluded_tiles;
    uint64_t max_occlusion;
    uint32_t reuse_permille;
    uint64_t poor_reuse_windows;         /* below the minimum, and no larger than the square */
    uint8_t color[3];                    /* the mean over its surfaces */
    uint64_t greatest[WS_MEASURE_LIMIT]; /* of its reachable places; 0 without such a place or budget */
} ws_square;

typedef bool (*ws_square_visitor)(void *context, const ws_square *square);

/* The squares of `side` tiles that hold a cell and meet the box, in Z order, at a cost that follows their
   number. `side` is a power of two; one below the cell side gives cells. */
WS_API ws_status ws_snapshot_squares(ws_snapshot *snapshot, const ws_map *map, ws_box box, uint32_t side,
                                     ws_square_visitor visit, void *context, ws_error *error);

/* A marker or a link. Where none is given, z is INT32_MAX: the highest surface. */
typedef struct ws_landmark {
    const char *id;
    const char *kind; /* a marker's, or "link" */
    const char *map;
    ws_point at;
    ws_box bounds;      /* of a link's trigger or a keepOut; else the one tile */
    const char *to_map; /* NULL for a marker */
    ws_point to;
    bool two_way;
    const char *key; /* that a marker grants or a link requires; or NULL */
} ws_landmark;

typedef bool (*ws_landmark_visitor)(void *context, const ws_landmark *landmark);

/* The markers, then the links with either end, on the map and in `box` unless that is NULL. Needs no scan. */
WS_API ws_status ws_snapshot_landmarks(ws_snapshot *snapshot, const ws_map *map, const ws_box *box,
                                       ws_landmark_visitor visit, void *context, ws_error *error);

/* ---- What players see ---- */

typedef enum ws_doors WS_32_BITS {
    WS_DOORS_AS_RULED = 0,
    WS_DOORS_OPEN = 1,
    WS_DOORS_CLOSED = 2
} ws_doors;

/* A setting of 0 keeps that of the map's rules, and NULL options keep them all. */
typedef struct ws_view_options {
    size_t size;
    uint32_t stride;    /* tiles between samples, up to 65,536 */
    uint32_t range;     /* tiles: the draw distance, up to 1,024 */
    uint32_t fov;       /* degrees from left to right, up to 170 */
    int32_t eye_height; /* height units over the floor */
    ws_doors doors;
    uint32_t threads;     /* up to 256; 0 is one for each processor, as far as the cache has room */
    uint64_t cache_bytes; /* for the ground that all threads together keep at hand; default 64 MiB */
    ws_box box;           /* only the samples in it, */
    int32_t z0, z1;       /* whose floor is from z0 to z1; default: all */
} ws_view_options;
WS_API ws_view_options *ws_view_options_init(ws_view_options *memory, size_t size);
#define WS_VIEW_OPTIONS_INIT WS_DEFAULTS(ws_view_options)

typedef struct ws_viewpoint {
    const char *map;
    ws_point at;                    /* z is the floor */
    double source[3];               /* `at` as ws_to_source gives it */
    const ws_demand *planes, *cost; /* only ws_snapshot_viewpoint lists their heaviest modules */
    /* Of those, the one that takes more of its budget. Without budgets, the cost unless it is 0. */
    const ws_demand *worst;
    bool over_budget;
} ws_viewpoint;

typedef bool (*ws_viewpoint_visitor)(void *context, const ws_viewpoint *viewpoint);

/* Looks from each reachable surface on the lattice, whether or not the rules give a budget. At any cell side
   and on any threads, they come by aligned squares of 256 tiles in Z order, and in each by y, x and z. Stale
   results give WS_NOT_SCANNED; a world that changes meanwhile may give WS_BUSY. */
WS_API ws_status ws_snapshot_viewpoints(ws_snapshot *snapshot, const ws_map *map,
                                        const ws_view_options *options, ws_viewpoint_visitor visit,
                                        void *context, ws_error *error);

/* Those in the box as the last scan stored them, cell by cell in Z order. It reads no tiles, and takes stale
   results too. A measure that had no budget is 0. */
WS_API ws_status ws_snapshot_stored_viewpoints(ws_snapshot *snapshot, const ws_map *map, ws_box box,
                                               ws_viewpoint_visitor visit, void *context, ws_error *error);

/* In place of a heading: each measure in its own worst of the eight. */
#define WS_WORST_HEADING UINT32_MAX

/* Looks from the highest surface of a tile whose floor is at.z or lower, or else from its lowest, reachable
   or not, toward a heading of 0 to 359 degrees. A tile without a surface is WS_BAD_INPUT. Needs no scan. */
WS_API ws_status ws_snapshot_viewpoint(ws_snapshot *snapshot, const ws_map *map,
                                       const ws_view_options *options, ws_point at, uint32_t heading,
                                       ws_viewpoint_visitor visit, void *context, ws_error *error);

typedef enum ws_view_face WS_32_BITS {
    WS_VIEW_FLOOR = 0,
    WS_VIEW_CEILING = 1,
    WS_VIEW_WALL_X = 2, /* it looks east or west */
    WS_VIEW_WALL_Y = 3
} ws_view_face;

/* A stretch of one face of one tile, as a column of a picture shows it. */
typedef struct ws_view_strip {
    uint32_t column; /* from the left */
    ws_view_face face;
    uint32_t module; /* an index into the map's looks */
    bool is_sky;
    ws_point at;      /* the tile, and the top of the span */
    int64_t height;   /* of a floor or ceiling */
    double low, high; /* its ends: their rise over the eye, divided by their depth straight ahead */
    double distance;  /* tiles along the ground */
} ws_view_strip;

typedef bool (*ws_view_strip_visitor)(void *context, const ws_view_strip *strip);

/* What a picture of `columns` shows from that surface: column by column, and in each the nearest first. A
   column's strips never overlap. Needs no scan. */
WS_API ws_status ws_snapshot_view_strips(ws_snapshot *snapshot, const ws_map *map,
                                         const ws_view_options *options, ws_point at, uint32_t heading,
                                         uint32_t columns, ws_view_strip_visitor visit, void *context,
                                         ws_error *error);

/* ---- The gate ---- */

/* Accepted findings, to compare later ones with. */
typedef struct ws_baseline ws_baseline;

/* Writes the snapshot's findings as a baseline file, less those that are waived today. Stale results give
   WS_NOT_SCANNED. `count` may be NULL. */
WS_API ws_status ws_snapshot_write_baseline(ws_snapshot *snapshot, ws_output output, void *context,
                                            uint64_t *count, ws_error *error);

WS_API ws_status ws_baseline_open(const char *path, ws_baseline **baseline, ws_error *error);

/* All the snapshot's findings, as a baseline that outlives it. Stale results give WS_NOT_SCANNED. */
WS_API ws_status ws_baseline_of(ws_snapshot *snapshot, ws_baseline **baseline, ws_error *error);

/* NULL is ignored. */
WS_API void ws_baseline_close(ws_baseline *baseline);

typedef struct ws_gate_options {
    size_t size;
    const ws_baseline *baseline; /* or NULL; it must outlive the snapshot */
    const char *today;           /* YYYY-MM-DD, for the expiry of waivers; NULL is today in UTC */
} ws_gate_options;
WS_API ws_gate_options *ws_gate_options_init(ws_gate_options *memory, size_t size);
#define WS_GATE_OPTIONS_INIT WS_DEFAULTS(ws_gate_options)

typedef struct ws_waiver {
    const char *file; /* the rules file, as in ws_finding */
    uint64_t line;
    const char *scope; /* what it covers, in words */
    const char *reason;
    const char *expires; /* its last day, YYYY-MM-DD; or NULL */
    bool expired;
    uint64_t findings; /* that it covers, or would if it had not expired; 0 is unused */
} ws_waiver;

typedef struct ws_gate {
    bool has_baseline;
    uint64_t counts[WS_STANDING_LIMIT];
    uint64_t failing; /* errors that are new or worsened: the gate passes if there are none */
    uint64_t waiver_count;
    const ws_waiver *const *waivers; /* in the order of the rules */
    /* For each map, in the order of ws_snapshot_map, the failing findings of each kind. */
    const uint64_t (*failing_by_map)[WS_KIND_LIMIT];
    /* What the baseline covers and the scan did not. Neither counts as failing. */
    uint64_t missing_map_count;
    const char *const *missing_maps; /* the ids of its maps that the world lacks */
    uint64_t switched_off;           /* its findings whose kind is now off */
} ws_gate;

/* Judges the findings by the baseline and the rules' waivers. From then on the snapshot's findings have their
   standing, and a query can select by it; fixed ones come last, with what the baseline knows of them. Stale
   results give WS_NOT_SCANNED. `options` may be NULL. */
WS_API ws_status ws_snapshot_gate(ws_snapshot *snapshot, const ws_gate_options *options, const ws_gate **gate,
                                  ws_error *error);

typedef struct ws_scan_record {
    uint64_t number;   /* from 1 */
    const char *time;  /* when it finished, as 2030-01-31T23:59:59Z */
    const char *label; /* or NULL */
    uint64_t map_count;
    uint64_t cell_count;
    uint64_t walkable_tiles;
    uint64_t unreachable_tiles;
    uint64_t trapped_tiles;
    uint64_t occluded_tiles;
    uint64_t finding_counts[WS_KIND_LIMIT];
} ws_scan_record;

typedef bool (*ws_scan_visitor)(void *context, const ws_scan_record *record);

/* The last `limit` finished scans, or with 0 all of them, oldest first. */
WS_API ws_status ws_snapshot_history(ws_snapshot *snapshot, uint64_t limit, ws_scan_visitor visit,
                                     void *context, ws_error *error);

/* ---- Looking after the file ---- */

typedef struct ws_damage {
    const char *part; /* "file", "cell", "original", "summary", "result", "tree" and so on */
    const char *map;  /* or NULL */
    bool has_cell;
    int32_t cell[2];
    bool recomputable;   /* the next scan mends it; else it takes an import, or a copy from before */
    const char *message; /* what is damaged, and the remedy */
} ws_damage;

typedef bool (*ws_damage_visitor)(void *context, const ws_damage *damage);

typedef struct ws_verification {
    size_t size;
    uint64_t cells, summaries, results; /* checked */
    uint64_t damaged;
} ws_verification;
WS_API ws_verification *ws_verification_init(ws_verification *memory, size_t size);
#define WS_VERIFICATION_INIT WS_DEFAULTS(ws_verification)

/* Checks the file, every blob and the tree, and visits what is damaged; the status is then WS_DAMAGED. In a
   world opened for writing it also notes the damage, for the next scan or import to act on. */
WS_API ws_status ws_verify(ws_world *world, ws_damage_visitor visit, void *context, ws_verification *totals,
                           ws_error *error);

typedef struct ws_copy_options {
    size_t size;
    bool replace; /* an existing file, which is otherwise refused */
} ws_copy_options;
WS_API ws_copy_options *ws_copy_options_init(ws_copy_options *memory, size_t size);
#define WS_COPY_OPTIONS_INIT WS_DEFAULTS(ws_copy_options)

/* Writes one consistent state of the world, even one in use, as a single file, all or nothing. `options`,
   and `bytes`, which gets its size, may be NULL. */
WS_API ws_status ws_world_copy(ws_world *world, const char *path, const ws_copy_options *options,
                               uint64_t *bytes, ws_error *error);

/* ---- Streaming ---- */

/* Keeps the cells around moving sources in memory, and analyses each as it arrives, whether or not the world
   has been scanned. Reading, decoding and analysis run on other threads. If the world was opened for writing,
   the summaries are stored for later scans. If the world changes meanwhile, the stream fails with WS_BUSY. */
typedef struct ws_stream ws_stream;

typedef enum ws_event_kind WS_32_BITS {
    WS_EVENT_LOAD = 0,
    WS_EVENT_UNLOAD = 1,
    WS_EVENT_FINDING = 2 /* once for each, when no cell that is still unknown could change it */
} ws_event_kind;

typedef struct ws_event {
    ws_event_kind kind;
    const char *map;
    int32_t cell[2];           /* loads and unloads */
    bool from_cache;           /* loads: its compressed form was still in memory */
    bool late;                 /* loads: a source wanted it before it was there */
    const ws_finding *finding; /* findings */
} ws_event;

typedef struct ws_stream_options {
    size_t size;
    uint64_t cache_bytes; /* the most that cells take, decoded and compressed together; default 64 MiB */
    uint32_t block_side;  /* cells are loaded in aligned squares of this many: 1, 2, 4, 8 or 16; default 1 */
    uint32_t threads;     /* that load, 1 to 255, and one analyses; 0 is one for each processor, up to 4 */
    void *context;
    /* Called from ws_stream_update and ws_stream_wait; may be NULL. It may call only ws_stream_cell,
       ws_stream_tile and ws_stream_statistics. */
    void (*on_event)(void *context, const ws_event *event);
} ws_stream_options;
WS_API ws_stream_options *ws_stream_options_init(ws_stream_options *memory, size_t size);
#define WS_STREAM_OPTIONS_INIT WS_DEFAULTS(ws_stream_options)

/* Close the stream before its world. Snapshots may be opened meanwhile. `options` may be NULL. */
WS_API ws_status ws_stream_open(ws_world *world, const ws_stream_options *options, ws_stream **stream,
                                ws_error *error);

/* Stores the summaries made so far, and sends no more events. NULL is ignored. */
WS_API void ws_stream_close(ws_stream *stream);

typedef struct ws_stream_source {
    size_t size;
    const char *map;     /* NULL is the world's only map */
    double position[2];  /* tiles; it may lie outside the map */
    double velocity[2];  /* tiles a second: cells ahead, as far as the margin, are loaded early */
    uint32_t range;      /* tiles: a cell with a tile this near is wanted; default 256 */
    uint32_t margin;     /* tiles: a loaded cell may stay until none is within range + margin; default 256 */
    int32_t priority;    /* the cells of a higher one are loaded first */
    uint32_t cone_range; /* tiles: cells this far are wanted too if they lie in the cone; 0 is no cone */
    double cone_degrees; /* its whole width, up to 360; default 90 */
    double facing[2];    /* its direction; (0, 0) follows the velocity, and stays as it was at rest */
    bool teleported;     /* it has jumped here, so nothing on the way from its last position is wanted */
} ws_stream_source;
WS_API ws_stream_source *ws_stream_source_init(ws_stream_source *memory, size_t size);
#define WS_STREAM_SOURCE_INIT WS_DEFAULTS(ws_stream_source)

/* Adds the source with this id, or moves it; the next update acts on it. A step of up to one cell side also
   wants the cells that came within range on the way. If the cache could not hold what all sources want, the
   status is WS_BAD_INPUT, the message gives the size needed, and nothing changes. */
WS_API ws_status ws_stream_set_source(ws_stream *stream, uint64_t id, const ws_stream_source *source,
                                      ws_error *error);
WS_API void ws_stream_remove_source(ws_stream *stream, uint64_t id);

/* One turn: starts and cancels loads, and delivers events for about a millisecond at most. With nothing to
   deliver, it waits up to `wait_milliseconds` for something; a game passes 0. After a failure, every later
   call fails alike. */
WS_API ws_status ws_stream_update(ws_stream *stream, uint32_t wait_milliseconds, ws_error *error);

typedef enum ws_stream_goal WS_32_BITS {
    WS_UNTIL_LOADED = 0,  /* all that the sources want is resident */
    WS_UNTIL_ANALYZED = 1 /* and every finding that is certain by then has been announced */
} ws_stream_goal;

/* Takes turns while the sources stand still, as behind a loading screen: no cell is late for it. The
   observer's progress callback can stop it. If a stream is moved only by this, its events are the same on
   every run. */
WS_API ws_status ws_stream_wait(ws_stream *stream, ws_stream_goal goal, ws_error *error);

typedef enum ws_residence WS_32_BITS {
    WS_RESIDENCE_NONE = 0,
    WS_RESIDENCE_LOADING = 1,
    WS_RESIDENCE_DECODED = 2,    /* resident */
    WS_RESIDENCE_COMPRESSED = 3, /* resident, but out of range and packed to make room */
    WS_RESIDENCE_CACHED = 4      /* unloaded, and kept compressed while there is room */
} ws_residence;

/* A NULL map is the world's only one. */
WS_API ws_residence ws_stream_cell(const ws_stream *stream, const char *map, int32_t cell_x, int32_t cell_y);

typedef struct ws_tile {
    size_t size;
    const char *module; /* lives as long as the stream */
    int32_t floor;
    bool walkable;
} ws_tile;
WS_API ws_tile *ws_tile_init(ws_tile *memory, size_t size);
#define WS_TILE_INIT WS_DEFAULTS(ws_tile)

/* The highest surface of a tile, from memory. False if its cell is not decoded, or the tile is absent. */
WS_API bool ws_stream_tile(const ws_stream *stream, const char *map, int32_t x, int32_t y, ws_tile *tile);

typedef struct ws_stream_figures {
    uint64_t loads, unloads; /* cells */
    uint64_t reloads;        /* loads of a cell that had been loaded before */
    uint64_t cache_hits;     /* loads that read nothing from the file */
    uint64_t cancelled;      /* loading units given up before they arrived */
    uint64_t late_cells;     /* wanted before they were there, other than around a source's first position */
    uint64_t cells_analyzed;
    uint64_t findings;
    uint64_t resident_cells, peak_resident_cells;
    uint64_t cache_bytes, peak_cache_bytes;
    double median_latency, p99_latency; /* seconds from asking for a load to its event, to within 5% */
    double longest_stall; /* seconds: the longest turn, with its callbacks but not its waiting */
} ws_stream_figures;

/* Valid until the next call on the stream. */
WS_API const ws_stream_figures *ws_stream_statistics(ws_stream *stream);

/* ---- Routes ---- */

/* Reads where sources are at what time from CSV: time,x,y[,source,priority,map,range,margin]. Under a header
   the columns may come in any order. */
typedef struct ws_route ws_route;

/* A row. A field that it leaves empty keeps the value of its source's last row. */
typedef struct ws_waypoint {
    uint64_t line;
    uint64_t source;       /* from 0, in the order of first rows; at most 4,096 */
    const char *name;      /* the source's, or ""; lives as long as the route */
    const char *map;       /* NULL if not given; lives as long as the route */
    double time;           /* seconds; never less than in its source's last row */
    double position[2];    /* tiles */
    int32_t priority;      /* 0 if not given */
    int64_t range, margin; /* tiles, up to UINT32_MAX; -1 if not given */
} ws_waypoint;

/* A NULL path gives a live route, whose text comes through ws_route_feed. `observer` may be NULL. */
WS_API ws_status ws_route_open(const char *path, const ws_observer *observer, ws_route **route,
                               ws_error *error);

/* NULL is ignored. */
WS_API void ws_route_close(ws_route *route);

/* Adds UTF-8 text, cut anywhere, to a live route. A size of 0 ends it. */
WS_API ws_status ws_route_feed(ws_route *route, const void *bytes, size_t size, ws_error *error);

/* The next row, valid until the next call. It is NULL at the end, and while a live route has no whole line.
   A malformed row, or a route that ends without any, is WS_BAD_INPUT, and the message names the line. */
WS_API ws_status ws_route_next(ws_route *route, const ws_waypoint **waypoint, ws_error *error);

/* ---- Replays ---- */

/* Follows a route in simulated time, with a stream's policy and one channel of limited bandwidth, to find
   where a player would have to wait. docs/streaming.md has the model. It sees the world as it was when it was
   opened, scanned or not, and writes nothing. */
typedef struct ws_replay ws_replay;

/* The margin of a source that is given none: half its range, and at least a cell side. */
WS_API uint32_t ws_default_margin(uint32_t range, uint32_t cell_side);

/* Close the replay before its world. */
WS_API ws_status ws_replay_open(ws_world *world, ws_replay **replay, ws_error *error);

/* NULL is ignored. */
WS_API void ws_replay_close(ws_replay *replay);

typedef struct ws_replay_point {
    size_t size;
    uint64_t source;    /* from 0, in the order of first points */
    const char *map;    /* NULL is the world's only map */
    double time;        /* seconds; never less than in its source's last point, and equal for a teleport */
    double position[2]; /* tiles, within 10^12 of 0 */
    int32_t priority;
    int64_t range, margin; /* tiles, up to UINT32_MAX; the default, -1, leaves it to the options */
} ws_replay_point;
WS_API ws_replay_point *ws_replay_point_init(ws_replay_point *memory, size_t size);
#define WS_REPLAY_POINT_INIT WS_DEFAULTS(ws_replay_point)

/* Adds a point to the route. */
WS_API ws_status ws_replay_add(ws_replay *replay, const ws_replay_point *point, ws_error *error);

typedef struct ws_replay_options {
    size_t size;
    uint64_t bandwidth; /* bytes a second, 1 or more */
    uint32_t range;     /* tiles; default 256 */
    int64_t margin;     /* tiles, up to UINT32_MAX; the default, -1, is ws_default_margin */
    uint32_t need; /* tiles: a source waits for the cells this near its tile; 0 is the one it stands in */
    uint32_t cone_range; /* as in ws_stream_source */
    double cone_degrees; /* default 90 */
} ws_replay_options;
WS_API ws_replay_options *ws_replay_options_init(ws_replay_options *memory, size_t size);
#define WS_REPLAY_OPTIONS_INIT WS_DEFAULTS(ws_replay_options)

/* What the channel has carried for one cell. */
typedef struct ws_cell_load {
    const char *map;
    int32_t cell[2];
    uint64_t cell_bytes, module_bytes;      /* as stored, and of the modules that came with it */
    const ws_module_share *const *heaviest; /* the first few of those, then NULL */
} ws_cell_load;

/* A source has needed cells that were not there. */
typedef struct ws_hitch {
    uint64_t source;
    double time;   /* seconds, as the route counts them */
    int64_t at[2]; /* the source's tile, on the map of `late` */
    bool teleport;
    uint64_t late_cells;
    const ws_cell_load *late;   /* the last of them to arrive */
    const ws_cell_load *behind; /* the heaviest that arrived first in the pause, if it is heavier; or NULL */
    uint64_t late_microseconds; /* until `late` arrived */
    uint64_t wait_microseconds; /* the same; after a teleport, until nothing was left to load */
} ws_hitch;

/* Bytes and microseconds stop at 2^53. */
typedef struct ws_replay_figures {
    uint64_t loads, unloads, cancelled, late_cells, peak_resident_cells; /* cells */
    uint64_t loaded_bytes, peak_resident_bytes;
    uint64_t walking_hitches, teleport_hitches;
    uint64_t route_microseconds;   /* from its first point to its last */
    uint64_t loading_microseconds; /* behind the loading screens of sources' first points */
    uint64_t paused_microseconds;  /* for hitches */
    uint64_t longest_walking_microseconds, longest_teleport_microseconds; /* of the hitches' waits */
} ws_replay_figures;

typedef struct ws_replay_result {
    const ws_replay_figures *figures;
    const ws_hitch *const *hitches; /* in the order of their times, then NULL */
} ws_replay_result;

/* The result lives as long as the replay. The observer's progress callback can stop it. */
WS_API ws_status ws_replay_run(ws_replay *replay, const ws_replay_options *options,
                               const ws_replay_result **result, ws_error *error);

typedef enum ws_replay_setting WS_32_BITS {
    WS_REPLAY_RANGE = 0,
    WS_REPLAY_BANDWIDTH = 1
} ws_replay_setting;

typedef struct ws_replay_threshold {
    bool applies;                     /* false for the range, if every point has its own */
    uint64_t limit;                   /* the greatest value that the search would try */
    uint64_t value;                   /* it gives no walking hitch, and the one below it, if any, does */
    const ws_replay_figures *figures; /* at that value; NULL if none was found */
    bool proven; /* every value below it, or without one every value up to the limit, has a walking hitch */
} ws_replay_threshold;

/* Varies one of the options: doubles it from its least value until no walking hitch is left, then bisects the
   last doubling, and then tries all values below if that is little work. Teleports may still wait. The
   threshold lives as long as the replay. */
WS_API ws_status ws_replay_search(ws_replay *replay, const ws_replay_options *options,
                                  ws_replay_setting setting, const ws_replay_threshold **threshold,
                                  ws_error *error);

#ifdef __cplusplus
}
#endif

#endif
