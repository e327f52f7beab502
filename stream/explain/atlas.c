#include "stream/explain/atlas.h"

#include "metrics/sight/sight.h"
#include "stream/snapshot/cell_detail.h"

#include <string.h>

enum {
    MOST_BYTES = 16 << 20
};

static void fill_page(ws_arena *arena, const ws_cell_detail *detail, ws_atlas_page *page)
{
    const ws_cell *cell = detail->ground.cell;
    void *block = WS_RESERVE(arena, uint8_t, ws__cell_footprint(cell));
    page->traits = ws__arena_copy(arena, detail->ground.traits, cell->piece_count * sizeof *page->traits);
    page->unreachable = WS_RESERVE(arena, ws_row, cell->side);
    page->trapped = WS_RESERVE(arena, ws_row, cell->side);
    page->verdicts_under = WS_NEW(arena, uint8_t, cell->under_count);
    if (arena->failed)
        return;
    page->cell = ws__cell_copy(cell, block);
    for (uint32_t y = 0; y < cell->side; y++)
        ws__detail_verdicts(detail, y, &page->unreachable[y], &page->trapped[y]);
    for (ws_under_walk at = {0}; detail->verdicts && ws__next_under(cell, &at);)
        if (ws__is_walkable(&detail->ground, &at.storey))
            page->verdicts_under[at.storey.under] =
                ws__detail_verdict(detail, ws__region_at(&detail->regions, at.x, at.y, &at.storey));
}

static void forget_pages(ws_atlas *atlas)
{
    ws__arena_free(&atlas->arena);
    ws__table_free(&atlas->pages);
    atlas->last = NULL;
}

static ws_atlas_page *first_page(const ws_atlas *atlas, ws_key key)
{
    uint64_t address = ws__table_get(&atlas->pages, key);
    ws_atlas_page *page;
    memcpy(&page, &address, sizeof(ws_atlas_page *));
    return page;
}

static const ws_atlas_page *find_page(ws_atlas *atlas, ws_snapshot_entry *map, ws_key key)
{
    for (const ws_atlas_page *page = first_page(atlas, key); page; page = page->next)
        if (page->map == map)
            return page;
    if (ws__arena_size(&atlas->arena) > MOST_BYTES)
        forget_pages(atlas);
    ws_snapshot *snapshot = atlas->snapshot;
    ws_atlas_page *page = WS_NEW(&atlas->arena, ws_atlas_page, 1), *next = first_page(atlas, key);
    uint64_t *first = page ? ws__table_entry(&atlas->pages, key) : NULL;
    if (first) {
        *page =
            (ws_atlas_page){.map = map, .square = ws__key_box(key, snapshot->info.cell_side), .next = next};
        *first = (uintptr_t)page;
        ws_cell_detail detail;
        ws__arena_reset(&atlas->scratch);
        snapshot->detail = NULL;
        if (ws__detail_cell(snapshot, map, key, &atlas->scratch, &detail))
            fill_page(&atlas->arena, &detail, page);
    }
    if (first && !atlas->arena.failed)
        return page;
    ws__store_out_of_memory(snapshot->world->store);
    return NULL;
}

/* NULL if the cell is absent. */
static const ws_atlas_page *page_at(ws_atlas *atlas, ws_snapshot_entry *map, int32_t x, int32_t y)
{
    uint32_t side = atlas->snapshot->info.cell_side;
    if (!atlas->last || atlas->last->map != map || !ws__box_holds(atlas->last->square, x, y))
        atlas->last = find_page(atlas, map, ws__cell_key(ws_cell_of(x, side), ws_cell_of(y, side)));
    return atlas->last && atlas->last->cell ? atlas->last : NULL;
}

ws_site ws__atlas_site(ws_atlas *atlas, ws_snapshot_entry *map, int32_t x, int32_t y, uint32_t storey)
{
    const ws_atlas_page *page = page_at(atlas, map, x, y);
    if (!page)
        return (ws_site){0};
    uint32_t column = (uint32_t)(x - page->square.x0), row = (uint32_t)(y - page->square.y0);
    ws_storey own = {0};
    for (uint32_t i = 0; i <= storey; i++)
        if (!ws__next_storey(page->cell, column, row, &own))
            return (ws_site){0};
    ws_site site = {page->cell->pieces[own.piece].module,
                    page->traits[own.piece],
                    own.floor,
                    own.headroom,
                    storey,
                    .is_highest = own.on_top};
    site.traits.walkable &= ws__fits(&map->setup->model.rules.agent, own.headroom);
    site.reachable =
        site.traits.walkable && !(own.on_top ? ws__row_bit(&page->unreachable[row], column)
                                             : ws__is_unreachable(page->verdicts_under[own.under]));
    site.trapped = own.on_top ? ws__row_bit(&page->trapped[row], column)
                              : ws__is_trapped(page->verdicts_under[own.under]);
    return site;
}

ws_site ws__atlas_pick(ws_atlas *atlas, ws_snapshot_entry *map, ws_point at)
{
    ws_site picked = {0};
    for (uint32_t storey = 0; !picked.is_highest; storey++) {
        ws_site site = ws__atlas_site(atlas, map, at.x, at.y, storey);
        if (!site.module || site.floor > at.z)
            break;
        picked = site;
    }
    return picked;
}

ws_site ws__atlas_blocker(ws_atlas *atlas, ws_snapshot_entry *map, int32_t x, int32_t y, int32_t floor,
                          uint32_t k)
{
    const ws_atlas_page *page = page_at(atlas, map, x, y);
    if (!page)
        return (ws_site){0};
    const ws_cell *cell = page->cell;
    uint32_t column = (uint32_t)(x - page->square.x0), row = (uint32_t)(y - page->square.y0),
             tile = row * cell->side + column;
    ws_span highest = {ws__cell_bottom(cell, tile), ws__cell_floor(cell, column, row),
                       ws__cell_index(cell, column, row)};
    for (uint32_t i = ws__first_under(cell, tile), end = ws__first_under(cell, tile + 1); i <= end; i++) {
        const ws_span *span = i < end ? &cell->under[i] : &highest;
        const ws_traits *traits = &page->traits[span->piece];
        if (ws__span_blocks(&map->setup->model.rules.camera, floor, k, span, traits->block_height,
                            i == end || ws__headroom_under(cell, tile, i)))
            return (ws_site){cell->pieces[span->piece].module, *traits, .floor = span->top};
    }
    return (ws_site){0};
}

void ws__atlas_free(ws_atlas *atlas)
{
    forget_pages(atlas);
    ws__arena_free(&atlas->scratch);
}
