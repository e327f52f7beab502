#include "tools/serve/message.h"

#include "tools/base/failure.h"
#include "tools/base/json.h"
#include "tools/base/list.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool buffer_add(void *buffer, const void *bytes, size_t size)
{
    byte_buffer *held = buffer;
    if (size == 0)
        return true;
    if (size > held->capacity - held->size &&
        !list_grow((void *)&held->bytes, &held->capacity, held->size + size, 1))
        return false;
    memcpy(held->bytes + held->size, bytes, size);
    held->size += size;
    return true;
}

const char *request_value(const request *asked, const char *name)
{
    for (size_t i = 0; i < asked->parameter_count; i++)
        if (strcmp(asked->parameters[i].name, name) == 0)
            return asked->parameters[i].value;
    return NULL;
}

ws_status request_integer(const request *asked, const char *name, int64_t least, int64_t most, int64_t *value,
                          ws_error *error)
{
    const char *text = request_value(asked, name);
    if (!text)
        return WS_OK;
    const char *digits = text + (*text == '-');
    errno = 0;
    *value = strtoll(text, NULL, 10);
    if (errno == 0 && *digits && !digits[strspn(digits, "0123456789")] && *value >= least && *value <= most)
        return WS_OK;
    return fail(error, WS_BAD_INPUT, "%s needs a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                name, least, most, text);
}

static const char *code_of(http_status status)
{
    switch (status) {
    case HTTP_BAD_REQUEST:
        return "badRequest";
    case HTTP_FORBIDDEN:
        return "forbidden";
    case HTTP_NOT_FOUND:
        return "notFound";
    case HTTP_BAD_METHOD:
        return "badMethod";
    case HTTP_NOT_SCANNED:
        return "notScanned";
    case HTTP_TOO_LARGE:
        return "tooLarge";
    case HTTP_UNAVAILABLE:
        return "unavailable";
    default:
        return "failed";
    }
}

void reply_refuse(reply *answer, http_status status, const char *format, ...)
{
    ws_error cause;
    va_list values;
    va_start(values, format);
    vsnprintf(cause.message, sizeof cause.message, format, values);
    va_end(values);
    answer->status = status;
    answer->type = "application/json";
    answer->lasting = false;
    answer->body.size = 0;
    sink out;
    sink_init_diverted(&out, buffer_add, &answer->body);
    json_writer json = {.out = &out};
    json_begin_object(&json, NULL, JSON_FLAT);
    json_begin_object(&json, "error", JSON_FLAT);
    json_string(&json, "code", code_of(status));
    json_string(&json, "message", cause.message);
    json_end_object(&json);
    json_end_object(&json);
    sink_flush(&out);
}
