/* What each colour means. Verdicts differ in lightness or along blue and yellow, which the colour-blind see.
 */
#ifndef PICTURE_COLOURS_H
#define PICTURE_COLOURS_H

#include "tools/picture/budgets.h"

enum {
    COLOUR_UNREACHABLE = 0xE8480F,
    COLOUR_TRAPPED = 0xFFD21F,
    COLOUR_HIDDEN = 0xA9CDF5,
    COLOUR_OCCLUDED = 0x3F8CF0,
    COLOUR_DEEPEST = 0x1A2FB8,
    COLOUR_REUSE = 0x99FF99,
    COLOUR_OVER_BUDGET = 0xD01C9B,
    COLOUR_FAR_OVER_BUDGET = 0xFFE8FB,
    COLOUR_GRID = 0xFFFFFF,
    COLOUR_MARK = 0xFFFFFF,
    COLOUR_LINK = 0x8FF0FF,
    COLOUR_CUT = 0x2E333D,
    COLOUR_COLD = 0x3A414D, /* the ground under a heat map tends to it */
    COLOUR_BACKGROUND = 0x1B2028,

    OVERLAY_VERDICTS = OVERLAY_UNREACHABLE | OVERLAY_TRAPPED | OVERLAY_OCCLUSION,
    OVERLAY_BUDGETS = OVERLAY_VIEW | OVERLAY_STREAMING
};

/* Its module's, but greyer under overlays. */
uint32_t colour_of_slab(const map_view *view, const ws_slab *slab);

/* That of the worst verdict on a surface that the overlays show, or 0. Being over budget is one. */
uint32_t colour_of_verdict(const map_view *view, const ws_slab *surface, strain level);

/* For an occluded surface. */
uint32_t colour_of_depth(const map_view *view, uint64_t depth);

/* The two together. */
uint32_t colour_of_surface(const map_view *view, const ws_slab *surface, strain level);

uint32_t colour_of_square(const map_view *view, const ws_square *square);

#endif
