/* A band of a picture's rows. Everything that draws on one is clipped to it. */
#ifndef PICTURE_CANVAS_H
#define PICTURE_CANVAS_H

#include "worldscan.h"

#define OPAQUE 0xFF000000U

/* Pixels, with the right and bottom edges left out. */
typedef struct area {
    int64_t left, top, right, bottom;
} area;

typedef struct spot {
    double x, y;
} spot;

typedef struct canvas {
    uint32_t *pixels; /* 0xAARRGGBB, from the top left of `clip` */
    size_t pitch;     /* pixels from one row to the next */
    area clip;
} canvas;

static inline int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Rounds down. `divisor` is positive. */
static inline int64_t floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline area area_overlap(area a, area b)
{
    return (area){greater(a.left, b.left), greater(a.top, b.top), lesser(a.right, b.right),
                  lesser(a.bottom, b.bottom)};
}

static inline bool area_is_empty(area a)
{
    return a.left >= a.right || a.top >= a.bottom;
}

static inline uint32_t *canvas_at(const canvas *band, int64_t x, int64_t y)
{
    return &band->pixels[(size_t)(y - band->clip.top) * band->pitch + (size_t)(x - band->clip.left)];
}

/* `share`, from 0 to 1, of `to`. It keeps the alpha of `from`. */
static inline uint32_t mix(uint32_t from, uint32_t to, double share)
{
    uint32_t part = (uint32_t)(share * 256), rest = 256 - part;
    return (from & OPAQUE) | (((from & 0xFF00FF) * rest + (to & 0xFF00FF) * part) >> 8 & 0xFF00FF) |
           (((from & 0xFF00) * rest + (to & 0xFF00) * part) >> 8 & 0xFF00);
}

/* Toward white up to 1, and toward black down to -1. */
static inline uint32_t lit(uint32_t colour, double light)
{
    return light > 0 ? mix(colour, 0xFFFFFF, light) : mix(colour, 0, -light);
}

/* The same pixels, clipped to `within` too. False if none are left. */
bool canvas_part(const canvas *band, area within, canvas *part);

void canvas_fill(const canvas *band, area where, uint32_t pixel);

/* These blend, so transparent pixels stay so. */
void canvas_tint(const canvas *band, area where, uint32_t colour, double share);
void canvas_line(const canvas *band, spot from, spot to, double width, uint32_t colour, double share);

typedef enum figure {
    FIGURE_DISC,
    FIGURE_RING,
    FIGURE_SQUARE,
    FIGURE_DIAMOND,
    FIGURE_TRIANGLE
} figure;

/* With a dark rim, so that it shows on any ground. */
void canvas_figure(const canvas *band, figure shape, spot centre, double radius, uint32_t colour);

#endif
