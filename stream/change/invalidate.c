/*
 * Works out which summaries a change has made stale, by comparing a map's model with its basis: the settings,
 * modules and probes that its summaries were made with.
 */
#include "metrics/sight/sight.h"
#include "store/cell_codec.h"
#include "store/tree.h"
#include "stream/change/change.h"
#include "stream/change/changed_boxes.h"

enum {
    MOST_REMEMBERED = 1 << 16
};

typedef enum ancestor_mark {
    FLAGGED = 1,
    RETIRED = FLAGGED | 2
} ancestor_mark;

typedef struct invalidation {
    ws_store *store;
    const ws_map_setup *map;
    bool has_summaries, changed_cells;
    uint32_t halo;             /* tiles: the greater of what it was and what it is */
    uint32_t stale_everywhere; /* facets */
    ws_table done;             /* a cell to the facets already marked; a higher node to its ancestor_mark */
    ws_table changed_modules;
    ws_key changed;                        /* the cell whose halo is being visited */
    ws_box shadow;                         /* all that its change may hide or reveal */
    ws_boxes seen_changes, loaded_changes; /* to what views see, and to what must be loaded */
    ws_cell_codec codec;
    ws_arena arena, scratch;
} invalidation;

/* Returns those of `flags` that the key did not have yet. */
static uint32_t note(invalidation *work, ws_table *table, uint64_t key, uint32_t flags)
{
    uint64_t *had = ws__table_entry(table, key);
    if (!had) {
        ws__store_out_of_memory(work->store);
        return 0;
    }
    uint32_t fresh = flags & ~(uint32_t)*had;
    *had |= flags;
    return fresh;
}

/* A flagged node keeps its summary, and the way down skips it if that comes out the same. */
static void mark_ancestors(invalidation *work, ws_key cell, ancestor_mark mark)
{
    if (work->done.count > MOST_REMEMBERED) /* marking twice does no harm */
        ws__table_free(&work->done);
    for (uint32_t level = 1; level <= WS_TOP_LEVEL; level++) {
        ws_key node = ws__key_ancestor(cell, level);
        if (!note(work, &work->done, node, mark))
            return;
        if (mark == RETIRED)
            ws__store_retire_node(work->store, work->map->stored->id, node);
        else
            ws__store_flag_node(work->store, work->map->stored->id, node, WS_ALL_FACETS);
    }
}

static void mark_cell(invalidation *work, ws_key cell, uint32_t facets)
{
    facets &= ~work->stale_everywhere;
    if (cell && facets && note(work, &work->done, cell, facets) &&
        ws__store_flag_node(work->store, work->map->stored->id, cell, facets))
        mark_ancestors(work, cell, FLAGGED);
}

static bool mark_reach(void *context, ws_key cell)
{
    mark_cell(context, cell, WS_FACET_REACH);
    return true;
}

static void mark_probed_box(invalidation *work, ws_box box)
{
    uint32_t side = work->map->model.side;
    ws_key first = ws__cell_key(ws_cell_of(box.x0, side), ws_cell_of(box.y0, side));
    if (first == ws__cell_key(ws_cell_of(box.x1, side), ws_cell_of(box.y1, side)))
        mark_reach(work, first);
    else
        ws__store_visit_cells(work->store, work->map->stored->id, box, side, mark_reach, work);
}

static bool mark_shadowed(void *context, int32_t dx, int32_t dy)
{
    invalidation *work = context;
    int32_t x, y;
    ws__key_corner(work->changed, &x, &y);
    ws_key cell = ws__cell_key((int64_t)x - dx, (int64_t)y - dy);
    if (cell && ws__boxes_meet(ws__key_box(cell, work->map->model.side), work->shadow))
        mark_cell(work, cell, WS_FACET_SIGHT);
    return true;
}

/* The cells next to an entrance read its tile, to see whether it is a doorway. */
static void mark_doorways(invalidation *work, ws_key cell)
{
    const ws_model *model = &work->map->model;
    ws_numbers numbers;
    ws__arena_reset(&work->scratch);
    if (!ws__probes_in_cell(&model->probes, cell, model->side, &work->scratch, &numbers))
        ws__store_out_of_memory(work->store);
    for (size_t i = 0; i < numbers.count; i++) {
        const ws_probe *probe = &model->probes.all.items[numbers.items[i]];
        if (probe->kind == WS_PROBE_ENTRANCE &&
            ws__box_holds(ws__key_box(cell, model->side), probe->at.x, probe->at.y))
            mark_probed_box(work, probe->box);
    }
}

/* Whether the facet has a budget, and is not all stale already. */
static bool tracks(const invalidation *work, uint32_t facet)
{
    return ws__budget_facets(&work->map->model) & facet & ~work->stale_everywhere;
}

static void note_box(invalidation *work, ws_boxes *boxes, ws_box box)
{
    if (!ws__add_changed_box(boxes, box, &work->arena))
        ws__store_out_of_memory(work->store);
}

/* Marks what depends on the `facets` of a cell's `tiles`. The budgets reach far, so they wait for all
 * changes.
 */
static void mark_dependants(invalidation *work, ws_key cell, ws_box tiles, uint32_t facets)
{
    if (tracks(work, facets & WS_FACET_VIEW))
        note_box(work, &work->seen_changes, tiles);
    if (tracks(work, facets & WS_FACET_STREAMING))
        note_box(work, &work->loaded_changes, ws__key_box(cell, work->map->model.side));
    mark_cell(work, cell, facets & ~(uint32_t)WS_BUDGET_FACETS);
    if (facets & WS_FACET_REACH)
        mark_doorways(work, cell);
    int64_t halo = work->halo;
    work->changed = cell;
    work->shadow = ws__box_clamped(tiles.x0 - halo, tiles.y0 - halo, tiles.x1 + halo, tiles.y1 + halo);
    if (facets & WS_FACET_SIGHT & ~work->stale_everywhere)
        ws__visit_halo(&work->map->model.rules.camera, work->halo, work->map->model.side, mark_shadowed,
                       work);
}

static void mark_changed_cell(void *context, const ws_cell_change *change)
{
    invalidation *work = context;
    ws_key cell = change->cell;
    work->changed_cells = true;
    if (!work->has_summaries)
        return;
    bool keeps_samples = tracks(work, WS_FACET_VIEW);
    ws__arena_reset(&work->scratch);
    ws_box tiles = keeps_samples || change->former.size
                       ? ws__box_of_change(work->store, work->map, change, &work->codec, &work->scratch)
                       : ws__key_box(cell, work->map->model.side);
    if (!keeps_samples || change->came_or_went)
        ws__store_retire_node(work->store, work->map->stored->id, cell);
    mark_ancestors(work, cell, RETIRED);
    mark_dependants(work, cell, tiles, WS_ALL_FACETS);
    for (uint32_t direction = 0; change->came_or_went && direction < WS_DIRECTIONS; direction++)
        mark_cell(work, ws__key_neighbour(cell, direction), WS_FACET_REACH);
}

static void mark_if_module_changed(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)hash;
    invalidation *work = context;
    ws_cell cell = {.side = work->map->model.side};
    ws__arena_reset(&work->scratch);
    bool readable = ws__cell_decode_palette(blob, &work->scratch, &cell);
    uint32_t facets = readable ? 0 : WS_ALL_FACETS; /* the scan will then name the damage */
    for (uint32_t i = 0; readable && i < cell.piece_count; i++)
        facets |= cell.pieces[i].module
                      ? (uint32_t)ws__table_get(&work->changed_modules, cell.pieces[i].module)
                      : 0;
    if (facets)
        mark_dependants(work, key, ws__key_box(key, cell.side), facets);
}

static uint64_t reach_traits(const ws_traits *traits)
{
    return (uint64_t)traits->key << 10 | (uint64_t)traits->enter_from << 6 | (uint64_t)traits->exit_to << 2 |
           (uint64_t)traits->fenced << 1 | traits->walkable;
}

static uint64_t sight_traits(const ws_traits *traits)
{
    return (uint64_t)traits->block_height << 1 | traits->walkable;
}

static uint64_t view_traits(const ws_model *model, const ws_kit_entry *entry)
{
    const ws_traits *traits = &entry->traits;
    uint64_t shape = (uint64_t)traits->block_height << 2 | (uint64_t)traits->door << 1 | traits->sky;
    return model->rules.view.max_cost ? ws__hash_number(shape, entry->cost) : shape;
}

static void put_settings(const ws_model *model, ws_writer *writer)
{
    for (uint32_t i = 0; i < WS_FACET_COUNT; i++)
        ws__put_word(writer, model->facet_hashes[i]);
    ws__put(writer, ws__halo_tiles(model));
    uint32_t budgets = ws__budget_facets(model);
    ws__put(writer, budgets);
    ws__put(writer, model->kit.count);
    for (size_t i = 0; i < model->kit.count; i++) {
        ws__put(writer, model->kit.items[i].module);
        ws__put(writer, reach_traits(&model->kit.items[i].traits));
        ws__put(writer, sight_traits(&model->kit.items[i].traits));
        if (budgets & WS_FACET_VIEW)
            ws__put(writer, view_traits(model, &model->kit.items[i]));
        if (budgets & WS_FACET_STREAMING)
            ws__put(writer, model->kit.items[i].memory);
    }
    ws__put_checksum(writer);
}

/* Reads one module of a basis that had the facets `budgets`. */
static void compare_module(invalidation *work, ws_reader *old, uint32_t budgets)
{
    const ws_model *model = &work->map->model;
    ws_name module = ws__get_below(old, UINT32_MAX);
    uint64_t reach = ws__get(old), sight = ws__get(old);
    uint64_t view = budgets & WS_FACET_VIEW ? ws__get(old) : 0;
    uint64_t memory = budgets & WS_FACET_STREAMING ? ws__get(old) : 0;
    const ws_kit_entry *now = ws__kit_entry(&model->kit, module);
    if (!now)
        return;
    bool sees = model->rules.camera.rule != WS_CAMERA_OFF;
    uint32_t facets = (reach != reach_traits(&now->traits) ? WS_FACET_REACH : 0U) |
                      (sees && sight != sight_traits(&now->traits) ? WS_FACET_SIGHT : 0U) |
                      (tracks(work, WS_FACET_VIEW) && view != view_traits(model, now) ? WS_FACET_VIEW : 0U) |
                      (tracks(work, WS_FACET_STREAMING) && memory != now->memory ? WS_FACET_STREAMING : 0U);
    if (facets)
        note(work, &work->changed_modules, module, facets);
}

static void compare_settings(invalidation *work, ws_blob old_settings)
{
    const ws_model *model = &work->map->model;
    uint64_t checksum;
    ws_reader old = ws__checked_reader(old_settings, &checksum);
    for (uint32_t i = 0; i < WS_FACET_COUNT; i++)
        if (ws__get_word(&old) != model->facet_hashes[i])
            work->stale_everywhere |= 1U << i;
    uint32_t old_halo = ws__get_below(&old, WS_MAX_CAMERA_RANGE + 1);
    work->halo = WS_MAX(old_halo, ws__halo_tiles(model));
    uint32_t old_budgets = ws__get_below(&old, WS_ALL_FACETS + 1);
    for (uint32_t count = ws__get_count(&old); count > 0; count--)
        compare_module(work, &old, old_budgets);
    if (old.failed || !work->map->has_basis)
        work->stale_everywhere = WS_ALL_FACETS;
}

static void mark_rule_changes(invalidation *work)
{
    ws_map_id id = work->map->stored->id;
    ws_stored_basis basis;
    ws__store_basis(work->store, id, &work->scratch, &basis);
    compare_settings(work, basis.settings);
    if (work->stale_everywhere)
        ws__store_flag_all_nodes(work->store, id, work->stale_everywhere);
    if (work->changed_modules.count)
        ws__store_use_all_cells(work->store, id, mark_if_module_changed, work);
    const ws_probes *probes = &work->map->model.probes;
    for (size_t i = 0; !(work->stale_everywhere & WS_FACET_REACH) && i < probes->changed.count; i++)
        mark_probed_box(work, probes->changed.items[i]);
}

static void mark_seen(void *context, ws_key cell)
{
    mark_cell(context, cell, WS_SOME_VIEWS);
}

static void mark_loaded(void *context, ws_key cell)
{
    mark_cell(context, cell, WS_FACET_STREAMING);
}

static void mark_budgets(invalidation *work)
{
    const ws_rules *rules = &work->map->model.rules;
    ws__visit_cells_near(
        &(ws_vicinity){work->store, work->map, rules->view.range, rules->view.stride, mark_seen, work},
        &work->seen_changes);
    ws__visit_cells_near(&(ws_vicinity){work->store, work->map, rules->streaming.range, 1, mark_loaded, work},
                         &work->loaded_changes);
    ws__keep_changed_boxes(work->store, work->map, &work->seen_changes, &work->arena);
}

static void save_basis(ws_store *store, const ws_map_setup *map)
{
    ws_writer settings = {0}, probes = {0};
    put_settings(&map->model, &settings);
    ws__probes_encode(&map->model.probes, &probes);
    if (settings.failed || probes.failed)
        ws__store_out_of_memory(store);
    ws__store_put_basis(store, map->stored->id,
                        &(ws_stored_basis){ws__written(&settings), ws__written(&probes)});
    ws__writer_free(&settings);
    ws__writer_free(&probes);
}

bool ws__invalidate_map(ws_store *store, const ws_map_setup *map)
{
    invalidation work = {store, map, .has_summaries = ws__store_has_nodes(store, map->stored->id)};
    if (work.has_summaries)
        mark_rule_changes(&work);
    ws__store_visit_changes(store, map->stored->id, mark_changed_cell, &work);
    save_basis(store, map);
    mark_budgets(&work);
    ws__cell_codec_free(&work.codec);
    ws__arena_free(&work.arena);
    ws__table_free(&work.done);
    ws__table_free(&work.changed_modules);
    ws__arena_free(&work.scratch);
    return work.changed_cells || work.stale_everywhere; /* a new transform or floor plan changes no cell */
}
