/* Writing and reading the numbers in blobs. Failure is sticky on both sides, so one check at the end is
 * enough. */
#ifndef WS_BASE_BYTES_H
#define WS_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ws_blob {
    const uint8_t *bytes;
    size_t size;
} ws_blob;

/* All zero is an empty writer. */
typedef struct ws_writer {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
} ws_writer;

typedef struct ws_reader {
    const uint8_t *next, *end;
    bool failed;
} ws_reader;

enum {
    WS_LONGEST_NUMBER = 10,
    WS_CHECKSUM_SIZE = 8
};

/* Makes room for `size` more bytes. */
bool ws__writer_grow(ws_writer *writer, size_t size);
void ws__writer_free(ws_writer *writer);

static inline void ws__writer_clear(ws_writer *writer)
{
    writer->size = 0;
    writer->failed = false;
}

static inline ws_blob ws__written(const ws_writer *writer)
{
    return (ws_blob){writer->bytes, writer->size};
}

/* Seven bits a byte, lowest first; the top bit says that more follow. */
static inline void ws__put(ws_writer *writer, uint64_t value)
{
    if (writer->capacity - writer->size < WS_LONGEST_NUMBER && !ws__writer_grow(writer, WS_LONGEST_NUMBER))
        return;
    uint8_t *next = writer->bytes + writer->size;
    for (; value >= 0x80; value >>= 7)
        *next++ = (uint8_t)(value | 0x80);
    *next++ = (uint8_t)value;
    writer->size = (size_t)(next - writer->bytes);
}

/* 0, -1, 1, -2 become 0, 1, 2, 3. */
static inline void ws__put_signed(ws_writer *writer, int64_t value)
{
    ws__put(writer, ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0));
}

/* Eight bytes, lowest first. */
void ws__put_word(ws_writer *writer, uint64_t value);
void ws__put_bytes(ws_writer *writer, const void *bytes, size_t size);

/* Appends the hash of all that has been written, and returns it. */
uint64_t ws__put_checksum(ws_writer *writer);

static inline ws_reader ws__reader(ws_blob blob)
{
    return (ws_reader){blob.bytes, blob.size ? blob.bytes + blob.size : blob.bytes, false};
}

/* A reader of what comes before the blob's checksum. It has failed if the checksum is wrong. */
ws_reader ws__checked_reader(ws_blob blob, uint64_t *checksum);

static inline size_t ws__unread(const ws_reader *reader)
{
    return (size_t)(reader->end - reader->next);
}

static inline uint64_t ws__get(ws_reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && reader->next != reader->end; shift += 7) {
        uint8_t byte = *reader->next++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}

static inline int64_t ws__get_signed(ws_reader *reader)
{
    uint64_t value = ws__get(reader);
    return (int64_t)(value >> 1) ^ -(int64_t)(value & 1);
}

/* A number below `limit`, which is at most 2^32. Anything else fails and gives 0. */
static inline uint32_t ws__get_below(ws_reader *reader, uint64_t limit)
{
    uint64_t value = ws__get(reader);
    if (value < limit)
        return (uint32_t)value;
    reader->failed = true;
    return 0;
}

/* How many items follow. Each takes a byte or more, so a blob cannot claim more memory than its size allows.
 */
static inline uint32_t ws__get_count(ws_reader *reader)
{
    return ws__get_below(reader, ws__unread(reader) < UINT32_MAX ? ws__unread(reader) : UINT32_MAX);
}

/* `base` plus a signed number, wrapping round. */
static inline int32_t ws__get_offset(ws_reader *reader, int32_t base)
{
    return (int32_t)((uint32_t)base + (uint32_t)ws__get_signed(reader));
}

uint64_t ws__get_word(ws_reader *reader);

/* An empty blob on failure. */
ws_blob ws__get_bytes(ws_reader *reader, uint64_t size);

/* XXH3, 64 bits. Chain calls through `seed`. */
uint64_t ws__hash(uint64_t seed, const void *bytes, size_t size);
uint64_t ws__hash_number(uint64_t seed, uint64_t number);

/* NULL and "" differ. */
uint64_t ws__hash_text(uint64_t seed, const char *text);

#endif
