/* Finding warps. A candidate rule is judged by whether its destinations name the project's maps and land on
 * them. */
#include "partition/guess/tiled.h"
#include "partition/import/tiled/match.h"
#include "partition/import/tiled/usual.h"
#include "partition/text/decimal.h"
#include "partition/text/words.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TEMPLATES = 16
};

typedef struct candidate {
    const char *type; /* NULL: any */
    ws_warp_rule rule;
    size_t spelled, on_maps, in_tiles, in_pixels;
    ws_tally properties; /* of the objects that spell a destination */
} candidate;

typedef struct search {
    ws_tiled_guess *tiled;
    ws_guess *guess;
    bool *taken; /* for each object: some rule already reads it */
} search;

static bool is_open(const search *hunt, size_t i, const char *type)
{
    return !hunt->taken[i] && (!type || ws__same_name(hunt->tiled->objects.items[i].object.type, type));
}

static bool destination_of(const ws_warp_rule *rule, const ws_tiled_properties *properties,
                           ws_destination *to)
{
    if (!rule->form)
        return ws__destination_in_properties(rule, properties, to);
    for (size_t i = 0; i < properties->count; i++)
        if (ws__name_matches(rule->property, properties->items[i].name) &&
            ws__destination_in_text(rule->form, properties->items[i].value, to))
            return true;
    return false;
}

static bool lands(const ws_seen_map *map, ws_pixel at, bool in_pixels, ws_point *tile)
{
    double x = floor(in_pixels ? at.x / map->scale.x : at.x),
           y = floor(in_pixels ? at.y / map->scale.y : at.y);
    if (!(x >= map->bounds.x0 && x <= map->bounds.x1 && y >= map->bounds.y0 && y <= map->bounds.y1))
        return false;
    *tile = (ws_point){(int32_t)x, (int32_t)y, 0};
    return true;
}

static void judge(const search *hunt, candidate *it)
{
    for (size_t i = 0; i < hunt->tiled->objects.count; i++) {
        const ws_seen_object *seen = &hunt->tiled->objects.items[i];
        ws_destination to;
        ws_point tile;
        if (!is_open(hunt, i, it->type) || !destination_of(&it->rule, &seen->object.properties, &to))
            continue;
        const ws_seen_map *map = ws__seen_map(hunt->tiled, *to.map ? to.map : seen->map);
        it->spelled++;
        it->on_maps += map != NULL;
        it->in_tiles += map && lands(map, to.at, false, &tile);
        it->in_pixels += map && lands(map, to.at, true, &tile);
    }
    /* Read as pixels, tile coordinates land too, in a corner. The reverse is rare. */
    it->rule.in_pixels = it->in_tiles * 2 < it->in_pixels;
}

static size_t landings(const candidate *it)
{
    return it->rule.in_pixels ? it->in_pixels : it->in_tiles;
}

static void take_objects(const search *hunt, candidate *it)
{
    for (size_t i = 0; i < hunt->tiled->objects.count; i++) {
        const ws_seen_object *seen = &hunt->tiled->objects.items[i];
        ws_destination to;
        ws_point tile;
        if (!is_open(hunt, i, it->type) || !destination_of(&it->rule, &seen->object.properties, &to))
            continue;
        hunt->taken[i] = true;
        for (size_t j = 0; j < seen->object.properties.count; j++)
            ws__tally_add(hunt->guess, &it->properties, seen->object.properties.items[j].name, 1);
        ws_seen_map *map = ws__seen_map(hunt->tiled, *to.map ? to.map : seen->map);
        if (map && lands(map, to.at, it->rule.in_pixels, &tile))
            (void)WS_PUSH(&hunt->guess->arena, &map->arrivals, tile);
    }
}

static void guess_switches(ws_guess *guess, const candidate *it, cJSON *rule)
{
    for (size_t i = 0; i < it->properties.count; i++) {
        const ws_tally_entry *property = &it->properties.items[i];
        const char *share =
            WS_GUESS_TEXT(guess, "%s, on %zu of them,", WS_QUOTE(property->name), (size_t)property->count);
        if (ws__sounds_like(property->name, WS_WORDS("ignore*", "disable*", "*disabled", "skip*", "unused",
                                                     "inactive", "off", "broken", "deprecated"))) {
            ws__rule_text(guess, ws__rule_list(guess, rule, "skipIf"), NULL, property->name);
            ws__explain(guess, "Warps: the property %s seems to switch a warp off.", share);
        } else if (ws__sounds_like(property->name, WS_WORDS("*key*", "*lock*", "*require*", "need*"))) {
            ws__explain(guess,
                        "To decide: the warps' property %s may name a key. They count as open until their "
                        "rule has \"requiresFrom\".",
                        share);
        }
    }
}

static const char *describe(ws_guess *guess, const candidate *it)
{
    const ws_warp_rule *rule = &it->rule;
    const char *kind = it->type ? WS_GUESS_TEXT(guess, " of the type %s", WS_QUOTE(it->type)) : "";
    const char *objects = WS_GUESS_TEXT(guess, "%s%s", ws__how_many(guess, it->spelled, "object"), kind);
    if (rule->form)
        return WS_GUESS_TEXT(guess, "%s, with text like %s in %s", objects, WS_QUOTE(rule->form),
                             WS_QUOTE(rule->property));
    return WS_GUESS_TEXT(guess, "%s, with a destination in %s%s%s and %s", objects,
                         rule->map ? WS_QUOTE(rule->map) : "", rule->map ? ", " : "", WS_QUOTE(rule->x),
                         WS_QUOTE(rule->y));
}

static void adopt(const search *hunt, candidate *it)
{
    ws_guess *guess = hunt->guess;
    cJSON *rule = ws__rule_item(guess, hunt->tiled->section, "warps");
    const char *units = it->rule.in_pixels ? "pixels" : "tiles";
    const char *keys[][2] = {{"type", it->type}, {"map", it->rule.map},           {"x", it->rule.x},
                             {"y", it->rule.y},  {"property", it->rule.property}, {"template", it->rule.form},
                             {"units", units}};
    for (size_t i = 0; i < WS_COUNT_OF(keys); i++)
        if (keys[i][1])
            ws__rule_text(guess, rule, keys[i][0], keys[i][1]);
    if (it->on_maps)
        ws__explain(guess,
                    "Warps: %s. %zu of them lead to one of these maps, and %zu land on it when read as %s.",
                    describe(guess, it), it->on_maps, landings(it), units);
    else
        ws__explain(guess,
                    "Warps: %s, going by names. None leads to one of these maps, so check the \"units\", and "
                    "give the whole project.",
                    describe(guess, it));
    take_objects(hunt, it);
    guess_switches(guess, it, rule);
}

/* Whether two names differ only in that one has x and the other y, or "col" and "row". */
static bool are_a_pair(const char *x, const char *y)
{
    size_t same = 0;
    while (x[same] && x[same] == y[same])
        same++;
    if (ws__lower(x[same]) == 'x' && ws__lower(y[same]) == 'y')
        return !strcmp(x + same + 1, y + same + 1);
    return ws__name_matches("col*", x + same) && ws__name_matches("row*", y + same);
}

typedef struct type_facts {
    ws_tally numbers, map_names, texts; /* properties, by what their values are */
} type_facts;

static type_facts facts_of(const search *hunt, const char *type)
{
    type_facts facts = {0};
    for (size_t i = 0; i < hunt->tiled->objects.count; i++) {
        const ws_tiled_properties *properties = &hunt->tiled->objects.items[i].object.properties;
        for (size_t j = 0; j < properties->count && is_open(hunt, i, type); j++) {
            const ws_tiled_property *property = &properties->items[j];
            double number;
            ws__tally_add(hunt->guess,
                          ws__parse_decimal(property->value, &number) ? &facts.numbers : &facts.texts,
                          property->name, 1);
            if (ws__names_a_map(hunt->tiled, property->value))
                ws__tally_add(hunt->guess, &facts.map_names, property->name, 1);
        }
    }
    ws__tally_sort(&facts.map_names);
    ws__tally_sort(&facts.texts);
    return facts;
}

static bool speaks_of_travel(const char *name)
{
    return ws__sounds_like(
        name, WS_WORDS("*dest*", "*target*", "to?", "to[ _.-]*", "*warp*", "*teleport*", "*portal*"));
}

/* By its values or, in a project that lacks the other maps, by its name. */
static const char *map_property(const type_facts *facts, const char *x, const char *y)
{
    for (size_t i = 0; i < facts->map_names.count; i++) {
        const char *name = facts->map_names.items[i].name;
        if (strcmp(name, x) != 0 && strcmp(name, y) != 0)
            return name;
    }
    for (size_t i = 0; i < facts->texts.count; i++)
        if (ws__sounds_like(facts->texts.items[i].name, WS_WORDS("*map*", "*level*", "*room*", "*scene*",
                                                                 "dest", "destination", "target")))
            return facts->texts.items[i].name;
    return NULL;
}

/* Without a map's name among the values, only names can tell a warp from any other pair of numbers. */
static size_t merit(const type_facts *facts, const candidate *it)
{
    bool names_maps = it->rule.map && ws__tally_count(&facts->map_names, it->rule.map);
    bool is_named = speaks_of_travel(it->type) ||
                    (speaks_of_travel(it->rule.x) && (it->rule.map || ws__name_matches("*door*", it->type)));
    if (!it->spelled || !(names_maps || is_named) || landings(it) * 2 < it->on_maps)
        return 0;
    return 1 + speaks_of_travel(it->rule.x) + 2 * landings(it);
}

static void guess_properties(const search *hunt, const char *type)
{
    type_facts facts = facts_of(hunt, type);
    candidate best = {0};
    size_t best_merit = 0;
    for (size_t i = 0; i < facts.numbers.count * facts.numbers.count; i++) {
        const char *x = facts.numbers.items[i / facts.numbers.count].name,
                   *y = facts.numbers.items[i % facts.numbers.count].name;
        if (!are_a_pair(x, y))
            continue;
        candidate next = {type, .rule = {.map = map_property(&facts, x, y), .x = x, .y = y}};
        judge(hunt, &next);
        if (merit(&facts, &next) > best_merit) {
            best = next;
            best_merit = merit(&facts, &next);
        }
    }
    if (best_merit && !*type) { /* a rule cannot ask for no type, so it reads objects of every type */
        best = (candidate){.rule = best.rule};
        judge(hunt, &best);
    }
    if (best_merit)
        adopt(hunt, &best);
}

static void guess_templates(const search *hunt)
{
    ws_tally templates = {0};
    for (size_t i = 0; i < hunt->tiled->objects.count; i++)
        if (!hunt->taken[i])
            ws__tally_templates(hunt->tiled, &hunt->tiled->objects.items[i].object, &templates);
    ws__tally_sort(&templates);
    for (size_t i = 0; i < WS_MIN(templates.count, MAX_TEMPLATES); i++) {
        const char *both = templates.items[i].name, *joint = strchr(both, '\n');
        if (!joint || joint == both)
            continue;
        candidate next = {.rule = {.property = WS_GUESS_TEXT(hunt->guess, "%.*s", (int)(joint - both), both),
                                   .form = joint + 1}};
        judge(hunt, &next);
        if (landings(&next) && landings(&next) * 2 >= next.on_maps)
            adopt(hunt, &next);
    }
}

/* A rule needs two numbers, which a door that only names a map and an object on it lacks. */
static bool may_hold_coordinates(const ws_tiled_guess *tiled, const ws_tiled_object *object)
{
    size_t numbers = 0;
    for (size_t i = 0; i < object->properties.count; i++) {
        const char *text = object->properties.items[i].value;
        double number;
        if (ws__parse_decimal(text, &number))
            numbers++;
        else if (!ws__names_a_map(tiled, text))
            for (; *text; text++)
                numbers += ws__is_digit(text[0]) && !ws__is_digit(text[1]);
    }
    return numbers >= 2;
}

static void mention_the_rest(const search *hunt)
{
    ws_tally types = {0};
    size_t count = 0;
    bool rule_may_help = false;
    for (size_t i = 0; i < hunt->tiled->objects.count; i++) {
        const ws_tiled_object *object = &hunt->tiled->objects.items[i].object;
        bool suspect = ws__is_usual_warp(object);
        for (size_t j = 0; j < object->properties.count; j++)
            suspect |= !ws__is_digit(*object->properties.items[j].value) &&
                       ws__names_a_map(hunt->tiled, object->properties.items[j].value);
        if (suspect && !hunt->taken[i] && ws__tally_add(hunt->guess, &types, object->type, 1) != SIZE_MAX) {
            count++;
            rule_may_help |= may_hold_coordinates(hunt->tiled, object);
        }
    }
    if (count)
        ws__explain(hunt->guess,
                    "To decide: no coordinates were found on %s that may be warps (types: %s). %s them "
                    "in a CSV file under \"links\".",
                    ws__how_many(hunt->guess, count, "object"), ws__tally_names(hunt->guess, &types),
                    rule_may_help ? "Give \"tiled\" a \"warps\" rule for them, or list" : "List");
    else if (!cJSON_HasObjectItem(hunt->tiled->section, "warps") && hunt->tiled->maps.count > 1)
        ws__explain(hunt->guess, "Warps: no object names another map. If scripts hold the warps, list them "
                                 "in a CSV file under \"links\".");
}

void ws__guess_warps(ws_tiled_guess *tiled)
{
    search hunt = {tiled, tiled->guess, WS_NEW(&tiled->guess->arena, bool, tiled->objects.count)};
    if (!hunt.taken)
        return;
    guess_properties(&hunt, "");
    for (size_t i = 0; i < tiled->types.count; i++)
        if (*tiled->types.items[i].name)
            guess_properties(&hunt, tiled->types.items[i].name);
    guess_templates(&hunt);
    mention_the_rest(&hunt);
}
