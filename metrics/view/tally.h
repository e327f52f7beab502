/* Counts what the rays of one look see, each thing once for a heading. */
#ifndef WS_VIEW_TALLY_H
#define WS_VIEW_TALLY_H

#include "metrics/view/eye.h"
#include "metrics/view/tracts.h"
#include "partition/base/table.h"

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
    uint32_t headings; /* of the ray at hand */
    uint32_t mark;     /* changes with those, and with the look */
    bool failed;
    ws_table planes;                  /* to the headings that see them */
    WS_LIST(ws_sighting *) sightings; /* by a layer's place in its column */
    ws_module_tally *modules;         /* by place in the kit */
    WS_LIST(uint32_t) seen;           /* those places */
} ws_view_tally;

/* For all the looks under one model. */
bool ws__view_tally_init(ws_view_tally *tally, const ws_model *model, ws_arena *arena);
void ws__view_tally_free(ws_view_tally *tally);

void ws__view_tally_begin(ws_view_tally *tally, ws_point eye);

/* Before each ray. */
static inline void ws__tally_headings(ws_view_tally *tally, uint32_t headings)
{
    tally->mark += headings != tally->headings;
    tally->headings = headings;
}

void ws__tally_unmarked_plane(ws_view_tally *tally, ws_layer *layer, ws_view_face face, int64_t height);

static inline void ws__tally_plane(ws_view_tally *tally, ws_layer *layer, ws_view_face face, int64_t height)
{
    if (layer->marks[face] != tally->mark)
        ws__tally_unmarked_plane(tally, layer, face, height);
}

/* Layer `index` of the column (dx, dy) from the eye. Rays must come clockwise from north. */
void ws__tally_placement(ws_view_tally *tally, const ws_layer *column, size_t index, int64_t dx, int64_t dy);

/* False if memory has run out. */
bool ws__view_tally_end(ws_view_tally *tally, uint32_t wanted, ws_outlook *outlook);

#endif
