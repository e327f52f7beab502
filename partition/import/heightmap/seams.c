/* What the edges of neighbouring tiles tell about how a set was exported. */
#include "partition/import/heightmap/mosaic.h"

#include <string.h>

enum {
    MOST_PAIRS = 16, /* in each direction; more than one is read only where the edges are level */
    FAR_BETTER = 8
};

/* The first and last row of a tile, or its first and last column. */
typedef struct edges {
    int32_t *first, *last;
    uint32_t length;
} edges;

typedef struct evidence {
    bool found;     /* a seam that is not level */
    bool is_shared; /* there, both tiles hold the same samples */
    const char *misfit;
} evidence;

static ws_status copy_edges(const ws_image *image, bool of_rows, int32_t *row, const edges *found)
{
    for (uint32_t y = 0; y < image->height; y++) {
        WS_TRY(ws__sheet_row(image, y, row));
        if (of_rows && y == 0)
            memcpy(found->first, row, image->width * sizeof *row);
        if (!of_rows) {
            found->first[y] = row[0];
            found->last[y] = row[image->width - 1];
        }
    }
    if (of_rows)
        memcpy(found->last, row, image->width * sizeof *row);
    return WS_OK;
}

static ws_status read_edges(ws_mosaic *mosaic, const ws_mosaic_slot *slot, bool of_rows, edges *found)
{
    ws_image *image;
    found->length = of_rows ? slot->width : slot->height;
    found->first = WS_NEW(&mosaic->arena, int32_t, found->length);
    found->last = WS_NEW(&mosaic->arena, int32_t, found->length);
    if (!found->first || !found->last)
        return WS_OUT_OF_MEMORY(mosaic->source->error);
    ws_status status = ws__mosaic_open_slot(mosaic, slot, &image);
    return ws__image_close(image,
                           status == WS_OK ? copy_edges(image, of_rows, mosaic->spare_row, found) : status);
}

static uint64_t difference(const int32_t *a, const int32_t *b, uint32_t length)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < length; i++)
        sum += (uint64_t)abs(a[i] - b[i]);
    return sum;
}

static ws_status inspect_pair(ws_mosaic *mosaic, const ws_mosaic_slot *slot, const ws_mosaic_slot *next,
                              bool of_rows, evidence *seen)
{
    edges before, after;
    WS_TRY(read_edges(mosaic, slot, of_rows, &before));
    WS_TRY(read_edges(mosaic, next, of_rows, &after));
    uint32_t length = WS_MIN(before.length, after.length);
    uint64_t gap = difference(before.last, after.first, length);
    uint64_t reversed_gap = difference(before.first, after.last, length);
    bool reversed = of_rows && reversed_gap * FAR_BETTER < gap &&
                    difference(before.first, before.first + 1, length - 1) != 0;
    seen->found = gap || difference(before.last, before.last + 1, length - 1);
    seen->is_shared = (reversed ? reversed_gap : gap) == 0;
    seen->misfit = reversed ? next->path : NULL;
    return WS_OK;
}

static ws_status inspect_direction(ws_mosaic *mosaic, bool of_rows, evidence *seen)
{
    size_t step = of_rows ? mosaic->columns : 1, count = (size_t)mosaic->columns * mosaic->rows;
    for (size_t i = 0, pairs = 0; i + step < count && pairs < MOST_PAIRS && !seen->found; i++) {
        if (!mosaic->slots[i].path || !mosaic->slots[i + step].path ||
            (!of_rows && (i + 1) % mosaic->columns == 0))
            continue;
        WS_TRY(inspect_pair(mosaic, &mosaic->slots[i], &mosaic->slots[i + step], of_rows, seen));
        pairs++;
    }
    return WS_OK;
}

ws_status ws__mosaic_inspect_seams(ws_mosaic *mosaic)
{
    const ws_heightmap_settings *settings = mosaic->settings;
    evidence seen = {0};
    if ((mosaic->columns == 1 && mosaic->rows == 1) || mosaic->tile_width < 2 || mosaic->tile_height < 2)
        return WS_OK;
    WS_TRY(inspect_direction(mosaic, true, &seen));
    if (seen.misfit)
        ws__warn(
            mosaic->source->reading->observer,
            "%s: the rows of tiles fit far better in the reverse order; %s \"flipY\" (each file is upside "
            "down) or \"flipTiles\" (they are numbered from the other end) in the rules' \"heightmap\"",
            seen.misfit, settings->flip_y != settings->flip_tiles ? "check" : "set");
    if (settings->says_shared_edges) {
        mosaic->overlap = settings->shared_edges;
        return WS_OK;
    }
    WS_TRY(inspect_direction(mosaic, false, &seen));
    /* Engines give a tile an even number of quads, so a shared edge makes its side odd. */
    mosaic->overlap = seen.found ? seen.is_shared : mosaic->tile_width % 2;
    ws__warn(
        mosaic->source->reading->observer,
        "%s: the tiles of its set are taken to %s their edges; to confirm or change that, give the rules "
        "\"heightmap\": {\"sharedEdges\": %s}",
        mosaic->source->header.path, mosaic->overlap ? "share" : "not share",
        mosaic->overlap ? "true" : "false");
    return WS_OK;
}
