#include "metrics/budget/hot_spots.h"

#include "metrics/forest.h"
#include "metrics/reach/graph.h"

static bool has_higher_peak(const ws_hot_spot *a, const ws_hot_spot *b)
{
    int order = ws__compare_parts(a->amounts[a->peak.measure], a->peak.budget, b->amounts[b->peak.measure],
                                  b->peak.budget);
    return order ? order > 0 : ws__point_compare(a->peak.at, b->peak.at) < 0;
}

/* `total` may be all zero. */
static void merge(ws_hot_spot *total, const ws_hot_spot *part)
{
    if (!total->peak.budget) {
        *total = *part;
        return;
    }
    if (has_higher_peak(part, total))
        total->peak = part->peak;
    total->tiles += part->tiles;
    total->bounds = ws__box_join(total->bounds, part->bounds);
    for (uint32_t measure = 0; measure < WS_MEASURES; measure++)
        total->amounts[measure] = WS_MAX(total->amounts[measure], part->amounts[measure]);
}

/* ---- Leaves ---- */

static bool open_spot(ws_hot_layer *layer, const ws_hot_spot *spot, ws_arena *arena)
{
    ws_hot_port port = {spot->bounds.x0, spot->bounds.y0, (uint32_t)layer->open.count};
    return WS_PUSH(arena, &layer->ports, port) && WS_PUSH(arena, &layer->open, *spot);
}

/* It has 0 tiles if the sample is within the budgets. */
static ws_hot_spot spot_of_sample(const ws_rules *rules, const ws_cell_sample *sample, uint64_t stamp)
{
    ws_hot_spot spot = {0};
    ws_point at = sample->at;
    for (ws_measure measure = 0; measure < (ws_measure)WS_VIEW_MEASURES; measure++) {
        uint64_t budget = ws__budget_of(rules, measure);
        if (!budget || sample->amounts[measure] <= budget)
            continue;
        ws_hot_spot own = {.tiles = !spot.tiles,
                           .bounds = {at.x, at.y, at.x, at.y},
                           .peak = {at, measure, sample->headings[measure], budget, stamp, NULL}};
        own.amounts[measure] = sample->amounts[measure];
        merge(&spot, &own);
    }
    return spot;
}

static bool judge_samples(const ws_rules *rules, const ws_leaf_budgets *budgets, const uint8_t *verdicts,
                          ws_arena *arena, ws_budget_totals *totals, ws_hot_layer *layer)
{
    for (size_t i = 0; i < budgets->samples.count; i++) {
        const ws_cell_sample *sample = &budgets->samples.items[i];
        if (ws__is_unreachable(verdicts[sample->component]))
            continue;
        totals->samples++;
        for (uint32_t measure = 0; measure < WS_VIEW_MEASURES; measure++)
            totals->greatest[measure] = WS_MAX(totals->greatest[measure], sample->amounts[measure]);
        ws_hot_spot spot = spot_of_sample(rules, sample, budgets->stamp);
        totals->hot_tiles[WS_VIEW_BUDGET] += spot.tiles;
        if (spot.tiles && !open_spot(layer, &spot, arena))
            return false;
    }
    return true;
}

static const ws_foothold *first_reachable(const ws_footholds *footholds, const uint8_t *verdicts)
{
    for (size_t i = 0; i < footholds->count; i++)
        if (!ws__is_unreachable(verdicts[footholds->items[i].component]))
            return &footholds->items[i];
    return NULL;
}

bool ws__hot_spots_of_leaf(const ws_model *model, ws_key cell, const ws_leaf_budgets *budgets,
                           const uint8_t *component_verdicts, uint64_t reachable, ws_arena *arena,
                           ws_budget_totals *totals, ws_hot_layers *layers)
{
    if (!judge_samples(&model->rules, budgets, component_verdicts, arena, totals,
                       &layers->of[WS_VIEW_BUDGET]))
        return false;
    const ws_foothold *first = first_reachable(&budgets->footholds, component_verdicts);
    uint64_t budget = model->rules.streaming.max_memory, amount = first ? budgets->memory.load.amount : 0;
    totals->greatest[WS_MEASURE_MEMORY] = amount;
    if (!first || !budget || amount <= budget)
        return true;
    totals->hot_tiles[WS_STREAMING_BUDGET] = reachable;
    ws_blames blames = {budgets->memory.load.heaviest, budgets->memory.rare};
    ws_hot_spot spot = {.tiles = reachable,
                        .bounds = ws__key_box(cell, model->side),
                        .amounts[WS_MEASURE_MEMORY] = amount,
                        .peak = {.at = first->at,
                                 .measure = WS_MEASURE_MEMORY,
                                 .budget = budget,
                                 .blames = ws__arena_copy(arena, &blames, sizeof blames)}};
    return spot.peak.blames && open_spot(&layers->of[WS_STREAMING_BUDGET], &spot, arena);
}

/* ---- Joining ---- */

bool ws__hot_spots_add(ws_hot_layers *layers, const ws_hot_layers *child, ws_arena *arena)
{
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++) {
        ws_hot_layer *layer = &layers->of[budget];
        const ws_hot_layer *part = &child->of[budget];
        for (size_t i = 0; i < part->ports.count; i++) {
            ws_hot_port port = part->ports.items[i];
            port.spot += (uint32_t)layer->open.count;
            (void)WS_PUSH(arena, &layer->ports, port);
        }
        for (size_t i = 0; i < part->open.count; i++)
            (void)WS_PUSH(arena, &layer->open, part->open.items[i]);
    }
    return !arena->failed;
}

static int compare_port(const ws_hot_port *port, int64_t x, int64_t y)
{
    return port->y != y ? WS_COMPARE(port->y, y) : WS_COMPARE(port->x, x);
}

static int by_row(const void *left, const void *right)
{
    const ws_hot_port *other = right;
    return compare_port(left, other->x, other->y);
}

static int by_peak(const void *a, const void *b)
{
    return ws__point_compare(((const ws_hot_spot *)a)->peak.at, ((const ws_hot_spot *)b)->peak.at);
}

/* Each port meets the one before it in its row, and those of the row above from one step left to one right.
 */
static void unite_neighbours(const ws_hot_port *ports, size_t count, int64_t step, uint32_t *parents)
{
    for (size_t i = 1, above = 0; i < count; i++) {
        int64_t x = ports[i].x, y = ports[i].y;
        if (compare_port(&ports[i - 1], x - step, y) >= 0)
            ws__unite(parents, ports[i - 1].spot, ports[i].spot);
        while (compare_port(&ports[above], x - step, y - step) < 0)
            above++;
        for (size_t k = above; compare_port(&ports[k], x + step, y - step) <= 0; k++)
            ws__unite(parents, ports[k].spot, ports[i].spot);
    }
}

static bool is_on_border(const ws_hot_port *port, ws_box square, int64_t step)
{
    return port->x - step < square.x0 || port->x + step > square.x1 || port->y - step < square.y0 ||
           port->y + step > square.y1;
}

/* `square` is NULL at a root. */
static bool join_layer(ws_hot_layer *layer, const ws_box *square, int64_t step, ws_arena *arena)
{
    ws_hot_layer parts = *layer;
    uint32_t count = (uint32_t)parts.open.count;
    uint32_t *parents = ws__forest(arena, count);
    bool *stays_open = WS_NEW(arena, bool, count);
    if (!parents || !stays_open)
        return false;
    WS_SORT(&parts.ports, by_row);
    unite_neighbours(parts.ports.items, parts.ports.count, step, parents);
    for (uint32_t i = 0; i < count; i++)
        if (ws__root(parents, i) != i)
            merge(&parts.open.items[ws__root(parents, i)], &parts.open.items[i]);
    *layer = (ws_hot_layer){0};
    uint32_t *numbers = WS_RESERVE(arena, uint32_t, count);
    for (size_t i = 0; numbers && square && i < parts.ports.count; i++) {
        ws_hot_port port = parts.ports.items[i];
        uint32_t root = ws__root(parents, port.spot);
        if (!is_on_border(&port, *square, step))
            continue;
        if (!stays_open[root]) {
            stays_open[root] = true;
            numbers[root] = (uint32_t)layer->open.count;
            (void)WS_PUSH(arena, &layer->open, parts.open.items[root]);
        }
        (void)WS_PUSH(arena, &layer->ports, (ws_hot_port){port.x, port.y, numbers[root]});
    }
    for (uint32_t i = 0; i < count; i++)
        if (parents[i] == i && !stays_open[i])
            (void)WS_PUSH(arena, &layer->closed, parts.open.items[i]);
    WS_SORT(&layer->closed, by_peak);
    return !arena->failed;
}

bool ws__hot_spots_join(const ws_model *model, ws_key node, bool is_root, ws_arena *arena,
                        ws_hot_layers *layers)
{
    ws_box square = ws__key_box(node, model->side);
    const uint32_t steps[WS_BUDGET_COUNT] = {model->rules.view.stride, model->side};
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++)
        if (layers->of[budget].open.count &&
            !join_layer(&layers->of[budget], is_root ? NULL : &square, steps[budget], arena))
            return false;
    return true;
}

const ws_blames *ws__known_blames(const ws_hot_spots *closed, const ws_peak *peak)
{
    ws_hot_spot wanted = {.peak = *peak};
    const ws_hot_spot *found =
        closed->count ? bsearch(&wanted, closed->items, closed->count, sizeof wanted, by_peak) : NULL;
    bool same = found && found->peak.measure == peak->measure && found->peak.stamp == peak->stamp;
    return same ? found->peak.blames : NULL;
}

const ws_hot_spot *ws__hot_spot_copy(const ws_hot_spot *closed, ws_arena *arena)
{
    ws_hot_spot copy = *closed;
    copy.peak.blames = ws__arena_copy(arena, closed->peak.blames, sizeof(ws_blames));
    return copy.peak.blames ? ws__arena_copy(arena, &copy, sizeof copy) : NULL;
}

ws_flaw ws__hot_spot_flaw(uint32_t budget, const ws_hot_spot *spot)
{
    return (ws_flaw){
        ws__budget_kind(budget), {WS_OTHER_FINDING, spot->tiles}, spot->peak.at, spot->bounds, .spot = spot};
}
