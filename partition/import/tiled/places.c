/* Objects that become links and markers. */
#include "partition/grid.h"
#include "partition/import/tiled/destination.h"
#include "partition/import/tiled/figure.h"
#include "partition/import/tiled/match.h"
#include "partition/import/tiled/plane.h"
#include "partition/rules/place_lists.h"
#include "partition/text/words.h"

#include <math.h>
#include <string.h>

typedef struct collector {
    const ws_member *member;
    ws_source *source;
    ws_census *census;
    ws_place_reader out;
    const char *file; /* outlives the map */
    const ws_tiled_layer *layer;
    const ws_tiled_object *object;
    size_t first_link; /* of the object, among those of the plane */
} collector;

static const char *name_of_object(const collector *from)
{
    const ws_tiled_object *object = from->object;
    if (*object->name)
        return ws__arena_text(from->out.arena, object->name);
    return ws__arena_format(from->out.arena, "%s#%u", *object->type ? object->type : "object", object->id);
}

static const char *key_of(const collector *from, ws_key_rule rule)
{
    const char *own = ws__property_value(&from->object->properties, rule.property);
    return own ? ws__arena_text(from->out.arena, own) : rule.fixed;
}

static ws_spot shifted_spot(const char *map, ws_point shift, double x, double y)
{
    return (ws_spot){.map = map,
                     .at = {(int32_t)fmax(INT32_MIN, fmin(INT32_MAX, x + shift.x)),
                            (int32_t)fmax(INT32_MIN, fmin(INT32_MAX, y + shift.y))}};
}

static ws_spot spot_in_plane(const collector *from, double x, double y)
{
    return shifted_spot(from->source->name, from->member->shift, x, y);
}

/* An object that is wholly off its map keeps its place, so that the report can show it. */
static ws_spot area_of(const collector *from, int32_t *width, int32_t *height)
{
    ws_figure figure = ws__figure_of(from->member->map, from->layer, from->object);
    ws_box box = ws__figure_tiles(&figure);
    if (ws__boxes_meet(box, from->member->bounds))
        box = ws__box_overlap(box, from->member->bounds);
    *width = (int32_t)WS_MIN((int64_t)box.x1 - box.x0 + 1, INT32_MAX);
    *height = (int32_t)WS_MIN((int64_t)box.y1 - box.y0 + 1, INT32_MAX);
    return spot_in_plane(from, box.x0, box.y0);
}

static ws_status find_arrival(const collector *from, const ws_warp_rule *rule,
                              const ws_destination *destination, ws_spot *to)
{
    ws_known_map map = {.plane = from->source->name, .shift = from->member->shift};
    if (*destination->map)
        WS_TRY(ws__gazetteer_find(from->source, destination->map, rule->in_pixels, &map));
    ws_pixel unit = {1, 1};
    if (rule->in_pixels)
        unit = map.scale.x ? map.scale : from->member->plane->scale;
    *to = shifted_spot(map.plane ? map.plane : ws__arena_text(from->out.arena, destination->map), map.shift,
                       floor(destination->at.x / unit.x), floor(destination->at.y / unit.y));
    return WS_OK;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

/* Several rules may choose one object. */
static bool repeats(const collector *from, const ws_link *link)
{
    for (size_t i = from->first_link; i < from->out.places->links.count; i++) {
        const ws_link *old = &from->out.places->links.items[i];
        if (same_text(old->to.map, link->to.map) && old->to.at.x == link->to.at.x &&
            old->to.at.y == link->to.at.y && old->two_way == link->two_way && same_text(old->key, link->key))
            return true;
    }
    return false;
}

static ws_status add_link(const collector *from, const ws_warp_rule *rule, const ws_destination *destination)
{
    ws_link link = {.id = name_of_object(from),
                    .two_way = rule->two_way,
                    .key = key_of(from, rule->key),
                    .origin = {from->file, from->object->line}};
    link.from = area_of(from, &link.width, &link.height);
    WS_TRY(find_arrival(from, rule, destination, &link.to));
    if (repeats(from, &link))
        return WS_OK;
    if (rule->map && !*destination->map)
        ws__census_note(from->census, WS_NOTE_MAPLESS_WARP, from->file, from->object->line);
    return ws__places_add_link(&from->out, link);
}

/* An object may have several such properties, most of them about other things. */
static ws_status add_spelled_warps(const collector *from, const ws_warp_rule *rule)
{
    ws_destination destination;
    for (size_t i = 0; i < from->object->properties.count; i++) {
        const ws_tiled_property *property = &from->object->properties.items[i];
        if (!ws__name_matches(rule->property, property->name))
            continue;
        bool fits = ws__destination_in_text(rule->form, property->value, &destination);
        ws__census_text(from->census, rule->form, property->value, fits);
        if (fits)
            WS_TRY(add_link(from, rule, &destination));
    }
    return WS_OK;
}

static ws_status add_warp(const collector *from, const ws_warp_rule *rule)
{
    const ws_object_choice *choice = &rule->choice;
    ws_destination destination;
    if (!ws__object_is_chosen(choice, from->layer, from->object))
        return WS_OK;
    if (rule->form)
        return add_spelled_warps(from, rule);
    if (ws__destination_in_properties(rule, &from->object->properties, &destination))
        return add_link(from, rule, &destination);
    if (choice->types.count || choice->names.count || choice->layers.count || *destination.map)
        ws__census_note(from->census, WS_NOTE_AIMLESS_WARP, from->file, from->object->line);
    return WS_OK;
}

/* A template that starts with a field has no word to go by, but a property named in full is meant for it. */
static bool is_meant_for(const ws_warp_rule *rule, const char *text)
{
    if (*rule->form == '{')
        return *text && !strpbrk(rule->property, "*?[");
    return ws__text_starts_like(rule->form, text);
}

/* Templates may start alike, so text is at fault only if it fits none. */
static bool is_misspelled_warp(const collector *from, const ws_tiled_property *property)
{
    const ws_tiled_settings *settings = from->member->settings;
    ws_destination destination;
    bool meant = false;
    for (size_t i = 0; i < settings->warps.count; i++) {
        const ws_warp_rule *rule = &settings->warps.items[i];
        if (!rule->form || !ws__name_matches(rule->property, property->name) ||
            !ws__object_is_chosen(&rule->choice, from->layer, from->object))
            continue;
        if (ws__destination_in_text(rule->form, property->value, &destination))
            return false;
        meant |= is_meant_for(rule, property->value);
    }
    return meant;
}

static void note_misspelled_warps(const collector *from)
{
    for (size_t i = 0; i < from->object->properties.count; i++)
        if (is_misspelled_warp(from, &from->object->properties.items[i]))
            ws__census_note(from->census, WS_NOTE_MISSPELLED_WARP, from->file, from->object->line);
}

static ws_marker marker_of(const collector *from, const char *kind)
{
    ws_figure figure = ws__figure_of(from->member->map, from->layer, from->object);
    ws_point foot = ws__figure_foot(&figure);
    return (ws_marker){.id = name_of_object(from),
                       .kind = kind,
                       .spot = spot_in_plane(from, foot.x, foot.y),
                       .width = 1,
                       .height = 1,
                       .origin = {from->file, from->object->line}};
}

static ws_status add_marker(const collector *from, const ws_marker_rule *rule)
{
    const char *type = *from->object->type ? from->object->type : "marker";
    ws_marker marker = marker_of(from, rule->kind ? rule->kind : ws__arena_text(from->out.arena, type));
    if (!marker.kind)
        return WS_OUT_OF_MEMORY(from->out.error);
    marker.reach = rule->reach;
    marker.grants = key_of(from, rule->grants);
    if (ws__same_word(marker.kind, "keepOut"))
        marker.spot = area_of(from, &marker.width, &marker.height);
    return ws__places_add_marker(&from->out, marker);
}

/* A guess must not fail the import, as an entrance on no tile would. */
static ws_status add_usual_entrance(const collector *from)
{
    ws_figure figure = ws__figure_of(from->member->map, from->layer, from->object);
    ws_point foot = ws__figure_foot(&figure);
    ws_block *block = ws__canvas_find(&from->member->canvas, foot.x, foot.y);
    if (!block || !*ws__block_tile(block, foot.x, foot.y))
        return WS_OK;
    ws_marker marker = marker_of(from, "entrance");
    marker.id = "entrance";
    marker.replaceable = true;
    ws__census_note(from->census, WS_NOTE_USUAL_ENTRANCE, from->file, from->object->line);
    return ws__places_add_marker(&from->out, marker);
}

/* Rules that speak of collision but not of warps may leave them out on purpose. */
static ws_status add_usual_warp(const collector *from)
{
    ws_warp_rule rule;
    bool takes = !from->member->settings->says_collision && ws__usual_warp_rule(from->object, &rule);
    if (takes && !ws__object_is_chosen(&rule.choice, from->layer, from->object))
        return WS_OK;
    ws__census_note(from->census, takes ? WS_NOTE_USUAL_WARP : WS_NOTE_UNREAD_WARP, from->file,
                    from->object->line);
    return takes ? add_warp(from, &rule) : WS_OK;
}

static ws_status collect_object(const collector *from)
{
    const ws_tiled_settings *settings = from->member->settings;
    for (size_t i = 0; i < settings->warps.count; i++)
        WS_TRY(add_warp(from, &settings->warps.items[i]));
    note_misspelled_warps(from);
    if (!settings->says_warps && ws__is_usual_warp(from->object))
        WS_TRY(add_usual_warp(from));
    for (size_t i = 0; i < settings->markers.count; i++)
        if (ws__object_is_chosen(&settings->markers.items[i].choice, from->layer, from->object))
            return add_marker(from, &settings->markers.items[i]);
    return !settings->says_markers && ws__is_usual_entrance(from->object) ? add_usual_entrance(from) : WS_OK;
}

ws_status ws__collect_places(const ws_member *member)
{
    ws_source *source = member->plane->source;
    collector from = {
        member, source, &source->tiled->census,
        .out = {&source->arena, &member->plane->places, source->reading->observer, source->error},
        .file = ws__arena_text(&source->arena, member->map->path)};
    for (size_t i = 0; from.file && i < member->map->layers.count; i++) {
        from.layer = member->map->layers.items[i];
        for (size_t k = 0; k < from.layer->objects.count; k++) {
            from.object = &from.layer->objects.items[k];
            from.first_link = from.out.places->links.count;
            WS_TRY(collect_object(&from));
        }
    }
    return source->arena.failed ? WS_OUT_OF_MEMORY(source->error) : WS_OK;
}
