/*
 * The LDtk reader. Levels are grouped into maps. Each level is opened once: its tiles go to the map's
 * patchwork and its entities to the sink. Then the patchwork is cut into cells. Links wait for the last map,
 * since a reference may lead anywhere in the project.
 */
#include "partition/import/ldtk/entities.h"
#include "partition/import/ldtk/selectors.h"

#include <string.h>

typedef struct member {
    const char *map;
    const ws_ldtk_level *level;
    const ws_ldtk_level *first; /* of its map */
} member;

typedef struct reader {
    ws_source *source;
    ws_ldtk_project project;
    WS_LIST(member) members; /* map by map, in the order of the file */
    ws_references references;
} reader;

static const char *map_of(reader *read, const ws_ldtk_level *level, bool names_project)
{
    ws_arena *arena = &read->project.arena;
    const char *own = level->in_plane ? level->world : level->name;
    if (level->in_plane && level->depth)
        own = ws__arena_format(arena, "%s@%d", own, level->depth);
    return own && names_project ? ws__arena_format(arena, "%s/%s", read->source->name, own) : own;
}

static int by_map(const void *left, const void *right)
{
    const member *a = left, *b = right;
    int order = strcmp(a->map, b->map);
    return order ? order : WS_COMPARE(a->level, b->level);
}

static int in_file_order(const void *left, const void *right)
{
    const member *a = left, *b = right;
    return a->first != b->first ? WS_COMPARE(a->first, b->first) : WS_COMPARE(a->level, b->level);
}

static bool share_a_map(const member *a, const member *b)
{
    return a->level->in_plane && b->level->in_plane && !strcmp(a->map, b->map);
}

/* Level names need only differ within a world, so where two meet they get that of their world too. */
static void tell_twins_apart(reader *read)
{
    member *members = read->members.items;
    for (size_t start = 0, end; start < read->members.count; start = end) {
        for (end = start + 1; end < read->members.count && !strcmp(members[start].map, members[end].map);)
            end++;
        for (member *twin = members + start; end - start > 1 && twin < members + end; twin++) {
            int prefix = (int)(strlen(twin->map) - strlen(twin->level->name));
            if (!twin->level->in_plane)
                twin->map = ws__arena_format(&read->project.arena, "%.*s%s/%s", prefix, twin->map,
                                             twin->level->world, twin->level->name);
        }
    }
}

static ws_status group_levels(reader *read, bool names_project)
{
    ws_ldtk_project *project = &read->project;
    for (size_t i = 0; i < project->levels.count; i++) {
        const ws_ldtk_level *level = &project->levels.items[i];
        member added = {map_of(read, level, names_project), level, level};
        if (!added.map || !WS_PUSH(&project->arena, &read->members, added))
            return WS_OUT_OF_MEMORY(read->source->error);
    }
    WS_SORT(&read->members, by_map);
    tell_twins_apart(read);
    if (project->arena.failed)
        return WS_OUT_OF_MEMORY(read->source->error);
    WS_SORT(&read->members, by_map);
    for (member *next = read->members.items + 1; next < read->members.items + read->members.count; next++)
        if (share_a_map(next - 1, next))
            next->first = next[-1].first;
    WS_SORT(&read->members, in_file_order);
    return WS_OK;
}

static ws_status read_level(reader *read, ws_ldtk_map *map, const ws_ldtk_level *level)
{
    ws_laid_level laid = {.level = level};
    ws_status status = ws__ldtk_content_open(&laid.content, &read->project, level);
    if (status == WS_OK)
        status = ws__ldtk_lay_tiles(map, &laid);
    if (status == WS_OK)
        status = ws__ldtk_read_entities(map, &laid, &read->references);
    ws__ldtk_content_close(&laid.content);
    return status;
}

static ws_status prepare_map(ws_ldtk_map *map)
{
    ws_source *source = map->source;
    const ws_ldtk_settings *settings = &map->palette.rules.ldtk;
    WS_TRY(ws__palette_open(&map->palette, source, map->id, &map->arena));
    WS_TRY(ws__rules_resolve(source->header.defaults_json, NULL, map->id, &map->arena, &map->own_rules,
                             source->error));
    WS_TRY(ws__ldtk_collision(map->project, settings, NULL, &map->arena, &map->collision));
    return ws__ldtk_note_selectors(source, map->project, settings);
}

static ws_status fill_map(reader *read, ws_ldtk_map *map, const member *members, size_t count)
{
    WS_TRY(prepare_map(map));
    for (size_t i = 0; i < count; i++)
        WS_TRY(read_level(read, map, members[i].level));
    ws_map_header header = {.id = map->id,
                            .transform = {.origin = {(double)map->origin_x, (double)map->origin_y, 0},
                                          .x_axis = {map->grid, 0, 0},
                                          .y_axis = {0, map->grid, 0},
                                          .z_axis = {0, 0, 1}}};
    return ws__patchwork_cut(&map->plane, map->source, &map->palette, &header);
}

static ws_status read_maps(reader *read)
{
    const member *members = read->members.items;
    for (size_t start = 0, end = 0; start < read->members.count; start = end) {
        while (end < read->members.count && members[end].first == members[start].first)
            end++;
        ws_ldtk_map map = {.source = read->source, .project = &read->project, .id = members[start].map};
        ws_status status = fill_map(read, &map, members + start, end - start);
        ws__patchwork_free(&map.plane);
        ws__arena_free(&map.arena);
        WS_TRY(status);
    }
    return WS_OK;
}

static bool lists_grid(const ws_collision_layers *layers, const ws_ldtk_int_grid *grid)
{
    for (size_t i = 0; i < layers->count; i++)
        if (layers->items[i].grid == grid)
            return true;
    return false;
}

/* Adds the collision layers of a map to those of earlier ones. The usual choice is announced once. */
static ws_status gather_layers(reader *read, const char *map, ws_collision_layers *all, bool *announced)
{
    ws_source *source = read->source;
    ws_arena scratch = {0};
    ws_rules rules = {0};
    ws_collision_layers own = {0};
    ws_status status =
        ws__rules_resolve(NULL, source->reading->rules_json, map, &scratch, &rules, source->error);
    if (status == WS_OK)
        status = ws__ldtk_collision(&read->project, &rules.ldtk,
                                    *announced ? NULL : source->reading->observer, &source->arena, &own);
    *announced |= !rules.ldtk.says_collision;
    ws__arena_free(&scratch);
    for (size_t i = 0; status == WS_OK && i < own.count; i++)
        if (!lists_grid(all, own.items[i].grid) && !WS_PUSH(&source->arena, all, own.items[i]))
            status = WS_OUT_OF_MEMORY(source->error);
    return status;
}

/* The rules may give maps different collision layers, and the source must define the modules of them all. */
static ws_status begin_source(reader *read)
{
    ws_source *source = read->source;
    ws_collision_layers layers = {0};
    bool announced = false;
    for (size_t i = 0; i < read->members.count; i++)
        if (read->members.items[i].level == read->members.items[i].first)
            WS_TRY(gather_layers(read, read->members.items[i].map, &layers, &announced));
    source->header.other_files = read->project.level_files.items;
    source->header.other_file_count = read->project.level_files.count;
    source->header.defaults_json = ws__ldtk_defaults(&layers, &source->arena);
    return source->header.defaults_json ? ws__source_begin(source) : WS_OUT_OF_MEMORY(source->error);
}

static ws_status read_project(reader *read)
{
    ws_source *source = read->source;
    ws_rules rules;
    WS_TRY(ws__ldtk_project_load(&read->project, source->header.path, source->error));
    WS_TRY(ws__rules_resolve(NULL, source->reading->rules_json, source->name, &source->arena, &rules,
                             source->error));
    WS_TRY(group_levels(read, rules.ldtk.project_names));
    WS_TRY(begin_source(read));
    WS_TRY(read_maps(read));
    return ws__ldtk_put_links(source, &read->references);
}

ws_status ws__read_ldtk(ws_source *source)
{
    reader read = {.source = source};
    ws_status status = read_project(&read);
    ws__arena_free(&read.references.arena);
    ws__ldtk_project_free(&read.project);
    return status;
}
