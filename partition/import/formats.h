/* The formats that can be read, and how to tell them apart. A new one is a row of the table in formats.c. */
#ifndef WS_IMPORT_FORMATS_H
#define WS_IMPORT_FORMATS_H

#include "partition/import/source.h"

typedef struct ws_format {
    const char *name;
    const char *extensions[4];
    bool (*starts)(const char *text); /* given the start of the file as text, after any space; may be NULL */
    ws_status (*read)(ws_source *source);
    ws_status (*screen)(ws_source *source, const char **reason); /* NULL: every such file is a map */
} ws_format;

ws_status ws__format_named(const char *name, const ws_format **format, ws_error *error);

/* NULL if no format has the file's extension. */
const ws_format *ws__format_by_extension(const char *path);

typedef struct ws_format_words {
    char text[256];
} ws_format_words;

/* ".csv, .tsv", for messages. NULL gives those of every format. */
ws_format_words ws__list_extensions(const ws_format *only);

/* RAW, PGM or PNG. `format` may be NULL. */
bool ws__may_be_heightmap(const ws_format *format);

/* By content, then by extension. */
ws_status ws__format_of_file(const char *path, const ws_format **format, ws_error *error);

#endif
