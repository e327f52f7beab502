#include "tools/base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ws_status fail(ws_error *error, ws_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    error->status = status;
    return status;
}

ws_status fail_for_memory(ws_error *error)
{
    return fail(error, WS_NO_MEMORY, "out of memory");
}

ws_status fail_more(ws_error *error, const char *format, ...)
{
    size_t length = strlen(error->message);
    va_list values;
    va_start(values, format);
    vsnprintf(error->message + length, sizeof error->message - length, format, values);
    va_end(values);
    return error->status;
}
