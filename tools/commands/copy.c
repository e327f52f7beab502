#include "tools/base/failure.h"
#include "tools/cli/outputs.h"

#include <unistd.h>

static ws_status check_target(const arguments *args, ws_error *error)
{
    const char *target = args->operands[1];
    if (!destination_is_file(target))
        return fail(error, WS_BAD_INPUT, "a copy must go to a file, which '%s' is not; name one", target);
    if (paths_meet(target, args->operands[0]))
        return fail(error, WS_BAD_INPUT, "%s is the world itself; choose another file", target);
    if (!args->force && access(target, F_OK) == 0)
        return fail(error, WS_BAD_INPUT, "%s exists; add --force to replace it, or choose another file",
                    target);
    return WS_OK;
}

static ws_status run_copy(session *current)
{
    const arguments *args = &current->args;
    saved_file *saved = &current->report.saved;
    saved->path = args->operands[1];
    ws_status status = check_target(args, &current->error);
    if (status == WS_OK)
        status = session_open_world(current, args->operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = outputs_spare_sources_from(current, saved->path);
    session_close_snapshot(current);
    ws_copy_options options = WS_COPY_OPTIONS_INIT;
    options.replace = args->force;
    if (status == WS_OK)
        status = ws_world_copy(current->world, saved->path, &options, &saved->bytes, &current->error);
    return status == WS_OK ? outputs_write(current) : status;
}

const command copy_command = {
    .name = "copy",
    .summary = "Copy a world to one file, even while it is in use",
    .usage = "WORLD FILE",
    .description = "Writes one consistent state of a world as a single file, all or nothing, whatever other "
                   "processes do to it meanwhile. The copy can be queried from a read-only folder.",
    .examples = {"copy world.wsdb monday.wsdb", "copy world.wsdb yesterday.wsdb --force"},
    .operand = "a world file and a file for its copy",
    .least_operands = 2,
    .most_operands = 2,
    .groups = GROUP_COPYING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_COPY,
    .run = run_copy,
};
