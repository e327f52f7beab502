/*
 * The map is halved again and again, into rows of cells and then into cells. The numbers of the triangles
 * that meet a half are moved to the front of the list, so the search needs no memory but that one list, and
 * skips empty space. Each cell is then ordered with a copy of its own triangles.
 */
#include "partition/import/mesh/cut.h"

#include "partition/base/bytes.h"
#include "partition/import/mesh/footing.h"
#include "partition/import/mesh/standing.h"

#include <string.h>

enum {
    METHOD_VERSION = 1 /* goes up when the same triangles come to give other spans */
};

typedef struct cutter {
    ws_mesh_scene *scene;
    ws_underlay *underlay;
    int32_t side, margin; /* tiles */
    ws_piece *pieces;
    uint64_t *module_hashes, settings_hash;
    uint32_t *numbers;
    bool *has_stood; /* for each marker: once moved, it may lie in a cell that is yet to come */
    ws_triangles gathered;
    ws_arena scratch;
} cutter;

typedef struct cell_order {
    ws_cell_order order;
    ws_mesh_grid grid;
    ws_box square;
    const ws_piece *pieces;
    uint32_t piece_count;
    size_t count;
    ws_triangle triangles[];
} cell_order;

static ws_status make_cell(const ws_cell_order *order, ws_arena *arena, ws_cell *cell, ws_error *error)
{
    const cell_order *own = (const cell_order *)order;
    ws_columns columns = {
        .x = order->x, .y = order->y, .pieces = own->pieces, .piece_count = own->piece_count};
    WS_TRY(ws__mesh_columns(&own->grid, own->triangles, own->count, own->square, arena, &columns, error));
    return ws__cell_pack_columns(&columns, arena, cell) ? WS_OK : WS_OUT_OF_MEMORY(error);
}

static ws_status place_order(cutter *cut, ws_cell_order *order)
{
    const ws_reading *reading = cut->scene->source->reading;
    ws_error *error = cut->scene->source->error;
    if (reading->makers)
        return reading->makers->order(reading->makers->context, order, error);
    ws_cell cell;
    ws__arena_reset(&cut->scratch);
    ws_status status = order->make(order, &cut->scratch, &cell, error);
    free(order);
    return status == WS_OK && !ws__cell_is_blank(&cell)
               ? reading->sink->put_cell(reading->sink->context, &cell, error)
               : status;
}

/* Those among the first `count` numbers, and of the underlay, that can change a tile of the square. */
static ws_status gather(cutter *cut, size_t count, ws_box square)
{
    ws_box box = ws__box_widened(square, ws__footing_halo(&cut->scene->grid));
    cut->gathered.count = 0;
    if (!ws__triangles_grow(&cut->gathered, count))
        return WS_OUT_OF_MEMORY(cut->scene->source->error);
    for (size_t i = 0; i < count; i++) {
        const ws_triangle *triangle = &cut->scene->triangles.items[cut->numbers[i]];
        if (ws__triangle_meets(triangle, box))
            cut->gathered.items[cut->gathered.count++] = *triangle;
    }
    return cut->underlay ? ws__underlay_triangles(cut->underlay, box, &cut->gathered) : WS_OK;
}

static ws_status order_cell(cutter *cut, size_t count, ws_box cell, ws_box square)
{
    WS_TRY(gather(cut, count, square));
    const ws_triangles *own = &cut->gathered;
    bool has_tiles = false;
    uint64_t sum = 0; /* so that the order of files and faces is no change */
    for (size_t i = 0; i < own->count; i++) {
        const ws_triangle *triangle = &own->items[i];
        has_tiles = has_tiles || ws__triangle_meets(triangle, square);
        sum += ws__hash(cut->module_hashes[triangle->module] + triangle->flags, triangle,
                        offsetof(ws_triangle, module));
    }
    if (!has_tiles)
        return WS_OK;
    cell_order *order = malloc(sizeof *order + own->count * sizeof *own->items);
    if (!order)
        return WS_OUT_OF_MEMORY(cut->scene->source->error);
    *order = (cell_order){{cell.x0, cell.y0, ws__hash_number(cut->settings_hash, sum), make_cell},
                          cut->scene->grid,
                          square,
                          cut->pieces,
                          2 * (uint32_t)cut->scene->modules.count,
                          own->count};
    memcpy(order->triangles, own->items, own->count * sizeof *own->items);
    return place_order(cut, &order->order);
}

static ws_status stand_markers(cutter *cut, size_t count, ws_box square)
{
    ws_mesh_scene *scene = cut->scene;
    for (size_t i = 0; i < scene->markers.count; i++) {
        ws_marker *marker = &scene->markers.items[i];
        if (cut->has_stood[i] || !ws__box_holds(square, marker->spot.at.x, marker->spot.at.y))
            continue;
        cut->has_stood[i] = true;
        ws__arena_reset(&cut->scratch);
        WS_TRY(gather(cut, count, ws__standing_square(&scene->grid, marker)));
        WS_TRY(ws__stand_marker(&scene->grid, cut->gathered.items, cut->gathered.count, &cut->scratch, marker,
                                scene->source->error));
    }
    return WS_OK;
}

/* Returns how many of the first `count` meet the box. */
static size_t bring_forward(const cutter *cut, size_t count, ws_box box)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t number = cut->numbers[i];
        if (ws__triangle_meets(&cut->scene->triangles.items[number], box)) {
            cut->numbers[i] = cut->numbers[kept];
            cut->numbers[kept++] = number;
        }
    }
    return kept;
}

static uint64_t tiles_in_scene(const cutter *cut, ws_box tiles)
{
    ws_box both = ws__box_overlap(tiles, cut->scene->tiles);
    return (uint64_t)WS_MAX(both.x1 - both.x0 + 1, 0) * (uint64_t)WS_MAX(both.y1 - both.y0 + 1, 0);
}

static ws_status cut_cell(cutter *cut, size_t count, ws_box cell, ws_box square)
{
    if (cut->underlay)
        WS_TRY(ws__underlay_advance(cut->underlay, ws__box_widened(square, cut->margin)));
    WS_TRY(order_cell(cut, count, cell, square));
    WS_TRY(stand_markers(cut, count, square));
    return ws__source_advance(cut->scene->source, tiles_in_scene(cut, square));
}

static ws_status cut_cells(cutter *cut, size_t count, ws_box cells)
{
    int32_t side = cut->side;
    ws_box tiles = {cells.x0 * side, cells.y0 * side, cells.x1 * side + side - 1, cells.y1 * side + side - 1};
    ws_box reach = ws__box_widened(tiles, cut->margin), first = cells, second = cells;
    count = bring_forward(cut, count, reach);
    if (!count && !(cut->underlay && ws__boxes_meet(cut->underlay->tiles, reach)))
        return ws__source_advance(cut->scene->source, tiles_in_scene(cut, tiles));
    if (cells.y0 < cells.y1) {
        first.y1 = cells.y0 + (cells.y1 - cells.y0) / 2;
        second.y0 = first.y1 + 1;
    } else if (cells.x0 < cells.x1) {
        first.x1 = cells.x0 + (cells.x1 - cells.x0) / 2;
        second.x0 = first.x1 + 1;
    } else {
        return cut_cell(cut, count, cells, tiles);
    }
    bool backwards = cut->underlay && cut->underlay->step.y < 0;
    WS_TRY(cut_cells(cut, count, backwards ? second : first));
    return cut_cells(cut, count, backwards ? first : second);
}

static ws_status name_pieces(cutter *cut)
{
    ws_mesh_scene *scene = cut->scene;
    const ws_sink *sink = scene->source->reading->sink;
    for (size_t i = 0; i < scene->modules.count; i++) {
        ws_name name = 0;
        WS_TRY(sink->name(sink->context, scene->modules.items[i], &name, scene->source->error));
        cut->pieces[2 * i] = (ws_piece){.module = name};
        cut->pieces[2 * i + 1] = (ws_piece){.module = name, .overrides = WS_OVERRIDE_WALKABLE};
        cut->module_hashes[i] = ws__hash_text(0, scene->modules.items[i]);
    }
    return WS_OK;
}

static ws_status cut_all(cutter *cut)
{
    ws_mesh_scene *scene = cut->scene;
    const ws_mesh_grid *grid = &scene->grid;
    const int32_t settings[] = {METHOD_VERSION, cut->side,     grid->radius,
                                grid->height,   grid->step_up, grid->max_drop};
    cut->settings_hash = ws__hash(0, settings, sizeof settings);
    cut->pieces = WS_NEW(&scene->arena, ws_piece, 2 * scene->modules.count);
    cut->module_hashes = WS_RESERVE(&scene->arena, uint64_t, scene->modules.count);
    cut->numbers = WS_RESERVE(&scene->arena, uint32_t, scene->triangles.count);
    cut->has_stood = WS_NEW(&scene->arena, bool, scene->markers.count);
    if (scene->arena.failed)
        return WS_OUT_OF_MEMORY(scene->source->error);
    WS_TRY(name_pieces(cut));
    for (uint32_t i = 0; i < scene->triangles.count; i++)
        cut->numbers[i] = i;
    ws_box tiles = ws__box_widened(scene->tiles, cut->margin);
    int shift = __builtin_ctz((uint32_t)cut->side);
    scene->source->tiles_total = scene->source->tiles_done + tiles_in_scene(cut, tiles);
    return cut_cells(cut, scene->triangles.count,
                     (ws_box){tiles.x0 >> shift, tiles.y0 >> shift, tiles.x1 >> shift, tiles.y1 >> shift});
}

ws_status ws__cut_scene(ws_mesh_scene *scene, ws_underlay *underlay)
{
    const ws_cell_makers *makers = scene->source->reading->makers;
    cutter cut = {.scene = scene,
                  .underlay = underlay,
                  .side = (int32_t)scene->source->reading->cell_side,
                  .margin = ws__footing_halo(&scene->grid) +
                            (scene->markers.count ? ws__standing_reach(&scene->grid) : 0)};
    ws_status status = cut_all(&cut);
    ws_status made =
        makers ? makers->wait(makers->context, status == WS_OK ? scene->source->error : NULL) : WS_OK;
    free(cut.gathered.items);
    ws__arena_free(&cut.scratch);
    return status == WS_OK ? made : status;
}
