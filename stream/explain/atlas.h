/* The tiles of a snapshot's maps with their verdicts, in any order. It keeps the cells last asked for. */
#ifndef WS_ATLAS_H
#define WS_ATLAS_H

#include "metrics/reach/survey.h"
#include "stream/query/snapshot.h"

typedef struct ws_atlas_page {
    const ws_snapshot_entry *map;
    ws_box square;
    ws_site *sites; /* by palette index, without floors and verdicts; NULL if the cell is absent */
    uint16_t *indices;
    int32_t *floors; /* or NULL */
    ws_row *unreachable, *trapped;
    struct ws_atlas_page *next; /* of another map, with the same key */
} ws_atlas_page;

/* The caller sets `snapshot`, whose results are not stale, and zeroes the rest. */
typedef struct ws_atlas {
    ws_snapshot *snapshot;
    ws_arena arena, scratch;
    ws_table pages; /* by cell key */
    const ws_atlas_page *last;
} ws_atlas;

/* An absent tile on failure, which is recorded in the store. */
ws_site ws__atlas_site(ws_atlas *atlas, ws_snapshot_entry *map, int32_t x, int32_t y);
void ws__atlas_free(ws_atlas *atlas);

#endif
