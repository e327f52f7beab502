#include "stream/query/samples.h"

bool ws__reachable_samples(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key leaf,
                           const ws_published *published, ws_arena *arena, ws_cell_samples *samples)
{
    ws_summary summary;
    *samples = (ws_cell_samples){0};
    if (!published->result.totals.budgets.samples)
        return true;
    if (!ws__worker_summary(&snapshot->worker, map->setup, leaf, published->summary,
                            WS_PART_PLAN | WS_PART_BUDGETS, arena, &summary))
        return false;
    const uint8_t *verdicts = ws__component_verdicts(&summary, published->result.verdicts, arena);
    if (!verdicts)
        return ws__worker_fail(&snapshot->worker, map->setup, leaf, arena);
    *samples = summary.budgets.samples;
    samples->count = 0;
    for (size_t i = 0; i < summary.budgets.samples.count; i++)
        if (!ws__is_unreachable(verdicts[samples->items[i].component]))
            samples->items[samples->count++] = samples->items[i];
    return true;
}
