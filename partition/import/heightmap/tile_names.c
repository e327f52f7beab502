#include "partition/import/heightmap/tile_names.h"

#include "partition/base/file_names.h"
#include "partition/import/formats.h"
#include "partition/import/heightmap/heightmap.h"
#include "partition/text/words.h"

#include <string.h>
#include <sys/stat.h>
#include <uv.h>

enum {
    MOST_DIGITS = 6
};

/* Takes "_12" or, with the letter, "_x12" from before `*end`. */
static bool take_number(const char *start, const char **end, char letter, int32_t *number)
{
    const char *at = *end;
    while (at > start && *end - at < MOST_DIGITS && ws__is_digit(at[-1]))
        at--;
    if (at == *end)
        return false;
    at -= at > start && at[-1] == '-';
    *number = (int32_t)strtol(at, NULL, 10);
    at -= at > start && ws__lower(at[-1]) == letter;
    if (at == start || at[-1] != '_')
        return false;
    *end = at - 1;
    return true;
}

bool ws__tile_name(const char *path, ws_tile_name *name)
{
    size_t stem_length;
    const char *start = ws__file_name(path, &stem_length), *end = start + stem_length;
    *name = (ws_tile_name){.path = path, .extension = end};
    if (!take_number(start, &end, 'y', &name->y) || !take_number(start, &end, 'x', &name->x))
        return false;
    name->prefix_length = (size_t)(end - path);
    return end > start;
}

bool ws__same_tile_set(const ws_tile_name *a, const ws_tile_name *b)
{
    return a->prefix_length == b->prefix_length && !memcmp(a->path, b->path, a->prefix_length) &&
           ws__same_word(a->extension, b->extension);
}

static ws_status list_tiles(const char *folder, uv_fs_t *listing, ws_arena *arena, ws_heightmap_paths *paths,
                            ws_error *error)
{
    size_t before = paths->count;
    int result = uv_fs_scandir(NULL, listing, folder, 0, NULL);
    if (result < 0)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: cannot list it: %s", folder, uv_strerror(result));
    for (uv_dirent_t entry; uv_fs_scandir_next(listing, &entry) == 0;) {
        ws_tile_name name;
        if (!ws__tile_name(entry.name, &name) || !ws__may_be_heightmap(ws__format_by_extension(entry.name)))
            continue;
        const char *path = ws__arena_format(arena, "%s/%s", folder, entry.name);
        if (!path || !WS_PUSH(arena, paths, path))
            return WS_OUT_OF_MEMORY(error);
    }
    if (paths->count == before)
        return WS_FAIL(
            error, WS_BAD_INPUT,
            "%s: the folder holds no heightmap tiles, such as land_x0_y0.r16; name the file itself", folder);
    return WS_OK;
}

ws_status ws__heightmap_list(const char *path, ws_arena *arena, ws_heightmap_paths *paths, ws_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return WS_PUSH(arena, paths, path) ? WS_OK : WS_OUT_OF_MEMORY(error);
    uv_fs_t listing;
    ws_status status = list_tiles(path, &listing, arena, paths, error);
    uv_fs_req_cleanup(&listing);
    return status;
}
