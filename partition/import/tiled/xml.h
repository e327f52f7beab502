/* XML through expat, with entity declarations refused and failures that name the file and the line. */
#ifndef WS_TILED_XML_H
#define WS_TILED_XML_H

#include "partition/text/input.h"
#include "partition/text/json.h"

enum {
    WS_MAX_XML_DEPTH = 64
};

/* The first handler that fails ends the parse. Attributes are names and values in turn, then NULL. */
typedef struct ws_xml_handlers {
    void *context;
    ws_status (*start)(void *context, const char *name, const char **attributes);
    ws_status (*text)(void *context, const char *text, size_t size);
    ws_status (*end)(void *context);
} ws_xml_handlers;

typedef struct ws_xml {
    ws_xml_handlers handlers;
    ws_error *error;
    uint32_t depth; /* of the element that a handler is about; the root has 1 */
    bool done;      /* a handler sets it to leave the rest of the file unread */
    struct XML_ParserStruct *parser;
    ws_status status;
    uint64_t first_line, failed_line;
} ws_xml;

/* A handler that fails with WS_BAD_INPUT gives the cause, and this puts the place in front. */
ws_status ws__xml_parse(ws_xml *xml, ws_input *input);
uint64_t ws__xml_line(const ws_xml *xml);

/* A Tiled XML file in the shape of Tiled's JSON, less its tile data. The tree lives in `arena`. */
ws_status ws__tiled_xml_tree(ws_input *input, ws_arena *arena, const cJSON **root, ws_error *error);

#endif
