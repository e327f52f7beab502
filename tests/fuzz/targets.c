#include "partition/base/list.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

/* The readers share a function. Each has a row, so that its own seeds and words get a whole run. */
static const fuzz_target targets[] = {
    {"rules", fuzz_sources, NULL}, {"grids", fuzz_sources, NULL}, {"tiled", fuzz_sources, NULL},
    {"ldtk", fuzz_sources, NULL},  {"routes", fuzz_route, NULL},  {"blobs", fuzz_blob, fuzz_make_blobs},
};

bool fuzz_is_thorough;

const fuzz_target *fuzz_target_at(size_t index)
{
    return index < WS_COUNT_OF(targets) ? &targets[index] : NULL;
}

void fuzz_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, what);
    abort();
}

ws_status fuzz_outcome(ws_status status, const ws_error *error)
{
    if (status != WS_OK && status != WS_BAD_INPUT && status != WS_INTERRUPTED)
        fuzz_fail(__FILE__, __LINE__, error->message);
    FUZZ_REQUIRE(status == WS_OK || (error->status == status && error->message[0]));
    return status;
}

void fuzz_write_file(const char *path, ws_blob content)
{
    FILE *file = fopen(path, "wb");
    FUZZ_REQUIRE(file);
    FUZZ_REQUIRE(!content.size || fwrite(content.bytes, 1, content.size, file) == content.size);
    FUZZ_REQUIRE(fclose(file) == 0);
}
