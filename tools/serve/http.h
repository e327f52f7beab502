/* HTTP, by libmicrohttpd. It is loaded at need, since it brings a TLS library that would slow the start of
   every command. */
#ifndef SERVE_HTTP_H
#define SERVE_HTTP_H

#include "tools/serve/message.h"

typedef struct http_server http_server;

/* Called on the thread of the request's connection. The reply starts empty, as HTTP_OK. */
typedef void http_handler(void *context, const request *asked, reply *answer);

/* Takes over the listening socket, on failure too. */
ws_status http_start(int listening, http_handler *handle, void *context, http_server **server,
                     ws_error *error);

/* Waits for the handlers that are running. */
void http_stop(http_server *server);

#endif
