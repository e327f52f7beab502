/* An aligned table of any length in fixed memory: it holds back its first rows to learn the widths, and
   prints the rest as they come. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "tools/base/text.h"

enum {
    TABLE_MOST_COLUMNS = 16
};

typedef struct table_column {
    const char *title;
    bool numeric; /* aligned right */
    bool hidden;
} table_column;

typedef struct table {
    sink *out;
    const table_column *columns;
    size_t column_count;
    size_t widths[TABLE_MOST_COLUMNS];
    bool titled;
    size_t held_size;
    char held[32768]; /* strings, one after another */
} table;

void table_begin(table *rows, sink *out, const table_column *columns, size_t column_count);

/* One string for each column, hidden ones too. */
void table_add(table *rows, const char *const *entries);

/* A table without rows prints nothing. */
void table_end(table *rows);

#endif
