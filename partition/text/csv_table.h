/* A CSV file whose columns are named by a header row, in any order and letter case. */
#ifndef WS_TEXT_CSV_TABLE_H
#define WS_TEXT_CSV_TABLE_H

#include "partition/base/arena.h"

typedef struct ws_csv_table ws_csv_table;

typedef struct ws_csv_table_form {
    const char *const *columns; /* ends with NULL; at most 32 */
    size_t required;            /* this many, from the first, must be there and filled in */
    const char *header;         /* an example for messages */
    ws_status (*visit)(void *context, const ws_csv_table *table);
} ws_csv_table_form;

/* Visits each row below the header that is not empty. Unknown columns get a warning. */
ws_status ws__csv_table_read(const char *path, const ws_csv_table_form *form, void *context, ws_arena *arena,
                             const ws_observer *observer, ws_error *error);

uint64_t ws__csv_table_line(const ws_csv_table *table);

/* NULL if the column is missing or the field is empty. The text lives for this row. */
const char *ws__csv_table_text(const ws_csv_table *table, const char *column);

/* Each of these leaves its result as it is where ws__csv_table_text gives NULL. Names are copied to the
 * arena. */
ws_status ws__csv_table_name(const ws_csv_table *table, const char *column, const char **result);
ws_status ws__table_int32(const ws_csv_table *table, const char *column, int32_t low, int32_t *result);
ws_status ws__table_real(const ws_csv_table *table, const char *column, double farthest, double *result);
ws_status ws__csv_table_bool(const ws_csv_table *table, const char *column, bool *result);

#endif
