/* One call of the API. It is a session like that of a command, with a world of its own that it opens and
   closes, so nothing is held between requests and a file that was replaced is picked up. */
#ifndef SERVE_CALL_H
#define SERVE_CALL_H

#include "tools/cli/session.h"
#include "tools/report/json/records.h"
#include "tools/serve/service.h"

enum {
    MOST_ROUTE_OPTIONS = 16,
    MOST_OWN_PARAMETERS = 8
};

typedef struct call {
    service *shared;
    const request *asked;
    reply *answer;
    session current; /* its report has the limit, and writes into the answer */
    sink out;
} call;

typedef struct api_route {
    const char *path;
    const char *command;                         /* whose parser reads the options */
    const char *options[MOST_ROUTE_OPTIONS];     /* the parameters that are options of that command */
    const char *parameters[MOST_OWN_PARAMETERS]; /* the others */
    ws_status (*answer)(call *now);
    bool is_light; /* it need not wait for a worker */
    bool plays;    /* it takes a body, and runs a stream */
} api_route;

void call_route(service *shared, const api_route *route, const request *asked, reply *answer);

/* Opens the world and its snapshot. */
ws_status call_open(call *now);

/* The same, and finds the map that the request names. */
ws_status call_open_map(call *now, const ws_map **map);

/* Opens the answer's outermost object. */
records call_begin_document(call *now);

/* Names the state of the open world. */
ws_status call_revision(call *now, phrase *revision, uint64_t *last_scan);

ws_status answer_as_command(call *now);
ws_status answer_query(call *now);
ws_status answer_status(call *now);
ws_status answer_map(call *now);
ws_status answer_image(call *now);
ws_status answer_view(call *now);
ws_status answer_places(call *now);
ws_status answer_route(call *now);

#endif
