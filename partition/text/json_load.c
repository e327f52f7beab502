/*
 * From a file to a checked tree. cJSON keeps no positions and has no limits, so the text is walked twice
 * more, token by token: before parsing to refuse what is too large, and afterwards, in step with the tree, to
 * give each value its line.
 */
#include "partition/text/json.h"

#include "partition/base/list.h"
#include "partition/text/input.h"
#include "partition/text/words.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef struct cursor {
    const char *next;
    int line;
    int depth;
    const char *bad_escape; /* \u0000, or \u without its digits: cJSON would end the string there */
    size_t gaps;            /* how many have been passed */
    uint64_t lines_cut;     /* in those, and before the text */
} cursor;

static bool is_bad_escape(const char *escape)
{
    if (escape[1] != 'u')
        return false;
    for (size_t i = 2; i < 6; i++)
        if (!escape[i] || !strchr("0123456789abcdef", ws__lower(escape[i])))
            return true;
    return !strncmp(escape + 2, "0000", 4);
}

static void skip_string(cursor *at)
{
    for (at->next++; *at->next && *at->next != '"'; at->next++) {
        if (*at->next == '\\' && at->next[1]) {
            if (is_bad_escape(at->next))
                at->bad_escape = at->next;
            at->next++;
        }
        at->line += *at->next == '\n';
    }
    at->next += *at->next == '"';
}

static bool separates(char c)
{
    return c && ((unsigned char)c <= ' ' || c == ',' || c == ':' || c == ']' || c == '}');
}

/* Moves past a key, a plain value or an opening bracket. Returns its line, or 0 at the end of the text. */
static int next_token(cursor *at)
{
    for (; separates(*at->next); at->next++) {
        at->line += *at->next == '\n';
        at->depth -= *at->next == ']' || *at->next == '}';
    }
    int line = *at->next ? at->line : 0;
    if (*at->next == '"') {
        skip_string(at);
    } else if (*at->next == '[' || *at->next == '{') {
        at->next++;
        at->depth++;
    } else {
        while (*at->next && !separates(*at->next))
            at->next++;
    }
    return line;
}

static ws_status refuse_at(const ws_json *json, const ws_json_text *source, const char *place,
                           const char *cause)
{
    uint64_t line = source->first_line, column = 1;
    size_t gap = 0;
    for (const char *text = source->text; text < place; text++) {
        if (gap < source->gap_count && text == source->text + source->gaps[gap].offset) {
            line += source->gaps[gap].lines;
            column = (source->gaps[gap].lines ? 1 : column) + source->gaps[gap].columns;
            gap++;
        }
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xC0) != 0x80);
    }
    return WS_FAIL(json->error, WS_BAD_INPUT, "%s:%" PRIu64 ":%" PRIu64 ": %s", json->file, line, column,
                   cause);
}

static ws_status check_text(const ws_json *json, const ws_json_text *source)
{
    const char *text = source->text;
    const char *flaw = ws__utf8_flaw(text);
    if (flaw)
        return refuse_at(json, source, flaw, "this is not UTF-8; save the file as UTF-8");
    if (strlen(text) < source->length)
        return refuse_at(json, source, text + strlen(text), "a NUL byte, so this is not JSON text");
    cursor at = {.next = text, .line = 1};
    size_t values = 0;
    while (next_token(&at)) {
        if (at.bad_escape)
            return refuse_at(json, source, at.bad_escape,
                             "\\u needs four hex digits other than 0000; for a backslash, write two");
        if (at.depth > WS_MAX_JSON_DEPTH)
            return refuse_at(json, source, at.next - 1, "nested deeper than the limit of 64 levels");
        if (++values > WS_MAX_JSON_VALUES)
            return refuse_at(json, source, at.next,
                             "more than the limit of 10,000,000 keys and values; split the file");
    }
    return values ? WS_OK : WS_FAIL(json->error, WS_BAD_INPUT, "%s: the file holds no JSON", json->file);
}

static char mark_before(const char *text, const char *place)
{
    while (place > text && ws__is_space(place[-1]))
        place--;
    return (char)(place > text ? place[-1] : '\0');
}

static const char *syntax_cause(const char *text, const char *place)
{
    cursor whole = {.next = text, .line = 1};
    while (next_token(&whole))
        continue;
    if ((*place == ']' || *place == '}') && mark_before(text, place) == ',')
        return "not valid JSON: a comma after the last item; remove it";
    if (*place == '/' || *place == '#')
        return "not valid JSON: comments are not allowed; remove it";
    if (*place == '\'')
        return "not valid JSON: text needs double quotes";
    if (*place == '`')
        return "not valid JSON: remove the code fence";
    if (whole.depth > 0)
        return "not valid JSON: a bracket or quote is never closed; is the file cut short?";
    return "not valid JSON: look for a missing comma, quote or bracket, or a word without quotes";
}

static ws_status parse(ws_json *json, const ws_json_text *source)
{
    const char *text = source->text, *end = text;
    errno = 0;
    json->root = cJSON_ParseWithLengthOpts(text, source->length + 1, &end, false);
    if (!json->root && errno == ENOMEM)
        return WS_OUT_OF_MEMORY(json->error);
    if (!json->root) {
        /* Where a key is due, cJSON reports the place after the character that is not a quote. */
        if (end > text && strchr("}/#'", end[-1]) && strchr(",{", mark_before(text, end - 1)))
            end--;
        return refuse_at(json, source, end, syntax_cause(text, end));
    }
    while (ws__is_space(*end))
        end++;
    return *end ? refuse_at(json, source, end, "more text after the end of the JSON; remove it") : WS_OK;
}

static void note_lines(cJSON *value, const ws_json_text *source, cursor *at)
{
    if (value->string)
        next_token(at);
    uint64_t line = (uint64_t)next_token(at) + at->lines_cut;
    value->valueint = (int)WS_MIN(line, INT_MAX);
    if (at->gaps < source->gap_count && source->text + source->gaps[at->gaps].offset <= at->next) {
        at->lines_cut += source->gaps[at->gaps++].lines;
        value->valuedouble = (double)at->gaps;
    }
    for (cJSON *child = value->child; child; child = child->next)
        note_lines(child, source, at);
}

typedef struct named_value {
    const char *name;
    const cJSON *value;
} named_value;

static int by_name_then_line(const void *left, const void *right)
{
    const named_value *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : WS_COMPARE(ws__json_line(a->value), ws__json_line(b->value));
}

/* Looks for two children of one name. `twins` stay as they are if there are none. */
static ws_status find_twins(const ws_json *json, const cJSON *parent, const char *(*name_of)(const cJSON *),
                            named_value twins[2])
{
    named_value *named = malloc(sizeof *named * ((size_t)cJSON_GetArraySize(parent) + 1));
    if (!named)
        return WS_OUT_OF_MEMORY(json->error);
    size_t count = 0;
    for (const cJSON *child = parent->child; child; child = child->next)
        if (name_of(child))
            named[count++] = (named_value){name_of(child), child};
    ws__sort(named, count, sizeof *named, by_name_then_line);
    for (size_t i = 1; i < count && !twins[0].name; i++)
        if (!strcmp(named[i - 1].name, named[i].name))
            memcpy(twins, &named[i - 1], 2 * sizeof *named);
    free(named);
    return WS_OK;
}

static const char *key_of(const cJSON *member)
{
    return member->string;
}

static const char *id_of(const cJSON *object)
{
    return cJSON_GetStringValue(ws__json_member(object, "id"));
}

static ws_status check_keys(const ws_json *json, const cJSON *value)
{
    named_value twins[2] = {{0}};
    if (cJSON_IsObject(value))
        WS_TRY(find_twins(json, value, key_of, twins));
    if (twins[0].name)
        return WS_JSON_FAIL(json, twins[1].value, "the key %s is given twice, first on line %d; keep one",
                            WS_QUOTE(twins[0].name), twins[0].value->valueint);
    for (const cJSON *child = value->child; child; child = child->next)
        WS_TRY(check_keys(json, child));
    return WS_OK;
}

ws_status ws__json_unique_ids(const ws_json *json, const cJSON *list, const char *plural)
{
    named_value twins[2] = {{0}};
    WS_TRY(find_twins(json, list, id_of, twins));
    if (twins[0].name)
        return WS_JSON_FAIL(json, twins[1].value, "two %s have the id %s, the first on line %d; rename one",
                            plural, WS_QUOTE(twins[0].name), twins[0].value->valueint);
    return WS_OK;
}

/* The size of a pipe, and of UTF-16 once it is decoded, is known only at the end. */
static ws_status read_all(ws_input *input, char **text, size_t *length, ws_error *error)
{
    for (size_t room = (size_t)input->size + 4096;; room = WS_MIN(room * 2, (size_t)WS_MAX_JSON_BYTES + 1)) {
        if (input->size > WS_MAX_JSON_BYTES || *length > WS_MAX_JSON_BYTES)
            return WS_FAIL(error, WS_BAD_INPUT,
                           "%s: larger than the limit of 256 MiB for JSON; split it, or save large maps as "
                           "PGM, PNG or CSV",
                           input->path);
        char *larger = realloc(*text, room + 1);
        if (!larger)
            return WS_OUT_OF_MEMORY(error);
        *text = larger;
        *length += ws__input_read(input, larger + *length, room - *length);
        larger[*length] = '\0';
        if (*length < room)
            return WS_OK;
    }
}

ws_status ws__json_load_text(ws_json *json, const ws_json_text *text)
{
    WS_TRY(check_text(json, text));
    WS_TRY(parse(json, text));
    note_lines(json->root, text, &(cursor){.next = text->text, .line = 1, .lines_cut = text->first_line - 1});
    return check_keys(json, json->root);
}

ws_status ws__json_load(ws_json *json)
{
    ws_input input;
    char *text = NULL;
    size_t length = 0;
    ws_status status = ws__input_open_text(&input, json->file, json->error);
    if (status == WS_OK)
        status = read_all(&input, &text, &length, json->error);
    status = ws__input_close(&input, status, json->error);
    if (status == WS_OK && text)
        status = ws__json_load_text(json, &(ws_json_text){.text = text, .length = length, .first_line = 1});
    free(text);
    return status;
}

ws_status ws__json_parse_stored(ws_json *json, const char *text)
{
    ws_json_text source = {.text = text, .length = strlen(text), .first_line = 1};
    WS_TRY(parse(json, &source));
    note_lines(json->root, &source, &(cursor){.next = ""});
    return WS_OK;
}

/* cJSON would round whole numbers of 16 digits to 15. */
static bool spell_out_long_numbers(cJSON *value)
{
    enum {
        DIGITS_SIZE = 24
    };
    for (cJSON *child = value->child; child; child = child->next)
        if (!spell_out_long_numbers(child))
            return false;
    if (!cJSON_IsNumber(value) || value->valuedouble < 1e15 || value->valuedouble > 0x1p53)
        return true;
    value->valuestring = cJSON_malloc(DIGITS_SIZE);
    if (!value->valuestring)
        return false;
    snprintf(value->valuestring, DIGITS_SIZE, "%.0f", value->valuedouble);
    value->type = (value->type & ~cJSON_Number) | cJSON_Raw;
    return true;
}

const char *ws__json_print(const cJSON *value, ws_arena *arena)
{
    cJSON *copy = cJSON_Duplicate(value, true);
    char *printed = copy && spell_out_long_numbers(copy) ? cJSON_PrintUnformatted(copy) : NULL;
    cJSON_Delete(copy);
    const char *text = ws__arena_text(arena, printed);
    cJSON_free(printed);
    return text;
}
