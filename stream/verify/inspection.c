#include "stream/verify/inspection.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool ws__inspection_goes_on(const ws_inspection *inspection)
{
    return !inspection->stopped && inspection->failure.status == WS_OK &&
           ws__worker_is_sound(&inspection->worker);
}

static void record(ws_inspection *inspection, ws_damage *damage, ws_key key)
{
    damage->map = inspection->map ? inspection->map->stored->header.id : NULL;
    damage->has_cell = key & 1;
    if (damage->has_cell)
        ws__key_corner(key, &damage->cell[0], &damage->cell[1]);
    if (damage->recomputable ? inspection->totals.damaged == 0 : inspection->lasting++ == 0)
        ws__error_set(&inspection->worst, WS_DAMAGED, "%s", damage->message);
    inspection->totals.damaged++;
    if (inspection->visit)
        inspection->stopped = !inspection->visit(inspection->context, damage);
}

void ws__found_lasting(ws_inspection *inspection, const char *part, ws_key key, const char *format, ...)
{
    if (!ws__inspection_goes_on(inspection)) /* a failed store finds nothing, which is no damage */
        return;
    char message[sizeof inspection->worst.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    record(inspection, &(ws_damage){.part = part, .message = message}, key);
}

void ws__found_recomputable(ws_inspection *inspection, const char *part, ws_key key, const char *what)
{
    if (!ws__inspection_goes_on(inspection))
        return;
    char place[80] = "", message[sizeof inspection->worst.message];
    if (key) {
        int32_t x, y;
        ws__key_corner(key, &x, &y);
        snprintf(place, sizeof place, key & 1 ? " of cell (%d, %d)" : " of the block of cells from (%d, %d)",
                 x, y);
    }
    if (inspection->map)
        snprintf(message, sizeof message, "%s%s of map \"%s\" is damaged; a scan works it out again", what,
                 place, inspection->map->stored->header.id);
    else
        snprintf(message, sizeof message, "%s is damaged; a scan works it out again", what);
    record(inspection, &(ws_damage){.part = part, .recomputable = true, .message = message}, key);
}

static void found_in_file(void *context, const char *complaint)
{
    ws__found_lasting(context, "file", 0,
                      "the file is damaged (%s); restore a copy, or import into a new world", complaint);
}

static void inspect_maps(ws_inspection *inspection)
{
    ws_store *store = inspection->world->store;
    if (ws__setup_load_maps(store, &inspection->setup, &inspection->failure) != WS_OK)
        return;
    inspection->state = ws__store_state(store);
    inspection->cells_total = ws__setup_cell_count(&inspection->setup);
    inspection->skips_cache |= !ws__store_has_cache(store);
    if (ws__store_has_cache(store) && !ws__store_is_sealed(store, WS_SEAL_TABLES))
        found_in_file(inspection, "a table's definition has changed");
    ws__inspect_inputs(inspection);
    for (uint32_t i = 0; ws__inspection_goes_on(inspection) && i < inspection->setup.map_count; i++) {
        inspection->setup.maps[i].model.side = inspection->setup.settings.cell_side;
        inspection->map = &inspection->setup.maps[i];
        ws__inspect_cells(inspection);
        if (!inspection->skips_cache)
            ws__inspect_tree(inspection);
    }
    inspection->map = NULL;
    if (!inspection->skips_cache && !inspection->state.stale && !ws__store_is_sealed(store, WS_SEAL_TOTALS))
        ws__found_recomputable(inspection, "result", 0, "the list of totals and of marker and link findings");
}

ws_status ws__inspect(ws_inspection *inspection, ws_error *error)
{
    ws_store *store = inspection->worker.store = inspection->world->store;
    ws__store_check_pages(store, found_in_file, inspection);
    if (!ws__store_is_blank(store))
        inspect_maps(inspection);
    ws_error *failure = &inspection->failure;
    ws__store_check(store, failure);
    if (failure->status == WS_DAMAGED && !inspection->stopped)
        record(inspection, &(ws_damage){.part = "file", .message = ws__store_cause(store)}, 0);
    ws__worker_free(&inspection->worker);
    ws__setup_free(&inspection->setup);
    if (failure->status == WS_OK || failure->status == WS_DAMAGED)
        return WS_OK;
    return WS_FAIL(error, failure->status, "%s", failure->message);
}

ws_status ws__inspection_verdict(const ws_inspection *inspection, ws_error *error)
{
    const char *path = ws__store_path(inspection->world->store);
    uint64_t count = inspection->totals.damaged;
    if (count > 1)
        return WS_FAIL(error, WS_DAMAGED, "%s: %s (`worldscan verify` lists all %" PRIu64 " damaged parts)",
                       path, inspection->worst.message, count);
    return count ? WS_FAIL(error, WS_DAMAGED, "%s: %s", path, inspection->worst.message) : WS_OK;
}
