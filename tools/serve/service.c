#include "tools/serve/service.h"

#include "tools/serve/call.h"
#include "tools/serve/web_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORKERS = 4
};

static const api_route routes[] = {
    {.path = "/api/status", .command = "info", .answer = answer_status, .is_light = true},
    {.path = "/api/world", .command = "info", .answer = answer_as_command},
    {.path = "/api/query",
     .command = "query",
     .options = {"map", "at", "box", "near", "radius", "source-units", "kind", "severity", "cells", "tiles",
                 "standing", "today", "brief"},
     .parameters = {"limit", "offset"},
     .answer = answer_query},
    {.path = "/api/why",
     .command = "why",
     .options = {"map", "at", "source-units"},
     .answer = answer_as_command},
    {.path = "/api/history", .command = "history", .parameters = {"limit"}, .answer = answer_as_command},
    {.path = "/api/map", .command = "query", .options = {"map"}, .answer = answer_map},
    {.path = "/api/image",
     .command = "query",
     .options = {"map"},
     .parameters = {"zoom", "x", "y", "z", "overlays", "revision"},
     .answer = answer_image},
    {.path = "/api/view",
     .command = "query",
     .options = {"map"},
     .parameters = {"x", "y", "z", "heading", "revision"},
     .answer = answer_view},
    {.path = "/api/places",
     .command = "query",
     .options = {"map", "box"},
     .parameters = {"limit"},
     .answer = answer_places},
    {.path = "/api/route",
     .command = "stream",
     .options = {"map", "range", "margin", "cone", "block"},
     .answer = answer_route,
     .plays = true},
};

void service_begin(service *shared, const arguments *args, ip_address address)
{
    *shared = (service){.args = args, .address = address, .web_folder = getenv("WORLDSCAN_WEB_DIR")};
    sem_init(&shared->free_workers, 0, args->threads.given ? (unsigned)args->threads.value : WORKERS);
    sem_init(&shared->free_players, 0, 1);
}

void service_end(service *shared)
{
    sem_destroy(&shared->free_workers);
    sem_destroy(&shared->free_players);
}

static const api_route *find_route(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (strcmp(routes[i].path, path) == 0)
            return &routes[i];
    return NULL;
}

static void call_in_turn(service *shared, const api_route *route, const request *asked, reply *answer)
{
    sem_t *turns = route->plays ? &shared->free_players : route->is_light ? NULL : &shared->free_workers;
    while (turns && sem_wait(turns) != 0 && errno == EINTR)
        continue;
    if (atomic_load(&shared->stopping))
        reply_refuse(answer, HTTP_UNAVAILABLE, "the server is stopping");
    else
        call_route(shared, route, asked, answer);
    if (turns)
        sem_post(turns);
}

void service_answer(void *context, const request *asked, reply *answer)
{
    service *shared = context;
    const api_route *route = find_route(asked->path);
    bool takes_body = route && route->plays;
    if (!asked->host || !host_is_allowed(asked->host, &shared->address, shared->args->allowed_hosts)) {
        reply_refuse(answer, HTTP_FORBIDDEN,
                     "this server does not answer to the Host '%s'; call it by its address, or start it with "
                     "--allow-host NAME",
                     asked->host ? asked->host : "");
    } else if (asked->origin && !origin_is_own(asked->origin, asked->host)) {
        reply_refuse(answer, HTTP_FORBIDDEN, "this server does not answer pages from %s", asked->origin);
    } else if (strcmp(asked->method, "GET") != 0 && strcmp(asked->method, "HEAD") != 0 &&
               !(takes_body && strcmp(asked->method, "POST") == 0)) {
        answer->allowed_methods = takes_body ? "GET, HEAD, POST" : "GET, HEAD";
        reply_refuse(answer, HTTP_BAD_METHOD, "%s takes %s, not %s", asked->path, answer->allowed_methods,
                     asked->method);
    } else if (asked->too_large) {
        reply_refuse(
            answer, HTTP_TOO_LARGE,
            "a request's body may have %d KiB; for a longer route, start the server with --route FILE",
            MOST_BODY_BYTES >> 10);
    } else if (route) {
        call_in_turn(shared, route, asked, answer);
    } else {
        answer_with_file(asked->path, shared->web_folder, answer);
    }
}
