/* Making and scanning worlds through the public API; any failure fails the test. */
#ifndef TEST_WORLDS_H
#define TEST_WORLDS_H

#include "tests/reference/compare.h"
#include "tests/reference/kit.h"
#include "tests/reference/random.h"

enum {
    CELL_SIDE_COUNT = 7
};

/* 4, 8, ... 256. */
int32_t cell_side_at(int index);

/* A NULL path gives a temporary world. */
ws_world *create_world(const char *path);

/* `rules_path` may be NULL. */
ws_work import_file(ws_world *world, const char *source, const char *rules_path, int32_t cell_side);

/* `options` may be NULL. */
ws_work scan_world(ws_world *world, const ws_scan_options *options);

/* The figures of a world's first map, without its strings. */
ws_map first_map(ws_world *world);

/* A temporary world that holds the model, scanned, and found to agree with the naive audit. */
ws_world *audited_world(const ref_world *model, int32_t cell_side);

/* The figures of the first map of such a world. */
ws_map audited_map(const ref_world *model, int32_t cell_side);

/* Opens a snapshot, and hands `check` each map of the naive audit. */
typedef void map_check(test_random *random, ws_snapshot *snapshot, const ref_map_audit *audit);
void check_each_map(ws_world *world, const ref_world *model, const ref_audit *audit, test_random *random,
                    map_check *check);

/* The same on a new, scanned world that holds the model. Frees the model. */
void check_scanned_maps(ref_world *model, int32_t cell_side, test_random *random, map_check *check);

/* One map, "room", that is all REF_FLOOR or all REF_WALL, under rules that look only at reachability. */
ref_world *plain_model(ws_box box, int module);

/* These change the model's first map. */
void put_box(ref_world *model, ws_box box, int module, int32_t floor);
void put_tile(ref_world *model, int32_t x, int32_t y, int module);
void put_spans(ref_world *model, ws_box box, int module, int32_t bottom, int32_t top);
void put_entrance(ref_world *model, int32_t x, int32_t y);

#endif
