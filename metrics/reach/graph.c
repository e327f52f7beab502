#include "metrics/reach/graph.h"

#include <string.h>

enum {
    /* A component that more exported ones lead into is exported too: bypassing a hub would multiply edges. */
    MOST_SOURCES = 8
};

/* The exported components that lead into one that is not. */
typedef struct sources {
    uint32_t count;
    uint32_t items[MOST_SOURCES];
} sources;

typedef struct contractor {
    const ws_graph *graph;
    ws_arena *arena;
    ws_contraction *out;
    ws_name *locks; /* by component */
    bool *kept;     /* by component */
} contractor;

static void sort_by_end(const ws_edge *edges, size_t count, bool by_from, uint32_t *places, uint32_t limit,
                        ws_edge *sorted)
{
    memset(places, 0, ((size_t)limit + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[(by_from ? edges[i].from : edges[i].to) + 1]++;
    for (uint32_t v = 0; v < limit; v++)
        places[v + 1] += places[v];
    for (size_t i = 0; i < count; i++)
        sorted[places[by_from ? edges[i].from : edges[i].to]++] = edges[i];
}

/* By `from`, then `to`, which are below `limit`; without repeats. */
static bool sort_and_thin(ws_edges *edges, uint32_t limit, ws_arena *arena)
{
    if (edges->count < 2)
        return true;
    uint32_t *places = WS_RESERVE(arena, uint32_t, (size_t)limit + 1);
    ws_edge *items = edges->items, *spare = WS_RESERVE(arena, ws_edge, edges->count);
    if (!places || !spare)
        return false;
    sort_by_end(items, edges->count, false, places, limit, spare);
    sort_by_end(spare, edges->count, true, places, limit, items);
    size_t count = 1;
    for (size_t i = 1; i < edges->count; i++) {
        ws_edge edge = items[count] = items[i];
        count += (edge.from != items[count - 1].from) | (edge.to != items[count - 1].to);
    }
    edges->count = count;
    return true;
}

/* Without edges, which is how flat maps are, only the vertices passed up need a component. */
static void number_loose_vertices(contractor *c, const bool *named)
{
    const ws_name *locks = c->graph->locks;
    uint32_t count = 1, *component_of = c->out->component_of;
    for (uint32_t v = 0, end = c->graph->vertex_count; v < end; v++) {
        uint32_t matters = (named[v] | locks[v]) != 0;
        component_of[v] = count & -matters;
        count += matters;
    }
    c->out->flow.component_count = count;
}

/* Locked components come first, then the others so that edges lead from low numbers to high. */
static bool number_components(contractor *c, const bool *named)
{
    const ws_graph *graph = c->graph;
    uint32_t strong_count = 0;
    const uint32_t *strong_of = ws__strong_components(graph, c->arena, &strong_count);
    bool *matters = WS_NEW(c->arena, bool, strong_count);
    uint32_t *numbers = WS_NEW(c->arena, uint32_t, strong_count);
    if (!strong_of || !matters || !numbers)
        return false;
    for (size_t i = 0; i < graph->edges.count; i++) {
        uint32_t from = strong_of[graph->edges.items[i].from], to = strong_of[graph->edges.items[i].to];
        if (from != to)
            matters[from] = matters[to] = true;
    }
    uint32_t count = 1;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        matters[strong_of[v]] |= named[v];
        if (graph->locks[v])
            numbers[strong_of[v]] = count++;
    }
    for (uint32_t strong = strong_count; strong-- > 0;)
        if (matters[strong] && !numbers[strong])
            numbers[strong] = count++;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        c->out->component_of[v] = numbers[strong_of[v]];
    c->out->flow.component_count = count;
    return true;
}

static bool list_flow_edges(contractor *c)
{
    const ws_edges *given = &c->graph->edges;
    ws_edges *edges = &c->out->flow.edges;
    WS_PREPARE(c->arena, edges, given->count);
    for (size_t i = 0; i < given->count; i++) {
        ws_edge edge = {c->out->component_of[given->items[i].from], c->out->component_of[given->items[i].to]};
        if (edge.from != edge.to && !WS_PUSH(c->arena, edges, edge))
            return false;
    }
    return sort_and_thin(edges, c->out->flow.component_count, c->arena);
}

static bool add_path(contractor *c, uint32_t from, uint32_t to)
{
    return from == to || WS_PUSH(c->arena, &c->out->graph.edges, (ws_edge){from, to});
}

static bool add_source(contractor *c, sources *known, uint32_t source, uint32_t to)
{
    if (c->kept[to])
        return add_path(c, source, to);
    for (uint32_t i = 0; i < known->count; i++)
        if (known->items[i] == source)
            return true;
    if (known->count < MOST_SOURCES) {
        known->items[known->count++] = source;
        return true;
    }
    c->kept[to] = true;
    for (uint32_t i = 0; i < known->count; i++)
        if (!add_path(c, known->items[i], to))
            return false;
    return add_path(c, source, to);
}

/* Lists, as edges between components, the paths that join kept components through the others. */
static bool find_paths(contractor *c)
{
    const ws_flow *flow = &c->out->flow;
    bool *leads_on = ws__arena_copy(c->arena, c->kept, flow->component_count * sizeof *c->kept);
    sources *sources_of = WS_NEW(c->arena, sources, flow->component_count);
    if (!leads_on || !sources_of)
        return false;
    for (size_t i = flow->edges.count; i-- > 0;)
        leads_on[flow->edges.items[i].from] |= leads_on[flow->edges.items[i].to];
    for (size_t i = 0; i < flow->edges.count; i++) {
        ws_edge edge = flow->edges.items[i];
        sources from = c->kept[edge.from] ? (sources){1, {edge.from}} : sources_of[edge.from];
        for (uint32_t k = 0; leads_on[edge.to] && k < from.count; k++)
            if (!add_source(c, &sources_of[edge.to], from.items[k], edge.to))
                return false;
    }
    return true;
}

/* On the way down, the verdicts of exported components are final. */
static void drop_edges_between_kept(contractor *c)
{
    ws_edges *edges = &c->out->flow.edges;
    size_t count = 0;
    for (size_t i = 0; i < edges->count; i++)
        if (!(c->kept[edges->items[i].from] && c->kept[edges->items[i].to]))
            edges->items[count++] = edges->items[i];
    edges->count = count;
}

static bool export_kept(contractor *c)
{
    ws_contraction *out = c->out;
    uint32_t size = out->flow.component_count, count = 0;
    out->export_of = WS_RESERVE(c->arena, uint32_t, size);
    out->flow.exported = WS_RESERVE(c->arena, uint32_t, size);
    out->graph.locks = WS_RESERVE(c->arena, ws_name, size);
    if (c->arena->failed)
        return false;
    for (uint32_t component = 0; component < size; component++) {
        out->export_of[component] = c->kept[component] ? count : WS_NO_VERTEX;
        if (c->kept[component]) {
            out->flow.exported[count] = component;
            out->graph.locks[count++] = c->locks[component];
        }
    }
    out->flow.export_count = out->graph.vertex_count = count;
    for (size_t i = 0; i < out->graph.edges.count; i++) {
        ws_edge *edge = &out->graph.edges.items[i];
        *edge = (ws_edge){out->export_of[edge->from], out->export_of[edge->to]};
    }
    return sort_and_thin(&out->graph.edges, count, c->arena);
}

static void keep_named_and_locked(const contractor *c, const bool *named)
{
    const uint32_t *component_of = c->out->component_of;
    const ws_name *vertex_locks = c->graph->locks;
    ws_name *locks = c->locks;
    bool *kept = c->kept;
    for (uint32_t v = 0, end = c->graph->vertex_count; v < end; v++) {
        if (named[v] | vertex_locks[v]) {
            kept[component_of[v]] = true;
            locks[component_of[v]] = vertex_locks[v];
        }
    }
}

bool ws__contract(const ws_graph *graph, const bool *named, ws_arena *arena, ws_contraction *contraction)
{
    *contraction = (ws_contraction){.component_of = WS_RESERVE(arena, uint32_t, graph->vertex_count)};
    contractor c = {.graph = graph, .arena = arena, .out = contraction};
    if (!contraction->component_of)
        return false;
    if (graph->edges.count == 0)
        number_loose_vertices(&c, named);
    else if (!number_components(&c, named) || !list_flow_edges(&c))
        return false;

    c.locks = WS_NEW(arena, ws_name, contraction->flow.component_count);
    c.kept = WS_NEW(arena, bool, contraction->flow.component_count);
    if (!c.locks || !c.kept)
        return false;
    keep_named_and_locked(&c, named);
    if (contraction->flow.edges.count && !find_paths(&c))
        return false;
    drop_edges_between_kept(&c);
    return export_kept(&c);
}

uint8_t *ws__flow_down(const ws_flow *flow, const uint8_t *export_verdicts, ws_arena *arena)
{
    uint8_t *verdicts = WS_NEW(arena, uint8_t, flow->component_count);
    bool *final = WS_NEW(arena, bool, flow->component_count);
    if (!verdicts || !final)
        return NULL;
    for (uint32_t i = 0; i < flow->export_count; i++) {
        verdicts[flow->exported[i]] = export_verdicts[i];
        final[flow->exported[i]] = true;
    }
    const ws_edge *edges = flow->edges.items;
    for (size_t i = 0; i < flow->edges.count; i++)
        if (!final[edges[i].to])
            verdicts[edges[i].to] |= verdicts[edges[i].from] & (WS_REACHED | WS_MAYBE_REACHED);
    for (size_t i = flow->edges.count; i-- > 0;)
        if (!final[edges[i].from])
            verdicts[edges[i].from] |= verdicts[edges[i].to] & WS_WAY_OUT;
    return verdicts;
}

uint32_t ws__flow_source(const ws_flow *flow, const uint8_t *export_verdicts, uint32_t component,
                         ws_arena *arena)
{
    bool *leads = WS_NEW(arena, bool, flow->component_count),
         *exported = WS_NEW(arena, bool, flow->component_count);
    if (!leads || !exported)
        return WS_NO_VERTEX;
    for (uint32_t i = 0; i < flow->export_count; i++)
        exported[flow->exported[i]] = true;
    leads[component] = true;
    for (size_t i = flow->edges.count; i-- > 0;) {
        ws_edge edge = flow->edges.items[i];
        leads[edge.from] |= leads[edge.to] && !exported[edge.to];
    }
    for (uint32_t i = 0; i < flow->export_count; i++)
        if (leads[flow->exported[i]] && (export_verdicts[i] & WS_REACHED))
            return i;
    return WS_NO_VERTEX;
}
