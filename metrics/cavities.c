/*
 * Bodies of air are items of a forest. Item 0 is the open air, and all that leaks is joined to it, so only
 * what may yet be sealed goes up the tree.
 */
#include "metrics/cavities.h"

#include "metrics/forest.h"

enum {
    OPEN_AIR = 0
};

typedef struct airing {
    const ws_model *model;
    ws_arena *arena;
    ws_summary *summary;
    uint32_t *parents;
    ws_hollows bodies;
} airing;

static bool share_air(const ws_footing *a, const ws_footing *b)
{
    return ws__clearance(a, b) > 0;
}

/* Items come in their order, so each one's parent has its place in `bodies` already. That replaces the
 * parent. */
static bool fold_item(airing *air, uint32_t item, ws_hollow part)
{
    uint32_t parent = air->parents[item];
    if (parent == item) {
        air->parents[item] = (uint32_t)air->bodies.count;
        return WS_PUSH(air->arena, &air->bodies, part);
    }
    ws_hollow *body = &air->bodies.items[air->parents[item] = air->parents[parent]];
    ws__region_add(&body->floor, &part.floor);
    body->volume = ws__add_volumes(body->volume, part.volume);
    return true;
}

/* The bodies that have a port stay open, and the others are sealed. */
static bool settle(airing *air)
{
    ws_summary *summary = air->summary;
    ws_port *ports = summary->air.rim.ports.items;
    uint32_t *numbers = WS_NEW(air->arena, uint32_t, air->bodies.count);
    if (!numbers)
        return false;
    for (size_t i = 0; i < summary->air.rim.ports.count; i++)
        numbers[air->parents[ports[i].region]] = air->parents[ports[i].region] != OPEN_AIR;
    for (size_t i = OPEN_AIR + 1; i < air->bodies.count; i++) {
        ws_hollow body = air->bodies.items[i];
        if (numbers[i] && WS_PUSH(air->arena, &summary->air.open, body))
            numbers[i] = (uint32_t)summary->air.open.count;
        else if (body.volume >= air->model->rules.min_cavity_volume)
            (void)WS_PUSH(air->arena, &summary->cavities, body);
    }
    for (size_t i = 0; i < summary->air.rim.ports.count; i++)
        ports[i].region = numbers[air->parents[ports[i].region]];
    return !air->arena->failed;
}

/* ---- A cell ---- */

typedef struct gap {
    ws_footing stretch;
    uint32_t item;
    bool started;
    ws_storey storey;
} gap;

static gap open_gap(gap before, int32_t from, int32_t to)
{
    return (gap){ws__plain_footing(from, (uint32_t)to - (uint32_t)from), OPEN_AIR, true, before.storey};
}

/* Steps up the air of tile (x, y), from a gap of all zeros: under the map, between its spans, and the sky. */
static bool next_gap(const ws_cell *cell, uint32_t x, uint32_t y, gap *air)
{
    if (!air->started) {
        uint32_t tile = y * cell->side + x, first = ws__first_under(cell, tile);
        int32_t lowest =
            first < ws__first_under(cell, tile + 1) ? cell->under[first].bottom : ws__cell_bottom(cell, tile);
        *air =
            open_gap(*air, INT32_MIN, cell->pieces[ws__cell_index(cell, x, y)].module ? lowest : INT32_MAX);
        if (air->stretch.headroom)
            return true;
    }
    if (!ws__next_storey(cell, x, y, &air->storey))
        return false;
    *air = open_gap(*air, air->storey.floor, INT32_MAX);
    if (!air->storey.on_top) {
        air->stretch.headroom = air->storey.headroom;
        air->item = air->storey.under + 1;
    }
    return true;
}

static void join_neighbours(const airing *air, const ws_cell *cell, uint8_t neighbours,
                            const ws_under_walk *at)
{
    ws_footing own = ws__plain_footing(at->storey.floor, at->storey.headroom);
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += 2) {
        uint32_t x = at->x + (uint32_t)ws__direction_dx(direction),
                 y = at->y + (uint32_t)ws__direction_dy(direction);
        bool inside = x < cell->side && y < cell->side;
        if (!inside && !(neighbours >> direction & 1))
            ws__unite(air->parents, at->storey.under + 1, OPEN_AIR);
        for (gap other = {0}; inside && next_gap(cell, x, y, &other);)
            if (share_air(&own, &other.stretch))
                ws__unite(air->parents, at->storey.under + 1, other.item);
    }
}

static bool add_face(const airing *air, const ws_cell *cell, uint32_t direction)
{
    ws_rim *rim = &air->summary->air.rim;
    if (!ws__rim_add_face(rim, air->summary->key, direction, air->arena))
        return false;
    for (uint32_t offset = 0, x, y; offset < cell->side; offset++) {
        ws__face_tile(cell->side, direction, offset, &x, &y);
        for (gap own = {0}; next_gap(cell, x, y, &own);) {
            ws_port port = {(uint8_t)offset, (uint8_t)offset, ws__root(air->parents, own.item), own.stretch};
            if (!ws__rim_add_port(rim, port, WS_USUAL_STOREYS, air->arena))
                return false;
        }
    }
    return true;
}

bool ws__cavities_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                          ws_summary *summary)
{
    const ws_cell *cell = ground->cell;
    summary->air = (ws_air){0};
    summary->cavities = (ws_hollows){0};
    if (!ground->model->rules.min_cavity_volume)
        return true;
    airing air = {ground->model, arena, summary, .parents = ws__forest(arena, cell->under_count + 1)};
    if (!air.parents)
        return false;
    for (ws_under_walk at = {0}; ws__next_under(cell, &at);)
        join_neighbours(&air, cell, surroundings->neighbours, &at);
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += 2)
        if ((surroundings->neighbours >> direction & 1) && !add_face(&air, cell, direction))
            return false;
    if (!WS_PUSH(arena, &air.bodies, (ws_hollow){0})) /* the open air */
        return false;
    for (ws_under_walk at = {0}; ws__next_under(cell, &at);) {
        ws_hollow part = {ws__region_of_surface(ws__point_of(ground, at.x, at.y, &at.storey)),
                          at.storey.headroom};
        if (!fold_item(&air, at.storey.under + 1, part))
            return false;
    }
    return settle(&air);
}

/* ---- A parent ---- */

static bool join_ports(void *context, ws_port a, ws_port b)
{
    if (share_air(&a.footing, &b.footing))
        ws__unite(context, a.region, b.region);
    return true;
}

static bool join_faces(void *context, ws_shore near, ws_shore far, uint32_t direction)
{
    (void)direction;
    return ws__meet_ports(near, far, 0, join_ports, context);
}

/* Air that meets unknown ground is no cavity yet. */
static bool face_the_unknown(void *context, ws_shore near)
{
    for (uint32_t i = 0; i < near.count; i++)
        ws__unite(context, near.first_region + near.ports[i].region, OPEN_AIR);
    return true;
}

bool ws__cavities_of_children(const ws_model *model, const ws_summary *children, uint32_t count,
                              ws_arena *arena, ws_summary *summary)
{
    if (!model->rules.min_cavity_volume)
        return true;
    ws_seams seams = {summary->key, count, .join = join_faces,
                      .face_the_unknown = model->partly_known ? face_the_unknown : NULL};
    uint32_t items = 0;
    for (uint32_t i = 0; i < count; i++) {
        seams.keys[i] = children[i].key;
        seams.rims[i] = &children[i].air.rim;
        seams.first_regions[i] = items;
        items += (uint32_t)children[i].air.open.count + 1;
    }
    airing air = {model, arena, summary, .parents = ws__forest(arena, items)};
    seams.context = air.parents;
    for (uint32_t i = 0; air.parents && i < count; i++)
        air.parents[seams.first_regions[i]] = OPEN_AIR;
    if (!air.parents || !ws__pair_faces(&seams, arena, &summary->air.rim))
        return false;
    WS_PREPARE(arena, &air.bodies, items);
    if (!air.bodies.items)
        return false;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k <= children[i].air.open.count; k++)
            if (!fold_item(&air, seams.first_regions[i] + k,
                           k ? children[i].air.open.items[k - 1] : (ws_hollow){0}))
                return false;
    return settle(&air);
}
