#include "tools/base/paths.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static path_text join(const char *head, size_t head_size, const char *tail)
{
    path_text joined;
    if (snprintf(joined.text, sizeof joined.text, "%.*s%s", (int)head_size, head, tail) >=
        (int)sizeof joined.text)
        joined.text[0] = '\0';
    return joined;
}

path_text path_beside(const char *file, const char *name)
{
    return join(file, *name == '/' ? 0 : (size_t)(path_name(file) - file), name);
}

path_text path_inside(const char *folder, const char *name)
{
    return path_beside(path_with_suffix(folder, "/").text, name);
}

path_text path_with_suffix(const char *path, const char *suffix)
{
    return join(path, strlen(path), suffix);
}

path_text path_followed(const char *path)
{
    path_text followed = path_with_suffix(path, "");
    for (int links = 0; links < MOST_LINKS; links++) {
        path_text target = {""};
        if (readlink(followed.text, target.text, sizeof target.text - 1) < 0)
            break;
        followed = path_beside(followed.text, target.text);
    }
    return followed;
}

static bool is_one_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool both_lead_to_one_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && is_one_file(&first, &second);
}

bool paths_meet(const char *a, const char *b)
{
    if (both_lead_to_one_file(a, b))
        return true;
    path_text first = path_followed(a), second = path_followed(b);
    return strcmp(path_name(first.text), path_name(second.text)) == 0 &&
           both_lead_to_one_file(path_beside(first.text, ".").text, path_beside(second.text, ".").text);
}

bool path_is_descriptor(const char *path, int descriptor)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && is_one_file(&named, &opened);
}

bool path_can_hold_world(const char *path)
{
    return access(path, W_OK) == 0 && access(path_beside(path_followed(path).text, ".").text, W_OK) == 0;
}
