#include "tests/partition/memory_sink.h"

#include <png.h>
#include <sys/stat.h>

enum {
    GREY = PNG_COLOR_TYPE_GRAY,
    GREY_ALPHA = PNG_COLOR_TYPE_GRAY_ALPHA,
    INDEXED = PNG_COLOR_TYPE_PALETTE,
    RGB = PNG_COLOR_TYPE_RGB,
    RGBA = PNG_COLOR_TYPE_RGB_ALPHA
};

/* Three pixels a row, and every row alike. An indexed image has red, white and a transparent entry. */
typedef struct sample_image {
    int type, depth;
    const char *row;
    const char *legend;
    const char *tiles;
    bool clear_black;
} sample_image;

static void write_png(const char *path, const sample_image *image, int interlace)
{
    static const png_color colours[] = {{255, 0, 0}, {255, 255, 255}, {9, 9, 9}};
    png_bytep rows[] = {(png_bytep)image->row, (png_bytep)image->row, (png_bytep)image->row};
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 3, 3, image->depth, image->type, interlace, 0, 0);
    if (image->type == INDEXED) {
        png_set_PLTE(png, info, colours, 3);
        png_set_tRNS(png, info, (png_byte[]){255, 1, 0}, 3, NULL);
    } else if (image->clear_black) {
        png_set_tRNS(png, info, NULL, 1, &(png_color_16){0});
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    ck_assert_int_eq(fclose(file), 0);
}

static const sample_image images[] = {
    {GREY, 8, "\xFF\0\xFF", "", "fwf", false},
    {GREY, 1, "\xA0", "'.': 'floor'", "fwf", false},
    {GREY, 1, "\xA0", "'0': 'floor', '255': 'wall'", "wfw", false},
    {GREY, 2, "\x18", "'0': 'floor', '1': 'wall', '#aaaaaa': 'wall'", "fww", false},
    {GREY, 8, "\xFF\0\xFF", "", "f f", true},
    {GREY, 16, "\xFF\xFF\0\0\xFF\xFF", "", "fwf", false},
    {GREY, 16, "\1\0\1\1\1\0", "'256': 'floor', '257': 'wall'", "fwf", false},
    {GREY_ALPHA, 8, "\0\xFF\7\0\xFF\1", "", "w f", false},
    {INDEXED, 8, "\0\2\1", "'#FF0000': 'wall', '#ffffff': 'floor'", "w f", false},
    {INDEXED, 2, "\x24", "'0': 'wall', '1': 'floor', 'transparent': 'wall'", "wwf", false},
    {RGB, 8, "\xFF\xFF\xFF\0\0\0\0\0\0", "", "fww", false},
    {RGB, 8, "\x3A\x7D\x2C\0\0\0\5\5\5", "'#3a7d2c': 'floor', '5': 'wall'", "f w", true},
    {RGBA, 8, "\1\2\3\xFF\1\2\3\0\1\2\3\x80", "'#010203': 'floor'", "f f", false},
    {RGBA, 16, "\1\1\2\2\3\3\0\1\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF",
     "'#010203': 'floor', '255': 'wall'", "f w", false},
};

START_TEST(reads_every_colour_type)
{
    const sample_image *image = &images[_i / 2];
    write_png("a.png", image, _i % 2 ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE);
    use_rules(ws__arena_format(&sink.arena, "{'legend': {%s}}", image->legend));
    import_ok("a.png");
    ck_assert_str_eq(picture_of(0),
                     ws__arena_format(&sink.arena, "%s/%s/%s", image->tiles, image->tiles, image->tiles));
}
END_TEST

START_TEST(names_an_unknown_colour)
{
    write_png("a.png", &(sample_image){.type = RGB, .depth = 8, .row = "\0\0\0\0\0\0\x3A\x7D\x2C"}, 0);
    use_rules("{'legend': {'#000000': 'wall'}}");
    assert_refused("a.png", "a.png: pixel (2, 0): the colour \"#3a7d2c\" is not in the legend");
}
END_TEST

START_TEST(refuses_every_truncation_and_a_flipped_bit)
{
    size_t size;
    write_png("whole.png", &images[0], _i);
    char *bytes = read_file("whole.png", &size);
    for (size_t cut = 1; cut < size; cut++) {
        write_bytes("a.png", bytes, cut);
        assert_refused("a.png", "truncated");
    }
    bytes[size - 22] ^= 1;
    write_bytes("a.png", bytes, size);
    assert_refused("a.png", "a.png: ");
    free(bytes);
}
END_TEST

/* A header, and `size` bytes where the pixels would be. */
static void write_claim(uint32_t width, uint32_t height, int interlace, size_t size)
{
    FILE *file = fopen("a.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, width, height, 8, GREY, interlace, 0, 0);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", WS_NEW(&sink.arena, png_byte, size), size);
    png_destroy_write_struct(&png, &info);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(refuses_huge_sizes_at_once)
{
    write_claim(1000000, 1000000, PNG_INTERLACE_NONE, 10);
    assert_refused("a.png", "1000000 x 1000000 pixels, which is more than a file of its size can hold");
    write_claim(2000000, 1, PNG_INTERLACE_NONE, 10000);
    assert_refused("a.png", "wider than the limit of 1,048,576");
    write_claim(10000, 10000, PNG_INTERLACE_ADAM7, 200000);
    assert_refused("a.png", "save it without interlacing");
}
END_TEST

START_TEST(a_folder_passes_over_pictures_but_not_maps_with_a_stray_colour)
{
    ck_assert_int_eq(mkdir("w", 0700), 0);
    write_png("w/mask.png", &images[0], 0);
    write_png("w/tileset.png", &(sample_image){.type = RGB, .depth = 8, .row = "\0\0\0\1\2\3\4\5\6"}, 0);
    import_ok("w");
    ck_assert_uint_eq(sink.maps.count, 1);
    assert_contains(sink.warnings, "w/tileset.png: passed over");
    write_png("w/smudged.png", &(sample_image){.type = GREY, .depth = 8, .row = "\0\xFF\xFE"}, 0);
    assert_refused("w", "w/smudged.png: pixel (2, 0)");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("png");
    TCase *tests = sink_case(suite, "png");
    tcase_add_loop_test(tests, reads_every_colour_type, 0, 2 * WS_COUNT_OF(images));
    tcase_add_test(tests, names_an_unknown_colour);
    tcase_add_loop_test(tests, refuses_every_truncation_and_a_flipped_bit, 0, 2);
    tcase_add_test(tests, refuses_huge_sizes_at_once);
    tcase_add_test(tests, a_folder_passes_over_pictures_but_not_maps_with_a_stray_colour);
    return suite;
}
