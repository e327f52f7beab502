#include "tools/picture/encode.h"

#include "tools/base/failure.h"

#include <png.h>
#include <stdlib.h>

enum {
    BAND_PIXELS = 1 << 20
};

typedef struct encoder {
    const encoding *job;
    png_structp png;
    png_infop info;
    uint32_t band_rows;
    uint32_t *pixels;
    uint8_t *row;
    bool output_failed;
} encoder;

static void give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void take_bytes(png_structp png, png_bytep bytes, size_t size)
{
    encoder *state = png_get_io_ptr(png);
    state->output_failed = !state->job->output(state->job->context, bytes, size);
    if (state->output_failed)
        png_longjmp(png, 1);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void write_row(const encoder *state, const uint32_t *pixels)
{
    uint8_t *next = state->row;
    for (uint32_t x = 0; x < state->job->width; x++) {
        *next++ = (uint8_t)(pixels[x] >> 16);
        *next++ = (uint8_t)(pixels[x] >> 8);
        *next++ = (uint8_t)pixels[x];
        if (state->job->has_alpha)
            *next++ = (uint8_t)(pixels[x] >> 24);
    }
    png_write_row(state->png, state->row);
}

static ws_status write_bands(encoder *state, ws_error *error)
{
    const encoding *job = state->job;
    png_set_write_fn(state->png, state, take_bytes, flush_nothing);
    png_set_IHDR(state->png, state->info, job->width, job->height, 8,
                 job->has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Flat colours pack best as they are. */
    png_set_filter(state->png, 0, PNG_FILTER_NONE);
    png_set_compression_level(state->png, job->has_alpha ? 3 : 6);
    png_write_info(state->png, state->info);
    for (int64_t top = 0; top < job->height; top += state->band_rows) {
        canvas band = {
            state->pixels, job->width, {0, top, job->width, lesser(top + state->band_rows, job->height)}};
        ws_status status = job->paint(job->painter, &band, error);
        if (status != WS_OK)
            return status;
        for (int64_t y = top; y < band.clip.bottom; y++)
            write_row(state, canvas_at(&band, 0, y));
    }
    png_write_end(state->png, NULL);
    return WS_OK;
}

/* libpng jumps only out of its own calls, so no painter is ever cut short. */
static ws_status write_guarded(encoder *state, ws_error *error)
{
    if (setjmp(png_jmpbuf(state->png)))
        return state->output_failed ? fail(error, WS_IO_FAILED, "the picture could not be written")
                                    : fail_for_memory(error);
    return write_bands(state, error);
}

ws_status encode_png(const encoding *job, ws_error *error)
{
    encoder state = {.job = job, .band_rows = (uint32_t)lesser(BAND_PIXELS / job->width, job->height)};
    state.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    state.info = png_create_info_struct(state.png);
    state.pixels = malloc((size_t)job->width * state.band_rows * sizeof *state.pixels);
    state.row = malloc((size_t)job->width * 4);
    ws_status status =
        state.info && state.pixels && state.row ? write_guarded(&state, error) : fail_for_memory(error);
    png_destroy_write_struct(&state.png, &state.info);
    free(state.pixels);
    free(state.row);
    return status;
}
