#include "tools/base/sink.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    USUAL_COLUMNS = 80,
    USUAL_ROWS = 24
};

void sink_measure(sink *out)
{
    struct winsize size;
    bool known = out->terminal && ioctl(out->descriptor, TIOCGWINSZ, &size) == 0;
    out->columns = known && size.ws_col > 0 ? size.ws_col : out->terminal ? USUAL_COLUMNS : 0;
    out->rows = known && size.ws_row > 0 ? size.ws_row : out->terminal ? USUAL_ROWS : 0;
}

void sink_init(sink *out, int descriptor, colour_mode colour)
{
    const char *term = getenv("TERM");
    const char *no_color = getenv("NO_COLOR");
    out->descriptor = descriptor;
    out->divert = NULL;
    out->failure = 0;
    out->flushed = 0;
    out->used = 0;
    out->terminal = isatty(descriptor);
    out->controls = out->terminal && !(term && strcmp(term, "dumb") == 0);
    sink_measure(out);
    out->colour = colour == COLOUR_AUTO ? out->controls && !(no_color && *no_color) : colour == COLOUR_ALWAYS;
}

void sink_init_diverted(sink *out, bool (*divert)(void *context, const void *bytes, size_t size),
                        void *context)
{
    *out = (sink){.descriptor = -1, .divert = divert, .context = context};
}

bool sink_has_room(sink *out)
{
    struct pollfd request = {.fd = out->descriptor, .events = POLLOUT};
    if (poll(&request, 1, 0) > 0 && (request.revents & (POLLERR | POLLHUP)) && !out->failure)
        out->failure = EPIPE;
    return request.revents != 0;
}

/* The parent process may have left a pipe non-blocking. */
static bool wait_for_room(int descriptor)
{
    struct pollfd request = {.fd = descriptor, .events = POLLOUT};
    return poll(&request, 1, -1) >= 0;
}

int sink_flush(sink *out)
{
    if (out->divert && !out->failure && !out->divert(out->context, out->buffer, out->used))
        out->failure = ENOMEM;
    /* EINTR is a failure too: the only signals that the program catches ask it to stop. */
    for (size_t sent = 0; !out->divert && sent < out->used && !out->failure;) {
        ssize_t written = write(out->descriptor, out->buffer + sent, out->used - sent);
        if (written >= 0)
            sent += (size_t)written;
        else if (errno != EAGAIN || !wait_for_room(out->descriptor))
            out->failure = errno;
    }
    out->flushed += out->used;
    out->used = 0;
    return out->failure;
}

void sink_write(sink *out, const char *bytes, size_t size)
{
    if (size == 1 && out->used < sizeof out->buffer) { /* most text comes a character at a time */
        out->buffer[out->used++] = *bytes;
        return;
    }
    while (size > 0) {
        if (out->used == sizeof out->buffer)
            sink_flush(out);
        size_t room = sizeof out->buffer - out->used;
        size_t part = size < room ? size : room;
        memcpy(out->buffer + out->used, bytes, part);
        out->used += part;
        bytes += part;
        size -= part;
    }
}

void sink_put(sink *out, const char *text)
{
    sink_write(out, text, strlen(text));
}

void sink_repeat(sink *out, char character, size_t count)
{
    while (count-- > 0)
        sink_write(out, &character, 1);
}

void sink_format(sink *out, const char *format, ...)
{
    char text[128];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    sink_put(out, text);
}

void sink_spell_bytes(sink *out, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sink_format(out, "\\x%02x", (unsigned char)bytes[i]);
}

uint64_t sink_position(const sink *out)
{
    return out->flushed + out->used;
}

void sink_count(sink *out, uint64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    sink_write(out, digits + first, sizeof digits - first);
}

void sink_integer(sink *out, int64_t value)
{
    if (value < 0)
        sink_put(out, "-");
    sink_count(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void sink_real(sink *out, double value)
{
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value + 0.0); /* the sum turns -0 into 0 */
        if (strtod(text, NULL) == value)
            break;
    }
    sink_put(out, text);
}

static bool drop_bytes(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

void sink_init_discarding(sink *out)
{
    sink_init_diverted(out, drop_bytes, NULL);
}
