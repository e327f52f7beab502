/*
 * What all the Tiled maps of an import hold, and what the rules ask of them. Whether a rule matches nothing
 * is known only at the end, and warnings are gathered until then so that each is given once.
 */
#ifndef WS_TILED_CENSUS_H
#define WS_TILED_CENSUS_H

#include "partition/import/import.h"
#include "partition/import/tiled/usual.h"
#include "partition/rules/rules.h"

typedef enum ws_name_kind {
    WS_LAYER_NAME,
    WS_OBJECT_TYPE,
    WS_OBJECT_NAME,
    WS_OBJECT_PROPERTY,
    WS_TILE_PROPERTY,
    WS_SHAPED_TILESET, /* one with collision shapes */
    WS_FITTING_FORM,   /* a warp's template that some text has fitted */
    WS_UNFIT_TEXT,
    WS_NAME_KINDS
} ws_name_kind;

typedef enum ws_note_kind {
    WS_NOTE_OPEN_MAP,
    WS_NOTE_IDLE_SHAPE,
    WS_NOTE_AIMLESS_WARP,
    WS_NOTE_MISSPELLED_WARP,
    WS_NOTE_MAPLESS_WARP,
    WS_NOTE_UNREAD_WARP,
    WS_NOTE_USUAL_WARP,
    WS_NOTE_USUAL_ENTRANCE,
    WS_NOTE_RULE_MAP,
    WS_NOTE_KINDS
} ws_note_kind;

typedef struct ws_counted_name {
    const char *text;
    uint64_t count;
} ws_counted_name;

typedef WS_LIST(ws_counted_name) ws_counted_names;

typedef struct ws_note {
    uint64_t count;
    const char *first_places;
} ws_note;

/* All zero is an empty census. If memory runs out, the arena fails. */
typedef struct ws_census {
    ws_arena arena;
    ws_table places; /* from the hash of a name and its list to its place there, from 1 */
    ws_counted_names seen[WS_NAME_KINDS], wanted[WS_NAME_KINDS];
    ws_note notes[WS_NOTE_KINDS];
    const char *first_map;
    uint64_t map_count;
    bool took_usual_collision;
    bool modules_block; /* the rules make some module a wall, so maps can do without collision */
} ws_census;

/* `blocks`: collision has blocked some of its tiles. False if memory has run out. */
bool ws__census_map(ws_census *census, const ws_tiled_map *map, const ws_rules *rules, bool blocks);

/* Text that a warp's template was tried on. */
void ws__census_text(ws_census *census, const char *form, const char *text, bool fits);

/* `line` may be 0. */
void ws__census_note(ws_census *census, ws_note_kind kind, const char *path, uint64_t line);

/* Gives the warnings, and fails if a rule has matched nothing. */
ws_status ws__census_conclude(ws_census *census, const ws_reading *reading, ws_error *error);

void ws__census_free(ws_census *census);

enum {
    WS_PLACES_PER_NOTE = 5
};

#endif
