/* CSV, a field at a time, so that a row may be of any length. The separator is told from the text. */
#ifndef WS_TEXT_CSV_H
#define WS_TEXT_CSV_H

#include "partition/text/input.h"

enum {
    WS_MAX_CSV_FIELD = 4096, /* bytes */
    WS_MAX_TITLE_ROWS = 32   /* above a table */
};

typedef struct ws_csv {
    ws_input input;
    char separator;

    /* The last field that was read. */
    char text[WS_MAX_CSV_FIELD + 1]; /* UTF-8, without quotes and the spaces around it */
    size_t length;
    uint64_t line;   /* on which its row starts, from 1 */
    uint64_t column; /* from 1 */
    bool ends_row;
} ws_csv;

/* Close `csv->input` afterwards, even if this fails. */
ws_status ws__csv_open(ws_csv *csv, const char *path, ws_error *error);

/* Whether another row follows the one that has just ended. */
bool ws__csv_has_row(ws_csv *csv);

ws_status ws__csv_next(ws_csv *csv, ws_error *error);

#endif
