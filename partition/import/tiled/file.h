/*
 * One Tiled file as a tree in the shape of Tiled's JSON format, and the loaders that walk it. The first
 * failure sticks in `status` and later calls return harmless values, so that a loader checks once.
 */
#ifndef WS_TILED_FILE_H
#define WS_TILED_FILE_H

#include "partition/import/tiled/document.h"

typedef struct ws_tiled_file {
    const char *path;
    ws_tiled_library *library;
    ws_arena *arena; /* gets what is loaded */
    ws_error *error;
    ws_status status;
    ws_tiled_paths other_files; /* that it names, each once */

    const cJSON *root;
    uint64_t size;          /* bytes */
    uint64_t narrow_length; /* tiles, of its narrow chunks together */
    bool is_xml;
    ws_arena xml_tree;
    ws_bulk_file json;
} ws_tiled_file;

/* Set the first four fields before. Close the file even if this fails; closing returns its status. */
void ws__tiled_file_open(ws_tiled_file *file);
ws_status ws__tiled_file_close(ws_tiled_file *file);

static inline bool ws__tiled_ok(const ws_tiled_file *file)
{
    return file->status == WS_OK && !file->arena->failed;
}

/* Fails with a message that starts "FILE:LINE: ". */
void ws__tiled_fail(ws_tiled_file *file, const cJSON *node, const char *format, ...) WS_PRINTF(3);

/* Fails unless the root is a "map", "tileset", "template" or "world", as `kind` says. */
void ws__tiled_expect(ws_tiled_file *file, const char *kind);

/* The members of a node. XML gives numbers as text, so both are taken. Text is "" where it is missing. */
const char *ws__tiled_peek(const cJSON *node, const char *key);
const char *ws__tiled_text(ws_tiled_file *file, const cJSON *node, const char *key, const char *otherwise);
double ws__tiled_number(ws_tiled_file *file, const cJSON *node, const char *key, double otherwise);
int64_t ws__tiled_whole(ws_tiled_file *file, const cJSON *node, const char *key, int64_t low, int64_t high);
bool ws__tiled_flag(ws_tiled_file *file, const cJSON *node, const char *key, bool otherwise);
ws_pixel ws__tiled_pair(ws_tiled_file *file, const cJSON *node, const char *x, const char *y,
                        ws_pixel otherwise);

/* The first item of a list, or NULL. */
const cJSON *ws__tiled_items(ws_tiled_file *file, const cJSON *node, const char *key);

#define WS_TILED_EACH(item, file, node, key)                                                   \
    for (const cJSON *(item) = ws__tiled_items(file, node, key); (item) && ws__tiled_ok(file); \
         (item) = (item)->next)

/* Where a path that the file holds leads from the working directory. */
const char *ws__tiled_path(ws_tiled_file *file, const char *written);

/* Loads the "tileset" or "template" that `node` names under `key`, once for each library. NULL on failure. */
const void *ws__tiled_shared(ws_tiled_file *file, const cJSON *node, const char *key, const char *kind,
                             const void *(*load)(ws_tiled_file *));

/* `list` is a node's "properties", or NULL. */
void ws__tiled_load_properties(ws_tiled_file *file, const cJSON *list, ws_tiled_properties *properties);

/* Adds those of `parent` that the properties lack. */
void ws__tiled_inherit(ws_tiled_file *file, ws_tiled_properties *properties,
                       const ws_tiled_properties *parent);

/* `node` has a first gid, and is a tileset or names one. */
void ws__tiled_load_tileset_use(ws_tiled_file *file, const cJSON *node, ws_tileset_uses *uses);

/* With no `tilesets` they are a tile's collision shapes, which have neither tiles nor templates. */
void ws__tiled_load_objects(ws_tiled_file *file, const cJSON *layer, const ws_tileset_uses *tilesets,
                            ws_tiled_objects *objects);

#endif
