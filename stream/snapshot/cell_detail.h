/* The verdicts of single tiles. They are not stored: labelling one cell again takes less than reading them
 * would. */
#ifndef WS_CELL_DETAIL_H
#define WS_CELL_DETAIL_H

#include "metrics/reach/reach.h"
#include "stream/snapshot/snapshot.h"

typedef struct ws_cell_detail {
    ws_ground ground;
    ws_cell_regions regions;
    const uint8_t *verdicts; /* by component; NULL if the cell has changed since the last scan */
    ws_depths depths;
} ws_cell_detail;

/* False if the cell is absent, or on failure, which is recorded in the store. The detail lives in `arena`,
   until the snapshot next reads a cell. */
bool ws__detail_cell(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_key key, ws_arena *arena,
                     ws_cell_detail *detail);

/* The same, with verdicts only for WS_FACET_REACH, and depths only for WS_FACET_SIGHT. */
bool ws__detail_cell_parts(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_key key, uint32_t facets,
                           ws_arena *arena, ws_cell_detail *detail);

/* The tiles of row y whose highest span has each verdict; none if the cell has changed. */
void ws__detail_verdicts(const ws_cell_detail *detail, uint32_t y, ws_row *unreachable, ws_row *trapped);

/* The tiles of row y that may have a surface that is unreachable, trapped or occluded. */
ws_row ws__detail_problems(const ws_cell_detail *detail, uint32_t y);

/* Fills all but the names. (x, y) counts from the cell's corner. */
void ws__detail_surface(const ws_cell_detail *detail, uint32_t x, uint32_t y, const ws_storey *storey,
                        ws_surface *surface);

/* The verdict of a region. The detail must have verdicts. */
static inline uint8_t ws__detail_verdict(const ws_cell_detail *detail, uint32_t region)
{
    return detail->verdicts[detail->regions.component_of[region]];
}

#endif
