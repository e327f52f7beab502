/* Pictures of random worlds, which reach the ends of the ranges of coordinates and heights. */
#include "tests/stream/worlds.h"
#include "tools/picture/colours.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct image {
    uint8_t *bytes; /* the file, and after decode() its RGBA pixels */
    size_t size;
    uint32_t width, height;
} image;

static bool keep(void *context, const void *bytes, size_t size)
{
    image *file = context;
    uint8_t *grown = realloc(file->bytes, file->size + size + 1);
    if (!grown)
        return false;
    memcpy(grown + file->size, bytes, size);
    *file = (image){.bytes = grown, .size = file->size + size};
    return true;
}

static void decode(image *file)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_memory(&png, file->bytes, file->size));
    png.format = PNG_FORMAT_RGBA;
    size_t size = (size_t)png.width * png.height * 4;
    uint8_t *pixels = ref_allocate(size, 1);
    ck_assert(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    free(file->bytes);
    *file = (image){pixels, size, png.width, png.height};
}

/* Light and shade keep a hue, and the reference's ground has no strong one. */
static uint32_t verdict_in(const uint8_t *pixel)
{
    int red = pixel[0] - pixel[2], green = pixel[1] - pixel[2];
    return 3 * pixel[2] >= pixel[0] ? 0 : 2 * green < red ? COLOUR_UNREACHABLE : COLOUR_TRAPPED;
}

static void check_tile(test_random *random, ws_snapshot *snapshot, const ws_map *map,
                       const ref_map_audit *audit)
{
    ws_error error;
    const ref_surface *chosen =
        &audit->surfaces[random_between(random, 0, (int32_t)audit->surface_count - 1)];
    int32_t zoom = random_between(random, 0, PICTURE_MAX_ZOOM), tiles = PICTURE_TILE_SIDE >> zoom;
    picture_tile tile = {map,
                         zoom,
                         floor_div(chosen->at.x, tiles),
                         floor_div(chosen->at.y, tiles),
                         random_chance(random, 50) ? chosen->at.z : PICTURE_TOP,
                         OVERLAY_UNREACHABLE | OVERLAY_TRAPPED};
    image file = {0};
    assert_ok(picture_draw_tile(snapshot, &tile, keep, &file, &error));
    decode(&file);
    for (int64_t i = 0; i < (int64_t)tiles * tiles; i++) {
        int64_t x = tile.column * tiles + i % tiles, y = tile.row * tiles + i / tiles, half = (1 << zoom) / 2;
        const uint8_t *pixel =
            &file.bytes[4 * (((i / tiles << zoom) + half) * PICTURE_TILE_SIDE + (i % tiles << zoom) + half)];
        ref_stack stack = ref_stack_at(audit, x, y);
        const ref_surface *shown = NULL;
        for (const ref_surface *surface = stack.first; surface != stack.end; surface++)
            shown = surface->at.z <= tile.z ? surface : shown;
        uint32_t verdict = !shown || !shown->walkable ? 0
                           : !shown->reachable        ? COLOUR_UNREACHABLE
                           : shown->trapped           ? COLOUR_TRAPPED
                                                      : 0;
        bool is_dimmed = shown && shown->ceiling <= tile.z;
        if ((shown && pixel[3] != 255) || (!ref_tile_at(audit->map, x, y) && pixel[3]) ||
            (!is_dimmed && verdict_in(pixel) != verdict))
            ck_abort_msg("tile %lld,%lld is %d,%d,%d,%d, not %06x", (long long)x, (long long)y, pixel[0],
                         pixel[1], pixel[2], pixel[3], verdict);
    }
    free(file.bytes);
}

static void check_picture(test_random *random, ws_snapshot *snapshot, picture_request request)
{
    ws_error error;
    picture_outcome outcome;
    image file = {0};
    request.isometric = random_chance(random, 60);
    request.overlays = (uint32_t)random_between(random, 0, 2 * OVERLAY_LINKS - 1);
    request.size = (uint32_t)random_between(random, PICTURE_MIN_SIDE, 160);
    request.bare = random_chance(random, 80);
    assert_ok(picture_draw(snapshot, &request, keep, &file, &outcome, &error));
    decode(&file);
    ck_assert(file.width == outcome.width && file.height == outcome.height);
    if (request.bare && request.map)
        ck_assert(file.width <= request.size && file.height <= request.size);
    free(file.bytes);
}

START_TEST(tiles_show_the_naive_verdicts_and_pictures_keep_to_their_size)
{
    ws_error error;
    test_random random = {(uint64_t)_i + 9000};
    ref_world *model = ref_random_world(&random);
    ref_audit *audit = ref_audit_new(model);
    ws_world *world = audited_world(model, cell_side_at(_i % CELL_SIDE_COUNT));
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    const ws_map *map;
    assert_ok(ws_snapshot_find_map(snapshot, model->maps[0].id, &map, &error));
    check_tile(&random, snapshot, map, &audit->maps[0]);
    int32_t z = random_chance(&random, 50) ? audit->maps[0].surfaces[0].at.z : PICTURE_TOP;
    check_picture(&random, snapshot, (picture_request){.map = _i % 4 ? map : NULL, .z = z});
    if (audit->finding_count) {
        const ws_finding *finding =
            &audit->findings[random_between(&random, 0, (int32_t)audit->finding_count - 1)].finding;
        picture_request request;
        ws_status status = picture_frame_finding(snapshot, finding, &request, &error);
        ck_assert_int_eq(status, ref_find_map(model, finding->map) < 0 ? WS_BAD_INPUT : WS_OK);
        if (status == WS_OK)
            check_picture(&random, snapshot, request);
    }
    ws_snapshot_close(snapshot);
    ws_world_close(world);
    ref_audit_free(audit);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pictures");
    tcase_add_loop_test(test_case(suite, "random worlds"),
                        tiles_show_the_naive_verdicts_and_pictures_keep_to_their_size, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 42));
    return suite;
}
