/*
 * Blockers counted by line. Summaries add them up the tree; on the way down, each child learns how many lie
 * between it and the camera. Groups keep the counts sparse, so the gap between two islands costs nothing.
 */
#include "metrics/sight/sight.h"

bool ws__lines_of_cell(const ws_ground *ground, ws_arena *arena, ws_lines *lines)
{
    const ws_camera *camera = &ground->model->rules.camera;
    const ws_cell *cell = ground->cell;
    int32_t slope = camera->dx * camera->dy;
    int64_t first = camera->dy ? cell->x - (int64_t)slope * cell->y - (slope > 0) : cell->y;
    uint32_t *counts = WS_NEW(arena, uint32_t, (size_t)cell->side * 2);
    *lines = (ws_lines){0};
    return counts && WS_PUSH(arena, lines, (ws_line_group){first, counts}) &&
           (slope == 0 || WS_PUSH(arena, lines, (ws_line_group){first + 1, counts + cell->side}));
}

void ws__lines_add_shared(const ws_lines *total, const ws_lines *part, uint32_t cell_side)
{
    for (size_t i = 0, k = 0; i < total->count && k < part->count;) {
        const ws_line_group *sum = &total->items[i], *more = &part->items[k];
        if (sum->number == more->number)
            for (uint32_t line = 0; line < cell_side; line++)
                sum->counts[line] += more->counts[line];
        i += sum->number <= more->number;
        k += more->number <= sum->number;
    }
}

static bool add_empty_group(ws_lines *lines, int64_t number, uint32_t cell_side, ws_arena *arena)
{
    uint32_t *counts = WS_NEW(arena, uint32_t, cell_side);
    return counts && WS_PUSH(arena, lines, (ws_line_group){number, counts});
}

bool ws__lines_add(ws_lines *total, const ws_lines *part, uint32_t cell_side, ws_arena *arena)
{
    if (part->count == 0)
        return true;
    ws_lines both = {0};
    for (size_t i = 0, k = 0; i < total->count || k < part->count;) {
        int64_t held = i < total->count ? total->items[i].number : INT64_MAX;
        int64_t offered = k < part->count ? part->items[k].number : INT64_MAX;
        if (held <= offered && i < total->count ? !WS_PUSH(arena, &both, total->items[i++])
                                                : !add_empty_group(&both, offered, cell_side, arena))
            return false;
        k += offered <= held && k < part->count;
    }
    *total = both;
    ws__lines_add_shared(total, part, cell_side);
    return true;
}

static int32_t nearness(const ws_camera *camera, ws_key node, ws_key child)
{
    int32_t quadrant = (int32_t)ws__quadrant_of(node, child);
    return quadrant % 2 * camera->dx + quadrant / 2 * camera->dy;
}

bool ws__lines_beyond_child(const ws_model *model, ws_key node, const ws_lines *beyond_node,
                            const ws_summary *children, uint32_t count, uint32_t child, ws_arena *arena,
                            ws_lines *beyond)
{
    const ws_lines *own = &children[child].blockers;
    *beyond = (ws_lines){0};
    for (size_t i = 0; i < own->count; i++)
        if (!add_empty_group(beyond, own->items[i].number, model->side, arena))
            return false;
    ws__lines_add_shared(beyond, beyond_node, model->side);
    const ws_camera *camera = &model->rules.camera;
    for (uint32_t i = 0; i < count; i++)
        if (nearness(camera, node, children[i].key) > nearness(camera, node, children[child].key))
            ws__lines_add_shared(beyond, &children[i].blockers, model->side);
    return true;
}

uint64_t ws__lines_hash(const ws_lines *lines, uint32_t cell_side)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < lines->count; i++)
        hash = ws__hash(hash, lines->items[i].counts, cell_side * sizeof(uint32_t));
    return hash;
}
