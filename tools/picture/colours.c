#include "tools/picture/colours.h"

#include "tools/base/sink.h"

#include <math.h>

static const picture_legend legends[] = {
    {OVERLAY_UNREACHABLE, "unreachable", "Unreachable", {{"Unreachable", COLOUR_UNREACHABLE}}},
    {OVERLAY_TRAPPED, "trapped", "Trapped", {{"Trapped", COLOUR_TRAPPED}}},
    {OVERLAY_OCCLUSION,
     "occlusion",
     "Occlusion depth",
     {{"Hidden, within cap", COLOUR_HIDDEN},
      {"Occluded", COLOUR_OCCLUDED},
      {"Deeply occluded", COLOUR_DEEPEST}}},
    {OVERLAY_REUSE, "reuse", "Reuse", {{"Module used once; striped: too little reuse", COLOUR_REUSE}}},
    {OVERLAY_VIEW, "view", "View budget", {{0}}},
    {OVERLAY_STREAMING, "streaming", "Streaming budget", {{0}}},
    {OVERLAY_GRID, "grid", "Cell grid", {{"Cell border", COLOUR_GRID}}},
    {OVERLAY_MARKERS, "markers", "Markers", {{"Marker", COLOUR_MARK}}},
    {OVERLAY_LINKS, "links", "Links", {{"Link", COLOUR_LINK}}},
};

const picture_legend *picture_legend_at(size_t index)
{
    return index < COUNT_OF(legends) ? &legends[index] : NULL;
}

uint32_t picture_colour_of_kind(ws_kind kind)
{
    static const uint32_t colours[WS_KIND_LIMIT] = {[WS_KIND_OCCLUSION] = COLOUR_OCCLUDED,
                                                    [WS_KIND_UNREACHABLE] = COLOUR_UNREACHABLE,
                                                    [WS_KIND_REUSE] = 0x8FC7BB,
                                                    [WS_KIND_TRAP] = COLOUR_TRAPPED,
                                                    [WS_KIND_MARKER] = 0xC3B1F0,
                                                    [WS_KIND_LINK] = 0xF2A6CF,
                                                    [WS_KIND_CAVITY] = 0xD9C7A3,
                                                    [WS_KIND_VIEW] = 0xF76FD2,
                                                    [WS_KIND_STREAMING] = 0x6FD6E8};
    return colours[kind];
}

/* So that a red roof or a blue lake is not taken for a verdict. */
static uint32_t ground_colour(const map_view *view, const uint8_t parts[3])
{
    uint32_t colour = OPAQUE | (uint32_t)(parts[0] << 16 | parts[1] << 8 | parts[2]);
    uint32_t grey = (parts[0] * 77U + parts[1] * 150U + parts[2] * 29U) >> 8;
    if (view->overlays & OVERLAY_BUDGETS) /* the ramp is muted itself, and grass would pass for it */
        return OPAQUE | (grey / 2 + 24) * 0x010101;
    return view->overlays & OVERLAY_VERDICTS ? mix(colour, grey * 0x010101, 0.55) : colour;
}

uint32_t colour_of_slab(const map_view *view, const ws_slab *slab)
{
    const ws_module_look *look = view->looks->modules[slab->module];
    uint32_t colour = ground_colour(view, look->color);
    /* Such as a tile of a tileset that a collision layer blocks: it must not look like ground. */
    bool is_blocked =
        look->walkable && (slab->flags & (WS_SLAB_SURFACE | WS_SLAB_WALKABLE)) == WS_SLAB_SURFACE;
    return is_blocked ? mix(colour, COLOUR_CUT, look->has_own_color ? 0.3 : 0.68) : colour;
}

uint32_t colour_of_depth(const map_view *view, uint64_t depth)
{
    /* The deepest colour is for 8 times the first depth over the cap. */
    double times = (double)depth / (view->rules->max_occlusion_cap + 1.0);
    return mix(OPAQUE | COLOUR_OCCLUDED, COLOUR_DEEPEST, times >= 8 ? 1 : log2(fmax(times, 1)) / 3);
}

uint32_t colour_of_verdict(const map_view *view, const ws_slab *surface, strain level)
{
    if (surface->flags & WS_SLAB_UNREACHABLE && view->overlays & OVERLAY_UNREACHABLE)
        return OPAQUE | COLOUR_UNREACHABLE;
    if (surface->flags & WS_SLAB_TRAPPED && view->overlays & OVERLAY_TRAPPED)
        return OPAQUE | COLOUR_TRAPPED;
    if (level >= STRAIN_OVER)
        return colour_of_strain(level);
    if (surface->flags & WS_SLAB_OCCLUDED && view->overlays & OVERLAY_OCCLUSION)
        return colour_of_depth(view, surface->occlusion_depth);
    return 0;
}

uint32_t colour_of_surface(const map_view *view, const ws_slab *surface, strain level)
{
    uint32_t verdict = colour_of_verdict(view, surface, level);
    if (verdict)
        return verdict;
    if (view->used_once && view->used_once[surface->module])
        return OPAQUE | COLOUR_REUSE;
    if (level != STRAIN_NONE)
        return colour_of_strain(level);
    uint32_t ground = colour_of_slab(view, surface);
    return surface->occlusion_depth && view->overlays & OVERLAY_OCCLUSION ? mix(ground, COLOUR_HIDDEN, 0.4)
                                                                          : ground;
}

picture_swatch picture_cut_swatch(void)
{
    return (picture_swatch){"Cut through", mix(COLOUR_CUT, 0x999999, 0.25) & 0xFFFFFF};
}

/* How strongly a square shows a problem, in the steps of PICTURE_HEAT_LABEL. */
static const double heats[PICTURE_HEAT_STEPS] = {0.1, 0.28, 0.6, 1};

picture_ramp picture_heat_ramp(const picture_legend *entry)
{
    if (!(entry->overlay & OVERLAY_VERDICTS))
        return (picture_ramp){0};
    /* Tiles that are hidden within the cap are no problem. */
    const picture_swatch *problem = &entry->swatches[entry->overlay == OVERLAY_OCCLUSION];
    picture_ramp ramp = {.label = problem->label};
    for (size_t step = 0; step < PICTURE_HEAT_STEPS; step++)
        ramp.colours[step] = mix(lit(OPAQUE | COLOUR_COLD, 0.1), problem->colour, heats[step]) & 0xFFFFFF;
    return ramp;
}

static uint32_t heated(uint32_t ground, uint32_t colour, uint64_t tiles, uint64_t walkable)
{
    double share = (double)tiles / (double)walkable;
    return mix(ground, colour, heats[(share >= 0.01) + (share >= 0.05) + (share >= 0.2)]);
}

uint32_t colour_of_square(const map_view *view, const ws_square *square)
{
    strain level = strain_of_square(view, OVERLAY_BUDGETS, square);
    if (level >= STRAIN_OVER)
        return colour_of_strain(level);
    uint32_t ground = mix(ground_colour(view, square->color), COLOUR_COLD,
                          view->overlays & (OVERLAY_VERDICTS | OVERLAY_BUDGETS) ? 0.7 : 0);
    uint64_t unreachable = view->overlays & OVERLAY_UNREACHABLE ? square->unreachable_tiles : 0;
    uint64_t trapped = view->overlays & OVERLAY_TRAPPED ? square->trapped_tiles : 0;
    uint64_t occluded = view->overlays & OVERLAY_OCCLUSION ? square->occluded_tiles : 0;
    /* Colours that are mixed mean nothing, so it takes that of the problem with the most tiles. */
    if (unreachable && unreachable >= trapped && unreachable >= occluded)
        return heated(ground, COLOUR_UNREACHABLE, unreachable, square->walkable_tiles);
    if (trapped && trapped >= occluded)
        return heated(ground, COLOUR_TRAPPED, trapped, square->walkable_tiles);
    if (occluded)
        return heated(ground, COLOUR_OCCLUDED, occluded, square->walkable_tiles);
    if (view->overlays & OVERLAY_REUSE && square->poor_reuse_windows)
        return mix(ground, COLOUR_REUSE, 0.8);
    return level != STRAIN_NONE ? colour_of_strain(level) : ground;
}
