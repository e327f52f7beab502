/*
 * Faces are gathered as strips one tile wide: upright ones for the sides, and runs along x for tops and
 * undersides. Each plane is then swept row by row. A rectangle grows for as long as a strip of the next row
 * covers it, and what is left of each strip starts new ones. Heights are never walked unit by unit.
 */
#include "tools/model/greedy.h"

#include <stdlib.h>

typedef struct strip {
    int32_t plane, row, from, to;
    uint32_t material;
} strip;

typedef LIST_OF(strip) strip_list;

typedef struct mesher {
    const solid_block *shape;
    quad_list *quads;
    uint32_t facing;
    strip_list strips;
    strip_list growing, grown; /* rectangles, each as the strip of its first row */
    bool failed;
} mesher;

static void add_strip(mesher *work, strip added)
{
    if (added.material == NO_MATERIAL || added.from >= added.to)
        return;
    if (work->strips.count > 0) {
        strip *last = &work->strips.items[work->strips.count - 1];
        if (last->plane == added.plane && last->row == added.row && last->to == added.from &&
            last->material == added.material) {
            last->to = added.to;
            return;
        }
    }
    work->failed |= !LIST_PUSH(&work->strips, added);
}

/* What the column `other` leaves bare of `own`. */
static void add_sides(mesher *work, column_range own, column_range other, int32_t plane, int32_t row)
{
    const solid *solids = work->shape->solids.items;
    for (uint32_t i = own.first, k = other.first; i < own.end; i++) {
        int32_t from = solids[i].bottom;
        while (k < other.end && solids[k].top <= from)
            k++;
        for (uint32_t cover = k; cover < other.end && solids[cover].bottom < solids[i].top; cover++) {
            add_strip(work, (strip){plane, row, from, solids[cover].bottom, solids[i].sides});
            from = solids[cover].top;
        }
        add_strip(work, (strip){plane, row, from, solids[i].top, solids[i].sides});
    }
}

static void gather_sides(mesher *work)
{
    const column_range *columns = work->shape->columns;
    int32_t along = work->facing & 1 ? 1 : 0, step = along ? 1 : -1;
    bool faces_x = work->facing / 2 == 0;
    for (int32_t line = 0; line < BLOCK_SIDE; line++)
        for (int32_t row = 0; row < BLOCK_SIDE; row++)
            add_sides(work, columns[faces_x ? column_at(line, row) : column_at(row, line)],
                      columns[faces_x ? column_at(line + step, row) : column_at(row, line + step)],
                      line + along, row);
}

static int compare_strips(const void *a, const void *b)
{
    const strip *first = a, *second = b;
    if (first->plane != second->plane)
        return ORDER_OF(first->plane, second->plane);
    return first->row != second->row ? ORDER_OF(first->row, second->row)
                                     : ORDER_OF(first->from, second->from);
}

static void add_levels(mesher *work, int32_t x, int32_t y)
{
    const solid *solids = work->shape->solids.items;
    column_range column = work->shape->columns[column_at(x, y)];
    for (uint32_t i = column.first; i < column.end; i++) {
        if (work->facing & 1 && (i + 1 == column.end || solids[i + 1].bottom > solids[i].top))
            add_strip(work, (strip){solids[i].top, y, x, x + 1, solids[i].surface});
        if (!(work->facing & 1) && (i == column.first || solids[i - 1].top < solids[i].bottom))
            add_strip(work, (strip){solids[i].bottom, y, x, x + 1, solids[i].underside});
    }
}

static void gather_levels(mesher *work)
{
    for (int32_t y = 0; y < BLOCK_SIDE; y++)
        for (int32_t x = 0; x < BLOCK_SIDE; x++)
            add_levels(work, x, y);
    LIST_SORT(&work->strips, compare_strips);
    size_t count = work->strips.count;
    work->strips.count = 0;
    for (size_t i = 0; i < count; i++) /* joins, in place, the runs that other storeys had parted */
        add_strip(work, work->strips.items[i]);
}

static void finish(mesher *work, strip first, int32_t end_row)
{
    uint32_t axis = work->facing / 2, rows = axis == 1 ? 0 : 1, runs = axis == 2 ? 0 : 2;
    quad made = {.facing = work->facing, .material = first.material};
    made.low[axis] = made.high[axis] = first.plane;
    made.low[rows] = first.row;
    made.high[rows] = end_row;
    made.low[runs] = first.from;
    made.high[runs] = first.to;
    work->failed |= !LIST_PUSH(work->quads, made);
}

static void finish_from(mesher *work, size_t first, int32_t end_row)
{
    for (size_t i = first; i < work->growing.count; i++)
        finish(work, work->growing.items[i], end_row);
    work->growing.count = 0;
}

static void keep(mesher *work, strip rectangle)
{
    if (rectangle.from < rectangle.to)
        work->failed |= !LIST_PUSH(&work->grown, rectangle);
}

static void sweep_row(mesher *work, const strip *strips, size_t count)
{
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        strip rest = strips[i];
        for (; next < work->growing.count && work->growing.items[next].to <= rest.to; next++) {
            strip rectangle = work->growing.items[next];
            if (rectangle.from < rest.from || rectangle.material != rest.material) {
                finish(work, rectangle, rest.row);
                continue;
            }
            keep(work, (strip){rest.plane, rest.row, rest.from, rectangle.from, rest.material});
            keep(work, rectangle);
            rest.from = rectangle.to;
        }
        keep(work, rest);
    }
    finish_from(work, next, strips->row);
    strip_list emptied = work->growing;
    work->growing = work->grown;
    work->grown = emptied;
}

static void sweep(mesher *work)
{
    const strip *all = work->strips.items;
    for (size_t first = 0, end = 0, count = work->strips.count; first < count; first = end) {
        while (end < count && all[end].plane == all[first].plane && all[end].row == all[first].row)
            end++;
        sweep_row(work, &all[first], end - first);
        if (end == count || all[end].plane != all[first].plane || all[end].row != all[first].row + 1)
            finish_from(work, 0, all[first].row + 1);
    }
}

bool merge_faces(const solid_block *shape, quad_list *quads)
{
    mesher work = {.shape = shape, .quads = quads};
    for (; shape->solids.count > 0 && work.facing < FACINGS && !work.failed; work.facing++) {
        work.strips.count = 0;
        if (work.facing / 2 < 2)
            gather_sides(&work);
        else
            gather_levels(&work);
        sweep(&work);
    }
    free(work.strips.items);
    free(work.growing.items);
    free(work.grown.items);
    return !work.failed;
}
