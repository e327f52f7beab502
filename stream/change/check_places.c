/* Mistakes in markers and keys that would make every verdict after them misleading. */
#include "stream/change/change.h"
#include "stream/paths.h"
#include "stream/worker.h"

static bool has_surface(ws_worker *worker, const ws_map_setup *map, const ws_spot *spot)
{
    uint32_t side = map->model.side, x = (uint32_t)spot->at.x % side, y = (uint32_t)spot->at.y % side;
    ws_surroundings surroundings;
    const ws_recent_cell *found = ws__worker_take_cell(
        worker, map, ws__cell_key(ws_cell_of(spot->at.x, side), ws_cell_of(spot->at.y, side)), &surroundings);
    ws_storey storey;
    return found && ws__pick_storey(&found->cell, x, y, ws__spot_point(spot).z, &storey);
}

static ws_status check_entrance(ws_world *world, const ws_setup *setup, ws_worker *worker,
                                const ws_marker *marker, ws_error *error)
{
    ws_map_setup *map;
    ws_status status = ws__setup_find_map(setup, marker->spot.map, &map, error);
    if (status == WS_OK && !has_surface(worker, map, &marker->spot)) {
        WS_TRY(ws__store_check(world->store, error));
        ws_box box = map->stored->extent.bounds;
        status =
            WS_FAIL(error, WS_BAD_INPUT,
                    "(%d, %d) is on no tile of map \"%s\", which lies within (%d, %d) to (%d, %d)%s; move "
                    "the entrance onto the map",
                    marker->spot.at.x, marker->spot.at.y, marker->spot.map, box.x0, box.y0, box.x1, box.y1,
                    marker->spot.has_z               ? ", or its z is below the floor"
                    : map->stored->extent.has_floors ? ", or its tile is solid"
                                                     : "");
    }
    if (status != WS_OK) {
        const char *file = marker->origin.file ? marker->origin.file : "";
        ws__error_prefix(error, "%s:%llu: entrance \"%s\"",
                         ws__path_from_here(world->folder, file, &worker->scratch),
                         (unsigned long long)marker->origin.line, marker->id);
    }
    return status;
}

typedef struct key_check {
    ws_world *world;
    ws_table settled; /* keys that are granted, or have had their warning */
    ws_arena *arena;
} key_check;

static bool settle_key(key_check *check, ws_name key)
{
    uint64_t *settled = key ? ws__table_entry(&check->settled, key) : NULL;
    return settled && (*settled)++ == 0;
}

static void check_key(key_check *check, ws_name key, const char *user_kind, ws_name module, const char *link)
{
    ws_store *store = check->world->store;
    if (settle_key(check, key))
        ws__warn(
            &check->world->observer,
            "%s \"%s\" requires the key \"%s\", which no marker grants, so it never opens; add \"grants\" to "
            "the marker that gives it",
            user_kind, link ? link : ws__store_name_text(store, module, check->arena),
            ws__store_name_text(store, key, check->arena));
}

static void check_keys(ws_world *world, const ws_setup *setup, ws_arena *arena)
{
    key_check check = {.world = world, .arena = arena};
    for (size_t i = 0; i < setup->roles.markers.count; i++)
        settle_key(&check, setup->roles.markers.items[i].grants);
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_kit *kit = &setup->maps[i].model.kit;
        for (size_t k = 0; k < kit->count; k++)
            check_key(&check, kit->items[k].traits.key, "module", kit->items[k].module, NULL);
    }
    for (size_t i = 0; i < setup->roles.links.count; i++)
        check_key(&check, setup->roles.links.items[i].key, "link", 0, setup->places.links.items[i].id);
    ws__table_free(&check.settled);
}

ws_status ws__check_places(ws_world *world, const ws_setup *setup, ws_error *error)
{
    ws_worker worker = {.store = world->store};
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < setup->roles.markers.count; i++)
        if (setup->roles.markers.items[i].is_entrance)
            status = check_entrance(world, setup, &worker, &setup->places.markers.items[i], error);
    if (status == WS_OK)
        check_keys(world, setup, &worker.scratch);
    ws__worker_free(&worker);
    return status;
}
