/* Made-up terrain: value noise for height and moisture, with forests on wet ground and towns in the lowlands.
 */
#include "partition/import/patterns.h"

#include <string.h>

enum {
    STEP = 8, /* tiles between the points at which noise is worked out; it is linear between them */
    POINTS = WS_PATCH_SIDE / STEP + 1,

    /* Levels of noise, which runs from 0 to 255. */
    SEA_LEVEL = 102,
    BEACH_LEVEL = 107,
    TREE_LINE = 166,
    DRY_LEVEL = 96,
    FOREST_LEVEL = 150,
    TREES_IN_256 = 56,

    TOWN_SIDE = 64,
    LOT_SIDE = 16,
    SITES_PER_TOWN = 6,
    HOUSES_PER_SEALED = 16
};

enum stream {
    HEIGHT = 0, /* and the next three, one for each octave */
    MOISTURE = 4,
    TREES = 8,
    TOWNS,
    HOUSES
};

/* Eases 0..256 into 0..256, which hides the lattice. */
static uint32_t ease(uint32_t part)
{
    return part * part * (768 - 2 * part) >> 16;
}

static uint32_t octave_at(const ws_patch *patch, uint32_t stream, uint32_t shift, uint32_t x, uint32_t y)
{
    uint32_t across = ease((x << 8 >> shift) & 255), down = ease((y << 8 >> shift) & 255), rows[2];
    for (uint32_t row = 0; row < 2; row++) {
        uint32_t left = ws__bits_at(patch, stream, x >> shift, (y >> shift) + row) & 255;
        uint32_t right = ws__bits_at(patch, stream, (x >> shift) + 1, (y >> shift) + row) & 255;
        rows[row] = left * (256 - across) + right * across;
    }
    return (rows[0] * (256 - down) + rows[1] * down) >> 16;
}

static int16_t height_at(const ws_patch *patch, uint32_t x, uint32_t y)
{
    uint32_t grain = ws__bits_at(patch, HEIGHT + 3, x, y) & 255;
    return (int16_t)((15 * octave_at(patch, HEIGHT, 8, x, y) + 10 * octave_at(patch, HEIGHT + 1, 6, x, y) +
                      5 * octave_at(patch, HEIGHT + 2, 5, x, y) + 2 * grain) /
                     32);
}

static int16_t moisture_at(const ws_patch *patch, uint32_t x, uint32_t y)
{
    uint32_t grain = ws__bits_at(patch, MOISTURE + 1, x, y) & 255;
    return (int16_t)((7 * octave_at(patch, MOISTURE, 7, x, y) + grain) / 8);
}

typedef struct field {
    int16_t points[POINTS][POINTS];
} field;

typedef int16_t step_levels __attribute__((vector_size(STEP * sizeof(int16_t))));

/* One row of tiles, in STEP * STEP parts of a level. */
static void interpolate_row(const field *noise, uint32_t y, int16_t levels[WS_PATCH_SIDE])
{
    const int16_t *above = noise->points[y / STEP], *below = noise->points[y / STEP + 1];
    int down = (int)(y % STEP), left = above[0] * (STEP - down) + below[0] * down;
    for (uint32_t point = 1; point < POINTS; point++, levels += STEP) {
        int right = above[point] * (STEP - down) + below[point] * down;
        step_levels ramp =
            (step_levels){0, 1, 2, 3, 4, 5, 6, 7} * (int16_t)(right - left) + (int16_t)(left * STEP);
        memcpy(levels, &ramp, sizeof ramp);
        left = right;
    }
}

/* Selections and no branches, so that the compiler can do a vector of tiles at a time. */
static uint16_t ground_of(int16_t height, int16_t moisture, uint8_t chance)
{
    enum {
        PARTS = STEP * STEP
    };
    uint16_t ground = moisture < DRY_LEVEL * PARTS ? WS_DIRT : WS_GRASS;
    ground = (moisture > FOREST_LEVEL * PARTS) & (chance < TREES_IN_256) ? WS_TREE : ground;
    ground = height > TREE_LINE * PARTS ? WS_ROCK : ground;
    ground = height < BEACH_LEVEL * PARTS ? WS_SAND : ground;
    return height < SEA_LEVEL * PARTS ? WS_WATER : ground;
}

static void paint_row(ws_patch *patch, const field *height, const field *moisture, uint32_t y)
{
    int16_t heights[WS_PATCH_SIDE], moistures[WS_PATCH_SIDE];
    uint8_t chances[WS_PATCH_SIDE];
    interpolate_row(height, y, heights);
    interpolate_row(moisture, y, moistures);
    for (uint32_t x = 0; x < WS_PATCH_SIDE; x += 8) {
        uint64_t bits = ws__bits_at(patch, TREES, patch->x + x, patch->y + y);
        for (uint32_t i = 0; i < 8; i++)
            chances[(size_t)x + i] = (uint8_t)(bits >> (8 * i));
    }
    for (uint32_t x = 0; x < WS_PATCH_SIDE; x++)
        patch->tiles[y][x] = ground_of(heights[x], moistures[x], chances[x]);
}

static void fill(ws_patch *patch, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint16_t ground)
{
    for (uint32_t row = y; row < y + height; row++)
        for (uint32_t column = x; column < x + width; column++)
            patch->tiles[row][column] = ground;
}

/* A street along the north and west, and a house with its door on it, unless the builder forgot the door. */
static void paint_lot(ws_patch *patch, uint32_t x, uint32_t y)
{
    uint64_t bits = ws__bits_at(patch, HOUSES, patch->x + x, patch->y + y);
    uint32_t width = 6 + (uint32_t)(bits & 0xFF) % 7, height = 6 + (uint32_t)(bits >> 8 & 0xFF) % 7;
    fill(patch, x, y, LOT_SIDE, LOT_SIDE, WS_ROAD);
    fill(patch, x + 2, y + 2, LOT_SIDE - 2, LOT_SIDE - 2, WS_GRASS);
    fill(patch, x + 3, y + 3, width, height, WS_WALL);
    fill(patch, x + 4, y + 4, width - 2, height - 2, WS_FLOOR);
    if ((bits >> 16) % HOUSES_PER_SEALED)
        fill(patch, x + 3 + width / 2, y + 2, 1, 2, WS_ROAD);
}

static void paint_towns(ws_patch *patch, const field *height)
{
    for (uint32_t y = 0; y < WS_PATCH_SIDE; y += LOT_SIDE) {
        for (uint32_t x = 0; x < WS_PATCH_SIDE; x += LOT_SIDE) {
            int16_t level = height->points[y / STEP + 1][x / STEP + 1];
            uint64_t site = ws__bits_at(patch, TOWNS, (patch->x + x) / TOWN_SIDE, (patch->y + y) / TOWN_SIDE);
            if (site % SITES_PER_TOWN == 0 && level > BEACH_LEVEL + 6 && level < TREE_LINE - 12)
                paint_lot(patch, x, y);
        }
    }
}

void ws__paint_terrain(ws_patch *patch)
{
    field height, moisture;
    for (uint32_t y = 0; y < POINTS; y++) {
        for (uint32_t x = 0; x < POINTS; x++) {
            height.points[y][x] = height_at(patch, patch->x + x * STEP, patch->y + y * STEP);
            moisture.points[y][x] = moisture_at(patch, patch->x + x * STEP, patch->y + y * STEP);
        }
    }
    for (uint32_t y = 0; y < WS_PATCH_SIDE; y++)
        paint_row(patch, &height, &moisture, y);
    paint_towns(patch, &height);
}
