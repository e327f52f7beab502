#include "partition/import/mesh/assimp_files.h"

#include "partition/base/file_names.h"
#include "partition/import/mesh/vet.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct open_file {
    struct aiFile calls;
    FILE *stream;
    size_t size;
} open_file;

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count)
{
    return fread(items, size, count, ((open_file *)file)->stream);
}

static size_t tell_place(struct aiFile *file)
{
    return (size_t)ftello(((open_file *)file)->stream);
}

static size_t tell_size(struct aiFile *file)
{
    return ((open_file *)file)->size;
}

static aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    static const int origins[] = {
        [aiOrigin_SET] = SEEK_SET, [aiOrigin_CUR] = SEEK_CUR, [aiOrigin_END] = SEEK_END};
    return fseeko(((open_file *)file)->stream, (off_t)offset, origins[origin]) ? aiReturn_FAILURE
                                                                               : aiReturn_SUCCESS;
}

/* Only plain files: a pipe might never end. */
static struct aiFile *open_named(struct aiFileIO *calls, const char *name, const char *mode)
{
    const ws_assimp_files *files = (ws_assimp_files *)calls;
    char path[WS_ALIAS_SIZE];
    struct stat facts;
    (void)mode;
    snprintf(path, sizeof path, "%s", strcmp(name, files->alias) != 0 ? name : files->path);
    size_t folder_length = ws__folder_length(files->path);
    if (stat(path, &facts) != 0)
        ws__unescape_uri(path + (strncmp(path, files->path, folder_length) != 0 ? 0 : folder_length));
    open_file *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? malloc(sizeof *file) : NULL;
    if (!file)
        return NULL;
    *file = (open_file){
        {.ReadProc = read_items, .TellProc = tell_place, .FileSizeProc = tell_size, .SeekProc = seek},
        fopen(path, "rb"),
        (size_t)facts.st_size};
    if (file->stream)
        return &file->calls;
    free(file);
    return NULL;
}

static void close_file(struct aiFileIO *calls, struct aiFile *file)
{
    (void)calls;
    fclose(((open_file *)file)->stream);
    free(file);
}

static const char *extension_by_content(const char *path)
{
    char start[8] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return "";
    start[fread(start, 1, sizeof start - 1, file)] = 0;
    fclose(file);
    if (!strncmp(start, "glTF", 4))
        return ".glb";
    return start[strspn(start, " \t\r\n")] == '{' ? ".gltf" : "";
}

void ws__assimp_files(ws_assimp_files *files, const char *path)
{
    *files = (ws_assimp_files){.calls = {.OpenProc = open_named, .CloseProc = close_file}, .path = path};
    snprintf(files->alias, sizeof files->alias, "%s%s", path, extension_by_content(path));
}
