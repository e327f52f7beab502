/*
 * Each port is written as its difference from the one before. On hills most are the next tile along, alike
 * but for their floor, and take one byte.
 */
#include "metrics/rim.h"

enum {
    ONLY_FLOOR = 1, /* the other bits of the number are the difference */
    NEW_FLOOR = 2,
    NEW_SHAPE = 4,
    PORT_FLAG_BITS = 3
};

static const ws_port before_all = {.footing = {0, WS_OPEN_SKY, false, WS_ALL_SIDES, WS_ALL_SIDES}};

static inline void put_port(ws_writer *out, const ws_port *port, const ws_port *last)
{
    ws_footing footing = port->footing, level = port->footing;
    level.floor = last->footing.floor;
    int64_t climb = (int64_t)footing.floor - level.floor;
    uint32_t changes = (climb ? NEW_FLOOR : 0U) | (ws__same_footing(&level, &last->footing) ? 0U : NEW_SHAPE);
    uint8_t gap = (uint8_t)(port->from - last->to);
    if (changes == NEW_FLOOR && gap == 1 && port->from == port->to && port->region == last->region) {
        ws__put(out, (uint64_t)(climb < 0 ? -climb * 2 - 1 : climb * 2) << 1 | ONLY_FLOOR);
        return;
    }
    ws__put(out, (uint32_t)gap << PORT_FLAG_BITS | changes);
    ws__put(out, (uint8_t)(port->to - port->from));
    ws__put(out, port->region);
    if (changes & NEW_FLOOR)
        ws__put_signed(out, climb);
    if (changes & NEW_SHAPE) {
        ws__put(out, footing.headroom + 1U);
        ws__put(out, (uint32_t)footing.fenced << 8 | (uint32_t)footing.enter_from << 4 | footing.exit_to);
    }
}

/* Turns the port before into the next. */
static inline void get_port(ws_reader *in, size_t region_limit, ws_port *port)
{
    uint64_t head = ws__get(in);
    if (head & ONLY_FLOOR) {
        port->from = ++port->to;
        port->footing.floor =
            (int32_t)((uint32_t)port->footing.floor + (uint32_t)(head >> 2 ^ -(head >> 1 & 1)));
        return;
    }
    port->from = (uint8_t)(port->to + (head >> PORT_FLAG_BITS));
    port->to = (uint8_t)(port->from + ws__get(in));
    port->region = ws__get_below(in, region_limit);
    if (head & NEW_FLOOR)
        port->footing.floor = ws__get_offset(in, port->footing.floor);
    if (head & NEW_SHAPE) {
        port->footing.headroom = (uint32_t)ws__get(in) - 1U;
        uint64_t sides = ws__get(in);
        port->footing.fenced = sides >> 8 & 1;
        port->footing.enter_from = sides >> 4 & WS_ALL_SIDES;
        port->footing.exit_to = sides & WS_ALL_SIDES;
    }
}

void ws__put_rim(ws_writer *out, const ws_rim *rim, ws_key node)
{
    ws__put(out, rim->ports.count);
    for (size_t i = 0; i < rim->ports.count; i++)
        put_port(out, &rim->ports.items[i], i ? &rim->ports.items[i - 1] : &before_all);
    ws__put(out, rim->faces.count);
    ws_key cell = ws__key_first(node);
    for (size_t i = 0; i < rim->faces.count; i++) {
        const ws_face *face = &rim->faces.items[i];
        ws__put(out, (face->cell - cell) / 2 * WS_DIRECTIONS + face->direction);
        ws__put(out, face->port_count);
        cell = face->cell;
    }
}

static void get_faces(ws_reader *in, ws_key node, ws_arena *arena, ws_rim *rim)
{
    uint32_t count = ws__get_count(in), first_port = 0;
    WS_PREPARE(arena, &rim->faces, count);
    ws_key cell = ws__key_first(node);
    while (rim->faces.count < rim->faces.capacity) {
        uint64_t head = ws__get(in);
        cell += head / WS_DIRECTIONS * 2;
        uint32_t port_count = ws__get_below(in, rim->ports.count - first_port + 1);
        rim->faces.items[rim->faces.count++] = (ws_face){cell, head % WS_DIRECTIONS, first_port, port_count};
        first_port += port_count;
        in->failed |= !ws__key_covers(node, cell);
    }
}

void ws__get_rim(ws_reader *in, ws_key node, size_t region_limit, ws_arena *arena, ws_rim *rim)
{
    ws_reader own = *in; /* so that it can stay in registers */
    uint32_t count = ws__get_count(&own);
    WS_PREPARE(arena, &rim->ports, count);
    ws_port port = before_all, *ports = rim->ports.items;
    rim->ports.count = rim->ports.capacity;
    for (size_t i = 0; ports && i < count; i++) {
        get_port(&own, region_limit, &port);
        ports[i] = port;
    }
    *in = own;
    get_faces(in, node, arena, rim);
    in->failed |= arena->failed || (count && region_limit == 0);
}
