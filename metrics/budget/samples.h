/* The places of a cell from which the view is measured. */
#ifndef WS_SAMPLES_H
#define WS_SAMPLES_H

#include "metrics/view/eye.h"

enum {
    WS_VIEW_MEASURES = WS_MEASURE_COST + 1,
    WS_MEASURES = WS_MEASURE_MEMORY + 1
};

typedef struct ws_cell_sample {
    ws_point at;
    uint32_t component;                 /* of its leaf */
    uint64_t amounts[WS_VIEW_MEASURES]; /* by ws_measure; 0 for one that has no budget */
    uint8_t headings[WS_VIEW_MEASURES]; /* as in ws_load */
    bool viewed;                        /* the amounts are up to date */
} ws_cell_sample;

typedef WS_LIST(ws_cell_sample) ws_cell_samples; /* by y, x and z */
typedef WS_LIST(ws_box) ws_boxes;

struct ws_cell_regions;

/* The smallest box that has the same tiles of the lattice. It is inside out if there are none. */
ws_box ws__lattice_in(ws_box box, uint32_t stride);

/* The walkable surfaces on the lattice, none of them viewed. Without `regions`, they get no components. */
bool ws__list_samples(const ws_ground *ground, const struct ws_cell_regions *regions, ws_arena *arena,
                      ws_cell_samples *samples);

/* Each sample takes the amounts of a viewed one at the same place in `known`. */
void ws__adopt_looks(ws_cell_samples *samples, const ws_cell_samples *known);

/* Those within `range` of one of the `changes` are viewed no longer. */
void ws__forget_looks(ws_cell_samples *samples, const ws_boxes *changes, uint32_t range);

/* How many are not viewed. */
size_t ws__stale_samples(const ws_cell_samples *samples);

/* Views those that are not, and counts them. False if memory runs out. */
bool ws__view_samples(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings,
                      ws_cell_samples *samples, uint64_t *looks);

#endif
