/* The parts of ws_snapshot_export_kit. Failures are recorded in the store. */
#ifndef WS_EXPORT_H
#define WS_EXPORT_H

#include "partition/base/table.h"
#include "partition/text/json_out.h"
#include "stream/gate/cover.h"
#include "stream/setup.h"

/* A module of the exported kit. */
typedef struct ws_exported_module {
    ws_module module;
    uint32_t original; /* the number of the module whose traits its tiles override, or 0 */
    bool used;
    char symbol[5]; /* UTF-8; "" if it has none */
    uint8_t symbol_size;
} ws_exported_module;

typedef struct ws_export_legend {
    ws_store *store;
    const ws_model *model;
    ws_arena *arena;
    WS_LIST(ws_exported_module) modules; /* the rules' own, in their order; then the derived ones */
    ws_table numbers;                    /* a module's name to its number */
} ws_export_legend;

/* `legend` comes with its first three fields set. */
void ws__legend_open(ws_export_legend *legend);
void ws__legend_close(ws_export_legend *legend);

/* Marks the piece's module as used, and returns its number, from 1; 0 for no span. */
uint32_t ws__legend_number(ws_export_legend *legend, const ws_piece *piece);

/* Gives every used module a character: the one that the map's own legend has for it, if that suits. */
void ws__legend_choose_symbols(ws_export_legend *legend);

/* A span that "rows" and "floors" cannot say. */
typedef struct ws_exported_span {
    int32_t x, y, bottom, top;
    uint32_t module; /* its number in the legend */
    bool endless;
} ws_exported_span;

typedef WS_LIST(ws_exported_span) ws_exported_spans;

/* Sorts them, and writes them as items of "spans". */
void ws__export_spans(ws_json_out *out, const ws_export_legend *legend, ws_exported_spans *spans);

/* What of a world is exported. */
typedef struct ws_export_part {
    const char *map;
    ws_box box;  /* as it was asked for */
    bool whole;  /* the box holds all of the map */
    ws_box area; /* the rectangle of the scene */
    ws_places places;
    ws_waiver_set waivers; /* that hold on the map */
} ws_export_part;

/* These write members of the kit file's outermost object. */
void ws__export_rules(ws_json_out *out, const ws_export_legend *legend, const ws_export_part *part);
void ws__export_places(ws_json_out *out, const ws_export_part *part);

/* Warns of the markers and links that an audit of the export would miss, or take for faults. */
void ws__export_warn_of_places(const ws_observer *observer, const ws_export_part *part);

#endif
