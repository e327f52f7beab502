#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/cli/values.h"
#include "tools/cli/viewing.h"
#include "tools/commands/extent.h"
#include "tools/commands/steps.h"
#include "tools/picture/picture.h"
#include "tools/report/prose.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static ws_status check_options(const arguments *args, ws_error *error)
{
    const char *path = args->save_path;
    if (!path)
        return fail(error, WS_BAD_INPUT, "render needs --out FILE.png, or --out - for standard output");
    const char *extension = strrchr(path, '.');
    if (destination_is_file(path) && !(extension && strcasecmp(extension, ".png") == 0))
        return fail(error, WS_BAD_INPUT, "render writes PNG; give --out a name that ends in .png, not '%s'",
                    path);
    if (destination_is_standard(path) && isatty(STDOUT_FILENO))
        return fail(error, WS_BAD_INPUT, "a terminal cannot show a PNG; give --out a file, or use a pipe");
    if (args->view.text)
        return viewing_check_picture(args, error);
    if (viewing_has_settings(args))
        return fail(
            error, WS_BAD_INPUT,
            "--range, --fov, --eye-height and --doors are for a player's view; add --view X,Y,HEADING");
    if (args->finding && args->box.text)
        return fail(error, WS_BAD_INPUT, "--finding and --box each choose what to draw; keep only one");
    if (args->size.given && args->scale.given)
        return fail(error, WS_BAD_INPUT, "--size and --scale each choose how large it is; keep only one");
    if (args->height.text && !are_whole(args->height.values, 1, INT32_MIN, INT32_MAX))
        return fail(error, WS_BAD_INPUT, "--z needs a whole number of height units, not '%s'",
                    args->height.text);
    return extent_check(args, error);
}

static bool is_source(const char *path)
{
    struct stat facts;
    return ws_format_of_name(path) || (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode));
}

/* A map file is audited into a temporary world first. */
static ws_status open_world(session *current)
{
    const arguments *args = &current->args;
    if (!is_source(args->operands[0])) {
        if (args->rules)
            return fail(
                &current->error, WS_BAD_INPUT,
                "--rules is for map files; a world has its own, which `worldscan scan --rules` replaces");
        return session_open_world(current, args->operands[0], WS_OPEN_READ);
    }
    ws_status status = session_open_world(current, NULL, WS_OPEN_CREATE);
    if (status == WS_OK)
        status = import_sources(current);
    bool needs_results = !args->view.text || (args->source_units && args->view.count == 3);
    return status == WS_OK && needs_results ? ws_scan(current->world, NULL, NULL, &current->error) : status;
}

typedef struct finding_search {
    const char *id; /* or NULL */
    uint64_t rank, passed;
    ws_finding found;  /* with texts of its own */
    ws_demand overrun; /* only its heading */
    char found_id[512], map[512], message[1024];
} finding_search;

static bool consider_finding(void *context, const ws_finding *finding)
{
    finding_search *search = context;
    if (++search->passed != search->rank && !(search->id && strcmp(search->id, finding->id) == 0))
        return true;
    snprintf(search->found_id, sizeof search->found_id, "%s", finding->id);
    snprintf(search->map, sizeof search->map, "%s", finding->map);
    snprintf(search->message, sizeof search->message, "%s", finding->message);
    search->found = (ws_finding){.id = search->found_id,
                                 .kind = finding->kind,
                                 .map = search->map,
                                 .at = finding->at,
                                 .bounds = finding->bounds,
                                 .message = search->message};
    if (finding->overrun) {
        search->overrun.heading = finding->overrun->heading;
        search->found.overrun = &search->overrun;
    }
    return false;
}

static ws_status find_finding(session *current, finding_search *search)
{
    const arguments *args = &current->args;
    ws_query query = WS_QUERY_INIT;
    query.map = args->map;
    query.brief = true;
    if (args->finding[strspn(args->finding, "0123456789")])
        search->id = args->finding;
    else if (!(query.limit = search->rank = strtoull(args->finding, NULL, 10)))
        return fail(&current->error, WS_BAD_INPUT, "--finding needs an id, or a rank from 1, not '%s'",
                    args->finding);
    ws_status status = session_require_results(current, NULL);
    if (status == WS_OK)
        status =
            ws_snapshot_findings(current->report.snapshot, &query, consider_finding, search, &current->error);
    if (status != WS_OK || search->found.id)
        return status;
    if (search->passed == 0)
        return fail(&current->error, WS_BAD_INPUT, "the %s has no findings; leave out --finding to draw it",
                    args->map ? "map" : "world");
    return fail(
        &current->error, WS_BAD_INPUT,
        "there is no finding '%s' among the %s of the %s; `worldscan query` lists them, and with --format "
        "csv their ids",
        args->finding, grouped(search->passed).text, args->map ? "map" : "world");
}

static ws_status frame_map(session *current, picture_request *request)
{
    const arguments *args = &current->args;
    ws_snapshot *snapshot = current->report.snapshot;
    *request = (picture_request){.z = PICTURE_TOP, .size = PICTURE_USUAL_SIDE};
    if (args->map || args->box.text || ws_snapshot_info(snapshot)->map_count == 1) {
        ws_status status = session_find_map(current, args->map, &request->map);
        if (status != WS_OK)
            return status;
    }
    request->overlays = picture_usual_overlays(snapshot, request->map);
    if (!args->box.text)
        return WS_OK;
    request->has_box = true;
    ws_status status = extent_find(current, request->map, &request->box);
    return status == WS_OK ? extent_require_tiles(current, request->map, request->box) : status;
}

static void apply_options(const arguments *args, picture_request *request)
{
    request->isometric = args->isometric;
    request->bare = args->bare;
    request->scale = (uint32_t)args->scale.value;
    if (args->size.given)
        request->size = (uint32_t)args->size.value;
    if (args->overlays.given)
        request->overlays = (uint32_t)args->overlays.value;
    if (args->height.text)
        request->z = (int32_t)args->height.values[0];
}

static ws_status write_picture(session *current, ws_output output, void *context)
{
    finding_search search = {0};
    picture_request request = {0};
    ws_snapshot *snapshot = current->report.snapshot;
    ws_status status = current->args.finding ? find_finding(current, &search) : frame_map(current, &request);
    if (status == WS_OK && current->args.finding)
        status = picture_frame_finding(snapshot, &search.found, &request, &current->error);
    if (status != WS_OK)
        return status;
    apply_options(&current->args, &request);
    if (current->args.overlays.given && request.overlays != OVERLAY_ALL)
        status = picture_require_budgets(snapshot, request.map, request.overlays, &current->error);
    picture_outcome drawn = {0};
    if (status == WS_OK)
        status = picture_draw(snapshot, &request, output, context, &drawn, &current->error);
    if (*current->report.interrupted)
        return fail(&current->error, WS_INTERRUPTED, "interrupted");
    if (status == WS_OK)
        session_warn_of_results(current, request.map, "the picture may lack problems");
    current->report.drawn = (drawn_picture){drawn.width, drawn.height, drawn.is_heat_map};
    return status;
}

static ws_status run_render(session *current)
{
    ws_status status = check_options(&current->args, &current->error);
    if (status == WS_OK)
        status = open_world(current);
    if (status == WS_OK)
        status = session_open_snapshot(current);
    if (status == WS_OK)
        status = outputs_save(current, current->args.view.text ? viewing_write_picture : write_picture);
    return status == WS_OK ? outputs_write(current) : status;
}

const command render_command = {
    .name = "render",
    .summary = "Draw a map and its problems as a PNG",
    .usage = "WORLD|SOURCE --out FILE.png",
    .description =
        "Draws a map, a box of it or the surroundings of a finding, from above or in isometric view, "
        "with its problems in colour. Without --map, several maps are drawn side by side. A map "
        "file or folder is audited first. A far view of a large map is a heat map. With --view, it draws "
        "what a player sees from one place.",
    .examples = {"render world.wsdb --map harbour --out harbour.png",
                 "render world.wsdb --finding 1 --isometric --out worst.png",
                 "render world.wsdb --box 0,0,255,255 --z 12 --overlays unreachable,grid --out storey.png",
                 "render world.wsdb --view 120,-40,ne --out view.png",
                 "render kit.json --isometric --out scenes.png"},
    .operand = "a world file, or a map file or folder",
    .most_operands = 1,
    .groups = GROUP_DRAWING | GROUP_GENERAL,
    .subject = SUBJECT_PICTURE,
    .run = run_render,
};
