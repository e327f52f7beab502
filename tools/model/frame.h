/* From tiles and height units to the coordinates of a model file. */
#ifndef MODEL_FRAME_H
#define MODEL_FRAME_H

#include "tools/model/greedy.h"

typedef enum up_axis {
    UP_AS_SOURCE,
    UP_Y,
    UP_Z
} up_axis;

typedef struct frame {
    double origin[3];
    double axes[3][3];          /* what one step of x, y and z adds */
    double normals[FACINGS][3]; /* of length 1 */
    double tile_length, height_length;
    bool mirrors;
    up_axis up; /* never UP_AS_SOURCE */
} frame;

frame frame_of(const ws_map *map, up_axis up);

/* What a step of (x, y, z) adds. */
void frame_offset(const frame *space, const int64_t step[3], double offset[3]);

/* The corners of a quad as offsets from height `base` at its block's corner, anticlockwise from outside. */
void frame_corners(const frame *space, const quad *face, int32_t base, double corners[4][3]);

#endif
