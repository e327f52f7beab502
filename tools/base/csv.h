/* A streaming CSV writer. */
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include "tools/base/sink.h"

#include <stdint.h>

typedef struct csv_writer {
    sink *out;
    bool in_row;
} csv_writer;

/* NULL is an empty field. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void csv_text(csv_writer *csv, const char *text);
void csv_count(csv_writer *csv, uint64_t value);
void csv_integer(csv_writer *csv, int64_t value);
void csv_real(csv_writer *csv, double value);
void csv_bool(csv_writer *csv, bool value);
void csv_blanks(csv_writer *csv, size_t count);
void csv_end_row(csv_writer *csv);

#endif
