/* Copies a file's text without the insides of its bulky values, and hands that outline to the usual loader.
 */
#include "partition/text/json_bulk.h"

#include "partition/base/list.h"
#include "partition/text/json_nesting.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

typedef struct outline {
    ws_input input;
    ws_error *error;
    char *text;
    size_t length, capacity;
    ws_arena arena;
    WS_LIST(ws_json_gap) gaps;
    WS_LIST(ws_input_mark) places;
} outline;

static ws_status grow(outline *o)
{
    if (o->length > WS_MAX_JSON_BYTES)
        return WS_FAIL(o->error, WS_BAD_INPUT,
                       "%s: larger than the limit of 256 MiB for JSON apart from its tiles; split it",
                       o->input.path);
    size_t capacity = WS_MIN(o->capacity * 2 + 4096, (size_t)WS_MAX_JSON_BYTES + 1);
    char *larger = realloc(o->text, capacity + 1);
    if (!larger)
        return WS_OUT_OF_MEMORY(o->error);
    o->text = larger;
    o->capacity = capacity;
    return WS_OK;
}

static inline ws_status keep(outline *o, int c)
{
    if (o->length == o->capacity)
        WS_TRY(grow(o));
    o->text[o->length++] = (char)c;
    return WS_OK;
}

/* After the opening quote. */
static ws_status keep_string(outline *o)
{
    bool escaped = false;
    for (int c; (c = ws__input_next(&o->input)) != EOF; escaped = !escaped && c == '\\') {
        WS_TRY(keep(o, c));
        if (c == '"' && !escaped)
            break;
    }
    return WS_OK;
}

/* Stops before the closing bracket or quote. False if the file ends first. */
static bool skip_inside(ws_input *input, ws_json_nesting at, ws_json_gap *gap)
{
    while (ws__input_peek(input) != EOF) {
        size_t plain = at.escaped ? 0 : strcspn(input->next, "\"\\[]{}\n");
        input->next += plain;
        gap->columns += plain;
        if (input->next == input->end)
            continue;
        if (ws__json_follow(&at, *input->next))
            return true;
        bool ends_line = ws__input_next(input) == '\n';
        gap->lines += ends_line;
        gap->columns = ends_line ? 0 : gap->columns + 1;
    }
    return false;
}

/* After the opening bracket or quote. */
static ws_status leave_in_file(outline *o, int opener)
{
    ws_input_mark place = ws__input_mark(&o->input);
    ws_json_gap gap = {.offset = o->length};
    if (!skip_inside(&o->input, (ws_json_nesting){.depth = opener == '[', .in_string = opener == '"'}, &gap))
        return WS_FAIL(o->error, WS_BAD_INPUT,
                       "%s:%" PRIu64
                       ": not valid JSON: a bracket or quote is never closed; is the file cut short?",
                       o->input.path, place.line);
    if (o->gaps.count == WS_MAX_JSON_VALUES / 2)
        return WS_FAIL(o->error, WS_BAD_INPUT,
                       "%s:%" PRIu64 ": more than the limit of 10,000,000 keys and values; split the file",
                       o->input.path, place.line);
    if (!WS_PUSH(&o->arena, &o->gaps, gap) || !WS_PUSH(&o->arena, &o->places, place))
        return WS_OUT_OF_MEMORY(o->error);
    return keep(o, ws__input_next(&o->input));
}

static bool is_among(const char *const *keys, const char *text, size_t length)
{
    for (; *keys; keys++)
        if (strlen(*keys) == length && !memcmp(*keys, text, length))
            return true;
    return false;
}

static ws_status draw_outline(outline *o, const char *const *keys)
{
    bool after_key = false, bulk_is_due = false;
    WS_TRY(grow(o));
    for (int c; (c = ws__input_next(&o->input)) != EOF;) {
        WS_TRY(keep(o, c));
        if (ws__is_space(c))
            continue;
        size_t start = o->length;
        if (bulk_is_due && (c == '[' || c == '"'))
            WS_TRY(leave_in_file(o, c));
        else if (c == '"')
            WS_TRY(keep_string(o));
        bulk_is_due = after_key && c == ':';
        after_key = c == '"' && o->length > start && is_among(keys, o->text + start, o->length - start - 1);
    }
    o->text[o->length] = '\0';
    return WS_OK;
}

static ws_status load_outline(ws_bulk_file *file, const outline *o)
{
    file->places = malloc(sizeof *file->places * (o->places.count + 1));
    if (!file->places)
        return WS_OUT_OF_MEMORY(o->error);
    for (; file->place_count < o->places.count; file->place_count++)
        file->places[file->place_count] = o->places.items[file->place_count];
    return ws__json_load_text(&file->json,
                              &(ws_json_text){o->text, o->length, 1, o->gaps.items, o->gaps.count});
}

ws_status ws__bulk_load(ws_bulk_file *file, const char *const *keys)
{
    outline o = {.error = file->json.error};
    ws_status status = ws__input_open_text(&o.input, file->json.file, o.error);
    if (status == WS_OK && !o.input.size && ws__input_peek(&o.input) != EOF)
        status = WS_FAIL(o.error, WS_BAD_INPUT, "%s: a pipe cannot be read twice; save it to a file",
                         file->json.file);
    if (status == WS_OK)
        status = draw_outline(&o, keys);
    status = ws__input_close(&o.input, status, o.error);
    if (status == WS_OK)
        status = load_outline(file, &o);
    free(o.text);
    ws__arena_free(&o.arena);
    return status;
}

void ws__bulk_free(ws_bulk_file *file)
{
    cJSON_Delete(file->json.root);
    free(file->places);
    file->json.root = NULL;
    file->places = NULL;
    file->place_count = 0;
}
