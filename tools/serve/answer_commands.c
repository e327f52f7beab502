/* The routes that run a command, and give its JSON. */
#include "tools/base/failure.h"
#include "tools/report/formats.h"
#include "tools/serve/call.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SKIPPED = 20000,
    LONGEST_TILE_BOX = 4096 /* the side of the largest square whose tiles are listed */
};

static double tiles_in_place(const ws_query *query, ws_box bounds)
{
    double low[2] = {bounds.x0, bounds.y0}, high[2] = {bounds.x1, bounds.y1}, tiles = 1;
    const double box_low[2] = {query->box.x0, query->box.y0}, box_high[2] = {query->box.x1, query->box.y1};
    for (int axis = 0; axis < 2; axis++) {
        if (query->place != WS_PLACE_ANYWHERE) {
            bool is_box = query->place == WS_PLACE_BOX;
            double centre = query->centre[axis];
            low[axis] = fmax(low[axis], is_box ? box_low[axis] : centre - query->radius);
            high[axis] = fmin(high[axis], is_box ? box_high[axis] : centre + query->radius);
        }
        tiles *= fmax(0, high[axis] - low[axis] + 1);
    }
    return tiles;
}

/* Findings and cells come from an index, but tiles have to be decoded. */
static ws_status write_bounded_query(report *run)
{
    double tiles = 0;
    const ws_map *map;
    for (uint64_t i = 0; run->items == ITEMS_TILES && (map = ws_snapshot_map(run->snapshot, i)); i++)
        if (!run->query.map || strcmp(run->query.map, map->id) == 0)
            tiles += tiles_in_place(&run->query, map->bounds);
    if (tiles > (double)LONGEST_TILE_BOX * LONGEST_TILE_BOX)
        return fail(run->error, WS_BAD_INPUT,
                    "tiles are listed for a place of up to %d by %d; give a smaller box, or ask for cells",
                    LONGEST_TILE_BOX, LONGEST_TILE_BOX);
    return write_json(run);
}

ws_status answer_as_command(call *now)
{
    static const report_format format = {.name = "json",
                                         .writers = {[SUBJECT_QUERY] = write_bounded_query,
                                                     [SUBJECT_INFO] = write_json,
                                                     [SUBJECT_WHY] = write_json,
                                                     [SUBJECT_HISTORY] = write_json}};
    now->current.args.format = &format;
    return now->current.args.command->run(&now->current);
}

ws_status answer_query(call *now)
{
    int64_t offset = 0;
    ws_status status = request_integer(now->asked, "offset", 0, MOST_SKIPPED, &offset, &now->current.error);
    /* Only at need: judging reads every finding, and refuses stale results. */
    if (now->current.args.standings)
        now->current.args.baseline = now->shared->args->baseline;
    now->current.report.offset = (uint64_t)offset;
    return status == WS_OK ? answer_as_command(now) : status;
}
