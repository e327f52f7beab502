#include "partition/import/heightmap/survey.h"

enum {
    SURVEYED_SAMPLES = 1 << 22,
    STEP_COUNT = 1 << 16,
    USUAL_PERCENT = 95,
    FAR_SMOOTHER = 4
};

typedef struct step_tally {
    uint32_t *counts; /* of each size of step */
    uint64_t sum, swapped_sum;
} step_tally;

static int32_t swapped(int32_t sample)
{
    return (sample & 0xFF) << 8 | sample >> 8;
}

static void count_steps(step_tally *tally, const int32_t *from, const int32_t *to, uint32_t count)
{
    for (uint32_t x = 0; x < count; x++) {
        if (from[x] == WS_NO_SAMPLE || to[x] == WS_NO_SAMPLE)
            continue;
        int32_t step = abs(from[x] - to[x]);
        tally->counts[step]++;
        tally->sum += (uint64_t)step;
        tally->swapped_sum += (uint64_t)abs(swapped(from[x]) - swapped(to[x]));
    }
}

/* 1, 2, 5, 10 and so on, so that sculpting a little seldom changes it. */
static int32_t round_up(int32_t step)
{
    int32_t power = 1;
    while (step > 5 * power)
        power *= 10;
    return step <= power ? power : step <= 2 * power ? 2 * power : 5 * power;
}

/* Level ground is left out: a sea says nothing of the land. */
static int32_t usual_step(const uint32_t *counts)
{
    uint64_t total = 0, within = 0;
    int32_t step = 0;
    for (size_t i = 1; i < STEP_COUNT; i++)
        total += counts[i];
    while (within * 100 < total * USUAL_PERCENT)
        within += counts[++step];
    return round_up(step);
}

ws_status ws__survey_relief(ws_heightmap *map, ws_source *source, ws_relief *relief)
{
    step_tally tally = {.counts = WS_NEW(&source->arena, uint32_t, STEP_COUNT)};
    int32_t *rows = WS_RESERVE(&source->arena, int32_t, 2 * (size_t)map->width);
    if (!tally.counts || !rows)
        return WS_OUT_OF_MEMORY(source->error);
    for (size_t y = 0; y < map->height && y * map->width < SURVEYED_SAMPLES; y++) {
        int32_t *row = rows + y % 2 * map->width;
        WS_TRY(ws__heightmap_row(map, row));
        count_steps(&tally, row, row + 1, map->width - 1);
        if (y > 0)
            count_steps(&tally, rows, rows + map->width, map->width);
    }
    relief->usual_step = usual_step(tally.counts);
    relief->swapped_is_smoother = map->range > 256 && tally.swapped_sum * FAR_SMOOTHER < tally.sum;
    return ws__heightmap_rewind(map);
}
