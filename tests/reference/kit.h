/* The model as files. */
#ifndef REF_KIT_H
#define REF_KIT_H

#include "tests/reference/model.h"

#include <cJSON.h>

/* A kit file with all of the world. */
void ref_write_kit(const ref_world *world, const char *path);

/* The same in two files: a kit file with only the tiles and their modules, and a rules file with the rest. */
void ref_write_scenes(const ref_world *world, const char *path);
void ref_write_rules(const ref_world *world, const char *path);

/* Reads as much of the kit format as tests/cases uses. */
ref_world *ref_read_kit(const char *path);

/* The caller deletes the result. */
cJSON *ref_read_json(const char *path);

/* Item `index` of the array that `object` has under `key`; 0 if there is none. */
int32_t ref_json_element(const cJSON *object, const char *key, int index);

/* The worked examples: tests/cases/NAME.json has the answers in NAME.expected.json. */
int ref_case_count(void);
void ref_case_path(int index, const char *suffix, char *path, size_t size);

#endif
