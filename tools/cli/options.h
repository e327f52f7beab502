/* The table of options, which drives both parsing and help, and the values that it fills. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "tools/report/report.h"

enum {
    MOST_OPTIONS = 128,
    MOST_REPORTS = 16
};

/* A command takes the options of the groups that it names. */
typedef enum option_group {
    GROUP_STORING = 1 << 0,
    GROUP_READING = 1 << 1,
    GROUP_GENERATING = 1 << 2,
    GROUP_NEW_RULES = 1 << 3,
    GROUP_SCANNING = 1 << 4,
    GROUP_QUERYING = 1 << 5,
    GROUP_LISTING = 1 << 6,
    GROUP_OUTPUT = 1 << 7,
    GROUP_GENERAL = 1 << 8,
    GROUP_STREAMING = 1 << 9,
    GROUP_WATCHING = 1 << 10,
    GROUP_EDITING = 1 << 11,
    GROUP_EXPORTING = 1 << 12,
    GROUP_TRACING = 1 << 13,
    GROUP_COUNTING = 1 << 14,
    GROUP_GUESSING = 1 << 15,
    GROUP_JUDGING = 1 << 16,
    GROUP_ACCEPTING = 1 << 17,
    GROUP_RECALLING = 1 << 18,
    GROUP_VERIFYING = 1 << 19,
    GROUP_COPYING = 1 << 20,
    GROUP_VIEWING = 1 << 22,
    GROUP_SHARDING = 1 << 25,
    GROUP_MERGING = 1 << 26,
    GROUP_DRAWING = 1 << 27,
    GROUP_SERVING = 1 << 29,
    GROUP_RASTERISING = 1 << 21
} option_group;

typedef struct number_value {
    bool given;
    uint64_t value;
} number_value;

/* Real numbers, since --source-units may follow. */
typedef struct coordinates_value {
    const char *text; /* NULL if not given */
    double values[6];
    size_t count;
} coordinates_value;

typedef struct report_request {
    const report_format *format;
    const char *path;
} report_request;

typedef struct arguments {
    const struct command *command;
    const char **operands; /* ends in NULL */
    size_t operand_count;

    const char *db, *rules, *source_format;
    number_value cell;

    const char *generator;
    number_value size, seed;

    number_value threads;
    const char *label, *baseline, *today;
    uint32_t shard_index, shard_count; /* both 0 if not given */

    const char *map;
    coordinates_value at, box, near, radius;
    uint32_t kinds, standings, severities;
    number_value limit;

    const char *route;
    number_value range, margin, cache, block, bandwidth, need;
    coordinates_value cone; /* its range and degrees; 0 where not given */

    const char *host, *allowed_hosts;
    number_value port;

    const char *module;
    bool add, carve;
    coordinates_value sphere, fill;
    number_value max_tiles;
    const char *up;
    const char *save_path; /* of an exported map or a baseline */

    const char *finding;
    coordinates_value height;
    number_value overlays, scale;

    number_value stride, fov, eye_height;
    coordinates_value view; /* without its heading */
    uint32_t heading;       /* degrees */
    ws_doors doors;

    const report_format *format;
    const char *out;
    report_request reports[MOST_REPORTS];
    size_t report_count;
    colour_mode colour;

    /* The flags are together, so that they need no padding. */
    bool only_findings, plain, fill_cavities;
    bool full, verbose, watch, whole_baseline, check;
    bool isometric, bare;
    bool cells, tiles, brief, source_units, explain;
    bool realtime, force, help, version;
} arguments;

typedef struct option option;

/* `text` is NULL for an option that takes no value. */
typedef ws_status option_reader(const option *row, const char *text, arguments *args, ws_error *error);

struct option {
    const char *name;
    const char *value_name; /* NULL if it takes no value */
    uint64_t group;
    const char *help; /* NULL lists the command's formats */
    option_reader *read;
    size_t field;         /* where in `arguments` a general reader puts the value */
    uint64_t least, most; /* a number's range, or how many coordinates there are without and with heights */
    bool repeats;
};

/* NULL past the last. */
const option *option_at(size_t index);

#endif
