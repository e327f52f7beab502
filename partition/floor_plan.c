#include "partition/floor_plan.h"

enum {
    CODEC = 1,
    LONGEST_TILE_SIDE = 256
};

static void put_point(ws_writer *writer, ws_plan_point at)
{
    ws__put_signed(writer, at.x);
    ws__put_signed(writer, at.y);
}

static void put_sector(ws_writer *writer, const ws_plan_sector *sector)
{
    for (size_t i = 0; i < 2; i++) {
        ws__put(writer, sector->modules[i]);
        ws__put_signed(writer, sector->heights[i]);
        ws__put_signed(writer, sector->shut_heights[i]);
    }
    ws__put(writer, sector->light);
}

static void put_wall(ws_writer *writer, const ws_plan_wall *wall)
{
    put_point(writer, wall->a);
    put_point(writer, wall->b);
    ws__put(writer, wall->front);
    ws__put(writer, wall->back == WS_PLAN_NO_SECTOR ? 0 : wall->back + 1);
    ws__put(writer, wall->textures);
}

static void put_node(ws_writer *writer, const ws_plan_node *node)
{
    put_point(writer, node->from);
    put_point(writer, node->along);
    ws__put(writer, node->children[0]);
    ws__put(writer, node->children[1]);
}

void ws__floor_plan_encode(const ws_floor_plan *plan, ws_writer *writer)
{
    const uint64_t head[] = {CODEC,
                             plan->tile_side,
                             plan->sectors.count,
                             plan->walls.count,
                             plan->leaves.count,
                             plan->nodes.count};
    ws__writer_clear(writer);
    for (size_t i = 0; i < WS_COUNT_OF(head); i++)
        ws__put(writer, head[i]);
    for (size_t i = 0; i < plan->sectors.count; i++)
        put_sector(writer, &plan->sectors.items[i]);
    for (size_t i = 0; i < plan->walls.count; i++)
        put_wall(writer, &plan->walls.items[i]);
    for (size_t i = 0; i < plan->leaves.count; i++) {
        ws__put(writer, plan->leaves.items[i].first_wall);
        ws__put(writer, plan->leaves.items[i].wall_count);
    }
    for (size_t i = 0; i < plan->nodes.count; i++)
        put_node(writer, &plan->nodes.items[i]);
    ws__put_checksum(writer);
}

static ws_plan_point get_point(ws_reader *reader)
{
    int64_t x = ws__get_signed(reader), y = ws__get_signed(reader);
    reader->failed |= WS_MIN(x, y) < INT16_MIN || WS_MAX(x, y) > INT16_MAX;
    return (ws_plan_point){(int32_t)x, (int32_t)y};
}

static void get_sector(ws_reader *reader, ws_plan_sector *sector)
{
    for (size_t i = 0; i < 2; i++) {
        sector->modules[i] = ws__get_below(reader, UINT32_MAX);
        sector->heights[i] = ws__get_offset(reader, 0);
        sector->shut_heights[i] = ws__get_offset(reader, 0);
    }
    sector->light = ws__get_below(reader, UINT32_MAX);
}

static void get_wall(ws_reader *reader, const ws_floor_plan *plan, ws_plan_wall *wall)
{
    wall->a = get_point(reader);
    wall->b = get_point(reader);
    wall->front = ws__get_below(reader, plan->sectors.count);
    uint32_t back = ws__get_below(reader, plan->sectors.count + 1);
    wall->back = back ? back - 1 : WS_PLAN_NO_SECTOR;
    wall->textures = ws__get_below(reader, 2 << WS_PLAN_MIDDLE);
}

static void get_leaf(ws_reader *reader, const ws_floor_plan *plan, ws_plan_leaf *leaf)
{
    leaf->first_wall = ws__get_below(reader, plan->walls.count);
    leaf->wall_count = ws__get_below(reader, plan->walls.count - leaf->first_wall + 1);
    reader->failed |= !leaf->wall_count;
}

static void get_node(ws_reader *reader, const ws_floor_plan *plan, ws_plan_node *node)
{
    node->from = get_point(reader);
    node->along = get_point(reader);
    for (size_t i = 0; i < 2; i++) {
        uint32_t child = node->children[i] = ws__get_below(reader, (uint64_t)WS_PLAN_LEAF * 2);
        reader->failed |=
            child % WS_PLAN_LEAF >= (child & WS_PLAN_LEAF ? plan->leaves.count : plan->nodes.count);
    }
}

/* If the root has no parent and no node has two, every way down ends. */
ws_plan_faults ws__plan_faults(const ws_floor_plan *plan, ws_arena *arena)
{
    bool *has_parent = WS_NEW(arena, bool, plan->nodes.count);
    uint64_t walked = 0;
    for (size_t i = 0; has_parent && i < 2 * plan->nodes.count; i++) {
        uint32_t child = plan->nodes.items[i / 2].children[i % 2];
        if (child & WS_PLAN_LEAF) {
            walked += plan->leaves.items[child - WS_PLAN_LEAF].wall_count;
            continue;
        }
        if (has_parent[child] || child == ws__plan_root(plan))
            return (ws_plan_faults){.loops = true, .parent = (uint32_t)(i / 2), .child = child};
        has_parent[child] = true;
    }
    return (ws_plan_faults){.is_too_long = walked > WS_PLAN_MOST_WALKED};
}

bool ws__floor_plan_decode(ws_blob blob, ws_arena *arena, ws_floor_plan *plan)
{
    *plan = (ws_floor_plan){0};
    ws_reader reader = ws__checked_reader(blob, &plan->checksum);
    reader.failed |= ws__get(&reader) != CODEC;
    plan->tile_side = ws__get_below(&reader, LONGEST_TILE_SIDE + 1);
    plan->sectors.count = ws__get_count(&reader);
    plan->walls.count = ws__get_count(&reader);
    plan->leaves.count = ws__get_count(&reader);
    plan->nodes.count = ws__get_count(&reader);
    if (reader.failed || !plan->tile_side || !plan->leaves.count || plan->sectors.count > WS_PLAN_NO_SECTOR ||
        plan->nodes.count > WS_PLAN_LEAF)
        return false;
    plan->sectors.items = WS_NEW(arena, ws_plan_sector, plan->sectors.count);
    plan->walls.items = WS_NEW(arena, ws_plan_wall, plan->walls.count);
    plan->leaves.items = WS_NEW(arena, ws_plan_leaf, plan->leaves.count);
    plan->nodes.items = WS_NEW(arena, ws_plan_node, plan->nodes.count);
    if (!plan->sectors.items || !plan->walls.items || !plan->leaves.items || !plan->nodes.items)
        return false;
    for (size_t i = 0; i < plan->sectors.count; i++)
        get_sector(&reader, &plan->sectors.items[i]);
    for (size_t i = 0; i < plan->walls.count; i++)
        get_wall(&reader, plan, &plan->walls.items[i]);
    for (size_t i = 0; i < plan->leaves.count; i++)
        get_leaf(&reader, plan, &plan->leaves.items[i]);
    for (size_t i = 0; i < plan->nodes.count; i++)
        get_node(&reader, plan, &plan->nodes.items[i]);
    if (reader.failed || ws__unread(&reader))
        return false;
    ws_plan_faults faults = ws__plan_faults(plan, arena);
    return !faults.loops && !faults.is_too_long && !arena->failed;
}
