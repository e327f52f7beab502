#include "tools/cli/values.h"

#include "tools/base/failure.h"
#include "tools/base/text.h"
#include "tools/cli/commands.h"
#include "tools/picture/picture.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *field_of(const option *row, arguments *args)
{
    return (char *)args + row->field;
}

/* The start of `text`, up to the first of `stops`. No known word is long enough to be cut. */
static phrase word_before(const char *text, const char *stops)
{
    return phrase_of("%.*s", (int)strcspn(text, stops), text);
}

ws_status read_flag(const option *row, const char *text, arguments *args, ws_error *error)
{
    if (text)
        return fail(error, WS_BAD_INPUT, "%s takes no value; leave out '=%s'", row->name, text);
    *(bool *)field_of(row, args) = true;
    return WS_OK;
}

ws_status read_text(const option *row, const char *text, arguments *args, ws_error *error)
{
    if (!*text)
        return fail(error, WS_BAD_INPUT, "%s is empty; write %s %s", row->name, row->name, row->value_name);
    *(const char **)field_of(row, args) = text;
    return WS_OK;
}

static bool parse_number(const option *row, const char *text, number_value *number)
{
    if (!*text || text[strspn(text, "0123456789")])
        return false;
    errno = 0;
    *number = (number_value){.given = true, .value = strtoull(text, NULL, 10)};
    return errno == 0 && number->value >= row->least && number->value <= row->most;
}

ws_status read_number(const option *row, const char *text, arguments *args, ws_error *error)
{
    if (parse_number(row, text, field_of(row, args)))
        return WS_OK;
    if (row->most >= UINT32_MAX && text[strspn(text, "0123456789")]) /* the upper limit is not the trouble */
        return fail(error, WS_BAD_INPUT, "%s needs a whole number, %" PRIu64 " or more, not '%s'", row->name,
                    row->least, text);
    return fail(error, WS_BAD_INPUT, "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                row->name, row->least, row->most, text);
}

ws_status read_power_of_two(const option *row, const char *text, arguments *args, ws_error *error)
{
    number_value *side = field_of(row, args);
    if (parse_number(row, text, side) && (side->value & (side->value - 1)) == 0)
        return WS_OK;
    return fail(error, WS_BAD_INPUT, "%s needs a power of two from %" PRIu64 " to %" PRIu64 ", not '%s'",
                row->name, row->least, row->most, text);
}

ws_status read_shard(const option *row, const char *text, arguments *args, ws_error *error)
{
    const option range = {.most = WS_MOST_SHARDS};
    const char *slash = strchr(text, '/');
    number_value index, count;
    if (!slash || !parse_number(&range, word_before(text, "/").text, &index) ||
        !parse_number(&range, slash + 1, &count) || index.value >= count.value)
        return fail(error, WS_BAD_INPUT,
                    "%s needs I/N, with I from 0 to N - 1 and N up to %d, such as 0/16, not '%s'", row->name,
                    WS_MOST_SHARDS, text);
    args->shard_index = (uint32_t)index.value;
    args->shard_count = (uint32_t)count.value;
    return WS_OK;
}

ws_status read_size(const option *row, const char *text, arguments *args, ws_error *error)
{
    uint64_t bytes;
    if (!ws_parse_size(text, &bytes) || !bytes)
        return fail(error, WS_BAD_INPUT, "%s needs a size such as 512K, 64M or 1.5G, not '%s'", row->name,
                    text);
    *(number_value *)field_of(row, args) = (number_value){.given = true, .value = bytes};
    return WS_OK;
}

ws_status read_rate(const option *row, const char *text, arguments *args, ws_error *error)
{
    size_t length = strlen(text);
    if (length > 2 && strcmp(text + length - 2, "/s") == 0)
        length -= 2;
    phrase size = phrase_of("%.*s", (int)length, text);
    uint64_t bytes;
    if (strlen(size.text) != length || !ws_parse_size(size.text, &bytes) || !bytes)
        return fail(error, WS_BAD_INPUT, "%s needs bytes a second, such as 512K, 10M/s or 1.5G, not '%s'",
                    row->name, text);
    *(number_value *)field_of(row, args) = (number_value){.given = true, .value = bytes};
    return WS_OK;
}

bool parse_coordinates(const char *text, size_t count, double *values)
{
    bool bracketed = *text == '('; /* as the sentences of a report spell a place */
    text += bracketed;
    const char *last = text + strspn(text, "0123456789+-.eE, "); /* strtod would also take "nan" and "0x10" */
    if (strcmp(last, bracketed ? ")" : "") != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(text, &end);
        if (end == text || !isfinite(values[i]))
            return false;
        text = end + strspn(end, " ");
        if (*text++ != (i + 1 < count ? ',' : *last))
            return false;
    }
    return true;
}

ws_status read_coordinates(const option *row, const char *text, arguments *args, ws_error *error)
{
    coordinates_value *place = field_of(row, args);
    place->text = text;
    place->count = (size_t)row->least;
    if (row->least && parse_coordinates(text, place->count, place->values))
        return WS_OK;
    place->count = (size_t)row->most;
    if (parse_coordinates(text, place->count, place->values))
        return WS_OK;
    return fail(error, WS_BAD_INPUT, "%s needs %s (%s%s%s), not '%s'", row->name, row->value_name,
                row->least ? phrase_of("%" PRIu64 " or ", row->least).text : "",
                counted(row->most, "number").text, row->most > 1 ? " with commas between them" : "", text);
}

bool are_whole(const double *values, size_t count, double least, double most)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != floor(values[i]) || values[i] < least || values[i] > most)
            return false;
    return true;
}

ws_status check_tiles(const coordinates_value *place, ws_error *error)
{
    if (are_whole(place->values, COUNT_OF(place->values), INT32_MIN, INT32_MAX))
        return WS_OK;
    return fail(error, WS_BAD_INPUT, "tiles have whole coordinates that fit 32 bits, unlike '%s'",
                place->text);
}

ws_status check_tiles_or_units(const coordinates_value *place, ws_error *error)
{
    if (check_tiles(place, error) == WS_OK)
        return WS_OK;
    return fail_more(error, "; for a place in the source's units, add --source-units");
}

ws_box box_between(const double corner[2], const double opposite[2])
{
    return (ws_box){(int32_t)fmin(corner[0], opposite[0]), (int32_t)fmin(corner[1], opposite[1]),
                    (int32_t)fmax(corner[0], opposite[0]), (int32_t)fmax(corner[1], opposite[1])};
}

ws_status read_cone(const option *row, const char *text, arguments *args, ws_error *error)
{
    coordinates_value *cone = field_of(row, args);
    cone->text = text;
    bool has_width = strchr(text, ',');
    if (parse_coordinates(text, has_width ? 2 : 1, cone->values) &&
        are_whole(cone->values, 1, 1, UINT32_MAX) &&
        (!has_width || (cone->values[1] > 0 && cone->values[1] <= 360)))
        return WS_OK;
    return fail(error, WS_BAD_INPUT,
                "%s needs a whole number of tiles, then optionally a width of up to 360 degrees, such as "
                "1024,60, not '%s'",
                row->name, text);
}

/* A kind also goes by its word in a map's violations. */
static ws_status add_kind(const option *row, const char *name, arguments *args, ws_error *error)
{
    choices known = {0};
    for (ws_kind kind = 0; ws_kind_name(kind); kind++) {
        if (strcmp(name, ws_kind_name(kind)) == 0 || strcmp(name, ws_kind_violation(kind)) == 0) {
            args->kinds |= 1U << kind;
            return WS_OK;
        }
        choices_add(&known, ws_kind_name(kind));
    }
    return choices_refuse(&known, row->name, name, error);
}

static ws_status add_standing(const option *row, const char *word, arguments *args, ws_error *error)
{
    choices known = {0};
    for (ws_standing standing = 0; ws_standing_name(standing); standing++) {
        if (strcmp(word, ws_standing_name(standing)) == 0) {
            args->standings |= 1U << standing;
            return WS_OK;
        }
        choices_add(&known, ws_standing_name(standing));
    }
    return choices_refuse(&known, row->name, word, error);
}

static ws_status add_severity(const option *row, const char *text, arguments *args, ws_error *error)
{
    choices known = {0};
    for (ws_severity severity = 0; ws_severity_name(severity); severity++) {
        if (strcmp(text, ws_severity_name(severity)) == 0) {
            args->severities |= 1U << severity;
            return WS_OK;
        }
        choices_add(&known, ws_severity_name(severity));
    }
    return choices_refuse(&known, row->name, text, error);
}

static ws_status read_list(const option *row, const char *text, option_reader *add, arguments *args,
                           ws_error *error)
{
    for (;; text++) {
        ws_status status = add(row, word_before(text, ",").text, args, error);
        text += strcspn(text, ",");
        if (status != WS_OK || !*text)
            return status;
    }
}

ws_status read_kinds(const option *row, const char *text, arguments *args, ws_error *error)
{
    return read_list(row, text, add_kind, args, error);
}

ws_status read_severities(const option *row, const char *text, arguments *args, ws_error *error)
{
    return read_list(row, text, add_severity, args, error);
}

ws_status read_standings(const option *row, const char *text, arguments *args, ws_error *error)
{
    return read_list(row, text, add_standing, args, error);
}

static ws_status add_overlay(const option *row, const char *word, arguments *args, ws_error *error)
{
    (void)row;
    choices known = {0};
    bool found = strcmp(word, "none") == 0;
    const picture_legend *entry;
    for (size_t i = 0; (entry = picture_legend_at(i)); i++) {
        if (strcmp(word, entry->id) == 0 || strcmp(word, "all") == 0) {
            args->overlays.value |= entry->overlay;
            found = true;
        }
        choices_add(&known, entry->id);
    }
    choices_add(&known, "all");
    choices_add(&known, "none");
    args->overlays.given = true;
    return found ? WS_OK : choices_refuse(&known, "overlay", word, error);
}

ws_status read_overlays(const option *row, const char *text, arguments *args, ws_error *error)
{
    return read_list(row, text, add_overlay, args, error);
}

static bool is_date(const char *text)
{
    static const char pattern[] = "0000-00-00";
    static const long days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (size_t i = 0; i < sizeof pattern; i++)
        if (pattern[i] == '0' ? text[i] < '0' || text[i] > '9' : text[i] != pattern[i])
            return false;
    long year = strtol(text, NULL, 10), month = strtol(text + 5, NULL, 10), day = strtol(text + 8, NULL, 10);
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] + (month == 2 && leap);
}

ws_status read_date(const option *row, const char *text, arguments *args, ws_error *error)
{
    if (!is_date(text))
        return fail(error, WS_BAD_INPUT, "%s needs a day as %s, not '%s'", row->name, row->value_name, text);
    return read_text(row, text, args, error);
}

choices format_choices(report_subject subject)
{
    choices known = {0};
    const report_format *format;
    for (size_t i = 0; (format = report_format_at(i)); i++)
        if (format->writers[subject])
            choices_add(&known, format->name);
    return known;
}

static ws_status find_format(const option *row, const char *name, const command *chosen,
                             const report_format **format, ws_error *error)
{
    choices known = format_choices(chosen->subject);
    for (size_t i = 0; (*format = report_format_at(i)); i++) {
        if (strcmp(name, (*format)->name) != 0)
            continue;
        if ((*format)->writers[chosen->subject])
            return WS_OK;
        return fail(error, WS_BAD_INPUT, "%s cannot write %s %s; choose %s", chosen->name, row->name, name,
                    choices_list(&known).text);
    }
    return choices_refuse(&known, "format", name, error);
}

ws_status read_format(const option *row, const char *text, arguments *args, ws_error *error)
{
    return find_format(row, text, args->command, &args->format, error);
}

ws_status read_report(const option *row, const char *text, arguments *args, ws_error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals || !equals[1])
        return fail(error, WS_BAD_INPUT, "%s needs %s, such as json=report.json, not '%s'", row->name,
                    row->value_name, text);
    if (args->report_count == MOST_REPORTS)
        return fail(error, WS_BAD_INPUT, "one run writes at most %d reports", MOST_REPORTS);
    report_request *request = &args->reports[args->report_count++];
    request->path = equals + 1;
    return find_format(row, word_before(text, "=").text, args->command, &request->format, error);
}

ws_status read_colour(const option *row, const char *text, arguments *args, ws_error *error)
{
    const choices known = {{[COLOUR_AUTO] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never"}, 3};
    for (size_t mode = 0; mode < known.count; mode++) {
        if (strcmp(text, known.words[mode]) == 0) {
            args->colour = (colour_mode)mode;
            return WS_OK;
        }
    }
    return choices_refuse(&known, row->name, text, error);
}
