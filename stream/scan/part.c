#include "stream/scan/part.h"

#include <string.h>
#include <uv.h>

static const char magic[8] = {'W', 'S', 'P', 'A', 'R', 'T', '\r', '\n'};

enum {
    LAYOUT_VERSION = 1,
    WORD_SIZE = 8,
    HEAD_SIZE = sizeof magic + sizeof(ws_part_head) + WS_CHECKSUM_SIZE,
    FRAME_SIZE = 1 << 16 /* a frame ends with the record that reaches it */
};

uint64_t ws__part_version(void)
{
    return ws__hash_text(WS_CACHE_VERSION << 8 | LAYOUT_VERSION, ws_version());
}

void ws__put_part_record(ws_writer *records, const ws_part_record *record)
{
    ws__put(records, record->map);
    ws__put_word(records, record->key);
    ws__put(records, record->summary.size);
    ws__put_bytes(records, record->summary.bytes, record->summary.size);
}

ws_part_record ws__get_part_record(ws_reader *in, uint32_t map_count)
{
    ws_part_record record = {.map = ws__get_below(in, map_count)};
    record.key = ws__get_word(in);
    record.summary = ws__get_bytes(in, ws__get(in));
    in->failed |= record.key != WS_TOP_KEY && !ws__key_is_below(record.key, WS_TOP_KEY);
    return record;
}

/* ---- Writing ---- */

static ws_status send_written(ws_part_writer *part, ws_writer *bytes, ws_error *error)
{
    if (bytes->failed)
        return WS_OUT_OF_MEMORY(error);
    if (bytes->size && !part->output(part->context, bytes->bytes, bytes->size))
        return WS_FAIL(error, WS_IO_FAILED, "the part could not be written");
    ws__writer_clear(bytes);
    return WS_OK;
}

ws_status ws__part_begin(ws_part_writer *part, const ws_part_head *head, ws_error *error)
{
    const uint64_t words[] = {head->version,     head->index,           head->count,      head->world.content,
                              head->world.rules, head->world.numbering, head->first_cell, head->end_cell};
    ws__put_bytes(&part->frame, magic, sizeof magic);
    for (size_t i = 0; i < WS_COUNT_OF(words); i++)
        ws__put_word(&part->frame, words[i]);
    part->checksum = ws__put_checksum(&part->frame);
    return send_written(part, &part->frame, error);
}

static uint64_t length_word(uint32_t length)
{
    return (uint64_t)~length << 32 | length;
}

static ws_status send_frame(ws_part_writer *part, ws_error *error)
{
    ws_writer length = {0};
    ws__put_word(&length, length_word((uint32_t)part->frame.size));
    ws_status status = send_written(part, &length, error);
    ws__writer_free(&length);
    WS_TRY(status);
    part->checksum = ws__hash(part->checksum, part->frame.bytes, part->frame.size);
    ws__put_word(&part->frame, part->checksum);
    return send_written(part, &part->frame, error);
}

ws_status ws__part_add(ws_part_writer *part, ws_blob records, ws_error *error)
{
    for (ws_reader in = ws__reader(records); ws__unread(&in);) {
        const uint8_t *start = in.next;
        ws__get_part_record(&in, UINT32_MAX);
        ws__put_bytes(&part->frame, start, (size_t)(in.next - start));
        if (part->frame.size >= FRAME_SIZE)
            WS_TRY(send_frame(part, error));
    }
    return WS_OK;
}

ws_status ws__part_end(ws_part_writer *part, ws_error *error)
{
    if (part->frame.size)
        WS_TRY(send_frame(part, error));
    return send_frame(part, error);
}

/* ---- Reading ---- */

static bool give_up(ws_part_reader *part, ws_part_state state)
{
    part->state = state;
    return false;
}

/* Replaces what `frame` holds with the next bytes of the file. */
static bool read_exactly(ws_part_reader *part, size_t size)
{
    ws__writer_clear(&part->frame);
    if (size > ws__input_remaining(&part->input) || !ws__writer_grow(&part->frame, size) ||
        ws__input_read(&part->input, part->frame.bytes, size) < size)
        return give_up(part, WS_PART_CUT_SHORT);
    part->frame.size = size;
    return true;
}

/* A pipe would not do, since a merge reads each part twice. */
static ws_part_state open_file(ws_part_reader *part, const char *path)
{
    uv_fs_t request;
    int code = uv_fs_stat(NULL, &request, path, NULL);
    bool is_plain = code == 0 && S_ISREG(request.statbuf.st_mode);
    uv_fs_req_cleanup(&request);
    if (code != 0)
        return code == UV_ENOENT || code == UV_ENOTDIR ? WS_PART_MISSING : WS_PART_UNREADABLE;
    if (!is_plain)
        return WS_PART_NOT_PART;
    if (ws__input_open_binary(&part->input, path, NULL) != WS_OK)
        return WS_PART_UNREADABLE;
    size_t size = WS_MIN((size_t)(part->input.end - part->input.next), sizeof magic);
    return size && memcmp(part->input.next, magic, size) != 0 ? WS_PART_NOT_PART : WS_PART_SOUND;
}

void ws__part_open(ws_part_reader *part, const char *path)
{
    *part = (ws_part_reader){0};
    part->state = open_file(part, path);
    if (part->state != WS_PART_SOUND || !read_exactly(part, HEAD_SIZE))
        return;
    ws_part_head *head = &part->head;
    uint64_t *const words[] = {&head->version,       &head->index,       &head->count,
                               &head->world.content, &head->world.rules, &head->world.numbering,
                               &head->first_cell,    &head->end_cell};
    ws_reader in = ws__checked_reader(ws__written(&part->frame), &part->checksum);
    ws__get_bytes(&in, sizeof magic);
    for (size_t i = 0; i < WS_COUNT_OF(words); i++)
        *words[i] = ws__get_word(&in);
    part->has_head = !in.failed && head->index < head->count && head->count <= WS_MOST_SHARDS &&
                     head->first_cell <= head->end_cell;
    if (!part->has_head)
        part->state = WS_PART_DAMAGED;
    else if (head->version != ws__part_version())
        part->state = WS_PART_OTHER_VERSION;
}

/* False at the last, which is empty. */
static bool read_frame(ws_part_reader *part)
{
    if (!read_exactly(part, WORD_SIZE))
        return false;
    ws_reader in = ws__reader(ws__written(&part->frame));
    uint64_t word = ws__get_word(&in);
    uint32_t length = (uint32_t)word;
    if (word != length_word(length))
        return give_up(part, WS_PART_DAMAGED);
    if (!read_exactly(part, (size_t)length + WS_CHECKSUM_SIZE))
        return false;
    in = ws__reader(ws__written(&part->frame));
    ws_blob records = ws__get_bytes(&in, length);
    part->checksum = ws__hash(part->checksum, records.bytes, records.size);
    if (ws__get_word(&in) != part->checksum)
        return give_up(part, WS_PART_DAMAGED);
    part->records = ws__reader(records);
    if (length == 0 &&
        (ws__input_remaining(&part->input) || part->cells != part->head.end_cell - part->head.first_cell))
        return give_up(part, WS_PART_DAMAGED);
    return length > 0;
}

bool ws__part_next(ws_part_reader *part, uint32_t map_count, ws_part_record *record)
{
    if (part->state != WS_PART_SOUND || (!ws__unread(&part->records) && !read_frame(part)))
        return false;
    *record = ws__get_part_record(&part->records, map_count);
    if (part->records.failed)
        return give_up(part, WS_PART_DAMAGED);
    part->cells += ws__key_level(record->key) == 0;
    return true;
}

ws_status ws__part_close(ws_part_reader *part, ws_error *error)
{
    bool out_of_memory = part->frame.failed;
    ws__writer_free(&part->frame);
    if (ws__input_close(&part->input, WS_OK, NULL) != WS_OK)
        part->state = WS_PART_UNREADABLE;
    return out_of_memory ? WS_OUT_OF_MEMORY(error) : WS_OK;
}
