/* A request and its reply, apart from the library that carries them. */
#ifndef SERVE_MESSAGE_H
#define SERVE_MESSAGE_H

#include "tools/base/sink.h"
#include "worldscan.h"

enum {
    MOST_PARAMETERS = 32,
    MOST_BODY_BYTES = 64 << 10
};

typedef enum http_status {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_NOT_SCANNED = 409,
    HTTP_TOO_LARGE = 413,
    HTTP_FAILED = 500,
    HTTP_UNAVAILABLE = 503
} http_status;

/* All zero is empty. */
typedef struct byte_buffer {
    char *bytes;
    size_t size, capacity;
} byte_buffer;

/* A ws_output whose context is a byte_buffer. False if memory runs out. */
bool buffer_add(void *buffer, const void *bytes, size_t size);

typedef struct parameter {
    const char *name, *value; /* decoded; a missing value is "" */
} parameter;

typedef struct request {
    const char *method, *path;
    const char *host, *origin; /* NULL without that header */
    parameter parameters[MOST_PARAMETERS];
    size_t parameter_count;
    const char *flaw; /* why its parameters cannot be used, or NULL */
    byte_buffer body;
    bool too_large; /* the body was dropped */
} request;

typedef struct reply {
    http_status status;
    const char *type;
    const char *allowed_methods; /* with HTTP_BAD_METHOD */
    bool lasting;                /* a browser may keep it */
    byte_buffer body;
} reply;

/* NULL if it is not given. */
const char *request_value(const request *asked, const char *name);

/* Leaves `value` alone if the parameter is not given. */
ws_status request_integer(const request *asked, const char *name, int64_t least, int64_t most, int64_t *value,
                          ws_error *error);

/* Replaces what the reply holds by a JSON error. */
void reply_refuse(reply *answer, http_status status, const char *format, ...) PRINTF_LIKE(3);

#endif
