#include "partition/import/tiled/data.h"

#include "partition/import/tiled/decoder.h"
#include "partition/import/tiled/xml.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    PIECE_SIZE = 4096
};

static ws_status blame_layer(const ws_tiled_layer *layer, ws_status status, ws_error *error)
{
    if (status == WS_BAD_INPUT)
        ws__error_prefix(error, "layer %s", WS_QUOTE(layer->name));
    return status;
}

/* The elements on the way down to tile data. */
typedef enum element {
    ELSEWHERE,
    IN_MAP, /* or in a group */
    IN_LAYER,
    IN_CHUNK_LIST,
    IN_TILES
} element;

/* The file's elements come in the order of the map's layers and chunks, which were loaded from them. */
typedef struct xml_pass {
    ws_xml xml;
    const ws_tiled_map *map;
    ws_gid_decoder *decoder;
    const ws_tiled_layer *layer;
    size_t next_layer, next_chunk, layers_left;
    element open[WS_MAX_XML_DEPTH + 1]; /* by depth */
} xml_pass;

static ws_status enter_layer(xml_pass *pass)
{
    do {
        if (pass->next_layer == pass->map->layers.count)
            return WS_FAIL(pass->xml.error, WS_BAD_INPUT, "the file changed while it was read; try again");
        pass->layer = pass->map->layers.items[pass->next_layer++];
    } while (pass->layer->kind != WS_TILE_LAYER);
    pass->next_chunk = 0;
    return WS_OK;
}

static ws_status enter_chunk(xml_pass *pass)
{
    if (pass->next_chunk == pass->layer->chunks.count)
        return WS_FAIL(pass->xml.error, WS_BAD_INPUT, "it has a second <data>; keep one");
    return ws__decoder_begin(pass->decoder, pass->layer, &pass->layer->chunks.items[pass->next_chunk++]);
}

static ws_status take_tile(xml_pass *pass, const char *name, const char **attributes)
{
    int64_t gid = 0;
    if (pass->layer->encoding != WS_TILES_LISTED || strcmp(name, "tile") != 0)
        return WS_FAIL(pass->xml.error, WS_BAD_INPUT, "expected tile data, but found the element %s",
                       WS_QUOTE(name));
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, "gid") &&
            (!ws__parse_integer(attributes[1], &gid) || gid < 0 || gid > UINT32_MAX))
            return WS_FAIL(pass->xml.error, WS_BAD_INPUT, "expected the gid of a tile, but found %s",
                           WS_QUOTE(attributes[1]));
    return ws__decoder_gid(pass->decoder, (uint32_t)gid);
}

static element element_named(const xml_pass *pass, element parent, const char *name)
{
    if (pass->xml.depth == 1 || (parent == IN_MAP && !strcmp(name, "group")))
        return IN_MAP;
    if (parent == IN_MAP && !strcmp(name, "layer"))
        return IN_LAYER;
    if (parent == IN_LAYER && !strcmp(name, "data"))
        return pass->map->infinite ? IN_CHUNK_LIST : IN_TILES;
    return parent == IN_CHUNK_LIST && !strcmp(name, "chunk") ? IN_TILES : ELSEWHERE;
}

static ws_status unchunked(const xml_pass *pass)
{
    return WS_FAIL(pass->xml.error, WS_BAD_INPUT,
                   "the map is infinite, but this tile data is in no <chunk>; save the map again from Tiled");
}

static ws_status on_start(void *context, const char *name, const char **attributes)
{
    xml_pass *pass = context;
    element parent = pass->open[pass->xml.depth - 1], own = element_named(pass, parent, name);
    pass->open[pass->xml.depth] = own;
    if (own == IN_LAYER)
        return enter_layer(pass);
    if (own == IN_TILES)
        return blame_layer(pass->layer, enter_chunk(pass), pass->xml.error);
    if (parent == IN_TILES)
        return blame_layer(pass->layer, take_tile(pass, name, attributes), pass->xml.error);
    return parent == IN_CHUNK_LIST ? blame_layer(pass->layer, unchunked(pass), pass->xml.error) : WS_OK;
}

static ws_status on_text(void *context, const char *text, size_t size)
{
    xml_pass *pass = context;
    element inside = pass->open[pass->xml.depth];
    if (inside == IN_TILES)
        return blame_layer(pass->layer, ws__decoder_text(pass->decoder, text, size), pass->xml.error);
    for (size_t i = 0; inside == IN_CHUNK_LIST && i < size; i++)
        if (!ws__is_space(text[i]))
            return blame_layer(pass->layer, unchunked(pass), pass->xml.error);
    return WS_OK;
}

static ws_status on_end(void *context)
{
    xml_pass *pass = context;
    if (pass->open[pass->xml.depth] == IN_LAYER)
        pass->xml.done = --pass->layers_left == 0;
    if (pass->open[pass->xml.depth] != IN_TILES)
        return WS_OK;
    return blame_layer(pass->layer, ws__decoder_end(pass->decoder), pass->xml.error);
}

static ws_status read_xml(const ws_tiled_map *map, ws_gid_decoder *decoder, ws_error *error)
{
    xml_pass pass = {.xml = {.handlers = {&pass, on_start, on_text, on_end}, .error = error},
                     .map = map,
                     .decoder = decoder};
    for (size_t i = 0; i < map->layers.count; i++)
        pass.layers_left += map->layers.items[i]->kind == WS_TILE_LAYER;
    ws_input input;
    ws_status status = ws__input_open_text(&input, map->path, error);
    return ws__input_close(&input, status == WS_OK ? ws__xml_parse(&pass.xml, &input) : status, error);
}

typedef struct json_pass {
    const ws_tiled_map *map;
    ws_gid_decoder *decoder;
    ws_error *error;
    ws_bulk_reader reader;
    const ws_tiled_layer *layer;
    const ws_tiled_chunk *chunk;
} json_pass;

/* For the decoder's failures. The reader's have their place. */
static ws_status located(const json_pass *pass, ws_status status)
{
    if (blame_layer(pass->layer, status, pass->error) == WS_BAD_INPUT)
        ws__error_prefix(pass->error, "%s:%" PRIu64, pass->map->path, pass->chunk->line);
    return status;
}

static ws_status read_json_list(json_pass *pass)
{
    uint32_t gids[PIECE_SIZE];
    for (size_t count = PIECE_SIZE; count == PIECE_SIZE;) {
        WS_TRY(ws__bulk_numbers(&pass->reader, gids, PIECE_SIZE, &count));
        for (size_t i = 0; i < count; i++)
            WS_TRY(located(pass, ws__decoder_gid(pass->decoder, gids[i])));
    }
    return WS_OK;
}

static ws_status read_json_text(json_pass *pass)
{
    char text[PIECE_SIZE];
    for (size_t count = PIECE_SIZE; count == PIECE_SIZE;) {
        WS_TRY(ws__bulk_text(&pass->reader, text, PIECE_SIZE, &count));
        WS_TRY(located(pass, ws__decoder_text(pass->decoder, text, count)));
    }
    return WS_OK;
}

static ws_status read_json_chunk(json_pass *pass)
{
    bool listed = pass->layer->encoding == WS_TILES_LISTED;
    if (listed != (bool)cJSON_IsArray(pass->chunk->data))
        return located(pass, WS_FAIL(pass->error, WS_BAD_INPUT, "expected %s, but found %s",
                                     listed ? "a list of gids, since the encoding is not base64" : "base64",
                                     listed ? "text" : "a list"));
    WS_TRY(ws__bulk_open(&pass->reader, &pass->map->json, pass->chunk->data));
    WS_TRY(located(pass, ws__decoder_begin(pass->decoder, pass->layer, pass->chunk)));
    WS_TRY(listed ? read_json_list(pass) : read_json_text(pass));
    return located(pass, ws__decoder_end(pass->decoder));
}

static ws_status read_json(const ws_tiled_map *map, ws_gid_decoder *decoder, ws_error *error)
{
    json_pass pass = {.map = map, .decoder = decoder, .error = error};
    ws_status status = WS_OK;
    for (size_t i = 0; i < map->layers.count; i++) {
        pass.layer = map->layers.items[i];
        for (size_t k = 0; status == WS_OK && k < pass.layer->chunks.count; k++) {
            pass.chunk = &pass.layer->chunks.items[k];
            status = read_json_chunk(&pass);
        }
    }
    return ws__bulk_close(&pass.reader, status);
}

ws_status ws__tiled_read_data(const ws_tiled_map *map, const ws_gid_receiver *receiver, ws_error *error)
{
    ws_gid_decoder *decoder = ws__decoder_create(receiver, error);
    if (!decoder)
        return WS_OUT_OF_MEMORY(error);
    ws_status status = map->is_xml ? read_xml(map, decoder, error) : read_json(map, decoder, error);
    ws__decoder_destroy(decoder);
    return status;
}
