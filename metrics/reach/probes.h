/*
 * A probe is a box whose regions a cell reports to the top of the tree. Markers, their reach and the ends of
 * links are all probes. A probe is only a shape: renaming a marker or giving a link a key changes no cell.
 */
#ifndef WS_PROBES_H
#define WS_PROBES_H

#include "partition/base/bytes.h"
#include "partition/base/table.h"
#include "partition/grid.h"
#include "partition/places.h"

typedef enum ws_probe_kind {
    WS_PROBE_NONE,         /* a number that is not in use */
    WS_PROBE_PICK,         /* the surface that z picks in each column of the box */
    WS_PROBE_NEAR,         /* every surface in the box */
    WS_PROBE_TRIGGER,      /* as WS_PROBE_PICK, and each of them holds the probe, not only the one at `at` */
    WS_PROBE_TALL_TRIGGER, /* the same for every surface in the box */
    WS_PROBE_ENTRANCE      /* the surface at `at` or, if that is blocked, those one move from it */
} ws_probe_kind;

typedef struct ws_probe {
    ws_point at; /* z is INT32_MAX for the highest surface */
    ws_box box;
    uint32_t kind;
} ws_probe;

/* A map's probes. Their numbers outlive changes to the others, since summaries hold them. */
typedef struct ws_probes {
    ws_arena arena;
    WS_LIST(ws_probe) all; /* by number */

    /* While the set is revised. */
    ws_table numbers; /* a probe's hash to its number + 1 */
    WS_LIST(bool) wanted;
    size_t next_free;
    WS_LIST(ws_box) changed; /* the boxes of probes that came or went */

    /* Once it is indexed. */
    ws_table nodes;    /* a node's key to its first entry, times 2^32, plus how many it has */
    uint32_t *entries; /* probe numbers */
    uint32_t levels;   /* a bit for each level that has entries */
} ws_probes;

typedef WS_LIST(uint32_t) ws_numbers;

ws_probe ws__marker_probe(const ws_marker *marker);
ws_probe ws__trigger_probe(const ws_link *link);
ws_probe ws__landing_probe(const ws_link *link);

bool ws__marker_is(const ws_marker *marker, const char *kind);

/* The rectangle of `width` by `height` tiles at a spot. */
ws_box ws__spot_box(const ws_spot *spot, int32_t width, int32_t height);

/* False if the blob is damaged or memory runs out. */
bool ws__probes_decode(ws_blob blob, ws_probes *probes);
void ws__probes_encode(const ws_probes *probes, ws_writer *writer);

/* To revise the set, name each probe that it should hold, then drop the others. False if memory runs out. */
bool ws__probes_want(ws_probes *probes, const ws_probe *probe, uint32_t *number);
bool ws__probes_drop_unwanted(ws_probes *probes);

/* Prepares ws__probes_in_cell. */
bool ws__probes_index(ws_probes *probes, uint32_t cell_side);

/* The numbers, in order, of the probes whose boxes meet the cell. */
bool ws__probes_in_cell(const ws_probes *probes, ws_key cell, uint32_t cell_side, ws_arena *arena,
                        ws_numbers *found);

void ws__probes_free(ws_probes *probes);

#endif
