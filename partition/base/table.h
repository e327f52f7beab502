/* A hash table from non-zero numbers to numbers. All zero is an empty table. */
#ifndef WS_BASE_TABLE_H
#define WS_BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ws_table_slot {
    uint64_t key; /* 0: free */
    uint64_t value;
} ws_table_slot;

typedef struct ws_table {
    ws_table_slot *slots;
    size_t count, capacity;
} ws_table;

/* The key's value, which starts as 0; NULL if memory runs out. Valid until the table next changes. */
uint64_t *ws__table_entry(ws_table *table, uint64_t key);

/* 0 if the key is missing. */
uint64_t ws__table_get(const ws_table *table, uint64_t key);

void ws__table_remove(ws_table *table, uint64_t key);

/* Keeps its memory. */
void ws__table_clear(ws_table *table);
void ws__table_free(ws_table *table);

#endif
