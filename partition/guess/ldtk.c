/* Guesses about LDtk projects. Their definitions name and type everything, so the levels are not read. */
#include "partition/base/file_names.h"
#include "partition/guess/tally.h"
#include "partition/import/formats.h"
#include "partition/import/ldtk/collision.h"
#include "partition/text/words.h"

#include <string.h>

typedef struct ldtk_guess {
    ws_guess *guess;
    ws_ldtk_project project;
    cJSON *section;
    const char *where; /* " in FILE", if there are several projects */
} ldtk_guess;

static void write_collision(const ldtk_guess *it, const ws_collision_layer *layer)
{
    ws_guess *guess = it->guess;
    cJSON *rule = ws__rule_item(guess, it->section, "collision");
    ws__rule_text(guess, rule, "layer", layer->grid->name);
    cJSON *values = ws__rule_list(guess, rule, "blockingValues");
    for (size_t i = 0; i < layer->grid->values.count; i++)
        if (layer->blocks[i])
            ws__rule_add(guess, values, NULL, cJSON_CreateNumber(layer->grid->values.items[i].number));
}

static ws_status guess_collision(ldtk_guess *it)
{
    ws_guess *guess = it->guess;
    ws_ldtk_project narrowed = it->project;
    ws_collision_layer layer;
    WS_TRY(ws__ldtk_usual_collision(&narrowed, &guess->arena, &layer));
    bool stands_out = layer.grid != NULL;
    narrowed.int_grids.count = WS_MIN(narrowed.int_grids.count, 1);
    if (!stands_out)
        WS_TRY(ws__ldtk_usual_collision(&narrowed, &guess->arena, &layer));
    const char *all = ws__ldtk_list_int_grids(&it->project, &guess->arena);
    const char *blocking = layer.grid ? ws__ldtk_list_values(layer.grid, layer.blocks, &guess->arena) : "";
    if (!all || !blocking)
        return WS_OUT_OF_MEMORY(guess->error);
    if (!layer.grid) {
        ws__rule_add(guess, it->section, "collision", cJSON_CreateFalse());
        ws__explain(
            guess,
            "To decide: nothing blocks%s, since the project has no IntGrid layer. Paint the walls in one.",
            it->where);
        return WS_OK;
    }
    write_collision(it, &layer);
    ws__explain(guess, "%s%s: the layer %s blocks with the values %s, %s; %s.",
                stands_out ? "Collision" : "To decide", it->where, WS_QUOTE(layer.grid->name), blocking,
                stands_out ? "going by names" : "but only since it is the topmost", all);
    return WS_OK;
}

static void guess_entrance(const ldtk_guess *it)
{
    static const char *const names[] = {"PlayerStart", "Player",      "player*start*", "player*spawn*",
                                        "hero",        "hero*start*", "start",         "start*point",
                                        "start*pos*",  "spawn*point", "spawn"};
    for (size_t i = 0; i < WS_COUNT_OF(names); i++) {
        for (size_t j = 0; j < it->project.entity_types.count; j++) {
            const char *type = it->project.entity_types.items[j].name;
            if (!ws__sounds_like(type, WS_WORDS(names[i])))
                continue;
            cJSON *rule = ws__rule_item(it->guess, it->section, "markers");
            ws__rule_text(it->guess, rule, "type", type);
            ws__rule_text(it->guess, rule, "kind", "entrance");
            ws__explain(it->guess, "Entrance%s: the entity %s, going by its name.", it->where,
                        WS_QUOTE(type));
            return;
        }
    }
}

/* Buttons and enemies refer to other entities too, so one of the two names must speak of travel. */
static const char *destination_field(const ws_ldtk_entity_type *type)
{
    bool travels =
        ws__sounds_like(type->name, WS_WORDS("*teleport*", "*warp*", "*portal*", "*door*", "*stair*",
                                             "*exit*", "*passage*", "*transition*", "*elevator*"));
    const char *found = NULL;
    for (size_t i = 0; i < type->fields.count; i++) {
        const ws_ldtk_field *field = &type->fields.items[i];
        if (!strstr(field->type, "EntityRef") ||
            ws__sounds_like(field->name,
                            WS_WORDS("*key*", "*lock*", "*trigger*", "*switch*", "*button*", "*open*")))
            continue;
        if (ws__sounds_like(field->name, WS_WORDS("dest", "destination*", "dest_*", "*leads*to", "*goes*to")))
            return field->name;
        found = found || !travels ? found : field->name;
    }
    return found;
}

static void guess_warp(const ldtk_guess *it, const ws_ldtk_entity_type *type, const char *field)
{
    cJSON *rule = ws__rule_item(it->guess, it->section, "warps");
    ws__rule_text(it->guess, rule, "type", type->name);
    ws__rule_text(it->guess, rule, "field", field);
    ws__explain(it->guess, "Warps%s: the entity %s leads one way, to the entity that its field %s refers to.",
                it->where, WS_QUOTE(type->name), WS_QUOTE(field));
}

/* Which entities give keys is the game's own logic, and a door with no key to open it would seal a level. */
static void suggest_door(const ldtk_guess *it, const ws_ldtk_entity_type *type)
{
    for (size_t i = 0; i < type->fields.count && ws__sounds_like(type->name, WS_WORDS("*door*", "*gate*"));
         i++) {
        const char *field = type->fields.items[i].name;
        if (!ws__sounds_like(field, WS_WORDS("*key*", "*lock*", "*require*")))
            continue;
        ws__explain(it->guess,
                    "To decide%s: the entity %s looks like a locked door, but counts as open. To check its "
                    "keys, add \"doors\": {\"type\": %s, "
                    "\"requiresFrom\": %s} to \"ldtk\", and \"grantsFrom\" to the markers that hold them.",
                    it->where, WS_QUOTE(type->name), WS_QUOTE(type->name), WS_QUOTE(field));
        return;
    }
}

static void guess_entities(const ldtk_guess *it)
{
    ws_tally scenery = {0};
    for (size_t i = 0; i < it->project.entity_types.count; i++) {
        const ws_ldtk_entity_type *type = &it->project.entity_types.items[i];
        const char *field = destination_field(type);
        if (field) {
            guess_warp(it, type, field);
        } else if (ws__sounds_like(type->name, WS_WORDS("*light", "*lights", "label*", "*camera*", "*sound*",
                                                        "*music*", "*particle*", "*decor*", "*popup", "*area",
                                                        "*region", "*zone"))) {
            ws__rule_text(it->guess, ws__rule_list(it->guess, it->section, "ignore"), NULL, type->name);
            ws__tally_add(it->guess, &scenery, type->name, 1);
        }
        suggest_door(it, type);
    }
    if (scenery.count)
        ws__explain(it->guess,
                    "Markers%s: every entity must be reachable but %s, whose names suggest scenery or areas.",
                    it->where, ws__tally_names(it->guess, &scenery));
}

/* With several projects, each gets its own maps and its own rules. */
static ws_status guess_project(ws_guess *guess, const char *path, bool is_alone)
{
    size_t stem_length;
    const char *name = ws__file_name(path, &stem_length);
    cJSON *rules = guess->rules;
    if (!is_alone)
        rules = ws__rule_section(guess, ws__rule_section(guess, rules, "maps"),
                                 WS_GUESS_TEXT(guess, "%.*s/*", (int)stem_length, name));
    ldtk_guess it = {guess, .section = ws__rule_section(guess, rules, "ldtk"),
                     .where = is_alone ? "" : WS_GUESS_TEXT(guess, " in %s", name)};
    ws_status status = ws__ldtk_project_load(&it.project, path, guess->error);
    if (status == WS_OK && it.section && !it.section->child) {
        status = guess_collision(&it);
        guess_entrance(&it);
        guess_entities(&it);
    }
    ws__ldtk_project_free(&it.project);
    return status;
}

static ws_status is_project(ws_guess *guess, const ws_project_file *file, bool *found)
{
    size_t stem_length;
    const char *name = ws__file_name(file->path, &stem_length), *reason = NULL;
    ws_source source = {.error = guess->error,
                        .header.path = file->path,
                        .name = WS_GUESS_TEXT(guess, "%.*s", (int)stem_length, name)};
    *found = !strcmp(file->format, "ldtk");
    ws_status status = *found && !file->named ? ws__screen_ldtk(&source, &reason) : WS_OK;
    *found &= !reason;
    ws__arena_free(&source.arena);
    return status;
}

ws_status ws__guess_ldtk(ws_guess *guess)
{
    WS_LIST(const char *) paths = {0};
    for (size_t i = 0; i < guess->files.count; i++) {
        bool found;
        WS_TRY(is_project(guess, &guess->files.items[i], &found));
        if (found)
            (void)WS_PUSH(&guess->arena, &paths, guess->files.items[i].path);
    }
    if (paths.count > 1) {
        ws__rule_add(guess, ws__rule_section(guess, guess->rules, "ldtk"), "projectNames",
                     cJSON_CreateTrue());
        ws__explain(guess,
                    "Maps: there are %zu LDtk projects, so each map's id starts with the name of its own.",
                    paths.count);
    }
    for (size_t i = 0; i < paths.count; i++)
        WS_TRY(guess_project(guess, paths.items[i], paths.count == 1));
    return WS_OK;
}
