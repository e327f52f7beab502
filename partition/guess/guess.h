/* What the guessers share: the project's files, the rules as they grow, and the user to explain them to.
   If memory runs out the arena fails, calls go on harmlessly, and the driver notices at the end. */
#ifndef WS_GUESS_H
#define WS_GUESS_H

#include "partition/text/names.h"
#include "partition/text/words.h"

#include <cJSON.h>

#define WS_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct ws_project_file {
    const char *path;
    const char *format;
    bool named;  /* by the user, and not just found in a folder */
    bool beside; /* no source, but a table in the folder of one */
} ws_project_file;

typedef struct ws_guess {
    const char *const *sources;
    size_t source_count;
    const char *rules_path;
    void (*explain)(void *context, const char *guess);
    void *context;
    ws_error *error;

    ws_arena arena;
    WS_LIST(ws_project_file) files; /* by path */
    cJSON *rules;
    bool has_heightmaps;
} ws_guess;

/* "" if memory runs out. */
#define WS_GUESS_TEXT(guess, ...) ws__or_empty(ws__arena_format(&(guess)->arena, __VA_ARGS__))

void ws__explain(ws_guess *guess, const char *format, ...) WS_PRINTF(2);

/* Such as "1 warp" or "12 warps". */
const char *ws__how_many(ws_guess *guess, uint64_t count, const char *noun);

/* Adds `item` to an object, or with a NULL key to a list, and returns it. Either may be NULL after a failure.
 */
cJSON *ws__rule_add(ws_guess *guess, cJSON *parent, const char *key, cJSON *item);
void ws__rule_text(ws_guess *guess, cJSON *parent, const char *key, const char *text);

/* The object or list under a key, which is added if it is missing. */
cJSON *ws__rule_section(ws_guess *guess, cJSON *parent, const char *key);
cJSON *ws__rule_list(ws_guess *guess, cJSON *parent, const char *key);

/* A new object at the end of the list under a key. */
cJSON *ws__rule_item(ws_guess *guess, cJSON *parent, const char *key);

/* False if the output refuses anything. */
bool ws__rules_print(const cJSON *rules, ws_output output, void *context);

ws_status ws__guess_files(ws_guess *guess);

/* How the rules file can name a file. */
ws_status ws__path_from_rules(ws_guess *guess, const char *path, const char **relative);

/* Gives the 16-bit images that are heightmaps that format. */
void ws__find_heightmaps(ws_guess *guess);

/* Each adds to the rules what it finds in the files of its formats. */
ws_status ws__guess_tiled(ws_guess *guess);
ws_status ws__guess_ldtk(ws_guess *guess);
ws_status ws__guess_legend(ws_guess *guess);
void ws__guess_heightmaps(ws_guess *guess);

#endif
