/* SARIF 2.1.0. Fixed findings stay out: viewers that ignore baselineState would show them as open. */
#include "tools/report/budgets.h"
#include "tools/report/formats.h"
#include "tools/report/json/records.h"
#include "tools/report/kinds.h"
#include "tools/report/prose.h"
#include "tools/report/verdict.h"

#include <inttypes.h>
#include <string.h>

/* In a message, braces would be placeholders and square brackets links. */
static void add_prose(json_writer *json, const char *text)
{
    for (size_t size; *text; text += size) {
        size = strcspn(text, "{}[]\\");
        if (size == 0) {
            size = 1;
            if (*text != '\\' || strchr("[]\\", text[1]))
                json_add_text(json, *text == '{' || *text == '}' ? text : "\\", 1);
        }
        json_add_text(json, text, size);
    }
}

/* `pieces` end in NULL. */
static void member_message(json_writer *json, const char *key, const char *const *pieces)
{
    json_begin_object(json, key, JSON_FLAT);
    json_begin_string(json, "text");
    for (; *pieces; pieces++)
        add_prose(json, *pieces);
    json_end_string(json);
    json_end_object(json);
}

static void member_tool(json_writer *json)
{
    json_begin_object(json, "tool", JSON_TALL);
    json_begin_object(json, "driver", JSON_TALL);
    json_string(json, "name", "worldscan");
    json_string(json, "version", ws_version());
    json_begin_array(json, "rules", JSON_TALL);
    for (ws_kind kind = 0; ws_kind_name(kind); kind++) {
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "id", ws_kind_name(kind));
        member_message(json, "shortDescription", (const char *[]){words_of_kind(kind).summary, NULL});
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

static bool is_plain_in_uri(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           strchr("-._~/", byte);
}

/* A path is absolute only if it shares no folder with the working directory. */
static void member_artifact(json_writer *json, const char *file)
{
    json_begin_object(json, "artifactLocation", JSON_FLAT);
    json_begin_string(json, "uri");
    if (*file == '/')
        json_add_text(json, "file://", strlen("file://"));
    for (const char *next = file; *next; next++) {
        if (is_plain_in_uri(*next))
            json_add_text(json, next, 1);
        else
            json_add_text(json, phrase_of("%%%02X", (unsigned char)*next).text, 3);
    }
    json_end_string(json);
    if (*file != '/')
        json_string(json, "uriBaseId", "%SRCROOT%");
    json_end_object(json);
}

/* Viewers need a line, so a finding of a whole file is on its first. Either of `file` and `map` may be NULL.
 */
static void member_locations(json_writer *json, const char *file, uint64_t line, const char *map)
{
    json_begin_array(json, "locations", JSON_FLAT);
    json_begin_object(json, NULL, JSON_FLAT);
    if (file) {
        json_begin_object(json, "physicalLocation", JSON_FLAT);
        member_artifact(json, file);
        json_begin_object(json, "region", JSON_FLAT);
        json_count(json, "startLine", line > 0 ? line : 1);
        json_end_object(json);
        json_end_object(json);
    }
    if (map) {
        json_begin_array(json, "logicalLocations", JSON_FLAT);
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "name", map);
        json_string(json, "kind", "map");
        json_end_object(json);
        json_end_array(json);
    }
    json_end_object(json);
    json_end_array(json);
}

static uint64_t fnv1a_hash(const char *text)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(1099511628211);
    return hash;
}

/* GitHub goes by primaryLocationLineHash, and without it by the line's text, which a map's findings share. */
static void member_fingerprints(json_writer *json, const ws_finding *finding)
{
    json_begin_object(json, "partialFingerprints", JSON_FLAT);
    json_string(json, "findingId/v1", finding->id);
    json_string(json, "primaryLocationLineHash", phrase_of("%016" PRIx64 ":1", fnv1a_hash(finding->id)).text);
    json_end_object(json);
}

static const char *baseline_state(const ws_finding *finding)
{
    bool matched = finding->standing == WS_STANDING_WAIVED ? finding->former_size > 0
                                                           : finding->standing != WS_STANDING_NEW;
    uint64_t size = finding->kind == WS_KIND_CAVITY ? finding->volume : finding->tiles;
    return !matched ? "new" : size > finding->former_size || overrun_rose(finding) ? "updated" : "unchanged";
}

static void member_suppressions(json_writer *json, const ws_finding *finding)
{
    json_begin_array(json, "suppressions", JSON_FLAT);
    if (finding->standing == WS_STANDING_WAIVED) {
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "kind", "external");
        json_string(json, "status", "accepted");
        json_string(json, "justification", finding->waiver_reason);
        json_end_object(json);
    }
    json_end_array(json);
}

/* The standard wants baselineState, and suppressions, on all of a run's results or on none. */
static void add_result(void *context, const ws_finding *finding)
{
    records *writer = context;
    json_writer *json = &writer->json;
    json_begin_object(json, NULL, JSON_FLAT);
    json_string(json, "ruleId", ws_kind_name(finding->kind));
    json_count(json, "ruleIndex", finding->kind);
    json_string(json, "level", ws_severity_name(finding->severity));
    const ws_map *map = map_of_finding(writer->run, finding);
    member_message(json, "message",
                   (const char *[]){finding->map, " at ", prose_place(map, finding->at).text,
                                    prose_source(map, finding).text, ": ", finding->message, NULL});
    member_locations(json, finding->file, finding->line, finding->map);
    member_fingerprints(json, finding);
    if (writer->run->gate->has_baseline)
        json_string(json, "baselineState", baseline_state(finding));
    if (writer->run->gate->waiver_count > 0)
        member_suppressions(json, finding);
    json_begin_object(json, "properties", JSON_FLAT);
    member_point(writer, "at", finding->at);
    member_source(writer, finding);
    if (finding->kind == WS_KIND_CAVITY)
        json_count(json, "volume", finding->volume);
    member_bounds(writer, finding->bounds);
    json_count(json, "tiles", finding->tiles);
    member_overrun(writer, finding->overrun);
    json_end_object(json);
    json_end_object(json);
}

static void add_notification(json_writer *json, const char *file, uint64_t line, const char *const *pieces)
{
    json_begin_object(json, NULL, JSON_FLAT);
    json_string(json, "level", "warning");
    member_message(json, "message", pieces);
    if (file)
        member_locations(json, file, line, NULL);
    json_end_object(json);
}

static void member_invocations(json_writer *json, const report *run)
{
    json_begin_array(json, "invocations", JSON_TALL);
    json_begin_object(json, NULL, JSON_TALL);
    json_bool(json, "executionSuccessful", true);
    json_begin_array(json, "toolExecutionNotifications", JSON_TALL);
    if (run->cut)
        add_notification(json, NULL, 0,
                         (const char *[]){"The list stops after ", counted(run->listed, "result").text,
                                          "; --limit 0 lists all.", NULL});
    json_end_array(json);
    json_begin_array(json, "toolConfigurationNotifications", JSON_TALL);
    for (uint64_t i = 0; i < run->gate->waiver_count; i++) {
        const ws_waiver *waiver = run->gate->waivers[i];
        phrase fault = waiver_fault(waiver);
        if (*fault.text)
            add_notification(json, waiver->file, waiver->line,
                             (const char *[]){"Waiver ", fault.text, ": ", waiver->scope, " (",
                                              waiver->reason, ").", NULL});
    }
    json_end_array(json);
    json_end_object(json);
    json_end_array(json);
}

ws_status write_sarif(report *run)
{
    records writer = {.run = run, .json = {.out = run->out, .indent = 2}};
    json_writer *json = &writer.json;
    json_begin_object(json, NULL, JSON_TALL);
    json_string(json, "$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    json_string(json, "version", "2.1.0");
    json_begin_array(json, "runs", JSON_TALL);
    json_begin_object(json, NULL, JSON_TALL);
    member_tool(json);
    json_begin_array(json, "results", JSON_TALL);
    ws_status status = report_list(run, &(report_lister){.context = &writer, .finding = add_result});
    if (status != WS_OK)
        return status;
    json_end_array(json);
    member_invocations(json, run);
    json_begin_object(json, "properties", JSON_FLAT);
    members_of_gate(&writer);
    member_finding_counts(&writer);
    json_end_object(json);
    json_end_object(json);
    json_end_array(json);
    json_end_object(json);
    return WS_OK;
}
