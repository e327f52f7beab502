/* Tarjan's strong components, with a stack of its own: a chain of regions may be a million long. */
#include "metrics/reach/graph.h"

#include <string.h>

bool ws__adjacency(const ws_graph *graph, bool reversed, ws_arena *arena, ws_adjacency *adjacency)
{
    const ws_edges *edges = &graph->edges;
    uint32_t *firsts = WS_NEW(arena, uint32_t, (size_t)graph->vertex_count + 2);
    uint32_t *targets = WS_RESERVE(arena, uint32_t, edges->count);
    if (!firsts || !targets)
        return false;
    for (size_t i = 0; i < edges->count; i++)
        firsts[(reversed ? edges->items[i].to : edges->items[i].from) + 2]++;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        firsts[v + 2] += firsts[v + 1];
    for (size_t i = 0; i < edges->count; i++) {
        ws_edge edge = edges->items[i];
        targets[firsts[(reversed ? edge.to : edge.from) + 1]++] = reversed ? edge.from : edge.to;
    }
    *adjacency = (ws_adjacency){firsts, targets};
    return true;
}

typedef struct search {
    const ws_name *locks;
    ws_adjacency adjacency;
    uint32_t *order;   /* when each vertex was found, from 1 */
    uint32_t *lowest;  /* the earliest unfinished vertex that it is known to reach */
    uint32_t *cursors; /* its next edge */
    uint32_t *path, path_length;
    uint32_t *unfinished, unfinished_count;
    uint32_t *component_of;
    uint32_t found, component_count;
} search;

static void enter(search *s, uint32_t vertex)
{
    s->order[vertex] = s->lowest[vertex] = ++s->found;
    s->cursors[vertex] = s->adjacency.firsts[vertex + (s->locks[vertex] != 0)];
    s->path[s->path_length++] = vertex;
    s->unfinished[s->unfinished_count++] = vertex;
}

static void leave(search *s, uint32_t vertex)
{
    if (--s->path_length > 0) {
        uint32_t parent = s->path[s->path_length - 1];
        s->lowest[parent] = WS_MIN(s->lowest[parent], s->lowest[vertex]);
    }
    if (s->lowest[vertex] != s->order[vertex])
        return;
    while (s->component_of[vertex] == WS_NO_VERTEX)
        s->component_of[s->unfinished[--s->unfinished_count]] = s->component_count;
    s->component_count++;
}

static void search_from(search *s, uint32_t root)
{
    enter(s, root);
    while (s->path_length > 0) {
        uint32_t vertex = s->path[s->path_length - 1];
        if (s->cursors[vertex] == s->adjacency.firsts[vertex + 1]) {
            leave(s, vertex);
            continue;
        }
        uint32_t next = s->adjacency.targets[s->cursors[vertex]++];
        if (s->locks[next])
            continue;
        if (!s->order[next])
            enter(s, next);
        else if (s->component_of[next] == WS_NO_VERTEX)
            s->lowest[vertex] = WS_MIN(s->lowest[vertex], s->order[next]);
    }
}

uint32_t *ws__strong_components(const ws_graph *graph, ws_arena *arena, uint32_t *count)
{
    uint32_t size = graph->vertex_count;
    search s = {.locks = graph->locks,
                .order = WS_NEW(arena, uint32_t, size),
                .lowest = WS_RESERVE(arena, uint32_t, size),
                .cursors = WS_RESERVE(arena, uint32_t, size),
                .path = WS_RESERVE(arena, uint32_t, size),
                .unfinished = WS_RESERVE(arena, uint32_t, size),
                .component_of = WS_RESERVE(arena, uint32_t, size)};
    if (arena->failed || !ws__adjacency(graph, false, arena, &s.adjacency))
        return NULL;
    memset(s.component_of, 0xFF, size * sizeof *s.component_of);
    for (uint32_t vertex = 0; vertex < size; vertex++)
        if (!s.order[vertex])
            search_from(&s, vertex);
    *count = s.component_count;
    return s.component_of;
}
