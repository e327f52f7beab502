/* Opening Tiled files, and following their references to other files. */
#include "partition/import/tiled/file.h"

#include "partition/base/file_names.h"
#include "partition/import/tiled/xml.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

void ws__tiled_fail(ws_tiled_file *file, const cJSON *node, const char *format, ...)
{
    if (!ws__tiled_ok(file))
        return;
    char cause[sizeof(ws_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    file->status =
        WS_FAIL(file->error, WS_BAD_INPUT, "%s:%" PRIu64 ": %s", file->path, ws__json_line(node), cause);
}

static ws_status load_json(ws_tiled_file *file)
{
    file->json.json = (ws_json){.file = file->path, .error = file->error};
    WS_TRY(ws__bulk_load(&file->json, (const char *const[]){"data", NULL}));
    file->root = file->json.json.root;
    return WS_OK;
}

void ws__tiled_file_open(ws_tiled_file *file)
{
    ws_input input;
    ws_status status = ws__input_open_text(&input, file->path, file->error);
    if (status == WS_OK) {
        file->size = input.size;
        file->is_xml = input.next[strspn(input.next, " \t\n")] == '<';
    }
    if (file->is_xml)
        status = ws__tiled_xml_tree(&input, &file->xml_tree, &file->root, file->error);
    status = ws__input_close(&input, status, file->error);
    file->status = status == WS_OK && !file->is_xml ? load_json(file) : status;
}

ws_status ws__tiled_file_close(ws_tiled_file *file)
{
    ws__arena_free(&file->xml_tree);
    ws__bulk_free(&file->json);
    return file->arena->failed ? WS_OUT_OF_MEMORY(file->error) : file->status;
}

/* Old JSON files do not say what they are. */
static const char *kind_of(const cJSON *root)
{
    const char *type = ws__tiled_peek(root, "type");
    if (*type)
        return type;
    if (ws__json_member(root, "layers"))
        return "map";
    if (ws__json_member(root, "object"))
        return "template";
    if (ws__json_member(root, "tilewidth"))
        return "tileset";
    return ws__json_member(root, "maps") || ws__json_member(root, "patterns") ? "world" : "other data";
}

void ws__tiled_expect(ws_tiled_file *file, const char *kind)
{
    if (ws__tiled_ok(file) && strcmp(kind_of(file->root), kind) != 0)
        ws__tiled_fail(file, file->root, "expected a Tiled %s, but the file holds %s", kind,
                       WS_QUOTE(kind_of(file->root)));
}

const char *ws__tiled_path(ws_tiled_file *file, const char *written)
{
    return ws__or_empty(ws__editor_path_beside(file->path, written, file->arena));
}

static const void *load_other(ws_tiled_file *file, const char *path, const char *kind,
                              const void *(*load)(ws_tiled_file *))
{
    ws_tiled_file other = {
        .path = path, .library = file->library, .arena = &file->library->arena, .error = file->error};
    ws__tiled_file_open(&other);
    ws__tiled_expect(&other, kind);
    const void *loaded = ws__tiled_ok(&other) ? load(&other) : NULL;
    file->status = ws__tiled_file_close(&other);
    return file->status == WS_OK ? loaded : NULL;
}

static void remember(ws_tiled_file *file, uint64_t key, const void *loaded)
{
    ws_tiled_library *library = file->library;
    uint64_t *place = ws__table_entry(&library->places, key);
    if (place && WS_PUSH(&library->arena, &library->files, loaded))
        *place = library->files.count;
    else
        file->status = WS_OUT_OF_MEMORY(file->error);
}

static void list_once(ws_tiled_file *file, const char *path)
{
    for (size_t i = 0; i < file->other_files.count; i++)
        if (!strcmp(file->other_files.items[i], path))
            return;
    if (!WS_PUSH(file->arena, &file->other_files, path))
        file->status = WS_OUT_OF_MEMORY(file->error);
}

const void *ws__tiled_shared(ws_tiled_file *file, const cJSON *node, const char *key, const char *kind,
                             const void *(*load)(ws_tiled_file *))
{
    const char *written = ws__tiled_peek(node, key), *path = ws__tiled_path(file, written);
    uint64_t hash = XXH3_64bits_withSeed(path, strlen(path), strlen(kind)) | 1;
    uint64_t place = ws__table_get(&file->library->places, hash);
    list_once(file, path);
    if (place)
        return file->library->files.items[place - 1];
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        ws__tiled_fail(file, node,
                       "the %s %s is missing: there is no file %s; restore it, or correct the path", kind,
                       WS_QUOTE(written), path);
    if (!ws__tiled_ok(file))
        return NULL;
    const void *loaded = load_other(file, path, kind, load);
    if (loaded)
        remember(file, hash, loaded);
    else
        ws__error_prefix(file->error, "%s:%" PRIu64 ": in its %s", file->path, ws__json_line(node), kind);
    return loaded;
}

void ws__tiled_library_free(ws_tiled_library *library)
{
    ws__table_free(&library->places);
    ws__arena_free(&library->arena);
}
