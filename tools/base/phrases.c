#include "tools/base/phrases.h"

#include <inttypes.h>

phrase prose_tile(int32_t x, int32_t y)
{
    return phrase_of("%" PRId32 ",%" PRId32, x, y);
}

phrase prose_point(ws_point at)
{
    return prose_place(NULL, at);
}

phrase prose_place(const ws_map *map, ws_point at)
{
    phrase tile = prose_tile(at.x, at.y);
    return at.z != 0 || (map && map->has_heights) ? phrase_of("%s,%" PRId32, tile.text, at.z) : tile;
}

phrase prose_source(const ws_map *map, const ws_finding *finding)
{
    const double *source = finding->source;
    ws_point at = finding->at;
    bool in_tiles = map ? ws_transform_is_identity(map->transform)
                        : source[0] == at.x && source[1] == at.y && source[2] == at.z;
    if (in_tiles || finding->standing == WS_STANDING_FIXED)
        return (phrase){""};
    if (source[2] == 0 && at.z == 0 && (!map || (!map->has_heights && map->transform->z_axis[2] != 0)))
        return phrase_of(" (source %.12g,%.12g)", source[0] + 0.0, source[1] + 0.0);
    return phrase_of(" (source %.12g,%.12g,%.12g)", source[0] + 0.0, source[1] + 0.0, source[2] + 0.0);
}

phrase prose_source_of(const ws_map *map, ws_point at)
{
    ws_finding place = {.at = at};
    ws_to_source(map->transform, at, place.source);
    return prose_source(map, &place);
}

phrase prose_box(ws_box box)
{
    return phrase_of("%s,%s", prose_tile(box.x0, box.y0).text, prose_tile(box.x1, box.y1).text);
}

phrase prose_share(uint64_t part, uint64_t whole)
{
    if (part == whole)
        return (phrase){"100%"};
    uint32_t permille = (uint32_t)((double)part * 1000 / (double)whole);
    return percent(permille < 1000 ? permille : 999);
}

phrase prose_difference(uint64_t before, uint64_t after)
{
    if (before == after)
        return (phrase){""};
    return phrase_of("%s%s", after > before ? "+" : "-",
                     grouped(after > before ? after - before : before - after).text);
}

phrase prose_bytes(uint64_t bytes)
{
    if (bytes < 1024)
        return counted(bytes, "byte");
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    return phrase_of("%.1f %s", amount, units[unit]);
}

phrase prose_amount(ws_measure measure, uint64_t amount)
{
    return measure == WS_MEASURE_MEMORY ? prose_bytes(amount) : grouped(amount);
}

const char *compass_name(size_t eighth)
{
    static const char *const names[] = {"north", "northeast", "east", "southeast",
                                        "south", "southwest", "west", "northwest"};
    return eighth < COUNT_OF(names) ? names[eighth] : NULL;
}

phrase prose_facing(uint32_t heading)
{
    return heading % 45 ? phrase_of("facing %u°", heading)
                        : phrase_of("facing %s", compass_name(heading / 45));
}

phrase prose_load(const ws_demand *load)
{
    phrase amount = phrase_of("%s %s", ws_measure_name(load->measure), grouped(load->amount).text);
    if (!load->budget)
        return amount;
    return phrase_of("%s (%s %s)", amount.text, load->amount > load->budget ? "over the budget of" : "budget",
                     grouped(load->budget).text);
}
