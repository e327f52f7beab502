/* The rows of one band of cells: written a row at a time, then read from left to right. A band that would
   take too much memory goes to a temporary file, and comes back through a window. */
#ifndef WS_IMPORT_BAND_H
#define WS_IMPORT_BAND_H

#include "partition/base/error.h"

#include <stdio.h>

typedef struct ws_band {
    size_t row_size;       /* bytes */
    size_t row_count;      /* written so far */
    unsigned char *rows;   /* all of them; with a file, the one being written */
    FILE *file;            /* or NULL */
    unsigned char *window; /* with a file: the same stretch of every row */
    size_t window_start, window_stride, window_size;
} ws_band;

/* An empty file without a name, for the caller to close. */
ws_status ws__temporary_file(FILE **file, ws_error *error);
ws_status ws__temporary_file_failure(const char *cause, ws_error *error);

/* Close the band even if this fails. All zero may be closed too. */
ws_status ws__band_open(ws_band *band, size_t row_size, size_t most_rows, ws_error *error);
void ws__band_close(ws_band *band);

/* Where to write the next row, which ws__band_keep_row then adds. */
void *ws__band_next_row(const ws_band *band);
ws_status ws__band_keep_row(ws_band *band, ws_error *error);

/* Copies `size` bytes, from `start` on, of every row to `to`, whose rows are `stride` bytes apart. */
ws_status ws__band_copy(ws_band *band, size_t start, size_t size, void *to, size_t stride, ws_error *error);

/* Forgets the rows. */
void ws__band_clear(ws_band *band);

#endif
