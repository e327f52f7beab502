#include "partition/base/table.h"

#include <stdlib.h>
#include <string.h>

static size_t home_of(const ws_table *table, uint64_t key)
{
    uint64_t mixed = (key ^ (key >> 32)) * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(mixed >> 32) & (table->capacity - 1);
}

static ws_table_slot *slot_for(const ws_table *table, uint64_t key)
{
    size_t at = home_of(table, key);
    while (table->slots[at].key && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

static bool grow(ws_table *table)
{
    ws_table grown = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 16};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
            *slot_for(&grown, table->slots[i].key) = table->slots[i];
    free(table->slots);
    *table = grown;
    return true;
}

uint64_t *ws__table_entry(ws_table *table, uint64_t key)
{
    if (table->count * 2 >= table->capacity && !grow(table))
        return NULL;
    ws_table_slot *slot = slot_for(table, key);
    if (!slot->key) {
        slot->key = key;
        table->count++;
    }
    return &slot->value;
}

uint64_t ws__table_get(const ws_table *table, uint64_t key)
{
    return table->count ? slot_for(table, key)->value : 0;
}

/* Later keys move back into the gap, so that no search ends early at it. */
void ws__table_remove(ws_table *table, uint64_t key)
{
    if (table->count == 0 || !slot_for(table, key)->key)
        return;
    size_t mask = table->capacity - 1, gap = (size_t)(slot_for(table, key) - table->slots);
    for (size_t at = (gap + 1) & mask; table->slots[at].key; at = (at + 1) & mask) {
        if (((at - home_of(table, table->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            table->slots[gap] = table->slots[at];
            gap = at;
        }
    }
    table->slots[gap] = (ws_table_slot){0};
    table->count--;
}

void ws__table_clear(ws_table *table)
{
    if (table->count)
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}

void ws__table_free(ws_table *table)
{
    free(table->slots);
    *table = (ws_table){0};
}
