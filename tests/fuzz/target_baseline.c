/* A baseline file: read, read again with its lines across the end of a buffer, and then used in a gate. */
#include "partition/base/error.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum {
    BUFFER_BYTES = 1 << 16 /* a multiple of the input's buffer */
};

static ws_status read_and_judge(ws_blob text, bool judges, ws_error *error)
{
    static ws_world *world;
    ws_baseline *baseline;
    fuzz_write_file("baseline.txt", text);
    WS_TRY(fuzz_outcome(ws_baseline_open("baseline.txt", &baseline, error), error));
    if (!world)
        world = fuzz_scanned_world("judged.wsdb", TEST_SOURCE_DIR "/examples/harbour.json", 8);
    FUZZ_REQUIRE(!judges || fuzz_judge(world, baseline, error) == WS_OK);
    ws_baseline_close(baseline);
    return WS_OK;
}

/* A comment after the first line changes nothing, wherever it pushes the rest. */
static ws_status read_pushed(ws_blob input, size_t first_line, ws_error *error)
{
    size_t comment = BUFFER_BYTES - first_line - ws__hash(0, input.bytes, input.size) % input.size;
    ws_writer pushed = {0};
    ws__put_bytes(&pushed, input.bytes, first_line);
    FUZZ_REQUIRE(ws__writer_grow(&pushed, comment));
    memset(pushed.bytes + pushed.size, '#', comment);
    pushed.size += comment;
    ws__put_bytes(&pushed, "\n", 1);
    ws__put_bytes(&pushed, input.bytes + first_line, input.size - first_line);
    ws_status status = read_and_judge(ws__written(&pushed), false, error);
    ws__writer_free(&pushed);
    return status;
}

ws_status fuzz_baseline(ws_blob input, ws_error *error)
{
    ws_status status = read_and_judge(input, true, error);
    bool is_plain = input.size > 2 && input.size < BUFFER_BYTES / 2 && memcmp(input.bytes, "wo", 2) == 0;
    const uint8_t *line_end = is_plain ? memchr(input.bytes, '\n', input.size) : NULL;
    if (line_end)
        FUZZ_REQUIRE(read_pushed(input, (size_t)(line_end - input.bytes) + 1, error) == status);
    return status;
}
