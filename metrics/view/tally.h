/* Counts what the rays of one look see, each thing once for a heading. */
#ifndef WS_VIEW_TALLY_H
#define WS_VIEW_TALLY_H

#include "metrics/view/eye.h"
#include "metrics/view/tracts.h"
#include "partition/base/table.h"

enum {
    WS_RECENT_PLANE_BITS = 8
};

/* By heading. */
typedef struct ws_module_tally {
    uint64_t placements[WS_HEADINGS], percents[WS_HEADINGS], planes[WS_HEADINGS];
    bool is_seen;
} ws_module_tally;

/* The tile that a ray last saw some number of steps from the eye. */
typedef struct ws_sighting {
    uint64_t tile; /* with the number of the look */
    uint32_t headings, percent;
} ws_sighting;

typedef struct ws_view_tally {
    const ws_model *model;
    const ws_witness *witness; /* or NULL */
    ws_arena *arena;
    ws_point eye;
    uint64_t look;
    bool failed;
    ws_table planes;                                 /* to the headings that see them */
    ws_table_slot recent[1 << WS_RECENT_PLANE_BITS]; /* copies of some of those */
    WS_LIST(ws_sighting *) sightings;                /* by a layer's place in its column */
    ws_module_tally *modules;                        /* by place in the kit */
    WS_LIST(uint32_t) seen;                          /* those places */
} ws_view_tally;

/* For all the looks under one model. */
bool ws__view_tally_init(ws_view_tally *tally, const ws_model *model, ws_arena *arena);
void ws__view_tally_free(ws_view_tally *tally);

void ws__view_tally_begin(ws_view_tally *tally, ws_point eye);
void ws__tally_new_plane(ws_view_tally *tally, uint32_t headings, const ws_layer *layer, ws_solid_face face,
                         int64_t height);

/* Never 0. Sky has one height, and one face. */
static inline uint64_t ws__plane_key(const ws_layer *layer, ws_solid_face face, int64_t height)
{
    uint64_t place = layer->is_sky ? 1 : (uint64_t)(height + (INT64_C(1) << 32)) * 2 + face;
    return place << WS_ENTRY_BITS | layer->entry;
}

static inline ws_table_slot *ws__recent_plane(ws_view_tally *tally, uint64_t key)
{
    return &tally->recent[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - WS_RECENT_PLANE_BITS)];
}

static inline void ws__tally_plane(ws_view_tally *tally, uint32_t headings, const ws_layer *layer,
                                   ws_solid_face face, int64_t height)
{
    uint64_t key = ws__plane_key(layer, face, height);
    const ws_table_slot *recent = ws__recent_plane(tally, key);
    if (recent->key != key || (headings & ~recent->value))
        ws__tally_new_plane(tally, headings, layer, face, height);
}

/* Layer `index` of the column (dx, dy) from the eye. Rays must come clockwise from north. */
void ws__tally_placement(ws_view_tally *tally, uint32_t headings, const ws_layer *column, size_t index,
                         int64_t dx, int64_t dy);

/* False if memory has run out. */
bool ws__view_tally_end(ws_view_tally *tally, uint32_t wanted, ws_outlook *outlook);

#endif
