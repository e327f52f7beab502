/* Just enough Unicode to escape names and to line them up, the same in every locale. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct character {
    uint32_t code; /* the byte itself where `valid` is false */
    size_t size;   /* bytes */
    bool valid;
} character;

/* The first character of a string that is not empty. File names need not be UTF-8, so any bytes will do. */
character character_at(const char *text);

/* False for what a terminal would obey, or what would reorder the text around it. */
bool character_is_printable(character read);

/* Terminal columns of a printable character: 0, 1 or 2. */
size_t character_columns(character read);

#endif
