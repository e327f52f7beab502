#include "tools/picture/canvas.h"

#include <math.h>

bool canvas_part(const canvas *band, area within, canvas *part)
{
    area clip = area_overlap(band->clip, within);
    if (area_is_empty(clip))
        return false;
    *part = (canvas){canvas_at(band, clip.left, clip.top), band->pitch, clip};
    return true;
}

void canvas_fill(const canvas *band, area where, uint32_t pixel)
{
    where = area_overlap(where, band->clip);
    for (int64_t y = where.top; y < where.bottom; y++)
        for (int64_t x = where.left; x < where.right; x++)
            *canvas_at(band, x, y) = pixel;
}

void canvas_tint(const canvas *band, area where, uint32_t colour, double share)
{
    where = area_overlap(where, band->clip);
    for (int64_t y = where.top; y < where.bottom; y++)
        for (int64_t x = where.left; x < where.right; x++)
            *canvas_at(band, x, y) = mix(*canvas_at(band, x, y), colour, share);
}

/* `distance` is from the pixel's centre to a shape's edge, and negative inside it. */
static void cover(uint32_t *pixel, double distance, uint32_t colour, double share)
{
    if (distance < 0.5)
        *pixel = mix(*pixel, colour, fmin(0.5 - distance, 1) * share);
}

static area around(const canvas *band, spot a, spot b, double reach)
{
    return area_overlap(band->clip,
                        (area){(int64_t)floor(fmin(a.x, b.x) - reach), (int64_t)floor(fmin(a.y, b.y) - reach),
                               (int64_t)ceil(fmax(a.x, b.x) + reach), (int64_t)ceil(fmax(a.y, b.y) + reach)});
}

void canvas_line(const canvas *band, spot from, spot to, double width, uint32_t colour, double share)
{
    double dx = to.x - from.x, dy = to.y - from.y, length = fmax(hypot(dx, dy), 1e-9), reach = width / 2 + 1;
    area box = around(band, from, to, reach);
    for (int64_t y = box.top; y < box.bottom; y++) {
        double down = (double)y + 0.5 - from.y;
        int64_t left = box.left, right = box.right;
        if (fabs(dy) >= 1) { /* only where it crosses this row */
            double middle = from.x + down * dx / dy, half = reach * length / fabs(dy);
            left = greater(left, (int64_t)floor(middle - half));
            right = lesser(right, (int64_t)ceil(middle + half));
        }
        for (int64_t x = left; x < right; x++) {
            double across = (double)x + 0.5 - from.x;
            double along = fmin(fmax((across * dx + down * dy) / (length * length), 0), 1);
            cover(canvas_at(band, x, y), hypot(across - along * dx, down - along * dy) - width / 2, colour,
                  share);
        }
    }
}

static double distance_to(figure shape, double x, double y, double radius)
{
    switch (shape) {
    case FIGURE_RING:
        return fabs(hypot(x, y) - radius) - 1.2;
    case FIGURE_SQUARE:
        return fmax(fabs(x), fabs(y)) - radius * 0.85;
    case FIGURE_DIAMOND:
        return (fabs(x) + fabs(y) - radius * 1.25) * 0.707;
    case FIGURE_TRIANGLE:
        return fmax(0.866 * fabs(y) + 0.5 * x, -x) - radius * 0.7;
    default:
        return hypot(x, y) - radius * 0.85;
    }
}

void canvas_figure(const canvas *band, figure shape, spot centre, double radius, uint32_t colour)
{
    area box = around(band, centre, centre, radius * 1.5 + 4);
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++) {
            double distance =
                distance_to(shape, (double)x + 0.5 - centre.x, (double)y + 0.5 - centre.y, radius);
            cover(canvas_at(band, x, y), distance - fmin(radius * 0.35, 1.4), 0x10141A, 0.9);
            cover(canvas_at(band, x, y), distance, colour, 1);
        }
}
