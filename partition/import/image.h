/* From rows of pixels, in the sample layout that PGM and PNG share, to a map. */
#ifndef WS_IMPORT_IMAGE_H
#define WS_IMPORT_IMAGE_H

#include "partition/import/palette.h"

typedef struct ws_image {
    ws_source *source;
    uint32_t width, height;
    uint32_t channels;    /* grey or an index; grey and alpha; RGB; RGBA */
    uint32_t sample_size; /* 1 or 2 bytes, the high one first */
    uint32_t max_sample;  /* white, or the last index */
    bool indexed;
    uint8_t colours[256][4]; /* if indexed: RGBA */
    bool has_clear_colour;
    uint32_t clear_colour[3]; /* the samples that stand for transparency */

    /* Gives the next row, which lives until the next call. */
    ws_status (*read_row)(void *context, uint32_t y, const uint8_t **samples);
    void *context;
} ws_image;

ws_status ws__image_read(const ws_image *image);

/* Sets *reason if the image has more colours that mean nothing under the rules than colours that do. */
ws_status ws__image_screen(const ws_image *image, const char **reason);

#endif
