/* A cell's regions and the ports on its faces. */
#include "metrics/reach/reach.h"

typedef struct leaf {
    const ws_ground *ground;
    const ws_cell_regions *regions;
    ws_arena *arena;
    ws_border *border;
    bool has_fences;
} leaf;

/* Adds `length` tiles of one run, from (x, y) on, which lie at `offset` along the last face. */
static inline bool add_ports(const leaf *cell, uint32_t run, uint32_t x, uint32_t y, uint32_t offset,
                             uint32_t length)
{
    const ws_labels *labels = &cell->regions->labels;
    const ws_cell *tiles = cell->ground->cell;
    uint32_t step = tiles->tops ? 1 : length, region = labels->patch_of[labels->run_labels[run]];
    for (uint32_t i = 0; i < length; i += step) {
        ws_port port = {(uint8_t)(offset + i), (uint8_t)(offset + i + step - 1), region,
                        ws__plain_footing(ws__cell_floor(tiles, x + i, y), WS_OPEN_SKY)};
        if (!ws__rim_add_port(&cell->border->rim, port, 1, cell->arena))
            return false;
    }
    return true;
}

static bool add_row_ports(const leaf *cell, uint32_t y)
{
    const ws_labels *labels = &cell->regions->labels;
    ws_row starts = labels->run_starts[y], stops = starts | ~cell->ground->walkable[y];
    uint32_t run = labels->first_runs[(size_t)y * WS_ROW_WORDS];
    for (uint32_t x = ws__row_next(&starts, 0); x < WS_ROW_BITS; x = ws__row_next(&starts, x + 1))
        if (!add_ports(cell, run++, x, y, x, ws__row_next(&stops, x + 1) - x))
            return false;
    return true;
}

/* The tile at x = 0 or the last x: it is in its row's first run or its last. */
static inline bool add_end_port(const leaf *cell, uint32_t x, uint32_t y, uint32_t offset)
{
    if (!ws__row_bit(&cell->ground->walkable[y], x))
        return true;
    const uint32_t *first_runs = &cell->regions->labels.first_runs[(size_t)y * WS_ROW_WORDS];
    return add_ports(cell, x ? first_runs[WS_ROW_WORDS] - 1 : first_runs[0], x, y, offset, 1);
}

static bool add_ports_one_by_one(const leaf *cell, uint32_t direction)
{
    const ws_ground *ground = cell->ground;
    for (uint32_t offset = 0, x, y; offset < ws__face_length(ground->cell->side, direction); offset++) {
        ws__face_tile(ground->cell->side, direction, offset, &x, &y);
        for (ws_storey storey = {0}; ws__next_storey(ground->cell, x, y, &storey);) {
            if (!ws__is_walkable(ground, &storey))
                continue;
            ws_port port = {(uint8_t)offset, (uint8_t)offset, ws__region_at(cell->regions, x, y, &storey),
                            ws__footing_of(ground, &storey)};
            if (!ws__rim_add_port(&cell->border->rim, port, WS_USUAL_STOREYS, cell->arena))
                return false;
        }
    }
    return true;
}

static bool add_face(const leaf *cell, ws_key key, uint32_t direction)
{
    if (!ws__rim_add_face(&cell->border->rim, key, direction, cell->arena))
        return false;
    if (cell->has_fences || cell->regions->joined)
        return add_ports_one_by_one(cell, direction);
    uint32_t side = cell->ground->cell->side, x, y;
    ws__face_tile(side, direction, 0, &x, &y);
    if (direction & 1)
        return add_end_port(cell, x, y, 0);
    if (direction == WS_TO_NORTH || direction == WS_TO_SOUTH)
        return add_row_ports(cell, y);
    for (y = 0; y < side; y++)
        if (!add_end_port(cell, x, y, y))
            return false;
    return true;
}

static bool list_regions(const leaf *cell, ws_regions *regions)
{
    const ws_labels *labels = &cell->regions->labels;
    int32_t left = cell->ground->left, top = cell->ground->top;
    WS_PREPARE(cell->arena, regions, labels->patch_count);
    if (!regions->items)
        return false;
    ws_region all = {.bounds = WS_NO_BOX};
    for (uint32_t i = 0; i < labels->patch_count; i++) {
        ws_patch patch = labels->patches[i];
        ws_region *region = &regions->items[regions->count++];
        *region = (ws_region){.tiles = patch.tiles,
                              .anchor = {left + patch.anchor_x, top + patch.y0,
                                         ws__cell_floor(cell->ground->cell, patch.anchor_x, patch.y0)},
                              .bounds = {left + patch.x0, top + patch.y0, left + patch.x1, top + patch.y1},
                              .vertex = i};
        all.tiles += patch.tiles;
        all.bounds = ws__box_join(all.bounds, region->bounds);
    }
    if (regions->count)
        all.anchor = regions->items[0].anchor;
    cell->border->all = all;
    return true;
}

static bool add_storeys(const leaf *cell, ws_cell_regions *regions, ws_draft *draft)
{
    if (!ws__join_storeys(cell->ground, cell->arena, regions, draft))
        return false;
    cell->border->all = (ws_region){0};
    for (size_t i = 0; i < draft->regions.count; i++)
        ws__region_add(&cell->border->all, &draft->regions.items[i]);
    return true;
}

bool ws__reach_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                       ws_summary *summary, ws_cell_regions *regions)
{
    summary->border = (ws_border){0};
    summary->plan = (ws_plan){0};
    leaf cell = {ground, regions, arena, &summary->border, false};
    for (uint32_t i = 0; i < ground->cell->piece_count; i++)
        cell.has_fences |= ground->traits[i].fenced;
    ws_draft draft = {.is_leaf = true};
    if (!ws__label_cell(ground, arena, regions, &draft.graph) || !list_regions(&cell, &draft.regions) ||
        (ground->cell->under_count && !add_storeys(&cell, regions, &draft)) ||
        !ws__probe_cell(ground, surroundings, regions, arena, &draft, &summary->border.hits))
        return false;
    WS_PREPARE(arena, &summary->border.rim.ports, (size_t)ground->cell->side * 4 + 4);
    uint32_t step = ground->model->rules.agent.neighbours == 8 ? 1 : 2;
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += step)
        if ((surroundings->neighbours >> direction & 1) && !add_face(&cell, summary->key, direction))
            return false;
    for (size_t i = 0; summary->border.hits.count && i < draft.regions.count; i++)
        summary->border.all.holds |= draft.regions.items[i].holds;
    regions->component_of = ws__settle(ground->model, &draft, arena, summary);
    return regions->component_of != NULL;
}
