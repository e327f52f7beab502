/* The hitches of a replay and its summary, as one document or as events. */
#include "tools/report/formats.h"
#include "tools/report/json/records.h"
#include "tools/report/replay_outcome.h"

static void members_of_load(json_writer *json, const ws_cell_load *load)
{
    json_string(json, "map", load->map);
    json_integers(json, "cell", (int64_t[]){load->cell[0], load->cell[1]}, 2);
    json_count(json, "cellBytes", load->cell_bytes);
    json_count(json, "moduleBytes", load->module_bytes);
    member_shares(json, "heaviest", load->heaviest);
}

static void members_of_hitch(json_writer *json, const replay_outcome *replay, const ws_hitch *hitch)
{
    json_real(json, "time", hitch->time);
    json_string(json, "source", replay->sources[hitch->source].name);
    json_integers(json, "at", hitch->at, 2);
    json_bool(json, "teleport", hitch->teleport);
    json_count(json, "lateCells", hitch->late_cells);
    json_count(json, "lateUs", hitch->late_microseconds);
    json_count(json, "waitUs", hitch->wait_microseconds);
    members_of_load(json, hitch->late);
    if (!hitch->behind)
        return;
    json_begin_object(json, "behind", JSON_FLAT);
    members_of_load(json, hitch->behind);
    json_end_object(json);
}

static void members_of_costs(json_writer *json, const ws_replay_figures *figures)
{
    json_count(json, "teleportHitches", figures->teleport_hitches);
    json_count(json, "longestTeleportWaitUs", figures->longest_teleport_microseconds);
    json_count(json, "loadingScreenUs", figures->loading_microseconds);
    json_count(json, "peakResidentBytes", figures->peak_resident_bytes);
}

static void member_threshold(json_writer *json, const char *key, const ws_replay_threshold *threshold)
{
    if (!threshold->applies) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key, JSON_FLAT);
    if (threshold->figures) {
        json_count(json, "value", threshold->value);
        members_of_costs(json, threshold->figures);
    } else {
        json_null(json, "value");
    }
    json_count(json, "limit", threshold->limit);
    json_bool(json, "proven", threshold->proven);
    json_end_object(json);
}

static void members_of_summary(json_writer *json, const replay_outcome *replay)
{
    const ws_replay_figures *figures = replay->result->figures;
    json_count(json, "loads", figures->loads);
    json_count(json, "unloads", figures->unloads);
    json_count(json, "peakResidentCells", figures->peak_resident_cells);
    json_count(json, "cellsAnalyzed",
               0); /* every summary of `stream` has the key; a replay analyses nothing */
    json_count(json, "lateCells", figures->late_cells);
    json_count(json, "cancelled", figures->cancelled);
    json_count(json, "bandwidth", replay->bandwidth);
    json_count(json, "loadedBytes", figures->loaded_bytes);
    json_count(json, "routeUs", figures->route_microseconds);
    json_count(json, "pausedUs", figures->paused_microseconds);
    json_count(json, "walkingHitches", figures->walking_hitches);
    json_count(json, "longestWalkingWaitUs", figures->longest_walking_microseconds);
    members_of_costs(json, figures);
    member_threshold(json, "smallestRange", replay->smallest_range);
    member_threshold(json, "smallestBandwidth", replay->smallest_bandwidth);
}

ws_status write_json_replay(report *run)
{
    json_writer json = {.out = run->out, .indent = 2};
    json_begin_object(&json, NULL, JSON_TALL);
    json_begin_array(&json, "hitches", JSON_TALL);
    for (const ws_hitch *const *hitch = run->replay->result->hitches; *hitch; hitch++) {
        json_begin_object(&json, NULL, JSON_FLAT);
        members_of_hitch(&json, run->replay, *hitch);
        json_end_object(&json);
    }
    json_end_array(&json);
    members_of_summary(&json, run->replay);
    json_end_object(&json);
    return WS_OK;
}

ws_status write_jsonl_replay(report *run)
{
    for (const ws_hitch *const *hitch = run->replay->result->hitches; *hitch; hitch++) {
        records writer = event_begin(run, "hitch");
        members_of_hitch(&writer.json, run->replay, *hitch);
        json_end_object(&writer.json);
    }
    records writer = event_begin(run, "summary");
    members_of_summary(&writer.json, run->replay);
    json_end_object(&writer.json);
    return WS_OK;
}
