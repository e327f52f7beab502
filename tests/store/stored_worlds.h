/* A small world in a file, and ways to get at that file behind the library's back. */
#ifndef TEST_STORED_WORLDS_H
#define TEST_STORED_WORLDS_H

#include "tests/stream/editing.h"

#define WORLD "world.wsdb"

enum {
    ROOM_SIDE = 32,
    ROOM_CELL_SIDE = 8,
    ROOM_CELLS = 16
};

/* A room with pockets among seeded walls, an entrance, and an exit that is walled in. */
ref_world *rubble_room(uint64_t seed);

/* Imports and scans the model into WORLD, and closes that. */
void store_room(const ref_world *model);

ws_world *open_world(const char *path, ws_open_mode mode);

/* Fails the test unless the stored results are the naive audit's of the model. */
void assert_results(ws_world *world, const ref_world *model);

/* Runs statements on a connection of its own. */
void run_sql(const char *path, const char *sql);

/* A hash of what the world holds for good, but for its history. 0 if it has no tables. */
uint64_t content_hash(ws_world *world);

/* A hash of all that queries read. */
uint64_t results_hash(ws_world *world);

void copy_file(const char *from, const char *to);

/* How many names in the working directory begin so. */
int count_files(const char *prefix);

/* Removes a world and the files beside it. */
void remove_world(const char *path);

#define REPLACING ((ws_copy_options){sizeof(ws_copy_options), .replace = true})

#endif
