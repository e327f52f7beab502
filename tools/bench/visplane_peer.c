/*
 * The benchmark's peer for Doom's view budget: counts the visplanes that the original renderer would use at
 * 320 x 200, with doors open. It shares no code with the library, and trusts its WAD.
 *
 *   visplane_peer WAD MAP [--one-flat] < points
 *
 * Each line "X Y" gives a line with the most in any of eight headings. With --one-flat, all flats but the sky
 * are taken for the same, which is how the counts of Visplane Explorer come out.
 *
 * The renderer walks the BSP tree from front to back, and passes over boxes that solid walls hide. Each
 * subsector that it enters claims a plane for its floor and its ceiling, seen or not. A plane has one run of
 * rows in each column, so a wall that wants a column which is taken starts another plane.
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 320,
    HEIGHT = 200,
    EYE_HEIGHT = 41,
    DOOR_LINTEL = 4,
    MOST_PLANES = 4096,
    LEAF = 0x8000,
    NO_SIDE = 0xFFFF
};

static const double FOCAL_LENGTH = WIDTH / 2.0, HORIZON = HEIGHT / 2.0;

/* ---- The map ---- */

/* In the order in which they follow a map's name. */
enum {
    LINES = 2,
    SIDES,
    VERTICES,
    SEGS,
    SUBSECTORS,
    NODES,
    SECTORS,
    LUMP_COUNT
};

enum {
    FLOOR,
    CEILING
};

typedef struct point {
    double x, y;
} point;

typedef struct surface {
    int height, light;
    char flat[9];
} surface;

typedef struct sector {
    surface surfaces[2];
} sector;

typedef struct level {
    const uint8_t *lumps[LUMP_COUNT];
    size_t counts[LUMP_COUNT];
    sector *sectors;
} level;

typedef struct seg {
    point a, b;
    const sector *front, *back;
    bool textured[3]; /* by FLOOR and CEILING, the wall next to that; then the middle */
} seg;

static const size_t RECORD_SIZES[LUMP_COUNT] = {1, 10, 14, 30, 4, 12, 4, 28, 26};

static void require(bool holds, const char *otherwise)
{
    if (holds)
        return;
    fprintf(stderr, "visplane_peer: %s\n", otherwise);
    exit(2);
}

static size_t long_at(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static const uint8_t *record(const level *map, int lump, size_t number)
{
    return map->lumps[lump] + number * RECORD_SIZES[lump];
}

static unsigned field(const level *map, int lump, size_t number, int word)
{
    const uint8_t *bytes = record(map, lump, number) + 2 * word;
    return bytes[0] | (unsigned)bytes[1] << 8;
}

static int signed_field(const level *map, int lump, size_t number, int word)
{
    return (int16_t)field(map, lump, number, word);
}

static point point_field(const level *map, int lump, size_t number, int word)
{
    return (point){signed_field(map, lump, number, word), signed_field(map, lump, number, word + 1)};
}

static sector *sector_beside(const level *map, size_t line, unsigned back)
{
    unsigned side = field(map, LINES, line, 5 + (int)back);
    return side == NO_SIDE ? NULL : &map->sectors[field(map, SIDES, side, 14)];
}

static seg seg_of(const level *map, size_t number)
{
    unsigned line = field(map, SEGS, number, 3), back = field(map, SEGS, number, 4);
    const uint8_t *side = record(map, SIDES, field(map, LINES, line, 5 + (int)back));
    return (seg){point_field(map, VERTICES, field(map, SEGS, number, 0), 0),
                 point_field(map, VERTICES, field(map, SEGS, number, 1), 0),
                 sector_beside(map, line, back),
                 field(map, LINES, line, 2) & 4 ? sector_beside(map, line, !back) : NULL,
                 {side[12] != '-', side[4] != '-', side[20] != '-'}};
}

/* A shut sector that has a tag, or a line with an action in front, opens towards the farther of the lowest
   ceiling and the highest floor round it. */
static void open_if_door(const level *map, size_t number, const level *as_stored)
{
    surface *own = map->sectors[number].surfaces;
    bool can_move = field(map, SECTORS, number, 12) != 0;
    int floor = INT16_MIN, ceiling = INT16_MAX;
    if (own[FLOOR].height != own[CEILING].height)
        return;
    for (size_t i = 0; i < 2 * map->counts[LINES]; i++) {
        const sector *other = sector_beside(as_stored, i / 2, !(i % 2));
        if (sector_beside(map, i / 2, i % 2) != &map->sectors[number] || !other)
            continue;
        can_move |= i % 2 && field(map, LINES, i / 2, 3);
        if (other->surfaces[FLOOR].height >= other->surfaces[CEILING].height)
            continue;
        floor = other->surfaces[FLOOR].height > floor ? other->surfaces[FLOOR].height : floor;
        ceiling = other->surfaces[CEILING].height < ceiling ? other->surfaces[CEILING].height : ceiling;
    }
    if (!can_move || floor == INT16_MIN)
        return;
    if (2 * own[FLOOR].height > floor + ceiling)
        own[FLOOR].height = floor;
    else
        own[CEILING].height = ceiling - DOOR_LINTEL;
}

static sector *read_sectors(const level *map)
{
    sector *sectors = calloc(map->counts[SECTORS] + 1, sizeof *sectors);
    require(sectors, "out of memory");
    for (size_t i = 0; i < map->counts[SECTORS]; i++) {
        for (int which = FLOOR; which <= CEILING; which++) {
            surface *own = &sectors[i].surfaces[which];
            own->height = signed_field(map, SECTORS, i, which);
            own->light = signed_field(map, SECTORS, i, 10);
            memcpy(own->flat, record(map, SECTORS, i) + 4 + 8 * which, 8);
        }
    }
    return sectors;
}

static level read_level(const uint8_t *wad, const char *name)
{
    const uint8_t *entry = wad + long_at(wad + 8), *end = entry + 16 * long_at(wad + 4);
    while (entry < end && strncmp((const char *)entry + 8, name, 8) != 0)
        entry += 16;
    require(end - entry >= 16 * LUMP_COUNT, "the WAD has no such map");
    level map;
    for (int i = 0; i < LUMP_COUNT; i++, entry += 16) {
        map.lumps[i] = wad + long_at(entry);
        map.counts[i] = long_at(entry + 4) / RECORD_SIZES[i];
    }
    level as_stored = map;
    as_stored.sectors = read_sectors(&map);
    map.sectors = read_sectors(&map);
    for (size_t i = 0; i < map.counts[SECTORS]; i++)
        open_if_door(&map, i, &as_stored);
    free(as_stored.sectors);
    return map;
}

static uint8_t *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot open the WAD");
    size_t size = (size_t)ftell(file);
    uint8_t *bytes = malloc(size);
    rewind(file);
    require(bytes && size > 12 && fread(bytes, 1, size, file) == size, "cannot read the WAD");
    fclose(file);
    return bytes;
}

/* ---- One picture ---- */

typedef struct columns {
    int first, end;
} columns;

typedef struct plane {
    surface of;
    bool taken[WIDTH];
} plane;

typedef struct frame {
    const level *map;
    point eye, ahead;
    int eye_z;
    bool solid[WIDTH];
    int first_row[WIDTH], last_row[WIDTH]; /* still open */
    plane *current[2];                     /* of the subsector at hand; NULL if it faces away */
    int plane_count;
    plane planes[MOST_PLANES];
} frame;

static bool is_sky(const surface *own)
{
    return !strcmp(own->flat, "F_SKY1");
}

static bool look_alike(const surface *a, const surface *b)
{
    return a->height == b->height && a->light == b->light && !strcmp(a->flat, b->flat);
}

static plane *add_plane(frame *view, surface of)
{
    require(view->plane_count < MOST_PLANES, "too many planes");
    view->planes[view->plane_count] = (plane){.of = of};
    return &view->planes[view->plane_count++];
}

static plane *find_plane(frame *view, surface of)
{
    if (is_sky(&of))
        of.height = of.light = 0;
    for (int i = 0; i < view->plane_count; i++)
        if (look_alike(&view->planes[i].of, &of))
            return &view->planes[i];
    return add_plane(view, of);
}

static plane *with_room(frame *view, plane *own, columns run)
{
    return memchr(own->taken + run.first, true, (size_t)(run.end - run.first)) ? add_plane(view, own->of)
                                                                               : own;
}

/* x is to the right of the eye, and y ahead of it. */
static point from_eye(const frame *view, point at)
{
    double x = at.x - view->eye.x, y = at.y - view->eye.y;
    return (point){x * view->ahead.y - y * view->ahead.x, x * view->ahead.x + y * view->ahead.y};
}

static double cross(point a, point b)
{
    return a.x * b.y - a.y * b.x;
}

static int column_of(point at)
{
    return (int)fmin(ceil(FOCAL_LENGTH * (1 + at.x / at.y)), WIDTH);
}

/* Those that a wall from a to b covers, as the eye has them; none if it faces away. */
static columns project(point a, point b)
{
    const point left = {-1, 1}, right = {1, 1};
    if (cross(a, b) >= 0)
        return (columns){0, 0};
    bool over_left = cross(a, left) <= 0 && cross(left, b) <= 0;
    bool over_right = cross(a, right) <= 0 && cross(right, b) <= 0;
    if ((!over_left && fabs(a.x) >= a.y) || (!over_right && fabs(b.x) >= b.y))
        return (columns){0, 0};
    return (columns){over_left ? 0 : column_of(a), over_right ? WIDTH : column_of(b)};
}

static bool is_shut(const seg *wall)
{
    return !wall->back || wall->back->surfaces[CEILING].height <= wall->front->surfaces[FLOOR].height ||
           wall->back->surfaces[FLOOR].height >= wall->front->surfaces[CEILING].height;
}

/* What a wall does at the floor or the ceiling. */
typedef struct edge {
    bool marks;    /* the plane in front ends here */
    bool steps;    /* there is a wall to draw between the two heights */
    int near, far; /* heights over the eye, in front and behind */
} edge;

static edge edge_of(const frame *view, const seg *wall, int which)
{
    surface front = wall->front->surfaces[which];
    surface back = wall->back ? wall->back->surfaces[which] : front;
    if (which == CEILING && is_sky(&front) && is_sky(&back))
        front.height = back.height;
    bool narrows = which == CEILING ? back.height < front.height : back.height > front.height;
    return (edge){view->current[which] && (is_shut(wall) || !look_alike(&front, &back)),
                  narrows && wall->textured[which], front.height - view->eye_z, back.height - view->eye_z};
}

static void draw_column(frame *view, int x, double scale, const edge edges[2])
{
    const edge *floor_edge = &edges[FLOOR], *ceiling_edge = &edges[CEILING];
    int first = view->first_row[x], last = view->last_row[x];
    int top = (int)fmax(ceil(HORIZON - ceiling_edge->near * scale), first);
    int bottom = (int)fmin(floor(HORIZON - floor_edge->near * scale), last);
    if (ceiling_edge->marks && first < top && first <= last)
        view->current[CEILING]->taken[x] = true;
    if (floor_edge->marks && bottom < last && first <= last)
        view->current[FLOOR]->taken[x] = true;
    if (ceiling_edge->steps)
        top = (int)fmax(top, fmin(floor(HORIZON - ceiling_edge->far * scale), last) + 1);
    if (ceiling_edge->steps || ceiling_edge->marks)
        view->first_row[x] = top;
    if (floor_edge->steps)
        bottom = (int)fmin(bottom, fmax(ceil(HORIZON - floor_edge->far * scale), view->first_row[x]) - 1);
    if (floor_edge->steps || floor_edge->marks)
        view->last_row[x] = bottom;
}

static void draw_run(frame *view, const seg *wall, point a, point b, columns run)
{
    const edge edges[2] = {edge_of(view, wall, FLOOR), edge_of(view, wall, CEILING)};
    for (int which = FLOOR; which <= CEILING; which++)
        if (edges[which].marks)
            view->current[which] = with_room(view, view->current[which], run);
    point along = {b.x - a.x, b.y - a.y};
    for (int x = run.first; x < run.end; x++) {
        double scale = cross((point){x - FOCAL_LENGTH, FOCAL_LENGTH}, along) / cross(a, along);
        draw_column(view, x, fmin(fmax(scale, 1.0 / 256), 64), edges);
        view->solid[x] = is_shut(wall);
    }
}

static void draw_seg(frame *view, const seg *wall)
{
    point a = from_eye(view, wall->a), b = from_eye(view, wall->b);
    columns covered = project(a, b);
    if (covered.first >= covered.end)
        return;
    if (!is_shut(wall) && !wall->textured[2] &&
        look_alike(&wall->front->surfaces[FLOOR], &wall->back->surfaces[FLOOR]) &&
        look_alike(&wall->front->surfaces[CEILING], &wall->back->surfaces[CEILING]))
        return;
    for (int x = covered.first; x < covered.end; x++) {
        columns run = {x, x};
        while (run.end < covered.end && !view->solid[run.end])
            run.end++;
        if (run.end > run.first)
            draw_run(view, wall, a, b, run);
        x = run.end;
    }
}

static const sector *sector_of(const level *map, unsigned subsector)
{
    const sector *own = seg_of(map, field(map, SUBSECTORS, subsector, 1)).front;
    require(own, "a subsector has no sector");
    return own;
}

static void draw_subsector(frame *view, unsigned number)
{
    const surface *own = sector_of(view->map, number)->surfaces;
    view->current[FLOOR] = own[FLOOR].height < view->eye_z ? find_plane(view, own[FLOOR]) : NULL;
    view->current[CEILING] =
        own[CEILING].height > view->eye_z || is_sky(&own[CEILING]) ? find_plane(view, own[CEILING]) : NULL;
    for (unsigned i = 0; i < field(view->map, SUBSECTORS, number, 0); i++) {
        seg wall = seg_of(view->map, field(view->map, SUBSECTORS, number, 1) + i);
        draw_seg(view, &wall);
    }
}

/* Whether the box round a child of a node has a column that no solid wall covers. */
static bool may_show(const frame *view, unsigned node, int child)
{
    int box[4]; /* north, south, west and east */
    for (int i = 0; i < 4; i++)
        box[i] = signed_field(view->map, NODES, node, 4 + 4 * child + i);
    if (view->eye.y <= box[0] && view->eye.y >= box[1] && view->eye.x >= box[2] && view->eye.x <= box[3])
        return true;
    const point corners[] = {{box[2], box[1]}, {box[3], box[1]}, {box[3], box[0]}, {box[2], box[0]}};
    for (int i = 0; i < 4; i++) {
        columns run = project(from_eye(view, corners[i]), from_eye(view, corners[(i + 1) % 4]));
        if (run.first < run.end && memchr(view->solid + run.first, false, (size_t)(run.end - run.first)))
            return true;
    }
    return false;
}

static int nearer_child(const level *map, unsigned node, point eye)
{
    point from = point_field(map, NODES, node, 0);
    return cross(point_field(map, NODES, node, 2), (point){eye.x - from.x, eye.y - from.y}) >= 0;
}

static void draw_tree(frame *view, unsigned node)
{
    if (node & LEAF) {
        draw_subsector(view, node - LEAF);
        return;
    }
    int near = nearer_child(view->map, node, view->eye);
    draw_tree(view, field(view->map, NODES, node, 12 + near));
    if (may_show(view, node, !near))
        draw_tree(view, field(view->map, NODES, node, 12 + !near));
}

static int most_planes(frame *view, point eye)
{
    const level *map = view->map;
    unsigned root = map->counts[NODES] ? (unsigned)map->counts[NODES] - 1 : LEAF, node = root;
    while (!(node & LEAF))
        node = field(map, NODES, node, 12 + nearer_child(map, node, eye));
    view->eye = eye;
    view->eye_z = sector_of(map, node - LEAF)->surfaces[FLOOR].height + EYE_HEIGHT;
    int most = 0;
    for (int heading = 0; heading < 8; heading++) {
        view->ahead = (point){cos(heading * atan(1)), sin(heading * atan(1))};
        view->plane_count = 0;
        for (int x = 0; x < WIDTH; x++) {
            view->solid[x] = false;
            view->first_row[x] = 0;
            view->last_row[x] = HEIGHT - 1;
        }
        draw_tree(view, root);
        most = view->plane_count > most ? view->plane_count : most;
    }
    return most;
}

int main(int count, char **arguments)
{
    static frame view;
    static level map;
    require(count == 3 || (count == 4 && !strcmp(arguments[3], "--one-flat")),
            "usage: visplane_peer WAD MAP [--one-flat] < points");
    map = read_level(read_file(arguments[1]), arguments[2]);
    for (size_t i = 0; count == 4 && i < 2 * map.counts[SECTORS]; i++)
        if (!is_sky(&map.sectors[i / 2].surfaces[i % 2]))
            map.sectors[i / 2].surfaces[i % 2].flat[0] = 0;
    view.map = &map;
    for (char line[80], *rest; fgets(line, sizeof line, stdin);) {
        double x = strtod(line, &rest);
        printf("%d\n", most_planes(&view, (point){x, strtod(rest, NULL)}));
    }
    return 0;
}
