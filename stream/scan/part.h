/*
 * A shard's file: a head, then frames of summaries, children before parents, then an empty frame.
 *
 * The head is the same in all versions: the magic, the fields of ws_part_head as words, and a checksum. A
 * frame is a word that holds its length and the inverse of that, its records, and a checksum that goes on
 * from the one before. A record is a map's place by name, a key, a length and a summary.
 */
#ifndef WS_PART_H
#define WS_PART_H

#include "partition/text/input.h"
#include "stream/scan/fingerprint.h"

typedef struct ws_part_head {
    uint64_t version;
    uint64_t index, count;
    ws_fingerprint world;
    uint64_t first_cell, end_cell; /* its stretch of the row of all cells */
} ws_part_head;

/* Of this library: summaries are a cache, whose form and meaning may change with each release. */
uint64_t ws__part_version(void);

typedef struct ws_part_record {
    uint32_t map; /* its place in `maps_by_id` */
    ws_key key;
    ws_blob summary;
} ws_part_record;

void ws__put_part_record(ws_writer *records, const ws_part_record *record);
ws_part_record ws__get_part_record(ws_reader *in, uint32_t map_count);

/* All zero but `output` and `context` is ready for use. Free `frame` afterwards. */
typedef struct ws_part_writer {
    ws_output output;
    void *context;
    ws_writer frame;
    uint64_t checksum;
} ws_part_writer;

ws_status ws__part_begin(ws_part_writer *part, const ws_part_head *head, ws_error *error);

/* The file does not depend on how its records are divided between calls. */
ws_status ws__part_add(ws_part_writer *part, ws_blob records, ws_error *error);
ws_status ws__part_end(ws_part_writer *part, ws_error *error);

typedef struct ws_part_reader {
    ws_input input;
    ws_part_state state; /* as far as it has been read, and without a look at any world */
    bool has_head;
    ws_part_head head;
    ws_writer frame;
    ws_reader records;
    uint64_t checksum, cells;
} ws_part_reader;

/* Reads the head. Close the reader in any case. */
void ws__part_open(ws_part_reader *part, const char *path);

/* A record is valid until a call that finds nothing unread in `records`. False at the end, or once the state
 * is not WS_PART_SOUND. */
bool ws__part_next(ws_part_reader *part, uint32_t map_count, ws_part_record *record);

/* Settles the state. Fails if memory ran out. */
ws_status ws__part_close(ws_part_reader *part, ws_error *error);

#endif
