/* What the count of visplanes works on. Arrays of two are by WS_PLAN_FLOOR and WS_PLAN_CEILING. */
#ifndef WS_KERNELS_SCREEN_H
#define WS_KERNELS_SCREEN_H

#include "partition/floor_plan.h"

enum {
    WS_SCREEN_WIDTH = 320,
    WS_SCREEN_HEIGHT = 200,
    WS_SCREEN_WORDS = WS_SCREEN_WIDTH / 64,
    WS_SCENE_UNIT = 4, /* the scenery's units in one of the plan's, so that the eye can stand off its lines */
    WS_SCENE_AHEAD = 4096 /* the length of a frame's direction */
};

typedef struct ws_scene_wall {
    ws_plan_point a, b;
    int32_t near[2], far[2]; /* heights in front of it, and behind */
    bool ends[2];            /* the plane in front ends here */
    bool steps[2];           /* there is a wall to draw between the two heights */
    bool is_shut;
} ws_scene_wall;

/* Floors and ceilings that can share a visplane are of one sort. */
typedef struct ws_scene_leaf {
    uint32_t first_wall, wall_count; /* those that change anything */
    uint32_t sorts[2];
    int32_t heights[2]; /* a sky ceiling's is INT32_MAX */
} ws_scene_leaf;

typedef struct ws_scene_node {
    ws_plan_point from, along;
    uint32_t children[2];
    ws_box boxes[2]; /* round the walls under each */
} ws_scene_node;

typedef struct ws_scenery {
    ws_scene_wall *walls;
    ws_scene_leaf *leaves;
    ws_scene_node *nodes;
    uint32_t root;
    uint32_t sort_count;
    ws_name *modules; /* by sort */
} ws_scenery;

typedef struct ws_screen_columns {
    uint64_t words[WS_SCREEN_WORDS];
} ws_screen_columns;

/* The visplanes of one sort. Only the first can be found again. */
typedef struct ws_visplanes {
    ws_screen_columns taken; /* in the first */
    uint32_t count;
} ws_visplanes;

/* One picture. */
typedef struct ws_frame {
    const ws_scenery *scenery;
    ws_plan_point eye, ahead;
    int32_t eye_z;
    uint32_t *stack;      /* room for one more than the plan's nodes */
    ws_visplanes *planes; /* by sort; each count comes as 0 */
    uint32_t *sorts_seen; /* gets those whose count is no longer 0 */
    uint32_t seen_count;
} ws_frame;

#endif
