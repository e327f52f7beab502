#include "partition/import/ldtk/patchwork.h"

#include "partition/grid.h"
#include "partition/import/band.h"
#include "partition/import/cutter.h"
#include "partition/text/words.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_IN_MEMORY = 1 << 24, /* tiles */
    MAX_OVERLAP_WARNINGS = 20
};

typedef struct cutting {
    const ws_patchwork *plane;
    ws_source *source;
    ws_palette *palette;
    int64_t side;
    uint16_t *indices;                              /* of the cell that is being filled */
    const ws_patch *overlaps[MAX_OVERLAP_WARNINGS]; /* those that have been warned of */
    size_t overlap_count;
    uint64_t cells_put;
    ws_arena scratch;
} cutting;

ws_status ws__patchwork_add_patch(ws_patchwork *plane, const char *name, ws_box box, ws_name key,
                                  ws_error *error)
{
    ws_patch patch = {name, box, key, plane->tile_count};
    return WS_PUSH(&plane->arena, &plane->patches, patch) ? WS_OK : WS_OUT_OF_MEMORY(error);
}

static ws_status write_tiles(const ws_patchwork *plane, const uint16_t *tiles, size_t count, ws_error *error)
{
    return !count || fwrite(tiles, sizeof *tiles, count, plane->file) == count
               ? WS_OK
               : ws__temporary_file_failure(strerror(errno), error);
}

static ws_status make_room(ws_patchwork *plane, size_t tiles, ws_error *error)
{
    if (tiles > MOST_IN_MEMORY) {
        WS_TRY(ws__temporary_file(&plane->file, error));
        return write_tiles(plane, plane->tiles, (size_t)plane->tile_count, error);
    }
    size_t capacity = WS_MIN(tiles * 2, (size_t)MOST_IN_MEMORY);
    uint16_t *larger = realloc(plane->tiles, capacity * sizeof *larger);
    if (!larger)
        return WS_OUT_OF_MEMORY(error);
    plane->tiles = larger;
    plane->capacity = capacity;
    return WS_OK;
}

ws_status ws__patchwork_add_row(ws_patchwork *plane, const uint16_t *pieces, size_t count, ws_error *error)
{
    if (!plane->file && plane->tile_count + count > plane->capacity)
        WS_TRY(make_room(plane, (size_t)plane->tile_count + count, error));
    if (plane->file)
        WS_TRY(write_tiles(plane, pieces, count, error));
    else
        memcpy(plane->tiles + plane->tile_count, pieces, count * sizeof *pieces);
    plane->tile_count += count;
    return WS_OK;
}

void ws__patchwork_free(ws_patchwork *plane)
{
    if (plane->file)
        fclose(plane->file);
    free(plane->tiles);
    ws__arena_free(&plane->arena);
    *plane = (ws_patchwork){0};
}

static ws_status fetch(const cutting *cut, uint64_t first, size_t count, uint16_t *tiles)
{
    size_t size = count * sizeof *tiles;
    if (!cut->plane->file)
        memcpy(tiles, cut->plane->tiles + first, size);
    else if (pread(fileno(cut->plane->file), tiles, size, (off_t)(first * sizeof *tiles)) != (ssize_t)size)
        return ws__temporary_file_failure(strerror(errno), cut->source->error);
    return WS_OK;
}

static uint16_t *tile_in_cell(const cutting *cut, ws_box cell, int64_t x, int64_t y)
{
    return cut->indices + (y - cell.y0) * cut->side + (x - cell.x0);
}

static ws_status draw_tiles(cutting *cut, ws_box cell, const ws_patch *patch)
{
    ws_box part = ws__box_overlap(cell, patch->box);
    int64_t stride = (int64_t)patch->box.x1 - patch->box.x0 + 1;
    size_t width = (size_t)(part.x1 - part.x0) + 1;
    for (int64_t y = part.y0; y <= part.y1; y++) {
        int64_t offset = (y - patch->box.y0) * stride + part.x0 - patch->box.x0;
        WS_TRY(fetch(cut, patch->start + (uint64_t)offset, width, tile_in_cell(cut, cell, part.x0, y)));
    }
    return WS_OK;
}

static ws_status draw_lock(cutting *cut, ws_box cell, const ws_patch *lock)
{
    ws_box part = ws__box_overlap(cell, lock->box);
    for (int64_t y = part.y0; y <= part.y1; y++) {
        for (int64_t x = part.x0; x <= part.x1; x++) {
            uint16_t *tile = tile_in_cell(cut, cell, x, y);
            ws_piece piece = cut->palette->pieces.items[*tile];
            piece.overrides |= WS_OVERRIDE_KEY;
            piece.traits.key = lock->key;
            WS_TRY(ws__palette_piece(cut->palette, piece, tile));
        }
    }
    return WS_OK;
}

static void warn_of_overlap(cutting *cut, const ws_patch *lower, const ws_patch *upper)
{
    for (size_t i = 0; i < cut->overlap_count; i++)
        if (cut->overlaps[i] == lower)
            return;
    cut->overlaps[cut->overlap_count++] = lower;
    ws_box both = ws__box_overlap(lower->box, upper->box);
    ws__warn(cut->source->reading->observer,
             "%s: the levels %s and %s overlap from tile (%d, %d) to (%d, %d); the first is taken there",
             cut->source->header.path, WS_QUOTE(upper->name), WS_QUOTE(lower->name), both.x0, both.y0,
             both.x1, both.y1);
}

static void check_overlaps(cutting *cut, const ws_patch **patches, size_t count)
{
    for (size_t i = 0; i < count && !patches[i]->key; i++)
        for (size_t j = i + 1; j < count && !patches[j]->key && cut->overlap_count < MAX_OVERLAP_WARNINGS;
             j++)
            if (ws__boxes_meet(patches[i]->box, patches[j]->box))
                warn_of_overlap(cut, patches[i], patches[j]);
}

/* Locks go on top, and of each sort the first. */
static int bottom_first(const void *left, const void *right)
{
    const ws_patch *a = *(const ws_patch *const *)left, *b = *(const ws_patch *const *)right;
    return !a->key != !b->key ? WS_COMPARE(a->key, b->key) : WS_COMPARE(b, a);
}

static ws_status cut_cell(cutting *cut, ws_box cell, const ws_patch **patches, size_t count)
{
    size_t area = (size_t)(cut->side * cut->side), present = 0;
    memset(cut->indices, 0, area * sizeof *cut->indices);
    ws__sort((void *)patches, count, sizeof(ws_patch *), bottom_first);
    check_overlaps(cut, patches, count);
    for (size_t i = 0; i < count; i++)
        WS_TRY(patches[i]->key ? draw_lock(cut, cell, patches[i]) : draw_tiles(cut, cell, patches[i]));
    for (size_t i = 0; i < area; i++)
        present += cut->indices[i] != WS_ABSENT_PIECE;
    ws_tiles tiles = {.x = (int32_t)(cell.x0 / cut->side),
                      .y = (int32_t)(cell.y0 / cut->side),
                      .side = (uint32_t)cut->side,
                      .pieces = cut->palette->pieces.items,
                      .piece_count = (uint32_t)cut->palette->pieces.count,
                      .indices = cut->indices};
    WS_TRY(ws__put_tiles(cut->source, &tiles, &cut->scratch, &cut->cells_put));
    return ws__source_advance(cut->source, present);
}

/* Moves the patches that meet the box to the front, and counts them. */
static size_t gather(ws_box box, const ws_patch **patches, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const ws_patch *patch = patches[i];
        if (ws__boxes_meet(box, patch->box)) {
            patches[i] = patches[kept];
            patches[kept++] = patch;
        }
    }
    return kept;
}

/* Quarters a square until it is a cell, and leaves out the quarters that no patch meets. */
static ws_status cut_square(cutting *cut, int64_t x, int64_t y, int64_t side, const ws_patch **patches,
                            size_t count)
{
    ws_box box = ws__box_clamped(x, y, x + side - 1, y + side - 1);
    count = gather(box, patches, count);
    if (count && side == cut->side)
        return cut_cell(cut, box, patches, count);
    for (int64_t quarter = 0, half = side / 2; count && quarter < 4; quarter++)
        WS_TRY(cut_square(cut, x + quarter % 2 * half, y + quarter / 2 * half, half, patches, count));
    return WS_OK;
}

static ws_status cut_map(cutting *cut, const ws_map_header *map)
{
    const ws_sink *sink = cut->source->reading->sink;
    ws_error *error = cut->source->error;
    size_t count = cut->plane->patches.count;
    const ws_patch **patches = WS_RESERVE(cut->palette->arena, const ws_patch *, count);
    cut->indices = WS_RESERVE(cut->palette->arena, uint16_t, (size_t)(cut->side * cut->side));
    if (!patches || !cut->indices)
        return WS_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        patches[i] = &cut->plane->patches.items[i];
    if (cut->plane->file && fflush(cut->plane->file) != 0)
        return ws__temporary_file_failure(strerror(errno), error);
    WS_TRY(sink->begin_map(sink->context, map, error));
    WS_TRY(cut_square(cut, INT32_MIN, INT32_MIN, INT64_C(1) << 32, patches, count));
    WS_TRY(sink->end_map(sink->context, error));
    return ws__source_report(cut->source);
}

ws_status ws__patchwork_cut(const ws_patchwork *plane, ws_source *source, ws_palette *palette,
                            const ws_map_header *map)
{
    cutting cut = {.plane = plane, .source = source, .palette = palette, .side = source->reading->cell_side};
    ws_status status = cut_map(&cut, map);
    ws__arena_free(&cut.scratch);
    return status;
}
