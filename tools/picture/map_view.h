/* One map as a picture shows it: which part, how large, and in which colours. */
#ifndef PICTURE_MAP_VIEW_H
#define PICTURE_MAP_VIEW_H

#include "tools/picture/canvas.h"
#include "tools/picture/picture.h"

typedef struct map_view {
    ws_snapshot *snapshot;
    const ws_map *map;
    const ws_map_rules *rules;
    const ws_map_looks *looks;
    uint32_t cell_side;
    ws_box box;
    int32_t z;
    uint32_t overlays;
    const bool *used_once; /* by module, while it is painted with the reuse overlay; else NULL */
    double steepness;      /* a height unit, in tile sides */

    /* A block of `stride` by `stride` tiles is drawn as one. Far views draw squares of the tree instead. */
    uint32_t stride;
    bool is_far;
    spot origin; /* the pixel of the corner of tile (0, 0), at height 0 */

    uint32_t block_pixels; /* top-down */

    bool isometric;
    double zoom;             /* pixels for each of the projection's own */
    double rise;             /* pixels for each height unit */
    bool has_overhangs;      /* some span that is drawn has a bottom */
    int32_t lowest, highest; /* of what is drawn; top-down, equal if they are not known */
} map_view;

/* Fills all that does not depend on the scale. */
ws_status map_view_open(map_view *view, ws_snapshot *snapshot, const ws_map *map, ws_error *error);

/* Leaves out those of budgets that the map has no figures for. */
void map_view_set_overlays(map_view *view, uint32_t overlays);

/* Also chooses between tiles and the tree. */
void map_view_set_stride(map_view *view, uint32_t stride);

/* The side of a far view's squares, in tiles. */
uint32_t map_view_square_side(const map_view *view);

/* The least side, in tiles, at which a far view draws a square, so that islands far apart do not vanish. It
   is 0 on a map that is mostly ground. */
int64_t map_view_least_square(const map_view *view);

/* The tiles that a square is drawn over. False if it lies outside the view. */
bool map_view_place_square(const map_view *view, const ws_square *square, ws_box *box);

/* Where a place is drawn. Tile (x, y) reaches from (x, y) to (x + 1, y + 1). */
spot map_view_project(const map_view *view, double x, double y, double z);

/* The part of a wide box that lies in the view's. False if there is none. */
bool map_view_clip(const map_view *view, area tiles, ws_box *box);

ws_status map_view_read(const map_view *view, ws_box box, bool shape_only, ws_plot_visitor visit,
                        void *context, ws_error *error);

/* Sets `lowest` and `highest` from the box's columns. */
ws_status map_view_measure_heights(map_view *view, ws_error *error);

/* The highest surface among `first` to `end` whose floor is `z` or lower, or NULL. */
const ws_slab *surface_below(const ws_slab *first, const ws_slab *end, int32_t z);

/* Each draws the ground, with the overlays that colour it. `box` has the tiles that the band shows. */
ws_status paint_plan(const map_view *view, const canvas *band, ws_box box, ws_error *error);
ws_status paint_heat(const map_view *view, const canvas *band, ws_box box, ws_error *error);
ws_status paint_isometric(const map_view *view, const canvas *band, ws_error *error);

/* The height at which an isometric view ends bottomless ground. */
double isometric_base(const map_view *view);

/* Narrows `extent` to the pixels that an isometric view of tiles covers. */
ws_status isometric_extent(const map_view *view, area *extent, ws_error *error);

/* The one of those that suits the view, and then the reuse windows and the grid. */
ws_status paint_view(const map_view *view, const canvas *band, ws_error *error);

/* The sides of a box of tiles, at a height. */
void paint_outline(const map_view *view, const canvas *band, ws_box box, double z, double width,
                   uint32_t colour);

#endif
