/* What the server makes of a request: it checks it, and hands it to a file or to a route of the API. */
#ifndef SERVE_SERVICE_H
#define SERVE_SERVICE_H

#include "tools/cli/options.h"
#include "tools/serve/listener.h"
#include "tools/serve/message.h"

#include <semaphore.h>
#include <stdatomic.h>

typedef struct service {
    const arguments *args; /* of the serve command */
    ip_address address;
    const char *web_folder; /* or NULL */
    atomic_bool stopping;
    /* Memory follows the work that runs at once, not the number of clients. */
    sem_t free_workers, free_players;
} service;

void service_begin(service *shared, const arguments *args, ip_address address);
void service_end(service *shared);

/* An http_handler, whose context is the service. */
void service_answer(void *context, const request *asked, reply *answer);

#endif
