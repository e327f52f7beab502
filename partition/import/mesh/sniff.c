/* Telling meshes from other files. */
#include "partition/import/source.h"
#include "partition/text/input.h"
#include "partition/text/names.h"

#include <string.h>

/* A kit file has "scenes" too, but no "asset" with a "version". */
static bool starts_gltf(const char *text)
{
    const char *asset = strstr(text, "\"asset\"");
    return *text == '{' && !strstr(text, "\"rows\"") &&
           ((asset && strstr(asset, "\"version\"")) || strstr(text, "\"componentType\""));
}

bool ws__starts_mesh(const char *text)
{
    return !strncmp(text, "glTF", 4) || !strncmp(text, "Kaydara FBX Binary", 18) ||
           !strncmp(text, "; FBX", 5) || starts_gltf(text);
}

/* Compilers write .obj files too. */
ws_status ws__screen_mesh(ws_source *source, const char **reason)
{
    if (!ws__name_matches("*.obj", source->header.path))
        return WS_OK;
    ws_input input;
    ws_status status = ws__input_open_binary(&input, source->header.path, source->error);
    if (status == WS_OK && memchr(input.next, 0, (size_t)(input.end - input.next)))
        *reason = "it is not text, as a Wavefront OBJ file is";
    return ws__input_close(&input, status, source->error);
}
