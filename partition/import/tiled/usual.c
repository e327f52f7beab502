#include "partition/import/tiled/usual.h"

#include "partition/text/words.h"

#include <stdio.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && !ws__same_word(text, *words))
        words++;
    return *words != NULL;
}

ws_collision_rule ws__usual_collision(void)
{
    static const char *names[] = {"collision", "collisions"}, *properties[] = {"collides"};
    ws_globs named = {.items = names, .count = WS_COUNT_OF(names)};
    return (ws_collision_rule){.layers = named,
                               .objects = named,
                               .properties = {.items = properties, .count = WS_COUNT_OF(properties)}};
}

/* Monsters spawn too, and races start, so these words count only on an object that says nothing else. */
static bool is_bare_start(const ws_tiled_object *object)
{
    const char *const *words = WORDS("", "start", "start point", "start position", "spawn", "spawn point");
    return (*object->type || *object->name) && !object->properties.count && is_one_of(object->type, words) &&
           is_one_of(object->name, words);
}

bool ws__is_usual_entrance(const ws_tiled_object *object)
{
    const char *const *words = WORDS("player", "player start", "player spawn");
    return is_one_of(object->type, words) || is_one_of(object->name, words) || is_bare_start(object);
}

bool ws__is_usual_warp(const ws_tiled_object *object)
{
    return is_one_of(object->type, WORDS("warp", "teleport", "teleporter", "portal"));
}

/* The name of the property that is `word`, alone or after a word for a destination; or NULL. */
static const char *destination_property(const ws_tiled_object *object, const char *word)
{
    for (const char *const *lead = WORDS("destination", "dest", "target", "to", ""); *lead; lead++) {
        char wanted[32];
        snprintf(wanted, sizeof wanted, "%s%s", *lead, word);
        for (size_t i = 0; i < object->properties.count; i++)
            if (ws__same_word(object->properties.items[i].name, wanted))
                return object->properties.items[i].name;
    }
    return NULL;
}

bool ws__usual_warp_rule(const ws_tiled_object *object, ws_warp_rule *rule)
{
    static const char *switches[] = {"ignore", "disabled"};
    *rule = (ws_warp_rule){.choice.skip_if = {.items = switches, .count = WS_COUNT_OF(switches)},
                           .map = destination_property(object, "map"),
                           .x = destination_property(object, "x"),
                           .y = destination_property(object, "y")};
    return rule->map && rule->x && rule->y;
}
