/* The end of an import: what was guessed, what was left out, and rules that matched nothing. */
#include "partition/import/tiled/census.h"
#include "partition/import/tiled/match.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    LIST_BYTES = 200 /* four lists fit a message */
};

static const struct {
    const char *one, *many;
} nouns[WS_NAME_KINDS] = {
    [WS_LAYER_NAME] = {"layer", "layers"},
    [WS_OBJECT_TYPE] = {"object type", "object types"},
    [WS_OBJECT_NAME] = {"object name", "object names"},
    [WS_OBJECT_PROPERTY] = {"object property", "object properties"},
    [WS_TILE_PROPERTY] = {"tile property", "tile properties"},
    [WS_SHAPED_TILESET] = {"tileset with collision shapes", "tilesets with collision shapes"},
    [WS_FITTING_FORM] = {"template", NULL},
    [WS_UNFIT_TEXT] = {NULL, "texts that it was tried on"},
};

static const char *const note_texts[WS_NOTE_KINDS] = {
    [WS_NOTE_OPEN_MAP] = "maps in which nothing blocks, so that every tile is walkable",
    [WS_NOTE_IDLE_SHAPE] = "collision objects that block nothing, since they hold the centre of no tile",
    [WS_NOTE_AIMLESS_WARP] = "warps that are left out, since their x or y is missing or is not a number",
    [WS_NOTE_MISSPELLED_WARP] = "warps that are left out, since their text does not fit the template",
    [WS_NOTE_MAPLESS_WARP] = "warps that stay on their own map, since their map property is missing or empty",
    [WS_NOTE_UNREAD_WARP] =
        "objects that look like warps, but lead nowhere until the rules have \"tiled\": {\"warps\": ...}",
    [WS_NOTE_USUAL_WARP] =
        "objects taken for warps, in tiles, since the rules have no \"tiled\": {\"warps\": ...}",
    [WS_NOTE_USUAL_ENTRANCE] =
        "objects taken for entrances by their names, since the rules have no \"tiled\": {\"markers\": ...}",
    [WS_NOTE_RULE_MAP] = "Automapping rule maps that are passed over",
};

typedef struct listing {
    char text[LIST_BYTES + sizeof(ws_quoted) + 32];
} listing;

static int commonest_first(const void *left, const void *right)
{
    const ws_counted_name *a = left, *b = right;
    return a->count != b->count ? WS_COMPARE(b->count, a->count) : strcmp(a->text, b->text);
}

/* With `globs`, only the names that match; "" if there are none. */
static listing list_names(const ws_counted_names *names, const ws_globs *globs)
{
    listing list = {""};
    size_t used = 0, left_out = 0;
    for (size_t i = 0; i < names->count; i++) {
        if (globs && !ws__any_matches(globs, names->items[i].text))
            continue;
        if (used < LIST_BYTES - 60)
            used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? ", " : "",
                                     WS_QUOTE(names->items[i].text));
        else
            left_out++;
    }
    if (left_out)
        snprintf(list.text + used, sizeof list.text - used, " and %zu more", left_out);
    return list;
}

/* Adds "; the layers are A, B" to `text`, unless there are none. */
static const char *with_names(ws_census *census, const char *text, ws_name_kind kind, const ws_globs *globs)
{
    listing list = list_names(&census->seen[kind], globs);
    if (!*list.text)
        return text;
    const char *longer =
        ws__arena_format(&census->arena, "%s%s%s: %s", text, *text ? "; " : "", nouns[kind].many, list.text);
    return longer ? longer : text;
}

static const char *maps_in_words(ws_census *census)
{
    const char *words =
        census->map_count == 1
            ? census->first_map
            : ws__arena_format(&census->arena, "any of the %" PRIu64 " Tiled maps", census->map_count);
    return words ? words : "";
}

static const cJSON *find_selector(const cJSON *node, const char *text, bool in_section)
{
    bool is_key = node->string && !strcmp(node->string, text) && !cJSON_IsString(node);
    if (in_section && (is_key || (cJSON_IsString(node) && !strcmp(node->valuestring, text))))
        return node;
    const cJSON *found = NULL;
    for (const cJSON *child = node->child; child && !found; child = child->next)
        found = find_selector(child, text, in_section || (child->string && !strcmp(child->string, "tiled")));
    return found;
}

/* Stored rules have no lines, so the rules file is read again to find one. */
static ws_status blame_rules(const ws_reading *reading, const char *selector, ws_error *error)
{
    ws_json json = {.file = reading->rules_path};
    const cJSON *found =
        json.file && ws__json_load(&json) == WS_OK ? find_selector(json.root, selector, false) : NULL;
    if (found)
        ws__error_prefix(error, "%s:%" PRIu64, json.file, ws__json_line(found));
    else
        ws__error_prefix(error, "the world's rules");
    cJSON_Delete(json.root);
    return WS_BAD_INPUT;
}

static ws_status refuse_selector(ws_census *census, const ws_reading *reading, ws_name_kind kind,
                                 const char *selector, ws_error *error)
{
    if (kind == WS_SHAPED_TILESET) {
        ws__error_set(error, WS_BAD_INPUT,
                      "\"shapes\" matches nothing, since no tile has collision shapes in %s",
                      maps_in_words(census));
        return blame_rules(reading, "shapes", error);
    }
    ws_name_kind others = kind == WS_FITTING_FORM ? WS_UNFIT_TEXT : kind;
    listing list = list_names(&census->seen[others], NULL);
    ws__error_set(error, WS_BAD_INPUT, "the %s %s matches nothing in %s; %s %s%s%s", nouns[kind].one,
                  WS_QUOTE(selector), maps_in_words(census), *list.text ? "the" : "there are no",
                  nouns[others].many, *list.text ? " are " : "", list.text);
    return blame_rules(reading, selector, error);
}

static ws_status check_selectors(ws_census *census, const ws_reading *reading, ws_name_kind kind,
                                 ws_error *error)
{
    const ws_counted_names *seen = &census->seen[kind];
    for (size_t i = 0; i < census->wanted[kind].count; i++) {
        const char *selector = census->wanted[kind].items[i].text;
        size_t match = 0;
        while (match < seen->count && !ws__name_matches(selector, seen->items[match].text))
            match++;
        if (match == seen->count)
            return refuse_selector(census, reading, kind, selector, error);
    }
    return WS_OK;
}

static ws_status tell_usual_collision(ws_census *census, const ws_observer *observer, ws_error *error)
{
    ws_collision_rule usual = ws__usual_collision();
    const char *taken = with_names(census, "", WS_LAYER_NAME, &usual.layers);
    taken = with_names(census, taken, WS_OBJECT_TYPE, &usual.objects);
    taken = with_names(census, taken, WS_TILE_PROPERTY, &usual.properties);
    if (*taken)
        ws__warn(observer, "the rules have no \"tiled\": {\"collision\": ...}, so it is taken from these %s",
                 taken);
    if (*taken || census->modules_block)
        return WS_OK;
    const char *candidates = with_names(census, "", WS_LAYER_NAME, NULL);
    candidates = with_names(census, candidates, WS_OBJECT_TYPE, NULL);
    candidates = with_names(census, candidates, WS_TILE_PROPERTY, NULL);
    candidates = with_names(census, candidates, WS_SHAPED_TILESET, NULL);
    return WS_FAIL(error, WS_BAD_INPUT,
                   "nothing in %s has a usual name for collision; let `worldscan init` draft rules, or say "
                   "what blocks with rules such as {\"tiled\": {\"collision\": {\"layer\": \"NAME\"}}}, or "
                   "\"collision\": false%s%s",
                   maps_in_words(census), *candidates ? ". The candidates are these " : "", candidates);
}

ws_status ws__census_conclude(ws_census *census, const ws_reading *reading, ws_error *error)
{
    if (census->arena.failed)
        return WS_OUT_OF_MEMORY(error);
    for (ws_name_kind kind = 0; kind < WS_NAME_KINDS; kind++)
        WS_SORT(&census->seen[kind], commonest_first);
    for (ws_name_kind kind = 0; kind < WS_NAME_KINDS; kind++)
        WS_TRY(check_selectors(census, reading, kind, error));
    if (census->took_usual_collision)
        WS_TRY(tell_usual_collision(census, reading->observer, error));
    for (ws_note_kind kind = 0; kind < WS_NOTE_KINDS; kind++) {
        const ws_note *note = &census->notes[kind];
        if (note->count)
            ws__warn(reading->observer, "%s (%" PRIu64 "): %s%s", note_texts[kind], note->count,
                     note->first_places, note->count > WS_PLACES_PER_NOTE ? " and more" : "");
    }
    return census->arena.failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
}
