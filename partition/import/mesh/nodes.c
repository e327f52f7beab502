/* Adding a file to a scene. Each node is ground, an invisible wall, a marker or nothing, and so are its
 * children. */
#include "partition/import/mesh/load.h"
#include "partition/import/mesh/scene.h"
#include "partition/import/selectors.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum role {
    SOLID,
    WALL,
    MARKER,
    IGNORED
} role;

typedef struct branch {
    role role;
    size_t marker; /* among the file's */
} branch;

typedef struct marked_node {
    const char *name;
    const ws_node_rule *rule;
    ws_metres low, high; /* round its faces; without any, both are its origin */
    bool has_faces;
} marked_node;

typedef struct file_reader {
    ws_mesh_scene *scene;
    const char *path;
    ws_error *error;
    double scale;
    bool z_is_up;
    WS_LIST(ws_offer) offers; /* one for each pattern of the rules */
    WS_LIST(marked_node) marked;

    branch branches[WS_DEEPEST_NODE], *at;
    char node[WS_MESH_NAME_SIZE];
    uint16_t module;
    ws_metres facing; /* the sum of the normals */
    double area;
} file_reader;

static const ws_node_rule *marker_rule(const ws_mesh_settings *settings, const char *name)
{
    static const char *const starts[] = {"PlayerStart*", "Player_Start*", "info_player_start*", NULL};
    static const ws_node_rule usual = {.kind = "entrance"};
    for (size_t i = 0; i < settings->markers.count; i++)
        if (ws__any_matches(&settings->markers.items[i].nodes, name))
            return &settings->markers.items[i];
    return !settings->says_markers && ws__sounds_like(name, starts) ? &usual : NULL;
}

static ws_metres in_metres(const file_reader *file, double x, double y, double z)
{
    double scale = file->scale;
    return file->z_is_up ? (ws_metres){x * scale, -y * scale, z * scale}
                         : (ws_metres){x * scale, z * scale, y * scale};
}

static void take_units(file_reader *file, const ws_mesh_record *units)
{
    ws_mesh_scene *scene = file->scene;
    const ws_mesh_settings *settings = scene->settings;
    file->scale = settings->scale > 0 ? settings->scale : units->metres;
    file->z_is_up = settings->up == WS_UP_AS_FILE ? units->z_is_up : settings->up == WS_UP_Z;
    if (scene->has_transform)
        return;
    double tile = settings->tile_size / file->scale, unit = settings->height_unit / file->scale;
    scene->has_transform = true;
    scene->transform = file->z_is_up ? (ws_transform){{0}, {tile, 0, 0}, {0, -tile, 0}, {0, 0, unit}}
                                     : (ws_transform){{0}, {tile, 0, 0}, {0, 0, tile}, {0, unit, 0}};
}

static ws_status take_node(file_reader *file, const ws_mesh_record *node)
{
    ws_mesh_scene *scene = file->scene;
    branch *own = file->at = &file->branches[node->depth];
    *own = node->depth ? own[-1] : (branch){SOLID, 0};
    memcpy(file->node, node->name, sizeof file->node);
    for (size_t i = 0; *node->name && i < file->offers.count; i++)
        ws__offer_name(&file->offers.items[i], node->name);
    if (!*node->name || own->role == IGNORED)
        return WS_OK;
    const ws_node_rule *rule = marker_rule(scene->settings, node->name);
    /* A marker's children often carry its name, and are the same thing. */
    if (own->role == MARKER && file->marked.items[own->marker].rule == rule)
        return WS_OK;
    if (ws__any_matches(&scene->settings->ignored, node->name)) {
        own->role = IGNORED;
    } else if (rule) {
        ws_metres origin = in_metres(file, node->origin[0], node->origin[1], node->origin[2]);
        marked_node marked = {ws__arena_text(&scene->arena, node->name), rule, origin, origin, false};
        *own = (branch){MARKER, file->marked.count};
        if (!marked.name || !WS_PUSH(&scene->arena, &file->marked, marked))
            return WS_OUT_OF_MEMORY(file->error);
    } else if (ws__any_matches(&scene->settings->walls, node->name)) {
        own->role = WALL;
    }
    return WS_OK;
}

static const char *module_name(const file_reader *file, const ws_mesh_record *mesh)
{
    if (file->at->role == WALL)
        return "invisible wall";
    if (*mesh->material && !file->scene->settings->names_by_mesh)
        return mesh->material;
    return *mesh->name && strcmp(mesh->name, "defaultobject") != 0 ? mesh->name : "mesh";
}

static ws_status take_record(void *context, const ws_mesh_record *record)
{
    file_reader *file = context;
    if (record->kind == WS_RECORD_NODE)
        return take_node(file, record);
    if (record->kind == WS_RECORD_UNITS) {
        take_units(file, record);
        return WS_OK;
    }
    return file->at->role <= WALL ? ws__scene_module(file->scene, module_name(file, record), &file->module)
                                  : WS_OK;
}

static ws_status refuse_corners(const file_reader *file, const ws_metres corners[3])
{
    double furthest = 0;
    for (int i = 0; i < 3; i++) {
        if (!isfinite(corners[i].x + corners[i].y + corners[i].z))
            return WS_FAIL(
                file->error, WS_BAD_INPUT,
                "%s: the node %s has a coordinate that is NaN or infinite; mend it, or leave it out "
                "with \"mesh\": {\"ignore\": %s}",
                file->path, WS_QUOTE(file->node), WS_QUOTE(file->node));
        furthest = fmax(fmax(furthest, fabs(corners[i].x)), fmax(fabs(corners[i].y), fabs(corners[i].z)));
    }
    return WS_FAIL(
        file->error, WS_BAD_INPUT,
        "%s: the node %s reaches %.3g m from the origin, past the limit of 8,000,000 tiles or height "
        "units; under \"mesh\", give a smaller \"scale\" (now %g), a larger \"tileSize\" or "
        "\"heightUnit\", or \"ignore\" the node",
        file->path, WS_QUOTE(file->node), furthest, file->scale);
}

static void widen(marked_node *marked, ws_metres at)
{
    if (!marked->has_faces)
        marked->low = marked->high = at;
    marked->has_faces = true;
    marked->low =
        (ws_metres){fmin(marked->low.x, at.x), fmin(marked->low.y, at.y), fmin(marked->low.z, at.z)};
    marked->high = (ws_metres){fmax(marked->high.x, at.x), fmax(marked->high.y, at.y), 0};
}

static void add_triangle(file_reader *file, ws_triangle triangle, ws_metres normal)
{
    ws_mesh_scene *scene = file->scene;
    ws_box tiles = ws__triangle_tiles(&triangle);
    if (file->at->role == WALL)
        triangle.flags &= (uint16_t)~WS_TRIANGLE_WALKABLE;
    scene->triangles.items[scene->triangles.count++] = triangle;
    scene->tiles = ws__box_join(scene->tiles, tiles);
    scene->covered += fabs(normal.z) / (2 * scene->grid.tile_size * scene->grid.tile_size) +
                      (tiles.x1 - tiles.x0) + (tiles.y1 - tiles.y0) + 1;
    if (file->at->role == WALL)
        return;
    file->facing =
        (ws_metres){file->facing.x + normal.x, file->facing.y + normal.y, file->facing.z + normal.z};
    file->area += fabs(normal.x) + fabs(normal.y) + fabs(normal.z);
}

static ws_status take_faces(void *context, const ws_face *faces, size_t count)
{
    file_reader *file = context;
    if (file->at->role == IGNORED)
        return WS_OK;
    if (!ws__triangles_grow(&file->scene->triangles, count))
        return WS_OUT_OF_MEMORY(file->error);
    for (const ws_face *face = faces; face < faces + count; face++) {
        ws_metres corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = in_metres(file, face->corners[i][0], face->corners[i][1], face->corners[i][2]);
        ws_metres normal = ws__triangle_normal(corners);
        ws_triangle triangle = {.module = file->module};
        if (!ws__triangle_place(&file->scene->grid, corners, normal, &triangle))
            return refuse_corners(file, corners);
        if (file->at->role == MARKER)
            for (int i = 0; i < 3; i++)
                widen(&file->marked.items[file->at->marker], corners[i]);
        else if (normal.x != 0 || normal.y != 0 || normal.z != 0)
            add_triangle(file, triangle, normal);
    }
    return WS_OK;
}

/* A marker stands at the middle of its foot. Its z is a step higher, so that one sunk into a slope counts. */
static ws_status add_marker(file_reader *file, const marked_node *marked)
{
    ws_mesh_scene *scene = file->scene;
    ws_metres foot = {(marked->low.x + marked->high.x) / 2, (marked->low.y + marked->high.y) / 2,
                      marked->low.z};
    ws_metres points[3] = {foot, marked->low, {marked->high.x, marked->high.y, foot.z}};
    ws_triangle placed;
    snprintf(file->node, sizeof file->node, "%s", marked->name);
    if (!ws__triangle_place(&scene->grid, points, (ws_metres){0}, &placed))
        return refuse_corners(file, points);
    ws_point at = {placed.x[0] >> WS_GRAIN_BITS, placed.y[0] >> WS_GRAIN_BITS,
                   ((placed.z[0] + WS_GRAINS - 1) >> WS_GRAIN_BITS) + scene->grid.step_up};
    ws_marker marker = {.id = marked->name,
                        .kind = marked->rule->kind,
                        .spot = {.at = at, .has_z = true},
                        .width = 1,
                        .height = 1,
                        .reach = marked->rule->reach,
                        .grants = marked->rule->grants,
                        .origin = {file->path, 0}};
    if (!strcmp(marker.kind, "keepOut")) {
        ws_box tiles = ws__triangle_tiles(&placed);
        marker.spot.at = (ws_point){tiles.x0, tiles.y0, at.z};
        marker.width = tiles.x1 - tiles.x0 + 1;
        marker.height = tiles.y1 - tiles.y0 + 1;
    }
    return WS_PUSH(&scene->arena, &scene->markers, marker) ? WS_OK : WS_OUT_OF_MEMORY(file->error);
}

/* The faces of closed things cancel out, so what is left of the sum of normals is the open ground's. */
static void check_facing(const file_reader *file)
{
    const ws_observer *observer = file->scene->source->reading->observer;
    double most = file->area / 2, sideways = file->z_is_up ? -file->facing.y : file->facing.y;
    if (sideways > most)
        ws__warn(observer,
                 "%s: most of it faces %s, but %s is taken for up; if that is wrong, give the rules "
                 "\"mesh\": {\"up\": \"%s\"}",
                 file->path, file->z_is_up ? "+y" : "+z", file->z_is_up ? "z" : "y",
                 file->z_is_up ? "y" : "z");
    else if (-file->facing.z > most)
        ws__warn(observer,
                 "%s: most of it faces down, and so cannot be walked on; if it is ground, flip its faces",
                 file->path);
}

static void add_offers(file_reader *file, const ws_globs *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        (void)WS_PUSH(&file->scene->arena, &file->offers,
                      (ws_offer){.noun = "node", .holder = "file", .pattern = patterns->items[i]});
}

ws_status ws__scene_add_file(ws_mesh_scene *scene, const char *path)
{
    ws_source *source = scene->source;
    file_reader file = {.scene = scene, .path = path, .error = source->error};
    for (size_t i = 0; i < scene->settings->markers.count; i++)
        add_offers(&file, &scene->settings->markers.items[i].nodes);
    add_offers(&file, &scene->settings->walls);
    add_offers(&file, &scene->settings->ignored);
    if (scene->arena.failed)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(ws__mesh_load(path, &(ws_mesh_visitor){&file, take_record, take_faces}, source->reading->observer,
                         &scene->arena, &scene->companions, source->error));
    for (size_t i = 0; i < file.marked.count; i++)
        WS_TRY(add_marker(&file, &file.marked.items[i]));
    for (size_t i = 0; i < file.offers.count; i++)
        WS_TRY(ws__note_offer(source, path, 0, &file.offers.items[i]));
    check_facing(&file);
    return WS_OK;
}
