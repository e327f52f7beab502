/* Reporting failures and warnings to the caller. */
#ifndef WS_BASE_ERROR_H
#define WS_BASE_ERROR_H

#include "worldscan.h"

#define WS_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Returns from the calling function if `call` fails. */
#define WS_TRY(call)                     \
    do {                                 \
        ws_status tried_status = (call); \
        if (tried_status != WS_OK)       \
            return tried_status;         \
    } while (0)

/* Fills `error`, which may be NULL, and yields `status`. A macro, so that analysers see what it yields. */
#define WS_FAIL(error, status, ...) (ws__error_set(error, status, __VA_ARGS__), (ws_status)(status))
#define WS_OUT_OF_MEMORY(error) WS_FAIL(error, WS_NO_MEMORY, "out of memory")

void ws__error_set(ws_error *error, ws_status status, const char *format, ...) WS_PRINTF(3);

/* Puts a place, such as a file name, in front of the message that `error` already holds. */
void ws__error_prefix(ws_error *error, const char *format, ...) WS_PRINTF(2);

/* `observer` may be NULL. */
void ws__warn(const ws_observer *observer, const char *format, ...) WS_PRINTF(2);

/* WS_INTERRUPTED if the observer asks to stop. */
ws_status ws__progress(const ws_observer *observer, const char *stage, uint64_t tiles_done,
                       uint64_t tiles_total, ws_error *error);

#endif
