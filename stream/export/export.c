/*
 * ws_snapshot_export_kit. The tiles are read a band of rows at a time: once to learn which modules they use,
 * once to measure the file, so that one that no import could read is refused before its first byte, and once
 * to write it.
 */
#include "stream/export/export.h"

#include "partition/columns.h"
#include "partition/import/source.h"
#include "partition/text/json.h"
#include "stream/snapshot/snapshot.h"

#include <inttypes.h>
#include <string.h>

enum {
    BAND_TILES = 1 << 22, /* but a band is never less than one row */
    VALUES_IN_SPAN = 6,
    UNSEEN = -1
};

typedef enum reading {
    MODULES,
    FLOORS,
    SPANS
} reading;

typedef struct exporter {
    ws_store *store;
    const ws_map_setup *map;
    ws_export_part part;
    size_t width;
    ws_export_legend legend;
    bool has_tiles, has_floors;
    uint64_t span_count; /* that have been read */
    ws_worker reader;
    ws_arena arena;
    ws_json_out out;

    reading reading;
    ws_box band;
    int32_t *values;         /* of the band, row by row; 0 for a tile without ground */
    ws_exported_spans spans; /* of the band */
} exporter;

static bool is_going(const exporter *job)
{
    return ws__worker_is_sound(&job->reader) && !job->out.failed;
}

/* `numbers` is by palette index. A piece is looked up only once it is seen, as it may lie outside the band.
 */
static int32_t number_of(exporter *job, const ws_cell *cell, uint32_t piece, int32_t *numbers)
{
    if (numbers[piece] == UNSEEN)
        numbers[piece] = (int32_t)ws__legend_number(&job->legend, &cell->pieces[piece]);
    job->has_tiles |= numbers[piece] != 0;
    return numbers[piece];
}

static void note_span(exporter *job, ws_exported_span span)
{
    job->span_count++;
    if (job->reading == SPANS && span.module && !WS_PUSH(&job->arena, &job->spans, span))
        ws__store_out_of_memory(job->store);
}

/* A bottomless span with a top is the tile's ground, which the rows and floors say. Returns its value. */
static int32_t read_column(exporter *job, const ws_cell *cell, int32_t x, int32_t y, int32_t *numbers)
{
    uint32_t column = (uint32_t)x & (cell->side - 1), row = (uint32_t)y & (cell->side - 1);
    uint32_t tile = row * cell->side + column;
    ws_span highest = {ws__cell_bottom(cell, tile), ws__cell_floor(cell, column, row),
                       ws__cell_index(cell, column, row)};
    int32_t value = 0;
    for (uint32_t i = ws__first_under(cell, tile), end = ws__first_under(cell, tile + 1); i <= end; i++) {
        const ws_span *span = i < end ? &cell->under[i] : &highest;
        int32_t number = number_of(job, cell, span->piece, numbers);
        bool endless = cell->pieces[span->piece].overrides & WS_OVERRIDE_ENDLESS;
        if (span->bottom != WS_BOTTOMLESS || endless) {
            note_span(job, (ws_exported_span){x, y, span->bottom, span->top, (uint32_t)number, endless});
        } else {
            job->has_floors |= span->top != 0;
            value = job->reading == FLOORS ? span->top : number;
        }
    }
    return value;
}

static void copy_tiles(exporter *job, const ws_cell *cell, ws_box square, int32_t *numbers)
{
    ws_box part = ws__box_overlap(square, job->band);
    for (int64_t y = part.y0; y <= part.y1; y++) {
        int32_t *value =
            &job->values[(size_t)(y - job->band.y0) * job->width + (size_t)(part.x0 - job->band.x0)];
        for (int64_t x = part.x0; x <= part.x1; x++)
            *value++ = read_column(job, cell, (int32_t)x, (int32_t)y, numbers);
    }
}

static bool read_cell(void *context, ws_key key)
{
    exporter *job = context;
    ws_surroundings surroundings;
    const ws_recent_cell *found = ws__worker_take_cell(&job->reader, job->map, key, &surroundings);
    if (!found)
        return false;
    ws__arena_reset(&job->reader.scratch);
    int32_t *numbers = WS_RESERVE(&job->reader.scratch, int32_t, found->cell.piece_count);
    if (!numbers) {
        ws__store_out_of_memory(job->store);
        return false;
    }
    for (uint32_t i = 0; i < found->cell.piece_count; i++)
        numbers[i] = UNSEEN;
    copy_tiles(job, &found->cell, ws__key_box(key, found->cell.side), numbers);
    return true;
}

static size_t rows_in_band(const exporter *job)
{
    return WS_MIN(job->map->model.side, WS_MAX(BAND_TILES / job->width, 1));
}

/* Reads the rows from `top` on, but not past the end of a row of cells. */
static void read_band(exporter *job, int32_t top)
{
    uint32_t side = job->map->model.side;
    size_t rows = WS_MIN(rows_in_band(job), side - (uint32_t)top % side);
    job->band = job->part.area;
    job->band.y0 = top;
    job->band.y1 = (int32_t)WS_MIN(top + (int64_t)rows - 1, job->band.y1);
    memset(job->values, 0, (size_t)(job->band.y1 - top + 1) * job->width * sizeof *job->values);
    ws__store_visit_cells(job->store, job->map->stored->id, job->band, side, read_cell, job);
}

static void put_characters(exporter *job, const int32_t *numbers)
{
    static const ws_exported_module absent = {.symbol = " ", .symbol_size = 1};
    ws__out_open(&job->out, NULL, '"');
    for (size_t x = 0; x < job->width; x++) {
        const ws_exported_module *module = numbers[x] ? &job->legend.modules.items[numbers[x] - 1] : &absent;
        ws__out_bytes(&job->out, module->symbol, module->symbol_size);
    }
    ws__out_close(&job->out, '"');
}

static void put_rows(exporter *job, bool floors)
{
    job->reading = floors ? FLOORS : MODULES;
    ws__out_line(&job->out);
    ws__out_open(&job->out, floors ? "floors" : "rows", '[');
    for (int64_t y = job->part.area.y0; y <= job->part.area.y1 && is_going(job); y++) {
        if (y == job->part.area.y0 || y > job->band.y1)
            read_band(job, (int32_t)y);
        const int32_t *row = &job->values[(size_t)(y - job->band.y0) * job->width];
        ws__out_line(&job->out);
        if (floors)
            ws__out_integers(&job->out, NULL, row, job->width);
        else
            put_characters(job, row);
    }
    ws__out_line(&job->out);
    ws__out_close(&job->out, ']');
}

static void put_spans(exporter *job)
{
    job->reading = SPANS;
    ws__out_line(&job->out);
    ws__out_open(&job->out, "spans", '[');
    for (int64_t top = job->part.area.y0; top <= job->part.area.y1 && is_going(job);
         top = job->band.y1 + INT64_C(1)) {
        job->spans.count = 0;
        read_band(job, (int32_t)top);
        ws__export_spans(&job->out, &job->legend, &job->spans);
    }
    ws__out_line(&job->out);
    ws__out_close(&job->out, ']');
}

static void put_scene(exporter *job)
{
    ws_json_out *out = &job->out;
    ws__out_line(out);
    ws__out_open(out, "scenes", '[');
    ws__out_open(out, NULL, '{');
    ws__out_text(out, "id", job->part.map);
    ws__out_text(out, "cn", job->map->stored->header.label);
    ws__out_integers(out, "origin", (int32_t[]){job->part.area.x0, job->part.area.y0}, 2);
    put_rows(job, false);
    if (job->has_floors)
        put_rows(job, true);
    if (job->span_count)
        put_spans(job);
    ws__out_close(out, '}');
    ws__out_close(out, ']');
}

static ws_status put_kit(exporter *job, ws_output output, void *context, ws_error *error)
{
    job->out = (ws_json_out){.output = output, .context = context};
    ws__out_open(&job->out, NULL, '{');
    ws__export_rules(&job->out, &job->legend, &job->part);
    ws__export_places(&job->out, &job->part);
    put_scene(job);
    WS_TRY(ws__store_check(job->store, error));
    ws__out_line(&job->out);
    ws__out_close(&job->out, '}');
    return ws__out_finish(&job->out) ? WS_OK
                                     : WS_FAIL(error, WS_IO_FAILED, "the export could not be written");
}

static ws_status refuse_size(const exporter *job, const char *limit, ws_error *error)
{
    ws_box area = job->part.area;
    return WS_FAIL(error, WS_BAD_INPUT,
                   "%" PRId64 " x %" PRId64 " tiles of map \"%s\" are too many for a kit file, which is "
                   "limited to %s; export a smaller box of it",
                   (int64_t)area.x1 - area.x0 + 1, (int64_t)area.y1 - area.y0 + 1, job->part.map, limit);
}

static ws_status check_size(const exporter *job, uint64_t bytes, uint64_t values, ws_error *error)
{
    if (bytes > WS_MAX_JSON_BYTES)
        return refuse_size(job, "256 MiB", error);
    if (values > WS_MAX_JSON_VALUES)
        return refuse_size(job, "10,000,000 values, each row and each floor being one, and each span six",
                           error);
    return WS_OK;
}

static ws_status refuse_empty_box(const exporter *job, ws_error *error)
{
    ws_box box = job->part.box, bounds = job->map->stored->extent.bounds;
    return WS_FAIL(error, WS_BAD_INPUT,
                   "the box (%d, %d) to (%d, %d) holds no tile of map \"%s\", which lies within (%d, %d) to "
                   "(%d, %d)",
                   box.x0, box.y0, box.x1, box.y1, job->part.map, bounds.x0, bounds.y0, bounds.x1, bounds.y1);
}

static ws_status choose_part(exporter *job, const ws_box *box, ws_error *error)
{
    ws_export_part *part = &job->part;
    ws_box bounds = job->map->stored->extent.bounds;
    part->map = job->map->stored->header.id;
    part->box = box ? *box : bounds;
    part->area = ws__box_overlap(part->box, bounds);
    part->whole = memcmp(&part->area, &bounds, sizeof bounds) == 0;
    int64_t width = (int64_t)part->area.x1 - part->area.x0 + 1,
            height = (int64_t)part->area.y1 - part->area.y0 + 1;
    if (width < 1 || height < 1)
        return refuse_empty_box(job, error);
    if (width > WS_MAX_MAP_SIDE)
        return refuse_size(job, "rows of 16,777,216 tiles", error);
    job->width = (size_t)width;
    return check_size(job, (uint64_t)(width * height), (uint64_t)height, error);
}

static ws_status survey(exporter *job, ws_error *error)
{
    job->values = WS_RESERVE(&job->arena, int32_t, rows_in_band(job) * job->width);
    if (!job->values)
        return WS_OUT_OF_MEMORY(error);
    ws__store_places(job->store, &job->arena, &job->part.places);
    ws__legend_open(&job->legend);
    for (int64_t top = job->part.area.y0; top <= job->part.area.y1 && is_going(job);
         top = job->band.y1 + INT64_C(1))
        read_band(job, (int32_t)top);
    WS_TRY(ws__store_check(job->store, error));
    if (!job->has_tiles)
        return refuse_empty_box(job, error);
    ws__legend_choose_symbols(&job->legend);
    return check_size(job, 0, job->span_count * VALUES_IN_SPAN, error);
}

static void warn_of_derived_modules(const exporter *job, const ws_observer *observer)
{
    size_t own = job->map->model.rules.modules.count;
    while (own < job->legend.modules.count && !job->legend.modules.items[own].original)
        own++;
    if (job->legend.modules.count > own)
        ws__warn(
            observer,
            "some tiles of map \"%s\" override their module's traits, which a kit file cannot say; they are "
            "exported as modules of their own, such as \"%s\", and reuse and the budgets count each of those",
            job->part.map, job->legend.modules.items[own].module.id);
}

static ws_status export_kit(exporter *job, const ws_box *box, ws_output output, void *context,
                            ws_error *error)
{
    WS_TRY(choose_part(job, box, error));
    WS_TRY(survey(job, error));
    WS_TRY(put_kit(job, NULL, NULL, error));
    WS_TRY(check_size(job, job->out.bytes, job->out.values, error));
    return put_kit(job, output, context, error);
}

ws_status ws_snapshot_export_kit(ws_snapshot *snapshot, const ws_map *map, const ws_box *box,
                                 ws_output output, void *context, ws_error *error)
{
    ws_snapshot_entry *entry = ws__entry_of(snapshot, map);
    WS_TRY(ws__snapshot_model(snapshot, entry, error));
    ws_store *store = snapshot->world->store;
    exporter job = {.store = store,
                    .map = entry->setup,
                    .legend = {.store = store, .model = &entry->setup->model, .arena = &job.arena},
                    .reader.store = store};
    ws_waiver_set waivers = {0};
    ws_status status = ws__load_waivers(snapshot, NULL, &job.arena, &waivers, error);
    job.part.waivers = ws__waivers_on_map(&waivers, &snapshot->setup, job.map->stored->header.id, &job.arena);
    if (status == WS_OK)
        status = job.arena.failed ? WS_OUT_OF_MEMORY(error) : export_kit(&job, box, output, context, error);
    if (status == WS_OK) {
        warn_of_derived_modules(&job, &snapshot->world->observer);
        ws__export_warn_of_places(&snapshot->world->observer, &job.part);
    }
    ws__legend_close(&job.legend);
    ws__worker_free(&job.reader);
    ws__arena_free(&job.arena);
    return status;
}
