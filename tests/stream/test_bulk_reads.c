/* Plots, squares, looks and landmarks against the naive audit. */
#include "tests/stream/worlds.h"

#include <stdio.h>
#include <string.h>

typedef struct reading {
    const ref_map_audit *audit;
    const ws_map_looks *looks;
    ws_plot_query query;
    bool judged;
    uint64_t count; /* of slabs, or of the tiles in squares */
    uint32_t side;
} reading;

static uint32_t verdicts_of(const ref_surface *surface)
{
    if (!surface->walkable)
        return 0;
    return (surface->reachable ? 0 : WS_SLAB_UNREACHABLE) | (surface->trapped ? WS_SLAB_TRAPPED : 0) |
           (surface->occluded ? WS_SLAB_OCCLUDED : 0);
}

/* The world joins touching spans of one module. */
static int joined_column(const ref_map *map, int64_t x, int64_t y, ref_span spans[REF_MAX_COLUMN])
{
    int count = ref_column(ref_tile_at(map, x, y), spans), kept = 0;
    for (int i = 0; i < count; i++) {
        ref_span *last = kept ? &spans[kept - 1] : NULL;
        if (last && last->top == spans[i].bottom && last->module == spans[i].module && !spans[i].endless)
            last->top = spans[i].top;
        else
            spans[kept++] = spans[i];
    }
    return kept;
}

static bool is_column(const reading *read, const ws_plot *plot, uint32_t column, int64_t x, int64_t y)
{
    ref_span spans[REF_MAX_COLUMN];
    int count = joined_column(read->audit->map, x, y, spans);
    const ws_slab *slab = &plot->slabs[plot->firsts[column]];
    bool same = plot->firsts[column + 1] - plot->firsts[column] == (uint32_t)count;
    const ref_surface *surface = ref_stack_at(read->audit, x, y).first;
    for (int i = 0; same && i < count; i++, slab++) {
        const ref_module *module = &read->audit->rules->modules[spans[i].module];
        uint32_t flags = (spans[i].bottom == REF_BOTTOMLESS ? WS_SLAB_BOTTOMLESS : 0) |
                         (spans[i].endless ? WS_SLAB_ENDLESS : 0);
        uint64_t depth = 0;
        if (ref_is_surface(spans, count, i)) {
            flags |= WS_SLAB_SURFACE | (surface->walkable ? WS_SLAB_WALKABLE : 0) |
                     (read->judged ? verdicts_of(surface) : 0);
            depth = read->judged && surface->walkable ? surface->depth : 0;
            surface++;
        }
        same = slab->bottom == spans[i].bottom && slab->top == spans[i].top && slab->flags == flags &&
               slab->occlusion_depth == depth &&
               slab->block_height == (spans[i].endless ? 0 : module->block_height) &&
               ref_same(read->looks->modules[slab->module]->id, module->id);
    }
    return same;
}

static bool is_favoured(const reading *read, int64_t x, int64_t y)
{
    ref_stack stack = ref_stack_at(read->audit, x, y);
    return read->judged && stack.first != stack.end && stack.end[-1].ceiling == REF_OPEN_SKY &&
           verdicts_of(&stack.end[-1]) & read->query.favoured;
}

static bool check_plot(void *context, const ws_plot *plot)
{
    reading *read = context;
    int64_t stride = plot->stride;
    ck_assert(plot->has_verdicts == read->judged && plot->has_depths == read->judged);
    for (uint32_t i = 0; i < plot->width * plot->height; i++) {
        int64_t left = plot->box.x0 + i % plot->width * stride, top = plot->box.y0 + i / plot->width * stride;
        bool has_favoured = false, is_one = false;
        for (int64_t y = top; y < top + stride; y++)
            for (int64_t x = left; x < left + stride; x++)
                if (is_favoured(read, x, y)) {
                    has_favoured = true;
                    is_one |= is_column(read, plot, i, x, y);
                }
        if (!(has_favoured ? is_one : is_column(read, plot, i, left + stride / 2, top + stride / 2)))
            ck_abort_msg("the block at %lld,%lld differs", (long long)left, (long long)top);
        read->count += plot->firsts[i + 1] > plot->firsts[i];
    }
    return true;
}

static uint64_t tiles_in(const ref_map *map, ws_box box)
{
    uint64_t tiles = 0;
    ref_span spans[REF_MAX_COLUMN];
    for (int64_t y = map->y0; y < (int64_t)map->y0 + map->height; y++)
        for (int64_t x = map->x0; x < (int64_t)map->x0 + map->width; x++)
            tiles += x >= box.x0 && x <= box.x1 && y >= box.y0 && y <= box.y1 &&
                     ref_column(ref_tile_at(map, x, y), spans);
    return tiles;
}

static bool check_square(void *context, const ws_square *square)
{
    reading *read = context;
    ws_box box = square->bounds;
    ws_square sums = {0};
    uint64_t reds = 0, surfaces = 0;
    for (size_t i = 0; i < read->audit->surface_count; i++) {
        const ref_surface *surface = &read->audit->surfaces[i];
        if (surface->at.x < box.x0 || surface->at.x > box.x1 || surface->at.y < box.y0 ||
            surface->at.y > box.y1)
            continue;
        for (uint32_t look = 0; look < read->looks->count; look++)
            if (ref_same(read->looks->modules[look]->id, surface->module->id))
                reds += read->looks->modules[look]->color[0];
        surfaces++;
        sums.walkable_tiles += surface->walkable;
        sums.unreachable_tiles += !!(verdicts_of(surface) & WS_SLAB_UNREACHABLE);
        sums.trapped_tiles += !!(verdicts_of(surface) & WS_SLAB_TRAPPED);
        sums.occluded_tiles += !!(verdicts_of(surface) & WS_SLAB_OCCLUDED);
        if (surface->walkable && surface->depth > sums.max_occlusion)
            sums.max_occlusion = surface->depth;
    }
    ck_assert_int_le((int64_t)box.x1 - box.x0 + 1, read->side);
    ck_assert_uint_eq(square->walkable_tiles, sums.walkable_tiles);
    ck_assert_uint_eq(square->unreachable_tiles, sums.unreachable_tiles);
    ck_assert_uint_eq(square->trapped_tiles, sums.trapped_tiles);
    ck_assert_uint_eq(square->occluded_tiles, sums.occluded_tiles);
    ck_assert_uint_eq(square->max_occlusion, sums.max_occlusion);
    if (surfaces)
        ck_assert_uint_eq(square->color[0], (2 * reds + surfaces) / (2 * surfaces));
    read->count += square->walkable_tiles;
    return true;
}

static void check_map(test_random *random, ws_snapshot *snapshot, const ref_map_audit *audit)
{
    ws_error error;
    const ws_map *map;
    reading read = {.audit = audit, .query = WS_PLOT_QUERY_INIT};
    ws_box everywhere = read.query.box;
    assert_ok(ws_snapshot_find_map(snapshot, audit->map->id, &map, &error));
    assert_ok(ws_snapshot_looks(snapshot, map, &read.looks, &error));
    for (int round = 0; round < 4; round++) {
        read.count = 0;
        read.judged = map->scanned && !read.query.shape_only;
        assert_ok(ws_snapshot_plots(snapshot, map, &read.query, check_plot, &read, &error));
        if (read.query.stride == 1)
            ck_assert_uint_eq(read.count, tiles_in(audit->map, read.query.box));
        read.query.box = ref_random_box(random, ref_random_point(random, audit->map, 4), 30);
        read.query.stride = 1U << random_between(random, 0, round + 1);
        read.query.favoured = (uint32_t)random_between(random, 0, 3) * WS_SLAB_UNREACHABLE;
        read.query.shape_only = random_chance(random, 20);
    }
    read.count = 0;
    read.side = ws_snapshot_info(snapshot)->cell_side << random_between(random, 0, 3);
    ws_status status = ws_snapshot_squares(snapshot, map, everywhere, read.side, check_square, &read, &error);
    ck_assert_int_eq(status, map->scanned ? WS_OK : WS_NOT_SCANNED);
    ck_assert_uint_eq(read.count, map->walkable_tiles);
}

START_TEST(plots_and_squares_agree_before_and_after_a_scan)
{
    test_random random = {(uint64_t)_i + 7000};
    ref_world *model = ref_random_world(&random);
    ref_audit *audit = ref_audit_new(model);
    ref_write_scenes(model, "scenes.json");
    ref_write_rules(model, "rules.json");
    ws_world *world = create_world(NULL);
    import_file(world, "scenes.json", "rules.json", cell_side_at(_i % CELL_SIDE_COUNT));
    check_each_map(world, model, audit, &random, check_map);
    scan_world(world, NULL);
    check_each_map(world, model, audit, &random, check_map);
    ws_world_close(world);
    ref_audit_free(audit);
    ref_world_free(model);
}
END_TEST

static bool note_verdicts(void *context, const ws_plot *plot)
{
    ((bool *)context)[plot->cell[0]] = plot->has_verdicts;
    return true;
}

START_TEST(only_a_changed_cell_loses_its_verdicts)
{
    ws_error error;
    ref_world *model = plain_model((ws_box){0, 0, 11, 3}, REF_FLOOR);
    put_tile(model, 0, 0, REF_WALL);
    ws_world *world = audited_world(model, 4);
    ws_edit_options edit = WS_EDIT_OPTIONS_INIT;
    edit.module = model->rules.modules[REF_WALL].id;
    edit.box = (ws_box){9, 1, 9, 1};
    assert_ok(ws_edit(world, &edit, NULL, &error));
    ws_snapshot *snapshot;
    bool known[3] = {false, false, true};
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_plots(snapshot, ws_snapshot_map(snapshot, 0), NULL, note_verdicts, known, &error));
    ck_assert(known[0] && known[1] && !known[2]);

    ws_plot_query query = WS_PLOT_QUERY_INIT;
    query.stride = 3;
    ck_assert_int_eq(
        ws_snapshot_plots(snapshot, ws_snapshot_map(snapshot, 0), &query, note_verdicts, known, &error),
        WS_BAD_INPUT);
    assert_contains(error.message, "power of two");
    ws_snapshot_close(snapshot);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

enum {
    LIST_SIZE = 256
};

static bool list_landmark(void *context, const ws_landmark *landmark)
{
    char *list = context;
    snprintf(list + strlen(list), LIST_SIZE - strlen(list), "%s>%s;", landmark->id,
             landmark->to_map ? landmark->to_map : landmark->kind);
    return true;
}

START_TEST(landmarks_are_listed_by_either_end_and_looks_keep_the_rules_colours)
{
    ws_error error;
    ws_snapshot *snapshot;
    const ws_map *map;
    ws_world *world = create_world(NULL);
    import_file(world, TEST_SOURCE_DIR "/examples/harbour.json", NULL, 8);
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_find_map(snapshot, "harbour", &map, &error));
    char list[LIST_SIZE] = "";
    assert_ok(ws_snapshot_landmarks(snapshot, map, &(ws_box){10, 8, 12, 13}, list_landmark, list, &error));
    ck_assert_str_eq(list, "fishmonger>npc;smugglers' hatch>harbour;");
    list[0] = 0;
    assert_ok(ws_snapshot_landmarks(snapshot, map, &(ws_box){1, 1, 10, 3}, list_landmark, list, &error));
    ck_assert_str_eq(list, "tavern stairs>cellar;");

    const ws_map_looks *looks;
    int seas = 0;
    assert_ok(ws_snapshot_looks(snapshot, map, &looks, &error));
    for (uint32_t i = 0; i < looks->count; i++)
        seas += ref_same(looks->modules[i]->id, "sea") && looks->modules[i]->has_own_color &&
                memcmp(looks->modules[i]->color, (uint8_t[]){58, 112, 168}, 3) == 0;
    ck_assert_int_eq(seas, 1);
    ws_snapshot_close(snapshot);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("bulk reads");
    TCase *tests = test_case(suite, "bulk reads");
    tcase_add_loop_test(tests, plots_and_squares_agree_before_and_after_a_scan, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 70));
    tcase_add_test(tests, only_a_changed_cell_loses_its_verdicts);
    tcase_add_test(tests, landmarks_are_listed_by_either_end_and_looks_keep_the_rules_colours);
    return suite;
}
