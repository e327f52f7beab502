#include "partition/import/ldtk/selectors.h"

#include "partition/text/names.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    LIST_BYTES = 400
};

typedef struct selector {
    const char *noun, *pattern;
    const char *complaint; /* about the first project; NULL once one has a match */
} selector;

struct ws_ldtk_import {
    ws_arena arena;
    WS_LIST(selector) selectors;
};

/* What a project offers to one selector. */
typedef struct offer {
    const char *pattern;
    bool matches;
    char names[LIST_BYTES + sizeof(ws_quoted) + 16];
} offer;

static void consider(offer *offered, const char *name)
{
    size_t used = strlen(offered->names);
    offered->matches |= ws__name_matches(offered->pattern, name);
    if (used < LIST_BYTES)
        snprintf(offered->names + used, sizeof offered->names - used, "%s%s", used ? ", " : "",
                 WS_QUOTE(name));
    else if (offered->names[used - 1] == '"')
        snprintf(offered->names + used, sizeof offered->names - used, " and more");
}

static void note(struct ws_ldtk_import *import, const ws_ldtk_project *project, const cJSON *place,
                 const char *noun, const offer *offered)
{
    for (size_t i = 0; i < import->selectors.count; i++) {
        selector *known = &import->selectors.items[i];
        if (!strcmp(known->noun, noun) && !strcmp(known->pattern, offered->pattern)) {
            known->complaint = offered->matches ? NULL : known->complaint;
            return;
        }
    }
    selector added = {noun, ws__arena_text(&import->arena, offered->pattern), NULL};
    if (!offered->matches)
        added.complaint = ws__arena_format(
            &import->arena,
            "%s:%" PRIu64 ": the rules name the %s %s, which matches nothing; the project has %s",
            project->file.json.file, ws__json_line(place), noun, WS_QUOTE(offered->pattern),
            *offered->names ? offered->names : "none");
    if (added.pattern)
        (void)WS_PUSH(&import->arena, &import->selectors, added);
}

static void note_layer(struct ws_ldtk_import *import, const ws_ldtk_project *project, const char *pattern)
{
    offer offered = {.pattern = pattern};
    for (size_t i = 0; i < project->int_grids.count; i++)
        consider(&offered, project->int_grids.items[i].name);
    note(import, project, project->layer_list, "IntGrid layer", &offered);
}

static void note_type(struct ws_ldtk_import *import, const ws_ldtk_project *project, const char *pattern)
{
    offer offered = {.pattern = pattern};
    for (size_t i = 0; i < project->entity_types.count; i++)
        consider(&offered, project->entity_types.items[i].name);
    note(import, project, project->entity_list, "entity", &offered);
}

static void note_field(struct ws_ldtk_import *import, const ws_ldtk_project *project, const ws_globs *types,
                       const char *pattern)
{
    offer offered = {.pattern = pattern};
    if (!pattern)
        return;
    for (size_t i = 0; i < project->entity_types.count; i++) {
        const ws_ldtk_entity_type *type = &project->entity_types.items[i];
        for (size_t j = 0; j < type->fields.count && ws__any_matches(types, type->name); j++)
            consider(&offered, type->fields.items[j].name);
    }
    note(import, project, project->entity_list, "entity's field", &offered);
}

static void note_rule(struct ws_ldtk_import *import, const ws_ldtk_project *project,
                      const ws_entity_rule *rule, ws_entity_role role)
{
    for (size_t i = 0; i < rule->types.count; i++)
        note_type(import, project, rule->types.items[i]);
    note_field(import, project, &rule->types, role == WS_ENTITY_WARP ? rule->field : NULL);
    note_field(import, project, &rule->types, rule->key.property);
}

ws_status ws__ldtk_note_selectors(ws_source *source, const ws_ldtk_project *project,
                                  const ws_ldtk_settings *settings)
{
    if (!source->ldtk && !(source->ldtk = calloc(1, sizeof *source->ldtk)))
        return WS_OUT_OF_MEMORY(source->error);
    for (size_t i = 0; i < settings->collision.count; i++)
        note_layer(source->ldtk, project, settings->collision.items[i].layer);
    for (ws_entity_role role = 0; role < WS_ENTITY_ROLES; role++)
        for (size_t i = 0; i < settings->entities[role].count; i++)
            note_rule(source->ldtk, project, &settings->entities[role].items[i], role);
    return source->ldtk->arena.failed ? WS_OUT_OF_MEMORY(source->error) : WS_OK;
}

ws_status ws__ldtk_finish(ws_source *source, ws_status status)
{
    if (!source->ldtk)
        return status;
    for (size_t i = 0; status == WS_OK && i < source->ldtk->selectors.count; i++)
        if (source->ldtk->selectors.items[i].complaint)
            status = WS_FAIL(source->error, WS_BAD_INPUT, "%s", source->ldtk->selectors.items[i].complaint);
    ws__arena_free(&source->ldtk->arena);
    free(source->ldtk);
    return status;
}
