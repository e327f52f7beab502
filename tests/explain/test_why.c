/* `why` and the kit report, against the naive audit. */
#include "partition/base/list.h"
#include "tests/stream/worlds.h"

typedef struct story {
    ws_arena arena;
    const char *kinds; /* a letter a step */
    const char *text;
    const char *map; /* that the way has come to */
    bool links_used[REF_MAX_PLACES];
    const ref_world *model;
    uint64_t columns;
} story;

static bool note_step(void *context, const ws_step *step)
{
    story *told = context;
    told->kinds = ws__arena_format(&told->arena, "%s%c", told->kinds, "SLKACTBH"[step->kind]);
    told->text = ws__arena_format(&told->arena, "%s%s\n", told->text, step->message);
    told->columns += step->kind == WS_STEP_HIDDEN;
    if (step->kind == WS_STEP_LINK || step->kind == WS_STEP_ARRIVE)
        ck_assert_str_eq(step->map, told->map);
    if (step->kind == WS_STEP_START || step->kind == WS_STEP_LINK)
        told->map = ws__arena_text(&told->arena, step->to_map ? step->to_map : step->map);
    for (int i = 0; told->model && step->kind == WS_STEP_LINK && i < told->model->link_count; i++)
        told->links_used[i] |= ref_same(told->model->links[i].id, step->name);
    return true;
}

static void ask(ws_world *world, const char *map_id, ws_point at, story *told)
{
    ws_error error;
    ws_snapshot *snapshot;
    const ws_map *map;
    told->kinds = told->text = told->map = "";
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_find_map(snapshot, map_id, &map, &error));
    assert_ok(ws_snapshot_why(snapshot, map, at, note_step, told, &error));
    ws_snapshot_close(snapshot);
}

/* With only the links that it names, the tile can still be reached. A key's own way is not part of it. */
static void assert_links_suffice(const story *told, int map, size_t tile)
{
    ref_world fewer = *told->model;
    fewer.link_count = 0;
    for (int i = 0; i < told->model->link_count; i++)
        if (told->links_used[i])
            fewer.links[fewer.link_count++] = told->model->links[i];
    ref_audit *audit = ref_audit_new(&fewer);
    ck_assert_msg(strchr(told->kinds, 'K') || audit->maps[map].surfaces[tile].reachable, "%s", told->text);
    ref_audit_free(audit);
}

static void check_tile(ws_world *world, const ref_audit *audit, int map, size_t tile)
{
    const ref_surface *surface = &audit->maps[map].surfaces[tile];
    const ref_map *model = audit->maps[map].map;
    story told = {.model = audit->world};
    ask(world, model->id, surface->at, &told);
    ck_assert_int_eq(told.kinds[0], !surface->region ? 'B' : surface->reachable ? 'S' : 'C');
    ck_assert_int_eq(strchr(told.kinds, 'A') != NULL, surface->reachable);
    ck_assert_int_eq(strchr(told.kinds, 'T') != NULL, surface->trapped);
    ck_assert_uint_eq(told.columns, WS_MIN(surface->depth, 32));
    if (surface->reachable)
        assert_links_suffice(&told, map, tile);
    ws__arena_free(&told.arena);
}

START_TEST(every_answer_fits_the_tiles_verdicts)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = ref_random_world(&random);
    ref_audit *audit = ref_audit_new(model);
    ws_world *world = audited_world(model, cell_side_at(random_between(&random, 2, 5)));
    for (int round = 0; round < 8; round++) {
        int map = random_between(&random, 0, model->map_count - 1);
        size_t tile = (size_t)random_between(&random, 0, (int32_t)audit->maps[map].surface_count - 1);
        while (round % 2 && tile > 0 && !audit->maps[map].surfaces[tile].reachable)
            tile--;
        while (round % 4 == 2 && tile > 0 && audit->maps[map].surfaces[tile].ceiling == REF_OPEN_SKY)
            tile--;
        check_tile(world, audit, map, tile);
    }
    ws_world_close(world);
    ref_audit_free(audit);
    ref_world_free(model);
}
END_TEST

static ws_world *keys_world(void)
{
    ws_world *world = create_world(NULL);
    import_file(world, TEST_SOURCE_DIR "/tests/cases/keys.json", NULL, 4);
    scan_world(world, NULL);
    return world;
}

START_TEST(the_way_names_its_keys_and_links)
{
    ws_world *world = keys_world();
    story told = {0};
    ask(world, "keep", (ws_point){6, 1, 0}, &told);
    ck_assert_str_eq(told.kinds, "SKA");
    assert_contains(told.text, "Get the key \"red\" from the item \"red key\" at (1, 0) of \"cellar\"");
    ask(world, "cellar", (ws_point){1, 0, 0}, &told);
    ck_assert_str_eq(told.kinds, "SLA");
    assert_contains(told.text, "Take the link \"stairs\" at (1, 1) of \"keep\" to (0, 0) of \"cellar\".");
    ask(world, "keep", (ws_point){9, 1, 0}, &told);
    assert_contains(told.text, "needs the key \"blue\"");
    ws__arena_free(&told.arena);
    ws_world_close(world);
}
END_TEST

START_TEST(what_cuts_a_tile_off_is_followed_through_links)
{
    ref_world *model = plain_model((ws_box){0, 0, 2, 0}, REF_FLOOR);
    put_tile(model, 1, 0, REF_WALL);
    put_entrance(model, 0, 0);
    ref_add_map(model, "cave", (ws_box){0, 0, 1, 0}, REF_FLOOR);
    ref_add_link(model, "hole", ref_spot_at("room", 2, 0), ref_spot_at("cave", 0, 0));
    ws_world *world = audited_world(model, 4);
    story told = {0};
    ask(world, "cave", (ws_point){1, 0, 0}, &told);
    ck_assert_str_eq(told.kinds, "CC");
    assert_contains(told.text, "open the tile at (1, 0)");
    ws__arena_free(&told.arena);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

static bool note_module(void *context, const ws_module_use *use)
{
    story *told = context;
    const char *place =
        use->map ? ws__arena_format(&told->arena, " at %s %d,%d", use->map, use->at.x, use->at.y) : "";
    told->text =
        ws__arena_format(&told->arena, "%s%s %llu in %llu%s; ", told->text, use->module,
                         (unsigned long long)use->placements, (unsigned long long)use->map_count, place);
    return true;
}

START_TEST(the_kit_is_listed_by_use_with_the_once_used_and_the_unused)
{
    ws_world *world = keys_world();
    ws_error error;
    ws_snapshot *snapshot;
    const ws_map *cellar;
    story all = {.text = ""}, one = {.text = ""};
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_find_map(snapshot, "cellar", &cellar, &error));
    assert_ok(ws_snapshot_kit(snapshot, NULL, note_module, &all, &error));
    assert_ok(ws_snapshot_kit(snapshot, cellar, note_module, &one, &error));
    ck_assert_str_eq(all.text,
                     "wall 43 in 2; floor 12 in 2; blueDoor 1 in 1 at keep 7,1; ledge 1 in 1 at keep 2,2; "
                     "redDoor 1 in 1 at keep 4,1; ");
    ck_assert_str_eq(
        one.text, "floor 2 in 1; wall 1 in 1 at cellar 2,0; blueDoor 0 in 0; ledge 0 in 0; redDoor 0 in 0; ");
    ws__arena_free(&all.arena);
    ws__arena_free(&one.arena);
    ws_snapshot_close(snapshot);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("why");
    TCase *tests = test_case(suite, "why");
    tcase_add_loop_test(tests, every_answer_fits_the_tiles_verdicts, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 60));
    tcase_add_test(tests, the_way_names_its_keys_and_links);
    tcase_add_test(tests, what_cuts_a_tile_off_is_followed_through_links);
    tcase_add_test(tests, the_kit_is_listed_by_use_with_the_once_used_and_the_unused);
    return suite;
}
