#include "stream/gate/fixed.h"

#include <string.h>

/* As ws__flaw_compare, but a baseline knows no urgency. */
static bool comes_before(const ws_fixed_entry *a, const ws_fixed_entry *b)
{
    int order = WS_COMPARE(a->severity, b->severity);
    order = order ? order : WS_COMPARE(b->entry->size, a->entry->size);
    order = order || a->map == b->map ? order : strcmp(a->map, b->map);
    order =
        order ? order : ws__point_compare(ws__entry_at(a->entry, a->kind), ws__entry_at(b->entry, b->kind));
    order = order ? order : WS_COMPARE(a->kind, b->kind);
    return (order ? order : ws__entry_compare(a->entry, b->entry)) < 0;
}

static void sink(ws_fixed_queue *queue, size_t at, const ws_fixed_entry *item)
{
    for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
        if (child + 1 < queue->count && comes_before(queue->items[child + 1], queue->items[child]))
            child++;
        if (!comes_before(queue->items[child], item))
            break;
        queue->items[at] = queue->items[child];
    }
    queue->items[at] = item;
}

void ws__fixed_queue_order(ws_fixed_queue *queue)
{
    for (size_t at = queue->count / 2; at-- > 0;)
        sink(queue, at, queue->items[at]);
}

ws_stored_finding ws__fixed_queue_take(ws_fixed_queue *queue)
{
    const ws_fixed_entry *worst = queue->items[0];
    queue->count--;
    sink(queue, 0, queue->items[queue->count]);
    ws_stored_finding finding = ws__finding_for(worst->entry, worst->map, worst->kind);
    finding.flaw.weight = ws__with_severity(finding.flaw.weight, worst->severity);
    return finding;
}
