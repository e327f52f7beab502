/*
 * Readers cut sources into cells and hand them to a sink. The order of calls is
 *
 *     begin_source  (begin_map  put_cell...  end_map)...
 *
 * with name, put_marker, put_link and progress anywhere after begin_source. Arguments live for the call only.
 */
#ifndef WS_IMPORT_H
#define WS_IMPORT_H

#include "partition/floor_plan.h"
#include "partition/places.h"

typedef struct ws_source_header {
    const char *path; /* as it opens from the working directory; "generated:KIND" for a made-up map */
    bool generated;
    const char *format;
    const char *defaults_json;      /* the rules that the reader brings (a kit file's own), or NULL */
    const char *const *other_files; /* that it draws on, such as lists of markers and tilesets */
    size_t other_file_count;
    size_t joined_file_count; /* the first of those are maps too, which are read as part of this one */
} ws_source_header;

#define WS_IDENTITY ((ws_transform){.x_axis = {1, 0, 0}, .y_axis = {0, 1, 0}, .z_axis = {0, 0, 1}})

typedef struct ws_map_header {
    const char *id;
    const char *label; /* or NULL */
    ws_transform transform;
    const ws_floor_plan *floor_plan; /* or NULL; only on the way into the world */
} ws_map_header;

typedef struct ws_sink {
    void *context;
    ws_status (*begin_source)(void *context, const ws_source_header *source, ws_error *error);
    ws_status (*begin_map)(void *context, const ws_map_header *map, ws_error *error);
    ws_status (*name)(void *context, const char *text, ws_name *name, ws_error *error);
    /* Each cell at most once, in any order, and never one without tiles. */
    ws_status (*put_cell)(void *context, const ws_cell *cell, ws_error *error);
    ws_status (*end_map)(void *context, ws_error *error);
    ws_status (*put_marker)(void *context, const ws_marker *marker, ws_error *error);
    ws_status (*put_link)(void *context, const ws_link *link, ws_error *error);
} ws_sink;

typedef struct ws_reading {
    const ws_sink *sink;
    const ws_observer *observer; /* gets warnings, and progress of the stage "import" */
    uint32_t cell_side;
    const char *rules_json;              /* the world's rules, or NULL */
    const char *rules_path;              /* the file that they come from, for messages; or NULL */
    const char *kept_rules_path;         /* without that, the one that the world had them from; or NULL */
    const struct ws_cell_makers *makers; /* see makers.h; or NULL */
    const char *format;                  /* NULL: told from the content, then the extension */
    bool invents_modules; /* an image needs no legend: each of its values is a module of that name */
} ws_reading;

/* One import. Each path is a file, or a folder whose map files, at any depth, are read in the order of their
   paths. A rule that matches nothing in all of them is an error. */
ws_status ws__read_sources(const ws_reading *reading, const char *const *paths, size_t count,
                           ws_error *error);

static inline ws_status ws__read_source(const ws_reading *reading, const char *path, ws_error *error)
{
    return ws__read_sources(reading, &path, 1, error);
}

/* Makes up a square map; `kind` is as in ws_generate_options. */
ws_status ws__generate_source(const ws_reading *reading, const char *kind, uint32_t side, uint64_t seed,
                              ws_error *error);

#endif
