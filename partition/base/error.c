#include "partition/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A message that was cut at the end of its buffer must still be UTF-8. */
static void drop_cut_character(char *text, size_t capacity)
{
    size_t length = strlen(text);
    if (length + 1 < capacity)
        return;
    while (length > 0 && ((unsigned char)text[length - 1] & 0xC0) == 0x80)
        length--;
    if (length > 0 && (unsigned char)text[length - 1] >= 0xC0)
        length--;
    text[length] = '\0';
}

static void format_message(char *text, size_t capacity, const char *format, va_list arguments)
{
    vsnprintf(text, capacity, format, arguments);
    drop_cut_character(text, capacity);
}

void ws__error_set(ws_error *error, ws_status status, const char *format, ...)
{
    if (!error)
        return;
    char message[sizeof error->message]; /* an argument may point into the old message */
    va_list arguments;
    va_start(arguments, format);
    format_message(message, sizeof message, format, arguments);
    va_end(arguments);
    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
}

void ws__error_prefix(ws_error *error, const char *format, ...)
{
    if (!error)
        return;
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    format_message(place, sizeof place, format, arguments);
    va_end(arguments);
    ws__error_set(error, error->status, "%s: %s", place, error->message);
}

void ws__warn(const ws_observer *observer, const char *format, ...)
{
    if (!observer || !observer->warn)
        return;
    char message[sizeof(ws_error)];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, sizeof message, format, arguments);
    va_end(arguments);
    observer->warn(observer->context, message);
}

ws_status ws__progress(const ws_observer *observer, const char *stage, uint64_t tiles_done,
                       uint64_t tiles_total, ws_error *error)
{
    ws_progress progress = {.stage = stage, .unit = "tiles", .done = tiles_done, .total = tiles_total};
    if (observer && observer->progress && !observer->progress(observer->context, &progress))
        return WS_FAIL(error, WS_INTERRUPTED, "interrupted");
    return WS_OK;
}
