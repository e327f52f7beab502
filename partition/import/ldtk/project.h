/* What an LDtk project says: its definitions and its levels. Their tiles and entities stay in the files. */
#ifndef WS_LDTK_PROJECT_H
#define WS_LDTK_PROJECT_H

#include "partition/base/list.h"
#include "partition/text/json_bulk.h"

enum {
    WS_MAX_LDTK_GRID = 1 << 16, /* pixels */
    WS_MAX_UNLISTED_SIDE =
        1 << 14 /* cells, of a level whose file need not list them all and so is no bound */
};

typedef struct ws_ldtk_value {
    uint32_t number;
    const char *name;   /* or NULL */
    const char *colour; /* "#rrggbb", or NULL */
} ws_ldtk_value;

typedef struct ws_ldtk_int_grid {
    const char *name;
    WS_LIST(ws_ldtk_value) values; /* by number; the first is 0, which is named "empty" */
} ws_ldtk_int_grid;

typedef struct ws_ldtk_field {
    const char *name, *type; /* such as "EntityRef" or "LocalEnum.Item" */
} ws_ldtk_field;

typedef struct ws_ldtk_entity_type {
    const char *name;
    WS_LIST(ws_ldtk_field) fields;
} ws_ldtk_entity_type;

typedef struct ws_ldtk_level {
    const char *name;
    const char *world;
    bool in_plane; /* it has a place among the other levels of its world */
    int32_t x, y;  /* pixels in the world; 0 unless it is in a plane */
    int32_t depth;
    int32_t width, height; /* pixels */
    const char *path;      /* of its own file, or NULL */
    const cJSON *object;
} ws_ldtk_level;

typedef struct ws_ldtk_project {
    ws_bulk_file file;
    ws_arena arena;
    int32_t default_grid;                  /* pixels */
    const cJSON *layer_list, *entity_list; /* the definitions, for the lines of messages */
    WS_LIST(ws_ldtk_int_grid) int_grids;   /* topmost first */
    WS_LIST(ws_ldtk_entity_type) entity_types;
    WS_LIST(ws_ldtk_level) levels; /* of all its worlds */
    WS_LIST(const char *) level_files;
} ws_ldtk_project;

/* Free the project even if this fails. */
ws_status ws__ldtk_project_load(ws_ldtk_project *project, const char *path, ws_error *error);
void ws__ldtk_project_free(ws_ldtk_project *project);

/* The layers of one level, in the project's file or in one of its own. */
typedef struct ws_ldtk_content {
    const ws_bulk_file *file;
    const cJSON *layers;
    ws_bulk_file external;
} ws_ldtk_content;

/* Close the content even if this fails. */
ws_status ws__ldtk_content_open(ws_ldtk_content *content, const ws_ldtk_project *project,
                                const ws_ldtk_level *level);
void ws__ldtk_content_close(ws_ldtk_content *content);

/* Where a layer lies in its level. */
typedef struct ws_ldtk_frame {
    int32_t grid; /* pixels */
    int32_t x, y; /* pixels */
    int32_t columns, rows;
} ws_ldtk_frame;

ws_status ws__ldtk_frame(const ws_json *json, const cJSON *layer, ws_ldtk_frame *frame);

/* The text of a member, or "" if it is missing or no text. */
const char *ws__ldtk_text(const cJSON *object, const char *key);

/* Rounds down. `divisor` is positive. */
static inline int64_t ws__floor_divide(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

#endif
