#include "stream/gate/cover.h"

#include "partition/text/words.h"
#include "stream/paths.h"

#include <string.h>
#include <time.h>

static const char *scope_in_words(const ws_waiver_rule *rule, ws_arena *arena)
{
    ws_box box = rule->box;
    const char *words =
        rule->has_kind ? ws__arena_format(arena, "%s findings", ws_kind_name(rule->kind)) : "all findings";
    if (words && rule->marker)
        words = ws__arena_format(arena, "%s of \"%s\"", words, rule->marker);
    if (words && rule->has_box)
        words = ws__arena_format(arena, "%s within %d,%d,%d,%d", words, box.x0, box.y0, box.x1, box.y1);
    if (words && rule->map)
        words = ws__arena_format(arena, "%s on \"%s\"", words, rule->map);
    return words;
}

typedef struct loader {
    const ws_snapshot *snapshot;
    const char *today;
    ws_arena *arena;
    ws_waiver_set *waivers;
} loader;

static ws_status load_file(const loader *load, const char *json, const char *path,
                           const ws_stored_source *source, ws_error *error)
{
    ws_waiver_rules rules;
    WS_TRY(ws__waivers_of(json, load->arena, &rules, error));
    const char *file =
        rules.count && path ? ws__path_from_here(load->snapshot->world->folder, path, load->arena) : "";
    for (size_t i = 0; i < rules.count; i++) {
        const ws_waiver_rule *rule = &rules.items[i];
        ws_held_waiver *held = WS_NEW(load->arena, ws_held_waiver, 1);
        if (!held || !WS_PUSH(load->arena, load->waivers, held))
            break;
        *held = (ws_held_waiver){{.file = file,
                                  .line = rule->line,
                                  .scope = scope_in_words(rule, load->arena),
                                  .reason = rule->reason,
                                  .expires = rule->expires,
                                  .expired = rule->expires && strcmp(rule->expires, load->today) < 0},
                                 *rule,
                                 source};
    }
    return load->arena->failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
}

ws_status ws__load_waivers(ws_snapshot *snapshot, const char *today, ws_arena *arena, ws_waiver_set *waivers,
                           ws_error *error)
{
    /* The clock, and not SOURCE_DATE_EPOCH: waivers must expire in a project that nobody commits to. */
    char by_clock[32] = "";
    time_t now = time(NULL);
    struct tm day;
    if (gmtime_r(&now, &day))
        strftime(by_clock, sizeof by_clock, "%Y-%m-%d", &day);
    if (today && !ws__is_date(today))
        return WS_FAIL(error, WS_BAD_INPUT, "%s is no day; write it as 2030-01-31", WS_QUOTE(today));
    loader load = {snapshot, today ? today : by_clock, arena, waivers};
    const ws_setup *setup = &snapshot->setup;
    const char *rules_path = ws__store_rules_path(snapshot->world->store, arena);
    WS_TRY(load_file(&load, setup->settings.rules_json, rules_path, NULL, error));
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_stored_source *source = setup->maps[i].stored->source;
        if ((i == 0 || source != setup->maps[i - 1].stored->source) &&
            !(rules_path && !strcmp(rules_path, source->path)))
            WS_TRY(load_file(&load, source->defaults_json, source->path, source, error));
    }
    return WS_OK;
}

ws_waiver_set ws__waivers_on_map(const ws_waiver_set *waivers, const ws_setup *setup, const char *map,
                                 ws_arena *arena)
{
    const ws_map_setup *known = ws__setup_map(setup, map);
    ws_waiver_set kept = {0};
    for (size_t i = 0; i < waivers->count; i++) {
        ws_held_waiver *waiver = waivers->items[i];
        const char *pattern = waiver->rule.map;
        if ((!waiver->source || !known || waiver->source == known->stored->source) &&
            (!pattern || !strcmp(pattern, map) || ws__glob_matches(pattern, map)))
            (void)WS_PUSH(arena, &kept, waiver);
    }
    return kept;
}

ws_waiver_set ws__waivers_in_node(const ws_waiver_set *waivers, ws_box node, ws_arena *arena)
{
    ws_waiver_set kept = {0};
    for (size_t i = 0; i < waivers->count; i++) {
        const ws_waiver_rule *rule = &waivers->items[i]->rule;
        if (!rule->marker && (!rule->has_box || ws__boxes_meet(rule->box, node)))
            (void)WS_PUSH(arena, &kept, waivers->items[i]);
    }
    return kept;
}

static bool covers(const ws_waiver_rule *rule, const ws_flaw *flaw, const char *name)
{
    ws_box bounds = flaw->bounds;
    return (!rule->has_kind || rule->kind == flaw->kind) &&
           (!rule->has_box || (ws__box_holds(rule->box, bounds.x0, bounds.y0) &&
                               ws__box_holds(rule->box, bounds.x1, bounds.y1))) &&
           (!rule->marker || (name && !strcmp(rule->marker, name)));
}

const char *ws__waiver_reason(const ws_waiver_set *waivers, const ws_flaw *flaw, const char *name,
                              bool counts)
{
    const char *reason = NULL;
    for (size_t i = 0; i < waivers->count && (counts || !reason); i++) {
        ws_held_waiver *waiver = waivers->items[i];
        if (!covers(&waiver->rule, flaw, name))
            continue;
        waiver->shown.findings += counts;
        if (!reason && !waiver->shown.expired)
            reason = waiver->rule.reason;
    }
    return reason;
}
