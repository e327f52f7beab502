/* Which of the four spellings of collision a project uses. Plain names count first, and weaker signs only
   where there are none. */
#include "partition/guess/tiled.h"
#include "partition/text/words.h"

#define PLAIN_NAMES                                                                                   \
    WS_WORDS("*colli*", "solid*", "*_solid", "issolid", "blocked", "blocking", "blocker*", "impass*", \
             "unwalk*", "no*walk*")
#define LIKELY_NAMES WS_WORDS("*wall*", "*obstac*", "block*", "barrier*", "bound*")
#define GROUND_NAMES WS_WORDS("walk*", "passable", "nav*")

static bool has_rules(const ws_tiled_guess *tiled)
{
    return cJSON_HasObjectItem(tiled->section, "collision");
}

static cJSON *add_rule(ws_tiled_guess *tiled, const char *key, const char *name)
{
    cJSON *rule = ws__rule_item(tiled->guess, tiled->section, "collision");
    ws__rule_text(tiled->guess, rule, key, name);
    return rule;
}

static ws_status take_tile_layer(ws_tiled_guess *tiled, const ws_tally_entry *layer, const char *reason)
{
    ws__explain(tiled->guess, "Collision: the tile layer %s, in %zu of %s, %s.", WS_QUOTE(layer->name),
                WS_MIN((size_t)layer->count, tiled->maps.count),
                ws__how_many(tiled->guess, tiled->maps.count, "map"), reason);
    return ws__guess_walkable_tiles(tiled, layer->name, add_rule(tiled, "layer", layer->name));
}

static void take_names(ws_tiled_guess *tiled, const ws_tally *found, const char *const *names,
                       const char *key, const char *noun)
{
    for (size_t i = 0; i < found->count; i++) {
        const char *name = found->items[i].name;
        bool is_taken = found == &tiled->object_layers && ws__tally_count(&tiled->tile_layers, name);
        if (is_taken || !ws__sounds_like(name, names))
            continue;
        add_rule(tiled, key, name);
        ws__explain(tiled->guess, "Collision: the %s %s, going by its name.", noun, WS_QUOTE(name));
    }
}

static ws_status take_by_names(ws_tiled_guess *tiled, const char *const *names)
{
    for (size_t i = 0; i < tiled->tile_layers.count; i++)
        if (ws__sounds_like(tiled->tile_layers.items[i].name, names))
            WS_TRY(take_tile_layer(tiled, &tiled->tile_layers.items[i], "going by its name"));
    take_names(tiled, &tiled->object_layers, names, "layer", "object layer");
    take_names(tiled, &tiled->types, names, "objects", "object type");
    take_names(tiled, &tiled->tile_properties, names, "property", "tile property");
    return WS_OK;
}

/* Shapes often serve lighting or physics alone where a tile layer is painted for walking. */
static void consider_shapes(ws_tiled_guess *tiled)
{
    ws_guess *guess = tiled->guess;
    uint64_t painted = 0;
    if (!tiled->shaped_tilesets.count)
        return;
    for (size_t i = 0; i < tiled->tile_layers.count; i++)
        painted += ws__sounds_like(tiled->tile_layers.items[i].name, PLAIN_NAMES)
                       ? tiled->tile_layers.items[i].count
                       : 0;
    const char *tilesets = ws__tally_names(guess, &tiled->shaped_tilesets);
    if (painted >= tiled->maps.count) {
        ws__explain(guess,
                    "To decide: tiles of %s also have collision shapes. If they block, add {\"shapes\": "
                    "true} to \"collision\".",
                    tilesets);
        return;
    }
    ws__rule_add(guess, ws__rule_item(guess, tiled->section, "collision"), "shapes", cJSON_CreateTrue());
    ws__explain(guess, "Collision: the shapes that are drawn on tiles of %s.", tilesets);
}

static ws_status take_last_resort(ws_tiled_guess *tiled)
{
    for (size_t i = 0; i < tiled->tile_layers.count; i++)
        if (ws__sounds_like(tiled->tile_layers.items[i].name, GROUND_NAMES))
            return take_tile_layer(tiled, &tiled->tile_layers.items[i], "going by its name");
    if (tiled->hidden_layers.count == 1 && tiled->hidden_layers.items[0].count * 2 > tiled->maps.count)
        return take_tile_layer(tiled, &tiled->hidden_layers.items[0], "since it is the only hidden one");
    ws_guess *guess = tiled->guess;
    ws__rule_add(guess, tiled->section, "collision", cJSON_CreateFalse());
    ws__explain(
        guess,
        "To decide: nothing looks like collision, so nothing blocks. In place of \"collision\": false, write "
        "{\"layer\": NAME}, {\"objects\": TYPE} "
        "or {\"property\": NAME}. Tile layers: %s. Object layers: %s. Object types: %s. Tile properties: %s.",
        ws__tally_names(guess, &tiled->tile_layers), ws__tally_names(guess, &tiled->object_layers),
        ws__tally_names(guess, &tiled->types), ws__tally_names(guess, &tiled->tile_properties));
    return WS_OK;
}

ws_status ws__guess_collision(ws_tiled_guess *tiled)
{
    WS_TRY(take_by_names(tiled, PLAIN_NAMES));
    consider_shapes(tiled);
    if (!has_rules(tiled))
        WS_TRY(take_by_names(tiled, LIKELY_NAMES));
    return has_rules(tiled) ? WS_OK : take_last_resort(tiled);
}
