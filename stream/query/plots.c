/* Spells out the columns of a box, cell by cell, with their verdicts. */
#include "metrics/sight/sight.h"
#include "stream/snapshot/cell_detail.h"

typedef struct plot_reader {
    ws_snapshot *snapshot;
    ws_snapshot_entry *map;
    ws_plot_query query;
    ws_plot_visitor visit;
    void *context;
    ws_arena arena;

    /* Of the cell at hand. */
    ws_cell_detail detail;
    ws_plot plot;
    ws_slab *by_piece; /* what a piece gives a surface of it that has headroom */
    uint16_t *indices; /* of the highest spans, or NULL if few are read */
    ws_row *unreachable, *trapped;
} plot_reader;

static bool view_shape(plot_reader *reader, ws_key key)
{
    ws_worker *worker = &reader->snapshot->worker;
    ws_surroundings surroundings;
    const ws_recent_cell *found = ws__worker_take_cell(worker, reader->map->setup, key, &surroundings);
    reader->detail = (ws_cell_detail){0};
    return found &&
           (ws__ground(&reader->map->setup->model, &found->cell, &reader->arena, &reader->detail.ground) ||
            ws__worker_fail(worker, reader->map->setup, key, &reader->arena));
}

static bool describe_pieces(plot_reader *reader)
{
    const ws_ground *ground = &reader->detail.ground;
    for (uint32_t i = 0; i < ground->cell->piece_count; i++) {
        const ws_piece *piece = &ground->cell->pieces[i];
        uint32_t surface = WS_SLAB_SURFACE | (ground->traits[i].walkable ? WS_SLAB_WALKABLE : 0);
        reader->by_piece[i] = (ws_slab){.block_height = ground->traits[i].block_height,
                                        .module = ws__look_index(reader->map, piece->module),
                                        .flags = ws__piece_has_surface(piece) ? surface : WS_SLAB_ENDLESS};
        if (piece->module && reader->by_piece[i].module == reader->map->looks.count)
            return false;
    }
    return true;
}

static void add_depth(const plot_reader *reader, uint32_t x, uint32_t y, const ws_storey *storey,
                      ws_slab *slab)
{
    uint64_t depth = reader->plot.has_depths ? ws__depth_at(&reader->detail.depths, x, y, storey) : 0;
    slab->occlusion_depth = (uint32_t)WS_MIN(depth, UINT32_MAX);
    slab->flags |= depth > reader->detail.ground.model->rules.max_occlusion_cap ? WS_SLAB_OCCLUDED : 0;
}

static ws_slab slab_of(const plot_reader *reader, ws_span span)
{
    ws_slab slab = reader->by_piece[span.piece];
    slab.bottom = span.bottom;
    slab.top = span.top;
    slab.flags |= span.bottom == WS_BOTTOMLESS ? WS_SLAB_BOTTOMLESS : 0;
    return slab;
}

static ws_slab slab_under(const plot_reader *reader, uint32_t x, uint32_t y, uint32_t under)
{
    const ws_cell_detail *detail = &reader->detail;
    const ws_cell *cell = detail->ground.cell;
    ws_slab slab = slab_of(reader, cell->under[under]);
    ws_storey storey = {.piece = cell->under[under].piece,
                        .floor = slab.top,
                        .headroom = ws__headroom_under(cell, y * cell->side + x, under),
                        .under = under};
    if (!storey.headroom || !ws__is_walkable(&detail->ground, &storey)) {
        slab.flags &= ~(uint32_t)(WS_SLAB_WALKABLE | (storey.headroom ? 0 : WS_SLAB_SURFACE));
        return slab;
    }
    add_depth(reader, x, y, &storey, &slab);
    if (detail->verdicts) {
        uint8_t verdict = ws__detail_verdict(detail, ws__region_at(&detail->regions, x, y, &storey));
        slab.flags |= (ws__is_unreachable(verdict) ? WS_SLAB_UNREACHABLE : 0) |
                      (ws__is_trapped(verdict) ? WS_SLAB_TRAPPED : 0);
    }
    return slab;
}

/* Returns the end of what it wrote. */
static ws_slab *spell_column(const plot_reader *reader, uint32_t x, uint32_t y, ws_slab *next)
{
    const ws_cell *cell = reader->detail.ground.cell;
    uint32_t tile = y * cell->side + x;
    uint32_t piece = reader->indices ? reader->indices[tile] : ws__cell_index(cell, x, y);
    if (!cell->pieces[piece].module)
        return next;
    for (uint32_t under = ws__first_under(cell, tile); under < ws__first_under(cell, tile + 1); under++)
        *next++ = slab_under(reader, x, y, under);
    *next = slab_of(reader, (ws_span){ws__cell_bottom(cell, tile), ws__cell_floor(cell, x, y), piece});
    if (next->flags & WS_SLAB_WALKABLE) {
        add_depth(reader, x, y, &(ws_storey){.on_top = true}, next);
        next->flags |= (ws__row_bit(&reader->unreachable[y], x) ? WS_SLAB_UNREACHABLE : 0) |
                       (ws__row_bit(&reader->trapped[y], x) ? WS_SLAB_TRAPPED : 0);
    }
    return next + 1;
}

static ws_row favoured_in_row(const plot_reader *reader, uint32_t y)
{
    ws_row tiles = {0};
    if (reader->query.favoured & WS_SLAB_UNREACHABLE)
        tiles |= reader->unreachable[y];
    if (reader->query.favoured & WS_SLAB_TRAPPED)
        tiles |= reader->trapped[y];
    return tiles;
}

/* One row of blocks, whose first starts at (left, top) of the cell. */
static ws_slab *spell_row(const plot_reader *reader, uint32_t left, uint32_t top, uint32_t *firsts,
                          ws_slab *next)
{
    uint32_t stride = reader->plot.stride;
    ws_row favoured = {0};
    for (uint32_t y = top; stride > 1 && y < top + stride; y++)
        favoured |= favoured_in_row(reader, y);
    uint32_t favourite = ws__row_next(&favoured, left);
    for (uint32_t i = 0; i < reader->plot.width; i++, left += stride) {
        uint32_t x = left + stride / 2, y = top + stride / 2;
        if (favourite < left + stride) {
            x = favourite;
            y = top;
            for (ws_row row = favoured_in_row(reader, y); !ws__row_bit(&row, x);)
                row = favoured_in_row(reader, ++y);
            favourite = ws__row_next(&favoured, left + stride);
        }
        firsts[i] = (uint32_t)(next - reader->plot.slabs);
        next = spell_column(reader, x, y, next);
    }
    return next;
}

static bool spell_plot(plot_reader *reader, ws_key key)
{
    const ws_cell *cell = reader->detail.ground.cell;
    ws_plot *plot = &reader->plot;
    ws_box square = ws__key_box(key, cell->side), box = ws__box_overlap(square, reader->query.box);
    int32_t within = (int32_t)plot->stride - 1;
    plot->cell[0] = cell->x;
    plot->cell[1] = cell->y;
    plot->box = box = (ws_box){box.x0 & ~within, box.y0 & ~within, box.x1 | within, box.y1 | within};
    plot->width = (uint32_t)(box.x1 - box.x0) / plot->stride + 1;
    plot->height = (uint32_t)(box.y1 - box.y0) / plot->stride + 1;
    plot->has_verdicts = reader->detail.verdicts != NULL;

    size_t columns = (size_t)plot->width * plot->height, area = (size_t)cell->side * cell->side;
    uint32_t *firsts = WS_RESERVE(&reader->arena, uint32_t, columns + 1);
    ws_slab *next = WS_RESERVE(&reader->arena, ws_slab, columns + cell->under_count);
    reader->by_piece = WS_RESERVE(&reader->arena, ws_slab, cell->piece_count);
    reader->indices = columns * 4 >= area ? WS_RESERVE(&reader->arena, uint16_t, area) : NULL;
    reader->unreachable = WS_RESERVE(&reader->arena, ws_row, cell->side);
    reader->trapped = WS_RESERVE(&reader->arena, ws_row, cell->side);
    if (reader->arena.failed || !describe_pieces(reader))
        return ws__worker_fail(&reader->snapshot->worker, reader->map->setup, key, &reader->arena);
    if (reader->indices)
        ws__cell_indices(cell, reader->indices);
    uint32_t left = (uint32_t)(box.x0 - square.x0), top = (uint32_t)(box.y0 - square.y0);
    for (uint32_t y = top; y < top + plot->height * plot->stride; y++)
        ws__detail_verdicts(&reader->detail, y, &reader->unreachable[y], &reader->trapped[y]);
    plot->firsts = firsts;
    plot->slabs = next;
    for (uint32_t row = 0; row < plot->height; row++)
        next = spell_row(reader, left, top + row * plot->stride, &firsts[(size_t)row * plot->width], next);
    firsts[columns] = (uint32_t)(next - plot->slabs);
    return true;
}

static bool read_plot(void *context, ws_key key)
{
    plot_reader *reader = context;
    ws__arena_reset(&reader->arena);
    bool viewed = reader->plot.has_depths
                      ? ws__detail_cell(reader->snapshot, reader->map, key, &reader->arena, &reader->detail)
                      : view_shape(reader, key);
    return viewed && spell_plot(reader, key) && reader->visit(reader->context, &reader->plot);
}

ws_status ws_snapshot_plots(ws_snapshot *snapshot, const ws_map *map, const ws_plot_query *query,
                            ws_plot_visitor visit, void *context, ws_error *error)
{
    plot_reader reader = {.snapshot = snapshot,
                          .map = ws__entry_of(snapshot, map),
                          .query = WS_PLOT_QUERY_INIT,
                          .visit = visit,
                          .context = context};
    WS_TRY(WS_TAKE(ws_plot_query, &reader.query, query, error));
    uint32_t stride = reader.query.stride, side = snapshot->info.cell_side;
    if (!stride || stride & (stride - 1))
        return WS_FAIL(error, WS_BAD_INPUT, "the stride must be a power of two, not %u", stride);
    WS_TRY(ws__check_box(reader.query.box, error));
    const ws_map_looks *looks;
    WS_TRY(ws_snapshot_looks(snapshot, map, &looks, error));
    WS_TRY(ws__snapshot_enter_any(snapshot, error));
    snapshot->detail = NULL; /* its cell is about to give way to others */
    reader.plot =
        (ws_plot){.stride = WS_MIN(stride, side), .has_depths = map->scanned && !reader.query.shape_only};
    ws__store_visit_cells(snapshot->world->store, reader.map->setup->stored->id, reader.query.box, side,
                          read_plot, &reader);
    ws__arena_free(&reader.arena);
    return ws__snapshot_leave(snapshot, WS_OK, error);
}
