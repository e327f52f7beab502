/* A sink that keeps what it is given, checks the order of the calls, and draws its maps as text. */
#ifndef TEST_MEMORY_SINK_H
#define TEST_MEMORY_SINK_H

#include "partition/import/import.h"
#include "partition/rules/rules.h"
#include "tests/support/support.h"

typedef struct kept_cell {
    int64_t left, top; /* tiles */
    ws_name *modules;
    int32_t *floors;
} kept_cell;

typedef struct kept_map {
    const char *id, *label;
    ws_source_header source;
    ws_box bounds;
    uint64_t tiles;
    WS_LIST(kept_cell) cells;
} kept_map;

typedef struct memory_sink {
    ws_reading reading; /* its cell side is 4 until a test changes it */
    ws_arena arena;
    WS_LIST(const char *) names;
    WS_LIST(kept_map) maps;
    ws_places places;
    ws_source_header source;
    bool in_map;
    char warnings[8192]; /* one a line */
    ws_progress progress;
    uint64_t stop_at_tile; /* 0 never stops */
    ws_error error;
} memory_sink;

/* There is one, which each test of a sink_case finds empty. */
extern memory_sink sink;
TCase *sink_case(Suite *suite, const char *name);

/* These take JSON with ' for ", which is easier to read in C. */
const char *json_text(const char *json);
void write_json(const char *path, const char *json);

/* Writes "rules.json", reads it, and makes it the rules of later imports. */
ws_rules_file use_rules(const char *json);

/* Each forgets the maps, places and warnings of the last. */
void import_ok(const char *path);
void generate_ok(const char *kind, uint32_t side, uint64_t seed);

/* The import fails as bad input, with a message that holds `part`. */
void assert_refused(const char *path, const char *part);

/* "" where the tile is absent. */
const char *module_at(const kept_map *map, int64_t x, int64_t y);
int32_t floor_at(const kept_map *map, int64_t x, int64_t y);

/* The first letter of each module within the map's bounds, a space where absent, and "/" between rows. */
const char *picture_of(size_t map);

ws_rules rules_of(size_t map);

/* What holds for `map` under a reader's defaults and those rules. Either may be NULL. */
ws_rules resolve_rules(const char *defaults, const char *json, const char *map);

#endif
