/* The MagicaVoxel reader: a file is one map, and each colour index a module. */
#include "partition/import/palette.h"
#include "partition/import/selectors.h"
#include "partition/import/vox/scene.h"

#include <inttypes.h>
#include <stdio.h>

/* Roofs and treetops are pockets in any voxel scene, so only markers fail the gate until the rules say more.
 */
static const char usual_rules[] =
    "\"agent\":{\"height\":2,\"stepUp\":1,\"maxDrop\":3},\"camera\":{\"rule\":\"off\"},"
    "\"minReusePermille\":0,\"minPocketTiles\":64,\"minCavityVolume\":64,"
    "\"severity\":{\"unreachable\":\"warning\",\"trap\":\"warning\",\"cavity\":\"warning\"}";

static const char *defaults_of(const ws_vox_file *file, ws_arena *arena)
{
    const char *modules = "";
    for (int index = 1; modules && index < WS_VOX_COLOURS; index++) {
        const uint8_t *rgb = file->colours[index];
        if (file->is_used[index])
            modules = ws__arena_format(arena, "%s%s{\"id\":\"%d\",\"walkable\":true,\"color\":[%d,%d,%d]}",
                                       modules, *modules ? "," : "", index, rgb[0], rgb[1], rgb[2]);
    }
    return modules ? ws__arena_format(arena, "{%s,\"modules\":[%s]}", usual_rules, modules) : NULL;
}

/* The legend may name an index, or else a colour. */
static ws_status find_piece(ws_palette *palette, const ws_vox_file *file, int index, ws_piece *piece)
{
    char number[12], colour[8];
    const uint8_t *rgb = file->colours[index];
    snprintf(number, sizeof number, "%d", index);
    snprintf(colour, sizeof colour, "#%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
    bool by_colour = !ws__rules_legend(&palette->rules, number) && ws__rules_legend(&palette->rules, colour);
    uint16_t place;
    ws_status status = ws__palette_symbol(palette, "colour", by_colour ? colour : number, &place);
    if (status == WS_OK)
        *piece = palette->pieces.items[place];
    else
        ws__error_prefix(palette->source->error, "%s", file->path);
    return status;
}

static ws_status note_patterns(ws_source *source, const ws_vox_file *file, const ws_globs *patterns,
                               bool with_layers)
{
    for (size_t i = 0; i < patterns->count; i++) {
        ws_offer offer = {.noun = with_layers ? "object or layer" : "object",
                          .holder = "scene",
                          .pattern = patterns->items[i]};
        for (size_t k = 0; k < file->nodes.count; k++)
            if (file->nodes.items[k].name)
                ws__offer_name(&offer, file->nodes.items[k].name);
        for (size_t k = 0; with_layers && k < file->layers.count; k++)
            if (file->layers.items[k].name)
                ws__offer_name(&offer, file->layers.items[k].name);
        WS_TRY(ws__note_offer(source, file->path, 0, &offer));
    }
    return WS_OK;
}

static ws_status note_selectors(ws_source *source, const ws_vox_file *file, const ws_vox_settings *settings)
{
    for (size_t i = 0; i < settings->markers.count; i++)
        WS_TRY(note_patterns(source, file, &settings->markers.items[i].names, false));
    return note_patterns(source, file, &settings->ignore, true);
}

static void warn_of_omissions(const ws_source *source, const ws_vox_file *file, const ws_vox_scene *scene)
{
    const ws_observer *observer = source->reading->observer;
    if (scene->hidden_count)
        ws__warn(observer,
                 "%s: hidden objects are left out (%" PRIu64
                 "); to read them too, give the rules \"vox\": {\"includeHidden\": true}",
                 file->path, scene->hidden_count);
    if (file->is_animated)
        ws__warn(observer, "%s: it is animated, and only its first frame is read", file->path);
}

static ws_status put_map(ws_source *source, const ws_vox_scene *scene, const ws_piece *pieces)
{
    const ws_sink *sink = source->reading->sink;
    ws_map_header header = {.id = source->name,
                            .transform = {.x_axis = {1, 0, 0}, .y_axis = {0, -1, 0}, .z_axis = {0, 0, 1}}};
    uint64_t cells_put;
    WS_TRY(sink->begin_map(sink->context, &header, source->error));
    WS_TRY(ws__vox_cut(source, scene, pieces, &cells_put));
    if (!cells_put)
        return WS_FAIL(source->error, WS_BAD_INPUT,
                       "%s: it has no voxels but those that are hidden, ignored, markers or air in the "
                       "legend; add some, or check the rules' \"vox\" and \"legend\"",
                       source->header.path);
    WS_TRY(sink->end_map(sink->context, source->error));
    for (size_t i = 0; i < scene->markers.count; i++)
        WS_TRY(sink->put_marker(sink->context, &scene->markers.items[i], source->error));
    return WS_OK;
}

ws_status ws__read_vox(ws_source *source)
{
    ws_vox_file file;
    ws_palette palette;
    ws_vox_scene scene;
    ws_piece pieces[WS_VOX_COLOURS] = {0};
    WS_TRY(ws__vox_load(source->header.path, &source->arena, &file, source->error));
    source->header.defaults_json = defaults_of(&file, &source->arena);
    if (!source->header.defaults_json)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(ws__palette_open(&palette, source, source->name, &source->arena));
    WS_TRY(note_selectors(source, &file, &palette.rules.vox));
    WS_TRY(ws__vox_flatten(source, &file, &palette.rules.vox, &scene));
    warn_of_omissions(source, &file, &scene);
    WS_TRY(ws__source_begin(source));
    for (int index = 1; index < WS_VOX_COLOURS; index++)
        if (file.is_used[index])
            WS_TRY(find_piece(&palette, &file, index, &pieces[index]));
    return put_map(source, &scene, pieces);
}
