/* Joins the regions of a node's children across the faces that they share. */
#include "metrics/forest.h"
#include "metrics/reach/reach.h"

typedef struct merger {
    const ws_model *model;
    const ws_summary *children;
    uint32_t child_count;
    uint32_t first_vertex[5], first_region[5]; /* of each child, in the draft */
    uint32_t *region_parents, *vertex_parents; /* union-find */
    ws_draft draft;
    ws_arena *arena;
    ws_summary *summary;
    uint32_t direction; /* of the face at hand */
} merger;

static bool copy_child(merger *m, uint32_t child)
{
    const ws_border *border = &m->children[child].border;
    uint32_t first = m->first_vertex[child];
    for (uint32_t v = 0; v < border->graph.vertex_count; v++)
        m->draft.graph.locks[first + v] = border->graph.locks[v];
    for (size_t i = 0; i < border->open.count; i++) {
        ws_region *region = &m->draft.regions.items[m->draft.regions.count++];
        *region = border->open.items[i];
        region->vertex += first;
    }
    for (size_t i = 0; i < border->graph.edges.count; i++) {
        ws_edge edge = border->graph.edges.items[i];
        if (!WS_PUSH(m->arena, &m->draft.graph.edges, (ws_edge){first + edge.from, first + edge.to}))
            return false;
    }
    if (ws__region_beats(&border->largest, &m->draft.largest)) {
        m->draft.largest = border->largest;
        m->draft.largest.vertex += first;
    }
    ws__region_add(&m->summary->border.all, &border->all);
    return true;
}

static bool copy_children(merger *m)
{
    size_t hits = 0;
    for (uint32_t i = 0; i < m->child_count; i++) {
        const ws_border *border = &m->children[i].border;
        m->first_vertex[i + 1] = m->first_vertex[i] + border->graph.vertex_count;
        m->first_region[i + 1] = m->first_region[i] + (uint32_t)border->open.count;
        hits += border->hits.count;
    }
    uint32_t vertices = m->first_vertex[m->child_count], regions = m->first_region[m->child_count];
    if (m->model->partly_known) { /* the node's own vertices for unknown ground, and their hits */
        vertices += 2;
        hits += 2;
    }
    m->draft.graph = (ws_graph){.vertex_count = vertices, .locks = WS_NEW(m->arena, ws_name, vertices)};
    m->vertex_parents = ws__forest(m->arena, vertices);
    m->region_parents = ws__forest(m->arena, regions);
    WS_PREPARE(m->arena, &m->draft.regions, regions);
    WS_PREPARE(m->arena, &m->summary->border.hits, hits);
    for (uint32_t i = 0; i < m->child_count; i++)
        if (m->arena->failed || !copy_child(m, i))
            return false;
    return !m->arena->failed;
}

/* Ports that only touch at a corner meet diagonally. Where they overlap, a diagonal move adds nothing. */
static bool join_ports(void *context, ws_port a, ws_port b)
{
    merger *m = context;
    bool overlap = a.from <= b.to && b.from <= a.to;
    uint32_t moves =
        ws__moves_between(&m->model->rules.agent, &a.footing, &b.footing, m->direction | !overlap);
    uint32_t vertex = m->draft.regions.items[a.region].vertex,
             other = m->draft.regions.items[b.region].vertex;
    if (moves != WS_MOVES_BOTH_WAYS || m->draft.graph.locks[vertex] != m->draft.graph.locks[other])
        return ws__add_moves(m->arena, &m->draft.graph.edges, vertex, other, moves);
    ws__unite(m->region_parents, a.region, b.region);
    ws__unite(m->vertex_parents, vertex, other);
    return true;
}

static bool join_faces(void *context, ws_shore near, ws_shore far, uint32_t direction)
{
    merger *m = context;
    m->direction = direction;
    return ws__meet_ports(near, far, m->model->rules.agent.neighbours == 8, join_ports, m);
}

static uint32_t unknown_vertex(const merger *m, uint32_t probe)
{
    return m->first_vertex[m->child_count] + (probe == WS_TO_UNKNOWN);
}

static bool face_the_unknown(void *context, ws_shore near)
{
    merger *m = context;
    for (uint32_t i = 0; i < near.count; i++) {
        ws_region *region = &m->draft.regions.items[near.first_region + near.ports[i].region];
        if (region->unfinished)
            continue;
        region->unfinished = true;
        ws_edges *edges = &m->draft.graph.edges;
        if (!WS_PUSH(m->arena, edges, (ws_edge){unknown_vertex(m, WS_FROM_UNKNOWN), region->vertex}) ||
            !WS_PUSH(m->arena, edges, (ws_edge){region->vertex, unknown_vertex(m, WS_TO_UNKNOWN)}))
            return false;
    }
    return true;
}

static bool pair_faces(merger *m)
{
    ws_seams seams = {m->summary->key, m->child_count, .context = m, .join = join_faces,
                      .face_the_unknown = m->model->partly_known ? face_the_unknown : NULL};
    for (uint32_t i = 0; i < m->child_count; i++) {
        seams.keys[i] = m->children[i].key;
        seams.rims[i] = &m->children[i].border.rim;
        seams.first_regions[i] = m->first_region[i];
    }
    return ws__pair_faces(&seams, m->arena, &m->summary->border.rim);
}

/* The children's vertices for unknown ground become the node's own two. Their hits come last in a list. */
static void unite_unknowns(merger *m)
{
    for (uint32_t child = 0; child < m->child_count; child++) {
        const ws_hits *hits = &m->children[child].border.hits;
        for (size_t i = hits->count; i-- > 0 && hits->items[i].probe >= WS_FROM_UNKNOWN;)
            if (hits->items[i].vertex != WS_NO_VERTEX)
                ws__unite(m->vertex_parents, m->first_vertex[child] + hits->items[i].vertex,
                          unknown_vertex(m, hits->items[i].probe));
    }
}

static void add_unknown_hits(merger *m)
{
    ws_hits *hits = &m->summary->border.hits;
    while (hits->count && hits->items[hits->count - 1].probe >= WS_FROM_UNKNOWN)
        hits->count--;
    const uint32_t probes[] = {WS_FROM_UNKNOWN, WS_TO_UNKNOWN};
    for (size_t i = 0; i < WS_COUNT_OF(probes); i++)
        hits->items[hits->count++] =
            (ws_hit){probes[i], m->vertex_parents[unknown_vertex(m, probes[i])], 0, false};
}

/* The children's hits, each list in the order of probes, as one such list. */
static void merge_hits(merger *m)
{
    ws_hits *hits = &m->summary->border.hits;
    size_t taken[4] = {0};
    for (;;) {
        uint64_t lowest = UINT64_MAX;
        for (uint32_t child = 0; child < m->child_count; child++) {
            const ws_hits *own = &m->children[child].border.hits;
            uint64_t rank = taken[child] < own->count ? (uint64_t)own->items[taken[child]].probe << 2 | child
                                                      : UINT64_MAX;
            lowest = WS_MIN(lowest, rank);
        }
        if (lowest == UINT64_MAX)
            return;
        uint32_t next = lowest & 3;
        ws_hit hit = m->children[next].border.hits.items[taken[next]++];
        if (hit.vertex != WS_NO_VERTEX)
            hit.vertex = m->vertex_parents[m->first_vertex[next] + hit.vertex];
        hits->items[hits->count++] = hit;
    }
}

/* Makes everything speak of the roots of the two forests. A parent comes before its children in both. */
static void apply_unions(merger *m)
{
    uint32_t *vertex_roots = m->vertex_parents, *region_roots = m->region_parents;
    for (uint32_t v = 0; v < m->draft.graph.vertex_count; v++) {
        vertex_roots[v] = vertex_roots[vertex_roots[v]];
        if (vertex_roots[v] != v)
            m->draft.graph.locks[v] = 0;
    }
    ws_region *regions = m->draft.regions.items;
    for (uint32_t i = 0; i < m->draft.regions.count; i++) {
        region_roots[i] = region_roots[region_roots[i]];
        regions[i].vertex = vertex_roots[regions[i].vertex];
        if (region_roots[i] != i) {
            ws__region_add(&regions[region_roots[i]], &regions[i]);
            regions[i].tiles = 0;
        }
    }
    for (size_t i = 0; i < m->draft.graph.edges.count; i++) {
        ws_edge *edge = &m->draft.graph.edges.items[i];
        *edge = (ws_edge){vertex_roots[edge->from], vertex_roots[edge->to]};
    }
    ws_border *border = &m->summary->border;
    for (size_t i = 0; i < border->rim.ports.count; i++)
        border->rim.ports.items[i].region = region_roots[border->rim.ports.items[i].region];
    if (m->draft.largest.tiles)
        m->draft.largest.vertex = vertex_roots[m->draft.largest.vertex];
}

bool ws__reach_of_children(const ws_model *model, const ws_summary *children, uint32_t count, ws_arena *arena,
                           ws_summary *summary)
{
    merger m = {model, children, count, .arena = arena, .summary = summary};
    if (!copy_children(&m) || !pair_faces(&m))
        return false;
    if (model->partly_known)
        unite_unknowns(&m);
    apply_unions(&m);
    merge_hits(&m);
    if (model->partly_known)
        add_unknown_hits(&m);
    const uint32_t *component_of = ws__settle(model, &m.draft, arena, summary);
    if (!component_of)
        return false;
    uint32_t *components = m.vertex_parents;
    for (uint32_t v = 0; v < m.draft.graph.vertex_count; v++)
        components[v] = component_of[components[v]];
    summary->plan.child_count = count;
    for (uint32_t i = 0; i < count; i++)
        summary->plan.children[i] =
            (ws_child){children[i].key, children[i].checksum, children[i].border.graph.vertex_count,
                       components + m.first_vertex[i]};
    return true;
}
