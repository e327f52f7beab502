#include "partition/text/input.h"
#include "partition/text/json.h"
#include "partition/text/words.h"
#include "tests/partition/memory_sink.h"

#include <unistd.h>

START_TEST(parses_whole_numbers_however_they_are_written)
{
    static const struct {
        const char *text;
        int64_t value;
    } good[] = {{"0", 0},        {"-12", -12},
                {"+7", 7},       {"007", 7},
                {"12.0", 12},    {"12.", 12},
                {"1.2E+01", 12}, {"1200e-2", 12},
                {"0e999", 0},    {"1.000000000000000000000e+00", 1},
                {"1.05e2", 105}, {"-2147483649", -2147483649}};
    static const char *const bad[] = {
        "", "-", "1.5", "1e", "1e-1", "0x10", "1 2", "nan", "1e30", "1,0", "99999999999999999999"};
    int64_t value;
    for (size_t i = 0; i < WS_COUNT_OF(good); i++)
        ck_assert_msg(ws__parse_integer(good[i].text, &value) && value == good[i].value, "%s", good[i].text);
    for (size_t i = 0; i < WS_COUNT_OF(bad); i++)
        ck_assert_msg(!ws__parse_integer(bad[i], &value), "%s", bad[i]);
}
END_TEST

START_TEST(matches_globs_by_character)
{
    static const char *const matching[][2] = {{"*", ""},       {"cave*", "cave"}, {"*a*b", "xaab"},
                                              {"?堂", "大堂"}, {"m[0-4]", "m3"},  {"m[!0-4]", "m5"},
                                              {"a[", "a["}};
    static const char *const other[][2] = {
        {"cave", "caves"}, {"?", ""}, {"*a", "ab"}, {"m[0-4]", "m5"}, {"A", "a"}};
    for (size_t i = 0; i < WS_COUNT_OF(matching); i++)
        ck_assert_msg(ws__glob_matches(matching[i][0], matching[i][1]), "%s", matching[i][0]);
    for (size_t i = 0; i < WS_COUNT_OF(other); i++)
        ck_assert_msg(!ws__glob_matches(other[i][0], other[i][1]), "%s", other[i][0]);
}
END_TEST

START_TEST(tells_utf8_from_other_bytes)
{
    static const char *const flawed[] = {"\x80",         "\xC0\xAF",         "\xE5\xA4",
                                         "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE9t"};
    for (size_t i = 0; i < WS_COUNT_OF(flawed); i++)
        ck_assert_ptr_eq(ws__utf8_flaw(flawed[i]), flawed[i]);
    ck_assert_ptr_null(ws__utf8_flaw("aé大🌲"));
    ws_quoted quoted = ws__quote("é\x1b\xff");
    ck_assert_str_eq(quoted.text, "\"é\\u001b\\xff\"");
}
END_TEST

/* The unit has an odd number of UTF-16 code units, so pairs and line ends come to lie across every buffer
 * end. */
START_TEST(decodes_utf16_across_buffers)
{
    enum {
        REPEATS = 40000
    };
    static const uint16_t unit[] = {0x5927, 0xD83C, 0xDF32, '\r', '\n'};
    static const char expected[] = "大🌲\n";
    size_t count = 1 + REPEATS * WS_COUNT_OF(unit), length = strlen(expected), wrong = 0;
    uint8_t *bytes = WS_NEW(&sink.arena, uint8_t, count * 2);
    for (size_t i = 0; i < count; i++) {
        uint16_t code = i ? unit[(i - 1) % WS_COUNT_OF(unit)] : 0xFEFF;
        bytes[2 * i + (size_t)_i] = (uint8_t)code;
        bytes[2 * i + 1 - (size_t)_i] = (uint8_t)(code >> 8);
    }
    write_bytes("wide.txt", bytes, count * 2);
    ws_input input;
    ws_error error;
    assert_ok(ws__input_open_text(&input, "wide.txt", &error));
    for (size_t i = 0; i < REPEATS * length; i++)
        wrong += ws__input_next(&input) != (unsigned char)expected[i % length];
    ck_assert_uint_eq(wrong, 0);
    ck_assert_int_eq(ws__input_next(&input), EOF);
    ck_assert_uint_eq(input.line, REPEATS + 1);
    assert_ok(ws__input_close(&input, WS_OK, &error));
}
END_TEST

static const char *json_refusal(void)
{
    ws_json json = {.file = "a.json", .error = &sink.error};
    ck_assert_int_eq(ws__json_load(&json), WS_BAD_INPUT);
    cJSON_Delete(json.root);
    return sink.error.message;
}

static const char *const bad_json[][2] = {
    {"", "a.json: the file holds no JSON"},
    {"{'a': 1}\n x", "a.json:2:2: more text after the end"},
    {"{'a': [1,\n2,]}", "a.json:2:3: not valid JSON: a comma after the last item"},
    {"{'a': 1,\n}", "a.json:2:1: not valid JSON: a comma after the last item"},
    {"// note\n{}", "a.json:1:1: not valid JSON: comments"},
    {"{\n // note\n'a': 1}", "a.json:2:2: not valid JSON: comments"},
    {"{'a': [1, 2", "cut short"},
    {"{'a': 1\r'b': 2}", "a.json:2:1: not valid JSON: look for a missing comma"},
    {"{'é': 'caf\xE9'}", "a.json:1:11: this is not UTF-8"},
    {"{'a': 'x\\u0000y'}", "a.json:1:9: \\u needs four hex digits"},
    {"{'a': 'C:\\users'}", "a.json:1:10: \\u needs four hex digits"},
    {"{'a': [{}, {'b': '\\'[',\r\n'b': 2}]}",
     "a.json:2: a[1].b: the key \"b\" is given twice, first on line 1"},
};

START_TEST(refuses_bad_json)
{
    write_json("a.json", bad_json[_i][0]);
    const char *message = json_refusal();
    assert_contains(message, bad_json[_i][1]);
}
END_TEST

START_TEST(refuses_json_past_the_limits)
{
    size_t size = 2 * (size_t)WS_MAX_JSON_VALUES + 2;
    char *text = WS_NEW(&sink.arena, char, size);
    write_bytes("a.json", memset(text, '[', 100), 100);
    ck_assert_str_eq(json_refusal(), "a.json:1:65: nested deeper than the limit of 64 levels");
    for (size_t i = 1; i < size; i++)
        text[i] = i % 2 ? '0' : ',';
    write_bytes("a.json", text, size);
    ck_assert_ptr_nonnull(strstr(json_refusal(), "limit of 10,000,000"));
    ck_assert_int_eq(truncate("a.json", WS_MAX_JSON_BYTES + 1), 0);
    ck_assert_ptr_nonnull(strstr(json_refusal(), "limit of 256 MiB"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("text");
    TCase *tests = sink_case(suite, "text");
    tcase_add_test(tests, parses_whole_numbers_however_they_are_written);
    tcase_add_test(tests, matches_globs_by_character);
    tcase_add_test(tests, tells_utf8_from_other_bytes);
    tcase_add_loop_test(tests, decodes_utf16_across_buffers, 0, 2);
    tcase_add_loop_test(tests, refuses_bad_json, 0, WS_COUNT_OF(bad_json));
    tcase_add_test(tests, refuses_json_past_the_limits);
    return suite;
}
