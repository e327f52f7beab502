#include "tests/reference/view.h"

#include "tests/reference/steps.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>

#define LARGEST_LOAD (UINT64_C(1) << 53)

__extension__ typedef __int128 wide;

typedef struct fraction {
    int64_t over, under; /* `under` is above 0 */
} fraction;

/* Heights are doubled, and counted from the eye. */
typedef struct solid {
    int64_t bottom, top;
    ref_span span;
} solid;

/* A tile on the ray (dx, dy) * t, and the t at which the ray comes and goes. */
typedef struct stop {
    int64_t dx, dy;
    fraction in, out;
    int solid_count;
    solid solids[REF_MAX_COLUMN];
} stop;

typedef struct gaze {
    const ref_map *map;
    const ref_rules *rules;
    ref_view view;
    ws_point surface;
    int64_t eye; /* its height, doubled */
    ref_things *planes, *placements;
    stop *stops;
    int stop_count;
    unsigned headings;
} gaze;

static int compare(fraction a, fraction b)
{
    return REF_ORDER((wide)a.over * b.under, (wide)b.over * a.under);
}

static int by_value(const void *a, const void *b)
{
    return compare(*(const fraction *)a, *(const fraction *)b);
}

static int by_entry(const void *a, const void *b)
{
    return compare(((const stop *)a)->in, ((const stop *)b)->in);
}

static int by_key(const void *a, const void *b)
{
    const int64_t *first = ((const ref_thing *)a)->key, *second = ((const ref_thing *)b)->key;
    for (int i = 0; i < 3; i++)
        if (first[i] != second[i])
            return REF_ORDER(first[i], second[i]);
    return 0;
}

void ref_add_thing(ref_things *things, ref_thing thing)
{
    if (things->count == things->capacity) {
        things->capacity = 2 * things->capacity + 256;
        things->items = realloc(things->items, things->capacity * sizeof thing);
        ck_assert_ptr_nonnull(things->items);
    }
    things->items[things->count++] = thing;
}

void ref_merge_things(ref_things *things)
{
    if (!things->count)
        return;
    qsort(things->items, things->count, sizeof *things->items, by_key);
    ref_thing *last = things->items;
    for (size_t i = 1; i < things->count; i++) {
        if (by_key(last, &things->items[i]) == 0)
            last->headings |= things->items[i].headings;
        else
            *++last = things->items[i];
    }
    things->count = (size_t)(last - things->items) + 1;
}

static ref_view with_defaults(const ref_rules *rules)
{
    ref_view view = rules->view;
    int32_t height = rules->agent.height, eye_height = height - (height < 8 ? 1 : height / 8);
    view.range = view.range ? view.range : 128;
    view.rays = view.rays ? view.rays : 8 * view.range;
    view.fov = view.fov ? view.fov : 90;
    view.vertical_fov = view.vertical_fov ? view.vertical_fov : 64;
    view.units_per_tile = view.units_per_tile ? view.units_per_tile : 1;
    if (!view.eye_height)
        view.eye_height = eye_height < 1 ? 1 : eye_height;
    return view;
}

/* Spans of one module that touch are one placement. */
static int joined_column(const ref_tile *tile, ref_span spans[REF_MAX_COLUMN])
{
    int count = 0;
    for (int i = 0, all = ref_column(tile, spans); i < all; i++) {
        ref_span *last = &spans[count ? count - 1 : 0];
        if (count && last->top == spans[i].bottom && last->module == spans[i].module && !spans[i].endless)
            last->top = spans[i].top;
        else
            spans[count++] = spans[i];
    }
    return count;
}

static bool is_open_sky(const gaze *look, const ref_span *span)
{
    return span->endless && look->rules->modules[span->module].sky;
}

static void find_solids(const gaze *look, stop *at)
{
    ref_span spans[REF_MAX_COLUMN];
    at->solid_count =
        joined_column(ref_tile_at(look->map, look->surface.x + at->dx, look->surface.y + at->dy), spans);
    for (int i = 0; i < at->solid_count; i++) {
        const ref_module *module = &look->rules->modules[spans[i].module];
        int64_t bottom = spans[i].bottom == REF_BOTTOMLESS ? -REF_OPEN_SKY : spans[i].bottom;
        int64_t top = (int64_t)spans[i].top + (module->door ? 0 : module->block_height);
        if (spans[i].endless || (module->door && look->view.closes_doors))
            top = REF_OPEN_SKY;
        if (i + 1 < at->solid_count && top > spans[i + 1].bottom && !is_open_sky(look, &spans[i + 1]))
            top = spans[i + 1].bottom;
        if (!at->dx && !at->dy && spans[i].top == look->surface.z && !spans[i].endless)
            top = spans[i].top;
        at->solids[i] = (solid){2 * bottom - look->eye, 2 * top - look->eye, spans[i]};
    }
}

static int64_t eye_level(const gaze *look)
{
    ref_span spans[REF_MAX_COLUMN];
    int64_t level = (int64_t)look->surface.z + look->view.eye_height;
    for (int i = ref_column(ref_tile_at(look->map, look->surface.x, look->surface.y), spans) - 1; i > 0; i--)
        if (spans[i].bottom > look->surface.z && spans[i].bottom < level && !is_open_sky(look, &spans[i]))
            level = spans[i].bottom;
    return 2 * level - 1;
}

/* Narrows a stop to where the ray is within half a tile of `offset` along one axis. */
static void clip(stop *at, int64_t offset, int64_t run)
{
    int64_t ahead = run < 0 ? -offset : offset;
    fraction in = {2 * ahead - 1, 2 * llabs(run)}, out = {2 * ahead + 1, 2 * llabs(run)};
    if (compare(in, at->in) > 0)
        at->in = in;
    if (compare(out, at->out) < 0)
        at->out = out;
}

static void find_stops(gaze *look, int64_t run_x, int64_t run_y)
{
    int64_t range = look->view.range;
    look->stop_count = 0;
    for (int64_t dy = 0; llabs(dy) <= range; dy += run_y < 0 ? -1 : 1) {
        for (int64_t dx = 0; dx * dx + dy * dy <= range * range; dx += run_x < 0 ? -1 : 1) {
            stop *at = &look->stops[look->stop_count];
            at->dx = dx;
            at->dy = dy;
            at->in = (fraction){0, 1};
            at->out = (fraction){range + 1, 1};
            clip(at, dx, run_x);
            clip(at, dy, run_y);
            if (compare(at->in, at->out) < 0) {
                find_solids(look, at);
                look->stop_count++;
            }
        }
    }
    qsort(look->stops, (size_t)look->stop_count, sizeof *look->stops, by_entry);
}

/* Whether the line of sight at height `slope` * t is over `height` at `t`. */
static bool is_over(fraction slope, fraction t, int64_t height)
{
    return (wide)slope.over * t.over > (wide)height * slope.under * t.under;
}

static void note_hit(gaze *look, const stop *at, const solid *hit, fraction slope)
{
    int module = hit->span.module;
    ref_add_thing(look->placements,
                  (ref_thing){{look->surface.x + at->dx, look->surface.y + at->dy, hit->span.top},
                              module,
                              look->headings});
    bool from_over = is_over(slope, at->in, hit->top), from_under = !is_over(slope, at->in, hit->bottom);
    if (!from_over && !from_under && !is_open_sky(look, &hit->span))
        return;
    ref_thing plane = {{from_under, module, ((from_under ? hit->bottom : hit->top) + look->eye) / 2},
                       module,
                       look->headings};
    if (look->rules->modules[module].sky)
        plane.key[0] = plane.key[2] = 0;
    ref_add_thing(look->planes, plane);
}

static bool meets(const stop *at, const solid *next, fraction slope)
{
    bool rises = slope.over > 0;
    return is_over(slope, rises ? at->out : at->in, next->bottom) &&
           !is_over(slope, rises ? at->in : at->out, next->top);
}

/* A rising line meets the lowest solid of a column first, and a falling one the highest. Endless sky stops
   neither, and may have a blockHeight or a door in it: a line that enters in those does not get to it. */
static void follow_line(gaze *look, fraction slope)
{
    for (const stop *at = look->stops; at < look->stops + look->stop_count; at++) {
        for (int i = 0; i < at->solid_count; i++) {
            const solid *next = &at->solids[slope.over > 0 ? i : at->solid_count - 1 - i];
            bool is_sky = is_open_sky(look, &next->span);
            if (!meets(at, next, slope) ||
                (is_sky && next > at->solids && !is_over(slope, at->in, next[-1].top)))
                continue;
            note_hit(look, at, next, slope);
            if (!is_sky)
                return;
        }
    }
}

/* Lines that pass between the same corners meet the same face, so one of them stands for the rest. */
static void follow_lines(gaze *look, fraction steepest)
{
    fraction *slopes = ref_allocate((size_t)look->stop_count * REF_MAX_COLUMN * 4 + 2, sizeof *slopes);
    size_t count = 0;
    slopes[count++] = steepest;
    slopes[count++] = (fraction){-steepest.over, steepest.under};
    for (const stop *at = look->stops; at < look->stops + look->stop_count; at++) {
        for (int corner = 0; corner < 4 * at->solid_count; corner++) {
            fraction t = corner & 1 ? at->in : at->out;
            int64_t height = corner & 2 ? at->solids[corner / 4].top : at->solids[corner / 4].bottom;
            if (t.over && compare((fraction){llabs(height) * t.under, t.over}, steepest) < 0)
                slopes[count++] = (fraction){height * t.under, t.over};
        }
    }
    qsort(slopes, count, sizeof *slopes, by_value);
    for (size_t i = 1; i < count; i++)
        if (compare(slopes[i - 1], slopes[i]) < 0)
            follow_line(
                look, (fraction){slopes[i - 1].over + slopes[i].over, slopes[i - 1].under + slopes[i].under});
    free(slopes);
}

/* In 4,096ths. */
static int64_t half_tangent(int32_t degrees)
{
    return llround(4096 * tan(degrees * acos(-1) / 360));
}

static void cast_ray(gaze *look, int64_t run_x, int64_t run_y)
{
    static const int64_t ahead[REF_HEADINGS][2] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                                   {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
    look->headings = 0;
    for (int i = 0; i < REF_HEADINGS; i++) {
        int64_t along = run_x * ahead[i][0] + run_y * ahead[i][1];
        int64_t across = llabs(run_x * ahead[i][1] - run_y * ahead[i][0]);
        if (along > 0 &&
            compare((fraction){across, along}, (fraction){half_tangent(look->view.fov), 4096}) <= 0)
            look->headings |= 1U << i;
    }
    if (!look->headings)
        return;
    int64_t longer = look->view.rays / 4;
    wide length = (int64_t)(256 * sqrt((double)(run_x * run_x + run_y * run_y)));
    wide rise = length * half_tangent(look->view.vertical_fov) * look->view.units_per_tile;
    int64_t rise_a_tile = (int64_t)((rise - 1) / ((wide)4096 * longer)) + 1; /* in 256ths */
    find_stops(look, run_x, run_y);
    follow_lines(look, (fraction){2 * rise_a_tile * longer, 256});
}

void ref_see(const ref_map *map, const ref_rules *rules, ws_point surface, ref_things *planes,
             ref_things *placements)
{
    gaze look = {map, rules, with_defaults(rules), surface, .planes = planes, .placements = placements};
    look.eye = eye_level(&look);
    look.stops = ref_allocate(2 * (size_t)look.view.range + 2, sizeof *look.stops);
    for (int64_t longer = look.view.rays / 4, shorter = 1 - longer; shorter < longer; shorter += 2) {
        cast_ray(&look, shorter, longer);
        cast_ray(&look, shorter, -longer);
        cast_ray(&look, longer, shorter);
        cast_ray(&look, -longer, shorter);
    }
    free(look.stops);
    ref_merge_things(planes);
    ref_merge_things(placements);
}

static uint64_t capped(wide amount)
{
    return amount < LARGEST_LOAD ? (uint64_t)amount : LARGEST_LOAD;
}

static int32_t percent_of(const ref_view *view, ws_point surface, const ref_thing *placement)
{
    int64_t dx = placement->key[0] - surface.x, dy = placement->key[1] - surface.y;
    int32_t percent = 100;
    for (int i = 0; i < view->band_count; i++)
        if (dx * dx + dy * dy >= (int64_t)view->bands[i].from * view->bands[i].from)
            percent = view->bands[i].percent;
    return percent;
}

/* Makes `worst` this heading's load, if that is greater. */
static void weigh(const ref_rules *rules, int heading, ref_view_share *shares, ref_view_load *worst)
{
    ref_view_load load = {.heading = heading};
    for (int i = 0; i < rules->module_count; i++)
        load.amount = capped((wide)load.amount + shares[i].amount);
    while (load.share_count < REF_MOST_BLAMED) {
        ref_view_share *most = shares;
        for (ref_view_share *next = shares; next < shares + rules->module_count; next++)
            if (next->amount > most->amount ||
                (next->amount == most->amount &&
                 strcmp(rules->modules[next->module].id, rules->modules[most->module].id) < 0))
                most = next;
        if (!most->amount)
            break;
        load.shares[load.share_count++] = *most;
        most->amount = 0;
    }
    if (load.amount > worst->amount)
        *worst = load;
}

ref_outlook ref_weigh(const ref_rules *rules, ws_point surface, const ref_things *planes,
                      const ref_things *placements)
{
    ref_outlook outlook = {0};
    for (int heading = 0; heading < REF_HEADINGS; heading++) {
        ref_view_share by_planes[REF_MAX_MODULES] = {0}, by_cost[REF_MAX_MODULES] = {0};
        wide percents[REF_MAX_MODULES] = {0};
        for (size_t i = 0; i < planes->count; i++)
            by_planes[planes->items[i].module].amount += planes->items[i].headings >> heading & 1;
        for (size_t i = 0; i < placements->count; i++) {
            const ref_thing *placement = &placements->items[i];
            if (placement->headings >> heading & 1) {
                by_planes[placement->module].placements++;
                percents[placement->module] += percent_of(&rules->view, surface, placement);
            }
        }
        for (int i = 0; i < rules->module_count; i++) {
            by_planes[i].module = i;
            by_cost[i] = by_planes[i];
            by_cost[i].amount = capped((percents[i] * rules->modules[i].cost + 99) / 100);
        }
        weigh(rules, heading, by_planes, &outlook.planes);
        weigh(rules, heading, by_cost, &outlook.cost);
    }
    return outlook;
}

ref_outlook ref_look(const ref_map *map, const ref_rules *rules, ws_point surface)
{
    ref_things planes = {0}, placements = {0};
    ref_see(map, rules, surface, &planes, &placements);
    ref_outlook outlook = ref_weigh(rules, surface, &planes, &placements);
    free(planes.items);
    free(placements.items);
    return outlook;
}
