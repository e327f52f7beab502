#include "tests/reference/memory.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_SUM (UINT64_C(1) << 53)

/* Between the nearest two tiles of two cells, along one axis. */
static int64_t tiles_apart(int64_t side, int64_t cell, int64_t other)
{
    return cell == other ? 0 : llabs(cell - other) * side - (side - 1);
}

bool ref_wants_cell(int64_t range, int64_t side, int64_t x, int64_t y, int64_t other_x, int64_t other_y)
{
    int64_t across = tiles_apart(side, x, other_x), down = tiles_apart(side, y, other_y);
    return across <= range && down <= range && across * across + down * down <= range * range;
}

static int64_t cell_of(int64_t tile, int64_t side)
{
    return (tile - (tile % side + side) % side) / side;
}

static bool are_one(ref_span lower, ref_span upper)
{
    return lower.top == upper.bottom && lower.module == upper.module && !upper.endless;
}

static bool is_heavier(const ref_module *a, const ref_module *b)
{
    return a->memory != b->memory ? a->memory > b->memory : strcmp(a->id, b->id) < 0;
}

/* The heaviest modules that are there, but at most `most` times. Returns how many. */
static int name_heaviest(const ref_rules *rules, const uint64_t *placements, uint64_t most, int *named)
{
    for (int count = 0; count < REF_MOST_NAMED; count++) {
        const ref_module *best = NULL, *last = count ? &rules->modules[named[count - 1]] : NULL;
        for (int i = 0; i < rules->module_count; i++) {
            const ref_module *module = &rules->modules[i];
            if (module->memory && placements[i] && placements[i] <= most &&
                (!last || is_heavier(last, module)) && (!best || is_heavier(module, best)))
                best = module;
        }
        if (!best)
            return count;
        named[count] = (int)(best - rules->modules);
    }
    return REF_MOST_NAMED;
}

ref_memory ref_memory_of_cell(const ref_rules *rules, const ref_map *map, uint32_t side, int32_t x, int32_t y)
{
    ref_memory memory = {0};
    for (int i = 0; i < map->width * map->height; i++) {
        if (!ref_wants_cell(rules->streaming.range, side, x, y,
                            cell_of((int64_t)map->x0 + i % map->width, side),
                            cell_of((int64_t)map->y0 + i / map->width, side)))
            continue;
        ref_span spans[REF_MAX_COLUMN];
        for (int k = ref_column(&map->tiles[i], spans) - 1; k >= 0; k--)
            memory.placements[spans[k].module] += k == 0 || !are_one(spans[k - 1], spans[k]);
    }
    for (int i = 0; i < rules->module_count; i++)
        memory.amount += memory.placements[i] ? rules->modules[i].memory : 0;
    memory.amount = memory.amount < LARGEST_SUM ? memory.amount : LARGEST_SUM;
    memory.heaviest_count = name_heaviest(rules, memory.placements, UINT64_MAX, memory.heaviest);
    memory.rare_count = name_heaviest(rules, memory.placements, rules->streaming.few_tiles, memory.rare);
    return memory;
}
