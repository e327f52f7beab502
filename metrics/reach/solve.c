/*
 * One graph holds the vertices of every map's root, a vertex for each marker, and one for each way of each
 * link. A link's vertex is locked by its key, like a door, so one search serves both.
 */
#include "metrics/reach/solve.h"

typedef struct hit_range {
    const ws_hit *hits;
    size_t count;
    uint32_t first_vertex;
} hit_range;

typedef struct solver {
    const ws_border *borders;
    uint32_t map_count;
    const ws_roles *roles;
    ws_arena *arena;
    ws_solution *solution;
    uint32_t *first_vertices; /* by map */
    uint32_t first_marker, first_link;
    ws_graph graph;
    ws_name key_limit;
    uint8_t *verdicts;
} solver;

static hit_range hits_of(const solver *s, ws_probe_ref ref)
{
    if (ref.map == WS_NO_MAP || s->borders[ref.map].hits.count == 0)
        return (hit_range){0};
    const ws_hits *hits = &s->borders[ref.map].hits;
    size_t first = 0;
    for (size_t span = hits->count; span > 0;) {
        size_t half = span / 2;
        first += hits->items[first + half].probe < ref.probe ? span - half : 0;
        span = half;
    }
    size_t end = first;
    while (end < hits->count && hits->items[end].probe == ref.probe)
        end++;
    return (hit_range){hits->items + first, end - first, s->first_vertices[ref.map]};
}

static ws_outcome outcome_of(hit_range range)
{
    ws_outcome outcome = {0};
    for (size_t i = 0; i < range.count; i++) {
        outcome.walkable |= range.hits[i].vertex != WS_NO_VERTEX;
        if (range.hits[i].own) {
            outcome.has_surface = true;
            outcome.floor = range.hits[i].floor;
        }
    }
    return outcome;
}

/* Edges from each vertex of the range to `vertex`, or the other way. */
static bool connect(solver *s, hit_range range, uint32_t vertex, bool toward_vertex)
{
    for (size_t i = 0; i < range.count; i++) {
        if (range.hits[i].vertex == WS_NO_VERTEX)
            continue;
        uint32_t hit = range.first_vertex + range.hits[i].vertex;
        if (!WS_PUSH(s->arena, &s->graph.edges,
                     toward_vertex ? (ws_edge){hit, vertex} : (ws_edge){vertex, hit}))
            return false;
    }
    return true;
}

static void mark_start(solver *s, uint32_t vertex)
{
    s->verdicts[vertex] |= WS_START;
}

static bool add_map(solver *s, uint32_t map)
{
    const ws_border *border = &s->borders[map];
    uint32_t first = s->first_vertices[map];
    for (uint32_t v = 0; v < border->graph.vertex_count; v++)
        s->graph.locks[first + v] = border->graph.locks[v];
    for (size_t i = 0; i < border->graph.edges.count; i++) {
        ws_edge edge = border->graph.edges.items[i];
        if (!WS_PUSH(s->arena, &s->graph.edges, (ws_edge){first + edge.from, first + edge.to}))
            return false;
    }
    if (s->solution->starts_from_largest && border->largest.tiles)
        mark_start(s, first + border->largest.vertex);
    return true;
}

static bool add_marker(solver *s, uint32_t index)
{
    const ws_marker_role *marker = &s->roles->markers.items[index];
    hit_range range = hits_of(s, marker->place);
    s->solution->markers[index] = outcome_of(range);
    s->key_limit = WS_MAX(s->key_limit, marker->grants + 1);
    for (size_t i = 0; marker->is_entrance && i < range.count; i++)
        if (range.hits[i].vertex != WS_NO_VERTEX)
            mark_start(s, range.first_vertex + range.hits[i].vertex);
    return connect(s, range, s->first_marker + index, true);
}

static ws_break find_break(const ws_link_role *link, ws_outcome trigger, ws_outcome landing)
{
    if (link->from.map == WS_NO_MAP || link->to.map == WS_NO_MAP)
        return WS_MISSING_MAP;
    if (!landing.has_surface)
        return WS_OUT_OF_BOUNDS;
    if (!landing.walkable)
        return WS_BLOCKED_LANDING;
    return trigger.walkable ? WS_UNBROKEN : WS_BLOCKED_TRIGGER;
}

static bool add_link(solver *s, uint32_t index)
{
    const ws_link_role *link = &s->roles->links.items[index];
    hit_range from = hits_of(s, link->from), to = hits_of(s, link->to);
    ws_outcome *outcome = &s->solution->links[index];
    *outcome = outcome_of(from);
    outcome->broken = find_break(link, *outcome, outcome_of(to));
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
        s->first_marker += s->borders[map].graph.vertex_count;
    }
    s->first_link = s->first_marker + marker_count;
    s->graph.vertex_count = s->first_link + 2 * link_count;
    s->graph.locks = WS_NEW(s->arena, ws_name, s->graph.vertex_count);
    s->verdicts = WS_NEW(s->arena, uint8_t, s->graph.vertex_count);
    WS_PREPARE(s->arena, &s->graph.edges, (size_t)marker_count + 2 * (size_t)link_count);
    bool built = !s->arena->failed;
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
    uint32_t *stack, stack_size;
    bool *has_key;          /* by key; key 0 is always had */
    uint32_t *first_waiter; /* by key: a vertex + 1 that has been come to, but is locked by it */
    uint32_t *next_waiter;  /* by vertex */
    bool *waits;            /* by vertex */
} search;

static void visit(search *run, uint32_t vertex)
{
    if (run->solver->verdicts[vertex] & run->mark)
        return;
    run->solver->verdicts[vertex] |= run->mark;
    run->stack[run->stack_size++] = vertex;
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

static void spread(search *run, bool takes_keys)
{
    while (run->stack_size > 0) {
        uint32_t vertex = run->stack[--run->stack_size];
        if (takes_keys)
            take_key(run, vertex);
        for (uint32_t i = run->adjacency.firsts[vertex]; i < run->adjacency.firsts[vertex + 1]; i++)
            come_to(run, run->adjacency.targets[i]);
    }
}

static bool judge(solver *s)
{
    uint32_t size = s->graph.vertex_count;
    search run = {.solver = s,
                  .mark = WS_REACHED | WS_MAYBE_REACHED,
                  .stack = WS_RESERVE(s->arena, uint32_t, size),
                  .has_key = WS_NEW(s->arena, bool, s->key_limit),
                  .first_waiter = WS_NEW(s->arena, uint32_t, s->key_limit),
                  .next_waiter = WS_RESERVE(s->arena, uint32_t, size),
                  .waits = WS_NEW(s->arena, bool, size)};
    if (s->arena->failed || !ws__adjacency(&s->graph, false, s->arena, &run.adjacency))
        return false;
    run.has_key[0] = true;
    for (uint32_t v = 0; v < size; v++)
        if (s->verdicts[v] & WS_START)
            visit(&run, v);
    spread(&run, true);

    /* Backward from the starts and exits, with every key that can be had. */
    if (!ws__adjacency(&s->graph, true, s->arena, &run.adjacency))
        return false;
    run.mark = WS_WAY_OUT;
    for (uint32_t v = 0; v < s->first_link; v++)
        if (v < s->first_marker ? s->verdicts[v] & WS_START
                                : s->roles->markers.items[v - s->first_marker].is_exit)
            come_to(&run, v);
    spread(&run, false);
    return true;
}

/* Drops what no figure depends on, so that it cannot send a change down the tree for nothing. */
static uint8_t essential(uint8_t verdict)
{
    return verdict & WS_WAY_OUT ? verdict & (uint8_t)~WS_START : verdict;
}

bool ws__solve(const ws_border *borders, uint32_t map_count, const ws_roles *roles, ws_arena *arena,
               ws_solution *solution)
{
    *solution = (ws_solution){.verdicts = WS_NEW(arena, ws_blob, map_count),
                              .markers = WS_NEW(arena, ws_outcome, roles->markers.count),
                              .links = WS_NEW(arena, ws_outcome, roles->links.count),
                              .starts_from_largest = true};
    for (size_t i = 0; i < roles->markers.count; i++)
        solution->starts_from_largest &= !roles->markers.items[i].is_entrance;
    solver s = {borders,       map_count, roles, arena, solution, WS_NEW(arena, uint32_t, map_count),
                .key_limit = 1};
    if (arena->failed || !build_graph(&s) || !judge(&s))
        return false;
    for (uint32_t v = 0; v < s.first_marker; v++)
        s.verdicts[v] = essential(s.verdicts[v]);
    for (uint32_t map = 0; map < map_count; map++)
        solution->verdicts[map] =
            (ws_blob){s.verdicts + s.first_vertices[map], borders[map].graph.vertex_count};
    for (size_t i = 0; i < roles->markers.count; i++)
        solution->markers[i].reached = s.verdicts[s.first_marker + i] & WS_REACHED;
    for (size_t i = 0; i < roles->links.count; i++)
        solution->links[i].reached = s.verdicts[s.first_link + 2 * i] & WS_REACHED;
    return true;
}
