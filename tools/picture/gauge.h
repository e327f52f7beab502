/* The stored samples and the cells' memory in a box, by place, for a view that draws tiles. */
#ifndef PICTURE_GAUGE_H
#define PICTURE_GAUGE_H

#include "tools/picture/budgets.h"

/* One number for each aligned square of a box. */
typedef struct gauge_grid {
    int64_t side; /* tiles */
    area extent;  /* in squares */
    uint32_t *values;
} gauge_grid;

typedef struct gauge {
    const map_view *view;
    gauge_grid cells;   /* the strain of each one's memory */
    gauge_grid lattice; /* the place of each square's first reading, plus 1 */
    struct reading *readings;
    uint32_t count;
    size_t capacity;
    bool out_of_memory;
} gauge;

/* Reads nothing unless the view shows a budget. Free it whatever the status. */
ws_status gauge_read(gauge *meter, const map_view *view, ws_box box, ws_error *error);
void gauge_free(gauge *meter);

/* That of a slab of the plot's column (x, y). */
strain gauge_strain(const gauge *meter, const ws_plot *plot, uint32_t x, uint32_t y, const ws_slab *slab);

#endif
