#include "tools/model/block.h"

#include "tools/base/failure.h"

#include <string.h>

typedef struct block_reader {
    block *into;
    bool out_of_memory;
} block_reader;

int compare_corners(const void *a, const void *b)
{
    const block_corner *first = a, *second = b;
    return first->y != second->y ? ORDER_OF(first->y, second->y) : ORDER_OF(first->x, second->x);
}

static bool take_plot(void *context, const ws_plot *plot)
{
    block_reader *reader = context;
    block *into = reader->into;
    size_t start = into->slabs.count, added = plot->firsts[(size_t)plot->width * plot->height];
    if (added == 0)
        return true;
    reader->out_of_memory = start + added >= UINT32_MAX || !LIST_RESERVE(&into->slabs, start + added);
    if (reader->out_of_memory)
        return false;
    memcpy(into->slabs.items + start, plot->slabs, added * sizeof *plot->slabs);
    into->slabs.count += added;
    const uint32_t *first = plot->firsts;
    for (int32_t row = 0; row < (int32_t)plot->height; row++) {
        column_range *column =
            &into->columns[column_at(plot->box.x0 - into->corner.x, plot->box.y0 - into->corner.y + row)];
        for (uint32_t i = 0; i < plot->width; i++, first++)
            column[i] = (column_range){(uint32_t)start + first[0], (uint32_t)start + first[1]};
    }
    return true;
}

ws_status block_read(block *into, ws_snapshot *snapshot, const ws_map *map, block_corner corner,
                     bool with_verdicts, ws_error *error)
{
    int64_t x0 = corner.x, y0 = corner.y, x1 = x0 + BLOCK_SIDE - 1, y1 = y0 + BLOCK_SIDE - 1;
    const int64_t boxes[][4] = {{x0, y0, x1, y1},
                                {x0, y0 - 1, x1, y0 - 1},
                                {x0 - 1, y0, x0 - 1, y1},
                                {x1 + 1, y0, x1 + 1, y1},
                                {x0, y1 + 1, x1, y1 + 1}};
    into->corner = corner;
    into->slabs.count = 0;
    memset(into->columns, 0, sizeof into->columns);
    block_reader reader = {into, false};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        const int64_t *box = boxes[i];
        if (box[0] < INT32_MIN || box[1] < INT32_MIN || box[2] > INT32_MAX || box[3] > INT32_MAX)
            continue;
        ws_plot_query query = WS_PLOT_QUERY_INIT;
        query.box = (ws_box){(int32_t)box[0], (int32_t)box[1], (int32_t)box[2], (int32_t)box[3]};
        query.shape_only = i > 0 || !with_verdicts;
        ws_status status = ws_snapshot_plots(snapshot, map, &query, take_plot, &reader, error);
        if (status != WS_OK || reader.out_of_memory)
            return status != WS_OK ? status : fail_for_memory(error);
    }
    return WS_OK;
}
