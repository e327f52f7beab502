/* JSON files too large for a tree. The lists and strings under chosen keys stay in the file: the tree holds
   [] or "" in their place, and a reader fetches them in pieces. They are checked only as they are read. */
#ifndef WS_TEXT_JSON_BULK_H
#define WS_TEXT_JSON_BULK_H

#include "partition/text/input.h"
#include "partition/text/json.h"

typedef struct ws_bulk_file {
    ws_json json;          /* set `file`, `observer` and `error` before loading */
    ws_input_mark *places; /* of the values that stayed in the file */
    size_t place_count;
} ws_bulk_file;

/* `keys` ends with NULL; they count at any depth. Free the file even if this fails. */
ws_status ws__bulk_load(ws_bulk_file *file, const char *const *keys);
void ws__bulk_free(ws_bulk_file *file);

/* All zero is a closed reader. Any number may be open on one file; each takes 200 KiB and a descriptor. */
typedef struct ws_bulk_reader {
    ws_input input; /* `input.line` is the line that has been reached */
    const ws_bulk_file *file;
    const cJSON *value;
    uint64_t count; /* of the items or bytes read so far */
    bool ended;
    char *item_text;
} ws_bulk_reader;

/* Goes to the start of a value under one of the keys. An open reader may be opened again on another value of
   the same file, which is much cheaper than a new one. Close the reader even if this fails. */
ws_status ws__bulk_open(ws_bulk_reader *reader, const ws_bulk_file *file, const cJSON *value);

/* Returns `status`, unless reading the file failed. */
ws_status ws__bulk_close(ws_bulk_reader *reader, ws_status status);

/* The next whole numbers of a list, from 0 to 2^32 - 1. `*count` is less than `room` only at its end. */
ws_status ws__bulk_numbers(ws_bulk_reader *reader, uint32_t *numbers, size_t room, size_t *count);

/* The same for the bytes of a string. Escapes are resolved, and must stand for ASCII characters. */
ws_status ws__bulk_text(ws_bulk_reader *reader, char *bytes, size_t room, size_t *count);

/* Replaces the tree of `item`, which starts as all zero, with the list's next item, or with NULL at its end.
   If you stop before that, free `item->root` with cJSON_Delete. */
ws_status ws__bulk_item(ws_bulk_reader *reader, ws_json *item);

#endif
