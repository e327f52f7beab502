// Recast at its demo's defaults, from rasterising to regions: mesh_peer ARRAYS.bin
// Prints the seconds that those steps take, and what they find, as JSON.
#include <recastnavigation/Recast.h>

#include <chrono>
#include <cstdio>
#include <vector>

const float TILE = 0.3F, HEIGHT_UNIT = 0.2F, SLOPE = 45;
const int HEIGHT = 10, CLIMB = 4, RADIUS = 2, LEAST_REGION = 8 * 8, MERGED_REGION = 20 * 20;

template <typename T> static bool read_all(std::FILE *file, std::vector<T> &items)
{
    return std::fread(items.data(), sizeof(T), items.size(), file) == items.size();
}

static bool rasterise(rcContext *context, const std::vector<float> &points, const std::vector<int> &faces,
                      rcCompactHeightfield *compact)
{
    int point_count = int(points.size() / 3), face_count = int(faces.size() / 3), width, depth;
    float low[3], high[3];
    rcCalcBounds(points.data(), point_count, low, high);
    rcCalcGridSize(low, high, TILE, &width, &depth);
    rcHeightfield solid;
    std::vector<unsigned char> areas(face_count);
    rcMarkWalkableTriangles(context, SLOPE, points.data(), point_count, faces.data(), face_count,
                            areas.data());
    if (!rcCreateHeightfield(context, solid, width, depth, low, high, TILE, HEIGHT_UNIT) ||
        !rcRasterizeTriangles(context, points.data(), point_count, faces.data(), areas.data(), face_count,
                              solid, CLIMB))
        return false;
    rcFilterLowHangingWalkableObstacles(context, CLIMB, solid);
    rcFilterLedgeSpans(context, HEIGHT, CLIMB, solid);
    rcFilterWalkableLowHeightSpans(context, HEIGHT, solid);
    return rcBuildCompactHeightfield(context, HEIGHT, CLIMB, solid, *compact);
}

static bool find_regions(rcContext *context, rcCompactHeightfield &compact)
{
    return rcErodeWalkableArea(context, RADIUS, compact) && rcBuildDistanceField(context, compact) &&
           rcBuildRegions(context, compact, 0, LEAST_REGION, MERGED_REGION);
}

int main(int count, char **words)
{
    std::FILE *file = count == 2 ? std::fopen(words[1], "rb") : nullptr;
    std::vector<int> counts(2);
    if (!file || !read_all(file, counts))
        return 2;
    std::vector<float> points(3 * size_t(counts[0]));
    std::vector<int> faces(3 * size_t(counts[1]));
    if (!read_all(file, points) || !read_all(file, faces))
        return 2;

    auto began = std::chrono::steady_clock::now();
    rcContext context(false);
    rcCompactHeightfield *compact = rcAllocCompactHeightfield();
    if (!compact || !rasterise(&context, points, faces, compact) || !find_regions(&context, *compact))
        return 1;
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;

    int walkable = 0;
    for (int i = 0; i < compact->spanCount; i++)
        walkable += compact->areas[i] != RC_NULL_AREA;
    std::printf("{\"seconds\": %f, \"triangles\": %d, \"walkable\": %d}\n", taken.count(), counts[1],
                walkable);
}
