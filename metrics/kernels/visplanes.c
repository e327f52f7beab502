/*
 * Counts the visplanes of one picture as Doom's renderer uses them up. It walks the BSP tree from front to
 * back, and passes over boxes that solid walls hide. Each leaf that it enters claims a plane for its floor
 * and its ceiling, seen or not. A plane has one run of rows in each column, so a wall that wants a column
 * which is taken starts another plane.
 */
#include "metrics/kernels/lanes.h"
#include "metrics/kernels/variant.h"

enum {
    FOCAL_LENGTH = WS_SCREEN_WIDTH / 2,
    HORIZON = WS_SCREEN_HEIGHT / 2,
    SCALE_ONE = 1 << 16, /* pixels for a unit of height */
    LEAST_SCALE = SCALE_ONE / 256,
    GREATEST_SCALE = SCALE_ONE * 64,
    ROW_BITS = 12,
    ROW_ONE = 1 << ROW_BITS,
    FARTHEST_HEIGHT = 4095 /* from the eye, so that rows fit 32 bits */
};

/* x is to the right of the eye, and y ahead of it. */
typedef struct spot {
    int64_t x, y;
} spot;

typedef struct stretch {
    int32_t first, end;
} stretch;

/* A wall as the eye has it. */
typedef struct facing {
    const ws_scene_wall *wall;
    spot along;
    int64_t distance; /* times its length */
} facing;

typedef struct screen {
    ws_frame *frame;
    ws_screen_columns open;

    /* The first row of each column that is open, counted from the bottom and from the top. */
    int32_t shut_rows[2][WS_SCREEN_WIDTH];
    /* Of the leaf at hand. */
    ws_visplanes *sorts[2]; /* NULL if it faces away */
    ws_screen_columns *taken[2], later[2];
} screen;

static spot from_eye(const ws_frame *frame, int64_t x, int64_t y)
{
    x -= frame->eye.x;
    y -= frame->eye.y;
    return (spot){x * frame->ahead.y - y * frame->ahead.x, x * frame->ahead.x + y * frame->ahead.y};
}

static int32_t column_of(spot at)
{
    return (int32_t)((FOCAL_LENGTH * (uint64_t)(at.x + at.y) + (uint64_t)at.y - 1) / (uint64_t)at.y);
}

/* The columns of a wall that runs from left to right. */
static inline stretch project(spot a, spot b)
{
    bool over_left = a.x + a.y <= 0 && b.x + b.y >= 0, over_right = a.y >= a.x && b.y <= b.x;
    if ((!over_left && llabs(a.x) >= a.y) || (!over_right && llabs(b.x) >= b.y))
        return (stretch){0, 0};
    return (stretch){over_left ? 0 : column_of(a), over_right ? WS_SCREEN_WIDTH : column_of(b)};
}

/* The first column of `within` whose bit differs from `flip`'s, or its end. */
static inline int32_t next_column(const ws_screen_columns *columns, uint64_t flip, stretch within)
{
    for (int32_t x = within.first; x < within.end; x = (x | 63) + 1) {
        uint64_t bits = (columns->words[x >> 6] ^ flip) >> (x & 63);
        if (bits)
            return WS_MIN(x + __builtin_ctzll(bits), within.end);
    }
    return within.end;
}

static inline bool has_any(const ws_screen_columns *columns, stretch within)
{
    return next_column(columns, 0, within) < within.end;
}

static void close_columns(screen *view, stretch run)
{
    for (int32_t x = run.first; x < run.end; x = (x | 63) + 1) {
        int32_t count = WS_MIN(run.end, (x | 63) + 1) - x;
        view->open.words[x >> 6] &= ~(UINT64_MAX >> (64 - count) << (x & 63));
    }
}

static int32_t scale_at(const facing *face, int32_t column)
{
    int64_t across = FOCAL_LENGTH * face->along.x - (column - FOCAL_LENGTH) * face->along.y;
    int64_t scale = across * (SCALE_ONE / WS_SCENE_AHEAD * WS_SCENE_UNIT) / face->distance;
    return (int32_t)WS_MAX(LEAST_SCALE, WS_MIN(scale, GREATEST_SCALE));
}

/* Rows along a run, counted from the bottom for a floor and from the top for a ceiling. Lanes outside the run
 * may wrap round. */
typedef struct slant {
    ws_unsigned_lanes rows;
    uint32_t step;
} slant;

typedef struct scaling {
    int64_t first, step;
    ws_unsigned_lanes offsets; /* of the first lanes from the run's first column */
} scaling;

static inline slant slant_of(const ws_frame *frame, size_t which, int32_t height, const scaling *scale,
                             int32_t rounding)
{
    int64_t over = WS_MAX(-FARTHEST_HEIGHT, WS_MIN((int64_t)height - frame->eye_z, FARTHEST_HEIGHT));
    int64_t inward = which == WS_PLAN_FLOOR ? over : -over;
    int64_t horizon = which == WS_PLAN_FLOOR ? HORIZON - 1 : HORIZON;
    uint32_t first = (uint32_t)(horizon * ROW_ONE + rounding + inward * scale->first / (SCALE_ONE / ROW_ONE));
    uint32_t step = (uint32_t)(inward * scale->step / (SCALE_ONE / ROW_ONE));
    return (slant){first + scale->offsets * step, step * WS_LANE_COUNT};
}

static inline ws_lanes next_rows(slant *line)
{
    ws_lanes rows = (ws_lanes)line->rows >> ROW_BITS;
    line->rows += line->step;
    return rows;
}

/* Takes the columns in which the floor or the ceiling shows, and narrows them. */
static inline void draw_edge(screen *view, const ws_scene_wall *wall, size_t which, stretch run,
                             const scaling *scale)
{
    ws_screen_columns *taken = wall->ends[which] ? view->taken[which] : NULL;
    bool steps = wall->steps[which];
    if (!taken && !steps)
        return;
    slant near = slant_of(view->frame, which, wall->near[which], scale, ROW_ONE - 1);
    slant far = slant_of(view->frame, which, wall->far[which], scale, ROW_ONE);
    ws_lanes offsets = (ws_lanes)scale->offsets;
    for (int32_t x = run.first & -WS_LANE_COUNT; x < run.end; x += WS_LANE_COUNT, offsets += WS_LANE_COUNT) {
        ws_lanes inside = (offsets >= 0) & (offsets < run.end - run.first);
        ws_lanes shut = ws__load_lanes(&view->shut_rows[which][x]);
        ws_lanes end = WS_SCREEN_HEIGHT - ws__load_lanes(&view->shut_rows[!which][x]);
        ws_lanes edge = next_rows(&near);
        if (taken)
            taken->words[x >> 6] |= (uint64_t)ws__lane_bits(inside & (shut < ws__lower(edge, end)))
                                    << (x & 63);
        if (steps)
            edge = ws__higher(edge, ws__lower(next_rows(&far), end));
        *(ws_lanes *)&view->shut_rows[which][x] = ws__higher(shut, edge & inside);
    }
}

static void draw_run(screen *view, const facing *face, stretch run)
{
    const ws_scene_wall *wall = face->wall;
    for (size_t which = 0; which < 2; which++) {
        if (wall->ends[which] && view->taken[which] && has_any(view->taken[which], run)) {
            view->sorts[which]->count++;
            view->later[which] = (ws_screen_columns){0};
            view->taken[which] = &view->later[which];
        }
    }
    if (wall->is_shut) { /* nothing asks for these columns again */
        close_columns(view, run);
        return;
    }
    int32_t first = scale_at(face, run.first), steps = run.end - 1 - run.first;
    scaling scale = {first, steps ? (scale_at(face, run.end - 1) - first) / steps : 0,
                     (ws_unsigned_lanes)(ws__lane_numbers() - (run.first & (WS_LANE_COUNT - 1)))};
    draw_edge(view, wall, WS_PLAN_CEILING, run, &scale);
    draw_edge(view, wall, WS_PLAN_FLOOR, run, &scale);
}

static void draw_wall(screen *view, const ws_scene_wall *wall)
{
    const ws_frame *frame = view->frame;
    int64_t distance = (int64_t)(frame->eye.x - wall->a.x) * (wall->b.y - wall->a.y) -
                       (int64_t)(frame->eye.y - wall->a.y) * (wall->b.x - wall->a.x);
    if (distance <= 0)
        return;
    spot a = from_eye(frame, wall->a.x, wall->a.y), b = from_eye(frame, wall->b.x, wall->b.y);
    facing face = {wall, {b.x - a.x, b.y - a.y}, distance};
    for (stretch rest = project(a, b); (rest.first = next_column(&view->open, 0, rest)) < rest.end;) {
        stretch run = {rest.first, next_column(&view->open, UINT64_MAX, rest)};
        draw_run(view, &face, run);
        rest.first = run.end;
    }
}

static void claim(screen *view, size_t which, uint32_t sort, bool faces_eye)
{
    ws_frame *frame = view->frame;
    ws_visplanes *planes = view->sorts[which] = faces_eye ? &frame->planes[sort] : NULL;
    view->taken[which] = planes ? &planes->taken : NULL;
    if (planes && !planes->count) {
        *planes = (ws_visplanes){.count = 1};
        frame->sorts_seen[frame->seen_count++] = sort;
    }
}

static void draw_leaf(screen *view, const ws_scene_leaf *leaf)
{
    const ws_frame *frame = view->frame;
    claim(view, WS_PLAN_FLOOR, leaf->sorts[WS_PLAN_FLOOR], leaf->heights[WS_PLAN_FLOOR] < frame->eye_z);
    claim(view, WS_PLAN_CEILING, leaf->sorts[WS_PLAN_CEILING], leaf->heights[WS_PLAN_CEILING] > frame->eye_z);
    for (uint32_t i = 0; i < leaf->wall_count; i++)
        draw_wall(view, &frame->scenery->walls[leaf->first_wall + i]);
}

/* Whether a box has a column that no solid wall covers. */
static bool may_show(const screen *view, ws_box box)
{
    const ws_frame *frame = view->frame;
    bool west = frame->eye.x<box.x0, east = frame->eye.x> box.x1;
    bool south = frame->eye.y<box.y0, north = frame->eye.y> box.y1;
    if (!(west | east | south | north))
        return true;
    /* The corners that are furthest to the left and to the right. */
    spot left =
        from_eye(frame, north | (east & !south) ? box.x1 : box.x0, west | (north & !east) ? box.y1 : box.y0);
    spot right =
        from_eye(frame, south | (east & !north) ? box.x1 : box.x0, east | (north & !west) ? box.y1 : box.y0);
    return has_any(&view->open, project(left, right));
}

void WS_KERNEL(count_visplanes)(ws_frame *frame)
{
    const ws_scenery *scenery = frame->scenery;
    screen view = {.frame = frame};
    for (size_t i = 0; i < WS_SCREEN_WORDS; i++)
        view.open.words[i] = UINT64_MAX;
    uint32_t waiting = 0; /* on the stack: twice a node, plus its farther side */
    for (uint32_t child = scenery->root;;) {
        while (!(child & WS_PLAN_LEAF)) {
            const ws_scene_node *node = &scenery->nodes[child];
            bool on_left = (int64_t)node->along.x * (frame->eye.y - node->from.y) >=
                           (int64_t)node->along.y * (frame->eye.x - node->from.x);
            frame->stack[waiting++] = 2 * child + !on_left;
            child = node->children[on_left];
        }
        draw_leaf(&view, &scenery->leaves[child - WS_PLAN_LEAF]);
        uint32_t next;
        do {
            if (!waiting)
                return;
            next = frame->stack[--waiting];
        } while (!may_show(&view, scenery->nodes[next / 2].boxes[next % 2]));
        child = scenery->nodes[next / 2].children[next % 2];
    }
}
