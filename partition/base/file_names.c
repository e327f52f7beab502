#include "partition/base/file_names.h"

#include <string.h>

size_t ws__folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

const char *ws__file_name(const char *path, size_t *stem_length)
{
    const char *name = path + ws__folder_length(path), *dot = strrchr(name, '.');
    if (stem_length)
        *stem_length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    return name;
}

char *ws__path_beside(const char *file, const char *named, ws_arena *arena)
{
    return ws__arena_format(arena, "%.*s%s", *named == '/' ? 0 : (int)ws__folder_length(file), file, named);
}

char *ws__editor_path_beside(const char *file, const char *named, ws_arena *arena)
{
    char *path = ws__path_beside(file, named, arena);
    for (char *back = path ? path + strlen(path) - strlen(named) : NULL; back && (back = strchr(back, '\\'));)
        *back = '/';
    return path;
}
