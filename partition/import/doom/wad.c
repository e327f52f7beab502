#include "partition/import/doom/wad.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum {
    HEADER_SIZE = 12,
    ENTRY_SIZE = 16
};

ws_doom_name ws__doom_name(const uint8_t *bytes)
{
    ws_doom_name name = {""};
    for (size_t i = 0; i < sizeof name.text - 1 && bytes[i]; i++) {
        int c = bytes[i] >= 'a' && bytes[i] <= 'z' ? bytes[i] - 'a' + 'A' : bytes[i];
        name.text[i] = (char)(c <= ' ' || c > '~' || c == '"' || c == '\\' ? '_' : c);
    }
    return name;
}

static uint32_t long_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static ws_status read_range(const ws_wad *wad, const char *what, uint64_t offset, uint64_t size,
                            ws_arena *arena, ws_blob *content, ws_error *error)
{
    if (size && offset + size > wad->size)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "%s: the file is cut short: its %s ends at byte %" PRIu64 " of %" PRIu64
                       "; copy or save it again",
                       wad->path, what, offset + size, wad->size);
    uint8_t *bytes = WS_RESERVE(arena, uint8_t, size);
    if (!bytes)
        return WS_OUT_OF_MEMORY(error);
    if (size && (fseeko(wad->file, (off_t)offset, SEEK_SET) != 0 || fread(bytes, 1, size, wad->file) != size))
        return WS_FAIL(error, WS_IO_FAILED, "%s: cannot read its %s", wad->path, what);
    *content = (ws_blob){bytes, size};
    return WS_OK;
}

ws_status ws__wad_read(const ws_wad *wad, const ws_lump *lump, ws_arena *arena, ws_blob *content,
                       ws_error *error)
{
    char what[32];
    snprintf(what, sizeof what, "lump %s", lump->name.text);
    return read_range(wad, what, lump->offset, lump->size, arena, content, error);
}

static bool is_part_of_a_map(const ws_lump *lump)
{
    static const char *const parts[] = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS",     "SSECTORS",
                                        "NODES",  "SECTORS",  "REJECT",   "BLOCKMAP", "BEHAVIOR", "TEXTMAP"};
    for (size_t i = 0; i < WS_COUNT_OF(parts); i++)
        if (!strcmp(lump->name.text, parts[i]))
            return true;
    return false;
}

const ws_lump *ws__wad_lump(const ws_wad_map *map, const char *name)
{
    for (size_t i = 0; i < map->lump_count; i++)
        if (!strcmp(map->lumps[i].name.text, name))
            return &map->lumps[i];
    return NULL;
}

static bool find_maps(ws_wad *wad, const ws_lump *lumps, size_t count, ws_arena *arena)
{
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && is_part_of_a_map(&lumps[end]);)
            end++;
        ws_wad_map map = {lumps[first].name.text, lumps + first + 1, end - first - 1};
        if (map.lump_count && map.name[0] && !WS_PUSH(arena, &wad->maps, map))
            return false;
    }
    return true;
}

ws_status ws__wad_open(ws_wad *wad, const char *path, ws_arena *arena, ws_error *error)
{
    struct stat facts;
    *wad = (ws_wad){.path = path, .file = fopen(path, "rb")};
    if (!wad->file || fstat(fileno(wad->file), &facts) != 0)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    wad->size = (uint64_t)facts.st_size;
    ws_blob header, directory;
    WS_TRY(read_range(wad, "header", 0, HEADER_SIZE, arena, &header, error));
    if (memcmp(header.bytes, "IWAD", 4) != 0 && memcmp(header.bytes, "PWAD", 4) != 0)
        return WS_FAIL(
            error, WS_BAD_INPUT,
            "%s: this is no Doom WAD, which starts with IWAD or PWAD; if it is an archive, unpack it", path);
    size_t count = long_at(header.bytes + 4);
    WS_TRY(read_range(wad, "directory", long_at(header.bytes + 8), (uint64_t)count * ENTRY_SIZE, arena,
                      &directory, error));
    ws_lump *lumps = WS_RESERVE(arena, ws_lump, count);
    for (size_t i = 0; lumps && i < count; i++) {
        const uint8_t *entry = directory.bytes + i * ENTRY_SIZE;
        lumps[i] = (ws_lump){long_at(entry), long_at(entry + 4), ws__doom_name(entry + 8)};
    }
    return lumps && find_maps(wad, lumps, count, arena) ? WS_OK : WS_OUT_OF_MEMORY(error);
}

void ws__wad_close(ws_wad *wad)
{
    if (wad->file)
        fclose(wad->file);
}
