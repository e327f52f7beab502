/* The program's own errors travel as the library's do. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include "tools/base/sink.h"
#include "worldscan.h"

/* Fills `error` and returns `status`. */
ws_status fail(ws_error *error, ws_status status, const char *format, ...) PRINTF_LIKE(3);

ws_status fail_for_memory(ws_error *error);

/* Adds to the message of `error` and returns its status. */
ws_status fail_more(ws_error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
