/* Amounts as shares of their budgets: the steps of the ramp, and their colours. */
#ifndef PICTURE_BUDGETS_H
#define PICTURE_BUDGETS_H

#include "tools/picture/map_view.h"

/* A greater one is worse. */
typedef enum strain {
    STRAIN_NONE, /* nothing is known of the place */
    STRAIN_QUARTER,
    STRAIN_HALF,
    STRAIN_THREE_QUARTERS,
    STRAIN_FULL,
    STRAIN_OVER,
    STRAIN_TWICE_OVER
} strain;

/* The overlays whose budgets the rules give. */
uint32_t budget_overlays(const ws_map_rules *rules);

/* The worst among the measures that the view and `overlays` both show. */
strain strain_of(const map_view *view, uint32_t overlays, const uint64_t amounts[WS_MEASURE_LIMIT]);

/* The same for a square, whose figures do not tell an amount of 0 from none. */
strain strain_of_square(const map_view *view, uint32_t overlays, const ws_square *square);

uint32_t colour_of_strain(strain level);

/* Stripes all that has a colour of being over budget. `origin` keeps the stripes of map tiles in line. */
void stripe_overruns(const canvas *band, spot origin);

#endif
