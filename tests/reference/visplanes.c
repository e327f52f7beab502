#include "tests/reference/visplanes.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 320,
    HEIGHT = 200,
    MOST_PLANES = 4096
};

typedef struct vector {
    int64_t x, y;
} vector;

typedef struct flat {
    ws_name module;
    int64_t height;
    uint32_t light;
} flat;

typedef struct plane {
    flat of;
    bool taken[WIDTH];
} plane;

typedef struct renderer {
    const ref_picture *picture;
    const ws_floor_plan *plan;
    vector eye, ahead; /* in quarters of a unit, and 4,096 long */
    bool solid[WIDTH];
    int64_t first_row[WIDTH], last_row[WIDTH];
    plane *current[2];
    uint32_t plane_count;
    plane planes[MOST_PLANES];
} renderer;

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t cross(vector a, vector b)
{
    return a.x * b.y - a.y * b.x;
}

static vector offset(const renderer *view, ws_plan_point at)
{
    return (vector){4 * (int64_t)at.x - view->eye.x, 4 * (int64_t)at.y - view->eye.y};
}

static vector turned(const renderer *view, ws_plan_point at)
{
    vector to = offset(view, at);
    return (vector){cross(to, view->ahead), to.x * view->ahead.x + to.y * view->ahead.y};
}

static bool covers(const renderer *view, ws_plan_point from, ws_plan_point to, int column)
{
    vector ray = {column - WIDTH / 2, WIDTH / 2};
    return cross(offset(view, from), offset(view, to)) < 0 && cross(turned(view, from), ray) <= 0 &&
           cross(ray, turned(view, to)) < 0;
}

static flat flat_of(const renderer *view, uint32_t number, int which)
{
    const ws_plan_sector *sector = &view->plan->sectors.items[number];
    return (flat){sector->modules[which],
                  view->picture->doors_closed ? sector->shut_heights[which] : sector->heights[which],
                  sector->light};
}

static bool same(flat a, flat b)
{
    return a.module == b.module && a.height == b.height && a.light == b.light;
}

static plane *add_plane(renderer *view, flat of)
{
    ck_assert_uint_lt(view->plane_count, MOST_PLANES);
    view->planes[view->plane_count] = (plane){.of = of};
    return &view->planes[view->plane_count++];
}

static plane *find_plane(renderer *view, flat of)
{
    of = (flat){of.module, of.module == REF_PLAN_SKY ? 0 : of.height, 0};
    for (uint32_t i = 0; i < view->plane_count; i++)
        if (same(view->planes[i].of, of))
            return &view->planes[i];
    return add_plane(view, of);
}

typedef struct drawing {
    const ws_plan_wall *wall;
    flat front[2], back[2];
    bool shut;
    int first, last;
} drawing;

static int64_t scale_at(const renderer *view, const ws_plan_wall *wall, int column)
{
    vector a = turned(view, wall->a), b = turned(view, wall->b), ray = {column - WIDTH / 2, WIDTH / 2};
    return clamp(64 * cross(ray, (vector){b.x - a.x, b.y - a.y}) /
                     cross(offset(view, wall->a), offset(view, wall->b)),
                 256, 64 << 16);
}

/* How many rows over the horizon a height lies in a column. */
static double rows_up(const renderer *view, const drawing *run, int64_t height, int column)
{
    int64_t over = clamp(height - view->picture->eye.z, -4095, 4095),
            first = scale_at(view, run->wall, run->first);
    int64_t step = run->last > run->first
                       ? (scale_at(view, run->wall, run->last) - first) / (run->last - run->first)
                       : 0;
    int64_t rows = over * first / 16 + over * step / 16 * (column - run->first);
    return (double)rows / 4096;
}

static void draw_column(renderer *view, const drawing *run, const bool marks[2], int x)
{
    int64_t *first = &view->first_row[x], *last = &view->last_row[x];
    const flat *front = run->front, *back = run->back;
    bool upper = run->wall->textures & 2 && back[1].height < front[1].height;
    bool lower = run->wall->textures & 1 && back[0].height > front[0].height;
    int64_t top = (int64_t)ceil(100 - rows_up(view, run, front[1].height, x));
    int64_t bottom = (int64_t)floor(100 - rows_up(view, run, front[0].height, x));
    if (marks[1] && *first < top && *first <= *last)
        view->current[1]->taken[x] = true;
    if (upper)
        top = WS_MAX(top, WS_MIN((int64_t)floor(100 - rows_up(view, run, back[1].height, x)), *last) + 1);
    if (upper || marks[1])
        *first = WS_MAX(*first, top);
    if (marks[0] && bottom < *last && *first <= *last)
        view->current[0]->taken[x] = true;
    if (lower)
        bottom =
            WS_MIN(bottom, WS_MAX((int64_t)ceil(100 - rows_up(view, run, back[0].height, x)), *first) - 1);
    if (lower || marks[0])
        *last = WS_MIN(*last, bottom);
    view->solid[x] = run->shut;
}

static void draw_run(renderer *view, const drawing *run)
{
    bool marks[2];
    for (int which = 0; which < 2; which++) {
        const plane *own = view->current[which];
        marks[which] = own && (run->shut || !same(run->front[which], run->back[which]));
        if (marks[which] && memchr(own->taken + run->first, true, (size_t)(run->last - run->first) + 1))
            view->current[which] = add_plane(view, own->of);
    }
    for (int x = run->first; x <= run->last; x++)
        draw_column(view, run, marks, x);
}

static void draw_wall(renderer *view, const ws_plan_wall *wall)
{
    drawing run = {wall, .shut = wall->back == WS_PLAN_NO_SECTOR};
    for (int which = 0; which < 2; which++) {
        run.front[which] = flat_of(view, wall->front, which);
        run.back[which] = flat_of(view, run.shut ? wall->front : wall->back, which);
    }
    run.shut |= run.back[1].height <= run.front[0].height || run.back[0].height >= run.front[1].height;
    if (run.front[1].module == REF_PLAN_SKY && run.back[1].module == REF_PLAN_SKY)
        run.front[1].height = run.back[1].height;
    for (int x = 0; x < WIDTH; x++) {
        run.first = x;
        while (x < WIDTH && !view->solid[x] && covers(view, wall->a, wall->b, x))
            run.last = x++;
        if (x > run.first)
            draw_run(view, &run);
    }
}

static void widen(const ws_floor_plan *plan, uint32_t child, ws_box *box)
{
    if (child < WS_PLAN_LEAF) {
        widen(plan, plan->nodes.items[child].children[0], box);
        widen(plan, plan->nodes.items[child].children[1], box);
        return;
    }
    ws_plan_leaf leaf = plan->leaves.items[child - WS_PLAN_LEAF];
    for (uint32_t i = 0; i < leaf.wall_count; i++) {
        ws_plan_point a = plan->walls.items[leaf.first_wall + i].a,
                      b = plan->walls.items[leaf.first_wall + i].b;
        *box = (ws_box){WS_MIN(box->x0, WS_MIN(a.x, b.x)), WS_MIN(box->y0, WS_MIN(a.y, b.y)),
                        WS_MAX(box->x1, WS_MAX(a.x, b.x)), WS_MAX(box->y1, WS_MAX(a.y, b.y))};
    }
}

static bool may_show(const renderer *view, uint32_t child)
{
    ws_box box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    widen(view->plan, child, &box);
    const ws_plan_point corners[] = {{box.x0, box.y0}, {box.x1, box.y0}, {box.x1, box.y1}, {box.x0, box.y1}};
    vector low = offset(view, corners[0]), high = offset(view, corners[2]);
    bool shows = low.x <= 0 && low.y <= 0 && high.x >= 0 && high.y >= 0;
    for (int i = 0; !shows && i < 4 * WIDTH; i++)
        shows = !view->solid[i / 4] && covers(view, corners[i % 4], corners[(i + 1) % 4], i / 4);
    return shows;
}

static void draw_leaf(renderer *view, ws_plan_leaf leaf)
{
    const ws_plan_wall *walls = &view->plan->walls.items[leaf.first_wall];
    flat ground = flat_of(view, walls->front, 0), roof = flat_of(view, walls->front, 1);
    view->current[0] = ground.height < view->picture->eye.z ? find_plane(view, ground) : NULL;
    view->current[1] =
        roof.height > view->picture->eye.z || roof.module == REF_PLAN_SKY ? find_plane(view, roof) : NULL;
    for (uint32_t i = 0; i < leaf.wall_count; i++)
        draw_wall(view, &walls[i]);
}

static void draw_tree(renderer *view, uint32_t child)
{
    if (child >= WS_PLAN_LEAF) {
        draw_leaf(view, view->plan->leaves.items[child - WS_PLAN_LEAF]);
        return;
    }
    const ws_plan_node *node = &view->plan->nodes.items[child];
    bool left = cross((vector){node->along.x, node->along.y}, offset(view, node->from)) <= 0;
    draw_tree(view, node->children[left]);
    if (may_show(view, node->children[!left]))
        draw_tree(view, node->children[!left]);
}

uint32_t ref_visplanes(const ref_picture *picture, uint32_t by_module[REF_PLAN_MODULES + 1])
{
    static renderer view;
    int64_t side = picture->plan->tile_side;
    double angle = picture->degrees * atan(1) / 45;
    view.picture = picture;
    view.plan = picture->plan;
    view.eye =
        (vector){(4 * (int64_t)picture->eye.x + 2) * side + 1, 2 - (4 * (int64_t)picture->eye.y + 2) * side};
    view.ahead = (vector){lround(4096 * sin(angle)), lround(4096 * cos(angle))};
    view.plane_count = 0;
    for (int x = 0; x < WIDTH; x++) {
        view.solid[x] = false;
        view.first_row[x] = 0;
        view.last_row[x] = HEIGHT - 1;
    }
    draw_tree(&view, ws__plan_root(view.plan));
    memset(by_module, 0, (REF_PLAN_MODULES + 1) * sizeof *by_module);
    for (uint32_t i = 0; i < view.plane_count; i++)
        by_module[view.planes[i].of.module]++;
    return view.plane_count;
}
