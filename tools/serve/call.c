#include "tools/serve/call.h"

#include "tools/base/failure.h"
#include "tools/cli/choices.h"
#include "tools/cli/parser.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LISTED = 1000
};

/* The command line that a request stands for. */
typedef struct command_words {
    const char *words[MOST_PARAMETERS + 4];
    byte_buffer options; /* one after the other, each with its zero */
} command_words;

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static ws_status refuse_parameter(const api_route *route, const char *name, ws_error *error)
{
    choices known = {0};
    for (const char *const *each = route->options; *each; each++)
        choices_add(&known, *each);
    for (const char *const *each = route->parameters; *each; each++)
        choices_add(&known, *each);
    if (known.count == 0)
        return fail(error, WS_BAD_INPUT, "%s takes no parameter; leave out '%s'", route->path, name);
    return choices_refuse(&known, "parameter", name, error);
}

/* The value is joined to its name, so that it cannot be taken for another option. */
static bool add_option(byte_buffer *options, parameter given)
{
    return buffer_add(options, "--", 2) && buffer_add(options, given.name, strlen(given.name)) &&
           buffer_add(options, "=", *given.value ? 1 : 0) &&
           buffer_add(options, given.value, strlen(given.value) + 1);
}

static ws_status spell_command(const call *now, const api_route *route, command_words *line, ws_error *error)
{
    const request *asked = now->asked;
    if (asked->flaw)
        return fail(error, WS_BAD_INPUT, "%s", asked->flaw);
    for (size_t i = 0; i < asked->parameter_count; i++) {
        parameter given = asked->parameters[i];
        if (is_among(given.name, route->options)) {
            if (!add_option(&line->options, given))
                return fail_for_memory(error);
        } else if (!is_among(given.name, route->parameters)) {
            return refuse_parameter(route, given.name, error);
        } else if (strcmp(given.value, request_value(asked, given.name)) != 0) {
            return fail(error, WS_BAD_INPUT, "%s is given twice; keep one", given.name);
        }
    }
    const char **word = line->words;
    *word++ = route->command;
    for (size_t at = 0; at < line->options.size; at += strlen(line->options.bytes + at) + 1)
        *word++ = line->options.bytes + at;
    *word++ = "--";
    *word = now->shared->args->operands[0];
    return WS_OK;
}

static bool is_running(void *context)
{
    const call *now = context;
    return !atomic_load(&now->shared->stopping);
}

static ws_status run_call(call *now, const api_route *route, command_words *line)
{
    session *current = &now->current;
    ws_status status = spell_command(now, route, line, &current->error);
    if (status == WS_OK)
        status = parse_arguments(line->words, &current->args, &current->error);
    if (status != WS_OK)
        return status;
    session_begin_captured(current, line->words, &now->out);
    current->while_busy = (busy_hook){is_running, now};
    int64_t limit = (int64_t)current->report.query.limit;
    status = request_integer(now->asked, "limit", 1, MOST_LISTED, &limit, &current->error);
    current->report.query.limit = (uint64_t)limit;
    if (status == WS_OK)
        status = route->answer(now);
    session_end(current);
    return status == WS_OK && sink_flush(&now->out) ? fail_for_memory(&current->error) : status;
}

static http_status http_status_of(ws_status status)
{
    switch (status) {
    case WS_BAD_INPUT:
        return HTTP_BAD_REQUEST;
    case WS_NOT_SCANNED:
        return HTTP_NOT_SCANNED;
    case WS_BUSY:
    case WS_INTERRUPTED:
        return HTTP_UNAVAILABLE;
    default:
        return HTTP_FAILED;
    }
}

void call_route(service *shared, const api_route *route, const request *asked, reply *answer)
{
    call now = {.shared = shared, .asked = asked, .answer = answer};
    command_words line = {0};
    sink_init_diverted(&now.out, buffer_add, &answer->body);
    answer->type = "application/json";
    ws_status status = run_call(&now, route, &line);
    /* A world that is gone, or half copied, is not the request's fault. */
    if (status == WS_BAD_INPUT && now.current.world_refused)
        status = WS_BUSY;
    if (status != WS_OK)
        reply_refuse(answer, http_status_of(status), "%s", now.current.error.message);
    free(now.current.args.operands);
    free(line.options.bytes);
}

ws_status call_open(call *now)
{
    ws_status status = session_open_world(&now->current, now->shared->args->operands[0], WS_OPEN_READ);
    return status == WS_OK ? session_open_snapshot(&now->current) : status;
}

ws_status call_open_map(call *now, const ws_map **map)
{
    ws_status status = call_open(now);
    return status == WS_OK ? session_find_map(&now->current, now->current.args.map, map) : status;
}

records call_begin_document(call *now)
{
    records writer = {.run = &now->current.report, .json = {.out = &now->out, .indent = 2}};
    json_begin_object(&writer.json, NULL, JSON_TALL);
    return writer;
}
