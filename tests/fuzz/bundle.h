/*
 * Several files in one input, since maps name tilesets and rules name tables. Each starts with a line
 * "==> NAME", and the first is the source. So is any whose name starts with "also".
 */
#ifndef TEST_FUZZ_BUNDLE_H
#define TEST_FUZZ_BUNDLE_H

#include "tests/fuzz/fuzz.h"

#define BUNDLE_FOLDER "bundle"

enum {
    BUNDLE_MOST_FILES = 8,
    BUNDLE_LONGEST_NAME = 32
};

typedef struct bundle {
    char paths[BUNDLE_MOST_FILES][sizeof BUNDLE_FOLDER + BUNDLE_LONGEST_NAME + 1];
    size_t count;
    const char *sources[BUNDLE_MOST_FILES];
    size_t source_count;
    const char *rules_path; /* of the file "rules.json", or NULL */
} bundle;

/* Writes the files into BUNDLE_FOLDER. There are none if the input is no bundle. */
void bundle_write(ws_blob input, bundle *files);
void bundle_remove(const bundle *files);

#endif
