/*
 * Reads a baseline file. It may have millions of lines, so they are parsed where they lie in the input's
 * buffer, and one that starts as the line before did skips its map and kind. Each function here takes a
 * place in a line that ends in "\n", and gives the place after what it has read: NULL for a fault or for
 * NULL.
 */
#include "partition/text/input.h"
#include "partition/text/words.h"
#include "stream/gate/baseline.h"
#include "stream/gate/baseline_text.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_LINE = 1 << 24
};

typedef struct file_reader {
    ws_baseline *baseline;
    ws_error *error;
    uint64_t line;   /* the one being read */
    ws_writer start; /* of the last finding's line, up to its place */
    ws_kind kind;
    ws_entries *entries; /* of that map and kind */
    ws_entry_label label;
    ws_writer name, split_line;
} file_reader;

static inline const char *skip(const char *at, char wanted)
{
    return at && *at == wanted ? at + 1 : NULL;
}

static const char *skip_blanks(const char *at)
{
    while (at && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

static inline const char *read_count(const char *at, uint64_t *count)
{
    if (!at)
        return NULL;
    const char *first = at;
    uint64_t value = 0;
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') <= 9; at++)
        value = value * 10 + digit;
    *count = value;
    return at > first && at - first <= 19 ? at : NULL;
}

static inline const char *read_coordinate(const char *at, char before, int32_t *coordinate)
{
    if (!at || *at != before)
        return NULL;
    bool negative = at[1] == '-';
    uint64_t size = 0;
    at = read_count(at + 1 + negative, &size);
    *coordinate = (int32_t)(negative ? 0 - size : size);
    return size <= (uint64_t)INT32_MAX + negative ? at : NULL;
}

static int hex_digit(char c)
{
    c = ws__lower(c);
    return ws__is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static const char *read_escape(const char *at, char *byte)
{
    *byte = *at;
    if (*at == '"' || *at == '\\')
        return at + 1;
    if (*at != 'x' || hex_digit(at[1]) < 0 || hex_digit(at[2]) < 0)
        return NULL;
    *byte = (char)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
    return at + 3;
}

static const char *read_name(file_reader *file, const char *at, const char **name)
{
    ws__writer_clear(&file->name);
    for (at = skip(at, '"'); at && *at != '"';) {
        char byte = *at;
        at = byte == '\n' ? NULL : byte == '\\' ? read_escape(at + 1, &byte) : at + 1;
        if (!byte)
            return NULL;
        ws__put_bytes(&file->name, &byte, 1);
    }
    ws__put_bytes(&file->name, "", 1);
    file->baseline->arena.failed |= file->name.failed;
    *name = file->name.failed ? "" : (const char *)file->name.bytes;
    return skip(at, '"');
}

static const char *expected(const file_reader *file, const char *wanted)
{
    ws__error_set(file->error, WS_BAD_INPUT,
                  "expected %s; mend the line, or write a new baseline with `worldscan baseline`", wanted);
    return NULL;
}

static const char *read_label(file_reader *file, const char *at, ws_entry_label *label)
{
    *label = (ws_entry_label){0};
    at = read_name(file, skip(at, ' '), &label->name);
    if (!at)
        return expected(file, "the end of the line, or a marker's or link's id in quotes");
    label->has_landing = file->kind == WS_KIND_LINK;
    if (label->has_landing)
        at = read_coordinate(read_coordinate(at, ' ', &label->landing[0]), ',', &label->landing[1]);
    return at ? at : expected(file, "the link's landing as x,y");
}

static const char *read_place(const char *at, ws_entry *entry)
{
    static const ws_entry_label whole_map = {0};
    static const char word[] = " " WS_WHOLE_MAP;
    ws_point *place = &entry->place;
    const char *end =
        read_coordinate(read_coordinate(read_coordinate(at, ' ', &place->x), ',', &place->y), ',', &place->z);
    entry->label = NULL;
    if (end || strncmp(at, word, sizeof word - 1) != 0)
        return end;
    *entry = (ws_entry){.label = &whole_map};
    return at + sizeof word - 1;
}

/* Without any, they are the one tile at the place. */
static const char *read_bounds(const char *at, ws_entry *entry)
{
    ws_box *box = &entry->bounds;
    if (!entry->label && (*at != ' ' || (!ws__is_digit(at[1]) && at[1] != '-'))) {
        box->x0 = box->x1 = entry->place.x;
        box->y0 = box->y1 = entry->place.y;
        return at;
    }
    at = read_coordinate(read_coordinate(at, ' ', &box->x0), ',', &box->y0);
    at = read_coordinate(read_coordinate(at, ',', &box->x1), ',', &box->y1);
    return at && box->x0 <= box->x1 && box->y0 <= box->y1 ? at : NULL;
}

static const char *read_amounts(file_reader *file, const char *at, ws_entry *entry)
{
    bool is_view = file->kind == WS_KIND_VIEW, any = false;
    uint64_t amounts[WS_MEASURES] = {0};
    for (ws_measure measure = 0; at && ws_measure_name(measure); measure++) {
        size_t length = strlen(ws_measure_name(measure));
        if (is_view == (measure == WS_MEASURE_MEMORY) || *at != ' ' ||
            strncmp(at + 1, ws_measure_name(measure), length) != 0)
            continue;
        at = read_count(skip(at + 1 + length, '='), &amounts[measure]);
        any |= amounts[measure] > 0;
    }
    at = skip_blanks(at);
    if (!at || !any || *at != '\n')
        return expected(file,
                        is_view ? "planes=N, cost=N or both, to end the line" : "memory=N to end the line");
    ws__baseline_keep_amounts(file->baseline, amounts, entry);
    return at;
}

static const char *read_finding(file_reader *file, const char *at)
{
    ws_entry *entry = ws__baseline_next(file->baseline, file->entries);
    if (!entry)
        return NULL;
    entry->waived = false;
    entry->amounts_number = 0;
    at = read_place(at, entry);
    if (!at)
        return expected(file, "the place as x,y,z");
    at = read_count(skip(at, ' '), &entry->size);
    if (!at || !entry->size)
        return expected(file, "the number of tiles or a cavity's volume, 1 or more");
    at = read_bounds(at, entry);
    if (!at)
        return expected(file, "the bounds as x0,y0,x1,y1, with the top left corner first");
    if (file->kind == WS_KIND_VIEW || file->kind == WS_KIND_STREAMING) {
        at = read_amounts(file, at, entry);
        if (!at)
            return NULL;
    } else if (*at != '\n') {
        if (!entry->label && *skip_blanks(at) != '\n') {
            entry->label = &file->label;
            at = read_label(file, at, &file->label);
        }
        at = skip_blanks(at);
        if (!at || *at != '\n')
            return at ? expected(file, "the end of the line") : NULL;
    }
    ws__baseline_accept(file->baseline, file->entries);
    return at + 1;
}

static const char *read_scanned_map(file_reader *file, const char *id, const char *at)
{
    ws_baseline_map *map = ws__baseline_add_map(file->baseline, id);
    if (!map)
        return NULL;
    map->scanned = true;
    at = skip(skip_blanks(at), '\n');
    return at ? at : expected(file, "the end of the line");
}

static const char *read_whole_line(file_reader *file, const char *line)
{
    const char *id = NULL, *at = skip(read_name(file, line, &id), ' ');
    if (!at && *line && strchr("<=>|", *line))
        return expected(file, "a finding, but this looks like the mark of a merge conflict");
    if (!at)
        return expected(file, "the map's id in quotes, then the kind");
    char word[32] = "";
    size_t length = strcspn(at, " \n");
    memcpy(word, at, WS_MIN(length, sizeof word - 1));
    if (strcmp(word, WS_SCANNED_MAP) == 0)
        return read_scanned_map(file, id, at + length);
    if (!ws__kind_named(word, &file->kind)) {
        ws__error_set(
            file->error, WS_BAD_INPUT,
            "%s is no kind of finding that this worldscan knows; mend the line, or install a newer one",
            WS_QUOTE(word));
        return NULL;
    }
    ws_baseline_map *map = ws__baseline_add_map(file->baseline, id);
    file->entries = map ? &map->kinds[file->kind] : NULL;
    ws__writer_clear(&file->start);
    ws__put_bytes(&file->start, line, (size_t)(at + length - line));
    file->baseline->arena.failed |= file->start.failed;
    return file->baseline->arena.failed ? NULL : read_finding(file, at + length);
}

static const char *not_a_baseline(const file_reader *file)
{
    ws__error_set(file->error, WS_BAD_INPUT,
                  "this is no baseline: those start with \"" WS_BASELINE_HEAD
                  "%d\"; write one with `worldscan baseline`",
                  WS_BASELINE_VERSION);
    return NULL;
}

static const char *read_head(const file_reader *file, const char *at)
{
    uint64_t version = 0;
    if (strncmp(at, WS_BASELINE_HEAD, strlen(WS_BASELINE_HEAD)) != 0)
        return not_a_baseline(file);
    at = skip(skip_blanks(read_count(at + strlen(WS_BASELINE_HEAD), &version)), '\n');
    if (version <= WS_BASELINE_VERSION)
        return at && version ? at : not_a_baseline(file);
    ws__error_set(file->error, WS_BAD_INPUT,
                  "this baseline has version %" PRIu64
                  ", and this worldscan reads up to version %d; install a newer one",
                  version, WS_BASELINE_VERSION);
    return NULL;
}

static const char *read_line(file_reader *file, const char *at, const char *end)
{
    size_t known = file->start.size;
    if (known && (size_t)(end - at) > known && at[known] == ' ' && !memcmp(at, file->start.bytes, known))
        return read_finding(file, at + known);
    if (file->line == 1)
        return read_head(file, at);
    at = skip_blanks(at);
    if (*at == '#' || *at == '\n')
        return (const char *)memchr(at, '\n', (size_t)(end - at)) + 1;
    return read_whole_line(file, at);
}

/* `end` follows a line's end. */
static bool read_lines(file_reader *file, const char *at, const char *end)
{
    for (; at < end; file->line++) {
        at = read_line(file, at, end);
        if (!at)
            return false;
    }
    return !file->baseline->arena.failed;
}

/* Collects a line that the end of the buffer has cut, and reads it once it is whole. */
static bool add_to_split_line(file_reader *file, const char *at, const char *end)
{
    ws_writer *line = &file->split_line;
    if (at == end)
        return true;
    ws__put_bytes(line, at, (size_t)(end - at));
    file->baseline->arena.failed |= line->failed;
    if (line->size > LONGEST_LINE)
        return (file->line == 1 ? not_a_baseline(file) : expected(file, "a line of 16 MiB at most")) != NULL;
    if (line->failed || end[-1] != '\n')
        return !line->failed;
    const char *text = (const char *)line->bytes, *text_end = text + line->size;
    ws__writer_clear(line);
    return read_lines(file, text, text_end);
}

static bool read_buffer(file_reader *file, const char *at, const char *end)
{
    const char *first = memchr(at, '\n', (size_t)(end - at)), *last = end;
    if (!first)
        return add_to_split_line(file, at, end);
    while (last[-1] != '\n')
        last--;
    return add_to_split_line(file, at, first + 1) && read_lines(file, first + 1, last) &&
           add_to_split_line(file, last, end);
}

static ws_status read_file(file_reader *file, ws_input *input)
{
    static const char line_end[] = "\n";
    bool sound;
    do {
        sound = read_buffer(file, input->next, input->end);
    } while (sound && ws__input_refill(input));
    if (sound && add_to_split_line(file, line_end, line_end + 1))
        return WS_OK;
    if (file->baseline->arena.failed)
        return WS_OUT_OF_MEMORY(file->error);
    ws__error_prefix(file->error, "%s:%" PRIu64, input->path, file->line);
    return WS_BAD_INPUT;
}

ws_status ws_baseline_open(const char *path, ws_baseline **baseline, ws_error *error)
{
    *baseline = NULL;
    file_reader file = {.baseline = calloc(1, sizeof(ws_baseline)), .error = error, .line = 1};
    if (!file.baseline)
        return WS_OUT_OF_MEMORY(error);
    ws_input input;
    ws_status status = ws__input_open_text(&input, path, error);
    if (status == WS_OK)
        status = read_file(&file, &input);
    status = ws__input_close(&input, status, error);
    ws__writer_free(&file.start);
    ws__writer_free(&file.name);
    ws__writer_free(&file.split_line);
    if (status != WS_OK) {
        ws_baseline_close(file.baseline);
        return status;
    }
    ws__baseline_finish(file.baseline);
    *baseline = file.baseline;
    return WS_OK;
}
