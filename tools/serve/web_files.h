/* The page and Leaflet, which are built into the program. */
#ifndef SERVE_WEB_FILES_H
#define SERVE_WEB_FILES_H

#include "tools/serve/message.h"

typedef struct web_file {
    const char *path; /* as in a URL */
    const unsigned char *bytes;
    size_t size;
} web_file;

/* Made by embed.cmake. It ends with a NULL path. */
extern const web_file web_files[];

/* A file of `folder`, unless that is NULL, takes the place of the one that is built in. */
void answer_with_file(const char *path, const char *folder, reply *answer);

#endif
