/*
 * One graph holds the vertices of every map's root, a vertex for each marker, and one for each way of each
 * link. A link's vertex is locked by its key, like a door, so one search serves both.
 *
 * While a stream knows only part of the world, the search runs twice: for what is surely reached, and for
 * what may be if unknown ground leads everywhere that it could, and holds every marker that it could.
 */
#include "metrics/reach/solve.h"

#include "metrics/reach/reach.h"

#include <string.h>

typedef struct hit_range {
    const ws_hit *hits;
    size_t count;
    uint32_t first_vertex;
    bool unknown; /* there may be more */
} hit_range;

typedef struct solver {
    const ws_known_map *maps;
    uint32_t map_count;
    const ws_roles *roles;
    ws_arena *arena;
    ws_solution *solution;
    uint32_t *first_vertices; /* by map */
    uint32_t first_marker, first_link;
    uint32_t from_unknown, to_unknown;
    bool has_unknown;
    ws_graph graph;
    ws_name key_limit;
    uint8_t *verdicts;
    uint32_t *came_from;
    size_t after_last_hits;
} solver;

enum {
    MAYBE_START = WS_VERDICT_LIMIT /* a mark of the solver's own */
};

static size_t first_hit(const solver *s, const ws_hits *hits, uint32_t probe)
{
    /* Probes are mostly asked for in the order of their numbers, so the place after the last is worth a try.
     */
    size_t first = s->after_last_hits;
    if (first < hits->count && hits->items[first].probe >= probe &&
        (first == 0 || hits->items[first - 1].probe < probe))
        return first;
    first = 0;
    for (size_t span = hits->count; span > 0; span /= 2)
        first += hits->items[first + span / 2].probe < probe ? span - span / 2 : 0;
    return first;
}

static hit_range hits_of(solver *s, ws_probe_ref ref)
{
    if (ref.map == WS_NO_MAP)
        return (hit_range){0};
    const ws_known_map *map = &s->maps[ref.map];
    const ws_hits *hits = &map->border->hits;
    size_t first = first_hit(s, hits, ref.probe);
    size_t end = first;
    while (end < hits->count && hits->items[end].probe == ref.probe)
        end++;
    s->after_last_hits = end;
    bool unknown = map->unknown_under && ref.probe < WS_FROM_UNKNOWN && map->unknown_under[ref.probe];
    if (end == first)
        return (hit_range){.unknown = unknown};
    return (hit_range){hits->items + first, end - first, s->first_vertices[ref.map], unknown};
}

static ws_outcome outcome_of(hit_range range)
{
    ws_outcome outcome = {.known = !range.unknown};
    for (size_t i = 0; i < range.count; i++) {
        outcome.walkable |= range.hits[i].vertex != WS_NO_VERTEX;
        if (range.hits[i].own) {
            outcome.has_surface = true;
            outcome.floor = range.hits[i].floor;
        }
    }
    return outcome;
}

static bool add_edge(solver *s, uint32_t from, uint32_t to)
{
    return WS_PUSH(s->arena, &s->graph.edges, (ws_edge){from, to});
}

/* Edges from each vertex of the range to `vertex`, or the other way. */
static bool connect(solver *s, hit_range range, uint32_t vertex, bool toward_vertex)
{
    for (size_t i = 0; i < range.count; i++) {
        uint32_t hit = range.first_vertex + range.hits[i].vertex;
        if (range.hits[i].vertex != WS_NO_VERTEX &&
            !(toward_vertex ? add_edge(s, hit, vertex) : add_edge(s, vertex, hit)))
            return false;
    }
    return !range.unknown ||
           (toward_vertex ? add_edge(s, s->from_unknown, vertex) : add_edge(s, vertex, s->to_unknown));
}

static bool may_start_in_the_unknown(solver *s, uint32_t map)
{
    bool may = s->solution->starts_from_largest;
    for (size_t i = 0; !may && i < s->roles->markers.count; i++) {
        const ws_marker_role *marker = &s->roles->markers.items[i];
        may = marker->is_entrance && marker->place.map == map && hits_of(s, marker->place).unknown;
    }
    return may;
}

/* A start needs no key, so any locked region that runs into unknown ground may be one. */
static void start_at_unknown_ground(solver *s, uint32_t map)
{
    const ws_border *border = s->maps[map].border;
    uint8_t *verdicts = s->verdicts + s->first_vertices[map];
    for (size_t i = 0; i < border->open.count; i++)
        verdicts[border->open.items[i].vertex] |= MAYBE_START;
    hit_range unknown = hits_of(s, (ws_probe_ref){map, WS_FROM_UNKNOWN});
    for (size_t i = 0; unknown.count && i < border->graph.edges.count; i++)
        if (border->graph.edges.items[i].from == unknown.hits->vertex &&
            border->graph.locks[border->graph.edges.items[i].to])
            verdicts[border->graph.edges.items[i].to] |= MAYBE_START;
}

/* A root has open regions only if it has unknown ground beside it. */
static bool add_unknown_ground(solver *s, uint32_t map)
{
    if (may_start_in_the_unknown(s, map))
        start_at_unknown_ground(s, map);
    const ws_regions *open = &s->maps[map].border->open;
    for (size_t i = 0; i < open->count; i++) {
        uint32_t vertex = s->first_vertices[map] + open->items[i].vertex;
        if (!add_edge(s, s->from_unknown, vertex) || !add_edge(s, vertex, s->to_unknown))
            return false;
    }
    return connect(s, hits_of(s, (ws_probe_ref){map, WS_FROM_UNKNOWN}), s->from_unknown, false) &&
           connect(s, hits_of(s, (ws_probe_ref){map, WS_TO_UNKNOWN}), s->to_unknown, true);
}

static void start_from_largest(solver *s, uint32_t map)
{
    const ws_border *border = s->maps[map].border;
    bool beaten = border->largest.tiles == 0;
    for (size_t i = 0; i < border->open.count; i++)
        beaten |= ws__region_beats(&border->open.items[i], &border->largest);
    if (!beaten)
        s->verdicts[s->first_vertices[map] + border->largest.vertex] |=
            s->maps[map].has_unknown_cells ? MAYBE_START : WS_START;
}

static bool add_map(solver *s, uint32_t map)
{
    const ws_border *border = s->maps[map].border;
    uint32_t first = s->first_vertices[map];
    for (uint32_t v = 0; v < border->graph.vertex_count; v++)
        s->graph.locks[first + v] = border->graph.locks[v];
    for (size_t i = 0; i < border->graph.edges.count; i++)
        if (!add_edge(s, first + border->graph.edges.items[i].from, first + border->graph.edges.items[i].to))
            return false;
    if (s->solution->starts_from_largest)
        start_from_largest(s, map);
    return !s->maps[map].has_unknown_cells || add_unknown_ground(s, map);
}

static bool add_marker(solver *s, uint32_t index)
{
    const ws_marker_role *marker = &s->roles->markers.items[index];
    hit_range range = hits_of(s, marker->place);
    s->solution->markers[index] = outcome_of(range);
    s->key_limit = WS_MAX(s->key_limit, marker->grants + 1);
    for (size_t i = 0; marker->is_entrance && i < range.count; i++) {
        if (range.hits[i].vertex != WS_NO_VERTEX) {
            s->verdicts[range.first_vertex + range.hits[i].vertex] |= WS_START;
            s->came_from[range.first_vertex + range.hits[i].vertex] = s->first_marker + index;
        }
    }
    return connect(s, range, s->first_marker + index, true);
}

static ws_break find_break(const ws_link_role *link, ws_outcome trigger, ws_outcome landing)
{
    if (link->from.map == WS_NO_MAP || link->to.map == WS_NO_MAP)
        return WS_MISSING_MAP;
    if (landing.known && !landing.walkable)
        return landing.has_surface ? WS_BLOCKED_LANDING : WS_OUT_OF_BOUNDS;
    return trigger.walkable || !trigger.known ? WS_UNBROKEN : WS_BLOCKED_TRIGGER;
}

static bool add_link(solver *s, uint32_t index)
{
    const ws_link_role *link = &s->roles->links.items[index];
    hit_range from = hits_of(s, link->from), to = hits_of(s, link->to);
    ws_outcome *outcome = &s->solution->links[index];
    *outcome = outcome_of(from);
    outcome->broken = find_break(link, *outcome, outcome_of(to));
    outcome->known &= !to.unknown || outcome->broken == WS_MISSING_MAP;
    uint32_t there = s->first_link + 2 * index, back = there + 1;
    /* A broken link leads nowhere, but its vertex still tells whether a player gets to it. */
    if (!connect(s, from, there, true))
        return false;
    if (outcome->broken)
        return true;
    s->graph.locks[there] = s->graph.locks[back] = link->key;
    return connect(s, to, there, false) &&
           (!link->two_way || (connect(s, to, back, true) && connect(s, from, back, false)));
}

static bool build_graph(solver *s)
{
    uint32_t marker_count = (uint32_t)s->roles->markers.count, link_count = (uint32_t)s->roles->links.count;
    for (uint32_t map = 0; map < s->map_count; map++) {
        s->first_vertices[map] = s->first_marker;
        s->first_marker += s->maps[map].border->graph.vertex_count;
        s->has_unknown |= s->maps[map].has_unknown_cells;
    }
    s->first_link = s->first_marker + marker_count;
    s->from_unknown = s->first_link + 2 * link_count;
    s->to_unknown = s->from_unknown + 1;
    s->graph.vertex_count = s->to_unknown + 1;
    s->graph.locks = WS_NEW(s->arena, ws_name, s->graph.vertex_count);
    s->verdicts = WS_NEW(s->arena, uint8_t, s->graph.vertex_count);
    WS_PREPARE(s->arena, &s->graph.edges, (size_t)marker_count + 2 * (size_t)link_count);
    s->came_from = WS_RESERVE(s->arena, uint32_t, s->graph.vertex_count);
    bool built = !s->arena->failed;
    if (built)
        memset(s->came_from, 0xFF, s->graph.vertex_count * sizeof *s->came_from);
    for (uint32_t map = 0; built && map < s->map_count; map++)
        built = add_map(s, map);
    for (uint32_t i = 0; built && i < marker_count; i++)
        built = add_marker(s, i);
    for (uint32_t i = 0; built && i < link_count; i++)
        built = add_link(s, i);
    for (uint32_t v = 0; built && v < s->graph.vertex_count; v++)
        s->key_limit = WS_MAX(s->key_limit, s->graph.locks[v] + 1);
    return built;
}

typedef struct search {
    solver *solver;
    ws_adjacency adjacency;
    uint8_t mark;
    uint32_t *queue, queue_size; /* first in, first out, so that the trail takes few links */
    bool *has_key;               /* by key; key 0 is always had */
    uint32_t *first_waiter;      /* by key: a vertex + 1 that has been come to, but is locked by it */
    uint32_t *next_waiter;       /* by vertex */
    bool *waits;                 /* by vertex */
} search;

static void visit(search *run, uint32_t vertex)
{
    if (run->solver->verdicts[vertex] & run->mark)
        return;
    run->solver->verdicts[vertex] |= run->mark;
    run->queue[run->queue_size++] = vertex;
}

static void come_to(search *run, uint32_t vertex)
{
    ws_name lock = run->solver->graph.locks[vertex];
    if (run->has_key[lock]) {
        visit(run, vertex);
    } else if (!run->waits[vertex]) {
        run->waits[vertex] = true;
        run->next_waiter[vertex] = run->first_waiter[lock];
        run->first_waiter[lock] = vertex + 1;
    }
}

static void take_key(search *run, uint32_t vertex)
{
    const solver *s = run->solver;
    if (vertex < s->first_marker || vertex >= s->first_link)
        return;
    ws_name key = s->roles->markers.items[vertex - s->first_marker].grants;
    if (run->has_key[key])
        return;
    run->has_key[key] = true;
    for (uint32_t waiter = run->first_waiter[key]; waiter; waiter = run->next_waiter[waiter - 1])
        visit(run, waiter - 1);
}

static void spread(search *run, bool forward)
{
    const solver *s = run->solver;
    for (uint32_t next = 0; next < run->queue_size; next++) {
        uint32_t vertex = run->queue[next];
        if (forward)
            take_key(run, vertex);
        for (uint32_t i = run->adjacency.firsts[vertex]; i < run->adjacency.firsts[vertex + 1]; i++) {
            uint32_t target = run->adjacency.targets[i];
            if (forward && !(s->verdicts[target] & WS_REACHED) && !run->waits[target])
                s->came_from[target] = vertex;
            come_to(run, target);
        }
    }
    run->queue_size = 0;
}

/* Forward from the vertices marked `starts`, with no key to begin with. */
static void search_forward(search *run, uint8_t starts, uint8_t mark)
{
    const solver *s = run->solver;
    memset(run->has_key, 0, s->key_limit * sizeof *run->has_key);
    memset(run->first_waiter, 0, s->key_limit * sizeof *run->first_waiter);
    memset(run->waits, 0, s->graph.vertex_count * sizeof *run->waits);
    run->has_key[0] = true;
    run->mark = mark;
    for (uint32_t v = 0; v < s->graph.vertex_count; v++)
        if (s->verdicts[v] & starts)
            visit(run, v);
    spread(run, true);
}

/* Backward from the starts and exits, with every key that the last search took. */
static void search_backward(search *run)
{
    const solver *s = run->solver;
    run->mark = WS_WAY_OUT;
    for (uint32_t v = 0; v < s->first_marker; v++)
        if (s->verdicts[v] & (WS_START | MAYBE_START))
            come_to(run, v);
    for (uint32_t i = 0; i < s->roles->markers.count; i++)
        if (s->roles->markers.items[i].is_exit)
            visit(run, s->first_marker + i);
    visit(run, s->to_unknown);
    spread(run, false);
}

static bool judge(solver *s)
{
    uint32_t size = s->graph.vertex_count;
    search run = {.solver = s,
                  .queue = WS_RESERVE(s->arena, uint32_t, size),
                  .has_key = WS_RESERVE(s->arena, bool, s->key_limit),
                  .first_waiter = WS_RESERVE(s->arena, uint32_t, s->key_limit),
                  .next_waiter = WS_RESERVE(s->arena, uint32_t, size),
                  .waits = WS_RESERVE(s->arena, bool, size)};
    if (s->arena->failed || !ws__adjacency(&s->graph, false, s->arena, &run.adjacency))
        return false;
    search_forward(&run, WS_START, s->has_unknown ? WS_REACHED : WS_REACHED | WS_MAYBE_REACHED);
    s->verdicts[s->from_unknown] = MAYBE_START;
    if (s->has_unknown)
        search_forward(&run, WS_START | MAYBE_START, WS_MAYBE_REACHED);
    if (!ws__adjacency(&s->graph, true, s->arena, &run.adjacency))
        return false;
    search_backward(&run);
    return true;
}

static void set_reach(ws_outcome *outcome, uint8_t verdict)
{
    outcome->reached = verdict & WS_REACHED;
    outcome->maybe_reached = verdict & WS_MAYBE_REACHED;
}

/* Drops what no figure depends on, so that it cannot send a change down the tree for nothing. */
static uint8_t essential(uint8_t verdict)
{
    return verdict & (uint8_t) ~(verdict & WS_WAY_OUT ? WS_START | MAYBE_START : MAYBE_START);
}

bool ws__solve(const ws_known_map *maps, uint32_t map_count, const ws_roles *roles, ws_arena *arena,
               ws_solution *solution)
{
    *solution = (ws_solution){.verdicts = WS_NEW(arena, ws_blob, map_count),
                              .markers = WS_NEW(arena, ws_outcome, roles->markers.count),
                              .links = WS_NEW(arena, ws_outcome, roles->links.count),
                              .starts_from_largest = true};
    for (size_t i = 0; i < roles->markers.count; i++)
        solution->starts_from_largest &= !roles->markers.items[i].is_entrance;
    solver s = {maps, map_count, roles, arena, solution, WS_NEW(arena, uint32_t, map_count), .key_limit = 1};
    if (arena->failed || !build_graph(&s) || !judge(&s))
        return false;
    solution->trail =
        (ws_trail){s.came_from, s.graph.locks, s.first_vertices, map_count, s.first_marker, s.first_link};
    for (uint32_t v = 0; v < s.first_marker; v++)
        s.verdicts[v] = essential(s.verdicts[v]);
    for (uint32_t map = 0; map < map_count; map++)
        solution->verdicts[map] =
            (ws_blob){s.verdicts + s.first_vertices[map], maps[map].border->graph.vertex_count};
    for (size_t i = 0; i < roles->markers.count; i++)
        set_reach(&solution->markers[i], s.verdicts[s.first_marker + i]);
    for (size_t i = 0; i < roles->links.count; i++)
        set_reach(&solution->links[i], s.verdicts[s.first_link + 2 * i]);
    return true;
}
