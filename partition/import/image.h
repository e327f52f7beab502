/* Rows of pixels, in the sample layout that PGM and PNG share, and the way from them to a map. */
#ifndef WS_IMPORT_IMAGE_H
#define WS_IMPORT_IMAGE_H

#include "partition/import/palette.h"

typedef struct ws_image {
    const ws_source *source;
    const char *path;
    uint32_t width, height;
    uint32_t channels;              /* grey or an index; grey and alpha; RGB; RGBA */
    uint32_t sample_size;           /* 1 or 2 bytes, the high one first */
    uint32_t max_sample;            /* white, or the last index */
    bool headerless, little_endian; /* RAW heightmaps only */
    bool indexed;
    uint8_t colours[256][4]; /* if indexed: RGBA */
    bool has_clear_colour;
    uint32_t clear_colour[3]; /* the samples that stand for transparency */
    size_t held_bytes;        /* of rows that must be decoded together */

    /* Gives the next row, which lives until the next call. */
    ws_status (*read_row)(void *context, uint32_t y, const uint8_t **samples);
    ws_status (*finish)(void *context); /* checks what follows the last row; NULL for RAW */
    ws_status (*close)(void *context, ws_status status);
    void *context;
} ws_image;

/* Close the image even if opening it fails. */
typedef ws_status (*ws_image_opener)(const ws_source *source, const char *path, ws_image **image);
ws_status ws__open_pgm(const ws_source *source, const char *path, ws_image **image);
ws_status ws__open_png(const ws_source *source, const char *path, ws_image **image);

/* The one for a file, or NULL if it is neither PGM nor PNG. */
ws_status ws__image_opener(const char *path, ws_image_opener *open, ws_error *error);

/* Returns `status`, unless a read had failed. NULL is ignored. */
ws_status ws__image_close(ws_image *image, ws_status status);

bool ws__pixel_is_clear(const ws_image *image, const uint32_t samples[4]);

/* A legend of characters, meant for other sources, names no pixels. */
bool ws__legend_names_pixels(const ws_rules *rules);

/* Turns pixels into the pieces that the legend gives them. It lives in the palette's arena. */
typedef struct ws_image_pieces ws_image_pieces;
ws_status ws__image_pieces_open(const ws_image *image, ws_palette *palette, ws_image_pieces **pieces);
ws_status ws__image_pieces_row(ws_image_pieces *map, uint32_t y, uint16_t *indices);

/* Reads it as the source's map of flat tiles. */
ws_status ws__image_read(ws_source *source, const ws_image *image);

/* Sets *reason if the image has more colours that mean nothing under the rules than colours that do. */
ws_status ws__image_screen(ws_source *source, const ws_image *image, const char **reason);

/* Whether the source's file, an image, is a heightmap by its pixels and the rules. */
ws_status ws__is_heightmap_image(ws_source *source, ws_image_opener open, bool *is_heightmap);

/* Whether the source's file is one of several, and the rules name it as a heightmap's modules. */
ws_status ws__is_module_image(ws_source *source, bool *found);

#endif
