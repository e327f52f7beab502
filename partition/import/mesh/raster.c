/*
 * A triangle is cut to each row of tiles. Its heights over one tile of the row are greatest and least at the
 * corners of that strip, or where the strip's edges cross the tile's sides. Each of those is worked out from
 * map coordinates alone, never from the tile before, so where the square starts makes no difference.
 */
#include "partition/import/mesh/raster.h"

#include "partition/cell.h"

#include <math.h>

static const double SLACK = 1e-6; /* for rounding: far below a grain */

typedef struct link {
    int32_t bottom, top;
    int32_t floor; /* the top of its highest walkable face, or INT32_MIN */
    uint32_t next; /* 0: none */
    uint16_t top_module, floor_module;
} link;

typedef struct heights {
    double low, high;
} heights;

typedef struct corner {
    double x, z;
} corner;

typedef struct raster {
    ws_box box;
    uint32_t side;
    uint32_t *heads; /* of each tile's list, lowest first */
    link *links;
    uint32_t used, capacity, unused; /* `unused` heads a list too */
    heights *sides, *insides;        /* of the row at hand, by tile */
} raster;

static int32_t round_down(double value)
{
    int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static int32_t round_up(double value)
{
    int32_t whole = (int32_t)value;
    return whole + (value > whole);
}

static int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    value = WS_MIN(value, high);
    return WS_MAX(value, low);
}

static void take_in(heights *range, double low, double high)
{
    range->low = WS_MIN(range->low, low);
    range->high = WS_MAX(range->high, high);
}

/* Ties go to the first module by name. */
static inline void merge(link *into, const link *other)
{
    into->bottom = WS_MIN(into->bottom, other->bottom);
    if (other->top > into->top || (other->top == into->top && other->top_module < into->top_module)) {
        into->top = other->top;
        into->top_module = other->top_module;
    }
    if (other->floor > into->floor ||
        (other->floor == into->floor && other->floor_module < into->floor_module)) {
        into->floor = other->floor;
        into->floor_module = other->floor_module;
    }
}

/* NOLINTBEGIN(clang-analyzer-core.*): it does not see that a list holds only links that were filled */
static inline void add_span(raster *to, uint32_t *place, const ws_triangle *triangle, heights range)
{
    link *links = to->links;
    int32_t top = round_up(range.high - SLACK), bottom = round_down(range.low + SLACK);
    link added = {triangle->flags & WS_TRIANGLE_BOTTOMLESS ? WS_BOTTOMLESS : WS_MIN(bottom, top - 1),
                  top,
                  triangle->flags & WS_TRIANGLE_WALKABLE ? top : INT32_MIN,
                  0,
                  triangle->module,
                  triangle->module};
    while (*place && links[*place].top < added.bottom)
        place = &links[*place].next;
    if (!*place || links[*place].bottom > top) {
        uint32_t fresh = to->unused ? to->unused : to->used++;
        to->unused = to->unused ? links[fresh].next : 0;
        added.next = *place;
        links[ *place = fresh] = added;
        return;
    }
    link *kept = &links[*place];
    merge(kept, &added);
    for (uint32_t above; (above = kept->next) && links[above].bottom <= kept->top; to->unused = above) {
        merge(kept, &links[above]);
        kept->next = links[above].next;
        links[above].next = to->unused;
    }
}
/* NOLINTEND(clang-analyzer-core.*) */

/* The corners of what lies between y = row and row + 1, in order; some may be twice there. */
static int cut_strip(const ws_triangle *triangle, int32_t row, corner strip[6])
{
    int64_t near = (int64_t)row * WS_GRAINS, far = near + WS_GRAINS;
    int count = 0;
    for (int from = 2, to = 0; to < 3; from = to++) {
        int64_t start = triangle->y[from], end = triangle->y[to];
        if ((start < near && end < near) || (start > far && end > far))
            continue;
        double x = triangle->x[from], z = triangle->z[from], dx = triangle->x[to] - x,
               dz = triangle->z[to] - z;
        if (start < near || start > far) {
            double part = (double)((start < near ? near : far) - start) / (double)(end - start);
            strip[count++] = (corner){(x + dx * part) / WS_GRAINS, (z + dz * part) / WS_GRAINS};
        }
        double part =
            end < near || end > far ? (double)((end < near ? near : far) - start) / (double)(end - start) : 1;
        strip[count++] = (corner){(x + dx * part) / WS_GRAINS, (z + dz * part) / WS_GRAINS};
    }
    return count;
}

/* Notes the edge's height at each side of the tiles `first` to `last` that it crosses. */
static void cross_sides(heights *sides, corner a, corner b, int32_t first, int32_t last)
{
    corner left = a.x < b.x ? a : b, right = a.x < b.x ? b : a;
    int32_t from = round_up(left.x), to = round_down(right.x);
    if (from > to || left.x == right.x)
        return;
    double slope = (right.z - left.z) / (right.x - left.x);
    for (int32_t x = WS_MAX(from, first); x <= WS_MIN(to, last + 1); x++) {
        double z = left.z + (x - left.x) * slope;
        take_in(&sides[x - first], z, z);
    }
}

static void add_row(raster *to, const ws_triangle *triangle, ws_box tiles, int32_t row)
{
    static const heights none = {HUGE_VAL, -HUGE_VAL};
    corner strip[6];
    int count = cut_strip(triangle, row, strip);
    heights across = none, whole = none;
    for (int i = 0; i < count; i++) {
        take_in(&across, strip[i].x, strip[i].x);
        take_in(&whole, strip[i].z, strip[i].z);
    }
    int32_t start = clamp(round_down(across.low + SLACK), tiles.x0, tiles.x1);
    int32_t end = clamp(round_up(across.high - SLACK) - 1, start, tiles.x1);
    int32_t first = WS_MAX(start, to->box.x0), last = WS_MIN(end, to->box.x1);
    if (first > last)
        return;
    uint32_t *heads = &to->heads[(uint32_t)(row - to->box.y0) * to->side + (uint32_t)(first - to->box.x0)];
    if (start == end || whole.low == whole.high) {
        for (int32_t i = 0; i <= last - first; i++)
            add_span(to, &heads[i], triangle, whole);
        return;
    }
    for (int32_t i = 0; i <= last - first + 1; i++)
        to->sides[i] = to->insides[i] = none;
    for (int before = count - 1, i = 0; i < count; before = i++) {
        int32_t x = clamp(round_down(strip[i].x), start, end);
        if (x >= first && x <= last)
            take_in(&to->insides[x - first], strip[i].z, strip[i].z);
        cross_sides(to->sides, strip[before], strip[i], first, last);
    }
    for (int32_t i = 0; i <= last - first; i++) {
        heights range = to->insides[i];
        take_in(&range, to->sides[i].low, to->sides[i].high);
        take_in(&range, to->sides[i + 1].low, to->sides[i + 1].high);
        add_span(to, &heads[i], triangle, range);
    }
}

/* For one more row. */
static ws_status make_room(raster *to, ws_error *error)
{
    if (to->links && to->used + to->side <= to->capacity)
        return WS_OK;
    if (to->used + to->side > WS_MAX_SPANS_UNDER)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "the cell at tile (%d, %d) has over 8 million spans; give a larger \"heightUnit\" or "
                       "\"tileSize\" under \"mesh\", or a smaller --cell",
                       to->box.x0, to->box.y0);
    uint32_t capacity = 2 * WS_MAX(to->capacity, to->side * to->side);
    capacity = WS_MIN(capacity, WS_MAX_SPANS_UNDER);
    link *links = realloc(to->links, capacity * sizeof *links);
    if (!links)
        return WS_OUT_OF_MEMORY(error);
    to->links = links;
    to->capacity = capacity;
    return WS_OK;
}

static ws_status add_triangles(raster *to, const ws_triangle *triangles, size_t count, ws_error *error)
{
    WS_TRY(make_room(to, error));
    for (size_t i = 0; i < count; i++) {
        ws_box tiles = ws__triangle_tiles(&triangles[i]);
        for (int32_t row = WS_MAX(tiles.y0, to->box.y0); row <= WS_MIN(tiles.y1, to->box.y1); row++) {
            WS_TRY(make_room(to, error));
            add_row(to, &triangles[i], tiles, row);
        }
    }
    return WS_OK;
}

static void list_solids(const raster *from, int32_t step_up, ws_solids *solids)
{
    uint32_t count = 0, area = from->side * from->side;
    for (uint32_t tile = 0; tile < area; tile++) {
        solids->firsts[tile] = count;
        for (uint32_t at = from->heads[tile]; at; at = from->links[at].next) {
            const link *span = &from->links[at];
            /* NOLINTNEXTLINE(clang-analyzer-core.*): as for add_span */
            bool walkable = span->floor >= span->top - step_up;
            solids->spans[count++] =
                (ws_solid){span->bottom, span->top, span->next ? from->links[span->next].bottom : WS_MESH_SKY,
                           walkable ? span->floor_module : span->top_module, walkable};
        }
    }
    solids->firsts[area] = count;
}

ws_status ws__rasterise(const ws_triangle *triangles, size_t count, int32_t step_up, ws_arena *arena,
                        ws_solids *solids, ws_error *error)
{
    uint32_t side = solids->side, area = side * side;
    raster to = {.box = {solids->x, solids->y, solids->x + (int32_t)side - 1, solids->y + (int32_t)side - 1},
                 .side = side,
                 .heads = WS_NEW(arena, uint32_t, area),
                 .used = 1,
                 .sides = WS_RESERVE(arena, heights, side + 1),
                 .insides = WS_RESERVE(arena, heights, side + 1)};
    ws_status status = arena->failed ? WS_OUT_OF_MEMORY(error) : add_triangles(&to, triangles, count, error);
    solids->firsts = WS_RESERVE(arena, uint32_t, area + 1);
    solids->spans = WS_RESERVE(arena, ws_solid, to.used);
    if (status == WS_OK && arena->failed)
        status = WS_OUT_OF_MEMORY(error);
    if (status == WS_OK)
        list_solids(&to, step_up, solids);
    free(to.links);
    return status;
}
