#include "partition/import/tiled/world.h"

#include "partition/import/tiled/file.h"
#include "partition/text/words.h"

#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

enum {
    LONGEST_PATTERN = 200
};

static void add_entry(ws_tiled_file *file, const cJSON *node, const char *name, ws_pixel at,
                      ws_world_entries *entries)
{
    ws_world_entry entry = {ws__tiled_path(file, name), ws__json_line(node), at};
    struct stat facts;
    if (stat(entry.path, &facts) != 0 || !S_ISREG(facts.st_mode))
        ws__tiled_fail(file, node,
                       "the map %s is missing: there is no file %s; restore it, or take it out of the world",
                       WS_QUOTE(name), entry.path);
    else if (!WS_PUSH(file->arena, entries, entry))
        file->status = WS_OUT_OF_MEMORY(file->error);
}

/* Repeats of repeats can take all memory to compile, and file names need none. */
static bool is_tame(const char *pattern)
{
    for (const char *brace = pattern; (brace = strchr(brace, '{')); brace++) {
        size_t low = strspn(brace + 1, "0123456789");
        size_t high = brace[1 + low] == ',' ? strspn(brace + 2 + low, "0123456789") : 0;
        if (brace == pattern || strchr(")}+*?", brace[-1]) || low > 2 || high > 2)
            return false;
    }
    return *pattern && strlen(pattern) <= LONGEST_PATTERN && !strstr(pattern, "++");
}

/* Tiled's patterns are Perl's, which have \d and \w. `posix` has room for the longest. */
static void translate(const char *pattern, char *posix)
{
    for (bool in_set = false; *pattern; pattern++) {
        bool escaped = pattern[0] == '\\' && pattern[1];
        pattern += escaped;
        if (escaped && (*pattern == 'd' || *pattern == 'w')) {
            posix += sprintf(posix, in_set ? "%s" : "[%s]", *pattern == 'd' ? "0-9" : "[:alnum:]_");
            continue;
        }
        if (escaped && !in_set && strchr(".[]{}()*+?^$|\\", *pattern))
            *posix++ = '\\';
        if (!escaped && (*pattern == '[' || *pattern == ']'))
            in_set = *pattern == '[';
        *posix++ = *pattern;
    }
    *posix = '\0';
}

static bool captured(const char *name, regmatch_t match, int64_t *value)
{
    char number[24];
    if (match.rm_so < 0)
        return false;
    snprintf(number, sizeof number, "%.*s", (int)(match.rm_eo - match.rm_so), name + match.rm_so);
    return ws__parse_integer(number, value);
}

static void add_matches(ws_tiled_file *file, const cJSON *node, const regex_t *pattern,
                        ws_world_entries *entries)
{
    ws_pixel step = ws__tiled_pair(file, node, "multiplierX", "multiplierY", (ws_pixel){1, 1});
    ws_pixel offset = ws__tiled_pair(file, node, "offsetX", "offsetY", (ws_pixel){0});
    uv_fs_t listing;
    int result = uv_fs_scandir(NULL, &listing, ws__tiled_path(file, "."), 0, NULL);
    if (result < 0)
        ws__tiled_fail(file, node, "cannot list its folder: %s", uv_strerror(result));
    for (uv_dirent_t entry; ws__tiled_ok(file) && uv_fs_scandir_next(&listing, &entry) == 0;) {
        regmatch_t matches[3];
        int64_t x, y;
        if (regexec(pattern, entry.name, WS_COUNT_OF(matches), matches, 0) == 0 &&
            captured(entry.name, matches[1], &x) && captured(entry.name, matches[2], &y))
            add_entry(file, node, entry.name,
                      (ws_pixel){(double)x * step.x + offset.x, (double)y * step.y + offset.y}, entries);
    }
    uv_fs_req_cleanup(&listing);
}

static void load_pattern(ws_tiled_file *file, const cJSON *node, ws_world_entries *entries)
{
    const char *written = ws__tiled_peek(node, "regexp");
    char posix[LONGEST_PATTERN * 8];
    regex_t pattern;
    bool compiled = is_tame(written);
    if (compiled) {
        translate(written, posix);
        compiled = regcomp(&pattern, posix, REG_EXTENDED) == 0;
    }
    if (compiled && pattern.re_nsub == 2)
        add_matches(file, node, &pattern, entries);
    else
        ws__tiled_fail(file, node, "expected a plain \"regexp\" with two groups, for x and y, but found %s",
                       WS_QUOTE(written));
    if (compiled)
        regfree(&pattern);
}

ws_status ws__tiled_world_load(const char *path, ws_arena *arena, ws_world_entries *entries, ws_error *error)
{
    ws_tiled_file file = {.path = path, .arena = arena, .error = error};
    ws__tiled_file_open(&file);
    ws__tiled_expect(&file, "world");
    WS_TILED_EACH (node, &file, file.root, "maps")
        add_entry(&file, node, ws__tiled_peek(node, "fileName"),
                  ws__tiled_pair(&file, node, "x", "y", (ws_pixel){0}), entries);
    WS_TILED_EACH (node, &file, file.root, "patterns")
        load_pattern(&file, node, entries);
    if (!entries->count)
        ws__tiled_fail(&file, file.root, "the world lists no map, and no pattern of it matches a file");
    return ws__tiled_file_close(&file);
}
