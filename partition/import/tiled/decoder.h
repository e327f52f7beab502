/* From the text of one chunk of tile data, in pieces of any size, to its gids. Failures name no place. */
#ifndef WS_TILED_DECODER_H
#define WS_TILED_DECODER_H

#include "partition/import/tiled/data.h"

typedef struct ws_gid_decoder ws_gid_decoder;

/* NULL if memory runs out. */
ws_gid_decoder *ws__decoder_create(const ws_gid_receiver *receiver, ws_error *error);
void ws__decoder_destroy(ws_gid_decoder *decoder);

ws_status ws__decoder_begin(ws_gid_decoder *decoder, const ws_tiled_layer *layer,
                            const ws_tiled_chunk *chunk);
ws_status ws__decoder_text(ws_gid_decoder *decoder, const char *text, size_t size);

/* For WS_TILES_LISTED. */
ws_status ws__decoder_gid(ws_gid_decoder *decoder, uint32_t gid);

/* Fails unless the chunk had exactly its number of tiles. */
ws_status ws__decoder_end(ws_gid_decoder *decoder);

#endif
