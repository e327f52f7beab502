/* The tiles of a snapshot's maps with their verdicts, in any order. It keeps the cells last asked for. */
#ifndef WS_ATLAS_H
#define WS_ATLAS_H

#include "metrics/reach/survey.h"
#include "stream/snapshot/snapshot.h"

typedef struct ws_atlas_page {
    const ws_snapshot_entry *map;
    ws_box square;
    ws_cell *cell;                 /* NULL if it is absent */
    const ws_traits *traits;       /* by palette index */
    ws_row *unreachable, *trapped; /* the highest spans */
    uint8_t *verdicts_under;
    struct ws_atlas_page *next; /* of another map, with the same key */
} ws_atlas_page;

/* The caller sets `snapshot`, whose results are not stale, and zeroes the rest. */
typedef struct ws_atlas {
    ws_snapshot *snapshot;
    ws_arena arena, scratch;
    ws_table pages; /* by cell key */
    const ws_atlas_page *last;
} ws_atlas;

/* Each gives no module if there is no such surface, or on failure, which is recorded in the store. */
ws_site ws__atlas_site(ws_atlas *atlas, ws_snapshot_entry *map, int32_t x, int32_t y, uint32_t storey);

/* The highest surface of the tile whose floor is at.z or lower. */
ws_site ws__atlas_pick(ws_atlas *atlas, ws_snapshot_entry *map, ws_point at);

/* The lowest span of the column at (x, y) that hides a surface at height `floor`, k tiles behind it. The site
 * has its module, traits and top. */
ws_site ws__atlas_blocker(ws_atlas *atlas, ws_snapshot_entry *map, int32_t x, int32_t y, int32_t floor,
                          uint32_t k);

void ws__atlas_free(ws_atlas *atlas);

#endif
