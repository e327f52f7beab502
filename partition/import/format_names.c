/* What the public header tells about formats. */
#include "partition/import/formats.h"

const char *ws_format_of_name(const char *path)
{
    const ws_format *format = ws__format_by_extension(path);
    return format ? format->name : NULL;
}
