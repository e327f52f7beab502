/* How assimp opens files. By itself it knows glTF only by its extension, and takes a URI for a path. */
#ifndef WS_MESH_ASSIMP_FILES_H
#define WS_MESH_ASSIMP_FILES_H

#include <assimp/cfileio.h>

enum {
    WS_ALIAS_SIZE = 4096
};

typedef struct ws_assimp_files {
    struct aiFileIO calls;
    const char *path;
    char alias[WS_ALIAS_SIZE]; /* what to tell assimp to import */
} ws_assimp_files;

void ws__assimp_files(ws_assimp_files *files, const char *path);

#endif
