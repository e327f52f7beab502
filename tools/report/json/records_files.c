/* Records of damage, and the members that sum up a file that was checked or written. */
#include "tools/report/json/records.h"

ws_status record_damage(records *writer)
{
    json_writer *json = &writer->json;
    for (const kept_damage *kept = writer->run->verified.first; kept; kept = kept->next) {
        const ws_damage *damage = &kept->damage;
        record_begin(writer, "damage", JSON_FLAT);
        json_string(json, "part", damage->part);
        if (damage->map)
            json_string(json, "map", damage->map);
        if (damage->has_cell)
            json_integers(json, "cell", (int64_t[]){damage->cell[0], damage->cell[1]}, 2);
        json_bool(json, "recomputable", damage->recomputable);
        json_string(json, "message", damage->message);
        json_end_object(json);
    }
    return WS_OK;
}

void members_of_verification(records *writer)
{
    const verify_outcome *verified = &writer->run->verified;
    json_writer *json = &writer->json;
    json_count(json, "damaged", verified->damaged);
    json_bool(json, "truncated", verified->kept < verified->damaged);
    json_begin_object(json, "checked", JSON_FLAT);
    json_count(json, "cells", verified->totals.cells);
    json_count(json, "summaries", verified->totals.summaries);
    json_count(json, "results", verified->totals.results);
    json_end_object(json);
}

void members_of_saved_file(records *writer)
{
    json_string(&writer->json, "file", writer->run->saved.path);
    json_count(&writer->json, "fileBytes", writer->run->saved.bytes);
}

void members_of_shard(records *writer)
{
    json_count(&writer->json, "shard", writer->run->shard_index);
    json_count(&writer->json, "shards", writer->run->shard_count);
    members_of_saved_file(writer);
    members_of_scan(writer);
}

ws_status record_parts(records *writer)
{
    json_writer *json = &writer->json;
    for (const kept_part *part = writer->run->parts; part; part = part->next) {
        record_begin(writer, "part", JSON_FLAT);
        json_string(json, "file", part->path);
        if (part->count) {
            json_count(json, "shard", part->index);
            json_count(json, "shards", part->count);
        } else {
            json_null(json, "shard");
            json_null(json, "shards");
        }
        json_string(json, "state", ws_part_state_name(part->state));
        json_string(json, "message", part->message);
        json_end_object(json);
    }
    return WS_OK;
}

void members_of_parts(records *writer)
{
    json_bool(&writer->json, "complete", writer->run->parts_complete);
}

void members_of_picture(records *writer)
{
    json_count(&writer->json, "width", writer->run->drawn.width);
    json_count(&writer->json, "height", writer->run->drawn.height);
    json_bool(&writer->json, "heatMap", writer->run->drawn.is_heat_map);
    members_of_saved_file(writer);
}

void members_of_baseline(records *writer)
{
    json_count(&writer->json, "accepted", writer->run->accepted);
    members_of_saved_file(writer);
}
