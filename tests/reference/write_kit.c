#include "tests/reference/kit.h"

#include <check.h>
#include <stdio.h>

static const char *separator(int index)
{
    return index ? ", " : "";
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void write_optional(FILE *file, const char *key, const char *text)
{
    if (text[0])
        fprintf(file, ", \"%s\": \"%s\"", key, text);
}

static void write_unless_zero(FILE *file, const char *key, uint64_t number)
{
    if (number)
        fprintf(file, ", \"%s\": %llu", key, (unsigned long long)number);
}

static void write_fence(FILE *file, const char *key, const ref_fence *fence)
{
    if (!fence->given)
        return;
    fprintf(file, ", \"%s\": [", key);
    for (int side = 0, written = 0; side < REF_SIDES; side++)
        if (fence->open[side])
            fprintf(file, "%s\"%s\"", separator(written++), ref_side_names[side]);
    fputs("]", file);
}

static void write_modules(FILE *file, const ref_rules *rules)
{
    fputs("\"modules\": [", file);
    for (int i = 0; i < rules->module_count; i++) {
        const ref_module *module = &rules->modules[i];
        fprintf(file, "%s\n {\"id\": \"%s\", \"walkable\": %s, \"blockHeight\": %d, \"color\": [%d, 90, 90]",
                separator(i), module->id, truth(module->walkable), module->block_height, i * 8);
        fprintf(file, ", \"memory\": %llu", (unsigned long long)module->memory);
        fprintf(file, ", \"door\": %s, \"sky\": %s", truth(module->door), truth(module->sky));
        write_unless_zero(file, "cost", module->cost);
        write_optional(file, "requires", module->key);
        write_fence(file, "enterFrom", &module->enter_from);
        write_fence(file, "exitTo", &module->exit_to);
        fputs("}", file);
    }
    fputs("]", file);
}

static void write_view(FILE *file, const ref_view *view)
{
    fprintf(file, ",\n\"view\": {\"planes\": %llu, \"cost\": %llu, \"doors\": \"%s\"",
            (unsigned long long)view->max_planes, (unsigned long long)view->max_cost,
            view->closes_doors ? "closed" : "open");
    write_unless_zero(file, "stride", (uint64_t)view->stride);
    write_unless_zero(file, "range", (uint64_t)view->range);
    write_unless_zero(file, "fov", (uint64_t)view->fov);
    write_unless_zero(file, "verticalFov", (uint64_t)view->vertical_fov);
    write_unless_zero(file, "rays", (uint64_t)view->rays);
    write_unless_zero(file, "unitsPerTile", (uint64_t)view->units_per_tile);
    write_unless_zero(file, "eyeHeight", (uint64_t)view->eye_height);
    fputs(", \"bands\": [", file);
    for (int i = 0; i < view->band_count; i++)
        fprintf(file, "%s{\"from\": %d, \"percent\": %d}", separator(i), view->bands[i].from,
                view->bands[i].percent);
    fputs("]}", file);
}

static void write_settings(FILE *file, const ref_rules *rules)
{
    const ref_camera *camera = &rules->camera;
    fprintf(file, ",\n\"maxOcclusionCap\": %d, \"minReusePermille\": %d, \"reuseWindow\": %d",
            rules->max_occlusion_cap, rules->min_reuse_permille, rules->reuse_window);
    fprintf(file, ", \"minPocketTiles\": %d, \"minCavityVolume\": %d", rules->min_pocket_tiles,
            rules->min_cavity_volume);
    fprintf(file, ",\n\"streaming\": {\"memory\": %llu, \"range\": %u, \"fewTiles\": %u}",
            (unsigned long long)rules->streaming.memory, rules->streaming.range, rules->streaming.few_tiles);
    fprintf(file, ", \"optionalMarkers\": [%s]", rules->items_are_optional ? "\"it*\", \"keepOut\"" : "");
    fprintf(file, ",\n\"camera\": {\"rule\": \"%s\", \"toward\": [%d, %d], \"rise\": %d, \"range\": %d}",
            camera->rule, camera->dx, camera->dy, camera->rise, camera->range);
    fprintf(file, ",\n\"agent\": {\"neighbours\": %d, \"stepUp\": %d, \"maxDrop\": %d, \"height\": %d}",
            rules->agent.neighbours, rules->agent.step_up, rules->agent.max_drop, rules->agent.height);
    write_view(file, &rules->view);
}

static void write_overrides(FILE *file, const ref_world *world)
{
    fputs(",\n\"maps\": {", file);
    for (int i = 0, written = 0; i < world->map_count; i++) {
        const ref_map *map = &world->maps[i];
        if (!map->overrides)
            continue;
        fprintf(file, "%s\n\"%s\": {", separator(written++), map->id);
        write_modules(file, &map->rules);
        write_settings(file, &map->rules);
        fputs("}", file);
    }
    fputs("}", file);
}

static void write_spot(FILE *file, const ref_spot *spot)
{
    fprintf(file, "\"map\": \"%s\", \"at\": [%d, %d", spot->map, spot->at.x, spot->at.y);
    if (spot->has_z)
        fprintf(file, ", %d", spot->at.z);
    fputs("]", file);
}

static void write_area(FILE *file, const ref_area *area)
{
    write_spot(file, &area->spot);
    if (area->width > 1 || area->height > 1)
        fprintf(file, ", \"size\": [%d, %d]", area->width, area->height);
}

static void write_markers(FILE *file, const ref_world *world)
{
    fputs(",\n\"markers\": [", file);
    for (int i = 0; i < world->marker_count; i++) {
        const ref_marker *marker = &world->markers[i];
        fprintf(file, "%s\n {\"id\": \"%s\", \"kind\": \"%s\", \"reach\": %d, ", separator(i), marker->id,
                marker->kind, marker->reach);
        write_area(file, &marker->area);
        write_optional(file, "grants", marker->grants);
        fputs("}", file);
    }
    fputs("]", file);
}

static void write_links(FILE *file, const ref_world *world)
{
    fputs(",\n\"links\": [", file);
    for (int i = 0; i < world->link_count; i++) {
        const ref_link *link = &world->links[i];
        fprintf(file, "%s\n {\"id\": \"%s\", \"from\": {", separator(i), link->id);
        write_area(file, &link->from);
        fputs("}, \"to\": {", file);
        write_spot(file, &link->to);
        fprintf(file, "}, \"twoWay\": %s", truth(link->two_way));
        write_optional(file, "requires", link->key);
        fputs("}", file);
    }
    fputs("]", file);
}

static void write_rules(FILE *file, const ref_world *world)
{
    write_settings(file, &world->rules);
    write_overrides(file, world);
    write_markers(file, world);
    write_links(file, world);
}

static void write_rows(FILE *file, const ref_rules *rules, const ref_map *map)
{
    const ref_tile *tile = map->tiles;
    fputs("\"rows\": [", file);
    for (int y = 0; y < map->height; y++) {
        fprintf(file, "%s\n  \"", separator(y));
        for (int x = 0; x < map->width; x++, tile++)
            fputc(tile->module == REF_ABSENT ? ' ' : rules->modules[tile->module].symbol, file);
        fputs("\"", file);
    }
    fputs("]", file);
}

static bool is_flat(const ref_map *map)
{
    for (int i = 0; i < map->width * map->height; i++)
        if (map->tiles[i].floor != 0)
            return false;
    return true;
}

static void write_floors(FILE *file, const ref_map *map)
{
    const ref_tile *tile = map->tiles;
    fputs(",\n \"floors\": [", file);
    for (int y = 0; y < map->height; y++) {
        fprintf(file, "%s\n  [", separator(y));
        for (int x = 0; x < map->width; x++, tile++)
            fprintf(file, "%s%d", separator(x), tile->floor);
        fputs("]", file);
    }
    fputs("]", file);
}

static void write_height(FILE *file, int32_t height, bool has_end)
{
    if (has_end)
        fprintf(file, "%d, ", height);
    else
        fputs("null, ", file);
}

/* From the last to the first, as a reader must not count on any order. */
static void write_spans(FILE *file, const ref_rules *rules, const ref_map *map)
{
    int written = 0;
    for (int i = map->width * map->height - 1; i >= 0; i--) {
        for (int k = map->tiles[i].span_count - 1; k >= 0; k--) {
            const ref_span *span = &map->tiles[i].spans[k];
            fprintf(file, "%s\n  [%d, %d, ", written++ ? "," : ",\n \"spans\": [", map->x0 + i % map->width,
                    map->y0 + i / map->width);
            write_height(file, span->bottom, span->bottom != REF_BOTTOMLESS);
            write_height(file, span->top, !span->endless);
            fprintf(file, "\"%s\"]", rules->modules[span->module].id);
        }
    }
    fputs(written ? "]" : "", file);
}

static void write_scenes(FILE *file, const ref_world *world)
{
    fputs(",\n\"scenes\": [", file);
    for (int i = 0; i < world->map_count; i++) {
        const ref_map *map = &world->maps[i];
        fprintf(file, "%s\n {\"id\": \"%s\", \"origin\": [%d, %d], ", separator(i), map->id, map->x0,
                map->y0);
        write_rows(file, &world->rules, map);
        if (!is_flat(map))
            write_floors(file, map);
        write_spans(file, &world->rules, map);
        fputs("}", file);
    }
    fputs("]", file);
}

/* Every kind of file starts with the modules and the legend. */
static FILE *begin_file(const ref_rules *rules, const char *path)
{
    FILE *file = fopen(path, "w");
    ck_assert_msg(file != NULL, "cannot write %s", path);
    fputs("{", file);
    write_modules(file, rules);
    fputs(",\n\"legend\": {", file);
    for (int i = 0; i < rules->module_count; i++)
        fprintf(file, "%s\"%c\": \"%s\"", separator(i), rules->modules[i].symbol, rules->modules[i].id);
    fputs("}", file);
    return file;
}

static void end_file(FILE *file)
{
    fputs("}\n", file);
    ck_assert_int_eq(fclose(file), 0);
}

void ref_write_kit(const ref_world *world, const char *path)
{
    FILE *file = begin_file(&world->rules, path);
    write_rules(file, world);
    write_scenes(file, world);
    end_file(file);
}

void ref_write_scenes(const ref_world *world, const char *path)
{
    FILE *file = begin_file(&world->rules, path);
    write_scenes(file, world);
    end_file(file);
}

void ref_write_rules(const ref_world *world, const char *path)
{
    FILE *file = begin_file(&world->rules, path);
    write_rules(file, world);
    end_file(file);
}
