#include "stream/setup.h"

#include "partition/text/words.h"
#include "stream/place_pack.h"

#include <stdio.h>
#include <string.h>

static const char *id_of(const ws_map_setup *map)
{
    return map->stored->header.id;
}

static int by_id(const void *a, const void *b)
{
    return strcmp(id_of(*(ws_map_setup *const *)a), id_of(*(ws_map_setup *const *)b));
}

ws_status ws__setup_load_maps(ws_store *store, ws_setup *setup, ws_error *error)
{
    ws_stored_maps stored;
    ws__store_settings(store, &setup->arena, &setup->settings);
    ws__store_maps(store, &setup->arena, &stored);
    WS_TRY(ws__store_check(store, error));
    setup->maps = WS_NEW(&setup->arena, ws_map_setup, stored.count);
    setup->maps_by_id = WS_NEW(&setup->arena, ws_map_setup *, stored.count);
    if (!setup->maps || !setup->maps_by_id)
        return WS_OUT_OF_MEMORY(error);
    setup->map_count = (uint32_t)stored.count;
    for (size_t i = 0; i < stored.count; i++) {
        setup->maps[i].stored = &stored.items[i];
        setup->maps_by_id[i] = &setup->maps[i];
    }
    ws__sort(setup->maps_by_id, stored.count, sizeof(ws_map_setup *), by_id);
    return WS_OK;
}

ws_map_setup *ws__setup_map(const ws_setup *setup, const char *id)
{
    ws_stored_map stored = {.header.id = id};
    const ws_map_setup map = {.stored = &stored}, *wanted = &map;
    ws_map_setup **found =
        bsearch(&wanted, setup->maps_by_id, setup->map_count, sizeof(ws_map_setup *), by_id);
    return found ? *found : NULL;
}

ws_status ws__setup_find_map(const ws_setup *setup, const char *id, ws_map_setup **map, ws_error *error)
{
    enum {
        MOST_LISTED = 8
    };
    *map = id ? ws__setup_map(setup, id) : setup->maps;
    if (id ? *map != NULL : setup->map_count == 1)
        return WS_OK;
    ws_arena arena = {0};
    const char *list = "";
    for (uint32_t i = 0; list && i < WS_MIN(setup->map_count, MOST_LISTED); i++)
        list = ws__arena_format(&arena, "%s%s%s", list, i ? ", " : "", id_of(&setup->maps[i]));
    const char *more = setup->map_count > MOST_LISTED ? " and more (see `worldscan info`)" : "";
    if (id)
        ws__error_set(error, WS_BAD_INPUT, "the world has no map \"%s\"; its maps are %s%s", id,
                      list ? list : "", more);
    else
        ws__error_set(error, WS_BAD_INPUT, "the world has %u maps, so name one of %s%s", setup->map_count,
                      list ? list : "", more);
    ws__arena_free(&arena);
    return WS_BAD_INPUT;
}

const ws_kernels *ws__chosen_kernels(void)
{
    const char *simd = getenv("WORLDSCAN_SIMD");
    return ws__kernels(simd && strcmp(simd, "off") == 0);
}

static ws_name number_key(ws_store *store, const char *key, bool adds_names)
{
    if (!key)
        return 0;
    return adds_names ? ws__store_add_name(store, key) : ws__store_find_name(store, key);
}

static ws_status load_kit(ws_store *store, ws_arena *arena, ws_map_setup *map, bool adds_names,
                          ws_error *error)
{
    ws_model *model = &map->model;
    ws_named_list used;
    ws__store_map_modules(store, map->stored->id, arena, &used);
    WS_PREPARE(arena, &model->kit, used.count);
    for (size_t i = 0; i < used.count; i++) {
        const ws_module *module = ws__rules_module(&model->rules, used.items[i].text);
        if (!module)
            return WS_FAIL(error, WS_BAD_INPUT,
                           "%s: map \"%s\" uses the module \"%s\", which the rules do not define; add it to "
                           "\"modules\", or undo the edit that placed it",
                           map->stored->source->path, id_of(map), used.items[i].text);
        ws_heft heft = ws__rules_heft(&model->rules, module, used.items[i].text);
        ws_kit_entry entry = {used.items[i].name, module->traits, heft.cost, heft.memory, used.items[i].text};
        entry.traits.key = number_key(store, module->key, adds_names);
        model->tallest = WS_MAX(model->tallest, entry.traits.block_height);
        if (!WS_PUSH(arena, &model->kit, entry))
            return WS_OUT_OF_MEMORY(error);
    }
    return WS_OK;
}

static void load_probes(ws_store *store, ws_map_setup *map)
{
    ws_arena arena = {0};
    ws_stored_basis basis;
    map->has_basis = ws__store_has_cache(store) && ws__store_basis(store, map->stored->id, &arena, &basis) &&
                     ws__probes_decode(basis.probes, &map->model.probes);
    if (!map->has_basis)
        ws__probes_free(&map->model.probes);
    ws__arena_free(&arena);
}

static ws_status load_floor_plan(ws_store *store, ws_arena *arena, ws_map_setup *map, ws_error *error)
{
    ws_arena scratch = {0};
    ws_floor_plan *plan = WS_NEW(arena, ws_floor_plan, 1);
    ws_blob blob = ws__store_floor_plan(store, map->stored->id, &scratch);
    map->model.floor_plan = plan && ws__floor_plan_decode(blob, arena, plan) ? plan : NULL;
    ws__arena_free(&scratch);
    WS_TRY(arena->failed ? WS_OUT_OF_MEMORY(error) : ws__store_check(store, error));
    if (map->model.floor_plan)
        return WS_OK;
    if (blob.size)
        return WS_FAIL(error, WS_DAMAGED, "%s: the floor plan of map \"%s\" is damaged; import %s again",
                       ws__store_path(store), id_of(map), map->stored->source->path);
    return WS_FAIL(error, WS_BAD_INPUT,
                   "%s: the rules count the visplanes of map \"%s\", which is no Doom map; remove "
                   "view.planeCount, which Doom maps bring themselves",
                   map->stored->source->path, id_of(map));
}

ws_status ws__setup_load_model(ws_store *store, ws_setup *setup, ws_map_setup *map, bool adds_names,
                               ws_error *error)
{
    const ws_stored_map *stored = map->stored;
    ws_model *model = &map->model;
    *model = (ws_model){.kernels = ws__chosen_kernels(),
                        .side = setup->settings.cell_side,
                        .has_floors = stored->extent.has_floors,
                        .tallest = stored->extent.tallest_override};
    WS_TRY(ws__rules_resolve(stored->source->defaults_json, setup->settings.rules_json, id_of(map),
                             &setup->arena, &model->rules, error));
    if (strcmp(model->rules.reader_settings, stored->reader_settings) != 0)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "%s: the rules change how map \"%s\" is read (%s); import that "
                       "source with these rules",
                       stored->source->path, id_of(map),
                       model->rules.fits_agent
                           ? "its reader settings, or the agent's height, stepUp or maxDrop"
                           : "its legend or reader settings");
    ws__scale_view(&model->rules.view, &stored->header.transform);
    WS_TRY(load_kit(store, &setup->arena, map, adds_names, error));
    if (model->rules.view.counts_visplanes)
        WS_TRY(load_floor_plan(store, &setup->arena, map, error));
    ws__hash_facets(model);
    load_probes(store, map);
    return ws__store_check(store, error);
}

typedef struct role_loader {
    ws_store *store;
    ws_setup *setup;
    const char *last_id; /* most places name the same map as the one before */
    ws_map_setup *last_map;
} role_loader;

static ws_status want_probe(role_loader *loader, ws_spot *spot, const ws_origin *origin, ws_probe probe,
                            ws_probe_ref *ref, ws_error *error)
{
    ws_setup *setup = loader->setup;
    if (!spot->map && setup->map_count != 1)
        return WS_FAIL(error, WS_BAD_INPUT, "%s:%llu: no map is named, and the world has %u; add \"map\"",
                       origin->file, (unsigned long long)origin->line, setup->map_count);
    if (!spot->map)
        spot->map = id_of(setup->maps);
    if (spot->map != loader->last_id)
        loader->last_map = ws__setup_map(setup, loader->last_id = spot->map);
    ws_map_setup *map = loader->last_map;
    ref->map = map ? (uint32_t)(map - setup->maps) : WS_NO_MAP;
    return !map || ws__probes_want(&map->model.probes, &probe, &ref->probe) ? WS_OK : WS_OUT_OF_MEMORY(error);
}

static ws_status add_marker_role(role_loader *loader, ws_marker *marker, ws_error *error)
{
    ws_marker_role role =
        ws__marker_role(marker, (ws_probe_ref){0}, number_key(loader->store, marker->grants, true));
    WS_TRY(want_probe(loader, &marker->spot, &marker->origin, ws__marker_probe(marker), &role.place, error));
    return WS_PUSH(&loader->setup->arena, &loader->setup->roles.markers, role) ? WS_OK
                                                                               : WS_OUT_OF_MEMORY(error);
}

static ws_status add_link_role(role_loader *loader, ws_link *link, ws_error *error)
{
    ws_link_role role = {.two_way = link->two_way, .key = number_key(loader->store, link->key, true)};
    WS_TRY(want_probe(loader, &link->from, &link->origin, ws__trigger_probe(link), &role.from, error));
    WS_TRY(want_probe(loader, &link->to, &link->origin, ws__landing_probe(link), &role.to, error));
    return WS_PUSH(&loader->setup->arena, &loader->setup->roles.links, role) ? WS_OK
                                                                             : WS_OUT_OF_MEMORY(error);
}

static ws_status load_models(ws_store *store, ws_setup *setup, bool adds_names, ws_error *error)
{
    WS_TRY(ws__setup_load_maps(store, setup, error));
    for (uint32_t i = 0; i < setup->map_count; i++)
        WS_TRY(ws__setup_load_model(store, setup, &setup->maps[i], adds_names, error));
    return ws__rules_severities(setup->settings.rules_json, &setup->stray_severities, error);
}

static bool has_probe(const ws_setup *setup, ws_probe_ref ref)
{
    return ref.map == WS_NO_MAP || ref.probe < setup->maps[ref.map].model.probes.all.count;
}

static bool is_whole(const ws_setup *setup)
{
    bool whole = true;
    for (uint32_t i = 0; i < setup->map_count; i++)
        whole &= setup->maps[i].has_basis;
    for (size_t i = 0; i < setup->roles.markers.count; i++)
        whole &= has_probe(setup, setup->roles.markers.items[i].place);
    for (size_t i = 0; i < setup->roles.links.count; i++)
        whole &= has_probe(setup, setup->roles.links.items[i].from) &&
                 has_probe(setup, setup->roles.links.items[i].to);
    return whole;
}

ws_status ws__setup_load(ws_store *store, ws_setup *setup, ws_error *error)
{
    WS_TRY(load_models(store, setup, false, error));
    bool unpacked = ws__store_has_cache(store) &&
                    ws__unpack_places(store, setup->map_count, &setup->arena, &setup->places, &setup->roles);
    WS_TRY(ws__store_check(store, error));
    if (!unpacked || !is_whole(setup))
        return WS_FAIL(error, WS_DAMAGED,
                       "%s: its cache is damaged or of another version; run `worldscan scan --full`",
                       ws__store_path(store));
    for (uint32_t i = 0; i < setup->map_count; i++)
        if (!ws__probes_index(&setup->maps[i].model.probes, setup->settings.cell_side))
            return WS_OUT_OF_MEMORY(error);
    return WS_OK;
}

typedef struct spot_survey {
    const ws_setup *setup;
    ws_error *error;
} spot_survey;

/* A tile's floor is rounded, and on a slope may lie over a point of that slope: so a height gains a step. */
static ws_status locate_spot(void *context, const ws_origin *origin, ws_spot *spot)
{
    const spot_survey *survey = context;
    const ws_setup *setup = survey->setup;
    const ws_map_setup *map = spot->map               ? ws__setup_map(setup, spot->map)
                              : setup->map_count == 1 ? setup->maps
                                                      : NULL;
    if (ws_from_source(map ? &map->stored->header.transform : &WS_IDENTITY, spot->given->values,
                       spot->given->count, &spot->at, survey->error) != WS_OK) {
        ws__error_prefix(survey->error, "%s:%llu", ws__or_empty(origin->file),
                         (unsigned long long)origin->line);
        return WS_BAD_INPUT;
    }
    int64_t step = map ? map->model.rules.agent.step_up : 0;
    spot->has_z = spot->given->count == 3;
    spot->at.z = spot->has_z ? (int32_t)WS_MIN(spot->at.z + step, INT32_MAX) : 0;
    return WS_OK;
}

ws_status ws__setup_revise(ws_store *store, ws_setup *setup, ws_error *error)
{
    WS_TRY(load_models(store, setup, true, error));
    WS_TRY(ws__store_locate_places(store, &(ws_spot_locator){locate_spot, &(spot_survey){setup, error}},
                                   &setup->arena));
    ws_places *places = &setup->places;
    ws__store_places(store, &setup->arena, places);
    WS_TRY(ws__store_check(store, error));
    role_loader loader = {.store = store, .setup = setup};
    WS_PREPARE(&setup->arena, &setup->roles.markers, places->markers.count);
    WS_PREPARE(&setup->arena, &setup->roles.links, places->links.count);
    for (size_t i = 0; i < places->markers.count; i++)
        WS_TRY(add_marker_role(&loader, &places->markers.items[i], error));
    for (size_t i = 0; i < places->links.count; i++)
        WS_TRY(add_link_role(&loader, &places->links.items[i], error));
    for (uint32_t i = 0; i < setup->map_count; i++) {
        ws_probes *probes = &setup->maps[i].model.probes;
        if (!ws__probes_drop_unwanted(probes) || !ws__probes_index(probes, setup->settings.cell_side))
            return WS_OUT_OF_MEMORY(error);
    }
    return ws__store_check(store, error);
}

void ws__setup_fail_cell(ws_store *store, const ws_map_setup *map, const ws_cell *cell)
{
    ws__store_fail(store, WS_DAMAGED, "cell (%d, %d) of map \"%s\" is damaged; import %s again", cell->x,
                   cell->y, map->stored->header.id, map->stored->source->path);
}

uint64_t ws__setup_cell_count(const ws_setup *setup)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < setup->map_count; i++)
        count += setup->maps[i].stored->extent.cell_count;
    return count;
}

void ws__setup_free(ws_setup *setup)
{
    for (uint32_t i = 0; i < setup->map_count; i++)
        ws__probes_free(&setup->maps[i].model.probes);
    ws__arena_free(&setup->arena);
    *setup = (ws_setup){0};
}
