/* The rasteriser and the agent's footing against naive ones, and what assimp gives for the shared meshes. */
#include "partition/import/mesh/footing.h"
#include "partition/import/mesh/load.h"
#include "partition/import/mesh/raster.h"
#include "partition/text/json.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    SIDE = 16,
    TALL = 64, /* all heights lie within this of 0 */
    MOST_TRIANGLES = 40,
    MOST_CORNERS = 16
};

static ws_error error;

typedef struct polygon {
    double corners[MOST_CORNERS][3];
    int count;
} polygon;

/* Keeps the part where `sign` times the coordinate is at least `sign` times the limit. */
static polygon clipped(const polygon *whole, int axis, double limit, double sign)
{
    polygon part = {.count = 0};
    for (int i = 0; i < whole->count; i++) {
        const double *from = whole->corners[i], *to = whole->corners[(i + 1) % whole->count];
        double before = sign * (from[axis] - limit), after = sign * (to[axis] - limit);
        if (before >= 0)
            memcpy(part.corners[part.count++], from, sizeof part.corners[0]);
        if ((before >= 0) == (after >= 0))
            continue;
        for (int k = 0; k < 3; k++)
            part.corners[part.count][k] = from[k] + (to[k] - from[k]) * before / (before - after);
        part.count++;
    }
    return part;
}

typedef struct voxel {
    bool solid, ends_floor;
} voxel;

static void paint_column(const ws_triangle *triangle, int32_t x, int32_t y, voxel column[2 * TALL])
{
    polygon part = {.count = 3};
    for (int i = 0; i < 3; i++) {
        part.corners[i][0] = (double)triangle->x[i] / WS_GRAINS;
        part.corners[i][1] = (double)triangle->y[i] / WS_GRAINS;
        part.corners[i][2] = (double)triangle->z[i] / WS_GRAINS;
    }
    for (int axis = 0; axis < 2; axis++) {
        part = clipped(&part, axis, (axis ? y : x) + 1e-10, 1);
        part = clipped(&part, axis, (axis ? y : x) + 1 - 1e-10, -1);
    }
    double low = TALL, high = -TALL;
    for (int i = 0; i < part.count; i++) {
        low = fmin(low, part.corners[i][2]);
        high = fmax(high, part.corners[i][2]);
    }
    if (!part.count)
        return;
    int top = (int)ceil(high - 1e-6), bottom = (int)floor(low + 1e-6);
    for (int z = WS_MIN(bottom, top - 1); z < top; z++)
        column[TALL + z].solid = true;
    column[TALL + top - 1].ends_floor |= (triangle->flags & WS_TRIANGLE_WALKABLE) != 0;
}

static bool column_agrees(const voxel column[2 * TALL], int32_t step, const ws_solid *span,
                          const ws_solid *end)
{
    for (int bottom = 0, top; bottom < 2 * TALL; bottom = top + 1) {
        int floor = -TALL;
        for (top = bottom; top < 2 * TALL && column[top].solid; top++)
            floor = column[top].ends_floor ? top + 1 : floor;
        if (top == bottom)
            continue;
        if (span == end || span->bottom != bottom - TALL || span->top != top - TALL ||
            span->walkable != (top - floor <= step))
            return false;
        span++;
    }
    return span == end;
}

/* Odd grains keep corners off the lines between tiles, where a face may lie in either. */
static ws_triangle random_triangle(test_random *random, int32_t x, int32_t y)
{
    ws_triangle made = {.module = (uint16_t)random_between(random, 0, 2),
                        .flags = random_chance(random, 50) ? WS_TRIANGLE_WALKABLE : 0};
    int32_t size = WS_GRAINS * (random_chance(random, 30) ? 2 * SIDE : 2),
            rise = random_between(random, 0, 12);
    ws_point middle = {(x + random_between(random, 0, SIDE)) * WS_GRAINS,
                       (y + random_between(random, 0, SIDE)) * WS_GRAINS,
                       random_between(random, -40, 40) * WS_GRAINS};
    for (int i = 0; i < 3; i++) {
        made.x[i] = (middle.x + random_between(random, -size, size)) | 1;
        made.y[i] = (middle.y + random_between(random, -size, size)) | 1;
        made.z[i] = middle.z + random_between(random, 0, rise * WS_GRAINS);
    }
    if (random_chance(random, 25)) { /* upright */
        made.x[2] = made.x[1];
        made.y[2] = made.y[1];
    }
    return made;
}

START_TEST(spans_are_those_of_clipping_each_triangle_to_each_tile)
{
    test_random random = {(uint64_t)_i + 1};
    ws_arena arena = {0};
    ws_triangle triangles[MOST_TRIANGLES];
    ws_solids solids = {
        .x = random_between(&random, -40, 20), .y = random_between(&random, -40, 20), .side = SIDE};
    int32_t step = random_between(&random, 0, 4);
    for (size_t i = 0; i < MOST_TRIANGLES; i++)
        triangles[i] = random_triangle(&random, solids.x, solids.y);
    assert_ok(ws__rasterise(triangles, MOST_TRIANGLES, step, &arena, &solids, &error));
    ck_assert_uint_gt(solids.firsts[(size_t)SIDE * SIDE], 0);
    for (int tile = 0; tile < SIDE * SIDE; tile++) {
        voxel column[2 * TALL] = {0};
        for (size_t i = 0; i < MOST_TRIANGLES; i++)
            paint_column(&triangles[i], solids.x + tile % SIDE, solids.y + tile / SIDE, column);
        if (!column_agrees(column, step, solids.spans + solids.firsts[tile],
                           solids.spans + solids.firsts[tile + 1]))
            ck_abort_msg("seed %d: tile %d differs", _i, tile);
    }
    ws__arena_free(&arena);
}
END_TEST

/* Two level triangles over a box of tiles. */
static void lay_floor(ws_triangle halves[2], ws_box box, int32_t z)
{
    int32_t left = box.x0 * WS_GRAINS, right = (box.x1 + 1) * WS_GRAINS;
    int32_t near = box.y0 * WS_GRAINS, far = (box.y1 + 1) * WS_GRAINS;
    z *= WS_GRAINS;
    halves[0] = (ws_triangle){{left, left, right}, {near, far, far}, {z, z, z}, 0, WS_TRIANGLE_WALKABLE};
    halves[1] = (ws_triangle){{left, right, right}, {near, far, near}, {z, z, z}, 0, WS_TRIANGLE_WALKABLE};
}

static ws_box random_box(test_random *random)
{
    int32_t x = random_between(random, -2 * SIDE, SIDE), y = random_between(random, -2 * SIDE, SIDE);
    return (ws_box){x, y, x + random_between(random, 0, 2 * SIDE), y + random_between(random, 0, 2 * SIDE)};
}

START_TEST(a_square_is_the_same_alone_as_in_a_larger_one_whatever_the_order_of_triangles)
{
    test_random random = {(uint64_t)_i + 1};
    ws_arena arena = {0};
    ws_mesh_grid grid = {.radius = _i % 5,
                         .height = random_between(&random, 0, 10),
                         .step_up = random_between(&random, 0, 4),
                         .max_drop = random_between(&random, 0, 8)};
    ws_triangle triangles[MOST_TRIANGLES], own[MOST_TRIANGLES];
    lay_floor(triangles, (ws_box){-SIDE, -SIDE, SIDE, SIDE}, 0);
    for (size_t i = 2; i < MOST_TRIANGLES; i += 2) {
        lay_floor(&triangles[i], random_box(&random), random_between(&random, -12, 24));
        triangles[i] =
            random_chance(&random, 50) ? random_triangle(&random, -SIDE / 2, -SIDE / 2) : triangles[i];
    }
    ws_columns whole = {0}, part = {0};
    assert_ok(ws__mesh_columns(&grid, triangles, MOST_TRIANGLES, (ws_box){-SIDE, -SIDE, SIDE - 1, SIDE - 1},
                               &arena, &whole, &error));
    for (int32_t tile = 0; tile < 4 * SIDE * SIDE; tile += 3) {
        int32_t x = tile % (2 * SIDE) - SIDE, y = tile / (2 * SIDE) - SIDE;
        size_t count = 0;
        for (size_t i = MOST_TRIANGLES; i-- > 0;)
            if (ws__triangle_meets(&triangles[i],
                                   ws__box_widened((ws_box){x, y, x, y}, ws__footing_halo(&grid))))
                own[count++] = triangles[i];
        if (ws__mesh_columns(&grid, own, count, (ws_box){x, y, x, y}, &arena, &part, &error) != WS_OK ||
            part.firsts[1] != whole.firsts[tile + 1] - whole.firsts[tile] ||
            memcmp(part.spans, whole.spans + whole.firsts[tile], part.firsts[1] * sizeof *part.spans) != 0)
            ck_abort_msg("seed %d: (%d, %d) differs", _i, x, y);
    }
    ws__arena_free(&arena);
}
END_TEST

static bool is_floor(const ws_box floors[4], int32_t x, int32_t y)
{
    for (int i = 0; i < 4; i++)
        if (ws__box_holds(floors[i], x, y))
            return true;
    return false;
}

/* A ledge is a tile beside the void, and the edge is what lies beside that. Steps count 2, or 3 diagonally.
 */
static bool is_clear_of_edges(const ws_box floors[4], int32_t x, int32_t y, int32_t radius)
{
    for (int32_t dy = -radius; dy <= radius; dy++) {
        for (int32_t dx = -radius; dx <= radius; dx++) {
            if (abs(dx) + abs(dy) + WS_MAX(abs(dx), abs(dy)) >= 2 * radius)
                continue;
            for (int32_t ky = -2; ky <= 2; ky++)
                for (int32_t kx = abs(ky) - 2; kx <= 2 - abs(ky); kx++)
                    if (!is_floor(floors, x + dx + kx, y + dy + ky))
                        return false;
        }
    }
    return true;
}

START_TEST(footing_on_a_level_floor_keeps_the_radius_from_its_edges)
{
    test_random random = {(uint64_t)_i + 1};
    ws_arena arena = {0};
    ws_mesh_grid grid = {.radius = _i % 4, .height = 10, .step_up = 4, .max_drop = 4};
    ws_box floors[4];
    ws_triangle triangles[8];
    for (size_t i = 0; i < 4; i++)
        lay_floor(&triangles[2 * i], floors[i] = random_box(&random), 3);
    ws_columns columns = {0};
    assert_ok(ws__mesh_columns(&grid, triangles, 8, (ws_box){-SIDE, -SIDE, SIDE - 1, SIDE - 1}, &arena,
                               &columns, &error));
    for (int32_t tile = 0; tile < 4 * SIDE * SIDE; tile++) {
        int32_t x = tile % (2 * SIDE) - SIDE, y = tile / (2 * SIDE) - SIDE;
        const ws_span *span = &columns.spans[columns.firsts[tile]];
        bool present = is_floor(floors, x, y);
        if (columns.firsts[tile + 1] - columns.firsts[tile] != present ||
            (present &&
             (span->top != 3 || ws__has_footing(span) != is_clear_of_edges(floors, x, y, grid.radius))))
            ck_abort_msg("seed %d: (%d, %d) differs", _i, x, y);
    }
    ws__arena_free(&arena);
}
END_TEST

typedef struct census {
    size_t triangles;
    double low[3], high[3];
} census;

static ws_status pass_record(void *context, const ws_mesh_record *record)
{
    (void)context;
    (void)record;
    return WS_OK;
}

static ws_status count_faces(void *context, const ws_face *faces, size_t count)
{
    census *found = context;
    found->triangles += count;
    for (size_t i = 0; i < 9 * count; i++) {
        double value = faces[i / 9].corners[i / 3 % 3][i % 3];
        found->low[i % 3] = fmin(found->low[i % 3], value);
        found->high[i % 3] = fmax(found->high[i % 3], value);
    }
    return WS_OK;
}

static const char *shared_file(ws_arena *arena, const char *name)
{
    const char *data = getenv("WORLDSCAN_DATA");
    return ws__arena_format(arena, "%s/mesh/%s", data ? data : TEST_SOURCE_DIR "/../shared/data", name);
}

static void assert_as_expected(const cJSON *expected, ws_arena *arena)
{
    census found = {0, {HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    assert_ok(ws__mesh_load(shared_file(arena, expected->string),
                            &(ws_mesh_visitor){&found, pass_record, count_faces}, NULL, arena,
                            &(ws_file_list){0}, &error));
    ck_assert_uint_eq(found.triangles, (size_t)ws__json_member(expected, "triangles")->valuedouble);
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(
            found.low[i], cJSON_GetArrayItem(ws__json_member(expected, "bounds_min"), i)->valuedouble, 0.001);
        ck_assert_double_eq_tol(found.high[i],
                                cJSON_GetArrayItem(ws__json_member(expected, "bounds_max"), i)->valuedouble,
                                0.001);
    }
}

START_TEST(shared_meshes_have_their_triangles_and_bounds)
{
    ws_arena arena = {0};
    ws_json json = {.file = shared_file(&arena, "expected.json"), .error = &error};
    if (access(json.file, R_OK) == 0) {
        int meshes = 0;
        assert_ok(ws__json_load(&json));
        for (const cJSON *expected = json.root->child; expected; expected = expected->next) {
            if (ws__json_member(expected, "triangles")) {
                assert_as_expected(expected, &arena);
                meshes++;
            }
        }
        ck_assert_int_eq(meshes, 7);
    } else {
        printf("skipped: there is no %s\n", json.file);
    }
    cJSON_Delete(json.root);
    ws__arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("mesh");
    TCase *spans = test_case(suite, "spans"), *files = test_case(suite, "files");
    int seeds = test_setting("WORLDSCAN_TEST_SEEDS", 20);
    tcase_add_loop_test(spans, spans_are_those_of_clipping_each_triangle_to_each_tile, 0, seeds);
    tcase_add_loop_test(spans, a_square_is_the_same_alone_as_in_a_larger_one_whatever_the_order_of_triangles,
                        0, seeds);
    tcase_add_loop_test(spans, footing_on_a_level_floor_keeps_the_radius_from_its_edges, 0, seeds);
    tcase_add_test(files, shared_meshes_have_their_triangles_and_bounds);
    return suite;
}
