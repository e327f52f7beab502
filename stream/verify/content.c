/* Inspecting what only an import can bring back: cells, the tiles under edits, rules, markers and links. */
#include "store/blocks.h"
#include "stream/change/change.h"
#include "stream/paths.h"
#include "stream/place_pack.h"
#include "stream/verify/inspection.h"

#include <inttypes.h>

/* `hash` is NULL if none is kept. */
static bool is_sound_cell(ws_inspection *inspection, ws_blob blob, const uint64_t *hash)
{
    if (!inspection->decodes)
        return ws__is_intact(blob);
    ws_worker *worker = &inspection->worker;
    ws_cell cell = {.side = inspection->map->model.side};
    uint64_t found = 0;
    ws__arena_reset(&worker->scratch);
    bool decoded = ws__cell_decode(&worker->codec, blob, &worker->scratch, &cell);
    if (worker->scratch.failed || (decoded && hash && !ws__cell_flatten(&worker->codec, &cell, &found)))
        ws__store_out_of_memory(worker->store);
    return decoded && (!hash || found == *hash);
}

/* Valid until the next cell is looked at. */
static const char *remedy(ws_inspection *inspection)
{
    ws_arena *arena = &inspection->worker.scratch;
    const char *source = inspection->map->stored->source->path;
    ws__arena_reset(arena);
    const char *words = ws__is_generated_path(source)
                            ? "generate the map again"
                            : ws__arena_format(arena, "import %s again",
                                               ws__path_from_here(inspection->world->folder, source, arena));
    return words ? words : "import its source again";
}

static void found_in_cell(ws_inspection *inspection, const char *part, const char *what, ws_key key)
{
    int32_t x, y;
    ws__key_corner(key | 1, &x, &y);
    ws__found_lasting(inspection, part, key | 1, "%s (%d, %d) of map \"%s\" is damaged; %s", what, x, y,
                      inspection->map->stored->header.id, remedy(inspection));
}

static void inspect_cell(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    ws_inspection *inspection = context;
    if (!ws__inspection_goes_on(inspection))
        return;
    if (!is_sound_cell(inspection, blob, &hash))
        found_in_cell(inspection, "cell", "cell", key);
    uint64_t side = inspection->map->model.side, done = ++inspection->totals.cells;
    if (inspection->decodes)
        ws__progress(&inspection->world->observer, "verify", done * side * side,
                     inspection->cells_total * side * side, &inspection->failure);
}

static void inspect_original(void *context, ws_key key, ws_blob tiles)
{
    if (ws__inspection_goes_on(context) && !is_sound_cell(context, tiles, NULL))
        found_in_cell(context, "original", "what an edit replaced in cell", key);
}

void ws__inspect_cells(ws_inspection *inspection)
{
    ws_store *store = inspection->world->store;
    const ws_stored_map *map = inspection->map->stored;
    uint64_t before = inspection->totals.cells;
    ws__store_use_all_cells(store, map->id, inspect_cell, inspection);
    uint64_t count = inspection->totals.cells - before;
    if (count != map->extent.cell_count)
        ws__found_lasting(inspection, "map", 0, "map \"%s\" has %" PRIu64 " cells instead of %" PRIu64 "; %s",
                          map->header.id, count, map->extent.cell_count, remedy(inspection));
    else if (!inspection->skips_cache && inspection->state.inputs_hash &&
             !ws__store_blocks_are_sound(store, map->id))
        ws__found_recomputable(inspection, "summary", 0, "the index of cells");
    ws__store_use_originals(store, map->id, inspect_original, inspection);
}

/* Whether the hash that the last change recorded comes out again. */
static bool has_same_inputs(ws_inspection *inspection, const ws_setup *setup, ws_blob stored_pack)
{
    bool has_probes = true; /* without their numbers, the markers and links pack differently */
    for (uint32_t i = 0; i < setup->map_count; i++)
        has_probes &= setup->maps[i].has_basis;
    ws_writer *writer = &inspection->worker.writer;
    ws__writer_clear(writer);
    ws__pack_places(&setup->places, &setup->roles, writer);
    if (writer->failed)
        ws__store_out_of_memory(inspection->worker.store);
    if (!has_probes && !ws__is_intact(stored_pack))
        return true;
    ws_blob pack = has_probes ? ws__written(writer) : stored_pack;
    return ws__hash_inputs(setup, ws__hash(0, pack.bytes, pack.size)) == inspection->state.inputs_hash;
}

void ws__inspect_inputs(ws_inspection *inspection)
{
    ws_store *store = inspection->world->store;
    if (!ws__store_has_cache(store) || inspection->state.inputs_hash == 0)
        return;
    ws_setup setup = {0};
    ws_blob pack = ws__store_place_pack(store, &setup.arena);
    ws_status status = ws__setup_revise(store, &setup, NULL);
    if (status == WS_NO_MEMORY)
        ws__store_out_of_memory(store);
    if (ws__store_check(store, NULL) == WS_BAD_INPUT) /* a reader cannot add the name of a garbled key */
        ws__store_forget_failure(store);
    if (status != WS_OK || !has_same_inputs(inspection, &setup, pack) ||
        !ws__store_is_sealed(store, WS_SEAL_MAPS))
        ws__found_lasting(
            inspection, "rules", 0,
            "the stored rules, markers, links or list of maps are damaged; import all the world's "
            "sources again, with --rules if it has any");
    if (!inspection->skips_cache && !ws__is_intact(pack))
        ws__found_recomputable(inspection, "summary", 0, "the index of markers and links");
    ws__setup_free(&setup);
}
