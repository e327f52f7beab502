#include "stream/paths.h"

#include "partition/base/file_names.h"
#include "partition/base/list.h"
#include "partition/text/words.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

ws_path_kind ws__path_kind(const char *path)
{
    uv_fs_t request;
    ws_path_kind kind = WS_PATH_MISSING;
    if (uv_fs_stat(NULL, &request, path, NULL) == 0)
        kind = S_ISDIR(request.statbuf.st_mode) ? WS_PATH_FOLDER : WS_PATH_FILE;
    uv_fs_req_cleanup(&request);
    return kind;
}

const char *ws__real_path(const char *path, ws_arena *arena)
{
    uv_fs_t request;
    const char *real =
        ws__arena_text(arena, uv_fs_realpath(NULL, &request, path, NULL) == 0 ? request.ptr : path);
    uv_fs_req_cleanup(&request);
    return ws__or_empty(real);
}

const char *ws__parent_path(const char *path, ws_arena *arena)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : ws__or_empty(ws__arena_format(arena, "%.*s", (int)(slash - path), path));
}

static const char *join(const char *folder, const char *name, ws_arena *arena)
{
    return ws__or_empty(ws__arena_format(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name));
}

const char *ws__relative_path(const char *folder, const char *target, ws_arena *arena)
{
    const char *from = join(folder, "", arena), *to = join(target, "", arena);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    const char *path = to + shared;
    for (const char *rest = from + shared; *rest; rest++)
        if (*rest == '/')
            path = ws__or_empty(ws__arena_format(arena, "../%s", path));
    return path[0] ? ws__or_empty(ws__arena_format(arena, "%.*s", (int)strlen(path) - 1, path)) : ".";
}

const char *ws__path_from(const char *folder, const char *path, ws_arena *arena)
{
    if (ws__path_kind(path) == WS_PATH_FOLDER)
        return ws__relative_path(folder, ws__real_path(path, arena), arena);
    const char *parent = ws__real_path(ws__parent_path(path, arena), arena);
    return ws__relative_path(folder, join(parent, ws__file_name(path, NULL), arena), arena);
}

static bool leads_up(const char *path)
{
    return strncmp(path, "../", 3) == 0;
}

const char *ws__whole_path(const char *folder, const char *stored, ws_arena *arena)
{
    for (; leads_up(stored); stored += 3)
        folder = ws__parent_path(folder, arena);
    return strcmp(stored, "..") == 0 ? ws__parent_path(folder, arena) : join(folder, stored, arena);
}

const char *ws__path_from_here(const char *folder, const char *stored, ws_arena *arena)
{
    const char *here = ws__real_path(".", arena), *whole = ws__whole_path(folder, stored, arena);
    /* A path that has to climb all the way to the root reads better from there. */
    size_t top = strcspn(here + 1, "/") + 1;
    bool share_a_folder = top == 1 || (strncmp(here, whole, top) == 0 && whole[top] == '/');
    return share_a_folder ? ws__relative_path(here, whole, arena) : whole;
}

bool ws__is_generated_path(const char *stored)
{
    return strncmp(stored, "generated:", strlen("generated:")) == 0;
}

bool ws__path_is_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (strcmp(folder, ".") == 0)
        return !leads_up(path);
    if (strspn(folder, "./") == length && strncmp(path, folder, length) != 0)
        return true; /* a folder above the world's holds all that does not lead up as far */
    return strncmp(path, folder, length) == 0 && path[length] == '/' && !leads_up(path + length + 1);
}

/* What a world's files add to its name. */
static const char *const log_suffixes[] = {"-wal", "-shm", "-journal"};
static const char lock_suffix[] = "-lock";

static bool is_named_after(const char *path, const char *world)
{
    if (strncmp(path, world, strlen(world)) != 0)
        return false;
    const char *suffix = path + strlen(world);
    for (size_t i = 0; i < WS_COUNT_OF(log_suffixes); i++)
        if (strcmp(suffix, log_suffixes[i]) == 0)
            return true;
    return !suffix[0] || strcmp(suffix, lock_suffix) == 0;
}

bool ws__is_file_of_world(const char *path, const char *world, ws_arena *arena)
{
    /* A file that is not there yet has no real path, but its folder does. */
    const char *folder = ws__real_path(ws__parent_path(path, arena), arena);
    const char *real = ws__real_path(join(folder, ws__file_name(path, NULL), arena), arena);
    return is_named_after(real, ws__real_path(world, arena)) && !arena->failed;
}

void ws__remove_logs(const char *world, ws_arena *arena)
{
    for (size_t i = 0; i < WS_COUNT_OF(log_suffixes); i++)
        remove(ws__or_empty(ws__arena_format(arena, "%s%s", world, log_suffixes[i])));
}
