/* The way to a reachable tile: up the tree to a vertex of the root that leads to it, then along the solve's
 * trail. */
#include "metrics/reach/way.h"
#include "stream/explain/why.h"
#include "stream/scan/top.h"
#include "stream/snapshot/cell_detail.h"

/* A reached vertex that the node passes up and that leads to `component` of the cell; or WS_NO_VERTEX. */
static uint32_t lift(ws_inquiry *inquiry, ws_key key, ws_key cell, uint32_t component)
{
    ws_published node;
    ws_summary summary;
    if (!ws__published(inquiry->snapshot, inquiry->map, key, &inquiry->arena, &node) ||
        !ws__worker_summary(&inquiry->snapshot->worker, inquiry->map->setup, key, node.summary,
                            WS_SECTION_PLAN, &inquiry->arena, &summary))
        return WS_NO_VERTEX;
    const ws_plan *plan = &summary.plan;
    for (const ws_child *child = plan->children; child < plan->children + plan->child_count; child++) {
        if (ws__key_covers(child->key, cell)) {
            uint32_t vertex = lift(inquiry, child->key, cell, component);
            component = vertex < child->vertex_count ? child->components[vertex] : WS_NO_VERTEX;
        }
    }
    if (component >= plan->flow.component_count || node.result.verdicts.size != plan->flow.export_count)
        return WS_NO_VERTEX;
    return ws__flow_source(&plan->flow, node.result.verdicts.bytes, component, &inquiry->arena);
}

static uint32_t find_root_vertex(ws_inquiry *inquiry)
{
    uint32_t side = inquiry->snapshot->info.cell_side;
    ws_key cell = ws__cell_key(ws_cell_of(inquiry->at.x, side), ws_cell_of(inquiry->at.y, side));
    ws_cell_detail detail;
    ws_storey storey;
    if (!ws__detail_inquired(inquiry, &detail, &storey))
        return WS_NO_VERTEX;
    uint32_t region = ws__region_at(&detail.regions, (uint32_t)inquiry->at.x % side,
                                    (uint32_t)inquiry->at.y % side, &storey);
    return lift(inquiry, inquiry->map->result.root, cell, detail.regions.component_of[region]);
}

typedef struct teller {
    ws_inquiry *inquiry;
    ws_setup setup;
    ws_top top;
    ws_table told_keys;
} teller;

static ws_step marker_step(const teller *t, ws_step_kind kind, size_t index)
{
    const ws_marker *marker = &t->setup.places.markers.items[index];
    ws_point at = {marker->spot.at.x, marker->spot.at.y, t->top.solution.markers[index].floor};
    return (ws_step){.kind = kind, .map = marker->spot.map, .at = at, .name = marker->id};
}

static void tell_key(teller *t, ws_name key, const char *what, const char *name)
{
    uint64_t *told = key ? ws__table_entry(&t->told_keys, key) : NULL;
    for (size_t i = 0; told && !*told && i < t->setup.roles.markers.count; i++) {
        const ws_marker *marker = &t->setup.places.markers.items[i];
        if (t->setup.roles.markers.items[i].grants != key || !t->top.solution.markers[i].reached)
            continue;
        ws_step step = marker_step(t, WS_STEP_KEY, i);
        step.name = marker->grants;
        step.message = ws__arena_format(
            &t->inquiry->arena, "Get the key \"%s\" from the %s \"%s\" at (%d, %d) of \"%s\", for %s \"%s\".",
            marker->grants, marker->kind, marker->id, step.at.x, step.at.y, step.map, what, name);
        ws__tell_step(t->inquiry, step, &marker->origin);
        *told = true;
    }
}

static ws_point surface_of(const teller *t, const ws_spot *spot)
{
    ws_snapshot_entry *map = &t->inquiry->snapshot->maps[ws__setup_map(&t->setup, spot->map) - t->setup.maps];
    return (ws_point){spot->at.x, spot->at.y,
                      ws__atlas_pick(&t->inquiry->adviser.atlas, map, ws__spot_point(spot)).floor};
}

static void tell_link(teller *t, const ws_leg *leg)
{
    const ws_link *link = &t->setup.places.links.items[leg->index];
    const ws_spot *from = leg->kind == WS_LEG_LINK ? &link->from : &link->to;
    const ws_spot *to = leg->kind == WS_LEG_LINK ? &link->to : &link->from;
    tell_key(t, leg->key, "the link", link->id);
    ws_step step = {WS_STEP_LINK, from->map, surface_of(t, from), link->id, to->map, .to = surface_of(t, to)};
    step.message = ws__arena_format(&t->inquiry->arena,
                                    "Take the link \"%s\" at (%d, %d) of \"%s\" to (%d, %d) of \"%s\".",
                                    link->id, from->at.x, from->at.y, from->map, to->at.x, to->at.y, to->map);
    ws__tell_step(t->inquiry, step, &link->origin);
}

static void tell_start(teller *t, const ws_leg *leg)
{
    ws_arena *arena = &t->inquiry->arena;
    if (leg->kind == WS_LEG_ENTRANCE) {
        ws_step step = marker_step(t, WS_STEP_START, leg->index);
        step.message = ws__arena_format(arena, "Start at the entrance \"%s\", (%d, %d) of \"%s\".", step.name,
                                        step.at.x, step.at.y, step.map);
        ws__tell_step(t->inquiry, step, &t->setup.places.markers.items[leg->index].origin);
        return;
    }
    ws_step step = {WS_STEP_START, t->setup.maps[leg->index].stored->header.id,
                    .at = t->top.roots[leg->index].border.largest.anchor};
    step.message = ws__arena_format(
        arena, "There is no entrance, so start in the largest region of \"%s\", at (%d, %d).", step.map,
        step.at.x, step.at.y);
    ws__tell_step(t->inquiry, step, NULL);
}

static void tell_legs(teller *t)
{
    ws_inquiry *inquiry = t->inquiry;
    ws_snapshot *snapshot = inquiry->snapshot;
    ws_key *roots = WS_NEW(&inquiry->arena, ws_key, t->setup.map_count);
    for (uint32_t i = 0; roots && i < t->setup.map_count; i++)
        roots[i] = snapshot->maps[i].result.root;
    uint32_t map = (uint32_t)(inquiry->map - snapshot->maps), vertex = find_root_vertex(inquiry);
    ws_legs legs;
    if (!roots || !ws__top_solve(&t->top, &t->setup, roots, NULL, &snapshot->worker) ||
        vertex >= t->top.solution.verdicts[map].size ||
        !(t->top.solution.verdicts[map].bytes[vertex] & WS_REACHED) ||
        !ws__way_to(&t->top.solution, map, vertex, &inquiry->arena, &legs)) {
        ws__worker_fail(&snapshot->worker, inquiry->map->setup, inquiry->map->result.root, &inquiry->arena);
        return;
    }
    for (const ws_leg *leg = legs.items; leg < legs.items + legs.count; leg++) {
        if (leg->kind == WS_LEG_LOCK)
            tell_key(t, leg->key, "a locked way on", t->setup.maps[leg->index].stored->header.id);
        else if (leg->kind == WS_LEG_LINK || leg->kind == WS_LEG_LINK_BACK)
            tell_link(t, leg);
        else
            tell_start(t, leg);
    }
}

ws_status ws__tell_way(ws_inquiry *inquiry, ws_error *error)
{
    teller t = {.inquiry = inquiry};
    ws_status status = ws__setup_load(inquiry->snapshot->world->store, &t.setup, error);
    if (status == WS_OK)
        tell_legs(&t);
    ws__table_free(&t.told_keys);
    ws__arena_free(&t.top.arena);
    ws__setup_free(&t.setup);
    return status;
}
