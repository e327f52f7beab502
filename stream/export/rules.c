/* A map's resolved rules, as the members of a kit file. */
#include "partition/text/names.h"
#include "stream/export/export.h"

#include <stdio.h>

static void put_sides(ws_json_out *out, const char *key, uint8_t sides)
{
    ws__out_open(out, key, '[');
    for (size_t i = 0; ws__side_names[i]; i++)
        if (sides >> i & 1)
            ws__out_text(out, NULL, ws__side_names[i]);
    ws__out_close(out, ']');
}

static void put_module(ws_json_out *out, const ws_module *module)
{
    ws__out_line(out);
    ws__out_open(out, NULL, '{');
    ws__out_text(out, "id", module->id);
    ws__out_bool(out, "walkable", module->traits.walkable);
    ws__out_integer(out, "blockHeight", module->traits.block_height);
    ws__out_integers(out, "color", (int32_t[]){module->color[0], module->color[1], module->color[2]}, 3);
    ws__out_text(out, "requires", module->key);
    if (module->heft.cost)
        ws__out_integer(out, "cost", (int64_t)module->heft.cost);
    if (module->heft.memory)
        ws__out_integer(out, "memory", (int64_t)module->heft.memory);
    if (module->traits.door)
        ws__out_bool(out, "door", true);
    if (module->traits.sky)
        ws__out_bool(out, "sky", true);
    if (module->traits.fenced) {
        put_sides(out, "enterFrom", module->traits.enter_from);
        put_sides(out, "exitTo", module->traits.exit_to);
    }
    ws__out_close(out, '}');
}

static void put_modules(ws_json_out *out, const ws_export_legend *legend)
{
    ws__out_line(out);
    ws__out_open(out, "modules", '[');
    for (size_t i = 0; i < legend->modules.count; i++)
        put_module(out, &legend->modules.items[i].module);
    ws__out_line(out);
    ws__out_close(out, ']');
    ws__out_line(out);
    ws__out_open(out, "legend", '{');
    for (size_t i = 0; i < legend->modules.count; i++)
        if (legend->modules.items[i].symbol_size)
            ws__out_text(out, legend->modules.items[i].symbol, legend->modules.items[i].module.id);
    ws__out_close(out, '}');
}

static void put_thresholds(ws_json_out *out, const ws_rules *rules)
{
    ws__out_line(out);
    ws__out_integer(out, "maxOcclusionCap", rules->max_occlusion_cap);
    ws__out_integer(out, "minReusePermille", rules->min_reuse_permille);
    ws__out_integer(out, "reuseWindow", rules->reuse_window);
    ws__out_integer(out, "minPocketTiles", (int64_t)rules->min_pocket_tiles);
    if (rules->min_cavity_volume)
        ws__out_integer(out, "minCavityVolume", (int64_t)rules->min_cavity_volume);
    ws__out_line(out);
    ws__out_integer(out, "tileW", rules->tile_w);
    ws__out_integer(out, "tileH", rules->tile_h);
}

static void put_camera(ws_json_out *out, const ws_camera *camera)
{
    ws__out_line(out);
    ws__out_open(out, "camera", '{');
    ws__out_text(out, "rule", ws__camera_rule_name(camera->rule));
    ws__out_integers(out, "toward", (int32_t[]){camera->dx, camera->dy}, 2);
    ws__out_integer(out, "rise", camera->rise);
    ws__out_integer(out, "range", camera->range);
    ws__out_close(out, '}');
}

static void put_agent(ws_json_out *out, const ws_agent *agent)
{
    ws__out_line(out);
    ws__out_open(out, "agent", '{');
    ws__out_integer(out, "neighbours", agent->neighbours);
    ws__out_integer(out, "stepUp", agent->step_up);
    ws__out_integer(out, "maxDrop", agent->max_drop);
    ws__out_integer(out, "height", agent->height);
    ws__out_close(out, '}');
}

static void put_bands(ws_json_out *out, const ws_view_settings *view)
{
    ws__out_open(out, "bands", '[');
    for (uint32_t i = 0; i < view->band_count; i++) {
        ws__out_open(out, NULL, '{');
        ws__out_integer(out, "from", view->bands[i].from);
        ws__out_integer(out, "percent", view->bands[i].percent);
        ws__out_close(out, '}');
    }
    ws__out_close(out, ']');
}

/* Given in 256ths, which eight decimals hold exactly. A kit file has no transform to take it from. */
static void put_tile_width(ws_json_out *out, uint32_t width)
{
    char number[24];
    snprintf(number, sizeof number, "%u.%08u", width / 256, width % 256 * 390625);
    ws__out_json(out, "unitsPerTile", width < 3 ? "0.01" : number); /* the least that rules can say */
}

static void put_view(ws_json_out *out, const ws_view_settings *view)
{
    if (!ws__has_view_budget(view))
        return;
    ws__out_line(out);
    ws__out_open(out, "view", '{');
    ws__out_integer(out, "planes", (int64_t)view->max_planes);
    ws__out_integer(out, "cost", (int64_t)view->max_cost);
    ws__out_integer(out, "stride", view->stride);
    ws__out_integer(out, "range", view->range);
    ws__out_integer(out, "fov", view->fov);
    ws__out_integer(out, "verticalFov", view->vertical_fov);
    if (view->rays)
        ws__out_integer(out, "rays", view->rays);
    put_tile_width(out, view->tile_width);
    ws__out_integer(out, "eyeHeight", view->eye_height);
    ws__out_text(out, "doors", view->closes_doors ? "closed" : "open");
    put_bands(out, view);
    ws__out_close(out, '}');
}

static void put_streaming(ws_json_out *out, const ws_streaming_settings *streaming)
{
    if (!streaming->max_memory)
        return;
    ws__out_line(out);
    ws__out_open(out, "streaming", '{');
    ws__out_integer(out, "memory", (int64_t)streaming->max_memory);
    ws__out_integer(out, "range", streaming->range);
    ws__out_integer(out, "fewTiles", streaming->few_tiles);
    ws__out_close(out, '}');
}

static void put_severities(ws_json_out *out, ws_severities severities)
{
    if (!severities.warnings && !severities.off)
        return;
    ws__out_line(out);
    ws__out_open(out, "severity", '{');
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        ws__out_text(out, ws_kind_name(kind),
                     ws__is_off(severities, kind) ? "off"
                                                  : ws_severity_name(ws__severity_of(severities, kind)));
    ws__out_close(out, '}');
}

/* Each names the map, so that it reaches no further if the export is used as rules. */
static void put_waivers(ws_json_out *out, const ws_export_part *part)
{
    if (!part->waivers.count)
        return;
    ws__out_line(out);
    ws__out_open(out, "waivers", '[');
    for (size_t i = 0; i < part->waivers.count; i++) {
        const ws_waiver_rule *rule = &part->waivers.items[i]->rule;
        ws_box box = rule->box;
        ws__out_line(out);
        ws__out_open(out, NULL, '{');
        ws__out_text(out, "kind", rule->has_kind ? ws_kind_name(rule->kind) : NULL);
        ws__out_text(out, "map", part->map);
        if (rule->has_box)
            ws__out_integers(out, "box", (int32_t[]){box.x0, box.y0, box.x1, box.y1}, 4);
        ws__out_text(out, "marker", rule->marker);
        ws__out_text(out, "reason", rule->reason);
        ws__out_text(out, "expires", rule->expires);
        ws__out_close(out, '}');
    }
    ws__out_line(out);
    ws__out_close(out, ']');
}

static void put_optional_markers(ws_json_out *out, const ws_globs *kinds)
{
    if (!kinds->count)
        return;
    ws__out_line(out);
    ws__out_open(out, "optionalMarkers", '[');
    for (size_t i = 0; i < kinds->count; i++)
        ws__out_text(out, NULL, kinds->items[i]);
    ws__out_close(out, ']');
}

/* A grid that the scene does not match would make the file an error. */
static void put_grid(ws_json_out *out, const ws_rules *rules, ws_box area)
{
    if (rules->grid_w != (int64_t)area.x1 - area.x0 + 1 || rules->grid_h != (int64_t)area.y1 - area.y0 + 1)
        return;
    ws__out_line(out);
    ws__out_open(out, "grid", '{');
    ws__out_integer(out, "w", rules->grid_w);
    ws__out_integer(out, "h", rules->grid_h);
    ws__out_close(out, '}');
}

void ws__export_rules(ws_json_out *out, const ws_export_legend *legend, const ws_export_part *part)
{
    const ws_rules *rules = &legend->model->rules;
    ws__out_line(out);
    ws__out_json(out, "project", rules->project_json);
    ws__out_json(out, "specVersion", rules->spec_version_json);
    put_modules(out, legend);
    put_thresholds(out, rules);
    put_camera(out, &rules->camera);
    put_agent(out, &rules->agent);
    put_view(out, &rules->view);
    put_streaming(out, &rules->streaming);
    put_severities(out, rules->severities);
    put_waivers(out, part);
    put_optional_markers(out, &rules->optional_markers);
    put_grid(out, rules, part->area);
}
