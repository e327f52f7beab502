#include "stream/explain/atlas.h"

#include "stream/query/cell_view.h"

#include <string.h>

enum {
    MOST_BYTES = 16 << 20
};

static void fill_page(ws_arena *arena, const ws_cell_view *view, ws_atlas_page *page)
{
    const ws_cell *cell = view->ground.cell;
    size_t area = (size_t)cell->side * cell->side;
    ws_site *sites = WS_RESERVE(arena, ws_site, cell->piece_count);
    page->indices = WS_RESERVE(arena, uint16_t, area);
    page->floors =
        cell->layers[0].tops ? ws__arena_copy(arena, cell->layers[0].tops, area * sizeof(int32_t)) : NULL;
    page->unreachable = WS_RESERVE(arena, ws_row, cell->side);
    page->trapped = WS_RESERVE(arena, ws_row, cell->side);
    if (arena->failed)
        return;
    page->sites = sites;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        sites[i] = (ws_site){.module = cell->pieces[i].module, .traits = view->ground.traits[i]};
    ws__cell_indices(cell, page->indices);
    for (uint32_t y = 0; y < cell->side; y++)
        ws__view_verdicts(view, y, &page->unreachable[y], &page->trapped[y]);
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
        ws_cell_view view;
        ws__arena_reset(&atlas->scratch);
        snapshot->view = NULL;
        if (ws__view_cell(snapshot, map, key, &atlas->scratch, &view))
            fill_page(&atlas->arena, &view, page);
    }
    if (first && !atlas->arena.failed)
        return page;
    ws__store_out_of_memory(snapshot->world->store);
    return NULL;
}

ws_site ws__atlas_site(ws_atlas *atlas, ws_snapshot_entry *map, int32_t x, int32_t y)
{
    uint32_t side = atlas->snapshot->info.cell_side;
    if (!atlas->last || atlas->last->map != map || !ws__box_holds(atlas->last->square, x, y))
        atlas->last = find_page(atlas, map, ws__cell_key(ws_cell_of(x, side), ws_cell_of(y, side)));
    const ws_atlas_page *page = atlas->last;
    if (!page || !page->sites)
        return (ws_site){0};
    uint32_t column = (uint32_t)(x - page->square.x0), row = (uint32_t)(y - page->square.y0);
    ws_site site = page->sites[page->indices[row * side + column]];
    site.floor = page->floors ? page->floors[row * side + column] : 0;
    site.reachable = site.traits.walkable && !ws__row_bit(&page->unreachable[row], column);
    site.trapped = ws__row_bit(&page->trapped[row], column);
    return site;
}

void ws__atlas_free(ws_atlas *atlas)
{
    forget_pages(atlas);
    ws__arena_free(&atlas->scratch);
}
