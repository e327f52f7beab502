#include "tools/picture/letters.h"

#include "tools/base/unicode.h"

#include <math.h>
#include <stb/stb_truetype.h>
#include <stdio.h>

enum {
    LARGEST_GLYPH = 96,
    ELLIPSIS = 0x2026,
    REPLACEMENT = 0xFFFD
};

extern const unsigned char picture_font[];

typedef struct pen {
    stbtt_fontinfo font;
    float scale;
} pen;

static pen pen_of(double size)
{
    pen made;
    stbtt_InitFont(&made.font, picture_font, 0);
    made.scale = stbtt_ScaleForPixelHeight(&made.font, (float)size);
    return made;
}

static int next_glyph(const pen *writer, const char **text)
{
    character read = character_at(*text);
    *text += read.size;
    return stbtt_FindGlyphIndex(&writer->font, character_is_printable(read) ? (int)read.code : REPLACEMENT);
}

static double advance_of(const pen *writer, int glyph)
{
    int advance;
    stbtt_GetGlyphHMetrics(&writer->font, glyph, &advance, NULL);
    return (double)advance * writer->scale;
}

int64_t letters_width(const char *text, double size)
{
    pen writer = pen_of(size);
    double width = 0;
    while (*text)
        width += advance_of(&writer, next_glyph(&writer, &text));
    return (int64_t)ceil(width);
}

static void paint_glyph(const canvas *band, const pen *writer, int glyph, spot at, uint32_t colour)
{
    unsigned char coverage[LARGEST_GLYPH * LARGEST_GLYPH] = {0};
    int left, top, right, bottom;
    float shift = (float)(at.x - floor(at.x));
    stbtt_GetGlyphBitmapBoxSubpixel(&writer->font, glyph, writer->scale, writer->scale, shift, 0, &left, &top,
                                    &right, &bottom);
    int width = (int)lesser(right - left, LARGEST_GLYPH), height = (int)lesser(bottom - top, LARGEST_GLYPH);
    if (width <= 0 || height <= 0)
        return;
    stbtt_MakeGlyphBitmapSubpixel(&writer->font, coverage, width, height, LARGEST_GLYPH, writer->scale,
                                  writer->scale, shift, 0, glyph);
    int64_t x0 = (int64_t)floor(at.x) + left, y0 = (int64_t)at.y + top;
    area seen = area_overlap(band->clip, (area){x0, y0, x0 + width, y0 + height});
    for (int64_t y = seen.top; y < seen.bottom; y++)
        for (int64_t x = seen.left; x < seen.right; x++) {
            /* Light letters on a dark ground look thin unless their edges are lifted. */
            double share = pow(coverage[(y - y0) * LARGEST_GLYPH + x - x0] / 255.0, 0.8);
            *canvas_at(band, x, y) = mix(*canvas_at(band, x, y), colour, share);
        }
}

void letters_paint(const canvas *band, area where, const char *text, lettering style)
{
    if (where.top - 2 >= band->clip.bottom || (double)where.top + style.size + 2 < (double)band->clip.top)
        return;
    pen writer = pen_of(style.size);
    int ellipsis = stbtt_FindGlyphIndex(&writer.font, ELLIPSIS);
    bool fits = letters_width(text, style.size) <= where.right - where.left;
    double end = (double)where.right - advance_of(&writer, ellipsis);
    spot at = {(double)where.left, (double)where.top + round(style.size * 0.8)};
    while (*text) {
        int glyph = next_glyph(&writer, &text);
        if (!fits && at.x + advance_of(&writer, glyph) > end) {
            paint_glyph(band, &writer, ellipsis, at, style.colour);
            return;
        }
        paint_glyph(band, &writer, glyph, at, style.colour);
        at.x += advance_of(&writer, glyph);
    }
}

/* The bytes of the words that fit, or of the first word. */
static size_t words_within(const char *text, double size, int64_t room)
{
    pen writer = pen_of(size);
    size_t fitting = 0;
    double width = 0;
    for (const char *next = text; width <= (double)room || !fitting;) {
        if (!*next || *next == ' ')
            fitting = (size_t)(next - text);
        if (!*next)
            break;
        width += advance_of(&writer, next_glyph(&writer, &next));
    }
    return fitting;
}

int64_t letters_wrap(const canvas *band, area where, const char *text, lettering style)
{
    int64_t lines = 1, pitch = (int64_t)style.size + LEADING;
    for (; where.top + 2 * pitch <= where.bottom; where.top += pitch, lines++) {
        size_t size = words_within(text, style.size, where.right - where.left);
        if (!text[size])
            break;
        char line[1024];
        snprintf(line, sizeof line, "%.*s", (int)size, text);
        if (band)
            letters_paint(band, where, line, style);
        text += size + 1;
    }
    if (band)
        letters_paint(band, where, text, style);
    return lines;
}
