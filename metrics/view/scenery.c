#include "metrics/view/scenery.h"

#include "partition/base/table.h"

typedef struct setter {
    const ws_model *model;
    const ws_floor_plan *plan;
    ws_scenery *scenery;
    ws_table sorts; /* a module and a height to its sort + 1 */
} setter;

typedef struct flat {
    ws_name module;
    int32_t height;
    uint32_t light;
    bool is_sky;
} flat;

static flat flat_of(const setter *set, uint32_t sector, size_t which)
{
    const ws_plan_sector *own = &set->plan->sectors.items[sector];
    const ws_kit_entry *entry = ws__kit_entry(&set->model->kit, own->modules[which]);
    return (flat){own->modules[which],
                  (set->model->rules.view.closes_doors ? own->shut_heights : own->heights)[which], own->light,
                  entry && entry->traits.sky};
}

static bool look_alike(flat a, flat b)
{
    return a.module == b.module && a.height == b.height && a.light == b.light;
}

static ws_plan_point enlarged(ws_plan_point at)
{
    return (ws_plan_point){at.x * WS_SCENE_UNIT, at.y * WS_SCENE_UNIT};
}

/* False for a line that the renderer passes over, such as a trigger in open floor. */
static bool set_wall(const setter *set, const ws_plan_wall *wall, ws_scene_wall *made)
{
    bool is_solid = wall->back == WS_PLAN_NO_SECTOR;
    flat front[2], back[2];
    for (size_t which = 0; which < 2; which++) {
        front[which] = flat_of(set, wall->front, which);
        back[which] = is_solid ? front[which] : flat_of(set, wall->back, which);
    }
    *made =
        (ws_scene_wall){enlarged(wall->a), enlarged(wall->b),
                        .is_shut = is_solid || back[WS_PLAN_CEILING].height <= front[WS_PLAN_FLOOR].height ||
                                   back[WS_PLAN_FLOOR].height >= front[WS_PLAN_CEILING].height};
    bool shows = made->is_shut || wall->textures >> WS_PLAN_MIDDLE & 1 || !look_alike(front[0], back[0]) ||
                 !look_alike(front[1], back[1]);
    if (front[WS_PLAN_CEILING].is_sky && back[WS_PLAN_CEILING].is_sky)
        front[WS_PLAN_CEILING].height = back[WS_PLAN_CEILING].height;
    for (size_t which = 0; which < 2; which++) {
        int32_t near = made->near[which] = front[which].height, far = made->far[which] = back[which].height;
        made->ends[which] = made->is_shut || !look_alike(front[which], back[which]);
        made->steps[which] =
            wall->textures >> which & 1 && (which == WS_PLAN_FLOOR ? far > near : far < near);
    }
    return shows;
}

static bool find_sort(setter *set, flat own, uint32_t *sort)
{
    uint64_t *known =
        ws__table_entry(&set->sorts, ~((uint64_t)own.module << 32 | (own.is_sky ? 0 : (uint32_t)own.height)));
    if (!known)
        return false;
    if (!*known) {
        set->scenery->modules[set->scenery->sort_count] = own.module;
        *known = ++set->scenery->sort_count;
    }
    *sort = (uint32_t)*known - 1;
    return true;
}

/* `shown_before` counts, for each of the plan's walls, those before it that the scenery has. */
static bool set_leaf(setter *set, const ws_plan_leaf *leaf, const uint32_t *shown_before, ws_scene_leaf *made)
{
    made->first_wall = shown_before[leaf->first_wall];
    made->wall_count = shown_before[leaf->first_wall + leaf->wall_count] - made->first_wall;
    for (size_t which = 0; which < 2; which++) {
        flat own = flat_of(set, set->plan->walls.items[leaf->first_wall].front, which);
        made->heights[which] = which == WS_PLAN_CEILING && own.is_sky ? INT32_MAX : own.height;
        if (!find_sort(set, own, &made->sorts[which]))
            return false;
    }
    return true;
}

static ws_box box_under(const setter *set, uint32_t child)
{
    if (!(child & WS_PLAN_LEAF))
        return ws__box_join(set->scenery->nodes[child].boxes[0], set->scenery->nodes[child].boxes[1]);
    const ws_plan_leaf *leaf = &set->plan->leaves.items[child - WS_PLAN_LEAF];
    ws_box box = WS_NO_BOX;
    for (uint32_t i = 0; i < 2 * leaf->wall_count; i++) {
        const ws_plan_wall *wall = &set->plan->walls.items[leaf->first_wall + i / 2];
        ws_plan_point at = enlarged(i % 2 ? wall->b : wall->a);
        box = ws__box_join(box, (ws_box){at.x, at.y, at.x, at.y});
    }
    return box;
}

/* Lists the nodes from the root down, and then goes back up. */
static void set_nodes(const setter *set, uint32_t *order)
{
    const ws_plan_node *nodes = set->plan->nodes.items;
    size_t count = 0;
    if (set->plan->nodes.count)
        order[count++] = set->scenery->root;
    for (size_t i = 0; i < 2 * count; i++)
        if (!(nodes[order[i / 2]].children[i % 2] & WS_PLAN_LEAF))
            order[count++] = nodes[order[i / 2]].children[i % 2];
    while (count-- > 0) {
        const ws_plan_node *node = &nodes[order[count]];
        set->scenery->nodes[order[count]] =
            (ws_scene_node){enlarged(node->from),
                            node->along,
                            {node->children[0], node->children[1]},
                            {box_under(set, node->children[0]), box_under(set, node->children[1])}};
    }
}

bool ws__set_scenery(const ws_model *model, ws_arena *arena, ws_scenery *scenery)
{
    const ws_floor_plan *plan = model->floor_plan;
    setter set = {model, plan, .scenery = scenery};
    *scenery = (ws_scenery){.walls = WS_NEW(arena, ws_scene_wall, plan->walls.count),
                            .leaves = WS_NEW(arena, ws_scene_leaf, plan->leaves.count),
                            .nodes = WS_NEW(arena, ws_scene_node, plan->nodes.count),
                            .root = ws__plan_root(plan),
                            .modules = WS_NEW(arena, ws_name, 2 * plan->sectors.count)};
    uint32_t *shown_before = WS_NEW(arena, uint32_t, plan->walls.count + 1);
    uint32_t *order = WS_NEW(arena, uint32_t, plan->nodes.count);
    bool sound =
        scenery->walls && scenery->leaves && scenery->nodes && scenery->modules && shown_before && order;
    for (size_t i = 0; sound && i < plan->walls.count; i++)
        shown_before[i + 1] =
            shown_before[i] + set_wall(&set, &plan->walls.items[i], &scenery->walls[shown_before[i]]);
    for (size_t i = 0; sound && i < plan->leaves.count; i++)
        sound = set_leaf(&set, &plan->leaves.items[i], shown_before, &scenery->leaves[i]);
    if (sound)
        set_nodes(&set, order);
    ws__table_free(&set.sorts);
    return sound;
}
