#include "partition/import/source.h"

#include <inttypes.h>

enum {
    TILES_PER_REPORT = 1 << 20
};

ws_status ws__source_begin(const ws_source *source)
{
    const ws_sink *sink = source->reading->sink;
    return sink->begin_source(sink->context, &source->header, source->error);
}

ws_status ws__source_report(ws_source *source)
{
    source->tiles_reported = source->tiles_done;
    return ws__progress(source->reading->observer, "import", source->tiles_done,
                        source->in_folder ? 0 : source->tiles_total, source->error);
}

ws_status ws__source_advance(ws_source *source, uint64_t tiles)
{
    source->tiles_done += tiles;
    return source->tiles_done - source->tiles_reported >= TILES_PER_REPORT ? ws__source_report(source)
                                                                           : WS_OK;
}

ws_status ws__source_check_size(const ws_source *source, uint64_t width, uint64_t height)
{
    if (width && height && width <= WS_MAX_MAP_SIDE && height <= INT32_MAX)
        return WS_OK;
    return WS_FAIL(source->error, WS_BAD_INPUT,
                   "%s: its header gives a size of %" PRIu64 " x %" PRIu64
                   ", but a map is 1 to 16,777,216 tiles wide and 1 to 2,147,483,647 high",
                   source->header.path, width, height);
}
