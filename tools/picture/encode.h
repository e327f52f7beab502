/* Writes a PNG band by band, so that memory follows its width alone. */
#ifndef PICTURE_ENCODE_H
#define PICTURE_ENCODE_H

#include "tools/picture/canvas.h"

typedef struct encoding {
    uint32_t width, height;
    bool has_alpha;
    ws_status (*paint)(void *painter, const canvas *band, ws_error *error); /* sets every pixel */
    void *painter;
    ws_output output;
    void *context;
} encoding;

ws_status encode_png(const encoding *job, ws_error *error);

#endif
