#include "partition/import/tiled/match.h"

#include "partition/text/words.h"

#include <string.h>

bool ws__layer_matches(const char *glob, const ws_tiled_layer *layer)
{
    while (layer && !ws__name_matches(glob, layer->name))
        layer = layer->group;
    return layer != NULL;
}

bool ws__layer_among(const ws_globs *globs, const ws_tiled_layer *layer)
{
    while (layer && !ws__any_matches(globs, layer->name))
        layer = layer->group;
    return layer != NULL;
}

const char *ws__property_value(const ws_tiled_properties *properties, const char *glob)
{
    for (size_t i = 0; glob && i < properties->count; i++)
        if (ws__name_matches(glob, properties->items[i].name))
            return *properties->items[i].value ? properties->items[i].value : NULL;
    return NULL;
}

static bool has_property(const ws_tiled_properties *properties, const ws_globs *globs, bool zero_counts)
{
    for (size_t i = 0; i < properties->count; i++) {
        const ws_tiled_property *property = &properties->items[i];
        if (ws__any_matches(globs, property->name) && !ws__same_word(property->value, "false") &&
            (zero_counts || strcmp(property->value, "0") != 0))
            return true;
    }
    return false;
}

bool ws__property_is_set(const ws_tiled_properties *properties, const ws_globs *globs)
{
    return has_property(properties, globs, false);
}

bool ws__object_is_skipped(const ws_tiled_object *object, const ws_globs *skip_if)
{
    return has_property(&object->properties, skip_if, true);
}

bool ws__object_is_chosen(const ws_object_choice *choice, const ws_tiled_layer *layer,
                          const ws_tiled_object *object)
{
    return (!choice->types.count || ws__any_matches(&choice->types, object->type)) &&
           (!choice->names.count || ws__any_matches(&choice->names, object->name)) &&
           (!choice->layers.count || ws__layer_among(&choice->layers, layer)) &&
           !ws__object_is_skipped(object, &choice->skip_if);
}
