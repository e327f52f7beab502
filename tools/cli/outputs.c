#include "tools/cli/outputs.h"

#include "tools/base/failure.h"
#include "tools/cli/values.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

/* An output without a format is written by its command. */
typedef struct output_list {
    report_request requests[MOST_REPORTS + 2];
    size_t count;
} output_list;

/* The format that the name of --out stands for, unless --format decides. */
static const report_format *format_by_extension(const arguments *args)
{
    const char *extension = args->out && !args->format ? strrchr(args->out, '.') : NULL;
    const report_format *format;
    for (size_t i = 0; extension && (format = report_format_at(i)); i++)
        if (format->extension && strcasecmp(extension, format->extension) == 0)
            return format;
    return NULL;
}

const report_format *outputs_main_format(const arguments *args)
{
    const report_format *format = args->format ? args->format : format_by_extension(args);
    return format && format->writers[args->command->subject] ? format : report_format_at(0);
}

static void warn_of_extension(session *current)
{
    const arguments *args = &current->args;
    const report_format *named = format_by_extension(args);
    if (!named || named->writers[args->command->subject])
        return;
    choices formats = format_choices(args->command->subject);
    ws_error warning;
    fail(&warning, WS_BAD_INPUT, "%s cannot write %s, so %s holds text; with --format, choose %s",
         args->command->name, named->name, args->out, choices_list(&formats).text);
    session_tell(current, STYLE_WARNING, "warning", warning.message);
}

/* The main report comes last, so that the files are whole even if a pager holds it up. It gives way to a
   --report on standard output, unless it was asked for too. */
static output_list list_outputs(const arguments *args)
{
    output_list list = {.count = 0};
    bool standard_taken = false;
    for (; list.count < args->report_count; list.count++) {
        list.requests[list.count] = args->reports[list.count];
        standard_taken |= strcmp(args->reports[list.count].path, "-") == 0;
    }
    if (args->save_path) {
        list.requests[list.count++] = (report_request){NULL, args->save_path};
        if (destination_is_standard(args->save_path))
            return list;
    }
    if (!standard_taken || args->format || args->out)
        list.requests[list.count++] =
            (report_request){args->watch ? NULL : outputs_main_format(args), args->out};
    return list;
}

static ws_status spare(const char *report_path, const char *role, const char *path, ws_error *error)
{
    if (!path || !paths_meet(report_path, path))
        return WS_OK;
    return fail(error, WS_BAD_INPUT, "the output would overwrite %s %s; choose another file", role, path);
}

static ws_status spare_named_files(session *current, const char *path)
{
    static const char *const world_suffixes[] = {"", "-wal", "-shm", "-journal", "-lock"};
    const arguments *args = &current->args;
    const char *world = current->report.world_path;
    ws_status status = spare(path, "the rules file", args->rules, &current->error);
    if (status == WS_OK)
        status = spare(path, "the route", args->route, &current->error);
    if (status == WS_OK)
        status = spare(path, "the baseline", args->baseline, &current->error);
    for (size_t i = 0; status == WS_OK && world && i < COUNT_OF(world_suffixes); i++)
        status = spare(path, "the world", path_with_suffix(path_followed(world).text, world_suffixes[i]).text,
                       &current->error);
    for (size_t i = 0; status == WS_OK && i < args->operand_count; i++)
        status = spare(path, "the source", args->operands[i], &current->error);
    return status;
}

static bool is_unnamed(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static ws_status check_apart(const char *first, const char *second, ws_error *error)
{
    if (is_unnamed(first) && is_unnamed(second))
        return fail(error, WS_BAD_INPUT, "two reports would go to standard output; give one of them a file");
    if (destination_is_file(first) && destination_is_file(second) && paths_meet(first, second))
        return fail(error, WS_BAD_INPUT, "two reports would go to %s; give each its own file", second);
    return WS_OK;
}

ws_status outputs_check(session *current)
{
    output_list list = list_outputs(&current->args);
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < list.count; i++) {
        const char *path = list.requests[i].path;
        if (destination_is_file(path))
            status = spare_named_files(current, path);
        for (size_t earlier = 0; status == WS_OK && earlier < i; earlier++)
            status = check_apart(list.requests[earlier].path, path, &current->error);
        if (status == WS_OK)
            status = destination_check(path, &current->error);
    }
    return status;
}

typedef struct source_check {
    const char *report_path;
    ws_status status;
    ws_error *error;
} source_check;

static bool spare_source(void *context, const char *path)
{
    source_check *check = context;
    check->status = spare(check->report_path, "the source", path, check->error);
    return check->status == WS_OK;
}

ws_status outputs_spare_sources_from(session *current, const char *path)
{
    source_check check = {path, WS_OK, &current->error};
    ws_status status = session_open_snapshot(current);
    if (status == WS_OK)
        status = ws_snapshot_files(current->report.snapshot, spare_source, &check, &current->error);
    return status == WS_OK ? check.status : status;
}

ws_status outputs_spare_sources(session *current)
{
    output_list list = list_outputs(&current->args);
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < list.count; i++)
        if (destination_is_file(list.requests[i].path))
            status = outputs_spare_sources_from(current, list.requests[i].path);
    return status;
}

bool outputs_include(const session *current, const char *path)
{
    output_list list = list_outputs(&current->args);
    for (size_t i = 0; i < list.count; i++)
        if (!is_unnamed(list.requests[i].path) && paths_meet(path, list.requests[i].path))
            return true;
    const char *world = current->report.world_path;
    return (world && paths_meet(path, world)) || path_is_descriptor(path, STDOUT_FILENO) ||
           path_is_descriptor(path, STDERR_FILENO);
}

static bool shows_results(report_subject subject)
{
    return subject == SUBJECT_AUDIT || subject == SUBJECT_QUERY || subject == SUBJECT_INFO ||
           subject == SUBJECT_MODULES;
}

static ws_status write_output(session *current, report_request request)
{
    if (current->capture) {
        current->report.out = current->capture;
        return request.format->writers[current->args.command->subject](&current->report);
    }
    destination place;
    ws_status status = destination_open(&place, request.path, current->args.colour, &current->error);
    if (status != WS_OK)
        return status;
    report run = current->report;
    run.out = &place.out;
    if (!run.limit_chosen && request.format->usual_limit > 0)
        run.query.limit = request.format->usual_limit;
    status = request.format->writers[current->args.command->subject](&run);
    if (*run.interrupted)
        status = fail(&current->error, WS_INTERRUPTED, "interrupted");
    status = destination_close(&place, status, &current->error);
    if (status == WS_OK && run.cut && request.format->silent_about_cuts)
        session_tell(current, STYLE_WARNING, "warning",
                     phrase_of("the %s list stops after %s; --limit 0 lists all", request.format->name,
                               counted(run.listed, "row").text)
                         .text);
    return status;
}

ws_status outputs_write(session *current)
{
    ws_status status = session_open_snapshot(current);
    if (status == WS_OK)
        status = outputs_spare_sources(current);
    if (status != WS_OK)
        return status;
    const ws_world_info *info = ws_snapshot_info(current->report.snapshot);
    if (info->scanned && shows_results(current->args.command->subject))
        session_warn_of_results(current, NULL, "these results are stale");
    return outputs_write_unchecked(current);
}

ws_status outputs_write_unchecked(session *current)
{
    current->report.seconds = seconds_now() - current->started;
    progress_clear(&current->progress);
    ws_status status = WS_OK;
    output_list list = list_outputs(&current->args);
    for (size_t i = 0; status == WS_OK && i < list.count; i++)
        if (list.requests[i].format)
            status = write_output(current, list.requests[i]);
    if (status == WS_OK)
        warn_of_extension(current);
    return status;
}

static bool take_bytes(void *context, const void *bytes, size_t size)
{
    report *run = context;
    sink_write(run->out, bytes, size);
    run->saved.bytes += size;
    return report_goes_on(run);
}

ws_status outputs_save(session *current,
                       ws_status (*produce)(session *current, ws_output output, void *context))
{
    report *run = &current->report;
    run->saved.path = current->args.save_path;
    destination place;
    ws_status status = outputs_spare_sources(current);
    if (status == WS_OK)
        status = destination_open(&place, run->saved.path, COLOUR_NEVER, &current->error);
    if (status != WS_OK)
        return status;
    run->out = &place.out;
    status = produce(current, take_bytes, run);
    run->out = NULL;
    /* Closing names the cause of a failed write, and knows that a closed pipe is none. */
    return destination_close(&place, place.out.failure ? WS_OK : status, &current->error);
}
