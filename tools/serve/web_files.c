#include "tools/serve/web_files.h"

#include "tools/base/paths.h"

#include <stdio.h>
#include <string.h>

static const char *type_of(const char *path)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".txt", "text/plain; charset=utf-8"},
                                           {".svg", "image/svg+xml"},
                                           {".png", "image/png"}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++)
        if (strcmp(extension, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

static bool read_from_folder(const char *folder, const char *path, byte_buffer *body)
{
    bool is_inside = path[0] == '/' && path[1] != '.' && !strchr(path + 1, '/');
    FILE *file = is_inside ? fopen(path_inside(folder, path + 1).text, "rb") : NULL;
    if (!file)
        return false;
    char piece[4096];
    bool whole = true;
    while (whole && !feof(file))
        whole = buffer_add(body, piece, fread(piece, 1, sizeof piece, file)) && !ferror(file);
    fclose(file);
    if (!whole)
        body->size = 0;
    return whole;
}

void answer_with_file(const char *path, const char *folder, reply *answer)
{
    if (strcmp(path, "/") == 0)
        path = "/index.html";
    answer->type = type_of(path);
    if (answer->type && folder && read_from_folder(folder, path, &answer->body))
        return;
    const web_file *file = web_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    if (!file->path || !answer->type)
        reply_refuse(answer, HTTP_NOT_FOUND, "there is nothing at %s; the page is at /", path);
    else if (!buffer_add(&answer->body, file->bytes, file->size))
        reply_refuse(answer, HTTP_FAILED, "out of memory");
}
