/* Collision by objects: each blocks the tiles whose centres it holds, whether it is hidden or not. */
#include "partition/import/tiled/figure.h"
#include "partition/import/tiled/match.h"
#include "partition/import/tiled/plane.h"

typedef struct stamp {
    ws_figure figure;
    const ws_tileset_tile *shaped; /* if only the collision shapes of its tile block */
    bool hit;
} stamp;

static void stamp_block(void *context, ws_block *block, ws_box part)
{
    stamp *shape = context;
    for (int64_t y = part.y0; y <= part.y1; y++) {
        for (int64_t x = part.x0; x <= part.x1; x++) {
            uint32_t *tile = ws__block_tile(block, x, y);
            if (*tile && (shape->shaped ? ws__figure_shapes_hold(&shape->figure, shape->shaped, x, y)
                                        : ws__figure_holds(&shape->figure, x, y))) {
                *tile |= WS_PAINT_BLOCKED;
                shape->hit = true;
            }
        }
    }
}

/* A tile object blocks as its tile would in a layer. */
static bool rule_blocks(const ws_collision_rule *rule, const ws_tiled_layer *layer, stamp *shape)
{
    const ws_tiled_object *object = shape->figure.object;
    if (ws__object_is_skipped(object, &rule->skip_if))
        return false;
    if (ws__any_matches(&rule->objects, object->type) || ws__layer_among(&rule->layers, layer))
        return true;
    if (!object->tileset || (rule->within.count && !ws__layer_among(&rule->within, layer)))
        return false;
    if (ws__property_is_set(&object->properties, &rule->properties))
        return true;
    const ws_tileset_tile *tile = ws__tileset_tile(object->tileset, object->tile);
    shape->shaped = rule->shapes && tile && tile->shapes.count ? tile : NULL;
    return shape->shaped != NULL;
}

static void paint_object(ws_member *member, const ws_tiled_layer *layer, const ws_tiled_object *object)
{
    for (size_t i = 0; i < member->settings->collision.count; i++) {
        stamp shape = {.figure.object = object};
        if (!rule_blocks(&member->settings->collision.items[i], layer, &shape))
            continue;
        shape.figure = ws__figure_of(member->map, layer, object);
        if (member->map->isometric) /* shapes outline the upright picture, not the ground under it */
            shape.shaped = NULL;
        ws__canvas_visit(&member->canvas, ws__figure_tiles(&shape.figure), stamp_block, &shape);
        member->blocks |= shape.hit;
        if (!shape.hit)
            ws__census_note(&member->plane->source->tiled->census, WS_NOTE_IDLE_SHAPE, member->map->path,
                            object->line);
    }
}

void ws__paint_objects(ws_member *member)
{
    for (size_t i = 0; i < member->map->layers.count; i++) {
        const ws_tiled_layer *layer = member->map->layers.items[i];
        for (size_t k = 0; k < layer->objects.count; k++)
            paint_object(member, layer, &layer->objects.items[k]);
    }
}
