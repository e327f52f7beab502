/* ws_world_copy: the copy is made under another name, and takes its own only when it is whole. */
#include "stream/paths.h"
#include "stream/verify/inspection.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

static ws_status already_there(const char *path, ws_error *error)
{
    return WS_FAIL(error, WS_BAD_INPUT, "%s: exists already; name another file, or ask to replace it", path);
}

static ws_status check_destination(ws_world *world, const char *path, bool replace, ws_arena *arena,
                                   ws_error *error)
{
    bool is_own = ws__is_file_of_world(path, ws__store_path(world->store), arena);
    ws_path_kind kind = ws__path_kind(path);
    if (arena->failed)
        return WS_OUT_OF_MEMORY(error);
    if (kind == WS_PATH_FOLDER)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: is a folder; name the copy's file, such as copy.wsdb", path);
    if (is_own)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: is the world itself; name another file", path);
    if (ws__path_kind(ws__parent_path(path, arena)) != WS_PATH_FOLDER)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: its folder does not exist; make it first", path);
    return kind == WS_PATH_FILE && !replace ? already_there(path, error) : WS_OK;
}

/* The copy names the same files as the world does, wherever it is put. */
static const char *home_of_copy(const ws_world *world, const char *path, ws_arena *arena)
{
    const char *home =
        ws__relative_path(ws__real_path(ws__parent_path(path, arena), arena), world->folder, arena);
    return strcmp(home, ".") == 0 ? NULL : home;
}

/* A damaged world must not take the place of the copy that would restore it. */
static ws_status copy_if_sound(ws_world *world, const char *draft, const char *path, uint64_t *bytes,
                               ws_arena *arena, ws_error *error)
{
    ws_inspection inspection = {world, .decodes = ws__store_has_noted_damage(world->store),
                                .skips_cache = true};
    WS_TRY(ws__inspect(&inspection, error));
    WS_TRY(ws__inspection_verdict(&inspection, error));
    const char *home = home_of_copy(world, path, arena);
    return arena->failed ? WS_OUT_OF_MEMORY(error)
                         : ws__store_copy(world->store, draft, path, home, bytes, error);
}

static ws_status rename_draft(const char *draft, const char *path, ws_arena *arena, ws_error *error)
{
    ws__remove_logs(path, arena);
    uv_fs_t request;
    int code = uv_fs_rename(NULL, &request, draft, path, NULL);
    uv_fs_req_cleanup(&request);
    return code ? WS_FAIL(error, WS_IO_FAILED, "%s: cannot be written: %s", path, uv_strerror(code)) : WS_OK;
}

/* A world that is being written is not replaced under its writer. */
static ws_status replace_with_draft(const char *draft, const char *path, ws_arena *arena, ws_error *error)
{
    ws_store *old;
    bool in_use = ws__store_open(path, WS_STORE_WRITE, &old, NULL) == WS_OK && !ws__store_take_alone(old);
    ws_status status =
        in_use ? WS_FAIL(error, WS_BUSY, "%s: another process is using it; try again when that has finished",
                         path)
               : rename_draft(draft, path, arena, error);
    ws__store_close(old);
    return status;
}

static ws_status copy_by_draft(ws_world *world, const char *draft, const char *path, bool replace,
                               uint64_t *bytes, ws_arena *arena, ws_error *error)
{
    if (!world->has_snapshot)
        ws__store_begin_read(world->store);
    ws_status status = copy_if_sound(world, draft, path, bytes, arena, error);
    if (!world->has_snapshot)
        ws__store_rollback(world->store);
    WS_TRY(status);
    if (ws__path_kind(path) == WS_PATH_MISSING)
        return rename_draft(draft, path, arena, error);
    return replace ? replace_with_draft(draft, path, arena, error) : already_there(path, error);
}

ws_status ws_world_copy(ws_world *world, const char *path, const ws_copy_options *options, uint64_t *bytes,
                        ws_error *error)
{
    ws_copy_options own = WS_COPY_OPTIONS_INIT;
    WS_TRY(WS_TAKE(ws_copy_options, &own, options, error));
    if (!path || !path[0])
        return WS_FAIL(error, WS_BAD_INPUT, "no file was named for the copy");
    if (ws__store_is_blank(world->store))
        return WS_FAIL(error, WS_BAD_INPUT, "the world has no maps to copy; import one first");
    ws_arena arena = {0};
    uint64_t size = 0;
    const char *draft = ws__arena_format(&arena, "%s-draft%llx", path, (unsigned long long)uv_hrtime());
    ws_status status = check_destination(world, path, own.replace, &arena, error);
    if (status == WS_OK) {
        status = copy_by_draft(world, draft, path, own.replace, &size, &arena, error);
        remove(draft);
        ws__remove_logs(draft, &arena);
    }
    if (status == WS_OK && bytes)
        *bytes = size;
    ws__arena_free(&arena);
    return status;
}
