#include "metrics/reach/survey.h"

#include "metrics/reach/approaches.h"

#include <string.h>

/* A surface's mark. Below these flags is its step's `back`. */
enum {
    BACK_LIMIT = WS_DIRECTIONS * WS_SURVEYED_STOREYS,
    SEARCHED = BACK_LIMIT,
    INSIDE = BACK_LIMIT * 2,
    HIGHEST = BACK_LIMIT * 4, /* of its column, so a walk can pass it without looking again */
    /* A step past a barrier costs far more than one on level ground, and there are many such ways to try. */
    TILES_A_HARD_STEP = 96,
    MOST_HARD_STEPS = 1 << 13,
    PAGE_SIDE = 32,
    PAGE_NUMBER_BITS = 27
};

static uint64_t page_key(ws_survey_step step)
{
    uint64_t row = (uint64_t)step.storey << PAGE_NUMBER_BITS | (uint32_t)step.y / PAGE_SIDE;
    return (row << PAGE_NUMBER_BITS | (uint32_t)step.x / PAGE_SIDE) + 1;
}

static uint16_t *on_page(uint64_t address, ws_survey_step step)
{
    uint16_t *page;
    memcpy(&page, &address, sizeof page);
    return page + (size_t)((uint32_t)step.y % PAGE_SIDE) * PAGE_SIDE + (uint32_t)step.x % PAGE_SIDE;
}

/* NULL if memory runs out. */
static uint16_t *mark_of(ws_survey *survey, ws_survey_step step)
{
    if (survey->last_page_key != page_key(step)) {
        uint64_t *page = ws__table_entry(&survey->pages, page_key(step));
        if (page && !*page)
            *page = (uintptr_t)WS_NEW(&survey->arena, uint16_t, (size_t)PAGE_SIDE * PAGE_SIDE);
        if (!page || !*page) {
            survey->arena.failed = true;
            return NULL;
        }
        survey->last_page_key = page_key(step);
        survey->last_page = *page;
    }
    return on_page(survey->last_page, step);
}

bool ws__survey_holds(const ws_survey *survey, int32_t x, int32_t y, uint32_t storey)
{
    ws_survey_step step = {x, y, (uint16_t)storey, 0};
    uint64_t page = storey < WS_SURVEYED_STOREYS ? ws__table_get(&survey->pages, page_key(step)) : 0;
    return page && (*on_page(page, step) & INSIDE);
}

static ws_site site_of(const ws_survey *survey, ws_survey_step step)
{
    return survey->site(survey->context, step.x, step.y, step.storey);
}

static ws_point point_of(const ws_survey *survey, ws_survey_step step)
{
    return (ws_point){step.x, step.y, site_of(survey, step).floor};
}

/* A walk over the surfaces in the tiles round one. */
typedef struct neighbour {
    uint32_t direction, next_storey;
    bool column_ended;
    ws_survey_step step;
    ws_site site;
    uint16_t *mark;
} neighbour;

/* Steps to the next that has none of the `passed` marks, from a walk of all zeros. */
static bool next_neighbour(ws_survey *survey, ws_survey_step from, uint32_t passed, neighbour *next)
{
    for (;;) {
        if (next->column_ended) {
            next->direction += survey->agent->neighbours == 8 ? 1 : 2;
            next->next_storey = 0;
        }
        if (next->direction >= WS_DIRECTIONS)
            return false;
        next->step.storey = (uint16_t)next->next_storey++;
        next->step.back = (uint16_t)((uint32_t)from.storey * WS_DIRECTIONS + (next->direction ^ 4));
        next->column_ended =
            __builtin_add_overflow(from.x, ws__direction_dx(next->direction), &next->step.x) ||
            __builtin_add_overflow(from.y, ws__direction_dy(next->direction), &next->step.y);
        if (next->column_ended)
            continue;
        next->mark = mark_of(survey, next->step);
        next->column_ended = !next->mark || (*next->mark & HIGHEST && *next->mark & passed);
        if (next->column_ended)
            continue;
        next->site = site_of(survey, next->step);
        next->column_ended =
            !next->site.module || next->site.is_highest || next->next_storey == WS_SURVEYED_STOREYS;
        *next->mark |= next->column_ended ? HIGHEST : 0;
        if (next->site.module && !(*next->mark & passed))
            return true;
    }
}

static ws_footing footing_of(const ws_site *site)
{
    return ws__footing(&site->traits, site->floor, site->headroom);
}

static bool leads(const ws_survey *survey, const ws_site *from, const ws_site *to, uint32_t direction)
{
    ws_footing a = footing_of(from), b = footing_of(to);
    return from->traits.walkable && to->traits.walkable && ws__can_move(survey->agent, &a, &b, direction);
}

static bool is_one_region(const ws_survey *survey, const ws_site *here, const ws_site *there,
                          uint32_t direction)
{
    return here->traits.key == there->traits.key && leads(survey, here, there, direction) &&
           leads(survey, there, here, direction ^ 4);
}

static bool is_trapped_too(const ws_survey *survey, const ws_site *here, const ws_site *there,
                           uint32_t direction)
{
    (void)survey, (void)direction;
    ws_footing a = footing_of(here), b = footing_of(there);
    return there->trapped && ws__clearance(&a, &b) >= 0;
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
        ws_survey_step step = survey->region.items[i];
        ws_site here = site_of(survey, step);
        for (neighbour next = {0}; next_neighbour(survey, step, INSIDE, &next);)
            if (joins(survey, &here, &next.site, next.direction) &&
                WS_PUSH(&survey->arena, &survey->region, next.step))
                *next.mark |= INSIDE;
    }
    return !survey->arena.failed;
}

bool ws__survey_region(ws_survey *survey, int32_t x, int32_t y, uint32_t storey)
{
    ws_survey_step first = {x, y, (uint16_t)storey, 0};
    uint16_t *mark = storey < WS_SURVEYED_STOREYS ? mark_of(survey, first) : NULL;
    if (!mark || !WS_PUSH(&survey->arena, &survey->region, first))
        return false;
    *mark = INSIDE;
    return survey->is_whole = flood(survey, is_one_region);
}

/* Whether a player's move from `from` onto `to` takes changing a tile. The search goes the other way, so a
   blocked tile is paid for when it is `from`. */
static bool costs(const ws_survey *survey, const ws_site *from, const ws_site *to, uint32_t direction)
{
    return !from->traits.walkable || (to->traits.walkable && !leads(survey, from, to, direction));
}

static int64_t excess(const ws_barrier *barrier)
{
    return llabs(barrier->size - barrier->limit);
}

static void note_barrier(const ws_agent *agent, const ws_site *from, const ws_site *to, ws_point at,
                         ws_barrier *worst)
{
    ws_footing a = footing_of(from), b = footing_of(to);
    int64_t climb = (int64_t)to->floor - from->floor, clearance = ws__clearance(&a, &b);
    ws_barrier own = {0};
    if (climb > agent->step_up)
        own = (ws_barrier){"step", at, climb, agent->step_up};
    else if (-climb > agent->max_drop)
        own = (ws_barrier){"drop", at, -climb, agent->max_drop};
    else if (clearance < agent->height)
        own = (ws_barrier){"clearance", at, WS_MAX(clearance, 0), agent->height};
    if (excess(&own) > excess(worst))
        *worst = own;
}

/* Walks from reachable ground back into the region. */
static ws_way_in trace_way(ws_survey *survey, ws_survey_step step, uint32_t cost)
{
    ws_way_in way = {.tiles_to_open = cost};
    bool has_first = false;
    for (uint32_t mark = step.back; !(mark & INSIDE); survey->tiles_seen++) {
        uint32_t direction = mark % WS_DIRECTIONS;
        ws_site from = site_of(survey, step);
        step = (ws_survey_step){step.x + ws__direction_dx(direction), step.y + ws__direction_dy(direction),
                                (uint16_t)(mark % BACK_LIMIT / WS_DIRECTIONS), 0};
        ws_site to = site_of(survey, step);
        ws_point at = {step.x, step.y, to.floor};
        if (!has_first && !leads(survey, &from, &to, direction)) {
            has_first = true;
            way.first = at;
        }
        if (!way.lock && to.traits.walkable && to.traits.key) {
            way.lock = to.traits.key;
            way.lock_at = at;
        }
        note_barrier(survey->agent, &from, &to, at, &way.barrier);
        const uint16_t *next = mark_of(survey, step);
        mark = next ? *next : INSIDE;
    }
    return way;
}

/* Queues the surfaces that a player could come from, on the way to `to`. */
static void queue_neighbours(ws_survey *survey, ws_approach to, ws_approaches *queue)
{
    ws_site here = site_of(survey, to.step);
    for (neighbour next = {0}; next_neighbour(survey, to.step, INSIDE | SEARCHED, &next);) {
        ws_barrier own = {0};
        note_barrier(survey->agent, &next.site, &here, (ws_point){0}, &own);
        ws__add_approach(queue, &survey->arena,
                         (ws_approach){.step = next.step,
                                       .cost = to.cost + costs(survey, &next.site, &here, next.direction ^ 4),
                                       .excess = WS_MAX(to.excess, (uint32_t)excess(&own))});
    }
}

/* Without a way in, the barrier that the search met first is still a reason. */
static ws_way_in give_up(ws_survey *survey, bool cut_short, ws_barrier first_met)
{
    ws_barrier adjoining = ws__survey_barrier(survey);
    return (ws_way_in){.cut_short = cut_short, .barrier = adjoining.kind ? adjoining : first_met};
}

/* Dijkstra's search, outward from the region. */
ws_way_in ws__survey_way_in(ws_survey *survey)
{
    ws_approaches queue = {0};
    uint32_t hard_steps = 0;
    ws_barrier first_met = {0};
    for (size_t i = 0; i < survey->region.count; i++)
        queue_neighbours(survey, (ws_approach){.step = survey->region.items[i]}, &queue);
    for (ws_approach next; ws__take_approach(&queue, &next) && next.cost <= WS_MOST_TILES_TO_OPEN;) {
        uint16_t *mark = mark_of(survey, next.step);
        if (!mark || *mark & SEARCHED)
            continue;
        if (next.excess && hard_steps++ == 0)
            first_met = trace_way(survey, next.step, next.cost).barrier;
        survey->tiles_seen += next.excess ? TILES_A_HARD_STEP : 0;
        if (!has_time(survey) || hard_steps > MOST_HARD_STEPS)
            return give_up(survey, true, first_met);
        if (site_of(survey, next.step).reachable)
            return trace_way(survey, next.step, next.cost);
        *mark |= (uint16_t)(SEARCHED | next.step.back);
        queue_neighbours(survey, next, &queue);
    }
    return hard_steps ? give_up(survey, false, first_met) : (ws_way_in){0};
}

ws_barrier ws__survey_barrier(ws_survey *survey)
{
    ws_barrier slightest[2] = {{0}}; /* by whether it is from reachable ground */
    for (size_t i = 0; i < survey->region.count; i++) {
        ws_survey_step step = survey->region.items[i];
        ws_site here = site_of(survey, step);
        for (neighbour next = {0}; next_neighbour(survey, step, INSIDE, &next);) {
            ws_barrier own = {0}, *best = &slightest[next.site.reachable];
            note_barrier(survey->agent, &next.site, &here, (ws_point){step.x, step.y, here.floor}, &own);
            /* Other unreachable ground may be more of the region, unless it comes before the anchor. */
            bool is_outside =
                next.site.reachable ||
                ((survey->is_whole || (i == 0 && next.direction >= WS_TO_WEST)) && next.site.traits.walkable);
            if (own.kind && is_outside && (!best->kind || excess(&own) < excess(best)))
                *best = own;
        }
    }
    return slightest[slightest[true].kind != NULL];
}

static bool is_entry(ws_survey *survey, ws_survey_step step)
{
    ws_site here = site_of(survey, step);
    for (neighbour next = {0}; next_neighbour(survey, step, INSIDE, &next);)
        if (next.site.reachable && !next.site.trapped && leads(survey, &next.site, &here, next.direction ^ 4))
            return true;
    return false;
}

ws_whole_trap ws__survey_trap(ws_survey *survey)
{
    size_t own_count = survey->region.count;
    ws_whole_trap trap = {.is_whole = flood(survey, is_trapped_too), .bounds = WS_NO_BOX};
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
