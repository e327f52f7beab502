#include "partition/text/words.h"
#include "stream/gate/baseline.h"
#include "stream/gate/baseline_text.h"

#include <stdio.h>
#include <string.h>

enum {
    BYTES_A_WRITE = 1 << 16
};

static void put_text(ws_writer *text, const char *words)
{
    ws__put_bytes(text, words, strlen(words));
}

static void put_number(ws_writer *text, char before, bool negative, uint64_t size)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + size % 10);
        size /= 10;
    } while (size);
    if (negative)
        *--first = '-';
    *--first = before;
    ws__put_bytes(text, first, (size_t)(end - first));
}

static void put_coordinates(ws_writer *text, const int32_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(text, i ? ',' : ' ', values[i] < 0, (uint64_t)llabs(values[i]));
}

/* Those that would break a line, or act on a terminal that shows the file. */
static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

static void put_name(ws_writer *text, const char *name)
{
    put_text(text, "\"");
    while (*name) {
        uint32_t code = 0;
        size_t length = ws__utf8_decode(name, &code);
        if (!length || is_control(code)) {
            char escape[8];
            snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*name++);
            put_text(text, escape);
            continue;
        }
        if (code == '"' || code == '\\')
            put_text(text, "\\");
        ws__put_bytes(text, name, length);
        name += length;
    }
    put_text(text, "\"");
}

static void put_entry(ws_writer *text, const char *map, ws_kind kind, const ws_entry *entry,
                      const uint64_t *amounts)
{
    const ws_entry_label *label = entry->label;
    ws_box box = entry->bounds;
    put_name(text, map);
    put_text(text, " ");
    put_text(text, ws_kind_name(kind));
    bool whole_map = label && !label->name;
    if (whole_map)
        put_text(text, " " WS_WHOLE_MAP);
    else
        put_coordinates(text, (int32_t[]){entry->place.x, entry->place.y, entry->place.z}, 3);
    put_number(text, ' ', false, entry->size);
    if (whole_map || box.x0 != box.x1 || box.y0 != box.y1 ||
        !ws__box_holds(box, entry->place.x, entry->place.y))
        put_coordinates(text, (int32_t[]){box.x0, box.y0, box.x1, box.y1}, 4);
    if (label && label->name) {
        put_text(text, " ");
        put_name(text, label->name);
    }
    if (label && label->has_landing)
        put_coordinates(text, label->landing, 2);
    for (ws_measure measure = 0; amounts && ws_measure_name(measure); measure++) {
        if (amounts[measure]) {
            put_text(text, " ");
            put_text(text, ws_measure_name(measure));
            put_number(text, '=', false, amounts[measure]);
        }
    }
    put_text(text, "\n");
}

typedef struct file_writer {
    ws_writer text;
    ws_output output;
    void *context;
} file_writer;

static ws_status flush(file_writer *file, ws_error *error)
{
    if (file->text.failed)
        return WS_OUT_OF_MEMORY(error);
    if (file->text.size && !file->output(file->context, file->text.bytes, file->text.size))
        return WS_FAIL(error, WS_IO_FAILED, "the baseline could not be written");
    ws__writer_clear(&file->text);
    return WS_OK;
}

static int by_kind_name(const void *a, const void *b)
{
    return strcmp(ws_kind_name(*(const ws_kind *)a), ws_kind_name(*(const ws_kind *)b));
}

static ws_status write_map(file_writer *file, const ws_baseline *baseline, const ws_baseline_map *map,
                           ws_error *error)
{
    ws_kind kinds[WS_KIND_LIMIT];
    size_t count = 0;
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        kinds[count++] = kind;
    ws__sort(kinds, count, sizeof *kinds, by_kind_name);
    if (map->scanned) {
        put_name(&file->text, map->id);
        put_text(&file->text, " " WS_SCANNED_MAP "\n");
    }
    for (const ws_kind *kind = kinds; kind < kinds + count; kind++) {
        for (size_t i = 0; i < map->kinds[*kind].count; i++) {
            const ws_entry *entry = &map->kinds[*kind].items[i];
            put_entry(&file->text, map->id, *kind, entry, ws__entry_amounts(baseline, entry));
            if (file->text.size >= BYTES_A_WRITE)
                WS_TRY(flush(file, error));
        }
    }
    return WS_OK;
}

static int by_map_id(const void *a, const void *b)
{
    return strcmp((*(const ws_baseline_map *const *)a)->id, (*(const ws_baseline_map *const *)b)->id);
}

static ws_status write_file(file_writer *file, const ws_baseline *baseline, ws_arena *arena, ws_error *error)
{
    size_t count = baseline->maps.count, size = sizeof(ws_baseline_map *);
    const ws_baseline_map **maps = ws__arena_copy(arena, baseline->maps.items, count * size);
    const char *head = ws__arena_format(arena, WS_BASELINE_HEAD "%d\n", WS_BASELINE_VERSION);
    if (!maps || !head)
        return WS_OUT_OF_MEMORY(error);
    ws__sort(maps, count, size, by_map_id);
    put_text(&file->text, head);
    put_text(&file->text,
             "# map, kind, place, size, bounds unless they are the place alone, name, landing\n");
    for (size_t i = 0; i < count; i++)
        WS_TRY(write_map(file, baseline, maps[i], error));
    return flush(file, error);
}

ws_status ws__baseline_write(const ws_baseline *baseline, ws_output output, void *context, ws_error *error)
{
    file_writer file = {.output = output, .context = context};
    ws_arena arena = {0};
    ws_status status = write_file(&file, baseline, &arena, error);
    ws__arena_free(&arena);
    ws__writer_free(&file.text);
    return status;
}
