/* What libFuzzer calls. WORLDSCAN_FUZZ_TARGET names the target; without it, the program lists them. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzz_target *target;

static void save_seed(void *context, const char *name, ws_blob seed)
{
    (void)context;
    char path[128];
    snprintf(path, sizeof path, "corpus/%s", name);
    fuzz_write_file(path, seed);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("WORLDSCAN_FUZZ_TARGET");
    for (size_t i = 0; (target = fuzz_target_at(i)) && !(name && strcmp(name, target->name) == 0); i++)
        if (!name)
            puts(target->name);
    if (!target && name)
        fprintf(stderr, "there is no fuzz target %s\n", name);
    if (!target)
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    mkdir("corpus", S_IRWXU);
    if (target->make_seeds)
        target->make_seeds(save_seed, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ws_error error = {0};
    target->run((ws_blob){bytes, size}, &error);
    return 0;
}
