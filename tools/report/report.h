/* What a command has to say, and the formats that can say it. A format is a file, format_NAME.c, and a row
   of the table in report.c. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "tools/base/sink.h"
#include "worldscan.h"

#include <signal.h>

typedef enum report_subject {
    SUBJECT_AUDIT,  /* audit and scan */
    SUBJECT_IMPORT, /* import and generate */
    SUBJECT_QUERY,
    SUBJECT_INFO,
    SUBJECT_STREAM, /* its summary */
    SUBJECT_REPLAY, /* stream --bandwidth */
    SUBJECT_WATCH,  /* one round */
    SUBJECT_EDIT,   /* edit, undo and redo */
    SUBJECT_EXPORT,
    SUBJECT_WHY,
    SUBJECT_MODULES, /* kit */
    SUBJECT_BASELINE,
    SUBJECT_HISTORY,
    SUBJECT_DIFF,
    SUBJECT_VERIFY,
    SUBJECT_COPY,
    SUBJECT_PICTURE,
    SUBJECT_VIEWS,
    SUBJECT_SHARD,
    SUBJECT_PARTS, /* merge --check */
    SUBJECT_COUNT
} report_subject;

typedef enum report_items {
    ITEMS_FINDINGS,
    ITEMS_CELLS,
    ITEMS_TILES
} report_items;

typedef struct stream_outcome {
    ws_stream_figures figures;
    uint64_t finding_counts[WS_KIND_LIMIT];
    uint64_t cache_budget; /* bytes */
    bool several_maps;
    bool stores;   /* the world takes the summaries */
    bool complete; /* the route was followed to its end */
} stream_outcome;

typedef enum edit_action {
    ACTION_EDIT,
    ACTION_UNDO,
    ACTION_REDO
} edit_action;

typedef struct export_outcome {
    const ws_map *map;
    ws_box bounds;  /* of the part that was asked for */
    const char *up; /* of a mesh, "y" or "z"; NULL for a kit file */
    uint64_t triangles, unit_faces;
} export_outcome;

/* What export, baseline, copy or a shard wrote. */
typedef struct saved_file {
    const char *path;
    uint64_t bytes;
} saved_file;

typedef struct drawn_picture {
    uint32_t width, height;
    bool is_heat_map;
} drawn_picture;

typedef struct kept_damage {
    struct kept_damage *next;
    ws_damage damage;
    char texts[]; /* that `damage` points to */
} kept_damage;

typedef struct verify_outcome {
    ws_verification totals;
    uint64_t damaged;
    uint64_t kept; /* the first of those, up to the limit */
    kept_damage *first;
} verify_outcome;

/* A ws_part that outlives its visit. */
typedef struct kept_part {
    struct kept_part *next;
    ws_part_state state;
    uint32_t index, count;
    char *path, *message;
} kept_part;

typedef struct module_totals {
    uint64_t placements;
    uint64_t used, used_once, unused; /* modules */
} module_totals;

typedef struct report {
    ws_snapshot *snapshot;
    const ws_gate *gate; /* NULL until the snapshot's findings have been judged */
    ws_work work;
    bool imported; /* `work` has the figures of an import */
    bool rules_given;
    bool verbose;
    bool parts_complete; /* they can be merged */
    bool limit_chosen;   /* query.limit is the user's, not the default */
    edit_action edit_action;
    double seconds;

    report_subject subject;
    report_items items;
    ws_query query;
    uint64_t offset;         /* items of a query to leave out before the first that is listed */
    const ws_map *point_map; /* with a query at one tile, which is query.box; else NULL */
    int32_t floor;           /* there: of the surface that a height has chosen, or INT32_MAX */
    bool has_floor;          /* one has */

    /* Each for one subject. */
    stream_outcome stream;
    const struct replay_outcome *replay;
    const struct watch_round *round;
    ws_edit_record edit;
    export_outcome exported;
    saved_file saved;
    drawn_picture drawn;
    uint64_t accepted;   /* findings in the baseline that was written */
    ws_snapshot *former; /* of the older world of a diff */
    verify_outcome verified;
    uint32_t shard_index, shard_count;
    kept_part *parts;
    struct view_survey *views;
    const ws_map *modules_map; /* NULL is every map */
    module_totals modules;     /* of those written so far */

    /* For the commands that text suggests. */
    const char *const *command_line; /* as typed, ending in NULL */
    const char *const *operands;     /* the same */
    const char *baseline_path;       /* or NULL */
    const char *world_path;          /* NULL for a temporary world */

    const volatile sig_atomic_t *interrupted; /* ends long lists once it is set */

    /* Set while a format writes. */
    sink *out;
    ws_error *error;
    uint64_t listed; /* by the last report_list */
    bool cut;        /* that list stopped at its limit */
} report;

typedef ws_status (*report_writer)(report *run);

typedef struct report_format {
    const char *name;
    const char *extension;                /* of files that get this format unasked, or NULL */
    report_writer writers[SUBJECT_COUNT]; /* NULL where it makes no sense */
    uint64_t usual_limit;                 /* where none is given; 0 keeps the command's */
    bool silent_about_cuts;               /* its readers are not told that a list was cut */
    void (*stream_event)(report *run, const ws_event *event); /* if it can write SUBJECT_STREAM */
} report_format;

/* The default comes first. NULL past the last. */
const report_format *report_format_at(size_t index);

typedef struct report_lister {
    void *context;
    void (*finding)(void *context, const ws_finding *finding);
    void (*cell)(void *context, const ws_problem_cell *cell);
    void (*tile)(void *context, const ws_surface *tile);
} report_lister;

/* Hands the items that the report's query selects to the lister's function for them. The findings
   of a scan or a diff come tier by tier. */
ws_status report_list(report *run, const report_lister *lister);

/* The last scans, up to the report's limit, oldest first. */
ws_status report_list_scans(report *run, void (*take)(void *context, const ws_scan_record *scan),
                            void *context);

/* "findings", "cells" or "tiles". */
const char *report_items_name(report_items items);

/* "start", "cutOff" and so on. */
const char *step_kind_name(ws_step_kind kind);

/* "load", "unload" or "finding". */
const char *event_kind_name(ws_event_kind kind);

void module_totals_add(module_totals *totals, const ws_module_use *use);

/* False once there is no point in writing more: the output has failed, or the user has interrupted. */
bool report_goes_on(const report *run);

/* The sum of an array that a ws_kind indexes. */
uint64_t finding_total(const uint64_t counts[WS_KIND_LIMIT]);

#endif
