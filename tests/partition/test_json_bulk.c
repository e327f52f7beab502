#include "partition/text/json_bulk.h"
#include "tests/partition/memory_sink.h"

#include <string.h>

enum {
    MANY = 60000 /* numbers: several buffers' worth */
};

static ws_error error;
static ws_bulk_file file;
static ws_bulk_reader reader;

static ws_status load(void)
{
    file = (ws_bulk_file){.json = {.file = "a.json", .error = &error}};
    return ws__bulk_load(&file, (const char *const[]){"data", "more", NULL});
}

static void open_data(const char *json)
{
    write_json("a.json", json);
    assert_ok(load());
    assert_ok(ws__bulk_open(&reader, &file, ws__json_member(file.json.root, "data")));
}

static void finish(void)
{
    assert_ok(ws__bulk_close(&reader, WS_OK));
    ws__bulk_free(&file);
}

static uint32_t number_at(uint32_t list, uint32_t i)
{
    return i % 7 ? i % 100 + list : UINT32_MAX - i;
}

static void put(FILE *out, const char *text, bool wide)
{
    for (; *text; text++)
        fwrite((char[]){*text, 0}, 1, wide ? 2 : 1, out);
}

static void write_two_lists(const char *line_end, bool wide)
{
    FILE *out = fopen("a.json", "wb");
    ck_assert_ptr_nonnull(out);
    for (uint32_t list = 0; list < 2; list++) {
        put(out, list ? "], \"more\" : [" : "{\"data\": [", wide);
        for (uint32_t i = 0; i < MANY; i++) {
            char text[32];
            snprintf(text, sizeof text, "%s%s%u", i ? "," : "", i % 10 ? "" : line_end, number_at(list, i));
            put(out, text, wide);
        }
    }
    put(out, "], \"last\": 1}", wide);
    fclose(out);
}

static bool next_piece_matches(ws_bulk_reader *from, uint32_t list, uint32_t first)
{
    uint32_t numbers[1000];
    size_t count = 0;
    assert_ok(ws__bulk_numbers(from, numbers, 1000, &count));
    for (uint32_t i = 0; i < count; i++)
        if (numbers[i] != number_at(list, first + i))
            return false;
    return count == (first < MANY ? 1000 : 0);
}

START_TEST(two_lists_are_read_side_by_side_in_any_encoding)
{
    ws_bulk_reader other = {0};
    write_two_lists(_i & 1 ? "\r\n" : "\n", _i & 2);
    assert_ok(load());
    ck_assert_uint_eq(ws__json_line(ws__json_member(file.json.root, "last")), 1 + 2 * MANY / 10);
    ck_assert_ptr_null(ws__json_member(file.json.root, "data")->child);
    for (int round = 0; round < 2; round++) {
        assert_ok(ws__bulk_open(&reader, &file, ws__json_member(file.json.root, "data")));
        assert_ok(ws__bulk_open(&other, &file, ws__json_member(file.json.root, "more")));
        for (uint32_t first = 0; first <= MANY; first += 1000)
            ck_assert(next_piece_matches(&reader, 0, first) && next_piece_matches(&other, 1, first));
        ck_assert_uint_eq(other.input.line, 1 + 2 * MANY / 10);
    }
    assert_ok(ws__bulk_close(&other, WS_OK));
    finish();
}
END_TEST

START_TEST(text_comes_in_pieces_without_its_escapes)
{
    char text[16] = "";
    size_t count = 0;
    open_data("{'name': 'data', 'list': ['data', [1]], 'data': 'ab\\/c\\u003d\\'] e'}");
    ck_assert_int_eq(cJSON_GetArraySize(ws__json_member(file.json.root, "list")->child->next), 1);
    assert_ok(ws__bulk_text(&reader, text, 4, &count));
    assert_ok(ws__bulk_text(&reader, text + 4, 10, &count));
    ck_assert_uint_eq(count, 5);
    ck_assert_str_eq(text, "ab/c=\"] e");
    finish();
}
END_TEST

START_TEST(items_come_one_at_a_time_with_their_lines)
{
    ws_json item = {0};
    open_data("{'data': [\n{'px': [1, 2], 'name': '],'},\n\n 7 ]}");
    assert_ok(ws__bulk_item(&reader, &item));
    ck_assert_str_eq(ws__json_member(item.root, "name")->valuestring, "],");
    ck_assert_uint_eq(ws__json_line(item.root), 2);
    assert_ok(ws__bulk_item(&reader, &item));
    ck_assert_uint_eq(ws__json_line(item.root), 4);
    assert_ok(ws__bulk_item(&reader, &item));
    ck_assert_ptr_null(item.root);
    finish();
}
END_TEST

static const char *const bad_lists[][2] = {
    {"{'data': [1,\n2,-3]}",
     "a.json:2: data[2]: expected a whole number from 0 to 4294967295, but found \"-3\""},
    {"{'data': [1,4294967296,1]}", "but found \"4294967296\""},
    {"{'data': [1,2.5,1]}", "but found \"2.5\""},
    {"{'data': [1,2,]}", "but found nothing"},
    {"{'data': [1,2 3]}", "expected a comma, but found \"3\""},
    {"{'data': 'AAAA'}", "expected a list"},
};

START_TEST(a_damaged_list_is_refused_when_it_is_read)
{
    uint32_t numbers[8];
    size_t count;
    open_data(bad_lists[_i][0]);
    ck_assert_int_eq(ws__bulk_numbers(&reader, numbers, 8, &count), WS_BAD_INPUT);
    assert_contains(error.message, bad_lists[_i][1]);
    finish();
}
END_TEST

static const char *const bad_files[] = {
    "{'data': [1,\n2, 3], 'a': 1,}",
    "{'data': 'abc', 'more': [1], 'a' 1}",
    "{'data': [1,\n2],\n'data': []}",
    " ",
    "{'data': [1]} x",
};

START_TEST(errors_are_those_of_the_plain_loader)
{
    ws_error plain_error;
    ws_json plain = {.file = "a.json", .error = &plain_error};
    write_json("a.json", bad_files[_i]);
    ck_assert_int_eq(ws__json_load(&plain), WS_BAD_INPUT);
    ck_assert_int_eq(load(), WS_BAD_INPUT);
    ck_assert_str_eq(error.message, plain_error.message);
    cJSON_Delete(plain.root);
    finish();
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    const char *whole = "{\"data\": [1, {\"a\": \"\\\"\"}], \"more\": \"x\\\\\"}";
    for (size_t size = 0; size <= strlen(whole); size++) {
        write_bytes("a.json", whole, size);
        ck_assert_int_eq(load(), size < strlen(whole) ? WS_BAD_INPUT : WS_OK);
        finish();
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("json_bulk");
    TCase *tests = test_case(suite, "json_bulk");
    tcase_add_loop_test(tests, two_lists_are_read_side_by_side_in_any_encoding, 0, 4);
    tcase_add_test(tests, text_comes_in_pieces_without_its_escapes);
    tcase_add_test(tests, items_come_one_at_a_time_with_their_lines);
    tcase_add_loop_test(tests, a_damaged_list_is_refused_when_it_is_read, 0, WS_COUNT_OF(bad_lists));
    tcase_add_loop_test(tests, errors_are_those_of_the_plain_loader, 0, WS_COUNT_OF(bad_files));
    tcase_add_test(tests, every_truncation_is_refused);
    return suite;
}
