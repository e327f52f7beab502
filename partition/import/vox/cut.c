/*
 * From instances to cells. The plane is quartered, keeping only the instances that meet each square, until
 * a square is small enough to have its voxels sorted into columns. Empty space costs nothing, and memory
 * follows the voxels of one square.
 */
#include "partition/columns.h"
#include "partition/grid.h"
#include "partition/import/vox/scene.h"

enum {
    WHOLE_PLANE = 1 << 24, /* tiles a side, centred on the origin */
    VOXELS_AT_ONCE = 1 << 22,
    MOST_VOXELS_IN_CELL = 1 << 25
};

typedef struct cutter {
    ws_source *source;
    const ws_vox_scene *scene;
    const ws_piece *pieces;
    uint32_t cell_side;
    uint64_t cells_put;
    ws_arena square_arena, cell_arena;
} cutter;

typedef struct square {
    int32_t x, y; /* its first tile */
    uint32_t side;
    uint32_t *instances; /* those that meet it */
    size_t instance_count;

    /* Its voxels, column by column, as numbers that sort by height and then by instance. */
    uint32_t *firsts; /* side * side + 2 */
    uint64_t *voxels;
} square;

static uint64_t pack_voxel(int32_t z, uint32_t instance, uint8_t colour)
{
    return (uint64_t)(z + WHOLE_PLANE) << 32 | (uint64_t)instance << 8 | colour;
}

static int32_t height_of(uint64_t voxel)
{
    return (int32_t)(voxel >> 32) - WHOLE_PLANE;
}

static int upwards(const void *a, const void *b)
{
    return WS_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Without `voxels`, counts tile i in firsts[i + 2]. With them, files it at firsts[i + 1], which moves on. */
static uint32_t deal_instance(const cutter *cut, const square *area, uint32_t number)
{
    const ws_vox_instance *instance = &cut->scene->instances.items[number];
    const ws_vox_voxel *voxel = instance->model->voxels, *end = voxel + instance->model->voxel_count;
    uint32_t count = 0;
    for (; voxel < end; voxel++) {
        uint32_t x = (uint32_t)(ws__vox_moved(&instance->move, voxel->at, 0) - area->x);
        uint32_t y = (uint32_t)(ws__vox_moved(&instance->move, voxel->at, 1) - area->y);
        if (x >= area->side || y >= area->side || !cut->pieces[voxel->colour].module)
            continue;
        uint32_t tile = y * area->side + x;
        count++;
        if (area->voxels)
            area->voxels[area->firsts[tile + 1]++] =
                pack_voxel(ws__vox_moved(&instance->move, voxel->at, 2), number, voxel->colour);
        else
            area->firsts[tile + 2]++;
    }
    return count;
}

/* Stops once it has passed `most`. */
static uint64_t deal(const cutter *cut, const square *area, uint64_t most)
{
    uint64_t count = 0;
    for (size_t i = 0; i < area->instance_count && count <= most; i++)
        count += deal_instance(cut, area, area->instances[i]);
    return count;
}

/* Where instances overlap, the later one gives the colour. Returns how many spans there are. */
static uint32_t stack_column(uint64_t *voxels, uint32_t count, ws_span *spans)
{
    uint32_t span_count = 0;
    ws__sort(voxels, count, sizeof *voxels, upwards);
    for (uint32_t i = 0; i < count; i++) {
        int32_t z = height_of(voxels[i]);
        uint8_t colour = (uint8_t)voxels[i];
        if (i + 1 < count && height_of(voxels[i + 1]) == z)
            continue;
        if (span_count && spans[span_count - 1].top == z && spans[span_count - 1].piece == colour)
            spans[span_count - 1].top++;
        else
            spans[span_count++] = (ws_span){z, z + 1, colour};
    }
    return span_count;
}

static ws_status refuse_crowd(const cutter *cut, int32_t x, int32_t y)
{
    return WS_FAIL(cut->source->error, WS_BAD_INPUT,
                   "%s: too many voxels lie in the cell at tile (%d, %d); import with a smaller --cell, or "
                   "remove objects that are stacked there",
                   cut->source->header.path, x, y);
}

/* The cell whose first tile is (left, top) of the square. */
static ws_status put_cell(cutter *cut, const square *area, uint32_t left, uint32_t top)
{
    const ws_sink *sink = cut->source->reading->sink;
    uint32_t side = cut->cell_side, voxel_count = 0, tile = 0;
    int32_t x = area->x + (int32_t)left, y = area->y + (int32_t)top;
    const uint32_t *corner = &area->firsts[top * area->side + left];
    for (size_t row = 0; row < side; row++)
        voxel_count += corner[row * area->side + side] - corner[row * area->side];
    if (!voxel_count)
        return WS_OK;
    ws__arena_reset(&cut->cell_arena);
    uint32_t *firsts = WS_NEW(&cut->cell_arena, uint32_t, side * side + 1);
    ws_span *spans = WS_RESERVE(&cut->cell_arena, ws_span, voxel_count);
    if (!firsts || !spans)
        return WS_OUT_OF_MEMORY(cut->source->error);
    for (; tile < side * side; tile++) {
        const uint32_t *own = corner + (size_t)(tile / side) * area->side + tile % side;
        firsts[tile + 1] =
            firsts[tile] + stack_column(area->voxels + own[0], own[1] - own[0], spans + firsts[tile]);
    }
    if (firsts[tile] > WS_MAX_SPANS_UNDER)
        return refuse_crowd(cut, x, y);
    ws_columns columns = {
        ws_cell_of(x, side), ws_cell_of(y, side), side, cut->pieces, WS_VOX_COLOURS, firsts, spans};
    ws_cell cell;
    if (!ws__cell_pack_columns(&columns, &cut->cell_arena, &cell))
        return WS_OUT_OF_MEMORY(cut->source->error);
    cut->cells_put++;
    return sink->put_cell(sink->context, &cell, cut->source->error);
}

/* The square's voxels have been counted. */
static ws_status put_cells(cutter *cut, square *area, uint64_t voxel_count)
{
    uint32_t tiles = area->side * area->side;
    area->voxels = WS_RESERVE(&cut->square_arena, uint64_t, voxel_count);
    if (!area->voxels)
        return WS_OUT_OF_MEMORY(cut->source->error);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        cut->source->tiles_done += area->firsts[tile + 2] > 0;
        area->firsts[tile + 2] += area->firsts[tile + 1];
    }
    deal(cut, area, voxel_count);
    for (uint32_t top = 0; top < area->side; top += cut->cell_side)
        for (uint32_t left = 0; left < area->side; left += cut->cell_side)
            WS_TRY(put_cell(cut, area, left, top));
    return ws__source_report(cut->source);
}

/* Moves the instances of `whole` that meet its part to the front of its list, which the part then shares. */
static square quarter_of(const cutter *cut, const square *whole, uint32_t quadrant)
{
    int32_t half = (int32_t)whole->side / 2;
    square part = {.x = whole->x + (quadrant & 1 ? half : 0),
                   .y = whole->y + (quadrant & 2 ? half : 0),
                   .side = (uint32_t)half,
                   .instances = whole->instances};
    ws_box box = {part.x, part.y, part.x + half - 1, part.y + half - 1};
    for (size_t i = 0; i < whole->instance_count; i++) {
        uint32_t number = whole->instances[i];
        if (ws__boxes_meet(box, cut->scene->instances.items[number].box)) {
            part.instances[i] = part.instances[part.instance_count];
            part.instances[part.instance_count++] = number;
        }
    }
    return part;
}

static ws_status cut_square(cutter *cut, square area)
{
    if (!area.instance_count)
        return WS_OK;
    if (area.side <= WS_MAX_CELL_SIDE) {
        uint64_t most = area.side > cut->cell_side ? VOXELS_AT_ONCE : MOST_VOXELS_IN_CELL;
        ws__arena_reset(&cut->square_arena);
        area.firsts = WS_NEW(&cut->square_arena, uint32_t, area.side * area.side + 2);
        if (!area.firsts)
            return WS_OUT_OF_MEMORY(cut->source->error);
        uint64_t voxel_count = deal(cut, &area, most);
        if (voxel_count <= most)
            return put_cells(cut, &area, voxel_count);
        if (area.side == cut->cell_side)
            return refuse_crowd(cut, area.x, area.y);
    }
    for (uint32_t quadrant = 0; quadrant < 4; quadrant++)
        WS_TRY(cut_square(cut, quarter_of(cut, &area, quadrant)));
    return WS_OK;
}

static ws_status cut_plane(cutter *cut)
{
    square plane = {.x = -WHOLE_PLANE / 2,
                    .y = -WHOLE_PLANE / 2,
                    .side = WHOLE_PLANE,
                    .instance_count = cut->scene->instances.count};
    plane.instances = WS_RESERVE(&cut->source->arena, uint32_t, plane.instance_count);
    if (!plane.instances)
        return WS_OUT_OF_MEMORY(cut->source->error);
    for (uint32_t i = 0; i < plane.instance_count; i++)
        plane.instances[i] = i;
    return cut_square(cut, plane);
}

ws_status ws__vox_cut(ws_source *source, const ws_vox_scene *scene, const ws_piece pieces[WS_VOX_COLOURS],
                      uint64_t *cells_put)
{
    cutter cut = {
        .source = source, .scene = scene, .pieces = pieces, .cell_side = source->reading->cell_side};
    ws_status status = cut_plane(&cut);
    *cells_put = cut.cells_put;
    ws__arena_free(&cut.square_arena);
    ws__arena_free(&cut.cell_arena);
    return status;
}
