/* Editing worlds through the public API, and the same edits done naively to a model. */
#ifndef TEST_EDITING_H
#define TEST_EDITING_H

#include "tests/stream/worlds.h"

/* What a world's observer has been told, and when it stops the work. */
typedef struct listener {
    int warning_count;
    char warnings[8192]; /* the first ones, a line each */
    int stop_after;      /* reports of progress; 0 never stops */
} listener;

/* Makes the file if it is missing. A NULL path gives a temporary world. */
ws_world *open_heard(const char *path, listener *heard);

/* Writes the model to "kit.json" and imports that. */
ws_work import_model(ws_world *world, const ref_world *model, int32_t cell_side);

/* Scans, and fails the test unless the results are the naive audit's of the model. */
ws_work scan_as(ws_world *world, const ref_world *model);

/* A model, and the world that a test keeps equal to it. */
typedef struct test_site {
    ref_world *model;
    ws_world *world;
    listener heard;
} test_site;

/* Imports the model as it is now, and scans. The work is that of both. */
ws_work import_and_scan(test_site *site);
void close_site(test_site *site);

ws_world_info world_info(ws_world *world);

ws_edit_options tile_edit(const char *module, int32_t x, int32_t y);
ws_edit_options box_edit(const char *module, ws_box box);
ws_edit_options sphere_edit(const char *module, ws_point centre, uint32_t radius);
ws_edit_options fill_edit(const char *module, int32_t x, int32_t y);

const ws_edit_record *edit_world(ws_world *world, ws_edit_options options);
const ws_edit_record *undo_world(ws_world *world);
const ws_edit_record *redo_world(ws_world *world);

/* Gives one tile of the first map other traits than its module's, as a source may. */
void override_tile(ws_world *world, int32_t x, int32_t y, bool walkable, int32_t block_height);

ref_world *copy_model(const ref_world *model);

typedef struct naive_edit {
    ws_edit_options options; /* a NULL map is the first; tiles that it makes lie within the map's rectangle */
    bool has_filled;
    int filled;
    uint64_t tiles_changed;
    bool overflows; /* a tile has more spans than the model can hold, which is then of no use */
} naive_edit;

/* False, and nothing changes, if the edit does not apply. To add or carve, heights lie within 100 of 0. */
bool edit_model(ref_world *model, naive_edit *edit);

/* Edits both, and fails the test unless they change the same number of tiles. */
const ws_edit_record *edit_both(ws_world *world, ref_world *model, ws_edit_options options);

#endif
