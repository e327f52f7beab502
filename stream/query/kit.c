/* Lists modules: those of one map, and the kit report. */
#include "stream/snapshot/snapshot.h"

#include <string.h>

typedef struct kit_row {
    ws_module_use use;
    ws_name name;
    ws_snapshot_entry *map; /* one that uses it */
} kit_row;

typedef struct kit_list {
    ws_snapshot *snapshot;
    ws_arena arena, scratch;
    WS_LIST(kit_row) rows;
    ws_table row_of;      /* the hash of a module's id, to its row + 1 */
    ws_table series_seen; /* the hash of a prefix, to how many of its modules have rows */
} kit_list;

/* NULL if memory runs out. */
static kit_row *row_for(kit_list *kit, const char *id)
{
    for (uint64_t hash = ws__hash_text(0, id) | 1;; hash += 2) {
        uint64_t *row = ws__table_entry(&kit->row_of, hash);
        if (row && *row == 0) {
            const char *copy = ws__arena_text(&kit->arena, id);
            if (copy && WS_PUSH(&kit->arena, &kit->rows, (kit_row){.use.module = copy}))
                *row = kit->rows.count;
        }
        if (!row || *row == 0) {
            ws__store_out_of_memory(kit->snapshot->world->store);
            return NULL;
        }
        if (strcmp(kit->rows.items[*row - 1].use.module, id) == 0)
            return &kit->rows.items[*row - 1];
    }
}

static bool read_node(kit_list *kit, const ws_snapshot_entry *map, ws_key key, ws_summary *summary)
{
    ws_published node;
    return key && ws__published(kit->snapshot, map, key, &kit->scratch, &node) &&
           ws__worker_summary(&kit->snapshot->worker, map->setup, key, node.summary, WS_SECTIONS_DOWN,
                              &kit->scratch, summary);
}

static void add_used(kit_list *kit, ws_snapshot_entry *map)
{
    ws_summary root;
    ws__arena_reset(&kit->scratch);
    if (!read_node(kit, map, map->result.root, &root))
        return;
    for (size_t i = 0; i < root.uses.count; i++) {
        const ws_use *use = &root.uses.items[i];
        kit_row *row =
            row_for(kit, ws__store_name_text(kit->snapshot->world->store, use->module, &kit->scratch));
        if (!row)
            return;
        row->use.placements += use->placements;
        row->use.map_count++;
        row->name = use->module;
        row->map = map;
    }
}

static void weigh(kit_row *row, const ws_rules *rules)
{
    const ws_module *module = row ? ws__rules_module(rules, row->use.module) : NULL;
    if (!module)
        return;
    ws_heft heft = ws__rules_heft(rules, module, row->use.module);
    row->use.cost = WS_MAX(row->use.cost, heft.cost);
    row->use.memory = WS_MAX(row->use.memory, heft.memory);
}

static void add_series(kit_list *kit, const ws_rules *rules, const ws_module_series *series)
{
    uint64_t *seen = ws__table_entry(&kit->series_seen, ws__hash_text(0, series->prefix) | 1);
    for (; seen && *seen < series->count; ++*seen) {
        ws__arena_reset(&kit->scratch);
        const char *id = ws__arena_format(&kit->scratch, "%s%llu", series->prefix, (unsigned long long)*seen);
        kit_row *row = id ? row_for(kit, id) : NULL;
        if (!row)
            break;
        weigh(row, rules);
    }
    if (!seen || kit->scratch.failed)
        ws__store_out_of_memory(kit->snapshot->world->store);
}

static ws_status add_defined(kit_list *kit, ws_snapshot_entry *map, ws_error *error)
{
    WS_TRY(ws__snapshot_model(kit->snapshot, map, error));
    const ws_rules *rules = &map->setup->model.rules;
    for (size_t i = 0; i < rules->modules.count; i++)
        weigh(row_for(kit, rules->modules.items[i].id), rules);
    for (size_t i = 0; i < rules->series.count; i++)
        add_series(kit, rules, &rules->series.items[i]);
    for (size_t i = 0; rules->weights.count && i < kit->rows.count; i++)
        if (kit->rows.items[i].map == map)
            weigh(&kit->rows.items[i], rules);
    return WS_OK;
}

static bool uses(const ws_summary *summary, ws_name module)
{
    for (size_t i = 0; i < summary->uses.count; i++)
        if (summary->uses.items[i].module == module)
            return true;
    return false;
}

/* A cell that has the module, or 0. */
static ws_key find_cell(kit_list *kit, const kit_row *row, ws_key key)
{
    ws_summary node;
    if (!read_node(kit, row->map, key, &node) || !uses(&node, row->name))
        return 0;
    ws_key cell = ws__key_level(key) == 0 ? key : 0;
    for (uint32_t i = 0; !cell && i < node.plan.child_count; i++)
        cell = find_cell(kit, row, node.plan.children[i].key);
    return cell;
}

static void locate(kit_list *kit, kit_row *row)
{
    ws__arena_reset(&kit->scratch);
    ws_key key = find_cell(kit, row, row->map->result.root);
    ws_surroundings surroundings;
    const ws_recent_cell *found =
        key ? ws__worker_take_cell(&kit->snapshot->worker, row->map->setup, key, &surroundings) : NULL;
    if (!found)
        return;
    const ws_cell *cell = &found->cell;
    bool *chosen = WS_NEW(&kit->scratch, bool, cell->piece_count);
    ws_row tiles[WS_ROW_BITS];
    for (uint32_t i = 0; chosen && i < cell->piece_count; i++)
        chosen[i] = cell->pieces[i].module == row->name && ws__piece_has_surface(&cell->pieces[i]);
    if (chosen)
        ws__select_surfaces(&row->map->setup->model, cell, chosen, 0, cell->side, tiles);
    for (uint32_t y = 0; chosen && !row->use.map && y < cell->side; y++) {
        uint32_t x = ws__row_next(&tiles[y], 0);
        for (ws_storey storey = {0};
             x < cell->side && !row->use.map && ws__next_storey(cell, x, y, &storey);) {
            if (!chosen[storey.piece])
                continue;
            ws_point corner = ws__key_point(key, cell->side);
            row->use.map = row->map->result.figures.id;
            row->use.at = (ws_point){corner.x + (int32_t)x, corner.y + (int32_t)y, storey.floor};
        }
    }
}

static int by_id(const void *a, const void *b)
{
    return strcmp(((const kit_row *)a)->use.module, ((const kit_row *)b)->use.module);
}

static int most_used_first(const void *left, const void *right)
{
    const kit_row *a = left, *b = right;
    return a->use.placements != b->use.placements ? WS_COMPARE(b->use.placements, a->use.placements)
                                                  : by_id(a, b);
}

static ws_status hand_out(kit_list *kit, ws_status status, ws_module_visitor visit, void *context,
                          ws_error *error)
{
    for (size_t i = 0; status == WS_OK && i < kit->rows.count && ws__worker_is_sound(&kit->snapshot->worker);
         i++)
        if (!visit(context, &kit->rows.items[i].use))
            break;
    ws__table_free(&kit->row_of);
    ws__table_free(&kit->series_seen);
    ws__arena_free(&kit->arena);
    ws__arena_free(&kit->scratch);
    return ws__snapshot_leave(kit->snapshot, status, error);
}

ws_status ws_snapshot_modules(ws_snapshot *snapshot, const ws_map *map, ws_module_visitor visit,
                              void *context, ws_error *error)
{
    WS_TRY(ws__snapshot_enter(snapshot, error));
    kit_list kit = {.snapshot = snapshot};
    add_used(&kit, ws__entry_of(snapshot, map));
    WS_SORT(&kit.rows, by_id);
    return hand_out(&kit, WS_OK, visit, context, error);
}

ws_status ws_snapshot_kit(ws_snapshot *snapshot, const ws_map *map, ws_module_visitor visit, void *context,
                          ws_error *error)
{
    WS_TRY(ws__snapshot_enter(snapshot, error));
    kit_list kit = {.snapshot = snapshot};
    ws_status status = WS_OK;
    snapshot->detail = NULL;
    for (uint32_t i = 0; status == WS_OK && i < snapshot->setup.map_count; i++) {
        if (map && ws__entry_of(snapshot, map) != &snapshot->maps[i])
            continue;
        add_used(&kit, &snapshot->maps[i]);
        status = add_defined(&kit, &snapshot->maps[i], error);
    }
    for (size_t i = 0; status == WS_OK && i < kit.rows.count; i++)
        if (kit.rows.items[i].use.placements == 1)
            locate(&kit, &kit.rows.items[i]);
    WS_SORT(&kit.rows, most_used_first);
    return hand_out(&kit, status, visit, context, error);
}
