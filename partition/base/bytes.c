#include "partition/base/bytes.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Blobs hold little-endian words, which this code copies as they are."
#endif

bool ws__writer_grow(ws_writer *writer, size_t size)
{
    if (writer->capacity - writer->size >= size)
        return true;
    size_t capacity = (writer->size + size) * 2;
    uint8_t *grown = size < SIZE_MAX / 4 ? realloc(writer->bytes, capacity) : NULL;
    if (!grown) {
        writer->failed = true;
        return false;
    }
    writer->bytes = grown;
    writer->capacity = capacity;
    return true;
}

void ws__writer_free(ws_writer *writer)
{
    free(writer->bytes);
    *writer = (ws_writer){0};
}

void ws__put_bytes(ws_writer *writer, const void *bytes, size_t size)
{
    if (size == 0 || !ws__writer_grow(writer, size))
        return;
    memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

void ws__put_word(ws_writer *writer, uint64_t value)
{
    ws__put_bytes(writer, &value, sizeof value);
}

uint64_t ws__put_checksum(ws_writer *writer)
{
    uint64_t checksum = ws__hash(0, writer->bytes, writer->size);
    ws__put_word(writer, checksum);
    return checksum;
}

ws_reader ws__checked_reader(ws_blob blob, uint64_t *checksum)
{
    *checksum = 0;
    if (blob.size >= WS_CHECKSUM_SIZE) {
        blob.size -= WS_CHECKSUM_SIZE;
        memcpy(checksum, blob.bytes + blob.size, sizeof *checksum);
        if (*checksum == ws__hash(0, blob.bytes, blob.size))
            return ws__reader(blob);
    }
    return (ws_reader){.failed = true};
}

ws_blob ws__get_bytes(ws_reader *reader, uint64_t size)
{
    if (size > ws__unread(reader))
        reader->failed = true;
    if (reader->failed || size == 0)
        return (ws_blob){0};
    ws_blob blob = {reader->next, size};
    reader->next += size;
    return blob;
}

uint64_t ws__get_word(ws_reader *reader)
{
    uint64_t value = 0;
    ws_blob blob = ws__get_bytes(reader, sizeof value);
    if (blob.size)
        memcpy(&value, blob.bytes, sizeof value);
    return value;
}

uint64_t ws__hash(uint64_t seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t ws__hash_number(uint64_t seed, uint64_t number)
{
    return ws__hash(seed, &number, sizeof number);
}

uint64_t ws__hash_text(uint64_t seed, const char *text)
{
    return ws__hash(seed, text, text ? strlen(text) + 1 : 0);
}
