#include "stream/verify/verify.h"

#include "stream/change/change.h"
#include "stream/verify/inspection.h"

/* Up to here, checking a whole world takes some hundredths of a second. */
enum {
    SMALL_WORLD_BYTES = 16 << 20,
    SMALL_WORLD_CELLS = 4096
};

static ws_status inspect_one_state(ws_inspection *inspection, ws_error *error)
{
    ws__store_begin_read(inspection->world->store);
    ws_status status = ws__inspect(inspection, error);
    ws__store_rollback(inspection->world->store);
    return status;
}

static ws_status note_damage(void *context, ws_error *error)
{
    ws_store *store = context;
    if (!ws__store_has_cache(store) || ws__store_has_noted_damage(store))
        return ws__store_check(store, error);
    ws__store_share(store);
    ws__store_begin_write(store);
    ws__store_note_damage(store);
    return ws__store_commit(store, error);
}

ws_status ws_verify(ws_world *world, ws_damage_visitor visit, void *context, ws_verification *totals,
                    ws_error *error)
{
    ws_verification given = WS_VERIFICATION_INIT;
    WS_TRY(WS_TAKE(ws_verification, &given, totals, error));
    if (world->has_snapshot)
        return WS_FAIL(error, WS_BAD_INPUT, "the world has an open snapshot; close that before verifying it");
    ws_inspection inspection = {world, .decodes = true, .visit = visit, .context = context};
    ws_status status = inspect_one_state(&inspection, error);
    ws__give_struct(totals, &inspection.totals, sizeof inspection.totals);
    WS_TRY(status);
    ws_error unnoted;
    if (inspection.totals.damaged && world->writable &&
        ws__world_write(world, note_damage, world->store, &unnoted) != WS_OK && unnoted.status != WS_DAMAGED)
        ws__warn(&world->observer, "the damage could not be noted for the next scan: %s", unnoted.message);
    return ws__inspection_verdict(&inspection, error);
}

static ws_status start_afresh(ws_world *world, ws_error *error)
{
    ws__warn(&world->observer, "%s: was found damaged, so all its results are worked out again",
             ws__store_path(world->store));
    ws__change_begin(world);
    ws__store_reset_cache(world->store);
    ws_setup setup = {0};
    ws_status status = ws__change_commit(world, &setup, error);
    ws__setup_free(&setup);
    return status;
}

ws_status ws__verify_inputs(ws_world *world, bool *sound, ws_error *error)
{
    ws_store *store = world->store;
    ws_inspection inspection = {world, .skips_cache = true, .worker.store = store};
    ws__store_begin_read(store);
    if (!ws__store_is_blank(store) && ws__store_has_cache(store)) {
        inspection.state = ws__store_state(store);
        ws__inspect_inputs(&inspection);
    }
    ws_status status = ws__store_check(store, error);
    ws__store_rollback(store);
    ws__worker_free(&inspection.worker);
    *sound = !inspection.lasting;
    return status;
}

/* Far quicker than ws__verify_inputs, and enough for a scan, which reads markers and links from their pack.
 */
static bool has_same_packed_inputs(ws_store *store, uint64_t inputs_hash)
{
    ws_setup setup = {0};
    ws_blob pack = ws__store_place_pack(store, &setup.arena);
    bool same = ws__setup_load_maps(store, &setup, NULL) == WS_OK &&
                ws__hash_inputs(&setup, ws__hash(0, pack.bytes, pack.size)) == inputs_hash;
    ws__setup_free(&setup);
    return same && ws__store_is_sealed(store, WS_SEAL_MAPS);
}

ws_status ws__begin_trusting_read(ws_world *world, ws_setup *setup, ws_error *error)
{
    ws_store *store = world->store;
    if (!world->has_snapshot)
        ws__store_begin_read(store);
    if (ws__store_is_blank(store))
        return WS_FAIL(error, WS_BAD_INPUT, "the world has no maps to scan; import one first");
    if (!ws__store_has_cache(store))
        ws__store_fail(store, WS_DAMAGED,
                       "another version of worldscan wrote it last; import its sources again, or scan it");
    if (ws__store_has_noted_damage(store) ||
        !has_same_packed_inputs(store, ws__store_state(store).inputs_hash))
        ws__store_fail(store, WS_DAMAGED, "it is damaged; run `worldscan verify`");
    return ws__setup_load(store, setup, error);
}

static bool is_small(ws_store *store)
{
    return ws__store_file_bytes(store) <= SMALL_WORLD_BYTES &&
           ws__store_claimed_cells(store) <= SMALL_WORLD_CELLS;
}

ws_status ws__verify_for_scan(ws_world *world, ws_suspicion suspicion, ws_error *error)
{
    ws_store *store = world->store;
    ws_cache_state state = ws__store_state(store);
    bool sound = true;
    if (suspicion == WS_REVISING)
        WS_TRY(ws__verify_inputs(world, &sound, error));
    /* A first or full scan reads every cell anyway, but would not miss one that is gone. */
    bool alarmed = suspicion == WS_ALARMED || !sound || ws__store_has_noted_damage(store) ||
                   (state.inputs_hash && !has_same_packed_inputs(store, state.inputs_hash)) ||
                   (!state.stale && !ws__store_is_sealed(store, WS_SEAL_TOTALS)) ||
                   ((!state.scanned || suspicion != WS_ROUTINE) &&
                    ws__store_count_cells(store) != ws__store_claimed_cells(store));
    bool looks = alarmed || (state.scanned && is_small(store));
    WS_TRY(ws__store_check(store, error));
    if (!looks)
        return WS_OK;
    ws_inspection inspection = {world, .decodes = alarmed, .skips_cache = alarmed};
    WS_TRY(inspect_one_state(&inspection, error));
    if (!alarmed)
        return inspection.totals.damaged ? ws__verify_for_scan(world, WS_ALARMED, error) : WS_OK;
    if (!inspection.lasting)
        return start_afresh(world, error);
    note_damage(store, NULL); /* the file may be past writing; the damage is what matters */
    return ws__inspection_verdict(&inspection, error);
}

ws_status ws__verify_for_edit(ws_world *world, ws_error *error)
{
    bool sound;
    WS_TRY(ws__verify_inputs(world, &sound, error));
    if (sound && !ws__store_has_noted_damage(world->store))
        return ws__store_check(world->store, error);
    ws_inspection inspection = {world, .decodes = true, .skips_cache = true};
    WS_TRY(inspect_one_state(&inspection, error));
    return ws__inspection_verdict(&inspection, error);
}
