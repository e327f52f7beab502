#include "metrics/reach/survey.h"

#include <string.h>

/* A tile's mark. */
enum {
    BACK_BITS = 7,
    SEARCHED = 8,
    INSIDE = 16,
    PAGE_SIDE = 32
};

static uint64_t page_key(int32_t x, int32_t y)
{
    return ((uint64_t)((uint32_t)y / PAGE_SIDE) << 32 | (uint32_t)x / PAGE_SIDE) + 1;
}

static uint8_t *on_page(uint64_t address, int32_t x, int32_t y)
{
    uint8_t *page;
    memcpy(&page, &address, sizeof page);
    return page + (size_t)((uint32_t)y % PAGE_SIDE) * PAGE_SIDE + (uint32_t)x % PAGE_SIDE;
}

/* NULL if memory runs out. */
static uint8_t *mark_of(ws_survey *survey, int32_t x, int32_t y)
{
    if (survey->last_page_key != page_key(x, y)) {
        uint64_t *page = ws__table_entry(&survey->pages, page_key(x, y));
        if (page && !*page)
            *page = (uintptr_t)WS_NEW(&survey->arena, uint8_t, (size_t)PAGE_SIDE * PAGE_SIDE);
        if (!page || !*page) {
            survey->arena.failed = true;
            return NULL;
        }
        survey->last_page_key = page_key(x, y);
        survey->last_page = *page;
    }
    return on_page(survey->last_page, x, y);
}

bool ws__survey_holds(const ws_survey *survey, int32_t x, int32_t y)
{
    uint64_t page = ws__table_get(&survey->pages, page_key(x, y));
    return page && (*on_page(page, x, y) & INSIDE);
}

static ws_site site_of(const ws_survey *survey, ws_survey_step step)
{
    return survey->site(survey->context, step.x, step.y);
}

static ws_point point_of(const ws_survey *survey, ws_survey_step step)
{
    return (ws_point){step.x, step.y, site_of(survey, step).floor};
}

static uint32_t direction_step(const ws_survey *survey)
{
    return survey->agent->neighbours == 8 ? 1 : 2;
}

/* The mark of the neighbour, which `next` becomes. NULL past the edge of the coordinates. */
static uint8_t *go(ws_survey *survey, ws_survey_step from, uint32_t direction, ws_survey_step *next)
{
    next->back = direction ^ 4;
    if (__builtin_add_overflow(from.x, ws__direction_dx(direction), &next->x) ||
        __builtin_add_overflow(from.y, ws__direction_dy(direction), &next->y))
        return NULL;
    return mark_of(survey, next->x, next->y);
}

static bool leads(const ws_survey *survey, const ws_site *from, const ws_site *to, uint32_t direction)
{
    ws_footing a = ws__footing(&from->traits, from->floor), b = ws__footing(&to->traits, to->floor);
    return from->traits.walkable && to->traits.walkable && ws__can_move(survey->agent, &a, &b, direction);
}

static bool is_one_region(const ws_survey *survey, const ws_site *here, const ws_site *there,
                          uint32_t direction)
{
    return here->traits.key == there->traits.key && leads(survey, here, there, direction) &&
           leads(survey, there, here, direction ^ 4);
}

static bool is_trapped(const ws_survey *survey, const ws_site *here, const ws_site *there, uint32_t direction)
{
    (void)survey, (void)here, (void)direction;
    return there->trapped;
}

static bool has_time(ws_survey *survey)
{
    return ++survey->tiles_seen <= survey->most_tiles && !survey->arena.failed;
}

static bool flood(ws_survey *survey,
                  bool (*joins)(const ws_survey *, const ws_site *, const ws_site *, uint32_t))
{
    for (size_t i = 0; i < survey->region.count; i++) {
        if (!has_time(survey))
            return false;
        ws_survey_step step = survey->region.items[i], next;
        ws_site here = site_of(survey, step);
        for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += direction_step(survey)) {
            uint8_t *mark = go(survey, step, direction, &next);
            if (!mark || *mark & INSIDE)
                continue;
            ws_site there = site_of(survey, next);
            if (joins(survey, &here, &there, direction) && WS_PUSH(&survey->arena, &survey->region, next))
                *mark = INSIDE;
        }
    }
    return !survey->arena.failed;
}

bool ws__survey_region(ws_survey *survey, int32_t x, int32_t y)
{
    uint8_t *mark = mark_of(survey, x, y);
    if (!mark || !WS_PUSH(&survey->arena, &survey->region, (ws_survey_step){x, y, 0}))
        return false;
    *mark = INSIDE;
    return flood(survey, is_one_region);
}

/* Whether a player's move from `from` onto `to` takes changing a tile. The search goes the other way, so a
   blocked tile is paid for when it is `from`. */
static bool costs(const ws_survey *survey, const ws_site *from, const ws_site *to, uint32_t direction)
{
    return !from->traits.walkable || (to->traits.walkable && !leads(survey, from, to, direction));
}

/* Queues the tiles that a player could come from: `queues[0]` if that is free, `queues[1]` if not. */
static void queue_neighbours(ws_survey *survey, ws_survey_step step, ws_survey_steps queues[2])
{
    ws_site here = site_of(survey, step);
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += direction_step(survey)) {
        ws_survey_step next;
        const uint8_t *mark = go(survey, step, direction, &next);
        if (!mark || *mark & (INSIDE | SEARCHED))
            continue;
        ws_site there = site_of(survey, next);
        if (there.module)
            (void)WS_PUSH(&survey->arena, &queues[costs(survey, &there, &here, next.back)], next);
    }
}

/* Walks from reachable ground back into the region. */
static ws_way_in trace_way(ws_survey *survey, ws_survey_step step, uint32_t cost)
{
    ws_way_in way = {.tiles_to_open = cost};
    bool has_first = false;
    for (const uint8_t *mark = mark_of(survey, step.x, step.y); mark && !(*mark & INSIDE);) {
        uint32_t direction = *mark & BACK_BITS;
        ws_site from = site_of(survey, step);
        mark = go(survey, step, direction, &step);
        ws_site to = site_of(survey, step);
        if (!has_first && !leads(survey, &from, &to, direction)) {
            has_first = true;
            way.first = (ws_point){step.x, step.y, to.floor};
        }
        if (!way.lock && to.traits.walkable && to.traits.key) {
            way.lock = to.traits.key;
            way.lock_at = (ws_point){step.x, step.y, to.floor};
        }
    }
    return way;
}

ws_way_in ws__survey_way_in(ws_survey *survey)
{
    ws_survey_steps queues[2] = {{0}};
    for (size_t i = 0; i < survey->region.count; i++)
        queue_neighbours(survey, survey->region.items[i], queues);
    for (uint32_t cost = 0; cost <= WS_MOST_TILES_TO_OPEN; cost++) {
        for (size_t i = 0; i < queues[0].count; i++) {
            ws_survey_step step = queues[0].items[i];
            uint8_t *mark = mark_of(survey, step.x, step.y);
            if (!mark || *mark & SEARCHED)
                continue;
            if (!has_time(survey))
                return (ws_way_in){.cut_short = true};
            *mark = (uint8_t)(SEARCHED | step.back);
            if (site_of(survey, step).reachable)
                return trace_way(survey, step, cost);
            queue_neighbours(survey, step, queues);
        }
        ws_survey_steps spent = queues[0];
        queues[0] = queues[1];
        queues[1] = spent;
        queues[1].count = 0;
    }
    return (ws_way_in){0};
}

static bool is_entry(ws_survey *survey, ws_survey_step step)
{
    ws_site here = site_of(survey, step);
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += direction_step(survey)) {
        ws_survey_step next;
        const uint8_t *mark = go(survey, step, direction, &next);
        if (!mark || *mark & INSIDE)
            continue;
        ws_site there = site_of(survey, next);
        if (there.reachable && !there.trapped && leads(survey, &there, &here, next.back))
            return true;
    }
    return false;
}

ws_whole_trap ws__survey_trap(ws_survey *survey)
{
    size_t own_count = survey->region.count;
    ws_whole_trap trap = {.is_whole = flood(survey, is_trapped), .bounds = WS_NO_BOX};
    trap.tiles = trap.is_whole ? survey->region.count : own_count;
    for (size_t i = 0; i < trap.tiles; i++) {
        ws_point at = point_of(survey, survey->region.items[i]);
        trap.bounds = ws__box_join(trap.bounds, (ws_box){at.x, at.y, at.x, at.y});
        if (i == 0 || ws__point_compare(at, trap.anchor) < 0)
            trap.anchor = at;
        if ((!trap.has_entry || ws__point_compare(at, trap.entry) < 0) &&
            is_entry(survey, survey->region.items[i])) {
            trap.has_entry = true;
            trap.entry = at;
        }
    }
    return trap;
}

void ws__survey_free(ws_survey *survey)
{
    ws__table_free(&survey->pages);
    ws__arena_free(&survey->arena);
}
