/* Markers and links: the named places of a world. */
#ifndef WS_PLACES_H
#define WS_PLACES_H

#include "partition/base/list.h"

/* A place in the units and axes of a map's source, as ws_from_source takes it. */
typedef struct ws_source_place {
    double values[3];
    size_t count;
} ws_source_place;

/* A tile of a map, and which of its surfaces is meant. */
typedef struct ws_spot {
    const char *map; /* NULL: the world's only map */
    ws_point at;
    bool has_z;                   /* the highest surface with floor <= at.z; otherwise the highest of all */
    const ws_source_place *given; /* if not NULL, the world works out the rest from it when it is stored */
} ws_spot;

/* With a z that picks the same surface. */
static inline ws_point ws__spot_point(const ws_spot *spot)
{
    return (ws_point){spot->at.x, spot->at.y, spot->has_z ? spot->at.z : INT32_MAX};
}

/* Where a marker or link was written. */
typedef struct ws_origin {
    const char *file; /* a path that opens from the working directory */
    uint64_t line;    /* from 1; 0 if the format has no lines */
} ws_origin;

typedef struct ws_marker {
    const char *id;
    const char *kind;
    ws_spot spot;
    int32_t width, height; /* tiles, 1 or more; only keepOut uses them */
    int32_t reach;         /* tiles, 0 or more */
    const char *grants;    /* or NULL */
    ws_origin origin;
    bool replaceable; /* from a kit file's own list: a marker of the same id in the rules takes its place */
} ws_marker;

typedef struct ws_link {
    const char *id;
    ws_spot from, to;
    int32_t width, height; /* of the trigger, in tiles, 1 or more */
    bool two_way;
    const char *key; /* what it requires, or NULL */
    ws_origin origin;
    bool replaceable; /* as for markers */
} ws_link;

typedef struct ws_places {
    WS_LIST(ws_marker) markers;
    WS_LIST(ws_link) links;
    WS_LIST(const char *) files; /* the CSV files that a rules file names, rows or not */
} ws_places;

#endif
