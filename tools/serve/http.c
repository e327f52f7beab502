#include "tools/serve/http.h"

#include "tools/base/failure.h"

#include <dlfcn.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 128,
    IDLE_SECONDS = 30,
    MOST_HEAD_BYTES = 32 << 10,
    /* A client that is cut off while it sends may never see the error, so this much is read and dropped. */
    MOST_DROPPED_BYTES = 16 << 20
};

#define LIBRARY_NAME "libmicrohttpd.so.12"

#define EACH_FUNCTION(apply)                                                                             \
    apply(start_daemon) apply(stop_daemon) apply(lookup_connection_value) apply(get_connection_values_n) \
        apply(create_response_from_buffer) apply(add_response_header) apply(queue_response)              \
            apply(destroy_response)

#define DECLARE(name) __typeof__(&MHD_##name) name; /* NOLINT(bugprone-macro-parentheses) */
#define BIND(name) &&bind_function(library, "MHD_" #name, (void *)&server->name)

struct http_server {
    EACH_FUNCTION(DECLARE)
    struct MHD_Daemon *daemon;
    http_handler *handle;
    void *context;
};

typedef struct upload {
    byte_buffer body;
    uint64_t size; /* with what was dropped */
} upload;

static const char *const constant_headers[][2] = {
    {"Content-Security-Policy", ("default-src 'self'; img-src 'self' data:; object-src 'none'; "
                                 "base-uri 'none'; form-action 'none'; frame-ancestors 'none'")},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
};

/* ISO C has no cast from dlsym's result to a function pointer. */
static bool bind_function(void *library, const char *name, void *pointer)
{
    void *function = dlsym(library, name);
    memcpy(pointer, (const void *)&function, sizeof function);
    return function;
}

static bool load_library(http_server *server, ws_error *error)
{
    void *library = dlopen(LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL);
    if (library EACH_FUNCTION(BIND))
        return true;
    fail(error, WS_BAD_INPUT,
         "serve needs the library libmicrohttpd, which does not load (%s); install it, on Debian as "
         "libmicrohttpd12",
         dlerror());
    return false;
}

static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size)
{
    (void)kind;
    request *asked = context;
    if (strlen(name) != name_size || (value && strlen(value) != value_size))
        asked->flaw = "a parameter holds a zero byte";
    else if (asked->parameter_count == MOST_PARAMETERS)
        asked->flaw = "there are too many parameters";
    else if (name_size > 0 || value_size > 0)
        asked->parameters[asked->parameter_count++] = (parameter){name, value ? value : ""};
    return asked->flaw ? MHD_NO : MHD_YES;
}

static bool add_headers(const http_server *server, struct MHD_Response *response, const reply *answer)
{
    for (size_t i = 0; i < COUNT_OF(constant_headers); i++)
        if (!server->add_response_header(response, constant_headers[i][0], constant_headers[i][1]))
            return false;
    return server->add_response_header(response, "Content-Type", answer->type) &&
           server->add_response_header(response, "Cache-Control",
                                       answer->lasting ? "private, max-age=600" : "no-store") &&
           (!answer->allowed_methods ||
            server->add_response_header(response, "Allow", answer->allowed_methods));
}

static enum MHD_Result respond(const http_server *server, struct MHD_Connection *connection, request *asked)
{
    asked->host = server->lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    asked->origin = server->lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    server->get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, take_parameter, asked);
    reply answer = {.status = HTTP_OK};
    server->handle(server->context, asked, &answer);
    struct MHD_Response *response =
        server->create_response_from_buffer(answer.body.size, answer.body.bytes, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        free(answer.body.bytes);
        return MHD_NO;
    }
    bool queued =
        add_headers(server, response, &answer) && server->queue_response(connection, answer.status, response);
    server->destroy_response(response);
    return queued ? MHD_YES : MHD_NO;
}

/* Called once for the head, once for each piece of the body, and once more at its end. */
static enum MHD_Result take_request(void *context, struct MHD_Connection *connection, const char *path,
                                    const char *method, const char *version, const char *piece,
                                    size_t *piece_size, void **state)
{
    (void)version;
    const http_server *server = context;
    upload *sent = *state;
    request asked = {.method = method, .path = path};
    if (!sent) {
        const char *length = server->lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
        asked.too_large = length && strtoull(length, NULL, 10) > MOST_DROPPED_BYTES;
        if (asked.too_large)
            return respond(server, connection, &asked);
        *state = calloc(1, sizeof *sent);
        return *state ? MHD_YES : MHD_NO;
    }
    if (*piece_size > 0) {
        sent->size += *piece_size;
        bool goes_on = sent->size > MOST_BODY_BYTES ? sent->size <= MOST_DROPPED_BYTES
                                                    : buffer_add(&sent->body, piece, *piece_size);
        *piece_size = 0;
        return goes_on ? MHD_YES : MHD_NO;
    }
    asked.body = sent->body;
    asked.too_large = sent->size > MOST_BODY_BYTES;
    return respond(server, connection, &asked);
}

static void end_request(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode cause)
{
    (void)context, (void)connection, (void)cause;
    upload *sent = *state;
    if (sent)
        free(sent->body.bytes);
    free(sent);
    *state = NULL;
}

ws_status http_start(int listening, http_handler *handle, void *context, http_server **server,
                     ws_error *error)
{
    http_server *made = calloc(1, sizeof *made);
    if (made && load_library(made, error)) {
        made->handle = handle;
        made->context = context;
        made->daemon = made->start_daemon(
            MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
            take_request, made, MHD_OPTION_LISTEN_SOCKET, listening, MHD_OPTION_CONNECTION_LIMIT,
            (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MOST_HEAD_BYTES, MHD_OPTION_NOTIFY_COMPLETED,
            end_request, NULL, MHD_OPTION_END);
        if (made->daemon) {
            *server = made;
            return WS_OK;
        }
        fail(error, WS_IO_FAILED, "the server cannot start: the system is short of threads, files or memory");
    }
    ws_status status = made ? error->status : fail_for_memory(error);
    free(made);
    close(listening);
    return status;
}

void http_stop(http_server *server)
{
    server->stop_daemon(server->daemon);
    free(server);
}
