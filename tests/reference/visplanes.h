/* Doom's visplanes, column by column and straight from the floor plan. */
#ifndef REF_VISPLANES_H
#define REF_VISPLANES_H

#include "partition/floor_plan.h"

enum {
    REF_PLAN_MODULES = 8, /* numbered from 1 */
    REF_PLAN_SKY = 1
};

typedef struct ref_picture {
    const ws_floor_plan *plan;
    bool doors_closed;
    ws_point eye; /* the tile, and the eye's height */
    int degrees;
} ref_picture;

/* Returns how many there are in all. */
uint32_t ref_visplanes(const ref_picture *picture, uint32_t by_module[REF_PLAN_MODULES + 1]);

#endif
