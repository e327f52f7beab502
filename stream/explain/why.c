/* ws_snapshot_why: how a tile is reached or what cuts it off, and what hides it. */
#include "stream/explain/why.h"

#include "metrics/sight/sight.h"
#include "stream/paths.h"
#include "stream/snapshot/cell_detail.h"

enum {
    MOST_TILES = 1 << 22, /* of one region and its surroundings */
    MOST_CUT_OFF_STEPS = 12,
    MOST_COLUMNS = 32
};

void ws__tell_step(ws_inquiry *inquiry, ws_step step, const ws_origin *origin)
{
    if (origin && origin->file) {
        step.file = ws__path_from_here(inquiry->snapshot->world->folder, origin->file, &inquiry->arena);
        step.line = origin->line;
    }
    if (inquiry->arena.failed)
        ws__store_out_of_memory(inquiry->snapshot->world->store);
    if (!inquiry->ended && ws__worker_is_sound(&inquiry->snapshot->worker))
        inquiry->ended = !inquiry->visit(inquiry->context, &step);
}

static void tell(ws_inquiry *inquiry, ws_step_kind kind, ws_point at, const char *name, const char *message)
{
    ws__tell_step(inquiry, (ws_step){kind, inquiry->map->result.figures.id, at, name, .message = message},
                  NULL);
}

static const char *module_of(ws_inquiry *inquiry, const ws_site *site)
{
    return ws__store_name_text(inquiry->snapshot->world->store, site->module, &inquiry->arena);
}

/* Follows the links into unreachable ground backward, as far as that leads somewhere new. */
static void tell_cut_off(ws_inquiry *inquiry)
{
    const ws_link *followed[MOST_CUT_OFF_STEPS];
    ws_snapshot_entry *map = inquiry->map;
    ws_step step = {.kind = WS_STEP_CUT_OFF, .at = inquiry->at};
    for (size_t count = 0; count < MOST_CUT_OFF_STEPS; count++) {
        ws_counsel counsel;
        bool advised = ws__advise_region(&inquiry->adviser, map, step.at, MOST_TILES, &counsel);
        step.map = map->result.figures.id;
        step.name = counsel.advice.missing_key;
        step.message = advised ? counsel.message
                               : "This region cannot be reached, and is too large to search for a way in.";
        ws__tell_step(inquiry, step, NULL);
        const ws_passage *passage = &counsel.passage;
        bool leads_on = advised && passage->starts_walkable && !passage->starts_reachable;
        for (size_t i = 0; i < count; i++)
            leads_on &= followed[i] != passage->link;
        const ws_map *next;
        if (!leads_on || ws_snapshot_find_map(inquiry->snapshot, passage->from->map, &next, NULL) != WS_OK)
            return;
        followed[count] = passage->link;
        map = ws__entry_of(inquiry->snapshot, next);
        step.at = passage->start;
    }
}

static void tell_trap(ws_inquiry *inquiry)
{
    ws_counsel counsel;
    if (ws__advise_region(&inquiry->adviser, inquiry->map, inquiry->at, MOST_TILES, &counsel))
        tell(inquiry, WS_STEP_TRAP, counsel.advice.has_entry ? counsel.advice.entry : inquiry->at, NULL,
             counsel.advice.whole_message);
    else
        tell(inquiry, WS_STEP_TRAP, inquiry->at, NULL,
             "From here, players can never get back to a start or exit.");
}

bool ws__detail_inquired(ws_inquiry *inquiry, ws_cell_detail *detail, ws_storey *storey)
{
    uint32_t side = inquiry->snapshot->info.cell_side;
    ws_point at = inquiry->at;
    return ws__detail_cell(inquiry->snapshot, inquiry->map,
                           ws__cell_key(ws_cell_of(at.x, side), ws_cell_of(at.y, side)), &inquiry->arena,
                           detail) &&
           ws__pick_storey(detail->ground.cell, (uint32_t)at.x % side, (uint32_t)at.y % side, at.z, storey);
}

static uint64_t depth_of(ws_inquiry *inquiry)
{
    uint32_t side = inquiry->snapshot->info.cell_side;
    ws_cell_detail detail;
    ws_storey storey;
    if (!ws__detail_inquired(inquiry, &detail, &storey))
        return 0;
    return ws__depth_at(&detail.depths, (uint32_t)inquiry->at.x % side, (uint32_t)inquiry->at.y % side,
                        &storey);
}

static void tell_columns(ws_inquiry *inquiry)
{
    enum {
        FARTHEST = 1 << 16
    }; /* a camera that sees to the end of the map may look across a vast gap */
    const ws_camera *camera = &inquiry->map->setup->model.rules.camera;
    uint64_t depth = depth_of(inquiry), found = 0;
    ws_point at = inquiry->at;
    for (uint32_t k = 1; found < WS_MIN(depth, MOST_COLUMNS) && k <= FARTHEST; k++) {
        if (__builtin_add_overflow(at.x, camera->dx, &at.x) ||
            __builtin_add_overflow(at.y, camera->dy, &at.y))
            return;
        ws_site site = ws__atlas_blocker(&inquiry->adviser.atlas, inquiry->map, at.x, at.y, inquiry->at.z, k);
        if (!site.module)
            continue;
        const char *module = module_of(inquiry, &site);
        tell(inquiry, WS_STEP_HIDDEN, (ws_point){at.x, at.y, site.floor}, module,
             ws__arena_format(&inquiry->arena,
                              "\"%s\" at (%d, %d), of height %lld, hides it: column %llu of %llu.", module,
                              at.x, at.y, (long long)site.floor + site.traits.block_height,
                              (unsigned long long)++found, (unsigned long long)depth));
    }
}

static const char *blocked_words(ws_inquiry *inquiry, const ws_site *site, const char *module)
{
    const ws_agent *agent = &inquiry->map->setup->model.rules.agent;
    if (!module)
        return "There is no tile here.";
    if (!ws__fits(agent, site->headroom))
        return ws__arena_format(&inquiry->arena,
                                "The tile is \"%s\", with a clearance of %u where players need %d.", module,
                                site->headroom, agent->height);
    return ws__arena_format(&inquiry->arena, "The tile is \"%s\", and is not walkable.", module);
}

static ws_status tell_all(ws_inquiry *inquiry, ws_error *error)
{
    ws_site site = ws__atlas_pick(&inquiry->adviser.atlas, inquiry->map, inquiry->at);
    ws_arena *arena = &inquiry->arena;
    inquiry->at.z = site.floor;
    ws_point at = inquiry->at;
    const char *module = site.module ? module_of(inquiry, &site) : NULL;
    if (!site.traits.walkable) {
        tell(inquiry, WS_STEP_BLOCKED, at, module, blocked_words(inquiry, &site, module));
        return WS_OK;
    }
    if (site.reachable) {
        WS_TRY(ws__tell_way(inquiry, error));
        tell(inquiry, WS_STEP_ARRIVE, at, module,
             ws__arena_format(arena, "Walk to (%d, %d) of \"%s\".", at.x, at.y,
                              inquiry->map->result.figures.id));
    } else {
        tell_cut_off(inquiry);
    }
    if (site.trapped)
        tell_trap(inquiry);
    tell_columns(inquiry);
    return WS_OK;
}

ws_status ws_snapshot_why(ws_snapshot *snapshot, const ws_map *map, ws_point at, ws_step_visitor visit,
                          void *context, ws_error *error)
{
    const char *path = ws__store_path(snapshot->world->store);
    if (snapshot->info.stale)
        return WS_FAIL(error, WS_NOT_SCANNED, "%s has changed since its last scan; run: worldscan scan %s",
                       path, path);
    WS_TRY(ws__snapshot_enter(snapshot, error));
    ws_inquiry inquiry = {snapshot, ws__entry_of(snapshot, map),       at, visit,
                          context,  .adviser.atlas.snapshot = snapshot};
    snapshot->detail = NULL;
    ws_status status = tell_all(&inquiry, error);
    ws__adviser_free(&inquiry.adviser);
    ws__arena_free(&inquiry.arena);
    return ws__snapshot_leave(snapshot, status, error);
}
