/* What a PGM or PNG file is read as: a map of tiles, a heightmap, or a heightmap's modules. */
#include "partition/import/formats.h"
#include "partition/import/image.h"
#include "partition/text/input.h"

#include <string.h>

ws_status ws__image_opener(const char *path, ws_image_opener *open, ws_error *error)
{
    const ws_format *format = NULL;
    ws_status status = ws__format_of_file(path, &format, NULL);
    const char *name = status == WS_OK ? format->name : "";
    *open = !strcmp(name, "png") ? ws__open_png : !strcmp(name, "pgm") ? ws__open_pgm : NULL;
    if (status == WS_OK)
        return WS_OK;
    /* A file in no known format is no failure here, unlike one that does not open. */
    ws_input input;
    return ws__input_close(&input, ws__input_open_binary(&input, path, error), error);
}

ws_status ws__image_close(ws_image *image, ws_status status)
{
    return image ? image->close(image->context, status) : status;
}

static ws_status read_image(ws_source *source, ws_image_opener open)
{
    bool is_heightmap = false;
    WS_TRY(ws__is_module_image(source, &source->passed_over));
    if (source->passed_over)
        return WS_OK;
    WS_TRY(ws__is_heightmap_image(source, open, &is_heightmap));
    if (is_heightmap)
        return ws__read_heightmap(source);
    ws_image *image = NULL;
    ws_status status = open(source, source->header.path, &image);
    if (status == WS_OK)
        status = ws__image_read(source, image);
    return ws__image_close(image, status == WS_OK ? image->finish(image->context) : status);
}

ws_status ws__read_pgm(ws_source *source)
{
    return read_image(source, ws__open_pgm);
}

ws_status ws__read_png(ws_source *source)
{
    return read_image(source, ws__open_png);
}

ws_status ws__screen_png(ws_source *source, const char **reason)
{
    bool is_known = false;
    WS_TRY(ws__is_module_image(source, &is_known));
    if (!is_known)
        WS_TRY(ws__is_heightmap_image(source, ws__open_png, &is_known));
    if (is_known)
        return WS_OK;
    ws_image *image = NULL;
    ws_status status = ws__open_png(source, source->header.path, &image);
    return ws__image_close(image, status == WS_OK ? ws__image_screen(source, image, reason) : status);
}
