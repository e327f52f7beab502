/* A cell as a blob. The layout is promised for good; docs/world-file.md gives it byte by byte. */
#ifndef WS_CELL_CODEC_H
#define WS_CELL_CODEC_H

#include "partition/base/bytes.h"
#include "partition/cell.h"

/* Buffers and zstd contexts to reuse, one set for each thread. All zero is ready for use. */
typedef struct ws_cell_codec {
    struct ZSTD_CCtx_s *compressor;
    struct ZSTD_DCtx_s *decompressor;
    ws_writer head, body, blob;
    bool only_planes; /* the body holds no heights */
} ws_cell_codec;

void ws__cell_codec_free(ws_cell_codec *codec);

/* Lays the cell out and hashes it: all that it takes to see that it has not changed. False without memory. */
bool ws__cell_flatten(ws_cell_codec *codec, const ws_cell *cell, uint64_t *hash);

/* The blob of the cell last flattened, valid until the codec's next use. */
bool ws__cell_compress(ws_cell_codec *codec, ws_blob *blob);

/* False if the blob is damaged or `arena` has failed. `cell` comes with its x, y and side set. */
bool ws__cell_decode(ws_cell_codec *codec, ws_blob blob, ws_arena *arena, ws_cell *cell);

/* The same, but the cell gets only its palette, which needs no decompression. */
bool ws__cell_decode_palette(ws_blob blob, ws_arena *arena, ws_cell *cell);

/* The palette, but with `uses` counting spans. Only a cell with spans that may be no surfaces is
 * decompressed. */
bool ws__cell_decode_span_counts(ws_cell_codec *codec, ws_blob blob, ws_arena *arena, ws_cell *cell);

#endif
