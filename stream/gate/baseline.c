#include "stream/gate/baseline.h"

#include <string.h>

static uint64_t slot_of(const ws_baseline *baseline, const char *id)
{
    for (uint64_t slot = ws__hash_text(0, id) / 2 + 1;; slot++) {
        uint64_t number = ws__table_get(&baseline->map_numbers, slot);
        if (!number || !strcmp(baseline->maps.items[number - 1]->id, id))
            return slot;
    }
}

ws_baseline_map *ws__baseline_map(const ws_baseline *baseline, const char *id)
{
    uint64_t number = ws__table_get(&baseline->map_numbers, slot_of(baseline, id));
    return number ? baseline->maps.items[number - 1] : NULL;
}

ws_baseline_map *ws__baseline_add_map(ws_baseline *baseline, const char *id)
{
    ws_baseline_map *map = ws__baseline_map(baseline, id);
    if (map)
        return map;
    uint64_t *number = ws__table_entry(&baseline->map_numbers, slot_of(baseline, id));
    map = WS_NEW(&baseline->arena, ws_baseline_map, 1);
    id = ws__arena_text(&baseline->arena, id);
    if (!number || !map || !id || !WS_PUSH(&baseline->arena, &baseline->maps, map)) {
        baseline->arena.failed = true;
        return NULL;
    }
    map->id = id;
    *number = baseline->maps.count;
    return map;
}

bool ws__entries_grow(ws_baseline *baseline, ws_entries *entries)
{
    size_t capacity = entries->capacity ? 2 * entries->capacity : 4;
    ws_entry *items = realloc(entries->items, capacity * sizeof *items);
    if (!items) {
        baseline->arena.failed = true;
        return false;
    }
    entries->items = items;
    entries->capacity = capacity;
    return true;
}

const ws_entry_label *ws__baseline_keep_label(ws_baseline *baseline, const ws_entry_label *label)
{
    ws_entry_label own = *label;
    own.name = ws__arena_text(&baseline->arena, label->name);
    return ws__arena_copy(&baseline->arena, &own, sizeof own);
}

void ws__baseline_keep_amounts(ws_baseline *baseline, const uint64_t *amounts, ws_entry *entry)
{
    ws_amounts own;
    memcpy(own.of, amounts, sizeof own.of);
    baseline->arena.failed |= baseline->amounts.count >= INT32_MAX;
    if (WS_PUSH(&baseline->arena, &baseline->amounts, own))
        entry->amounts_number = baseline->amounts.count & INT32_MAX;
}

void ws__baseline_finish(ws_baseline *baseline)
{
    baseline->entry_count = 0;
    for (size_t i = 0; i < baseline->maps.count; i++) {
        for (uint32_t kind = 0; kind < WS_KIND_LIMIT; kind++) {
            ws_entries *entries = &baseline->maps.items[i]->kinds[kind];
            if (entries->unsorted)
                WS_SORT(entries, ws__entry_compare);
            entries->unsorted = false;
            entries->first_number = baseline->entry_count;
            baseline->entry_count += entries->count;
        }
    }
}

void ws__baseline_free(ws_baseline *baseline)
{
    for (size_t i = 0; i < baseline->maps.count; i++)
        for (uint32_t kind = 0; kind < WS_KIND_LIMIT; kind++)
            free(baseline->maps.items[i]->kinds[kind].items);
    ws__table_free(&baseline->map_numbers);
    ws__arena_free(&baseline->arena);
    *baseline = (ws_baseline){0};
}

void ws_baseline_close(ws_baseline *baseline)
{
    if (baseline)
        ws__baseline_free(baseline);
    free(baseline);
}

ws_stored_finding ws__finding_for(const ws_entry *entry, const char *map, ws_kind kind)
{
    const ws_entry_label *label = entry->label;
    ws_stored_finding finding = {.flaw = {.kind = kind,
                                          .weight = {WS_OTHER_FINDING, entry->size},
                                          .at = ws__entry_at(entry, kind),
                                          .bounds = entry->bounds},
                                 .map = map,
                                 .name = label ? label->name : NULL,
                                 .message = label ? "" : NULL};
    if (kind == WS_KIND_CAVITY) {
        finding.flaw.measure = entry->size;
        finding.flaw.weight.tiles = 0;
    } else if (label && label->has_landing)
        finding.flaw.measure = (uint64_t)(uint32_t)label->landing[0] << 32 | (uint32_t)label->landing[1];
    return finding;
}

int ws__label_compare(const ws_entry_label *a, const ws_entry_label *b)
{
    if (!a || !b)
        return WS_COMPARE(a != NULL, b != NULL);
    int order = a->name && b->name ? strcmp(a->name, b->name) : WS_COMPARE(a->name != NULL, b->name != NULL);
    order = order ? order : WS_COMPARE(a->landing[1], b->landing[1]);
    return order ? order : WS_COMPARE(a->landing[0], b->landing[0]);
}

int ws__entry_compare(const void *left, const void *right)
{
    const ws_entry *a = left, *b = right;
    int order = ws__identity_compare(a, b);
    order = order ? order : WS_COMPARE(b->size, a->size);
    order = order ? order : WS_COMPARE(a->bounds.y0, b->bounds.y0);
    order = order ? order : WS_COMPARE(a->bounds.x0, b->bounds.x0);
    order = order ? order : WS_COMPARE(a->bounds.y1, b->bounds.y1);
    return order ? order : WS_COMPARE(a->bounds.x1, b->bounds.x1);
}

size_t ws__entries_seek(const ws_entries *entries, const ws_entry *wanted, size_t hint)
{
    const ws_entry *items = entries->items;
    size_t low = WS_MIN(hint, entries->count), high = low; /* strides double until the answer lies between */
    for (size_t stride = 1; high < entries->count && ws__identity_compare(&items[high], wanted) < 0;
         stride *= 2) {
        low = high + 1;
        high = WS_MIN(high + stride, entries->count);
    }
    for (size_t stride = 1; low > 0 && ws__identity_compare(&items[low - 1], wanted) >= 0; stride *= 2) {
        high = low - 1;
        low -= WS_MIN(stride, low);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ws__identity_compare(&items[middle], wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
