/* The files of a project, and their paths as the rules file sees them. */
#include "partition/base/file_names.h"
#include "partition/guess/guess.h"
#include "partition/import/formats.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

static bool is_table(const ws_format *format)
{
    return format && !strcmp(format->name, "csv");
}

static const char *folder_of(ws_guess *guess, const char *path)
{
    size_t length = path ? ws__folder_length(path) : 0;
    return length ? WS_GUESS_TEXT(guess, "%.*s", (int)length, path) : "./";
}

/* A file that is no map is left for the import to judge. */
static void add_found(ws_guess *guess, const char *path, bool beside)
{
    const ws_format *format = ws__format_by_extension(path);
    if (!format || (beside && !is_table(format)))
        return;
    if (is_table(format) || ws__format_of_file(path, &format, NULL) == WS_OK)
        (void)WS_PUSH(&guess->arena, &guess->files, (ws_project_file){path, format->name, .beside = beside});
}

static void list_folder(ws_guess *guess, const char *folder, bool beside)
{
    uv_fs_t listing;
    bool opens = *folder && uv_fs_scandir(NULL, &listing, folder, 0, NULL) >= 0;
    for (uv_dirent_t entry; opens && uv_fs_scandir_next(&listing, &entry) == 0;) {
        const char *path =
            WS_GUESS_TEXT(guess, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", entry.name);
        struct stat own, target;
        if (entry.name[0] == '.' || lstat(path, &own) != 0 || stat(path, &target) != 0)
            continue;
        if (S_ISDIR(own.st_mode) && !beside)
            list_folder(guess, path, false);
        else if (S_ISREG(target.st_mode))
            add_found(guess, path, beside);
    }
    if (*folder)
        uv_fs_req_cleanup(&listing);
}

static ws_status add_source(ws_guess *guess, const char *path)
{
    struct stat facts;
    const ws_format *format = NULL;
    if (stat(path, &facts) != 0)
        return WS_FAIL(guess->error, WS_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    if (S_ISDIR(facts.st_mode)) {
        list_folder(guess, path, false);
        return WS_OK;
    }
    if (!S_ISREG(facts.st_mode))
        return WS_FAIL(guess->error, WS_BAD_INPUT, "%s: this is a pipe or device; save the map to a file",
                       path);
    WS_TRY(ws__format_of_file(path, &format, guess->error));
    (void)WS_PUSH(&guess->arena, &guess->files, (ws_project_file){path, format->name, .named = true});
    return WS_OK;
}

static int by_path(const void *left, const void *right)
{
    const ws_project_file *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : WS_COMPARE(b->named, a->named);
}

static void list_tables_beside_files(ws_guess *guess)
{
    const char *last = "";
    for (size_t i = 0, count = guess->files.count; i < count; i++) {
        const char *folder =
            guess->files.items[i].named ? folder_of(guess, guess->files.items[i].path) : last;
        if (strcmp(folder, last) != 0)
            list_folder(guess, folder, true);
        last = folder;
    }
}

ws_status ws__guess_files(ws_guess *guess)
{
    for (size_t i = 0; i < guess->source_count; i++)
        WS_TRY(add_source(guess, guess->sources[i]));
    list_tables_beside_files(guess);
    WS_SORT(&guess->files, by_path);
    return WS_OK;
}

/* Ends with a slash. */
static ws_status real_folder(ws_guess *guess, const char *path, const char **real)
{
    uv_fs_t request;
    const char *folder = folder_of(guess, path);
    int result = uv_fs_realpath(NULL, &request, folder, NULL);
    if (result >= 0)
        *real = WS_GUESS_TEXT(guess, "%s/", strcmp(request.ptr, "/") ? (const char *)request.ptr : "");
    uv_fs_req_cleanup(&request);
    return result >= 0
               ? WS_OK
               : WS_FAIL(guess->error, WS_BAD_INPUT, "%s: cannot open it: %s", folder, uv_strerror(result));
}

ws_status ws__path_from_rules(ws_guess *guess, const char *path, const char **relative)
{
    const char *from = "", *to = "";
    size_t shared = 0;
    WS_TRY(real_folder(guess, guess->rules_path, &from));
    WS_TRY(real_folder(guess, path, &to));
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    *relative = WS_GUESS_TEXT(guess, "%s%s", to + shared, ws__file_name(path, NULL));
    for (from += shared; *from; from++)
        if (*from == '/')
            *relative = WS_GUESS_TEXT(guess, "../%s", *relative);
    return WS_OK;
}
