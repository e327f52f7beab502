/* The baseline as text. */
#include "stream/gate/baseline.h"
#include "tests/gate/gating.h"

#include <stdio.h>
#include <string.h>

#define HEAD "worldscan baseline 1\n"
#define VERSION_1 TEST_SOURCE_DIR "/tests/gate/version1.baseline"

/* It has a finding of each kind and form. */
static ref_world *sample_model(void)
{
    ref_world *model = rock_model();
    ref_set_name(model->rules.camera.rule, "column");
    model->rules.camera.range = 0;
    put_box(model, (ws_box){-3, -2, 1, 0}, REF_FLOOR, 2);
    put_tile(model, 9, 9, REF_FLOOR);
    put_box(model, (ws_box){18, 20, 19, 20}, REF_FLOOR, -1);
    model->rules.agent.max_drop = 1;
    model->rules.min_reuse_permille = 800;
    model->rules.modules[REF_WALL].cost = 7;
    model->rules.modules[REF_WALL].memory = 4096;
    model->rules.streaming.memory = 1024;
    model->rules.view = (ref_view){.max_cost = 1, .stride = 8, .range = 2, .eye_height = 1};
    ref_add_map(model, "attic", (ws_box){0, 0, 1, 1}, REF_FLOOR);
    ref_add_marker(model, "old chest", "item", ref_spot_at("room", 9, 9));
    ref_add_link(model, "door", ref_spot_at("room", 20, 20), ref_spot_at("cellar", 4, -5));
    return model;
}

START_TEST(version_1_is_written_and_read)
{
    ref_world *model = sample_model();
    write_model_baseline(model, 8, "baseline");
    char *written = read_file("baseline", NULL), *kept = read_file(VERSION_1, NULL);
    ck_assert_str_eq(written, kept);
    ck_assert_str_eq(outcome_of(model, 64, VERSION_1), "unchanged=13");
    free(written);
    free(kept);
    ref_world_free(model);
}
END_TEST

START_TEST(what_editors_and_merges_do_to_a_file_is_tolerated)
{
    ref_world *model = sample_model();
    size_t size;
    char *kept = read_file(VERSION_1, &size);
    FILE *file = fopen("baseline", "wb");
    fputs("\xEF\xBB\xBFworldscan baseline 1\r\n\r\n  # reversed, with each line twice", file);
    kept[size - 1] = '\0';
    for (char *end; (end = strrchr(kept, '\n')); *end = '\0')
        fprintf(file, "\r\n%s \t\r\n%s", end + 1, end + 1);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_str_eq(outcome_of(model, 64, "baseline"), "unchanged=13");
    free(kept);
    ref_world_free(model);
}
END_TEST

static const struct {
    const char *text, *message;
} faulty[] = {
    {"", "baseline:1: this is no baseline"},
    {"{\"findings\": []}", "baseline:1: this is no baseline"},
    {"worldscan baseline 0\n", "baseline:1: this is no baseline"},
    {"worldscan baseline 2\nanything", "baseline:1: this baseline has version 2"},
    {HEAD "\n<<<<<<< ours\n",
     "baseline:3: expected a finding, but this looks like the mark of a merge conflict"},
    {HEAD "a trap 0,0,0 1", "baseline:2: expected the map's id"},
    {HEAD "\"a trap 0,0,0 1\n\" trap 0,0,0 1", "baseline:2: expected the map's id"},
    {HEAD "\"a\\x00\" trap 0,0,0 1", "baseline:2: expected the map's id"},
    {HEAD "\"a\\", "baseline:2: expected the map's id"},
    {HEAD "\"a\" trap 0,0,0 1\n\"a\" traps 0,0,0 1", "baseline:3: \"traps\" is no kind"},
    {HEAD "\"a\" scanned 0,0,0 1", "baseline:2: expected the end of the line"},
    {HEAD "\"a\" trap 0,0 1", "baseline:2: expected the place"},
    {HEAD "\"a\" trap 0,2147483648,0 1", "baseline:2: expected the place"},
    {HEAD "\"a\" trap 0,0,0 0", "baseline:2: expected the number of tiles"},
    {HEAD "\"a\" trap 0,0,0 18446744073709551617", "baseline:2: expected the number of tiles"},
    {HEAD "\"a\" trap 0,0,0 2 1,0,0,0", "baseline:2: expected the bounds"},
    {HEAD "\"a\" reuse all 2", "baseline:2: expected the bounds"},
    {HEAD "\"a\" trap 0,0,0 1 x", "baseline:2: expected the end of the line"},
    {HEAD "\"a\" marker 0,0,0 1 \"b\" 1,1", "baseline:2: expected the end of the line"},
    {HEAD "\"a\" link 0,0,0 1 \"b\"", "baseline:2: expected the link's landing"},
    {HEAD "\"a\" view 0,0,0 1", "baseline:2: expected planes=N, cost=N or both"},
    {HEAD "\"a\" view 0,0,0 1 planes=3 cost=", "baseline:2: expected planes=N, cost=N or both"},
    {HEAD "\"a\" streaming 0,0,0 1 planes=3", "baseline:2: expected memory=N"},
};

START_TEST(a_faulty_file_is_refused_with_its_line)
{
    ws_error error;
    ws_baseline *baseline;
    write_text("baseline", faulty[_i].text);
    ck_assert_int_eq(ws_baseline_open("baseline", &baseline, &error), WS_BAD_INPUT);
    ck_assert_ptr_null(baseline);
    assert_contains(error.message, faulty[_i].message);
}
END_TEST

static bool to_writer(void *context, const void *bytes, size_t size)
{
    ws__put_bytes(context, bytes, size);
    return true;
}

static const char *random_name(test_random *random, ws_arena *arena)
{
    static const char *const parts[] = {"\"",    "\\", "\n",           "\r",       " ", "#",
                                        "\\x41", "é",  "\xE2\x80\xA8", "\xC2\x9B", "a"};
    const char *name = "";
    for (int count = random_between(random, 0, 6); count > 0; count--)
        name = random_chance(random, 30)
                   ? ws__arena_format(arena, "%s%c", name, random_between(random, 1, 255))
                   : ws__arena_format(arena, "%s%s", name, REF_PICK(random, parts));
    return name;
}

static void add_random_entry(test_random *random, ws_baseline *baseline, ws_baseline_map *map)
{
    static const int32_t values[] = {INT32_MIN, -1, 0, 7, 1000, INT32_MAX};
    ws_kind kind = (ws_kind)random_between(random, 0, WS_KIND_LINK);
    int32_t x = REF_PICK(random, values), y = REF_PICK(random, values);
    ws_entry entry = {.place = {x, y, REF_PICK(random, values)},
                      .bounds = {x, y, x, y},
                      .size = (random_bits(random) >> 2) + 1};
    ws_entry_label label = {.name = random_name(random, &baseline->arena),
                            .has_landing = kind == WS_KIND_LINK};
    if (random_chance(random, 50))
        entry.bounds = (ws_box){INT32_MIN, y, x, INT32_MAX};
    label.landing[0] = label.has_landing ? REF_PICK(random, values) : 0;
    entry.label = kind >= WS_KIND_MARKER ? &label : NULL;
    ws__baseline_add(baseline, &map->kinds[kind], &entry, NULL);
}

/* The file is many times the size of the reader's buffer. */
START_TEST(any_names_and_numbers_come_back)
{
    test_random random = {(uint64_t)_i + 1};
    ws_baseline made = {0}, *read;
    for (int i = 0; i < 100; i++) {
        ws_baseline_map *map = ws__baseline_add_map(&made, random_name(&random, &made.arena));
        for (int j = 0; j < 60; j++)
            add_random_entry(&random, &made, map);
    }
    ws__baseline_finish(&made);
    ws_error error;
    ws_writer text = {0};
    assert_ok(ws__baseline_write(&made, to_writer, &text, &error));
    write_bytes("baseline", text.bytes, text.size);
    assert_ok(ws_baseline_open("baseline", &read, &error));
    size_t lines = 0, controls = 0, same = 0;
    for (size_t i = 0; i < text.size; i++) {
        lines += text.bytes[i] == '\n';
        controls += text.bytes[i] < ' ';
    }
    for (size_t i = 0; i < made.maps.count; i++) {
        const ws_baseline_map *own = made.maps.items[i], *other = ws__baseline_map(read, own->id);
        for (ws_kind kind = 0; other && ws_kind_name(kind); kind++)
            for (size_t j = 0; j < WS_MIN(own->kinds[kind].count, other->kinds[kind].count); j++)
                same += ws__entry_compare(&own->kinds[kind].items[j], &other->kinds[kind].items[j]) == 0;
    }
    ck_assert_uint_eq(same, 6000);
    ck_assert_uint_eq(lines, 6002);
    ck_assert_uint_eq(controls, lines);
    ws__writer_free(&text);
    ws__baseline_free(&made);
    ws_baseline_close(read);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("baseline file");
    TCase *cases = test_case(suite, "baseline file");
    tcase_add_test(cases, version_1_is_written_and_read);
    tcase_add_test(cases, what_editors_and_merges_do_to_a_file_is_tolerated);
    tcase_add_loop_test(cases, a_faulty_file_is_refused_with_its_line, 0, (int)WS_COUNT_OF(faulty));
    tcase_add_loop_test(cases, any_names_and_numbers_come_back, 0, 4);
    return suite;
}
