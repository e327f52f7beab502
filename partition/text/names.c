#include "partition/text/names.h"

#include "partition/text/words.h"

#include <string.h>

enum {
    LONGEST_NAME = 1024 /* bytes that a pattern looks at */
};

static const char *lowered(const char *text, char copy[LONGEST_NAME])
{
    size_t length = 0;
    for (; text[length] && length + 1 < LONGEST_NAME; length++)
        copy[length] = ws__lower(text[length]);
    copy[length] = '\0';
    return copy;
}

bool ws__name_matches(const char *glob, const char *name)
{
    size_t same = 0;
    while (name[same] && ws__lower(glob[same]) == ws__lower(name[same]))
        same++;
    if (!glob[same] && !name[same]) /* also where the name has brackets */
        return true;
    char pattern[LONGEST_NAME], text[LONGEST_NAME];
    return strpbrk(glob, "*?[") && ws__glob_matches(lowered(glob, pattern), lowered(name, text));
}

bool ws__any_matches(const ws_globs *globs, const char *name)
{
    for (size_t i = 0; i < globs->count; i++)
        if (ws__name_matches(globs->items[i], name))
            return true;
    return false;
}

bool ws__sounds_like(const char *name, const char *const *globs)
{
    while (*globs && !ws__name_matches(*globs, name))
        globs++;
    return *globs != NULL;
}

int ws__by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *const ws__side_names[] = {"north", "east", "south", "west", NULL};
