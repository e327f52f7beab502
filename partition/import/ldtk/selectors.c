#include "partition/import/ldtk/selectors.h"

#include "partition/import/selectors.h"

static ws_status note_layer(ws_source *source, const ws_ldtk_project *project, const char *pattern)
{
    ws_offer offer = {.noun = "IntGrid layer", .holder = "project", .pattern = pattern};
    for (size_t i = 0; i < project->int_grids.count; i++)
        ws__offer_name(&offer, project->int_grids.items[i].name);
    return ws__note_offer(source, project->file.json.file, ws__json_line(project->layer_list), &offer);
}

static ws_status note_type(ws_source *source, const ws_ldtk_project *project, const char *pattern)
{
    ws_offer offer = {.noun = "entity", .holder = "project", .pattern = pattern};
    for (size_t i = 0; i < project->entity_types.count; i++)
        ws__offer_name(&offer, project->entity_types.items[i].name);
    return ws__note_offer(source, project->file.json.file, ws__json_line(project->entity_list), &offer);
}

static ws_status note_field(ws_source *source, const ws_ldtk_project *project, const ws_globs *types,
                            const char *pattern)
{
    ws_offer offer = {.noun = "entity's field", .holder = "project", .pattern = pattern};
    if (!pattern)
        return WS_OK;
    for (size_t i = 0; i < project->entity_types.count; i++) {
        const ws_ldtk_entity_type *type = &project->entity_types.items[i];
        for (size_t j = 0; j < type->fields.count && ws__any_matches(types, type->name); j++)
            ws__offer_name(&offer, type->fields.items[j].name);
    }
    return ws__note_offer(source, project->file.json.file, ws__json_line(project->entity_list), &offer);
}

static ws_status note_rule(ws_source *source, const ws_ldtk_project *project, const ws_entity_rule *rule,
                           ws_entity_role role)
{
    for (size_t i = 0; i < rule->types.count; i++)
        WS_TRY(note_type(source, project, rule->types.items[i]));
    WS_TRY(note_field(source, project, &rule->types, role == WS_ENTITY_WARP ? rule->field : NULL));
    return note_field(source, project, &rule->types, rule->key.property);
}

ws_status ws__ldtk_note_selectors(ws_source *source, const ws_ldtk_project *project,
                                  const ws_ldtk_settings *settings)
{
    for (size_t i = 0; i < settings->collision.count; i++)
        WS_TRY(note_layer(source, project, settings->collision.items[i].layer));
    for (ws_entity_role role = 0; role < WS_ENTITY_ROLES; role++)
        for (size_t i = 0; i < settings->entities[role].count; i++)
            WS_TRY(note_rule(source, project, &settings->entities[role].items[i], role));
    return WS_OK;
}
