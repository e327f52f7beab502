/* Seeded random worlds, and parts of them with which to change one. */
#ifndef REF_RANDOM_H
#define REF_RANDOM_H

#include "tests/reference/model.h"
#include "tests/support/support.h"

#define REF_PICK(random, array) \
    ((array)[random_between(random, 0, (int32_t)(sizeof(array) / sizeof *(array)) - 1)])

/* What a world has beyond flat ground and walls. With none, the library can take its fastest path. */
typedef struct ref_features {
    bool holes, floors, storeys, fences, locks, places;
} ref_features;

/* Every random world starts with these modules; the others are its own. */
enum {
    REF_FLOOR,
    REF_WALL
};

/* Always one that the library accepts. */
ref_world *ref_random_world(test_random *random);

/* New thresholds, camera and agent; the modules stay. */
void ref_randomize_settings(test_random *random, ref_rules *rules);

/* Costs and memory for the modules, and view and streaming budgets for all maps. A random world has none. */
void ref_add_random_budgets(test_random *random, ref_world *world);

/* Then one change to them: to a module, to the limits or to the settings. */
void ref_change_budgets(test_random *random, ref_world *world);

/* New tiles for all of a map, with at least one surface. */
void ref_randomize_tiles(test_random *random, const ref_rules *rules, ref_features features, ref_map *map);

/* Bridges, stairs, houses, caves, tunnels, thin ground and ceilings, on a map whose heights are still small.
 */
void ref_add_random_storeys(test_random *random, const ref_rules *rules, ref_map *map);

/* Moves such a map's heights, perhaps to an end of their range, or some to each end. */
void ref_shift_heights(test_random *random, ref_map *map);

/* New markers and links in place of the world's. */
void ref_randomize_places(test_random *random, ref_features features, ref_world *world);

/* Puts ground under each entrance that has lost its surface, which would make an import an error. */
void ref_ground_entrances(ref_world *world);

/* One of a few keys, so that locks and what opens them often match. */
const char *ref_random_key(test_random *random);

/* In the map's rectangle, or up to `margin` tiles outside it. */
ws_point ref_random_point(test_random *random, const ref_map *map, int32_t margin);

/* A box with its top left corner at `corner` and sides of 1 to `longest`, cut to the range of coordinates. */
ws_box ref_random_box(test_random *random, ws_point corner, int32_t longest);

ws_query ref_random_query(test_random *random, const ref_world *world);

#endif
