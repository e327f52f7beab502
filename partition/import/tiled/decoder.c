#include "partition/import/tiled/decoder.h"

#include "partition/base/bytes.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    BATCH_GIDS = 16384,
    BATCH_BYTES = 4 * BATCH_GIDS,
    PACKED_BYTES = 3 * 4096,
    ZLIB_OR_GZIP = 32 + MAX_WBITS,
    NOT_BASE64 = 64,
    MOST_BYTES_AT_ONCE = 4 << 20 /* of a chunk, packed or not, for libdeflate */
};

typedef enum csv_place {
    BEFORE_NUMBER,
    IN_NUMBER,
    AFTER_NUMBER
} csv_place;

struct ws_gid_decoder {
    const ws_gid_receiver *receiver;
    ws_error *error;
    ws_tile_encoding encoding;
    const ws_tiled_chunk *chunk;
    uint64_t delivered; /* gids */

    csv_place place;
    uint64_t number;    /* the digits of CSV, or the bits of base64, that are not yet used */
    uint32_t bit_count; /* of base64 in `number` */
    uint8_t sextets[256];

    z_stream zlib;
    bool has_zlib, stream_ended;
    ZSTD_DCtx *zstd;

    /* libdeflate is three times as fast as zlib, but needs all of a chunk at once. */
    bool gathers;
    ws_writer gathered, inflated;
    struct libdeflate_decompressor *inflater;

    size_t filled; /* bytes of `batch` */
    uint32_t batch[BATCH_GIDS];
};

ws_gid_decoder *ws__decoder_create(const ws_gid_receiver *receiver, ws_error *error)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    ws_gid_decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        return NULL;
    decoder->receiver = receiver;
    decoder->error = error;
    memset(decoder->sextets, NOT_BASE64, sizeof decoder->sextets);
    for (int i = 0; i < NOT_BASE64; i++)
        decoder->sextets[(uint8_t)digits[i]] = (uint8_t)i;
    return decoder;
}

void ws__decoder_destroy(ws_gid_decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->has_zlib)
        inflateEnd(&decoder->zlib);
    ZSTD_freeDCtx(decoder->zstd);
    libdeflate_free_decompressor(decoder->inflater);
    ws__writer_free(&decoder->gathered);
    ws__writer_free(&decoder->inflated);
    free(decoder);
}

static uint64_t area_of(const ws_tiled_chunk *chunk)
{
    return (uint64_t)chunk->width * chunk->height;
}

static bool reset_stream(ws_gid_decoder *decoder)
{
    if (decoder->encoding == WS_TILES_DEFLATED && decoder->has_zlib)
        return inflateReset(&decoder->zlib) == Z_OK;
    if (decoder->encoding == WS_TILES_DEFLATED)
        return (decoder->has_zlib = inflateInit2(&decoder->zlib, ZLIB_OR_GZIP) == Z_OK);
    if (decoder->encoding == WS_TILES_ZSTD && !decoder->zstd)
        return (decoder->zstd = ZSTD_createDCtx()) != NULL;
    return true; /* zstd is between frames, or the last chunk would have failed */
}

ws_status ws__decoder_begin(ws_gid_decoder *decoder, const ws_tiled_layer *layer, const ws_tiled_chunk *chunk)
{
    decoder->encoding = layer->encoding;
    decoder->chunk = chunk;
    decoder->delivered = decoder->number = decoder->filled = decoder->bit_count = 0;
    decoder->place = BEFORE_NUMBER;
    decoder->stream_ended = false;
    decoder->gathers =
        layer->encoding == WS_TILES_DEFLATED && area_of(chunk) <= MOST_BYTES_AT_ONCE / sizeof(uint32_t);
    ws__writer_clear(&decoder->gathered);
    if (!reset_stream(decoder))
        return WS_OUT_OF_MEMORY(decoder->error);
    return decoder->receiver->begin(decoder->receiver->context, layer, chunk);
}

static ws_status too_many(const ws_gid_decoder *decoder)
{
    return WS_FAIL(decoder->error, WS_BAD_INPUT, "the data holds more than the %u x %u tiles of its size",
                   decoder->chunk->width, decoder->chunk->height);
}

static ws_status deliver(ws_gid_decoder *decoder)
{
    size_t count = decoder->filled / sizeof(uint32_t);
    if (count > area_of(decoder->chunk) - decoder->delivered)
        return too_many(decoder);
    decoder->delivered += count;
    decoder->filled %= sizeof(uint32_t);
    return decoder->receiver->gids(decoder->receiver->context, decoder->batch, count);
}

static ws_status deliver_if_full(ws_gid_decoder *decoder)
{
    return decoder->filled == BATCH_BYTES ? deliver(decoder) : WS_OK;
}

ws_status ws__decoder_gid(ws_gid_decoder *decoder, uint32_t gid)
{
    decoder->batch[decoder->filled / sizeof gid] = gid;
    decoder->filled += sizeof gid;
    return deliver_if_full(decoder);
}

static ws_status unexpected(const ws_gid_decoder *decoder, const char *wanted, const char *text, size_t size)
{
    char found[16];
    snprintf(found, sizeof found, "%.*s", (int)WS_MIN(size, sizeof found), text);
    return WS_FAIL(decoder->error, WS_BAD_INPUT, "expected %s, but found %s", wanted, WS_QUOTE(found));
}

static ws_status take_csv(ws_gid_decoder *decoder, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (ws__is_digit(text[i])) {
            decoder->number = decoder->number * 10 + (uint64_t)(text[i] - '0');
            decoder->place = IN_NUMBER;
            if (decoder->number > UINT32_MAX)
                return WS_FAIL(decoder->error, WS_BAD_INPUT,
                               "expected a gid below 2^32, but found one that starts %" PRIu64,
                               decoder->number);
            continue;
        }
        if (text[i] == ',' ? decoder->place == BEFORE_NUMBER : !ws__is_space(text[i]))
            return unexpected(decoder, "the gid of a tile", text + i, size - i);
        if (decoder->place == IN_NUMBER) {
            WS_TRY(ws__decoder_gid(decoder, (uint32_t)decoder->number));
            decoder->number = 0;
            decoder->place = AFTER_NUMBER;
        }
        if (text[i] == ',')
            decoder->place = BEFORE_NUMBER;
    }
    return WS_OK;
}

static ws_status damaged(const ws_gid_decoder *decoder, const char *cause)
{
    return WS_FAIL(decoder->error, WS_BAD_INPUT, "the compressed data is damaged (%s); restore the file",
                   cause);
}

static ws_status take_plain(ws_gid_decoder *decoder, const uint8_t *bytes, size_t size)
{
    for (size_t part; size; bytes += part, size -= part) {
        part = WS_MIN(size, BATCH_BYTES - decoder->filled);
        memcpy((uint8_t *)decoder->batch + decoder->filled, bytes, part);
        decoder->filled += part;
        WS_TRY(deliver_if_full(decoder));
    }
    return WS_OK;
}

static ws_status take_deflated(ws_gid_decoder *decoder, const uint8_t *bytes, size_t size)
{
    z_stream *stream = &decoder->zlib;
    stream->next_in = bytes;
    stream->avail_in = (uInt)size;
    for (bool more = size; more && !decoder->stream_ended; more = stream->avail_in || !stream->avail_out) {
        stream->next_out = (uint8_t *)decoder->batch + decoder->filled;
        stream->avail_out = (uInt)(BATCH_BYTES - decoder->filled);
        int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR)
            return WS_OUT_OF_MEMORY(decoder->error);
        if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
            return damaged(decoder, stream->msg ? stream->msg : zError(result));
        decoder->stream_ended = result == Z_STREAM_END;
        decoder->filled = BATCH_BYTES - stream->avail_out;
        WS_TRY(deliver_if_full(decoder));
    }
    return stream->avail_in ? damaged(decoder, "more follows its end") : WS_OK;
}

static ws_status take_zstd(ws_gid_decoder *decoder, const uint8_t *bytes, size_t size)
{
    ZSTD_inBuffer in = {bytes, size, 0};
    for (bool more = size; more;) {
        ZSTD_outBuffer out = {decoder->batch, BATCH_BYTES, decoder->filled};
        size_t result = ZSTD_decompressStream(decoder->zstd, &out, &in);
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
            return WS_OUT_OF_MEMORY(decoder->error);
        if (ZSTD_isError(result))
            return damaged(decoder, ZSTD_getErrorName(result));
        decoder->stream_ended = result == 0;
        decoder->filled = out.pos;
        more = in.pos < in.size || (out.pos == out.size && !decoder->stream_ended);
        WS_TRY(deliver_if_full(decoder));
    }
    return WS_OK;
}

static ws_status stream_gathered(ws_gid_decoder *decoder)
{
    decoder->gathers = false;
    return take_deflated(decoder, decoder->gathered.bytes, decoder->gathered.size);
}

static ws_status gather(ws_gid_decoder *decoder, const uint8_t *bytes, size_t size)
{
    ws__put_bytes(&decoder->gathered, bytes, size);
    if (decoder->gathered.failed)
        return WS_OUT_OF_MEMORY(decoder->error);
    return decoder->gathered.size > MOST_BYTES_AT_ONCE ? stream_gathered(decoder) : WS_OK;
}

/* Anything but a flawless chunk goes to zlib after all, which says what is wrong with it. */
static ws_status inflate_gathered(ws_gid_decoder *decoder)
{
    enum {
        GZIP_FIRST_BYTE = 0x1F
    };
    ws_blob packed = ws__written(&decoder->gathered);
    size_t area = area_of(decoder->chunk), size = area * sizeof(uint32_t), used = 0;
    if (!decoder->inflater)
        decoder->inflater = libdeflate_alloc_decompressor();
    if (!packed.size || !decoder->inflater || !ws__writer_grow(&decoder->inflated, size))
        return stream_gathered(decoder);
    void *gids = decoder->inflated.bytes;
    enum libdeflate_result result =
        (packed.bytes[0] == GZIP_FIRST_BYTE ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex)(
            decoder->inflater, packed.bytes, packed.size, gids, size, &used, NULL);
    if (result != LIBDEFLATE_SUCCESS || used != packed.size)
        return stream_gathered(decoder);
    decoder->stream_ended = true;
    decoder->delivered = area;
    return decoder->receiver->gids(decoder->receiver->context, gids, area);
}

static ws_status take_bytes(ws_gid_decoder *decoder, const uint8_t *bytes, size_t size)
{
    if (decoder->gathers)
        return gather(decoder, bytes, size);
    if (decoder->encoding == WS_TILES_DEFLATED)
        return take_deflated(decoder, bytes, size);
    return decoder->encoding == WS_TILES_ZSTD ? take_zstd(decoder, bytes, size)
                                              : take_plain(decoder, bytes, size);
}

/* At most PACKED_BYTES characters. */
static ws_status take_base64(ws_gid_decoder *decoder, const char *text, size_t size)
{
    uint8_t bytes[PACKED_BYTES];
    uint64_t bits = decoder->number;
    uint32_t bit_count = decoder->bit_count;
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t sextet = decoder->sextets[(uint8_t)text[i]];
        if (sextet == NOT_BASE64 && text[i] != '=' && !ws__is_space(text[i]))
            return unexpected(decoder, "base64", text + i, size - i);
        if (sextet == NOT_BASE64)
            continue;
        bits = bits << 6 | sextet;
        bit_count += 6;
        if (bit_count >= 8)
            bytes[count++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    decoder->number = bits;
    decoder->bit_count = bit_count;
    return take_bytes(decoder, bytes, count);
}

ws_status ws__decoder_text(ws_gid_decoder *decoder, const char *text, size_t size)
{
    if (decoder->encoding == WS_TILES_CSV)
        return take_csv(decoder, text, size);
    for (size_t i = 0; decoder->encoding == WS_TILES_LISTED && i < size; i++)
        if (!ws__is_space(text[i]))
            return unexpected(decoder, "<tile> elements, since no encoding is named", text + i, size - i);
    for (size_t done = 0; decoder->encoding != WS_TILES_LISTED && done < size; done += PACKED_BYTES)
        WS_TRY(take_base64(decoder, text + done, WS_MIN(size - done, PACKED_BYTES)));
    return WS_OK;
}

ws_status ws__decoder_end(ws_gid_decoder *decoder)
{
    if (decoder->place == IN_NUMBER)
        WS_TRY(ws__decoder_gid(decoder, (uint32_t)decoder->number));
    if (decoder->gathers)
        WS_TRY(inflate_gathered(decoder));
    if (decoder->encoding >= WS_TILES_DEFLATED && !decoder->stream_ended)
        return damaged(decoder, "it is cut short");
    WS_TRY(deliver(decoder));
    if (decoder->delivered < area_of(decoder->chunk))
        return WS_FAIL(decoder->error, WS_BAD_INPUT,
                       "the data holds %" PRIu64 " tiles, but its size of %u x %u needs %" PRIu64,
                       decoder->delivered, decoder->chunk->width, decoder->chunk->height,
                       area_of(decoder->chunk));
    return decoder->filled ? too_many(decoder) : WS_OK;
}
