#include "partition/text/input.h"

#include "partition/base/list.h"
#include "partition/text/words.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* UTF-16 is read into the last third of the buffer, and may double as it is decoded into the rest. */
enum {
    CHUNK = 64 * 1024,
    WIDE_START = 2 * CHUNK,
    BUFFER_SIZE = 3 * CHUNK,
    REPLACEMENT_CHARACTER = 0xFFFD
};

static bool is_wide(const ws_input *input)
{
    return input->encoding == WS_UTF16_LITTLE || input->encoding == WS_UTF16_BIG;
}

static size_t read_chunk(ws_input *input, char *bytes)
{
    input->buffered = (ws_input_mark){.chunk = input->bytes_read,
                                      .high_surrogate = input->high_surrogate,
                                      .after_return = input->after_return};
    size_t size = fread(bytes, 1, CHUNK, input->file);
    if (ferror(input->file) && !input->failure)
        input->failure = errno ? errno : EIO;
    input->bytes_read += size;
    return size;
}

static size_t decode_unit(ws_input *input, uint32_t unit, char *text)
{
    uint32_t high = input->high_surrogate;
    bool is_high = (unit & 0xFC00) == 0xD800, is_low = (unit & 0xFC00) == 0xDC00;
    input->high_surrogate = is_high ? unit : 0;
    if (high && is_low)
        return ws__utf8_encode(0x10000 + ((high & 0x3FF) << 10 | (unit & 0x3FF)), text);
    size_t length = high || is_low ? ws__utf8_encode(REPLACEMENT_CHARACTER, text) : 0;
    return is_high || is_low ? length : length + ws__utf8_encode(unit, text + length);
}

static size_t decode_wide(ws_input *input, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)input->buffer + WIDE_START;
    size_t high = input->encoding == WS_UTF16_LITTLE, length = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        length += decode_unit(input, unit, input->buffer + length);
    }
    return length;
}

static size_t unify_line_ends(ws_input *input, size_t size)
{
    char *text = input->buffer;
    if (!input->after_return && !memchr(text, '\r', size))
        return size;
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        if (c != '\n' || !input->after_return)
            text[length++] = (char)(c == '\r' ? '\n' : c);
        input->after_return = c == '\r';
    }
    return length;
}

static void present_chunk(ws_input *input, size_t size)
{
    if (is_wide(input))
        size = decode_wide(input, size);
    if (input->encoding != WS_BINARY)
        size = unify_line_ends(input, size);
    input->buffer[size] = '\0';
    input->next = input->buffer;
    input->end = input->buffer + size;
}

bool ws__input_refill(ws_input *input)
{
    size_t size;
    do {
        size = read_chunk(input, input->buffer + (is_wide(input) ? WIDE_START : 0));
        present_chunk(input, size);
    } while (size && input->next == input->end);
    return size > 0;
}

/* Without a byte-order mark, UTF-16 shows by the zero half of its first character. */
static ws_encoding encoding_of(const char *bytes, size_t size)
{
    if (size >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || (bytes[0] && !bytes[1])))
        return WS_UTF16_LITTLE;
    if (size >= 2 && (!memcmp(bytes, "\xFE\xFF", 2) || (!bytes[0] && bytes[1])))
        return WS_UTF16_BIG;
    return WS_UTF8;
}

static ws_status open_file(ws_input *input, const char *path, ws_error *error)
{
    *input = (ws_input){.path = path, .line = 1, .file = fopen(path, "rb")};
    struct stat facts;
    if (!input->file || fstat(fileno(input->file), &facts) != 0)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    if (S_ISDIR(facts.st_mode))
        return WS_FAIL(error, WS_BAD_INPUT, "%s: this is a folder; name a file", path);
    input->size = S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
    input->buffer = malloc(BUFFER_SIZE);
    return input->buffer ? WS_OK : WS_OUT_OF_MEMORY(error);
}

ws_status ws__input_open_binary(ws_input *input, const char *path, ws_error *error)
{
    WS_TRY(open_file(input, path, error));
    ws__input_refill(input);
    return WS_OK;
}

ws_status ws__input_open_text(ws_input *input, const char *path, ws_error *error)
{
    WS_TRY(open_file(input, path, error));
    size_t size = read_chunk(input, input->buffer);
    input->encoding = encoding_of(input->buffer, size);
    if (is_wide(input))
        memcpy(input->buffer + WIDE_START, input->buffer, size);
    present_chunk(input, size);
    while (!strncmp(input->next, "\xEF\xBB\xBF", 3))
        input->next += 3;
    return WS_OK;
}

ws_status ws__input_close(ws_input *input, ws_status status, ws_error *error)
{
    if (input->failure)
        status =
            WS_FAIL(error, WS_IO_FAILED, "%s: cannot read it: %s", input->path, strerror(input->failure));
    if (input->file)
        fclose(input->file);
    free(input->buffer);
    *input = (ws_input){0};
    return status;
}

ws_input_mark ws__input_mark(const ws_input *input)
{
    ws_input_mark mark = input->buffered;
    mark.index = (uint32_t)(input->next - input->buffer);
    mark.line = input->line;
    return mark;
}

ws_status ws__input_seek(ws_input *input, ws_input_mark mark, ws_error *error)
{
    if (mark.chunk != input->buffered.chunk) {
        if (fseeko(input->file, (off_t)mark.chunk, SEEK_SET) != 0)
            return WS_FAIL(error, WS_IO_FAILED, "%s: cannot read it again: %s", input->path, strerror(errno));
        input->bytes_read = mark.chunk;
        input->high_surrogate = mark.high_surrogate;
        input->after_return = mark.after_return;
        ws__input_refill(input);
    }
    if (mark.index > input->end - input->buffer)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: it changed while it was read; try again", input->path);
    input->next = input->buffer + mark.index;
    input->line = mark.line;
    return WS_OK;
}

size_t ws__input_read(ws_input *input, void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size && ws__input_peek(input) != EOF) {
        size_t part = WS_MIN(size - done, (size_t)(input->end - input->next));
        memcpy((char *)bytes + done, input->next, part);
        input->next += part;
        done += part;
    }
    return done;
}

uint64_t ws__input_remaining(const ws_input *input)
{
    uint64_t taken = input->bytes_read - (uint64_t)(input->end - input->next);
    return input->size > taken ? input->size - taken : 0;
}
