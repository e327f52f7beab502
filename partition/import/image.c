#include "partition/import/image.h"

#include "partition/import/cutter.h"
#include "partition/text/words.h"

#include <stdio.h>

enum {
    BLACK = 0x000000,
    WHITE = 0xFFFFFF,
    MAX_SYMBOLS = 3,
    SCREENED_PIXELS = 1 << 20,
    SCREENED_COLOURS = 512
};

static const char defaults[] = "{\"modules\":["
                               "{\"id\":\"floor\",\"walkable\":true,\"color\":[196,184,160]},"
                               "{\"id\":\"wall\",\"walkable\":false,\"color\":[90,90,104]}]}";

struct ws_image_pieces {
    const ws_image *image;
    ws_palette *palette;
    size_t pixel_size;
    bool is_mask;
    bool numbers_are_indices;
    uint16_t *sample_pieces; /* one channel only: the piece of each sample, or WS_NO_PIECE until it is met */
};

/* What the legend may call a pixel, in the order in which it is searched. */
typedef struct pixel_names {
    char symbols[MAX_SYMBOLS][12];
    size_t count;
    const char *noun;
    bool transparent, black, white;
} pixel_names;

static void add_number(pixel_names *names, uint32_t number)
{
    snprintf(names->symbols[names->count++], sizeof *names->symbols, "%u", number);
}

static void add_colour(pixel_names *names, const uint32_t rgb[3])
{
    uint32_t colour = (rgb[0] << 16 | rgb[1] << 8 | rgb[2]) & WHITE;
    snprintf(names->symbols[names->count++], sizeof *names->symbols, "#%06x", colour);
    names->black = colour == BLACK;
    names->white = colour == WHITE;
}

/* A grey of fewer than 8 bits also goes by the level that an editor shows for it. */
static void name_grey(pixel_names *names, uint32_t sample, uint32_t max_sample)
{
    uint32_t level = sample * 255 / max_sample;
    names->noun = "value";
    add_number(names, sample);
    if (level * max_sample != sample * 255)
        return;
    if (max_sample == 1 || max_sample == 3 || max_sample == 15)
        add_number(names, level);
    add_colour(names, (uint32_t[]){level, level, level});
}

static void name_colour(pixel_names *names, const uint32_t rgb[3])
{
    names->noun = "colour";
    add_colour(names, rgb);
}

bool ws__pixel_is_clear(const ws_image *image, const uint32_t samples[4])
{
    if (image->indexed)
        return image->colours[samples[0]][3] == 0;
    if (image->channels % 2 == 0)
        return samples[image->channels - 1] == 0;
    bool same = image->has_clear_colour;
    for (uint32_t i = 0; i < image->channels; i++)
        same &= samples[i] == image->clear_colour[i];
    return same;
}

static pixel_names name_pixel(const ws_image_pieces *map, uint64_t pixel)
{
    const ws_image *image = map->image;
    uint32_t samples[4] = {0}, rgb[3], bits = image->sample_size * 8;
    for (uint32_t i = image->channels; i-- > 0; pixel >>= bits)
        samples[i] = (uint32_t)pixel & ((1U << bits) - 1);
    if (ws__pixel_is_clear(image, samples))
        return (pixel_names){.symbols = {"transparent"}, .count = 1, .transparent = true};
    pixel_names names = {0};
    if (image->channels <= 2 && !image->indexed) {
        name_grey(&names, samples[0], image->max_sample);
        return names;
    }
    for (uint32_t i = 0; i < 3; i++)
        rgb[i] = image->indexed ? image->colours[samples[0]][i] : samples[i] >> (bits - 8);
    name_colour(&names, rgb);
    if (map->numbers_are_indices)
        add_number(&names, samples[0]);
    else if (rgb[0] == rgb[1] && rgb[1] == rgb[2])
        add_number(&names, rgb[0]);
    return names;
}

static const ws_legend_entry *entry_of(const ws_image_pieces *map, const pixel_names *names)
{
    static const ws_legend_entry absent = {"transparent", NULL}, wall = {"black", "wall"},
                                 floor = {"white", "floor"};
    for (size_t i = 0; i < names->count; i++) {
        const ws_legend_entry *entry = ws__rules_legend(&map->palette->rules, names->symbols[i]);
        if (entry)
            return entry;
    }
    if (map->is_mask && (names->black || names->white))
        return names->black ? &wall : &floor;
    return names->transparent ? &absent : NULL;
}

static ws_status invent_piece(ws_image_pieces *map, const char *symbol, uint16_t *piece)
{
    const ws_source *source = map->image->source;
    ws_piece invented = {0};
    WS_TRY(
        source->reading->sink->name(source->reading->sink->context, symbol, &invented.module, source->error));
    return ws__palette_piece(map->palette, invented, piece);
}

static ws_status find_piece(ws_image_pieces *map, uint64_t pixel, uint16_t *piece)
{
    const ws_image *image = map->image;
    if (image->channels == 1 && pixel > image->max_sample)
        return WS_FAIL(image->source->error, WS_BAD_INPUT,
                       "the value %u is above the image's largest, %u; export it again", (uint32_t)pixel,
                       image->max_sample);
    pixel_names names = name_pixel(map, pixel);
    const ws_legend_entry *entry = entry_of(map, &names);
    if (entry)
        return ws__palette_entry(map->palette, entry, piece);
    if (image->source->reading->invents_modules)
        return invent_piece(map, names.symbols[0], piece);
    ws_status status = ws__palette_refuse(map->palette, names.noun, names.symbols[0]);
    if (map->is_mask)
        ws__error_prefix(image->source->error,
                         "without a legend or --as heightmap, an image must be pure black and white");
    return status;
}

static ws_status learn_pixel(ws_image_pieces *map, uint64_t pixel, uint32_t x, uint32_t y, uint16_t *piece)
{
    const ws_source *source = map->image->source;
    ws_status status = find_piece(map, pixel, piece);
    if (status != WS_OK)
        ws__error_prefix(source->error, "%s: pixel (%u, %u)", map->image->path, x, y);
    return status;
}

static uint64_t pixel_at(const uint8_t *samples, size_t x, size_t pixel_size)
{
    uint64_t pixel = 0;
    for (size_t i = 0; i < pixel_size; i++)
        pixel = pixel << 8 | samples[x * pixel_size + i];
    return pixel;
}

/* Returns where it stopped: at the end of the row, or at a sample that has not been met. */
static inline size_t look_up_samples(const uint16_t *pieces, const uint8_t *samples, size_t sample_size,
                                     size_t x, size_t width, uint16_t *indices)
{
#pragma GCC unroll 8
    for (; x < width; x++) {
        uint16_t piece = pieces[pixel_at(samples, x, sample_size)];
        if (piece == WS_NO_PIECE)
            break;
        indices[x] = piece;
    }
    return x;
}

static ws_status convert_samples(ws_image_pieces *map, const uint8_t *samples, uint32_t y, uint16_t *indices)
{
    size_t width = map->image->width;
    for (size_t x = 0;;) {
        x = map->pixel_size == 1 ? look_up_samples(map->sample_pieces, samples, 1, x, width, indices)
                                 : look_up_samples(map->sample_pieces, samples, 2, x, width, indices);
        if (x == width)
            return WS_OK;
        uint64_t sample = pixel_at(samples, x, map->pixel_size);
        WS_TRY(learn_pixel(map, sample, (uint32_t)x, y, &map->sample_pieces[sample]));
    }
}

static ws_status convert_pixels(ws_image_pieces *map, const uint8_t *samples, uint32_t y, uint16_t *indices)
{
    for (uint32_t x = 0; x < map->image->width; x++) {
        uint64_t pixel = pixel_at(samples, x, map->pixel_size);
        ws_memo *memo = ws__palette_memo(map->palette, pixel);
        if (!ws__memo_holds(memo, pixel)) {
            *memo = (ws_memo){.key = pixel, .used = true};
            WS_TRY(learn_pixel(map, pixel, x, y, &memo->piece));
        }
        indices[x] = memo->piece;
    }
    return WS_OK;
}

ws_status ws__image_pieces_row(ws_image_pieces *map, uint32_t y, uint16_t *indices)
{
    const uint8_t *samples;
    WS_TRY(map->image->read_row(map->image->context, y, &samples));
    return map->sample_pieces ? convert_samples(map, samples, y, indices)
                              : convert_pixels(map, samples, y, indices);
}

bool ws__legend_names_pixels(const ws_rules *rules)
{
    for (size_t i = 0; i < rules->legend.count; i++) {
        const char *symbol = rules->legend.items[i].symbol;
        uint32_t colour;
        if (ws__is_digit(symbol[0]) || ws__parse_colour(symbol, &colour))
            return true;
    }
    return false;
}

/* Optimisers turn grey images into indexed ones, which must not change what a number means. */
static bool has_coloured_palette(const ws_image *image)
{
    for (uint32_t i = 0; image->indexed && i <= image->max_sample; i++)
        if (image->colours[i][0] != image->colours[i][1] || image->colours[i][1] != image->colours[i][2])
            return true;
    return false;
}

ws_status ws__image_pieces_open(const ws_image *image, ws_palette *palette, ws_image_pieces **pieces)
{
    size_t count = image->channels == 1 ? (size_t)1 << (8 * image->sample_size) : 0;
    uint16_t *sample_pieces = WS_RESERVE(palette->arena, uint16_t, count);
    *pieces = WS_NEW(palette->arena, ws_image_pieces, 1);
    if (!*pieces || !sample_pieces)
        return WS_OUT_OF_MEMORY(image->source->error);
    for (size_t i = 0; i < count; i++)
        sample_pieces[i] = WS_NO_PIECE;
    **pieces = (ws_image_pieces){.image = image,
                                 .palette = palette,
                                 .pixel_size = image->channels * image->sample_size,
                                 .numbers_are_indices = has_coloured_palette(image),
                                 .sample_pieces = count ? sample_pieces : NULL};
    return WS_OK;
}

static ws_status open_map(ws_source *source, const ws_image *image, ws_palette *palette,
                          ws_image_pieces **map)
{
    source->header.defaults_json = defaults;
    WS_TRY(ws__palette_open(palette, source, source->name, &source->arena));
    WS_TRY(ws__image_pieces_open(image, palette, map));
    (*map)->is_mask = !source->reading->invents_modules && !ws__legend_names_pixels(&palette->rules);
    return WS_OK;
}

static ws_status read_row(void *context, ws_map_row *row)
{
    return ws__image_pieces_row(context, row->number, row->indices);
}

ws_status ws__image_read(ws_source *source, const ws_image *image)
{
    ws_palette palette;
    ws_image_pieces *map;
    WS_TRY(open_map(source, image, &palette, &map));
    source->tiles_total = (uint64_t)image->width * image->height;
    WS_TRY(ws__source_begin(source));
    ws_map_rows rows = {
        .id = source->name, .width = image->width, .height = image->height, .read = read_row, .context = map};
    return ws__cut_map(source, &palette, &rows);
}

typedef struct colour_census {
    uint64_t pixels[SCREENED_COLOURS];
    size_t count, known, unknown;
} colour_census;

static void count_pixel(const ws_image_pieces *map, colour_census *census, uint64_t pixel)
{
    for (size_t i = 0; i < census->count; i++)
        if (census->pixels[i] == pixel)
            return;
    census->pixels[census->count++] = pixel;
    pixel_names names = name_pixel(map, pixel);
    if (!names.transparent)
        ++*(entry_of(map, &names) ? &census->known : &census->unknown);
}

ws_status ws__image_screen(ws_source *source, const ws_image *image, const char **reason)
{
    ws_palette palette;
    ws_image_pieces *map;
    colour_census census = {0};
    WS_TRY(open_map(source, image, &palette, &map));
    for (uint32_t y = 0; y < image->height && (uint64_t)y * image->width < SCREENED_PIXELS; y++) {
        const uint8_t *samples;
        WS_TRY(image->read_row(image->context, y, &samples));
        for (uint32_t x = 0; x < image->width && census.count < SCREENED_COLOURS; x++)
            count_pixel(map, &census, pixel_at(samples, x, map->pixel_size));
    }
    if (census.unknown > census.known)
        *reason = "most of its colours are not in the legend";
    return WS_OK;
}
