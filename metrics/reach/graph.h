/*
 * The graph of one-way moves between regions, and how a node of the tree shrinks it.
 *
 * A node joins its key-free strong components, and passes up only those that something outside can name (on
 * its border, probed or locked), with the paths between them. Once those have verdicts, the others follow.
 */
#ifndef WS_GRAPH_H
#define WS_GRAPH_H

#include "metrics/kernels.h"
#include "metrics/reach/probes.h"

#define WS_NO_VERTEX UINT32_MAX

/* What is known of a vertex. The two kinds of reach differ only while part of the world is unknown. */
enum ws_verdict {
    WS_REACHED = 1,
    WS_MAYBE_REACHED = 2,
    WS_WAY_OUT = 4, /* moving into it may lead to a start or an exit */
    WS_START = 8,
    WS_VERDICT_LIMIT = 16
};

static inline bool ws__is_unreachable(uint8_t verdict)
{
    return !(verdict & WS_MAYBE_REACHED);
}

static inline bool ws__is_trapped(uint8_t verdict)
{
    return (verdict & (WS_REACHED | WS_WAY_OUT | WS_START)) == WS_REACHED;
}

typedef WS_LIST(ws_edge) ws_edges;

typedef struct ws_graph {
    uint32_t vertex_count;
    ws_name *locks; /* the key that entering each vertex takes, or 0 */
    ws_edges edges;
} ws_graph;

/* The edges of each vertex: targets[firsts[v]] up to targets[firsts[v + 1]]. */
typedef struct ws_adjacency {
    uint32_t *firsts, *targets;
} ws_adjacency;

bool ws__adjacency(const ws_graph *graph, bool reversed, ws_arena *arena, ws_adjacency *adjacency);

/* What a node keeps in order to pass verdicts down. Component 0 is all that nothing leads into or out of. */
typedef struct ws_flow {
    uint32_t component_count;
    ws_edges edges;        /* a key-free component's edges in come before its edges out */
    uint32_t export_count; /* vertices passed up */
    uint32_t *exported;    /* the component of each */
} ws_flow;

typedef struct ws_contraction {
    uint32_t *component_of; /* by vertex of the graph given */
    uint32_t *export_of;    /* by component: its vertex in `graph`, or WS_NO_VERTEX */
    ws_flow flow;
    ws_graph graph; /* what is passed up */
} ws_contraction;

/* `named` marks the vertices that must be passed up; locked ones always are. */
bool ws__contract(const ws_graph *graph, const bool *named, ws_arena *arena, ws_contraction *contraction);

/* The verdict of each component, from those of the vertices passed up. NULL if memory runs out. */
uint8_t *ws__flow_down(const ws_flow *flow, const uint8_t *export_verdicts, ws_arena *arena);

/* A vertex passed up that is reached and leads to the component, or WS_NO_VERTEX. */
uint32_t ws__flow_source(const ws_flow *flow, const uint8_t *export_verdicts, uint32_t component,
                         ws_arena *arena);

/* Numbers the strong components of the edges that touch no lock, so that every such edge leads to a
   component of the same or a lower number. NULL if memory runs out. */
uint32_t *ws__strong_components(const ws_graph *graph, ws_arena *arena, uint32_t *count);

#endif
