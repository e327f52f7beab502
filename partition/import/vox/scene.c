#include "partition/import/vox/scene.h"

#include "partition/grid.h"

#include <inttypes.h>
#include <string.h>

/* A few bytes of groups within groups could place a model billions of times. These limits grow with the
   file, and no scene comes near them that has a node for each of its instances. */
enum {
    DEEPEST = 256,
    FREE_VISITS = 1 << 16,
    MOST_VISITS = (1 << 24) - 1,
    FREE_VOXELS = 1 << 22,
    VOXELS_PER_BYTE = 4096
};

/* The box round the voxels under a marker's node. */
typedef struct extent {
    ws_box box;
    int32_t top;
} extent;

/* What a node takes over from those above it. */
typedef struct branch {
    const struct branch *parent;
    const ws_vox_node *node;
    uint32_t depth;
    ws_vox_move move;
    bool hidden, ignored;
    bool stands_in; /* for a marker, so its voxels are not part of the map */
    extent *marked; /* or NULL */
} branch;

typedef struct graph_walk {
    ws_source *source;
    const ws_vox_file *file;
    const ws_vox_settings *settings;
    ws_vox_scene *scene;
    uint64_t visits_left, voxels_left;
} graph_walk;

static ws_status refuse_multitude(const graph_walk *walk, const char *what)
{
    return WS_FAIL(walk->source->error, WS_BAD_INPUT,
                   "%s: its groups repeat one another, and so place far more %s than a file of %" PRIu64
                   " bytes can mean; ungroup the scene, or split it into several files",
                   walk->file->path, what, walk->file->size);
}

/* Turning the voxel's centre, not its corner, is what keeps turned walls tight. */
static ws_vox_move onto_map(ws_vox_move move, const int32_t size[3])
{
    for (size_t axis = 0; axis < 3; axis++)
        move.shift[axis] -= move.sign[axis] * (size[move.axis[axis]] / 2) + (move.sign[axis] < 0);
    move.sign[1] = (int8_t)-move.sign[1];
    move.shift[1] = -move.shift[1] - 1;
    return move;
}

static extent extent_of(const ws_vox_model *model, const ws_vox_move *move)
{
    int32_t low[3], high[3];
    for (size_t axis = 0; axis < 3; axis++) {
        low[axis] = ws__vox_moved(move, move->sign[axis] > 0 ? model->low : model->high, axis);
        high[axis] = ws__vox_moved(move, move->sign[axis] > 0 ? model->high : model->low, axis);
    }
    return (extent){{low[0], low[1], high[0], high[1]}, high[2] + 1};
}

static void widen(extent *wide, extent other)
{
    *wide = (extent){ws__box_join(wide->box, other.box), WS_MAX(wide->top, other.top)};
}

static ws_status place_model(graph_walk *walk, const branch *at, const ws_vox_model *model, ws_vox_move move)
{
    if (at->ignored || !model->voxel_count)
        return WS_OK;
    walk->scene->hidden_count += at->hidden;
    if (at->hidden)
        return WS_OK;
    extent own = extent_of(model, &move);
    if (at->marked)
        widen(at->marked, own);
    if (at->stands_in)
        return WS_OK;
    if (model->voxel_count > walk->voxels_left)
        return refuse_multitude(walk, "voxels");
    walk->voxels_left -= model->voxel_count;
    return WS_PUSH(&walk->source->arena, &walk->scene->instances, (ws_vox_instance){model, move, own.box})
               ? WS_OK
               : WS_OUT_OF_MEMORY(walk->source->error);
}

static ws_status place_shape(graph_walk *walk, const branch *at, int32_t index)
{
    const ws_vox_file *file = walk->file;
    if (index < 0 || (size_t)index >= file->models.count)
        return WS_VOX_FAIL(file, walk->source->error, "node %d shows model %d, which is missing",
                           at->node->id, index);
    const ws_vox_model *model = &file->models.items[index];
    return place_model(walk, at, model, onto_map(at->move, model->size));
}

static const ws_vox_marker_rule *marker_rule(const ws_vox_settings *settings, const char *name)
{
    static const ws_vox_marker_rule entrance = {.kind = "entrance"}, way_out = {.kind = "exit"};
    static const char *const entrances[] = {"entrance", "start", "spawn", "player", "playerstart", NULL};
    for (size_t i = 0; i < settings->markers.count; i++)
        if (ws__any_matches(&settings->markers.items[i].names, name))
            return &settings->markers.items[i];
    if (settings->says_markers)
        return NULL;
    return ws__sounds_like(name, entrances) ? &entrance : ws__name_matches("exit", name) ? &way_out : NULL;
}

/* Its z is the top of its voxels, so that it finds the floor whether it stands on it, or is sunk or afloat.
 */
static ws_status add_marker(graph_walk *walk, const char *name, const ws_vox_marker_rule *rule, extent own)
{
    int32_t width = own.box.x1 - own.box.x0 + 1, height = own.box.y1 - own.box.y0 + 1;
    bool is_area = !strcmp(rule->kind, "keepOut");
    ws_point at = {own.box.x0 + (is_area ? 0 : width / 2), own.box.y0 + (is_area ? 0 : height / 2), own.top};
    ws_marker marker = {.id = name,
                        .kind = rule->kind,
                        .spot = {walk->source->name, at, true},
                        .width = is_area ? width : 1,
                        .height = is_area ? height : 1,
                        .reach = rule->reach,
                        .grants = rule->grants,
                        .origin.file = walk->file->path};
    return WS_PUSH(&walk->source->arena, &walk->scene->markers, marker)
               ? WS_OK
               : WS_OUT_OF_MEMORY(walk->source->error);
}

static ws_status compose(const graph_walk *walk, branch *at)
{
    const ws_vox_move *outer = &at->parent->move, *inner = &at->node->move;
    for (size_t row = 0; row < 3; row++) {
        size_t via = outer->axis[row];
        at->move.axis[row] = inner->axis[via];
        at->move.sign[row] = (int8_t)(outer->sign[row] * inner->sign[via]);
        at->move.shift[row] = outer->sign[row] * inner->shift[via] + outer->shift[row];
        if (abs(at->move.shift[row]) > WS_VOX_FARTHEST)
            return WS_FAIL(walk->source->error, WS_BAD_INPUT,
                           "%s: the translations down to node %d add up to %d, past the limit of 8,000,000; "
                           "move it nearer to the origin",
                           walk->file->path, at->node->id, at->move.shift[row]);
    }
    return WS_OK;
}

static ws_status refuse_depth(const graph_walk *walk, const branch *at)
{
    for (const branch *above = at->parent; above; above = above->parent)
        if (above->node == at->node)
            return WS_VOX_FAIL(walk->file, walk->source->error, "node %d contains itself", at->node->id);
    return WS_FAIL(walk->source->error, WS_BAD_INPUT, "%s: its nodes nest over %d deep; ungroup some",
                   walk->file->path, DEEPEST);
}

static bool is_ignored(const graph_walk *walk, const char *name)
{
    return name && ws__any_matches(&walk->settings->ignore, name);
}

static ws_status enter(graph_walk *walk, const branch *parent, int32_t id, branch *at)
{
    *at = *parent;
    at->parent = parent;
    const ws_vox_node *node = at->node = ws__vox_node(walk->file, id);
    if (!node)
        return WS_VOX_FAIL(walk->file, walk->source->error, "its scene needs node %d, which is missing", id);
    if (++at->depth > DEEPEST)
        return refuse_depth(walk, at);
    if (walk->visits_left-- == 0)
        return refuse_multitude(walk, "objects");
    const ws_vox_layer *layer = node->layer < 0 ? NULL : ws__vox_layer(walk->file, node->layer);
    at->hidden |= !walk->settings->include_hidden && (node->hidden || (layer && layer->hidden));
    at->ignored |= is_ignored(walk, node->name) || (layer && is_ignored(walk, layer->name));
    return compose(walk, at);
}

static ws_status visit(graph_walk *walk, const branch *parent, int32_t id)
{
    branch at;
    WS_TRY(enter(walk, parent, id, &at));
    const ws_vox_node *node = at.node;
    const ws_vox_marker_rule *rule = node->name ? marker_rule(walk->settings, node->name) : NULL;
    extent own = {WS_NO_BOX, INT32_MIN};
    if (rule) {
        at.marked = &own;
        at.stands_in |= !rule->solid;
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        WS_TRY(node->is_shape ? place_shape(walk, &at, node->children[i])
                              : visit(walk, &at, node->children[i]));
    if (!rule || own.top == INT32_MIN)
        return WS_OK;
    if (parent->marked)
        widen(parent->marked, own);
    return add_marker(walk, node->name, rule, own);
}

ws_status ws__vox_flatten(ws_source *source, const ws_vox_file *file, const ws_vox_settings *settings,
                          ws_vox_scene *scene)
{
    graph_walk walk = {source,
                       file,
                       settings,
                       scene,
                       WS_MIN(FREE_VISITS + file->size / 4, MOST_VISITS),
                       FREE_VOXELS + file->size * VOXELS_PER_BYTE};
    branch root = {.move = WS_VOX_STILL};
    *scene = (ws_vox_scene){0};
    if (file->nodes.count)
        return visit(&walk, &root, 0);
    if (!file->models.count)
        return WS_OK;
    return place_model(&walk, &root, file->models.items, onto_map(root.move, (int32_t[3]){0}));
}
