/* Fuzz targets: functions that give arbitrary bytes to our parsers and abort if these misbehave. libFuzzer
   drives them in tools/fuzz.sh, and test_corpus.c replays their seeds in every build. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include "partition/base/bytes.h"
#include "worldscan.h"

typedef void (*fuzz_seed_user)(void *context, const char *name, ws_blob seed);

/* It works in the current folder. */
typedef struct fuzz_target {
    const char *name; /* also that of its folder in corpus/, and of its dictionary */
    ws_status (*run)(ws_blob input, ws_error *error);      /* whether the input was accepted */
    void (*make_seeds)(fuzz_seed_user use, void *context); /* instead of a corpus folder; or NULL */
} fuzz_target;

/* NULL past the last. */
const fuzz_target *fuzz_target_at(size_t index);

ws_status fuzz_sources(ws_blob input, ws_error *error);
ws_status fuzz_route(ws_blob input, ws_error *error);
ws_status fuzz_baseline(ws_blob input, ws_error *error);
ws_status fuzz_blob(ws_blob input, ws_error *error);
void fuzz_make_blobs(fuzz_seed_user use, void *context);
ws_status fuzz_part(ws_blob input, ws_error *error);
void fuzz_make_parts(fuzz_seed_user use, void *context);

/* Makes targets take their slow steps for every input, and not just for a share. */
extern bool fuzz_is_thorough;

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *what);

/* Requires that a call has worked, was stopped by the target, or has said why its input is bad. */
ws_status fuzz_outcome(ws_status status, const ws_error *error);

void fuzz_write_file(const char *path, ws_blob content);

ws_world *fuzz_scanned_world(const char *path, const char *source, uint32_t cell_side);

/* Runs the gate, and lists findings of every standing. `baseline` may be NULL. */
ws_status fuzz_judge(ws_world *world, const ws_baseline *baseline, ws_error *error);

#endif
