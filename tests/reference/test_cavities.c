/* The naive audit's cavities, held against a flood fill of single voxels. */
#include "tests/reference/audit.h"
#include "tests/reference/random.h"

#include <stdlib.h>

/* The grid has a rim of absent tiles, and reaches past every height that the storeys have. */
enum {
    SIDE = 14,
    LOWEST = -120,
    LEVELS = 240,
    VOXELS = SIDE * SIDE * LEVELS
};

/* Voxels are numbered by y, x and z. */
static ws_point place_of(int voxel)
{
    return (ws_point){voxel / LEVELS % SIDE, voxel / LEVELS / SIDE, LOWEST + voxel % LEVELS};
}

static bool is_air(const ref_map *map, ws_point at)
{
    ref_span spans[REF_MAX_COLUMN];
    for (int i = ref_column(ref_tile_at(map, at.x, at.y), spans) - 1; i >= 0; i--)
        if (spans[i].bottom <= at.z && at.z < spans[i].top)
            return false;
    return true;
}

/* Empties the body of `air` that holds `first`. Returns its volume, or 0 if it comes to the grid's edge. */
static uint64_t drain(bool *air, int *queue, int first)
{
    static const int steps[] = {1, -1, LEVELS, -LEVELS, SIDE * LEVELS, -SIDE * LEVELS};
    int count = 1;
    bool leaks = false;
    queue[0] = first;
    air[first] = false;
    for (int i = 0; i < count; i++) {
        ws_point at = place_of(queue[i]);
        leaks |= at.x % (SIDE - 1) == 0 || at.y % (SIDE - 1) == 0 || (at.z - LOWEST) % (LEVELS - 1) == 0;
        for (int k = 0; k < 6; k++) {
            int next = queue[i] + steps[k]; /* one that wraps round leads from an edge to an edge */
            if (next >= 0 && next < VOXELS && air[next]) {
                air[next] = false;
                queue[count++] = next;
            }
        }
    }
    return leaks ? 0 : (uint64_t)count;
}

static bool has_cavity(const ref_audit *audit, ws_point at, uint64_t volume)
{
    for (size_t i = 0; i < audit->finding_count; i++) {
        const ws_finding *found = &audit->findings[i].finding;
        if (found->kind == WS_KIND_CAVITY && !memcmp(&found->at, &at, sizeof at))
            return found->volume == volume;
    }
    return false;
}

/* Returns how many there are. */
static uint64_t check_cavities(const ref_world *world)
{
    ref_audit *audit = ref_audit_new(world);
    bool *air = ref_allocate(VOXELS, sizeof *air);
    int *queue = ref_allocate(VOXELS, sizeof *queue);
    uint64_t count = 0;
    for (int i = 0; i < VOXELS; i++)
        air[i] = is_air(world->maps, place_of(i));
    for (int i = 0; i < VOXELS; i++) {
        uint64_t volume = air[i] ? drain(air, queue, i) : 0;
        if (volume)
            ck_assert(has_cavity(audit, place_of(i), volume));
        count += volume > 0;
    }
    ck_assert_uint_eq(audit->maps[0].figures.cavities, count);
    free(air);
    free(queue);
    ref_audit_free(audit);
    return count;
}

START_TEST(cavities_are_those_of_a_voxel_flood)
{
    test_random random = {1};
    uint64_t count = 0;
    for (int round = 0; round < 60; round++) {
        ref_world *world = ref_world_new();
        ref_add_module(world, "floor", '.', true, 0);
        ref_add_module(world, "wall", '#', false, 1);
        world->rules.min_cavity_volume = 1;
        ref_map *map = ref_add_map(world, "cave", (ws_box){1, 1, SIDE - 2, SIDE - 2}, REF_FLOOR);
        ref_add_random_storeys(&random, &world->rules, map);
        count += check_cavities(world);
        ref_world_free(world);
    }
    ck_assert_uint_gt(count, 20);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reference cavities");
    tcase_add_test(test_case(suite, "cavities"), cavities_are_those_of_a_voxel_flood);
    return suite;
}
