#include "metrics/reuse.h"

uint32_t ws__reuse_permille(uint64_t placements, uint64_t distinct_modules)
{
    /* (placements - distinct) * 1000 / placements, in a form that cannot overflow */
    return placements ? 999 - (uint32_t)((distinct_modules * 1000 - 1) / placements) : 0;
}

uint64_t ws__placements(const ws_summary *summary)
{
    uint64_t placements = 0;
    for (size_t i = 0; i < summary->uses.count; i++)
        placements += summary->uses.items[i].placements;
    return placements;
}

static int by_module(const void *a, const void *b)
{
    return WS_COMPARE(((const ws_use *)a)->module, ((const ws_use *)b)->module);
}

static void sum_by_module(ws_summary *summary)
{
    WS_SORT(&summary->uses, by_module);
    ws_use *uses = summary->uses.items;
    size_t count = 0;
    for (size_t i = 0; i < summary->uses.count; i++) {
        if (count && uses[count - 1].module == uses[i].module)
            uses[count - 1].placements += uses[i].placements;
        else
            uses[count++] = uses[i];
    }
    summary->uses.count = count;
}

static bool judge_window(const ws_model *model, ws_window window, uint64_t distinct_modules, ws_arena *arena,
                         ws_summary *summary)
{
    window.permille = ws__reuse_permille(window.placements, distinct_modules);
    return window.placements == 0 || window.permille >= model->rules.min_reuse_permille ||
           WS_PUSH(arena, &summary->windows, window);
}

/* A full window of a cell or more is exactly one node, since none of its quadrants is missing. */
static bool judge_node(const ws_model *model, ws_arena *arena, ws_summary *summary)
{
    uint64_t side = (uint64_t)model->side << ws__key_level(summary->key);
    if (side != model->rules.reuse_window || summary->tiles != side * side)
        return true;
    ws_box square = ws__key_box(summary->key, model->side);
    return judge_window(model, (ws_window){square.x0, square.y0, 0, ws__placements(summary)},
                        summary->uses.count, arena, summary);
}

typedef struct window_scan {
    const ws_cell *cell;
    uint32_t window;
    const uint16_t *indices;
    const uint32_t *use_of; /* by palette index: its place among the summary's uses */
    uint32_t *last_seen;    /* by use: the last window that had it */
} window_scan;

typedef struct window_tally {
    uint32_t stamp, placements, distinct;
} window_tally;

static inline void count_surface(const window_scan *scan, uint32_t piece, window_tally *tally)
{
    uint32_t *seen = &scan->last_seen[scan->use_of[piece]];
    tally->placements++;
    tally->distinct += *seen != tally->stamp;
    *seen = tally->stamp;
}

/* No placements if a tile is absent. */
static window_tally count_modules(const window_scan *scan, uint32_t left, uint32_t top)
{
    const ws_cell *cell = scan->cell;
    window_tally tally = {.stamp = top * cell->side + left + 1};
    for (uint32_t y = top; y < top + scan->window; y++) {
        for (uint32_t tile = y * cell->side + left; tile < y * cell->side + left + scan->window; tile++) {
            const ws_piece *highest = &cell->pieces[scan->indices[tile]];
            if (!highest->module)
                return (window_tally){0};
            if (ws__piece_has_surface(highest))
                count_surface(scan, scan->indices[tile], &tally);
            for (uint32_t i = ws__first_under(cell, tile); i < ws__first_under(cell, tile + 1); i++)
                if (ws__headroom_under(cell, tile, i))
                    count_surface(scan, cell->under[i].piece, &tally);
        }
    }
    return tally;
}

static bool judge_small_windows(const ws_ground *ground, ws_arena *arena, ws_summary *summary)
{
    const ws_cell *cell = ground->cell;
    uint32_t window = ground->model->rules.reuse_window, area = window * window;
    bool one_surface_a_tile = !cell->under_count && ws__placements(summary) == summary->tiles;
    if (one_surface_a_tile && ws__reuse_permille(area, WS_MIN(summary->uses.count, area)) >=
                                  ground->model->rules.min_reuse_permille)
        return true;
    uint16_t *indices = WS_RESERVE(arena, uint16_t, (size_t)cell->side * cell->side);
    uint32_t *use_of = WS_NEW(arena, uint32_t, cell->piece_count);
    window_scan scan = {cell, window, indices, use_of, WS_NEW(arena, uint32_t, summary->uses.count + 1)};
    if (arena->failed)
        return false;
    ws__cell_indices(cell, indices);
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        ws_use wanted = {.module = cell->pieces[i].module};
        const ws_use *use =
            bsearch(&wanted, summary->uses.items, summary->uses.count, sizeof wanted, by_module);
        use_of[i] = use ? (uint32_t)(use - summary->uses.items) : 0;
    }
    for (uint32_t y = 0; y < cell->side; y += window) {
        for (uint32_t x = 0; x < cell->side; x += window) {
            window_tally tally = count_modules(&scan, x, y);
            ws_window found = {ground->left + (int32_t)x, ground->top + (int32_t)y, 0, tally.placements};
            if (!judge_window(ground->model, found, tally.distinct, arena, summary))
                return false;
        }
    }
    return true;
}

bool ws__reuse_of_cell(const ws_ground *ground, ws_arena *arena, ws_summary *summary)
{
    const ws_cell *cell = ground->cell;
    summary->windows.count = 0;
    summary->tiles = (uint64_t)cell->side * cell->side;
    WS_PREPARE(arena, &summary->uses, cell->piece_count);
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        if (!cell->pieces[i].module)
            summary->tiles -= cell->uses[i];
        else if (cell->uses[i] &&
                 !WS_PUSH(arena, &summary->uses, (ws_use){cell->pieces[i].module, cell->uses[i]}))
            return false;
    }
    sum_by_module(summary);
    uint32_t window = ground->model->rules.reuse_window;
    if (window && window < cell->side)
        return judge_small_windows(ground, arena, summary);
    return judge_node(ground->model, arena, summary);
}

bool ws__reuse_of_children(const ws_model *model, const ws_summary *children, uint32_t count, ws_arena *arena,
                           ws_summary *summary)
{
    for (uint32_t i = 0; i < count; i++) {
        summary->tiles += children[i].tiles;
        for (size_t k = 0; k < children[i].uses.count; k++)
            if (!WS_PUSH(arena, &summary->uses, children[i].uses.items[k]))
                return false;
    }
    sum_by_module(summary);
    return judge_node(model, arena, summary);
}
