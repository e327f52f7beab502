#include "tools/cli/session.h"
#include "tools/commands/steps.h"

static ws_status run_audit(session *current)
{
    if (current->args.watch)
        return audit_on_each_save(current);
    ws_status status = session_open_world(current, current->args.db, WS_OPEN_CREATE);
    if (status == WS_OK)
        status = import_sources(current);
    /* The import has stored --rules. */
    return status == WS_OK ? scan_and_report(current, NULL) : status;
}

const command audit_command = {
    .name = "audit",
    .summary = "Import maps, scan them and report: the usual way in",
    .usage = "SOURCE... [--db WORLD]",
    .description =
        "Imports map files, or all the maps in a folder, then scans them and reports. With --db it "
        "keeps the world, to query later, and a second run redoes only what changed. The text "
        "report keeps to the worst few findings unless --limit is given. Exits 1 if there are "
        "errors, other than those that are waived or no worse than in --baseline.",
    .examples = {"audit town.map", "audit maps/ --rules rules.json --db world.wsdb",
                 "audit maps/ --baseline worldscan.baseline --report sarif=maps.sarif",
                 "audit maps/ --rules rules.json --watch", "audit kit.json --format kit --out summary.json"},
    .operand = "a map file or a folder of maps",
    .most_operands = SIZE_MAX,
    .groups = GROUP_STORING | GROUP_READING | GROUP_SCANNING | GROUP_JUDGING | GROUP_WATCHING |
              GROUP_LISTING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_AUDIT,
    .run = run_audit,
};
