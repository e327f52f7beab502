/* Edits of cells with storeys: each column is copied, changed on the way, and kept if it has changed. */
#include "partition/paint.h"

#include <string.h>

typedef struct column {
    const ws_span *spans;
    uint32_t count;
} column;

/* Columns in the making. */
typedef struct draft {
    uint32_t *firsts;
    ws_span *spans;
    uint32_t count;
} draft;

/* The palette is the cell's, then the same pieces as they are when not endless, then these two. */
typedef struct rework {
    const ws_cell *cell;
    ws_columns old;
    ws_piece *pieces;
    uint32_t paint, unchanged;
    ws_name module;
    draft now, former;
    uint64_t tiles_changed;
} rework;

static column column_at(const ws_columns *columns, uint32_t tile)
{
    return (column){columns->spans + columns->firsts[tile],
                    columns->firsts[tile + 1] - columns->firsts[tile]};
}

static uint32_t area_of(const ws_cell *cell)
{
    return cell->side * cell->side;
}

static draft begin_draft(const ws_cell *cell, size_t most_spans, ws_arena *arena)
{
    return (draft){WS_NEW(arena, uint32_t, area_of(cell) + 1), WS_RESERVE(arena, ws_span, most_spans), 0};
}

static void add_span(draft *to, int32_t bottom, int32_t top, uint32_t piece)
{
    to->spans[to->count++] = (ws_span){bottom, top, piece};
}

static void add_column(draft *to, column own, uint32_t piece_offset)
{
    for (uint32_t i = 0; i < own.count; i++)
        add_span(to, own.spans[i].bottom, own.spans[i].top, own.spans[i].piece + piece_offset);
}

static bool pack_draft(const draft *made, const ws_cell *like, const ws_piece *pieces, uint32_t piece_count,
                       ws_arena *arena, ws_cell *cell)
{
    return ws__cell_pack_columns(
        &(ws_columns){like->x, like->y, like->side, pieces, piece_count, made->firsts, made->spans}, arena,
        cell);
}

static bool begin_rework(const ws_cell *cell, ws_name module, ws_arena *arena, rework *work)
{
    uint32_t count = cell->piece_count;
    *work = (rework){.cell = cell, .paint = 2 * count, .unchanged = 2 * count + 1, .module = module};
    work->pieces = WS_RESERVE(arena, ws_piece, work->unchanged + 1);
    work->now = begin_draft(cell, cell->under_count + (size_t)3 * area_of(cell), arena);
    work->former = begin_draft(cell, cell->under_count + (size_t)area_of(cell), arena);
    if (!ws__cell_columns(cell, arena, &work->old) || arena->failed)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        work->pieces[i] = work->pieces[count + i] = cell->pieces[i];
        work->pieces[count + i].overrides &= (uint8_t)~WS_OVERRIDE_ENDLESS;
    }
    work->pieces[work->paint] = (ws_piece){.module = module};
    work->pieces[work->unchanged] = (ws_piece){.module = WS_UNCHANGED_MODULE};
    return true;
}

static void end_column(rework *work, uint32_t tile, uint32_t changes)
{
    if (changes)
        add_column(&work->former, column_at(&work->old, tile), 0);
    else
        add_span(&work->former, WS_BOTTOMLESS, 0, work->unchanged);
    work->now.firsts[tile + 1] = work->now.count;
    work->former.firsts[tile + 1] = work->former.count;
    work->tiles_changed += changes;
}

static bool end_rework(const rework *work, ws_arena *arena, ws_painting *painting)
{
    uint32_t piece_count = work->unchanged + 1;
    *painting = (ws_painting){.tiles_changed = work->tiles_changed, .whole_columns = true};
    return !work->tiles_changed ||
           (pack_draft(&work->now, work->cell, work->pieces, piece_count, arena, &painting->cell) &&
            pack_draft(&work->former, work->cell, work->pieces, piece_count, arena, &painting->former));
}

/* Returns how many surfaces it changed. */
static uint32_t paint_column(rework *work, uint32_t tile, bool top_chosen, const bool *under_chosen)
{
    column own = column_at(&work->old, tile);
    uint32_t changes = 0;
    if (!own.count && top_chosen) {
        add_span(&work->now, WS_BOTTOMLESS, 0, work->paint);
        return 1;
    }
    for (uint32_t i = 0; i < own.count; i++) {
        ws_span span = own.spans[i];
        bool paints = (i + 1 == own.count ? top_chosen : under_chosen[i]) &&
                      !ws__piece_is_plain(&work->pieces[span.piece], work->module);
        add_span(&work->now, span.bottom, span.top, paints ? work->paint : span.piece);
        changes += paints;
    }
    return changes;
}

bool ws__paint_columns(const ws_cell *cell, const ws_selection *chosen, ws_name module, ws_arena *arena,
                       ws_painting *painting)
{
    rework work;
    if (!begin_rework(cell, module, arena, &work))
        return false;
    for (uint32_t y = 0, tile = 0; y < cell->side; y++)
        for (uint32_t x = 0; x < cell->side; x++, tile++)
            end_column(&work, tile,
                       paint_column(&work, tile, ws__row_bit(&chosen->top[y], x),
                                    chosen->under + ws__first_under(cell, tile)));
    return end_rework(&work, arena, painting);
}

/* A span of no thickness goes with the voxel under its top. */
static bool would_change(const rework *work, column own, int32_t bottom, int32_t top)
{
    for (const ws_span *span = own.spans; span < own.spans + own.count; span++) {
        if (span->top <= bottom || (span->top > top && span->bottom >= top))
            continue;
        return span->bottom > bottom || span->top < top ||
               !ws__piece_is_plain(&work->pieces[span->piece], work->module);
    }
    return work->module != 0;
}

/* What is left under a cut in an endless ceiling has a top like any other. */
static void sculpt_column(rework *work, column own, int32_t bottom, int32_t top)
{
    const ws_span *end = own.spans + own.count;
    for (const ws_span *span = own.spans; span < end; span++)
        if (span->bottom < bottom || span->top <= bottom)
            add_span(&work->now, span->bottom, WS_MIN(span->top, bottom),
                     span->piece + work->cell->piece_count);
    if (work->module)
        add_span(&work->now, bottom, top, work->paint);
    for (const ws_span *span = own.spans; span < end; span++)
        if (span->top > top)
            add_span(&work->now, WS_MAX(span->bottom, top), span->top, span->piece);
}

bool ws__cell_sculpt(const ws_cell *cell, const ws_volume *volume, ws_name module, ws_arena *arena,
                     ws_painting *painting)
{
    rework work;
    if (!begin_rework(cell, module, arena, &work))
        return false;
    int32_t side = (int32_t)cell->side, bottom, top;
    uint32_t tile = 0;
    for (int32_t y = 0; y < side; y++) {
        for (int32_t x = 0; x < side; x++, tile++) {
            column own = column_at(&work.old, tile);
            bool changes =
                ws__volume_stretch(volume, cell->x * side + x, cell->y * side + y, &bottom, &top) &&
                would_change(&work, own, bottom, top);
            if (changes)
                sculpt_column(&work, own, bottom, top);
            else
                add_column(&work.now, own, 0);
            end_column(&work, tile, changes);
        }
    }
    return end_rework(&work, arena, painting);
}

bool ws__restore_columns(const ws_painting *painting, ws_arena *arena, ws_cell *cell)
{
    const ws_cell *painted = &painting->cell, *former = &painting->former;
    uint32_t offset = painted->piece_count, piece_count = offset + former->piece_count;
    ws_piece *pieces = WS_RESERVE(arena, ws_piece, piece_count);
    draft made =
        begin_draft(painted, (size_t)painted->under_count + former->under_count + area_of(painted), arena);
    ws_columns now, before;
    if (!ws__cell_columns(painted, arena, &now) || !ws__cell_columns(former, arena, &before) || arena->failed)
        return false;
    memcpy(pieces, painted->pieces, offset * sizeof *pieces);
    memcpy(pieces + offset, former->pieces, former->piece_count * sizeof *pieces);
    for (uint32_t tile = 0; tile < area_of(painted); tile++) {
        column kept = column_at(&before, tile);
        if (kept.count && former->pieces[kept.spans->piece].module == WS_UNCHANGED_MODULE)
            add_column(&made, column_at(&now, tile), 0);
        else
            add_column(&made, kept, offset);
        made.firsts[tile + 1] = made.count;
    }
    return pack_draft(&made, painted, pieces, piece_count, arena, cell);
}
