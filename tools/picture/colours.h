/* What each colour means. Verdicts differ in lightness or along blue and yellow, which the colour-blind see.
 */
#ifndef PICTURE_COLOURS_H
#define PICTURE_COLOURS_H

#include "tools/picture/view.h"

enum {
    COLOUR_UNREACHABLE = 0xE8480F,
    COLOUR_TRAPPED = 0xFFD21F,
    COLOUR_HIDDEN = 0xA9CDF5,
    COLOUR_OCCLUDED = 0x3F8CF0,
    COLOUR_DEEPEST = 0x1A2FB8,
    COLOUR_REUSE = 0x99FF99,
    COLOUR_GRID = 0xFFFFFF,
    COLOUR_MARK = 0xFFFFFF,
    COLOUR_LINK = 0x8FF0FF,
    COLOUR_CUT = 0x2E333D,
    COLOUR_COLD = 0x3A414D, /* the ground under a heat map tends to it */
    COLOUR_BACKGROUND = 0x1B2028,

    OVERLAY_VERDICTS = OVERLAY_UNREACHABLE | OVERLAY_TRAPPED | OVERLAY_OCCLUSION
};

/* Its module's, but greyer under overlays. */
uint32_t colour_of_slab(const view *sight, const ws_slab *slab);

/* That of the worst verdict on a surface that the overlays show, or 0. */
uint32_t colour_of_verdict(const view *sight, const ws_slab *surface);

/* For an occluded surface. */
uint32_t colour_of_depth(const view *sight, uint64_t depth);

/* The two together. */
uint32_t colour_of_surface(const view *sight, const ws_slab *surface);

uint32_t colour_of_square(const view *sight, const ws_square *square);

#endif
