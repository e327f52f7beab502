/* The structs that callers fill: their defaults, and how one of another size than ours is read and written.
 */
#include "partition/base/sized.h"

#include "partition/base/error.h"

#include <string.h>

ws_status ws__take_struct(void *own, size_t own_size, const void *given, const char *type, ws_error *error)
{
    if (!given)
        return WS_OK;
    size_t size = *(const size_t *)given;
    if (size <= sizeof size || size > own_size)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "a %s has the size %zu; initialise it with its WS_..._INIT macro or %s_init, from a "
                       "header no newer "
                       "than this library",
                       type, size, type);
    memcpy(own, given, size);
    return WS_OK;
}

void ws__give_struct(void *given, const void *own, size_t own_size)
{
    size_t size = given ? *(const size_t *)given : 0;
    size = size < own_size ? size : own_size;
    if (size > sizeof size)
        memcpy((char *)given + sizeof size, (const char *)own + sizeof size, size - sizeof size);
}

static void *fill(void *memory, size_t size, const void *defaults, size_t own_size)
{
    memset(memory, 0, size);
    if (size >= sizeof size) {
        memcpy(memory, &size, sizeof size);
        ws__give_struct(memory, defaults, own_size);
    }
    return memory;
}

#define DEFINE_INIT(type, ...)                                            \
    type *type##_init(type *memory, size_t size)                          \
    {                                                                     \
        static const type defaults = {.size = sizeof(type), __VA_ARGS__}; \
        return fill(memory, size, &defaults, sizeof defaults);            \
    }

DEFINE_INIT(ws_observer, )
DEFINE_INIT(ws_work, )
DEFINE_INIT(ws_import_options, )
DEFINE_INIT(ws_generate_options, .kind = "terrain", .side = 1024, .seed = 1)
DEFINE_INIT(ws_scan_options, )
DEFINE_INIT(ws_shard_options, .count = 1)
DEFINE_INIT(ws_edit_options, .max_tiles = 1 << 24)
DEFINE_INIT(ws_query, )
DEFINE_INIT(ws_guess_options, )
DEFINE_INIT(ws_plot_query, .box = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}, .stride = 1)
DEFINE_INIT(ws_view_options, .cache_bytes = 64 << 20, .box = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX},
            .z0 = INT32_MIN, .z1 = INT32_MAX)
DEFINE_INIT(ws_gate_options, )
DEFINE_INIT(ws_verification, )
DEFINE_INIT(ws_copy_options, )
DEFINE_INIT(ws_stream_options, .cache_bytes = 64 << 20, .block_side = 1)
DEFINE_INIT(ws_stream_source, .range = 256, .margin = 256, .cone_degrees = 90)
DEFINE_INIT(ws_tile, )
DEFINE_INIT(ws_replay_point, .range = -1, .margin = -1)
DEFINE_INIT(ws_replay_options, .range = 256, .margin = -1, .cone_degrees = 90)
