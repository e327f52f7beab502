/* Edits done to a model in the plainest way: surface by surface, and voxel by voxel. */
#include "tests/stream/editing.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOWEST = -101, /* this voxel stands for all under it, and the last for all over it */
    LAYERS = 203,
    AIR = -1,
    ENDLESS = 1000 /* added to the module of a voxel in an endless ceiling */
};

typedef struct surface {
    int64_t x, y;
    int span; /* in its column; -1 for an absent tile */
} surface;

typedef struct cover {
    const ref_map *map;
    surface *surfaces;
    size_t count;
} cover;

/* Touching spans of one module are one span. */
static int joined_column(const ref_tile *tile, ref_span spans[REF_MAX_COLUMN])
{
    int count = ref_column(tile, spans), kept = 0;
    for (int i = 0; i < count; i++) {
        if (kept && spans[kept - 1].top == spans[i].bottom && spans[kept - 1].module == spans[i].module &&
            !spans[i].endless)
            spans[kept - 1].top = spans[i].top;
        else
            spans[kept++] = spans[i];
    }
    return kept;
}

static bool set_column(ref_tile *tile, const ref_span *spans, int count)
{
    bool grounded = count && spans->bottom == REF_BOTTOMLESS && !spans->endless, fits = true;
    *tile = (ref_tile){.module = grounded ? spans->module : REF_ABSENT, .floor = grounded ? spans->top : 0};
    for (int i = grounded; i < count; i++)
        fits &= ref_add_span(tile, spans[i]);
    return fits;
}

static bool is_in_shape(const ws_edit_options *options, int64_t x, int64_t y, int64_t z)
{
    ws_box box = options->box;
    if (options->shape == WS_SHAPE_BOX)
        return x >= box.x0 && x <= box.x1 && y >= box.y0 && y <= box.y1 &&
               (!options->has_z || (z >= options->z0 && z <= options->z1));
    int64_t dx = x - options->centre.x, dy = y - options->centre.y, dz = z - options->centre.z;
    int64_t radius = options->shape == WS_SHAPE_SPHERE ? options->radius : 0;
    return llabs(dz) <= radius && dx * dx + dy * dy + dz * dz <= radius * radius;
}

/* The highest surface with a floor of `z` or lower, or -1. */
static int pick(const ref_map *map, int64_t x, int64_t y, int32_t z)
{
    ref_span spans[REF_MAX_COLUMN];
    int count = joined_column(ref_tile_at(map, x, y), spans), picked = count - 1;
    while (picked >= 0 && !(ref_is_surface(spans, count, picked) && spans[picked].top <= z))
        picked--;
    return picked;
}

static void cover_tile(cover *covered, const ws_edit_options *options, int64_t x, int64_t y)
{
    ref_span spans[REF_MAX_COLUMN];
    int count = joined_column(ref_tile_at(covered->map, x, y), spans);
    if (options->shape == WS_SHAPE_BOX && !options->has_z) {
        int highest = pick(covered->map, x, y, INT32_MAX);
        if (is_in_shape(options, x, y, 0) && (highest >= 0 || count == 0))
            covered->surfaces[covered->count++] = (surface){x, y, highest};
        return;
    }
    for (int i = 0; i < count; i++)
        if (ref_is_surface(spans, count, i) && is_in_shape(options, x, y, spans[i].top))
            covered->surfaces[covered->count++] = (surface){x, y, i};
}

typedef struct room {
    int span, module;
    int64_t floor, ceiling;
} room;

/* Over the tile's surface that is nearest to `floor`; its span is -1 if there is none. */
static room nearest_room(const ref_map *map, int64_t x, int64_t y, int64_t floor)
{
    ref_span spans[REF_MAX_COLUMN];
    int count = joined_column(ref_tile_at(map, x, y), spans);
    room best = {.span = -1};
    for (int i = 0; i < count; i++)
        if (ref_is_surface(spans, count, i) &&
            (best.span < 0 || llabs(spans[i].top - floor) < llabs(best.floor - floor)))
            best = (room){i, spans[i].module, spans[i].top, i + 1 < count ? spans[i + 1].bottom : INT64_MAX};
    return best;
}

static ref_span span_of(const ref_map *map, surface at)
{
    ref_span spans[REF_MAX_COLUMN];
    joined_column(ref_tile_at(map, at.x, at.y), spans);
    return spans[at.span];
}

static bool *seen_flag(const ref_map *map, bool *seen, surface at)
{
    return &seen[(ref_tile_at(map, at.x, at.y) - map->tiles) * REF_MAX_COLUMN + at.span];
}

static void spread(cover *covered, int module)
{
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const ref_map *map = covered->map;
    bool *seen = ref_allocate((size_t)map->width * (size_t)map->height, REF_MAX_COLUMN);
    *seen_flag(map, seen, covered->surfaces[0]) = true;
    for (size_t next = 0; next < covered->count; next++) {
        surface from = covered->surfaces[next];
        room own = nearest_room(map, from.x, from.y, span_of(map, from).top);
        for (int i = 0; i < 4; i++) {
            int64_t x = from.x + steps[i][0], y = from.y + steps[i][1];
            room other = nearest_room(map, x, y, own.floor);
            surface to = {x, y, other.span};
            if (other.span >= 0 && other.module == module && !*seen_flag(map, seen, to) &&
                nearest_room(map, from.x, from.y, other.floor).span == from.span &&
                own.floor < other.ceiling && other.floor < own.ceiling) {
                *seen_flag(map, seen, to) = true;
                covered->surfaces[covered->count++] = to;
            }
        }
    }
    free(seen);
}

static void cover_from_centre(cover *covered, naive_edit *edit)
{
    ws_point at = edit->options.centre;
    bool is_fill = edit->options.shape == WS_SHAPE_FILL;
    surface start = {at.x, at.y,
                     pick(covered->map, at.x, at.y, is_fill && !edit->options.has_z ? INT32_MAX : at.z)};
    if (start.span < 0 || (edit->has_filled && span_of(covered->map, start).module != edit->filled))
        return;
    covered->surfaces[covered->count++] = start;
    if (is_fill) {
        edit->has_filled = true;
        edit->filled = span_of(covered->map, start).module;
        spread(covered, edit->filled);
    }
}

static bool paint(const ref_map *map, naive_edit *edit, int module)
{
    const ws_edit_options *options = &edit->options;
    cover covered = {
        map, ref_allocate((size_t)map->width * (size_t)map->height, REF_MAX_COLUMN * sizeof(surface)), 0};
    if (options->shape == WS_SHAPE_FILL || options->shape == WS_SHAPE_POINT)
        cover_from_centre(&covered, edit);
    else
        for (int64_t i = 0; i < (int64_t)map->width * map->height; i++)
            cover_tile(&covered, options, map->x0 + i % map->width, map->y0 + i / map->width);
    ws_box box = options->box; /* without heights, it also covers tiles that are solid to the sky */
    uint64_t size = options->shape == WS_SHAPE_BOX && !options->has_z
                        ? (uint64_t)((int64_t)box.x1 - box.x0 + 1) * (uint64_t)((int64_t)box.y1 - box.y0 + 1)
                        : covered.count;
    bool applies = size > 0 && size <= options->max_tiles;
    /* Painting may join spans, and so change their numbers; floors stay. */
    int32_t *floors = ref_allocate(covered.count + 1, sizeof *floors);
    for (size_t i = 0; i < covered.count; i++)
        floors[i] = covered.surfaces[i].span < 0 ? 0 : span_of(map, covered.surfaces[i]).top;
    for (size_t i = 0; applies && i < covered.count; i++) {
        surface at = covered.surfaces[i];
        ref_span spans[REF_MAX_COLUMN] = {{REF_BOTTOMLESS, 0, REF_ABSENT, false}};
        int count = at.span < 0 ? 1 : joined_column(ref_tile_at(map, at.x, at.y), spans);
        ref_span *span = &spans[at.span < 0 ? 0 : pick(map, at.x, at.y, floors[i])];
        edit->tiles_changed += span->module != module;
        span->module = module;
        set_column(ref_tile_at(map, at.x, at.y), spans, count);
    }
    free(floors);
    free(covered.surfaces);
    return applies;
}

static void spell_out(const ref_tile *tile, int voxels[LAYERS])
{
    ref_span spans[REF_MAX_COLUMN];
    int count = ref_column(tile, spans);
    for (int layer = 0; layer < LAYERS; layer++) {
        voxels[layer] = AIR;
        for (int i = 0; i < count; i++)
            if (spans[i].bottom <= layer + LOWEST && layer + LOWEST < spans[i].top)
                voxels[layer] = spans[i].module + (spans[i].endless ? ENDLESS : 0);
    }
}

/* Only what still reaches the sky is endless. */
static bool gather(int voxels[LAYERS], ref_tile *tile)
{
    ref_span spans[LAYERS];
    int count = 0;
    for (int layer = LAYERS - 2; layer >= 0; layer--)
        if (voxels[layer] >= ENDLESS && voxels[layer + 1] != voxels[layer])
            voxels[layer] -= ENDLESS;
    for (int layer = 0; layer < LAYERS; layer++) {
        if (voxels[layer] == AIR)
            continue;
        if (!layer || voxels[layer - 1] != voxels[layer])
            spans[count++] = (ref_span){layer ? layer + LOWEST : REF_BOTTOMLESS, 0, voxels[layer] % ENDLESS,
                                        voxels[layer] >= ENDLESS};
        spans[count - 1].top = spans[count - 1].endless ? INT32_MAX : layer + LOWEST + 1;
    }
    return set_column(tile, spans, count);
}

static bool sculpt(ref_map *map, naive_edit *edit, int module)
{
    size_t area = (size_t)map->width * (size_t)map->height, covered = 0, left = 0, changed = 0;
    ref_tile *tiles = memcpy(ref_allocate(area, sizeof *tiles), map->tiles, area * sizeof *tiles);
    for (int64_t i = 0; i < (int64_t)area; i++) {
        int voxels[LAYERS];
        bool inside = false, changes = false;
        spell_out(&tiles[i], voxels);
        for (int layer = 0; layer < LAYERS; layer++) {
            if (is_in_shape(&edit->options, map->x0 + i % map->width, map->y0 + i / map->width,
                            layer + LOWEST)) {
                inside = true;
                changes |= voxels[layer] != module;
                voxels[layer] = module;
            }
        }
        edit->overflows |= changes && !gather(voxels, &tiles[i]);
        changed += changes;
        covered += module == AIR ? changes : inside;
        left += tiles[i].module != REF_ABSENT || tiles[i].span_count;
    }
    bool applies = covered > 0 && covered <= edit->options.max_tiles && left > 0;
    if (applies) {
        memcpy(map->tiles, tiles, area * sizeof *tiles);
        edit->tiles_changed = changed;
    }
    free(tiles);
    return applies;
}

static int find_module(const ref_world *model, const char *id)
{
    int module = model->rules.module_count - 1;
    while (module >= 0 && !ref_same(model->rules.modules[module].id, id))
        module--;
    return module;
}

bool edit_model(ref_world *model, naive_edit *edit)
{
    const ws_edit_options *options = &edit->options;
    int map_index = options->map ? ref_find_map(model, options->map) : 0;
    int module = options->module ? find_module(model, options->module) : AIR;
    edit->tiles_changed = 0;
    if (map_index < 0 || (options->module && module < 0))
        return false;
    ref_map *map = &model->maps[map_index];
    return options->operation == WS_OPERATION_PAINT ? paint(map, edit, module) : sculpt(map, edit, module);
}
