/* Heightmaps as sources: which files are one, which of them belong together, and their map. */
#include "partition/base/file_names.h"
#include "partition/import/cutter.h"
#include "partition/import/formats.h"
#include "partition/import/heightmap/cover.h"
#include "partition/import/heightmap/defaults.h"
#include "partition/import/heightmap/sheet.h"
#include "partition/import/heightmap/tile_names.h"
#include "partition/import/named_files.h"
#include "partition/text/json.h"
#include "partition/text/names.h"

#include <string.h>

typedef struct heightmap_reader {
    ws_source *source;
    ws_heightmap_paths paths;
    ws_rules rules; /* without the reader's defaults */
    ws_heightmap map;
    ws_palette palette;
    ws_ground_cover cover;
} heightmap_reader;

static bool is_in_set(const ws_tile_name *own, const char *path)
{
    ws_tile_name other;
    return !strncmp(path, own->path, own->prefix_length) && ws__tile_name(path, &other) &&
           ws__same_tile_set(own, &other);
}

/* A set is read with its first file. Its tiles mostly come in a run, so the search goes backwards. */
static bool follows_its_set(const ws_source *source)
{
    ws_tile_name own;
    if (ws__tile_name(source->header.path, &own))
        for (size_t i = source->fellow_index; i-- > 0;)
            if (is_in_set(&own, source->fellows[i]))
                return true;
    return false;
}

static bool has_fellow_tiles(const ws_source *source)
{
    ws_tile_name own;
    if (ws__tile_name(source->header.path, &own))
        for (size_t i = source->fellow_index + 1; i < source->fellow_count; i++)
            if (is_in_set(&own, source->fellows[i]))
                return true;
    return follows_its_set(source);
}

/* The file's name or, for a tile among others, what is left of that without the numbers. */
static const char *map_name(ws_source *source)
{
    ws_tile_name own;
    size_t stem_length;
    if (!has_fellow_tiles(source) || !ws__tile_name(source->header.path, &own))
        return source->name;
    const char *name = ws__file_name(own.path, &stem_length);
    return ws__arena_format(&source->arena, "%.*s", (int)(own.path + own.prefix_length - name), name);
}

static ws_status resolve_rules(ws_source *source, const char *map, ws_rules *rules)
{
    if (!map)
        return WS_OUT_OF_MEMORY(source->error);
    return ws__rules_resolve(NULL, source->reading->rules_json, map, &source->arena, rules, source->error);
}

static ws_status gather_files(heightmap_reader *reader)
{
    ws_source *source = reader->source;
    ws_tile_name own;
    (void)WS_PUSH(&source->arena, &reader->paths, source->header.path);
    if (ws__tile_name(source->header.path, &own))
        for (size_t i = source->fellow_index + 1; i < source->fellow_count; i++)
            if (is_in_set(&own, source->fellows[i]))
                (void)WS_PUSH(&source->arena, &reader->paths, source->fellows[i]);
    if (source->arena.failed)
        return WS_OUT_OF_MEMORY(source->error);
    WS_SORT(&reader->paths, ws__by_text);
    source->name = map_name(source);
    source->header.path = reader->paths.items[0];
    source->header.format = "heightmap";
    source->header.joined_file_count = reader->paths.count - 1;
    return resolve_rules(source, source->name, &reader->rules);
}

static ws_status begin_source(heightmap_reader *reader, const char *image_path)
{
    ws_source *source = reader->source;
    if (source->arena.failed || (image_path && !WS_PUSH(&source->arena, &reader->paths, image_path)))
        return WS_OUT_OF_MEMORY(source->error);
    source->header.other_files = reader->paths.items + 1;
    source->header.other_file_count = reader->paths.count - 1;
    source->tiles_total = (uint64_t)reader->map.width * reader->map.height;
    return ws__source_begin(source);
}

static ws_status read_row(void *context, ws_map_row *row)
{
    heightmap_reader *reader = context;
    WS_TRY(ws__heightmap_row(&reader->map, row->floors));
    return ws__cover_row(&reader->cover, row->number, row->floors, row->indices);
}

/* Without settings, a sample's place is its tile. */
static bool is_unplaced(const ws_transform *to)
{
    return to->x_axis[0] == 1 && to->y_axis[1] == 1 && to->z_axis[2] == 1 && to->origin[0] == -0.5 &&
           to->origin[1] == -0.5 && to->origin[2] == 0;
}

static ws_status read_map(heightmap_reader *reader)
{
    ws_source *source = reader->source;
    ws_heightmap *map = &reader->map;
    WS_TRY(gather_files(reader));
    const ws_heightmap_settings *settings = &reader->rules.heightmap;
    const char *image_path = settings->modules ? ws__path_beside_rules(source, settings->modules) : NULL;
    WS_TRY(ws__heightmap_open(map, source, reader->paths.items, reader->paths.count, settings));
    WS_TRY(ws__heightmap_defaults(map, source));
    WS_TRY(ws__palette_open(&reader->palette, source, source->name, &source->arena));
    WS_TRY(begin_source(reader, image_path));
    WS_TRY(ws__cover_open(&reader->cover, map, image_path, source, &reader->palette));
    ws_map_rows rows = {.id = source->name,
                        .transform = is_unplaced(&map->transform) ? NULL : &map->transform,
                        .x = map->x,
                        .y = map->y,
                        .width = map->width,
                        .height = map->height,
                        .has_floors = true,
                        .read = read_row,
                        .context = reader};
    return ws__cut_map(source, &reader->palette, &rows);
}

ws_status ws__is_module_image(ws_source *source, bool *found)
{
    *found = false;
    return source->fellow_count < 2
               ? WS_OK
               : ws__rules_name_file(source, "heightmap", "modules", source->header.path, found);
}

ws_status ws__read_heightmap(ws_source *source)
{
    WS_TRY(ws__is_module_image(source, &source->passed_over));
    source->passed_over |= follows_its_set(source);
    if (source->passed_over)
        return WS_OK;
    heightmap_reader reader = {.source = source};
    ws_status status = read_map(&reader);
    return ws__heightmap_close(&reader.map, ws__image_close(reader.cover.image, status));
}

static ws_status find_grey(ws_source *source, const ws_image *image, bool *found)
{
    int32_t *row = WS_RESERVE(&source->arena, int32_t, image->width);
    if (!row)
        return WS_OUT_OF_MEMORY(source->error);
    for (uint32_t y = 0; y < image->height && !*found; y++) {
        WS_TRY(ws__sheet_row(image, y, row));
        for (uint32_t x = 0; x < image->width; x++)
            *found |= row[x] > 0 && (uint32_t)row[x] != image->max_sample;
    }
    return WS_OK;
}

static ws_status judge_image(ws_source *source, const ws_image *image, bool *is_heightmap)
{
    ws_rules rules;
    WS_TRY(resolve_rules(source, map_name(source), &rules));
    if (image->sample_size == 1 || image->channels > 2) {
        *is_heightmap = rules.heightmap.bits == 8 * image->sample_size;
        return WS_OK;
    }
    bool has_legend = ws__legend_names_pixels(&rules);
    *is_heightmap = rules.heightmap.given || (!has_legend && has_fellow_tiles(source));
    return *is_heightmap || has_legend ? WS_OK : find_grey(source, image, is_heightmap);
}

ws_status ws__is_heightmap_image(ws_source *source, ws_image_opener open, bool *is_heightmap)
{
    ws_image *image = NULL;
    *is_heightmap = false;
    ws_status status = open(source, source->header.path, &image);
    return ws__image_close(image, status == WS_OK ? judge_image(source, image, is_heightmap) : status);
}
