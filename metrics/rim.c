#include "metrics/rim.h"

static ws_shore shore_of(const ws_seams *seams, uint32_t child, const ws_face *face)
{
    const ws_port *ports = seams->rims[child]->ports.items;
    return (ws_shore){face->port_count ? ports + face->first_port : NULL, face->port_count,
                      seams->first_regions[child]};
}

static int by_cell_and_direction(const void *left, const void *right)
{
    const ws_face *a = left, *b = right;
    return a->cell != b->cell ? WS_COMPARE(a->cell, b->cell) : WS_COMPARE(a->direction, b->direction);
}

static bool find_shore(const ws_seams *seams, ws_key cell, uint32_t direction, ws_shore *found)
{
    ws_face wanted = {.cell = cell, .direction = direction};
    for (uint32_t child = 0; child < seams->child_count; child++) {
        const ws_rim *rim = seams->rims[child];
        if (!ws__key_covers(seams->keys[child], cell) || rim->faces.count == 0)
            continue;
        const ws_face *face =
            bsearch(&wanted, rim->faces.items, rim->faces.count, sizeof wanted, by_cell_and_direction);
        if (face)
            *found = shore_of(seams, child, face);
        return face != NULL;
    }
    return false;
}

static void pass_face_up(const ws_face *face, ws_shore near, ws_rim *rim)
{
    rim->faces.items[rim->faces.count++] =
        (ws_face){face->cell, face->direction, (uint32_t)rim->ports.count, near.count};
    for (uint32_t i = 0; i < near.count; i++) {
        ws_port *port = &rim->ports.items[rim->ports.count++];
        *port = near.ports[i];
        port->region += near.first_region;
    }
}

static bool pair_face(const ws_seams *seams, uint32_t child, const ws_face *face, ws_rim *rim)
{
    ws_key neighbour = ws__key_neighbour(face->cell, face->direction);
    ws_shore near = shore_of(seams, child, face), far;
    if (!ws__key_covers(seams->node, neighbour)) {
        pass_face_up(face, near, rim);
        return true;
    }
    bool leads = face->cell < neighbour; /* each pair is joined once */
    if (!leads && !seams->face_the_unknown)
        return true;
    if (find_shore(seams, neighbour, face->direction ^ 4, &far))
        return !leads || seams->join(seams->context, near, far, face->direction);
    return !seams->face_the_unknown || seams->face_the_unknown(seams->context, near);
}

bool ws__pair_faces(const ws_seams *seams, ws_arena *arena, ws_rim *rim)
{
    size_t faces = 0, ports = 0;
    for (uint32_t child = 0; child < seams->child_count; child++) {
        faces += seams->rims[child]->faces.count;
        ports += seams->rims[child]->ports.count;
    }
    WS_PREPARE(arena, &rim->faces, faces);
    WS_PREPARE(arena, &rim->ports, ports);
    for (uint32_t child = 0; child < seams->child_count; child++)
        for (size_t i = 0; i < seams->rims[child]->faces.count; i++)
            if (arena->failed || !pair_face(seams, child, &seams->rims[child]->faces.items[i], rim))
                return false;
    return !arena->failed;
}
