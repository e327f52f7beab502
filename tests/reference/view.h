/* The naive view: docs/view.md done one line of sight at a time, with no windows and nothing skipped. */
#ifndef REF_VIEW_H
#define REF_VIEW_H

#include "tests/reference/model.h"

enum {
    REF_HEADINGS = 8,
    REF_MOST_BLAMED = 5
};

typedef struct ref_view_share {
    int module;
    uint64_t amount, placements;
} ref_view_share;

typedef struct ref_view_load {
    uint64_t amount;
    int heading; /* eighths of a turn */
    int share_count;
    ref_view_share shares[REF_MOST_BLAMED];
} ref_view_load;

typedef struct ref_outlook {
    ref_view_load planes, cost;
} ref_outlook;

/* A placement is x, y and its span's top. A plane is 1 for a ceiling, its module and its height; for sky the
   first and the last are 0. */
typedef struct ref_thing {
    int64_t key[3];
    int module;
    unsigned headings; /* a bit for each that sees it */
} ref_thing;

typedef struct ref_things {
    ref_thing *items; /* the caller frees it */
    size_t count, capacity;
} ref_things;

void ref_add_thing(ref_things *things, ref_thing thing);

/* Sorts them, and makes one of those with the same key. */
void ref_merge_things(ref_things *things);

/* Adds what is visible from a surface, which must exist. */
void ref_see(const ref_map *map, const ref_rules *rules, ws_point surface, ref_things *planes,
             ref_things *placements);

ref_outlook ref_weigh(const ref_rules *rules, ws_point surface, const ref_things *planes,
                      const ref_things *placements);

/* Both. Its time grows with the cube of the range: keep that to about 12 for many looks. */
ref_outlook ref_look(const ref_map *map, const ref_rules *rules, ws_point surface);

#endif
