/* Where a node meets its neighbours, and how a parent pairs what its children show each other there. */
#ifndef WS_RIM_H
#define WS_RIM_H

#include "metrics/reach/move.h"
#include "partition/base/bytes.h"

/* Surfaces of one region and one footing, at offsets from..to along a face. */
typedef struct ws_port {
    uint8_t from, to;
    uint32_t region;
    ws_footing footing;
} ws_port;

/* Where a cell meets one of its eight neighbours. A cell has no face toward a neighbour that is absent. */
typedef struct ws_face {
    ws_key cell;
    uint32_t direction;
    uint32_t first_port, port_count; /* in the order of `from`; those of different storeys overlap */
} ws_face;

typedef struct ws_rim {
    WS_LIST(ws_face) faces; /* not yet paired; by cell, then direction */
    WS_LIST(ws_port) ports;
} ws_rim;

static inline bool ws__rim_add_face(ws_rim *rim, ws_key cell, uint32_t direction, ws_arena *arena)
{
    return WS_PUSH(arena, &rim->faces, (ws_face){cell, direction, (uint32_t)rim->ports.count, 0});
}

/* Adds a port to the last face, or lengthens one of that face's last `storeys` with it. */
static inline bool ws__rim_add_port(ws_rim *rim, ws_port port, uint32_t storeys, ws_arena *arena)
{
    ws_face *face = &rim->faces.items[rim->faces.count - 1];
    for (uint32_t back = 1; back <= WS_MIN(face->port_count, storeys); back++) {
        ws_port *last = &rim->ports.items[rim->ports.count - back];
        if (last->to + 1 == port.from && last->region == port.region &&
            ws__same_footing(&last->footing, &port.footing)) {
            last->to = port.to;
            return true;
        }
    }
    face->port_count++;
    return WS_PUSH(arena, &rim->ports, port);
}

enum {
    WS_USUAL_STOREYS = 8 /* for ws__rim_add_port; more only make a few ports too many */
};

/* How many tiles a face has. */
static inline uint32_t ws__face_length(uint32_t side, uint32_t direction)
{
    return direction & 1 ? 1 : side;
}

/* The tile at `offset` along a face, from the cell's corner. */
static inline void ws__face_tile(uint32_t side, uint32_t direction, uint32_t offset, uint32_t *x, uint32_t *y)
{
    int32_t dx = ws__direction_dx(direction), dy = ws__direction_dy(direction);
    *x = dx == 0 ? offset : dx > 0 ? side - 1 : 0;
    *y = dy == 0 ? offset : dy > 0 ? side - 1 : 0;
}

/* The ports of one face, and what to add to their regions' numbers. */
typedef struct ws_shore {
    const ws_port *ports;
    uint32_t count, first_region;
} ws_shore;

/* Calls `meet` for each two ports that lie opposite each other or, with a `slack` of 1, touch at a corner. */
static inline bool ws__meet_ports(ws_shore near, ws_shore far, uint32_t slack,
                                  bool (*meet)(void *context, ws_port a, ws_port b), void *context)
{
    for (uint32_t i = 0, first = 0; i < near.count; i++) {
        ws_port a = near.ports[i];
        a.region += near.first_region;
        while (first < far.count && far.ports[first].to + slack < a.from)
            first++;
        for (uint32_t k = first; k < far.count && far.ports[k].from <= a.to + slack; k++) {
            ws_port b = far.ports[k];
            b.region += far.first_region;
            if (b.to + slack >= a.from && !meet(context, a, b))
                return false;
        }
    }
    return true;
}

/* The children of a node. The callbacks return false if memory runs out. */
typedef struct ws_seams {
    ws_key node;
    uint32_t child_count;
    ws_key keys[4];
    const ws_rim *rims[4];
    uint32_t first_regions[4]; /* the parent numbers its children's regions one after the other */
    void *context;
    bool (*join)(void *context, ws_shore near, ws_shore far, uint32_t direction);
    bool (*face_the_unknown)(void *context,
                             ws_shore near); /* NULL unless children may lack cells that exist */
} ws_seams;

/* Joins each two faces that meet inside the node, and fills `rim` with the others. */
bool ws__pair_faces(const ws_seams *seams, ws_arena *arena, ws_rim *rim);

/* The stored form of the rim of a node. The reader fails if memory runs out, or a port names a region past
 * the limit. */
void ws__put_rim(ws_writer *out, const ws_rim *rim, ws_key node);
void ws__get_rim(ws_reader *in, ws_key node, size_t region_limit, ws_arena *arena, ws_rim *rim);

#endif
