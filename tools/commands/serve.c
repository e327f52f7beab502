#include "tools/base/failure.h"
#include "tools/cli/session.h"
#include "tools/serve/http.h"
#include "tools/serve/service.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    USUAL_PORT = 8173
};

/* It is read again for each request, so it cannot be a pipe. */
static ws_status check_route(const char *path, ws_error *error)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return fail(error, WS_BAD_INPUT, "--route needs a plain file, which %s is not", path);
    ws_route *route = NULL;
    ws_status status = ws_route_open(path, NULL, &route, error);
    const ws_waypoint *row = NULL;
    while (status == WS_OK && (status = ws_route_next(route, &row, error)) == WS_OK && row)
        continue;
    ws_route_close(route);
    return status;
}

static ws_status check_world(session *current)
{
    const char *path = current->args.operands[0];
    ws_status status = session_open_world(current, path, WS_OPEN_READ);
    if (status == WS_OK)
        status = session_open_snapshot(current);
    if (status == WS_OK && session_require_current(current) != WS_OK)
        session_tell(current, STYLE_WARNING, "warning", current->error.message);
    session_end(current);
    return status;
}

static void announce(session *current, const ip_address *address)
{
    if (!address_is_loopback(address))
        session_tell(current, STYLE_WARNING, "warning",
                     "anyone who can reach this address can read the world: there is no password, and no "
                     "encryption");
    sink out;
    sink_init(&out, STDOUT_FILENO, current->args.colour);
    text_put(&out, STYLE_PLAIN, listener_url(address).text);
    text_end_line(&out);
    if (out.terminal) {
        text_put(&out, STYLE_PLAIN, "Open this in a browser. Ctrl-C stops the server.");
        text_end_line(&out);
    }
    sink_flush(&out);
}

/* The server's threads inherit the mask, so that signals come to this one. */
static ws_status serve_until_signal(session *current, service *shared, int listening)
{
    sigset_t stops, former;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stops, &former);
    http_server *server;
    ws_status status = http_start(listening, service_answer, shared, &server, &current->error);
    if (status == WS_OK) {
        announce(current, &shared->address);
        while (!*current->report.interrupted)
            sigsuspend(&former);
        atomic_store(&shared->stopping, true);
        http_stop(server);
    }
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return status;
}

static ws_status run_serve(session *current)
{
    const arguments *args = &current->args;
    ip_address address;
    if (!address_parse(args->host ? args->host : "localhost", &address))
        return fail(&current->error, WS_BAD_INPUT,
                    "--host needs an IP address of this machine, or 0.0.0.0 for all of them, not '%s'",
                    args->host);
    ws_status status = args->route ? check_route(args->route, &current->error) : WS_OK;
    if (status == WS_OK)
        status = check_world(current);
    int listening = -1;
    if (status == WS_OK)
        status = listener_open(&address, args->port.given ? (uint16_t)args->port.value : USUAL_PORT,
                               &listening, &current->error);
    if (status != WS_OK)
        return status;
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 2); /* else each connection's thread keeps a heap as large as its largest answer */
#endif
    service shared;
    service_begin(&shared, args, address);
    status = serve_until_signal(current, &shared, listening);
    service_end(&shared);
    return status;
}

const command serve_command = {
    .name = "serve",
    .summary = "Show a world as a map in the browser",
    .usage = "WORLD [--port N]",
    .description =
        "Prints a URL, and serves a web map of the world and its findings there until Ctrl-C, with a "
        "JSON API that answers as query does. It only reads, so scans and imports can go on, and the "
        "page follows them. Only this machine can connect, unless --host says otherwise.",
    .examples = {"serve world.wsdb", "serve world.wsdb --port 0 --route walk.csv --range 64",
                 "serve world.wsdb --host 0.0.0.0 --allow-host buildbox"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_SERVING | GROUP_GENERAL,
    .subject = SUBJECT_INFO,
    .run = run_serve,
};
