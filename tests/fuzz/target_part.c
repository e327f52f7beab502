/* A shard's part, merged into its world. A fuzzer gets past no checksum, so an input is the part's records
   with none on their summaries. */
#include "stream/scan/part.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

static const char *const path[] = {"fuzzed.part"};

static bool write_to(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

typedef struct sample {
    ws_world *world;
    ws_part_head head;
    ws_writer records; /* as an input has them */
} sample;

static const sample *the_sample(void)
{
    static sample made;
    if (made.world)
        return &made;
    made.world = fuzz_scanned_world("merged.wsdb", TEST_SOURCE_DIR "/tests/cases/keys.json", 4);
    FILE *file = fopen(path[0], "wb");
    FUZZ_REQUIRE(file && ws_scan_shard(made.world, NULL, write_to, file, NULL, NULL) == WS_OK);
    fclose(file);
    ws_part_reader reader;
    ws__part_open(&reader, path[0]);
    for (ws_part_record record; ws__part_next(&reader, UINT32_MAX, &record);) {
        record.summary.size -= WS_CHECKSUM_SIZE;
        ws__put_part_record(&made.records, &record);
    }
    made.head = reader.head;
    ws__part_close(&reader, NULL);
    return &made;
}

static void seal_records(ws_blob input, ws_writer *records)
{
    ws_writer summary = {0};
    for (ws_reader in = ws__reader(input); ws__unread(&in) && !in.failed;) {
        ws_part_record record = ws__get_part_record(&in, UINT32_MAX);
        ws__writer_clear(&summary);
        ws__put_bytes(&summary, record.summary.bytes, record.summary.size);
        ws__put_checksum(&summary);
        record.summary = ws__written(&summary);
        ws__put_part_record(records, &record);
    }
    ws__writer_free(&summary);
}

ws_status fuzz_part(ws_blob input, ws_error *error)
{
    const sample *known = the_sample();
    ws_writer records = {0};
    seal_records(input, &records);
    ws_part_writer part = {.output = write_to, .context = fopen(path[0], "wb")};
    FUZZ_REQUIRE(part.context && ws__part_begin(&part, &known->head, NULL) == WS_OK);
    FUZZ_REQUIRE(ws__part_add(&part, ws__written(&records), NULL) == WS_OK &&
                 ws__part_end(&part, NULL) == WS_OK);
    fclose(part.context);
    ws__writer_free(&part.frame);
    ws__writer_free(&records);
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.threads = 1;
    ws_status status = ws_merge(known->world, path, 1, &options, NULL, error);
    FUZZ_REQUIRE(status == WS_OK || status == WS_BAD_PART || status == WS_DAMAGED);
    return status;
}

void fuzz_make_parts(fuzz_seed_user use, void *context)
{
    use(context, "whole", ws__written(&the_sample()->records));
}
