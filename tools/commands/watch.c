/* audit --watch: a round of import, scan and report after each save. */
#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/commands/steps.h"
#include "tools/commands/watcher.h"
#include "tools/report/changes.h"

typedef struct watch {
    session *current;
    const report_format *format;
    watcher *eyes;
    destination log;
    bool log_open;
    finding_ledger ledger; /* of the last round that succeeded */
    ws_error last_failure; /* WS_OK if the last round succeeded */
} watch;

static ws_status check_options(const arguments *args, ws_error *error)
{
    const report_format *format = outputs_main_format(args);
    if (!format->writers[SUBJECT_WATCH])
        return fail(error, WS_BAD_INPUT,
                    "--watch prints text or jsonl; to keep a file up to date, use --report %s=FILE",
                    format->name);
    for (size_t i = 0; i < args->report_count; i++)
        if (destination_is_standard(args->reports[i].path))
            return fail(error, WS_BAD_INPUT, "with --watch, each --report needs a file");
    return WS_OK;
}

static ws_status open_log(watch *state)
{
    session *current = state->current;
    if (state->log_open)
        return WS_OK;
    ws_status status =
        destination_open_log(&state->log, current->args.out, current->args.colour, &current->error);
    state->log_open = status == WS_OK;
    return status;
}

static ws_status write_round(watch *state, const watch_round *round)
{
    session *current = state->current;
    report run = current->report;
    run.out = &state->log.out;
    run.round = round;
    progress_clear(&current->progress);
    sink_measure(run.out);
    ws_status status = state->format->writers[SUBJECT_WATCH](&run);
    return status == WS_OK ? destination_flush(run.out, state->log.name, &current->error) : status;
}

static ws_status report_success(watch *state, uint64_t number)
{
    finding_ledger ledger;
    ws_status status = ledger_read(&ledger, &state->current->report);
    if (status == WS_OK) {
        watch_round round = watch_round_between(number, &state->ledger, &ledger);
        status = write_round(state, &round);
    }
    ledger_free(&state->ledger);
    state->ledger = ledger;
    return status;
}

static ws_status report_failure(watch *state, uint64_t number)
{
    const char *message = state->last_failure.message;
    session_tell(state->current, STYLE_BAD, "error", message);
    return state->log_open ? write_round(state, &(watch_round){.number = number, .failure = message}) : WS_OK;
}

/* Only the import can tell which files a log must not replace, so a log file is opened after it. */
static ws_status scan_imported(watch *state)
{
    ws_status status = outputs_spare_sources(state->current);
    if (status == WS_OK)
        status = open_log(state);
    return status == WS_OK ? scan_and_report(state->current, NULL) : status;
}

/* Fails only for what another save could not mend. */
static ws_status run_round(watch *state, uint64_t number)
{
    session *current = state->current;
    current->started = seconds_now();
    watcher_begin_round(state->eyes);
    ws_status status = import_sources(current);
    bool bad_save = status == WS_BAD_INPUT;
    if (status == WS_OK)
        status = scan_imported(state);
    bool failed = !*current->report.interrupted && (bad_save || status == WS_BUSY);
    if (status != WS_OK && !failed)
        return status;
    state->last_failure = failed ? current->error : (ws_error){WS_OK, ""};
    status = watcher_end_round(state->eyes, failed);
    if (status == WS_OK)
        status = failed ? report_failure(state, number) : report_success(state, number);
    session_close_snapshot(current);
    return status;
}

static ws_status run_rounds(watch *state)
{
    session *current = state->current;
    ws_status status = destination_is_file(current->args.out) ? WS_OK : open_log(state);
    for (uint64_t number = 1; status == WS_OK; number++) {
        status = run_round(state, number);
        if (status == WS_OK && !watcher_wait(state->eyes, state->log_open ? &state->log.out : NULL))
            break;
    }
    return state->log_open ? destination_close(&state->log, status, &current->error) : status;
}

ws_status audit_on_each_save(session *current)
{
    ws_status status = check_options(&current->args, &current->error);
    if (status == WS_OK)
        status = session_open_world(current, current->args.db, WS_OPEN_CREATE);
    if (status != WS_OK)
        return status;
    watch state = {
        .current = current, .format = outputs_main_format(&current->args), .eyes = watcher_open(current)};
    if (!state.eyes)
        return fail(&current->error, WS_IO_FAILED, "cannot watch files: out of memory or file descriptors");
    status = run_rounds(&state);
    watcher_close(state.eyes);
    ledger_free(&state.ledger);
    /* Stopping between rounds is the usual end, and the status is then that of the last round. */
    if (status != WS_OK)
        return status;
    current->stop_expected = true;
    current->error = state.last_failure;
    return state.last_failure.status;
}
