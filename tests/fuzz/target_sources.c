/* A source and its rules, as a bundle: read alone, then found in a folder, guessed at, and audited. */
#include "partition/grid.h"
#include "partition/import/import.h"
#include "partition/rules/rules.h"
#include "partition/text/words.h"
#include "tests/fuzz/bundle.h"

#include <string.h>

/* A few bytes may rightly hold a large map. Stopping early keeps the runs short. */
enum {
    MOST_CELLS = 256,
    MOST_TILES = 1 << 16,
    FOLDER_SHARE = 8, /* one input in so many */
    AUDIT_SHARE = 16
};

/* A sink that keeps nothing, and checks what readers promise. */
typedef struct checker {
    const ws_reading *reading;
    ws_arena arena;
    const char *defaults_json;
    uint32_t names, cells;
    bool in_source, in_map;
} checker;

static bool is_text(const char *text)
{
    return text && !ws__utf8_flaw(text);
}

static ws_status begin_source(void *context, const ws_source_header *source, ws_error *error)
{
    (void)error;
    checker *check = context;
    FUZZ_REQUIRE(!check->in_map);
    check->in_source = true;
    check->defaults_json = ws__arena_text(&check->arena, source->defaults_json);
    return WS_OK;
}

static ws_status begin_map(void *context, const ws_map_header *map, ws_error *error)
{
    checker *check = context;
    FUZZ_REQUIRE(check->in_source && !check->in_map && is_text(map->id));
    check->in_map = true;
    ws_rules rules;
    return ws__rules_resolve(check->defaults_json, check->reading->rules_json, map->id, &check->arena, &rules,
                             error);
}

static ws_status number_name(void *context, const char *text, ws_name *name, ws_error *error)
{
    (void)error;
    checker *check = context;
    FUZZ_REQUIRE(is_text(text));
    *name = ++check->names;
    return WS_OK;
}

static ws_status put_cell(void *context, const ws_cell *cell, ws_error *error)
{
    checker *check = context;
    FUZZ_REQUIRE(check->in_map && cell->side == check->reading->cell_side);
    FUZZ_REQUIRE(ws__cell_key(cell->x, cell->y) != 0 && !ws__cell_is_blank(cell));
    for (uint32_t i = 0; i < cell->piece_count; i++)
        FUZZ_REQUIRE(cell->pieces[i].module <= check->names && cell->pieces[i].traits.block_height >= 0);
    return ++check->cells > MOST_CELLS ? WS_FAIL(error, WS_INTERRUPTED, "enough cells") : WS_OK;
}

static ws_status end_map(void *context, ws_error *error)
{
    (void)error;
    checker *check = context;
    FUZZ_REQUIRE(check->in_map);
    check->in_map = false;
    return WS_OK;
}

static ws_status put_marker(void *context, const ws_marker *marker, ws_error *error)
{
    (void)context, (void)error;
    FUZZ_REQUIRE(is_text(marker->id) && is_text(marker->kind));
    FUZZ_REQUIRE(marker->width >= 1 && marker->height >= 1 && marker->reach >= 0);
    return WS_OK;
}

static ws_status put_link(void *context, const ws_link *link, ws_error *error)
{
    (void)context, (void)error;
    FUZZ_REQUIRE(is_text(link->id) && link->width >= 1 && link->height >= 1);
    return WS_OK;
}

static void hear(void *context, const char *message)
{
    (void)context;
    FUZZ_REQUIRE(strlen(message) > 0);
}

static bool is_still_small(void *context, const ws_progress *progress)
{
    (void)context;
    return progress->done <= MOST_TILES;
}

static bool discard(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

static const ws_observer observer = {.size = sizeof observer, .warn = hear, .progress = is_still_small};

static ws_status read_rules(const char *path, ws_arena *arena, const char **json, ws_error *error)
{
    ws_rules_file file;
    WS_TRY(ws__rules_read(path, &observer, arena, &file, error));
    for (size_t i = 0; i < file.places.markers.count; i++)
        put_marker(NULL, &file.places.markers.items[i], error);
    for (size_t i = 0; i < file.places.links.count; i++)
        put_link(NULL, &file.places.links.items[i], error);
    *json = file.json;
    return WS_OK;
}

static ws_status read_sources(const bundle *files, uint32_t cell_side, ws_error *error)
{
    const char *rules_path = files->rules_path;
    checker check = {0};
    ws_sink sink = {&check, begin_source, begin_map, number_name, put_cell, end_map, put_marker, put_link};
    ws_reading reading = {
        .sink = &sink, .observer = &observer, .cell_side = cell_side, .rules_path = rules_path};
    check.reading = &reading;
    ws_status status = rules_path ? read_rules(rules_path, &check.arena, &reading.rules_json, error) : WS_OK;
    if (status == WS_OK)
        status = ws__read_sources(&reading, files->sources, files->source_count, error);
    FUZZ_REQUIRE(status != WS_OK || !check.in_map);
    ws__arena_free(&check.arena);
    return fuzz_outcome(status, error);
}

/* What a reader has let through must be safe for the store and the metrics. */
static ws_status audit(const bundle *files, uint32_t cell_side, ws_error *error)
{
    ws_import_options import = WS_IMPORT_OPTIONS_INIT;
    import.sources = files->sources;
    import.source_count = files->source_count;
    import.rules_path = files->rules_path;
    import.cell_side = cell_side;
    ws_scan_options scan = WS_SCAN_OPTIONS_INIT;
    scan.threads = 1;
    ws_world *world;
    FUZZ_REQUIRE(ws_world_open(NULL, WS_OPEN_CREATE, &observer, &world, error) == WS_OK);
    ws_status status = ws_import(world, &import, NULL, error);
    if (status == WS_OK)
        status = ws_scan(world, &scan, NULL, error);
    if (status == WS_OK)
        status = fuzz_judge(world, NULL, error);
    ws_world_close(world);
    return fuzz_outcome(status, error);
}

static void look_through_folder(const bundle *files, uint32_t cell_side, bool guesses)
{
    const bundle folder = {.sources = {BUNDLE_FOLDER}, .source_count = 1, .rules_path = files->rules_path};
    ws_error error = {0};
    read_sources(&folder, cell_side, &error);
    ws_guess_options options = {sizeof options, folder.sources, 1, "guessed.json", .explain = hear};
    if (guesses)
        fuzz_outcome(ws_guess_rules(&options, discard, NULL, &error), &error);
}

ws_status fuzz_sources(ws_blob input, ws_error *error)
{
    bundle files;
    bundle_write(input, &files);
    if (!files.count)
        return WS_FAIL(error, WS_BAD_INPUT, "no bundle");
    uint64_t dice = ws__hash(0, input.bytes, input.size);
    uint32_t cell_side = (uint32_t)WS_MIN_CELL_SIDE << (dice >> 32) % 3;
    ws_status status = read_sources(&files, cell_side, error);
    if (fuzz_is_thorough || dice % FOLDER_SHARE == 1)
        look_through_folder(&files, cell_side, status != WS_INTERRUPTED);
    if (status == WS_OK && (fuzz_is_thorough || dice % AUDIT_SHARE == 0))
        status = audit(&files, cell_side, error);
    bundle_remove(&files);
    return status;
}
