/* Text, in the DejaVu Sans that is built in. */
#ifndef PICTURE_LETTERS_H
#define PICTURE_LETTERS_H

#include "tools/picture/canvas.h"

typedef struct lettering {
    double size; /* pixels from one line to the next */
    uint32_t colour;
} lettering;

int64_t letters_width(const char *text, double size);

/* One line that fills the top of `where`, and ends in an ellipsis if it is too long. */
void letters_paint(const canvas *band, area where, const char *text, lettering style);

#endif
