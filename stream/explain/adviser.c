#include "stream/explain/adviser.h"

#include "stream/explain/advice_words.h"
#include "stream/place_pack.h"

#include <string.h>

enum {
    MOST_HELD = 3,
    MOST_TRIGGER_SIDE = 256 /* of a larger trigger, only this corner is looked at */
};

/* The ground that is being advised on. */
typedef struct subject {
    ws_adviser *adviser;
    ws_snapshot_entry *map;
    const ws_survey *survey; /* NULL: all the walkable tiles of the map */
    ws_counsel *counsel;
    const ws_held **held;
    ws_box bounds;
} subject;

static ws_snapshot *snapshot_of(const subject *s)
{
    return s->adviser->atlas.snapshot;
}

static const ws_places *places_of(const subject *s)
{
    ws_adviser *adviser = s->adviser;
    ws_snapshot *snapshot = snapshot_of(s);
    if (!adviser->has_places && !ws__unpack_places(snapshot->world->store, snapshot->setup.map_count,
                                                   &adviser->places_arena, &adviser->places, NULL))
        ws__worker_fail(&snapshot->worker, s->map->setup, s->map->result.root, &adviser->places_arena);
    adviser->has_places = true;
    return &adviser->places;
}

/* NULL if the world lacks it. */
static ws_snapshot_entry *map_of(const subject *s, const ws_spot *spot)
{
    const ws_setup *setup = &snapshot_of(s)->setup;
    const ws_map_setup *map = ws__setup_map(setup, spot->map);
    return map ? &snapshot_of(s)->maps[map - setup->maps] : NULL;
}

static ws_box trigger_box(const ws_spot *spot, int32_t width, int32_t height)
{
    return ws__spot_box(spot, WS_MIN(width, MOST_TRIGGER_SIDE), WS_MIN(height, MOST_TRIGGER_SIDE));
}

/* The surface that a spot means at (x, y). */
static ws_site site_of_spot(const subject *s, ws_snapshot_entry *map, const ws_spot *spot, int32_t x,
                            int32_t y)
{
    return ws__atlas_pick(&s->adviser->atlas, map, (ws_point){x, y, ws__spot_point(spot).z});
}

/* A trigger without a z also means the surfaces under the highest. No module past the lowest. */
static ws_site next_meant(const subject *s, ws_snapshot_entry *map, bool is_tall, ws_point tile,
                          const ws_site *site)
{
    return is_tall && site->storey ? ws__atlas_site(&s->adviser->atlas, map, tile.x, tile.y, site->storey - 1)
                                   : (ws_site){0};
}

static bool holds(const subject *s, const ws_spot *spot, int32_t width, int32_t height, bool is_trigger)
{
    if (!ws__boxes_meet(s->bounds, (ws_box){spot->at.x, spot->at.y, width > 1 ? INT32_MAX : spot->at.x,
                                            height > 1 ? INT32_MAX : spot->at.y}) ||
        strcmp(spot->map, s->map->result.figures.id) != 0)
        return false;
    ws_box box = ws__box_overlap(trigger_box(spot, width, height), s->bounds);
    for (int64_t y = box.y0; y <= box.y1; y++) {
        for (int64_t x = box.x0; x <= box.x1; x++) {
            ws_point tile = {(int32_t)x, (int32_t)y, 0};
            for (ws_site site = site_of_spot(s, s->map, spot, tile.x, tile.y); site.module;
                 site = next_meant(s, s->map, is_trigger && !spot->has_z, tile, &site))
                if (site.traits.walkable &&
                    (!s->survey || ws__survey_holds(s->survey, tile.x, tile.y, site.storey)))
                    return true;
        }
    }
    return false;
}

static void add_held(const subject *s, const char *kind, const char *name)
{
    s->counsel->advice.held_count++;
    size_t index = 0; /* namesakes are counted, but named once */
    for (; s->held && s->held[index]; index++)
        if (strcmp(s->held[index]->name, name) == 0 && strcmp(s->held[index]->kind, kind) == 0)
            return;
    if (index < MOST_HELD && s->held)
        s->held[index] = ws__arena_copy(&s->adviser->arena, &(ws_held){kind, name}, sizeof(ws_held));
}

static int promise_of(const ws_passage *passage)
{
    return !!passage->link + passage->starts_walkable + passage->starts_reachable +
           (passage->starts_reachable && !passage->starts_trapped);
}

static void consider_start(const subject *s, ws_passage passage, ws_point tile, const ws_site *site)
{
    passage.starts_walkable = site->traits.walkable;
    passage.starts_reachable = site->reachable;
    passage.starts_trapped = site->trapped;
    passage.start = (ws_point){tile.x, tile.y, site->floor};
    if (promise_of(&passage) > promise_of(&s->counsel->passage))
        s->counsel->passage = passage;
}

static void consider_passage(const subject *s, ws_passage passage, int32_t width, int32_t height)
{
    ws_snapshot_entry *map = map_of(s, passage.from);
    ws_box box = trigger_box(passage.from, width, height);
    bool is_tall = passage.from == &passage.link->from && !passage.from->has_z;
    for (int64_t y = box.y0; map && y <= box.y1; y++) {
        for (int64_t x = box.x0; x <= box.x1; x++) {
            ws_point tile = {(int32_t)x, (int32_t)y, 0};
            ws_site site = site_of_spot(s, map, passage.from, tile.x, tile.y);
            do {
                consider_start(s, passage, tile, &site);
                site = next_meant(s, map, is_tall, tile, &site);
            } while (site.module);
        }
    }
}

static void look_at_link(const subject *s, const ws_link *link)
{
    bool has_trigger = holds(s, &link->from, link->width, link->height, true),
         has_landing = holds(s, &link->to, 1, 1, false);
    if (has_trigger || has_landing)
        add_held(s, "link", link->id);
    if (!s->survey && !s->counsel->broken && !has_landing && !has_trigger &&
        strcmp(link->to.map, s->map->result.figures.id) == 0)
        s->counsel->broken = link;
    if (has_landing && !has_trigger)
        consider_passage(s, (ws_passage){link, &link->from, .to = &link->to}, link->width, link->height);
    if (has_trigger && !has_landing && link->two_way)
        consider_passage(s, (ws_passage){link, &link->to, .to = &link->from}, 1, 1);
}

static void look_at_places(subject *s)
{
    const ws_places *places = places_of(s);
    s->counsel->advice.held = s->held = WS_NEW(&s->adviser->arena, const ws_held *, MOST_HELD + 1);
    s->bounds = s->survey ? WS_NO_BOX : s->map->result.figures.bounds;
    for (size_t i = 0; s->survey && i < s->survey->region.count; i++) {
        ws_survey_step tile = s->survey->region.items[i];
        s->bounds = ws__box_join(s->bounds, (ws_box){tile.x, tile.y, tile.x, tile.y});
    }
    s->adviser->work += places->markers.count + places->links.count;
    for (size_t i = 0; i < places->markers.count; i++)
        if (holds(s, &places->markers.items[i].spot, 1, 1, false))
            add_held(s, places->markers.items[i].kind, places->markers.items[i].id);
    for (size_t i = 0; i < places->links.count; i++)
        look_at_link(s, &places->links.items[i]);
}

/* A marker that is not reached is a stored finding. */
static bool is_reached(const subject *s, const ws_marker *marker)
{
    return ws__store_marker_has_finding(snapshot_of(s)->world->store, marker) ==
           ws__marker_is(marker, "keepOut");
}

/* Notes the key as the one that is missing, unless it can be had. */
static bool note_missing(const subject *s, const char *key, ws_missing_key *missing)
{
    const ws_places *places = places_of(s);
    const ws_marker *giver = NULL;
    for (size_t i = 0; key && i < places->markers.count; i++) {
        const ws_marker *marker = &places->markers.items[i];
        if (!marker->grants || strcmp(marker->grants, key) != 0)
            continue;
        if (is_reached(s, marker))
            return false;
        giver = giver ? giver : marker;
    }
    if (key)
        *missing = (ws_missing_key){.key = key, .giver = giver};
    return key != NULL;
}

static const char *name_of(const subject *s, ws_name name)
{
    return name ? ws__store_name_text(snapshot_of(s)->world->store, name, &s->adviser->arena) : NULL;
}

/* A link whose start can be reached is shut by a key: its own, or that of the ground that it lands on. */
static ws_missing_key find_missing_key(const subject *s, ws_way_in *way)
{
    const ws_passage *passage = &s->counsel->passage;
    ws_missing_key missing = {0};
    if (passage->starts_reachable) {
        ws_name lock = site_of_spot(s, s->map, passage->to, passage->to->at.x, passage->to->at.y).traits.key;
        if (note_missing(s, passage->link->key, &missing) || note_missing(s, name_of(s, lock), &missing)) {
            missing.link = passage->link;
            *way = (ws_way_in){0};
        }
    }
    if (!missing.key && note_missing(s, name_of(s, way->lock), &missing))
        missing.lock_at = way->lock_at;
    return missing;
}

static void advise_pocket(subject *s, uint64_t tiles, ws_way_in way)
{
    ws_advice *advice = &s->counsel->advice;
    look_at_places(s);
    ws_missing_key missing = find_missing_key(s, &way);
    advice->missing_key = missing.key;
    advice->tiles_to_open = way.tiles_to_open;
    advice->open_at = way.first;
    advice->barrier = way.barrier;
    s->counsel->cut_short = way.cut_short;
    s->counsel->message = ws__words_for_pocket(&s->map->result.figures, tiles, !s->survey, s->counsel,
                                               &missing, &s->adviser->arena);
}

static void advise_trap(subject *s, ws_survey *survey)
{
    ws_advice *advice = &s->counsel->advice;
    uint64_t tiles = survey->region.count;
    ws_whole_trap whole = ws__survey_trap(survey);
    look_at_places(s);
    const ws_passage *passage = &s->counsel->passage;
    bool by_link = !whole.has_entry && passage->starts_reachable;
    advice->has_entry = whole.has_entry || by_link;
    advice->entry = whole.entry;
    if (by_link) {
        ws_point at = passage->to->at;
        advice->entry = (ws_point){at.x, at.y, site_of_spot(s, s->map, passage->to, at.x, at.y).floor};
    }
    advice->whole_at = whole.anchor;
    advice->whole_bounds = whole.bounds;
    advice->whole_tiles = whole.tiles;
    advice->whole_message = ws__words_for_trap(&s->map->result.figures, whole.tiles, advice,
                                               by_link ? passage : NULL, &s->adviser->arena);
    s->counsel->message = ws__words_for_trap(&s->map->result.figures, tiles, advice, by_link ? passage : NULL,
                                             &s->adviser->arena);
}

static ws_site site_for_survey(void *context, int32_t x, int32_t y, uint32_t storey)
{
    const subject *s = context;
    return ws__atlas_site(&s->adviser->atlas, s->map, x, y, storey);
}

static subject begin(ws_adviser *adviser, ws_snapshot_entry *map, ws_counsel *counsel)
{
    ws__arena_reset(&adviser->arena);
    *counsel = (ws_counsel){0};
    return (subject){adviser, map, .counsel = counsel};
}

static bool end(const subject *s, bool ran_out_of_memory)
{
    if (ran_out_of_memory || s->adviser->arena.failed)
        ws__store_out_of_memory(snapshot_of(s)->world->store);
    return s->counsel->message && ws__worker_is_sound(&snapshot_of(s)->worker);
}

bool ws__advise_region(ws_adviser *adviser, ws_snapshot_entry *map, ws_point at, uint64_t most_tiles,
                       ws_counsel *counsel)
{
    subject s = begin(adviser, map, counsel);
    ws_site site = ws__atlas_pick(&adviser->atlas, map, at); /* which also loads the map's rules */
    ws_survey survey = {&map->setup->model.rules.agent, &s, site_for_survey, .most_tiles = most_tiles};
    s.survey = &survey;
    if (site.traits.walkable && ws__survey_region(&survey, at.x, at.y, site.storey)) {
        if (site.trapped)
            advise_trap(&s, &survey);
        else
            advise_pocket(&s, survey.region.count,
                          map->result.figures.reachable_tiles ? ws__survey_way_in(&survey) : (ws_way_in){0});
    }
    adviser->work += survey.tiles_seen;
    bool ran_out_of_memory = survey.arena.failed;
    ws__survey_free(&survey);
    return end(&s, ran_out_of_memory);
}

const char *ws__glance_at_pocket(ws_adviser *adviser, ws_snapshot_entry *map, const ws_finding *pocket,
                                 uint64_t most_tiles)
{
    ws_counsel counsel;
    subject s = begin(adviser, map, &counsel);
    ws_site site = ws__atlas_pick(&adviser->atlas, map, pocket->at);
    ws_survey survey = {&map->setup->model.rules.agent, &s, site_for_survey, .most_tiles = most_tiles};
    if (site.traits.walkable)
        ws__survey_region(&survey, pocket->at.x, pocket->at.y, site.storey);
    survey.most_tiles += most_tiles; /* to look round it */
    ws_barrier barrier = survey.is_whole ? ws__survey_way_in(&survey).barrier : ws__survey_barrier(&survey);
    counsel.message =
        ws__arena_format(&adviser->arena, "%s%s", pocket->message,
                         ws__words_for_barrier(&map->result.figures, &barrier, &adviser->arena));
    bool ran_out_of_memory = survey.arena.failed;
    ws__survey_free(&survey);
    return end(&s, ran_out_of_memory) ? counsel.message : pocket->message;
}

bool ws__advise_lost_map(ws_adviser *adviser, ws_snapshot_entry *map, ws_counsel *counsel)
{
    subject s = begin(adviser, map, counsel);
    advise_pocket(&s, map->result.figures.walkable_tiles, (ws_way_in){0});
    return end(&s, false);
}

void ws__adviser_free(ws_adviser *adviser)
{
    ws__atlas_free(&adviser->atlas);
    ws__arena_free(&adviser->places_arena);
    ws__arena_free(&adviser->arena);
}
