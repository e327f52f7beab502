#include "stream/world.h"

#include "stream/paths.h"

#include <stdio.h>
#include <uv.h>

const char *ws_version(void)
{
    return WS_VERSION;
}

static ws_status make_temporary_path(ws_world *world, const char **path, ws_error *error)
{
    char folder[WS_PATH_SIZE];
    size_t size = sizeof folder;
    int code = uv_os_tmpdir(folder, &size);
    const char *pattern = code ? NULL : ws__arena_format(&world->arena, "%s/worldscan-XXXXXX", folder);
    if (pattern) {
        uv_fs_t request;
        code = uv_fs_mkdtemp(NULL, &request, pattern, NULL);
        world->temporary_root = code ? NULL : ws__arena_text(&world->arena, request.path);
        uv_fs_req_cleanup(&request);
    }
    if (code)
        return WS_FAIL(error, WS_IO_FAILED,
                       "cannot make a temporary world: %s; set TMPDIR to a writable folder",
                       uv_strerror(code));
    *path = world->temporary_root
                ? ws__arena_format(&world->arena, "%s/temporary.wsdb", world->temporary_root)
                : NULL;
    world->folder = ws__real_path(".", &world->arena);
    return world->arena.failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
}

/* A damaged world still opens, so that it can be verified. */
static ws_status find_home(ws_world *world, ws_error *error)
{
    const char *home = ws__store_home(world->store, &world->arena);
    if (home)
        world->folder = ws__whole_path(world->folder, home, &world->arena);
    if (ws__store_check(world->store, NULL) == WS_DAMAGED)
        ws__store_forget_failure(world->store);
    return ws__store_check(world->store, error);
}

static ws_store_mode store_mode(ws_open_mode mode)
{
    if (mode == WS_OPEN_UNTOUCHED)
        return WS_STORE_UNTOUCHED;
    return mode == WS_OPEN_READ ? WS_STORE_READ : mode == WS_OPEN_WRITE ? WS_STORE_WRITE : WS_STORE_CREATE;
}

static ws_status open_store(ws_world *world, const char *path, ws_open_mode mode, ws_error *error)
{
    if (!path && mode == WS_OPEN_CREATE) {
        WS_TRY(make_temporary_path(world, &path, error));
        world->created = true;
        return ws__store_open(path, WS_STORE_THROWAWAY, &world->store, error);
    }
    if (!path || !path[0])
        return WS_FAIL(error, WS_BAD_INPUT, "no world file was named");
    ws_path_kind kind = ws__path_kind(path);
    if (kind == WS_PATH_MISSING && mode != WS_OPEN_CREATE)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "%s: no such file; make a world with `worldscan import SOURCE --db %s`", path, path);
    if (kind == WS_PATH_FOLDER)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: is a folder; a world is a file, such as world.wsdb", path);
    world->created = kind == WS_PATH_MISSING;
    WS_TRY(ws__store_open(path, store_mode(mode), &world->store, error));
    world->folder = ws__parent_path(ws__real_path(path, &world->arena), &world->arena);
    WS_TRY(find_home(world, error));
    return world->arena.failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
}

ws_status ws_world_open(const char *path, ws_open_mode mode, const ws_observer *observer, ws_world **world,
                        ws_error *error)
{
    *world = NULL;
    ws_world *opened = calloc(1, sizeof *opened);
    if (!opened)
        return WS_OUT_OF_MEMORY(error);
    opened->writable = store_mode(mode) >= WS_STORE_WRITE;
    ws_status status = WS_TAKE(ws_observer, &opened->observer, observer, error);
    if (status == WS_OK)
        status = open_store(opened, path, mode, error);
    if (status == WS_OK)
        *world = opened;
    else
        ws_world_close(opened);
    return status;
}

void ws_world_close(ws_world *world)
{
    if (!world)
        return;
    ws__checkpointer_close(&world->checkpointer);
    const char *path = world->store ? ws__arena_text(&world->arena, ws__store_path(world->store)) : NULL;
    bool unwanted = path && (world->temporary_root || (world->created && ws__store_is_unused(world->store)));
    ws__store_close_in_turn(world->store);
    if (unwanted) {
        remove(path);
        ws__remove_logs(path, &world->arena);
    }
    if (world->temporary_root)
        remove(world->temporary_root);
    ws__arena_free(&world->record_arena);
    ws__arena_free(&world->arena);
    free(world);
}

ws_status ws__world_write(ws_world *world, ws_status (*change)(void *context, ws_error *error), void *context,
                          ws_error *error)
{
    if (!world->writable)
        return WS_FAIL(
            error, WS_BAD_INPUT,
            "the world was opened with WS_OPEN_READ or WS_OPEN_UNTOUCHED, so it cannot be changed");
    if (world->has_snapshot)
        return WS_FAIL(error, WS_BAD_INPUT, "the world has an open snapshot; close that before changing it");
    ws__checkpointer_close(&world->checkpointer);
    ws_status status = ws__store_lock(world->store, &world->observer, error);
    if (status == WS_OK)
        status = change(context, error);
    ws__store_rollback(world->store);
    ws__store_unlock(world->store);
    return status;
}
