/* Guesses about Tiled maps: the order in which they are made, and entrances. */
#include "partition/guess/tiled.h"

#include "partition/grid.h"
#include "partition/import/tiled/usual.h"
#include "partition/text/words.h"

static bool seems_entrance(const ws_tiled_object *object)
{
    const char *const *names =
        WS_WORDS("player*start*", "player*spawn*", "start*player*", "spawn*player*", "hero", "hero*start*",
                 "new*game*", "game*start*", "initial*pos*", "start*location");
    return ws__is_usual_entrance(object) || ws__sounds_like(object->type, names) ||
           ws__sounds_like(object->name, names);
}

/* NULL stands for any. */
static bool goes_by(const ws_tiled_object *object, const char *type, const char *name)
{
    return (!type || ws__same_name(object->type, type)) && (!name || ws__same_name(object->name, name));
}

/* How many objects a rule would choose, or 0 if any of them cannot be an entrance. */
static size_t count_entrances(const ws_tiled_guess *tiled, const char *type, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < tiled->objects.count; i++) {
        const ws_seen_object *seen = &tiled->objects.items[i];
        if (!goes_by(&seen->object, type, name))
            continue;
        if (!seems_entrance(&seen->object) ||
            !ws__box_holds(ws__seen_map(tiled, seen->map)->bounds, seen->foot.x, seen->foot.y))
            return 0;
        count++;
    }
    return count;
}

static void write_entrances(ws_tiled_guess *tiled, const char *type, const char *name, size_t count)
{
    ws_guess *guess = tiled->guess;
    cJSON *rule = ws__rule_item(guess, tiled->section, "markers");
    const char *words = type ? WS_GUESS_TEXT(guess, " of the type %s", WS_QUOTE(type)) : "";
    if (type)
        ws__rule_text(guess, rule, "type", type);
    if (name)
        ws__rule_text(guess, rule, "name", name);
    ws__rule_text(guess, rule, "kind", "entrance");
    ws__explain(
        guess, "Entrance: %s%s%s%s, going by names.%s", ws__how_many(guess, count, "object"), words,
        name ? " named " : "", name ? WS_QUOTE(name) : "",
        count > 1
            ? " Players start on all of them; if some are only where warps arrive, keep just the real start."
            : "");
}

/* A rule goes by the type if that says enough, or else by the name. */
static void guess_entrance(ws_tiled_guess *tiled, const ws_tiled_object *object, ws_tally *taken)
{
    bool type_tells = *object->type && seems_entrance(&(ws_tiled_object){.type = object->type, .name = ""});
    const char *type = *object->type ? object->type : NULL, *name = *object->name ? object->name : NULL;
    if (type_tells && count_entrances(tiled, type, NULL))
        name = NULL;
    const char *key = WS_GUESS_TEXT(tiled->guess, "%s\n%s", object->type, name ? name : "");
    if (ws__tally_count(taken, key) || ws__tally_add(tiled->guess, taken, key, 1) == SIZE_MAX)
        return;
    size_t count = count_entrances(tiled, type, name);
    if (count)
        write_entrances(tiled, type, name, count);
}

static void guess_entrances(ws_tiled_guess *tiled)
{
    ws_tally taken = {0};
    for (size_t i = 0; i < tiled->objects.count; i++) {
        const ws_seen_object *seen = &tiled->objects.items[i];
        if (!seems_entrance(&seen->object))
            continue;
        guess_entrance(tiled, &seen->object, &taken);
        (void)WS_PUSH(&tiled->guess->arena, &ws__seen_map(tiled, seen->map)->arrivals, seen->foot);
    }
}

ws_status ws__guess_tiled(ws_guess *guess)
{
    ws_tiled_guess tiled = {.guess = guess};
    ws_status status = ws__tiled_gather(&tiled);
    if (status == WS_OK && tiled.maps.count) {
        tiled.section = ws__rule_section(guess, guess->rules, "tiled");
        ws__guess_warps(&tiled);
        guess_entrances(&tiled);
        status = ws__guess_collision(&tiled);
    }
    ws__tiled_library_free(&tiled.library);
    return status;
}
