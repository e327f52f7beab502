#include "stream/place_pack.h"

#include <string.h>

/* A text is one of these, or its length plus TEXT_FOLLOWS and then its bytes, with their NUL. */
enum {
    NO_TEXT,
    SAME_TEXT, /* as in the place before */
    TEXT_FOLLOWS
};

static void put_text(ws_writer *out, const char *text, const char *before)
{
    if (!text || (before && strcmp(text, before) == 0)) {
        ws__put(out, text ? SAME_TEXT : NO_TEXT);
        return;
    }
    ws__put(out, strlen(text) + TEXT_FOLLOWS);
    ws__put_bytes(out, text, strlen(text) + 1);
}

/* `text` comes as it was in the place before. */
static void get_text(ws_reader *in, const char **text)
{
    uint64_t head = ws__get(in);
    if (head < TEXT_FOLLOWS) {
        *text = head == SAME_TEXT ? *text : NULL;
        return;
    }
    ws_blob bytes = ws__get_bytes(in, head - TEXT_FOLLOWS + 1);
    in->failed |= !bytes.size || bytes.bytes[bytes.size - 1] != '\0';
    *text = (const char *)bytes.bytes;
}

static void put_spot(ws_writer *out, const ws_spot *spot, const ws_spot *before, ws_probe_ref ref)
{
    put_text(out, spot->map, before->map);
    ws__put_signed(out, spot->at.x);
    ws__put_signed(out, spot->at.y);
    ws__put(out, spot->has_z);
    if (spot->has_z)
        ws__put_signed(out, spot->at.z);
    ws__put(out, ref.map + 1U);
    ws__put(out, ref.probe);
}

static ws_probe_ref get_spot(ws_reader *in, uint32_t map_count, ws_spot *spot)
{
    get_text(in, &spot->map);
    spot->at.x = ws__get_offset(in, 0);
    spot->at.y = ws__get_offset(in, 0);
    spot->has_z = ws__get(in) != 0;
    spot->at.z = spot->has_z ? ws__get_offset(in, 0) : 0;
    in->failed |= !spot->map;
    ws_probe_ref ref = {.map = ws__get_below(in, (uint64_t)map_count + 1) - 1U};
    ref.probe = ws__get_below(in, WS_FROM_UNKNOWN);
    return ref;
}

static void put_numbers(ws_writer *out, uint64_t line, int32_t width, int32_t height, int32_t setting,
                        ws_name key)
{
    const uint64_t numbers[] = {line, (uint64_t)width - 1, (uint64_t)height - 1, (uint64_t)setting, key};
    for (size_t i = 0; i < WS_COUNT_OF(numbers); i++)
        ws__put(out, numbers[i]);
}

static ws_name get_numbers(ws_reader *in, uint64_t *line, int32_t *width, int32_t *height, int32_t *setting)
{
    *line = ws__get(in);
    *width = (int32_t)ws__get_below(in, INT32_MAX) + 1;
    *height = (int32_t)ws__get_below(in, INT32_MAX) + 1;
    *setting = (int32_t)ws__get_below(in, (uint64_t)INT32_MAX + 1);
    return ws__get_below(in, INT32_MAX);
}

void ws__pack_places(const ws_places *places, const ws_roles *roles, ws_writer *writer)
{
    static const ws_marker no_marker;
    static const ws_link no_link;
    ws__put(writer, places->markers.count);
    for (size_t i = 0; i < places->markers.count; i++) {
        const ws_marker *marker = &places->markers.items[i], *before = i ? marker - 1 : &no_marker;
        put_text(writer, marker->id, before->id);
        put_text(writer, marker->origin.file, before->origin.file);
        put_text(writer, marker->kind, before->kind);
        put_text(writer, marker->grants, before->grants);
        put_spot(writer, &marker->spot, &before->spot, roles->markers.items[i].place);
        put_numbers(writer, marker->origin.line, marker->width, marker->height, marker->reach,
                    roles->markers.items[i].grants);
    }
    ws__put(writer, places->links.count);
    for (size_t i = 0; i < places->links.count; i++) {
        const ws_link *link = &places->links.items[i], *before = i ? link - 1 : &no_link;
        put_text(writer, link->id, before->id);
        put_text(writer, link->origin.file, before->origin.file);
        put_text(writer, link->key, before->key);
        put_spot(writer, &link->from, &before->from, roles->links.items[i].from);
        put_spot(writer, &link->to, &before->to, roles->links.items[i].to);
        put_numbers(writer, link->origin.line, link->width, link->height, link->two_way,
                    roles->links.items[i].key);
    }
    ws__put_checksum(writer);
}

static bool get_markers(ws_reader *in, uint32_t map_count, ws_arena *arena, ws_places *places,
                        ws_roles *roles)
{
    uint32_t count = ws__get_count(in);
    WS_PREPARE(arena, &places->markers, count);
    if (roles)
        WS_PREPARE(arena, &roles->markers, count);
    for (ws_marker marker = {0}; places->markers.count < count;) {
        get_text(in, &marker.id);
        get_text(in, &marker.origin.file);
        get_text(in, &marker.kind);
        get_text(in, &marker.grants);
        ws_probe_ref place = get_spot(in, map_count, &marker.spot);
        ws_name key = get_numbers(in, &marker.origin.line, &marker.width, &marker.height, &marker.reach);
        if (in->failed || !marker.id || !marker.kind || !WS_PUSH(arena, &places->markers, marker) ||
            (roles && !WS_PUSH(arena, &roles->markers, ws__marker_role(&marker, place, key))))
            return false;
    }
    return !in->failed;
}

static bool get_links(ws_reader *in, uint32_t map_count, ws_arena *arena, ws_places *places, ws_roles *roles)
{
    uint32_t count = ws__get_count(in);
    WS_PREPARE(arena, &places->links, count);
    if (roles)
        WS_PREPARE(arena, &roles->links, count);
    for (ws_link link = {0}; places->links.count < count;) {
        get_text(in, &link.id);
        get_text(in, &link.origin.file);
        get_text(in, &link.key);
        ws_link_role role = {.from = get_spot(in, map_count, &link.from)};
        role.to = get_spot(in, map_count, &link.to);
        int32_t two_way;
        role.key = get_numbers(in, &link.origin.line, &link.width, &link.height, &two_way);
        role.two_way = link.two_way = two_way != 0;
        if (in->failed || !link.id || !WS_PUSH(arena, &places->links, link) ||
            (roles && !WS_PUSH(arena, &roles->links, role)))
            return false;
    }
    return !in->failed;
}

bool ws__decode_places(ws_blob blob, uint32_t map_count, ws_arena *arena, ws_places *places, ws_roles *roles)
{
    uint64_t checksum;
    ws_reader in = ws__checked_reader(blob, &checksum);
    return get_markers(&in, map_count, arena, places, roles) &&
           get_links(&in, map_count, arena, places, roles);
}

bool ws__unpack_places(ws_store *store, uint32_t map_count, ws_arena *arena, ws_places *places,
                       ws_roles *roles)
{
    bool whole = ws__decode_places(ws__store_place_pack(store, arena), map_count, arena, places, roles);
    if (arena->failed)
        ws__store_out_of_memory(store);
    return whole;
}
