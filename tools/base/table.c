#include "tools/base/table.h"

#include <assert.h>
#include <string.h>

enum {
    GAP = 2
};

void table_begin(table *rows, sink *out, const table_column *columns, size_t column_count)
{
    assert(column_count <= TABLE_MOST_COLUMNS);
    rows->out = out;
    rows->columns = columns;
    rows->column_count = column_count;
    rows->titled = false;
    rows->held_size = 0;
    for (size_t i = 0; i < column_count; i++)
        rows->widths[i] = text_columns(columns[i].title);
}

static void print_row(const table *rows, text_style style, const char *const *entries)
{
    size_t spaces_owed = 0; /* paid only before more text, so that no line ends in spaces */
    for (size_t i = 0, count = rows->column_count; i < count; i++) {
        if (rows->columns[i].hidden)
            continue;
        size_t slack = rows->widths[i] - text_columns(entries[i]);
        spaces_owed += GAP + (rows->columns[i].numeric ? slack : 0);
        if (*entries[i]) {
            sink_repeat(rows->out, ' ', spaces_owed);
            text_put(rows->out, style, entries[i]);
            spaces_owed = 0;
        }
        spaces_owed += rows->columns[i].numeric ? 0 : slack;
    }
    text_end_line(rows->out);
}

static void release_held_rows(table *rows)
{
    const char *entries[TABLE_MOST_COLUMNS] = {0};
    for (size_t i = 0; i < rows->column_count; i++)
        entries[i] = rows->columns[i].title;
    print_row(rows, STYLE_DIM, entries);
    for (const char *next = rows->held; next < rows->held + rows->held_size;) {
        for (size_t i = 0; i < rows->column_count; i++) {
            entries[i] = next;
            next += strlen(next) + 1;
        }
        print_row(rows, STYLE_PLAIN, entries);
    }
    rows->titled = true;
    rows->held_size = 0;
}

static void hold_row(table *rows, const char *const *entries)
{
    for (size_t i = 0; i < rows->column_count; i++) {
        size_t size = strlen(entries[i]) + 1;
        memcpy(rows->held + rows->held_size, entries[i], size);
        rows->held_size += size;
    }
}

void table_add(table *rows, const char *const *entries)
{
    size_t row_size = 0;
    for (size_t i = 0; i < rows->column_count; i++) {
        size_t width = text_columns(entries[i]);
        if (width > rows->widths[i])
            rows->widths[i] = width;
        row_size += strlen(entries[i]) + 1;
    }
    if (!rows->titled && row_size > sizeof rows->held - rows->held_size)
        release_held_rows(rows);
    if (rows->titled)
        print_row(rows, STYLE_PLAIN, entries);
    else
        hold_row(rows, entries);
}

void table_end(table *rows)
{
    if (rows->held_size > 0)
        release_held_rows(rows);
}
