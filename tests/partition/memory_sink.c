#include "tests/partition/memory_sink.h"

#include <stdio.h>

memory_sink sink;

static const char *keep(const char *text)
{
    return ws__arena_text(&sink.arena, text);
}

static ws_status begin_source(void *context, const ws_source_header *source, ws_error *error)
{
    (void)context, (void)error;
    ck_assert(!sink.in_map);
    sink.source = (ws_source_header){keep(source->path), source->generated, keep(source->format),
                                     .defaults_json = keep(source->defaults_json)};
    return WS_OK;
}

static ws_status begin_map(void *context, const ws_map_header *map, ws_error *error)
{
    (void)context, (void)error;
    ck_assert(sink.source.path && !sink.in_map);
    kept_map kept = {.id = keep(map->id),
                     .label = keep(map->label),
                     .source = sink.source,
                     .bounds = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN}};
    sink.in_map = WS_PUSH(&sink.arena, &sink.maps, kept);
    return WS_OK;
}

static ws_status name(void *context, const char *text, ws_name *number, ws_error *error)
{
    (void)context, (void)error;
    ck_assert_ptr_nonnull(sink.source.path);
    for (*number = 1; *number <= sink.names.count; ++*number)
        if (!strcmp(sink.names.items[*number - 1], text))
            return WS_OK;
    return WS_PUSH(&sink.arena, &sink.names, keep(text)) ? WS_OK : WS_NO_MEMORY;
}

static const kept_cell *cell_at(const kept_map *map, int64_t x, int64_t y)
{
    int64_t side = sink.reading.cell_side;
    for (size_t i = 0; i < map->cells.count; i++) {
        const kept_cell *cell = &map->cells.items[i];
        if (x >= cell->left && x < cell->left + side && y >= cell->top && y < cell->top + side)
            return cell;
    }
    return NULL;
}

static ws_status put_cell(void *context, const ws_cell *cell, ws_error *error)
{
    (void)context, (void)error;
    uint32_t side = cell->side;
    ck_assert(sink.in_map && side == sink.reading.cell_side && !ws__cell_is_blank(cell));
    kept_map *map = &sink.maps.items[sink.maps.count - 1];
    kept_cell kept = {(int64_t)cell->x * side, (int64_t)cell->y * side,
                      WS_NEW(&sink.arena, ws_name, side * side), WS_NEW(&sink.arena, int32_t, side * side)};
    ck_assert_ptr_null(cell_at(map, kept.left, kept.top));
    for (uint32_t i = 0; i < side * side; i++) {
        kept.modules[i] = cell->pieces[ws__cell_index(cell, i % side, i / side)].module;
        kept.floors[i] = ws__cell_floor(cell, i % side, i / side);
    }
    ws_box box = ws__cell_bounds(cell), all = map->bounds;
    map->bounds = (ws_box){WS_MIN(all.x0, box.x0), WS_MIN(all.y0, box.y0), WS_MAX(all.x1, box.x1),
                           WS_MAX(all.y1, box.y1)};
    map->tiles += ws__cell_surfaces(cell);
    return WS_PUSH(&sink.arena, &map->cells, kept) ? WS_OK : WS_NO_MEMORY;
}

static ws_status end_map(void *context, ws_error *error)
{
    (void)context, (void)error;
    ck_assert(sink.in_map);
    sink.in_map = false;
    return WS_OK;
}

static ws_status put_marker(void *context, const ws_marker *marker, ws_error *error)
{
    (void)context, (void)error;
    ws_marker kept = *marker;
    const char **texts[] = {&kept.id, &kept.kind, &kept.spot.map, &kept.grants, &kept.origin.file};
    for (size_t i = 0; i < WS_COUNT_OF(texts); i++)
        *texts[i] = keep(*texts[i]);
    return WS_PUSH(&sink.arena, &sink.places.markers, kept) ? WS_OK : WS_NO_MEMORY;
}

static ws_status put_link(void *context, const ws_link *link, ws_error *error)
{
    (void)context, (void)error;
    ws_link kept = *link;
    const char **texts[] = {&kept.id, &kept.from.map, &kept.to.map, &kept.key, &kept.origin.file};
    for (size_t i = 0; i < WS_COUNT_OF(texts); i++)
        *texts[i] = keep(*texts[i]);
    return WS_PUSH(&sink.arena, &sink.places.links, kept) ? WS_OK : WS_NO_MEMORY;
}

static void warn(void *context, const char *message)
{
    (void)context;
    size_t used = strlen(sink.warnings);
    snprintf(sink.warnings + used, sizeof sink.warnings - used, "%s\n", message);
}

static bool progress(void *context, const ws_progress *now)
{
    (void)context;
    ck_assert(now->done >= sink.progress.done && (!now->total || now->done <= now->total));
    sink.progress = *now;
    return !sink.stop_at_tile || now->done < sink.stop_at_tile;
}

static void open_sink(void)
{
    static const ws_sink calls = {NULL,     begin_source, begin_map,  name,
                                  put_cell, end_map,      put_marker, put_link};
    static const ws_observer observer = {.size = sizeof observer, .warn = warn, .progress = progress};
    sink = (memory_sink){.reading = {.sink = &calls, .observer = &observer, .cell_side = 4}};
}

static void close_sink(void)
{
    ws__arena_free(&sink.arena);
}

TCase *sink_case(Suite *suite, const char *case_name)
{
    TCase *added = test_case(suite, case_name);
    tcase_add_checked_fixture(added, open_sink, close_sink);
    return added;
}

const char *json_text(const char *json)
{
    char *text = ws__arena_text(&sink.arena, json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

void write_json(const char *path, const char *json)
{
    write_text(path, json_text(json));
}

ws_rules_file use_rules(const char *json)
{
    ws_rules_file file;
    ws_error error;
    write_json("rules.json", json);
    assert_ok(ws__rules_read("rules.json", sink.reading.observer, &sink.arena, &file, &error));
    sink.reading.rules_json = file.json;
    return file;
}

static void forget(void)
{
    sink = (memory_sink){.reading = sink.reading, .arena = sink.arena, .names = sink.names};
}

void import_ok(const char *path)
{
    ws_error error;
    forget();
    assert_ok(ws__read_source(&sink.reading, path, &error));
    ck_assert(!sink.in_map);
}

void generate_ok(const char *kind, uint32_t side, uint64_t seed)
{
    ws_error error;
    forget();
    assert_ok(ws__generate_source(&sink.reading, kind, side, seed, &error));
    ck_assert(!sink.in_map);
}

void assert_refused(const char *path, const char *part)
{
    forget();
    ck_assert_int_eq(ws__read_source(&sink.reading, path, NULL), WS_BAD_INPUT);
    forget();
    ck_assert_int_eq(ws__read_source(&sink.reading, path, &sink.error), WS_BAD_INPUT);
    assert_contains(sink.error.message, part);
}

static size_t place_in(const kept_cell *cell, int64_t x, int64_t y)
{
    return (size_t)((y - cell->top) * sink.reading.cell_side + x - cell->left);
}

const char *module_at(const kept_map *map, int64_t x, int64_t y)
{
    const kept_cell *cell = cell_at(map, x, y);
    ws_name module = cell ? cell->modules[place_in(cell, x, y)] : 0;
    return module ? sink.names.items[module - 1] : "";
}

int32_t floor_at(const kept_map *map, int64_t x, int64_t y)
{
    const kept_cell *cell = cell_at(map, x, y);
    return cell ? cell->floors[place_in(cell, x, y)] : 0;
}

const char *picture_of(size_t map)
{
    ck_assert_uint_lt(map, sink.maps.count);
    const kept_map *kept = &sink.maps.items[map];
    ws_box box = kept->bounds;
    size_t stride = (size_t)(box.x1 - box.x0) + 2, size = stride * ((size_t)(box.y1 - box.y0) + 1);
    char *picture = WS_NEW(&sink.arena, char, size);
    for (size_t i = 0; i + 1 < size; i++) {
        char letter = *module_at(kept, box.x0 + (int64_t)(i % stride), box.y0 + (int64_t)(i / stride));
        picture[i] = (char)(i % stride == stride - 1 ? '/' : letter ? letter : ' ');
    }
    return picture;
}

ws_rules rules_of(size_t map)
{
    const kept_map *kept = &sink.maps.items[map];
    ws_rules rules;
    ws_error error;
    assert_ok(ws__rules_resolve(kept->source.defaults_json, sink.reading.rules_json, kept->id, &sink.arena,
                                &rules, &error));
    return rules;
}

ws_rules resolve_rules(const char *defaults, const char *json, const char *map)
{
    ws_rules rules;
    ws_error error;
    const char *stored = json ? use_rules(json).json : NULL;
    assert_ok(
        ws__rules_resolve(defaults ? json_text(defaults) : NULL, stored, map, &sink.arena, &rules, &error));
    return rules;
}
