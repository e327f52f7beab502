/* Text, in the DejaVu Sans that is built in. */
#ifndef PICTURE_LETTERS_H
#define PICTURE_LETTERS_H

#include "tools/picture/canvas.h"

enum {
    LEADING = 4 /* pixels between lines */
};

typedef struct lettering {
    double size; /* pixels from the top of a line to its bottom */
    uint32_t colour;
} lettering;

int64_t letters_width(const char *text, double size);

/* As many lines as `where` has room for, broken between words. Returns how many the text takes. A NULL band
   only counts them. */
int64_t letters_wrap(const canvas *band, area where, const char *text, lettering style);

/* One line that fills the top of `where`, and ends in an ellipsis if it is too long. */
void letters_paint(const canvas *band, area where, const char *text, lettering style);

#endif
