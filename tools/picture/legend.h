/* The key under a picture. */
#ifndef PICTURE_LEGEND_H
#define PICTURE_LEGEND_H

#include "tools/picture/marks.h"

enum {
    COLOUR_TEXT = 0xEEF1F5,
    COLOUR_FAINT_TEXT = 0xA7B0BE,
    TEXT_SIZE = 15
};

/* What the picture holds. */
typedef struct legend {
    uint32_t overlays;
    picture_budgets budgets;
    uint32_t mark_kinds;
    bool has_heat, has_cut, has_too_many_marks;
} legend;

/* Returns its height. `where` gives its top and sides. A NULL band only measures it. */
int64_t legend_paint(const legend *key, area where, const canvas *band);

#endif
