/* JUnit XML. A map is a test case, so that a CI server can follow it from run to run, and it fails if the
   gate fails there. A waiver that is expired or unused is a skipped case. There are no times. */
#include "tools/base/xml.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"
#include "tools/report/verdict.h"

typedef struct failure_body {
    const report *run;
    uint64_t listed;
} failure_body;

static void put_origin(sink *out, const char *file, uint64_t line)
{
    if (!file)
        return;
    xml_text(out, file);
    if (line > 0) {
        sink_put(out, ":");
        sink_count(out, line);
    }
    sink_put(out, ": ");
}

static bool put_finding(void *context, const ws_finding *finding)
{
    failure_body *body = context;
    const report *run = body->run;
    put_origin(run->out, finding->file, finding->line);
    if (run->gate->has_baseline)
        sink_format(run->out, "%s ", ws_standing_name(finding->standing));
    sink_format(run->out, "%s at ", ws_kind_name(finding->kind));
    const ws_map *map = map_of_finding(run, finding);
    xml_text(run->out, prose_place(map, finding->at).text);
    xml_text(run->out, prose_source(map, finding).text);
    sink_put(run->out, " in ");
    xml_text(run->out, finding->map);
    if (finding->standing == WS_STANDING_WORSENED)
        sink_format(run->out, " (%s)", prose_growth(finding).text);
    sink_put(run->out, ": ");
    xml_text(run->out, finding->message);
    sink_put(run->out, "\n");
    return ++body->listed != run->query.limit && report_goes_on(run);
}

static void begin_case(sink *out, const char *suite, const char *name)
{
    sink_put(out, "    <testcase");
    xml_attribute(out, "classname", suite);
    xml_attribute(out, "name", name);
}

/* A NULL map stands for all that the world lacks. */
static ws_status write_failed_case(const report *run, const ws_map *map, uint64_t failing)
{
    sink *out = run->out;
    begin_case(out, map ? "worldscan.maps" : "worldscan.missing", map ? map->id : "missing maps");
    sink_put(out, ">\n      <failure type=\"findings\"");
    xml_attribute(out, "message", verdict_of(run, failing).text);
    sink_put(out, ">");
    ws_query query = report_of_tier(run, TIER_FAILING).query;
    query.map = map ? map->id : NULL;
    failure_body body = {.run = run};
    ws_status status = map ? ws_snapshot_findings(run->snapshot, &query, put_finding, &body, run->error)
                           : list_failing_without_map(run, put_finding, &body);
    if (body.listed < failing)
        sink_format(out, "... and %s more; --limit 0 lists all.\n", grouped(failing - body.listed).text);
    sink_put(out, "</failure>\n    </testcase>\n");
    return status;
}

static void write_passed_case(const report *run, const ws_map *map)
{
    uint64_t findings = finding_total(map->finding_counts);
    begin_case(run->out, "worldscan.maps", map->id);
    if (findings == 0) {
        sink_put(run->out, "/>\n");
        return;
    }
    sink_format(run->out, ">\n      <system-out>%s", counted(findings, "finding").text);
    sink_put(run->out, ", accepted or only warned of.</system-out>\n    </testcase>\n");
}

static void write_waiver(sink *out, const ws_waiver *waiver)
{
    phrase fault = waiver_fault(waiver);
    if (!*fault.text)
        return;
    begin_case(out, "worldscan.waivers", waiver->scope);
    sink_put(out, ">\n      <skipped");
    xml_attribute(out, "message", fault.text);
    sink_put(out, ">");
    put_origin(out, waiver->file, waiver->line);
    xml_text(out, waiver->reason);
    sink_put(out, "</skipped>\n    </testcase>\n");
}

static void begin_suite(const report *run, const char *opening)
{
    uint64_t map_count = ws_snapshot_info(run->snapshot)->map_count;
    uint64_t extra_case = failing_without_map(run) > 0, failures = extra_case;
    for (uint64_t i = 0; i < map_count; i++)
        failures += failing_in(run, i) > 0;
    sink_put(run->out, opening);
    xml_attribute(run->out, "name", "worldscan");
    xml_count(run->out, "tests", map_count + extra_case + faulty_waiver_count(run));
    xml_count(run->out, "failures", failures);
    xml_count(run->out, "errors", 0);
}

ws_status write_junit(report *run)
{
    sink *out = run->out;
    begin_suite(run, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    begin_suite(run, ">\n  <testsuite");
    xml_count(out, "skipped", faulty_waiver_count(run));
    sink_put(out, ">\n");
    uint64_t without_map = failing_without_map(run);
    ws_status status = without_map > 0 ? write_failed_case(run, NULL, without_map) : WS_OK;
    const ws_map *map;
    for (uint64_t i = 0; status == WS_OK && (map = ws_snapshot_map(run->snapshot, i)); i++)
        if (failing_in(run, i) > 0)
            status = write_failed_case(run, map, failing_in(run, i));
    if (status != WS_OK)
        return status;
    for (uint64_t i = 0; i < run->gate->waiver_count; i++)
        write_waiver(out, run->gate->waivers[i]);
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++)
        if (failing_in(run, i) == 0)
            write_passed_case(run, map);
    sink_put(out, "  </testsuite>\n</testsuites>\n");
    return WS_OK;
}
