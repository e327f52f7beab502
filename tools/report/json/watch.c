/* A round of audit --watch: a line for each change, and then one for the round. */
#include "tools/report/changes.h"
#include "tools/report/formats.h"
#include "tools/report/json/records.h"

static void write_appeared(report *run, const ws_finding *finding)
{
    records writer = event_begin(run, "appeared");
    members_of_finding(&writer, finding);
    json_end_object(&writer.json);
}

static void write_resized(report *run, const ws_finding *finding, const ledger_entry *former)
{
    records writer = event_begin(run, "resized");
    members_of_finding(&writer, finding);
    json_count(&writer.json, "formerTiles", former->tiles);
    if (finding->overrun && finding->overrun->measure == former->measure)
        json_count(&writer.json, "formerAmount", former->amount);
    json_end_object(&writer.json);
}

static void write_fixed(report *run, const ledger_entry *entry)
{
    records writer = event_begin(run, "fixed");
    json_string(&writer.json, "id", entry->id);
    json_string(&writer.json, "kind", ws_kind_name(entry->kind));
    json_string(&writer.json, "map", entry->map);
    member_point(&writer, "at", entry->at);
    json_count(&writer.json, "tiles", entry->tiles);
    json_end_object(&writer.json);
}

static void member_if_compared(records *writer, const char *key, uint64_t count)
{
    if (writer->run->round->compared)
        json_count(&writer->json, key, count);
    else
        json_null(&writer->json, key);
}

ws_status write_jsonl_watch(report *run)
{
    const watch_round *round = run->round;
    ws_status status = changes_list(run, &(change_lister){write_appeared, write_resized, write_fixed});
    if (status != WS_OK)
        return status;
    records writer = event_begin(run, round->failure ? "error" : "round");
    json_count(&writer.json, "round", round->number);
    if (round->failure) {
        json_string(&writer.json, "message", round->failure);
    } else {
        member_if_compared(&writer, "appeared", round->appeared);
        member_if_compared(&writer, "resized", round->resized);
        member_if_compared(&writer, "fixed", round->fixed);
        member_finding_counts(&writer);
        members_of_gate(&writer);
        members_of_list_end(&writer);
        members_of_scan(&writer);
    }
    json_end_object(&writer.json);
    return WS_OK;
}
