/* Which names a server answers to, also at addresses that the end-to-end tests do not listen on. */
#include "tests/support/support.h"
#include "tools/serve/listener.h"

static const struct {
    const char *host;
    bool on_loopback, in_public;
} hosts[] = {
    {"localhost", true, true},
    {"LOCALHOST:8080", true, true},
    {"127.0.0.1:1", true, true},
    {"[::1]:8080", true, true},
    {"[::1]", true, true},
    {"BuildBox:80", true, true},
    {"maps.example", true, true},
    {"192.0.2.7:8173", false, true},
    {"[2001:db8::7]:8173", false, true},
    {"build", false, false},
    {"buildbox.example", false, false},
    {"buildbox,maps.example", false, false},
    {"localhost.example", false, false},
    {"127.0.0.1.example", false, false},
    {"localhost:80@other.example", false, false},
    {"[::1]other.example", false, false},
    {"[localhost]", false, false},
    {"[", false, false},
    {":80", false, false},
    {"", false, false},
};

static ip_address address_of(const char *text)
{
    ip_address address;
    ck_assert_msg(address_parse(text, &address), "%s", text);
    return address;
}

START_TEST(only_addresses_and_listed_names_are_answered)
{
    ip_address loopback = address_of("localhost"), everywhere = address_of("0.0.0.0");
    const char *names = "buildbox,,maps.example";
    ck_assert_int_eq(host_is_allowed(hosts[_i].host, &loopback, names), hosts[_i].on_loopback);
    ck_assert_int_eq(host_is_allowed(hosts[_i].host, &everywhere, names), hosts[_i].in_public);
}
END_TEST

START_TEST(an_address_gives_its_reach_and_its_url)
{
    static const struct {
        const char *text, *url;
        bool loopback;
    } cases[] = {{"localhost", "http://127.0.0.1:0/", true},
                 {"::1", "http://[::1]:0/", true},
                 {"0.0.0.0", "http://localhost:0/", false},
                 {"[::]", "http://localhost:0/", false},
                 {"192.0.2.7", "http://192.0.2.7:0/", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ip_address address = address_of(cases[i].text);
        phrase url = listener_url(&address);
        ck_assert_int_eq(address_is_loopback(&address), cases[i].loopback);
        ck_assert_str_eq(url.text, cases[i].url);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hosts");
    TCase *tests = test_case(suite, "names");
    tcase_add_loop_test(tests, only_addresses_and_listed_names_are_answered, 0, (int)COUNT_OF(hosts));
    tcase_add_test(tests, an_address_gives_its_reach_and_its_url);
    return suite;
}
