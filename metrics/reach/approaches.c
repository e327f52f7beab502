#include "metrics/reach/approaches.h"

static bool comes_before(const ws_approach *a, const ws_approach *b)
{
    if (a->cost != b->cost)
        return a->cost < b->cost;
    return a->excess != b->excess ? a->excess < b->excess : a->number < b->number;
}

void ws__add_approach(ws_approaches *queue, ws_arena *arena, ws_approach approach)
{
    approach.number = queue->added++;
    if (!approach.excess) {
        (void)WS_PUSH(arena, &queue->lines[approach.cost % 2], approach);
        return;
    }
    if (!WS_PUSH(arena, &queue->heap, approach))
        return;
    ws_approach *heap = queue->heap.items;
    size_t at = queue->heap.count - 1;
    for (; at > 0 && comes_before(&approach, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = approach;
}

static void drop_top(ws_approaches *queue)
{
    ws_approach *heap = queue->heap.items;
    size_t count = --queue->heap.count, at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (comes_before(&heap[count], &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
}

bool ws__take_approach(ws_approaches *queue, ws_approach *first)
{
    bool found = queue->heap.count > 0;
    if (found)
        *first = queue->heap.items[0];
    for (size_t i = 0; i < 2; i++) {
        if (queue->served[i] < queue->lines[i].count &&
            (!found || comes_before(&queue->lines[i].items[queue->served[i]], first))) {
            *first = queue->lines[i].items[queue->served[i]];
            found = true;
        }
    }
    if (!found)
        return false;
    size_t line = first->cost % 2;
    if (first->excess)
        drop_top(queue);
    else if (++queue->served[line] == queue->lines[line].count)
        queue->served[line] = queue->lines[line].count = 0;
    return true;
}
