/* A cell's regions and the ports on its faces. */
#include "metrics/reach/reach.h"

typedef struct leaf {
    const ws_ground *ground;
    const ws_cell_regions *regions;
    ws_arena *arena;
    ws_border *border;
    bool has_fences;
} leaf;

/* Adds `length` tiles of one region, from (x, y) on, which lie at `offset` along the last face. */
static inline bool add_ports(const leaf *cell, uint32_t region, uint32_t x, uint32_t y, uint32_t offset,
                             uint32_t length)
{
    const ws_cell *tiles = cell->ground->cell;
    uint32_t step = tiles->tops ? 1 : length;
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
    ws_row walkable = cell->ground->walkable[y];
    ws_row starts = ws__stretch_starts(labels, walkable, y), stops = starts | ~walkable;
    for (uint32_t x = ws__row_next(&starts, 0); x < WS_ROW_BITS; x = ws__row_next(&starts, x + 1))
        if (!add_ports(cell, ws__patch_at(labels, x, y), x, y, x, ws__row_next(&stops, x + 1) - x))
            return false;
    return true;
}

/* A tile at x = 0 or the last x is in its strip's first run or its last. */
static inline uint32_t patch_at_end(const ws_labels *labels, uint32_t x, uint32_t y)
{
    const uint32_t *first_runs = &labels->first_runs[(size_t)ws__strip_of(labels, y) * WS_ROW_WORDS];
    return labels->patch_of[labels->run_labels[x ? first_runs[WS_ROW_WORDS] - 1 : first_runs[0]]];
}

/* On level ground, walkable tiles that follow each other down the column are one port. */
static bool add_column_ports(const leaf *cell, uint32_t x)
{
    const ws_labels *labels = &cell->regions->labels;
    ws_row walkable = {0};
    for (uint32_t word = 0, side = cell->ground->cell->side; word * 64 < side; word++) {
        uint64_t bits = 0;
        for (uint32_t y = WS_MIN(side, word * 64 + 64); y-- > word * 64;)
            bits = bits << 1 | ws__row_bit(&cell->ground->walkable[y], x);
        walkable[word] = bits;
    }
    ws_row starts = walkable;
    if (labels->paired)
        starts &= ~ws__row_east(walkable);
    ws_row stops = starts | ~walkable;
    for (uint32_t y = ws__row_next(&starts, 0); y < WS_ROW_BITS; y = ws__row_next(&starts, y + 1))
        if (!add_ports(cell, patch_at_end(labels, x, y), x, y, y, ws__row_next(&stops, y + 1) - y))
            return false;
    return true;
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
        return !ws__row_bit(&cell->ground->walkable[y], x) ||
               add_ports(cell, patch_at_end(&cell->regions->labels, x, y), x, y, 0, 1);
    return direction == WS_TO_NORTH || direction == WS_TO_SOUTH ? add_row_ports(cell, y)
                                                                : add_column_ports(cell, x);
}

/* Field by field: a whole struct would be put together on the stack and copied, which stalls. */
static inline void describe_patch(const ws_ground *ground, ws_patch patch, uint32_t vertex, ws_region *region)
{
    int32_t left = ground->left, top = ground->top;
    region->tiles = patch.tiles;
    region->anchor = (ws_point){left + patch.anchor_x, top + patch.y0,
                                ws__cell_floor(ground->cell, patch.anchor_x, patch.y0)};
    region->bounds = (ws_box){left + patch.x0, top + patch.y0, left + patch.x1, top + patch.y1};
    region->vertex = vertex;
    region->holds = region->unfinished = false;
}

static bool list_regions(const leaf *cell, ws_regions *regions)
{
    const ws_patch *patches = cell->regions->labels.patches;
    uint32_t count = cell->regions->labels.patch_count;
    WS_PREPARE(cell->arena, regions, count);
    if (!regions->items || count == 0)
        return regions->items != NULL;
    ws_ground ground = *cell->ground; /* so that it can stay in registers */
    ws_region *items = regions->items;
    ws_patch all = patches[0];
    all.tiles = 0;
    for (uint32_t i = 0; i < count; i++) {
        describe_patch(&ground, patches[i], i, &items[i]);
        ws__patch_add(&all, patches[i]);
    }
    regions->count = count;
    describe_patch(&ground, all, 0, &cell->border->all);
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
