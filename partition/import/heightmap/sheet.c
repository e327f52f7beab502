#include "partition/import/heightmap/sheet.h"

#include "partition/import/heightmap/heightmap.h"

ws_status ws__sheet_open(const ws_source *source, const char *path, const ws_heightmap_settings *settings,
                         ws_image **image)
{
    ws_image_opener open = NULL;
    *image = NULL;
    WS_TRY(ws__image_opener(path, &open, source->error));
    return open ? open(source, path, image) : ws__open_raw(source, path, settings, image);
}

uint32_t ws__sheet_range(const ws_image *image)
{
    return image->indexed ? 256 : image->max_sample + 1;
}

static void widen_greys(const ws_image *image, const uint8_t *restrict bytes, int32_t *restrict samples)
{
    size_t width = image->width;
    if (image->sample_size == 1)
        for (size_t x = 0; x < width; x++)
            samples[x] = bytes[x];
    else if (image->little_endian)
        for (size_t x = 0; x < width; x++)
            samples[x] = bytes[2 * x + 1] << 8 | bytes[2 * x];
    else
        for (size_t x = 0; x < width; x++)
            samples[x] = bytes[2 * x] << 8 | bytes[2 * x + 1];
}

static ws_status check_range(const ws_image *image, uint32_t y, const int32_t *samples)
{
    for (uint32_t x = 0; x < image->width; x++)
        if ((uint32_t)samples[x] > image->max_sample)
            return WS_FAIL(
                image->source->error, WS_BAD_INPUT,
                "%s: pixel (%u, %u): the value %d is above the image's largest, %u; export it again",
                image->path, x, y, samples[x], image->max_sample);
    return WS_OK;
}

static ws_status convert_pixel(const ws_image *image, const uint8_t *bytes, uint32_t x, uint32_t y,
                               int32_t *sample)
{
    uint32_t parts[4] = {0};
    for (size_t i = 0; i < (size_t)image->channels * image->sample_size; i++)
        parts[i / image->sample_size] = parts[i / image->sample_size] << 8 | bytes[i];
    bool clear = ws__pixel_is_clear(image, parts);
    for (uint32_t i = 3; image->indexed && i-- > 0;)
        parts[i] = image->colours[parts[0]][i];
    if (!clear && (image->indexed || image->channels > 2) && (parts[0] != parts[1] || parts[1] != parts[2]))
        return WS_FAIL(
            image->source->error, WS_BAD_INPUT,
            "%s: pixel (%u, %u) is coloured, but a heightmap is grey; export it as 16-bit greyscale",
            image->path, x, y);
    *sample = clear ? WS_NO_SAMPLE : (int32_t)parts[0];
    return WS_OK;
}

ws_status ws__sheet_row(const ws_image *image, uint32_t y, int32_t *samples)
{
    const uint8_t *bytes;
    WS_TRY(image->read_row(image->context, y, &bytes));
    if (image->channels == 1 && !image->indexed && !image->has_clear_colour) {
        widen_greys(image, bytes, samples);
        if (image->max_sample != (1U << 8 * image->sample_size) - 1)
            WS_TRY(check_range(image, y, samples));
    } else {
        for (uint32_t x = 0; x < image->width; x++)
            WS_TRY(convert_pixel(image, bytes + (size_t)x * image->channels * image->sample_size, x, y,
                                 &samples[x]));
    }
    return y + 1 == image->height && image->finish ? image->finish(image->context) : WS_OK;
}
