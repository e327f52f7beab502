/* PNG images. libpng fails by longjmp, so each call that can fail sits in a function that holds nothing else.
 */
#include "partition/import/image.h"
#include "partition/text/input.h"

#include <inttypes.h>
#include <png.h>
#include <string.h>

enum {
    MAX_WIDTH = 1 << 20,             /* libpng holds two rows of up to 8 bytes a pixel */
    MAX_INTERLACED_BYTES = 64 << 20, /* such an image has no finished row until the last pass */
    MAX_DEFLATE_RATIO = 1032
};

typedef struct png_file {
    ws_input input;
    ws_image image;
    png_structp png;
    png_infop info;
    char failure[128];
    bool out_of_memory;
    int passes;
    size_t row_size;
    uint8_t *rows; /* one, or all of an interlaced image */
} png_file;

static void on_error(png_structp png, png_const_charp message)
{
    png_file *file = png_get_error_ptr(png);
    snprintf(file->failure, sizeof file->failure, "%s", message);
    png_longjmp(png, 1);
}

/* libpng would print these. They concern chunks, such as colour profiles, that change no sample. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    png_file *file = png_get_mem_ptr(png);
    void *memory = malloc(size);
    file->out_of_memory |= !memory;
    return memory;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    png_file *file = png_get_io_ptr(png);
    if (ws__input_read(&file->input, bytes, size) != size)
        png_error(png, "the file is truncated");
}

static ws_status decoding_failure(const png_file *file)
{
    ws_error *error = file->image.source->error;
    if (file->out_of_memory)
        return WS_OUT_OF_MEMORY(error);
    return WS_FAIL(error, WS_BAD_INPUT,
                   "%s: cannot decode it as PNG at byte %" PRIu64 ": %s; export or copy it again",
                   file->input.path, file->input.size - ws__input_remaining(&file->input), file->failure);
}

static ws_status decode_header(png_file *file)
{
    if (setjmp(png_jmpbuf(file->png)))
        return decoding_failure(file);
    png_set_read_fn(file->png, file, read_bytes);
    png_set_user_limits(file->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(file->png, PNG_HANDLE_CHUNK_NEVER, NULL,
                                -1); /* all but those of the pixels */
    png_read_info(file->png, file->info);
    return WS_OK;
}

static ws_status prepare_rows(png_file *file)
{
    if (setjmp(png_jmpbuf(file->png)))
        return decoding_failure(file);
    png_set_packing(file->png);
    file->passes = png_set_interlace_handling(file->png);
    png_read_update_info(file->png, file->info);
    return WS_OK;
}

static ws_status decode_row(png_file *file, uint8_t *row)
{
    if (setjmp(png_jmpbuf(file->png)))
        return decoding_failure(file);
    png_read_row(file->png, row, NULL);
    return WS_OK;
}

static ws_status decode_end(void *context)
{
    png_file *file = context;
    if (setjmp(png_jmpbuf(file->png)))
        return decoding_failure(file);
    png_read_end(file->png, NULL);
    return WS_OK;
}

static void describe_palette(png_file *file, const png_byte *alphas, int alpha_count)
{
    png_colorp colours = NULL;
    int count = 0;
    png_get_PLTE(file->png, file->info, &colours, &count);
    for (int i = 0; i < count; i++) {
        uint8_t rgba[4] = {colours[i].red, colours[i].green, colours[i].blue,
                           i < alpha_count ? alphas[i] : 255};
        memcpy(file->image.colours[i], rgba, sizeof rgba);
    }
    file->image.indexed = true;
    file->image.max_sample = (uint32_t)WS_MAX(count, 1) - 1;
}

static void describe_image(png_file *file)
{
    ws_image *image = &file->image;
    png_bytep alphas = NULL;
    png_color_16p clear = NULL;
    int alpha_count = 0, depth = png_get_bit_depth(file->png, file->info);
    image->width = png_get_image_width(file->png, file->info);
    image->height = png_get_image_height(file->png, file->info);
    image->channels = png_get_channels(file->png, file->info);
    image->sample_size = depth == 16 ? 2 : 1;
    image->max_sample = (1U << depth) - 1;
    file->row_size = (size_t)image->width * image->channels * image->sample_size;
    if (png_get_interlace_type(file->png, file->info) != PNG_INTERLACE_NONE)
        image->held_bytes = file->row_size * image->height;
    png_get_tRNS(file->png, file->info, &alphas, &alpha_count, &clear);
    if (png_get_color_type(file->png, file->info) == PNG_COLOR_TYPE_PALETTE) {
        describe_palette(file, alphas, alpha_count);
    } else if (clear) {
        image->has_clear_colour = true;
        image->clear_colour[0] = image->channels == 1 ? clear->gray : clear->red;
        image->clear_colour[1] = clear->green;
        image->clear_colour[2] = clear->blue;
    }
}

static ws_status check_size(const png_file *file)
{
    const ws_image *image = &file->image;
    const char *cause = NULL;
    bool interlaced = png_get_interlace_type(file->png, file->info) != PNG_INTERLACE_NONE;
    if (image->width > MAX_WIDTH)
        cause = "wider than the limit of 1,048,576 for PNG; save it as PGM";
    else if ((uint64_t)png_get_rowbytes(file->png, file->info) * image->height / MAX_DEFLATE_RATIO >
             file->input.size)
        cause = "more than a file of its size can hold; it is truncated or damaged";
    else if (interlaced && (uint64_t)file->row_size * image->height > MAX_INTERLACED_BYTES)
        cause = "over the limit of 64 MiB for an interlaced image; save it without interlacing";
    if (!cause)
        return WS_OK;
    return WS_FAIL(image->source->error, WS_BAD_INPUT, "%s: its header gives %u x %u pixels, which is %s",
                   file->input.path, image->width, image->height, cause);
}

static ws_status start_rows(png_file *file)
{
    WS_TRY(prepare_rows(file));
    file->rows = calloc(file->passes > 1 ? file->image.height : 1, file->row_size);
    if (!file->rows)
        return WS_OUT_OF_MEMORY(file->image.source->error);
    for (int pass = 0; file->passes > 1 && pass < file->passes; pass++)
        for (uint32_t y = 0; y < file->image.height; y++)
            WS_TRY(decode_row(file, file->rows + y * file->row_size));
    return WS_OK;
}

static ws_status read_row(void *context, uint32_t y, const uint8_t **samples)
{
    png_file *file = context;
    if (!file->rows)
        WS_TRY(start_rows(file));
    *samples = file->passes > 1 ? file->rows + y * file->row_size : file->rows;
    return file->passes > 1 ? WS_OK : decode_row(file, file->rows);
}

static ws_status close_file(void *context, ws_status status)
{
    png_file *file = context;
    png_destroy_read_struct(&file->png, &file->info, NULL);
    status = ws__input_close(&file->input, status, file->image.source->error);
    free(file->rows);
    free(file);
    return status;
}

ws_status ws__open_png(const ws_source *source, const char *path, ws_image **image)
{
    png_file *file = calloc(1, sizeof *file);
    if (!file)
        return WS_OUT_OF_MEMORY(source->error);
    file->image = (ws_image){.source = source,
                             .path = path,
                             .read_row = read_row,
                             .finish = decode_end,
                             .close = close_file,
                             .context = file};
    *image = &file->image;
    WS_TRY(ws__input_open_binary(&file->input, path, source->error));
    file->png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, file, on_error, on_warning, file, allocate, NULL);
    file->info = png_create_info_struct(file->png);
    if (!file->info)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(decode_header(file));
    describe_image(file);
    return check_size(file);
}
