/*
 * Plays a map through. A trip starts in one room, crosses whatever zones are not firm, and ends in other
 * rooms. Once no room is due, the sites that were touched act, and the rooms that watch a changed mover are
 * due again. A way needs the last event that it depends on, which has happened by then: so the audit gets
 * just as far.
 */
#include "partition/import/doom/map.h"

enum {
    PICKUP_BELOW = 8, /* how far under the feet a thing is still taken */
    LEAST_BRINK = 16, /* the drop from which a jump is tried */
    NEXT_DOOR = 8,    /* tiles */
    LONGEST_JUMP = 64 /* tiles */
};

typedef struct traveller {
    uint32_t tile;
    int32_t z;       /* the highest that the player can be there */
    ws_doom_way way; /* so far */
} traveller;

typedef struct zone_mark {
    uint32_t trip;
    int32_t z;
    uint32_t event;
} zone_mark;

/* A site that a trip has touched between rooms, thanks to an event. */
typedef struct lodger {
    uint32_t site, tile, event;
} lodger;

typedef struct tour {
    ws_doom_map *map;
    const ws_agent *agent;
    ws_doom_phase phase;
    ws_doom_numbers due;
    ws_table own_movers; /* pairs of a room and a sector that a player can move from within it */

    uint32_t trip, room;
    zone_mark *marks;
    WS_LIST(traveller) travellers;
    WS_LIST(lodger) lodgers;
} tour;

static const ws_doom_zone *zone_of(const tour *t, uint32_t tile)
{
    return &t->map->zones.items[t->map->zone_at[tile]];
}

static void make_due(tour *t, uint32_t number)
{
    ws_doom_room *room = &t->map->rooms.items[number];
    if (!room->due)
        room->due = WS_PUSH(&t->map->arena, &t->due, number);
}

static void enter_room(tour *t, uint32_t number, int32_t z)
{
    ws_doom_room *room = &t->map->rooms.items[number];
    room->phase = room->phase ? room->phase : t->phase;
    if (z > room->z) {
        room->z = z;
        make_due(t, number);
    }
}

/* How high a player can get who steps into a stance from height z. */
static int32_t highest_stand(const tour *t, const ws_doom_stance *stance, ws_doom_gap gap, int32_t z)
{
    int32_t best = gap.floor;
    for (uint32_t i = 0; i < stance->mover_count; i++) {
        const ws_doom_mover *mover = &t->map->movers[stance->movers[i]];
        best = WS_MAX(best, mover->rise);
        for (size_t k = 0; k < mover->stops.count; k++)
            if (mover->stops.items[k] - z <= t->agent->step_up)
                best = WS_MAX(best, mover->stops.items[k]);
        t->map->effort += mover->stops.count;
    }
    return WS_MIN(best, gap.ceiling - t->agent->height);
}

static void depend_on(const tour *t, const ws_doom_stance *stance, ws_doom_way *way)
{
    for (uint32_t i = 0; i < stance->mover_count; i++) {
        uint32_t sector = stance->movers[i], cause = t->map->movers[sector].cause;
        if (way->means < WS_DOOM_BY_MOVER) {
            way->means = WS_DOOM_BY_MOVER;
            way->number = sector;
        }
        if (cause > way->event && !ws__table_get(&t->own_movers, ws__doom_pair(t->room, sector)))
            way->event = cause;
    }
}

/* Moves a player, who can be at any height from `lowest` to who->z, onto a tile. False if there is no way. */
static bool move_onto(tour *t, traveller *who, int32_t lowest, uint32_t tile)
{
    const ws_doom_stance *from = zone_of(t, who->tile)->stance, *to = zone_of(t, tile)->stance;
    ws_doom_gap gap = ws__doom_widest(t->map, to);
    int32_t z = WS_MIN(who->z, gap.ceiling - t->agent->height);
    t->map->rooms.items[t->room].watched |= to->mover_bits;
    if (z < lowest || gap.ceiling - gap.floor < t->agent->height || gap.floor - z > t->agent->step_up)
        return false;
    int32_t stand = highest_stand(t, to, gap, z);
    if (lowest - stand > t->agent->max_drop)
        return false;
    if (stand != to->first_floor || to->first_floor - z > t->agent->step_up ||
        to->first_ceiling - WS_MAX(who->z, stand) < t->agent->height) {
        depend_on(t, from, &who->way);
        depend_on(t, to, &who->way);
    }
    who->tile = tile;
    who->z = stand;
    return true;
}

static bool is_had_in_play(const ws_doom_map *map, uint32_t event)
{
    uint32_t key = ws__doom_key_number(map, event);
    return key < WS_DOOM_CARDS ? map->cards[key] == WS_DOOM_IN_PLAY
                               : map->sites.items[key - WS_DOOM_CARDS].granted;
}

/* Whether the trip is from a room that players get to, but with powers that they lack. */
static bool is_make_believe(const tour *t)
{
    return t->phase != WS_DOOM_IN_PLAY && t->map->rooms.items[t->room].phase == WS_DOOM_IN_PLAY;
}

static void add_way(tour *t, uint32_t room, ws_doom_way way)
{
    ws_doom_map *map = t->map;
    if (is_make_believe(t) && is_had_in_play(map, way.event))
        return;
    uint64_t *place = ws__doom_entry(map, &map->way_numbers, ws__doom_pair(t->room, room));
    if (place && !*place && ws__doom_spend(map, 500) && WS_PUSH(&map->arena, &map->ways, way))
        *place = map->ways.count;
    if (!place || !*place)
        return;
    ws_doom_way *known = &map->ways.items[*place - 1];
    if (way.event < known->event || (way.event == known->event && way.means < known->means))
        *known = way;
}

/* A room just beyond such a site, behind the same event, is a truer anchor than the one that the trip left.
 */
static void house_lodgers(tour *t, const traveller *who)
{
    int32_t width = (int32_t)t->map->width, tile = (int32_t)who->tile;
    for (lodger *next = t->lodgers.items; next && next < t->lodgers.items + t->lodgers.count; next++) {
        int32_t dx = (int32_t)next->tile % width - tile % width,
                dy = (int32_t)next->tile / width - tile / width;
        if (ws__doom_spend(t->map, 1) && next->event == who->way.event &&
            WS_MAX(abs(dx), abs(dy)) <= NEXT_DOOR)
            t->map->sites.items[next->site].anchor = who->tile;
    }
}

static void arrive(tour *t, traveller who)
{
    uint32_t room = zone_of(t, who.tile)->room;
    zone_mark *mark = &t->marks[t->map->zone_at[who.tile]];
    if (room) {
        who.way.to = who.tile;
        if (room != t->room)
            add_way(t, room, who.way);
        enter_room(t, room, who.z);
        if (room != t->room && t->map->rooms.items[room].phase == t->phase)
            house_lodgers(t, &who);
    } else if (mark->trip != t->trip || who.z > mark->z ||
               (who.z == mark->z && who.way.event < mark->event)) {
        *mark = (zone_mark){t->trip, who.z, who.way.event};
        if (ws__doom_spend(t->map, 100))
            (void)WS_PUSH(&t->map->arena, &t->travellers, who);
    }
}

static void teleport(tour *t, traveller who, uint32_t line)
{
    ws_doom_map *map = t->map;
    who.tile = ws__doom_footing_near(map, map->level.things.items[map->landings[line] - 1].at);
    who.z = WS_DOOM_FAR;
    who.way.means = WS_DOOM_BY_TELEPORT;
    who.way.number = line;
    if (!who.tile)
        return;
    const ws_doom_stance *stance = zone_of(t, who.tile)->stance;
    ws_doom_gap gap = ws__doom_widest(map, stance);
    map->rooms.items[t->room].watched |= stance->mover_bits;
    if (gap.ceiling - gap.floor < t->agent->height)
        return;
    who.z = highest_stand(t, stance, gap, WS_DOOM_FAR);
    if (who.z != stance->first_floor || stance->first_ceiling - who.z < t->agent->height)
        depend_on(t, stance, &who.way);
    arrive(t, who);
}

/* Takes the teleporters that a move has crossed from the front. False if one never lets a player past. */
static bool pass_portals(tour *t, const ws_doom_stance *from, traveller who)
{
    const ws_doom_stance *to = zone_of(t, who.tile)->stance;
    bool passes = true;
    for (uint32_t i = 0; i < from->portal_count; i++) {
        for (uint32_t k = 0; from->portals[i] % 2 == 0 && k < to->portal_count; k++) {
            uint32_t line = from->portals[i] / 2;
            if (to->portals[k] == from->portals[i] + 1 && ws__doom_spend(t->map, 100)) {
                teleport(t, who, line);
                passes &= !ws__doom_action(t->map->level.lines.items[line].type).repeats;
            }
        }
    }
    return passes;
}

/* Runs off a brink, drifting sideways by `slope` halves of a tile for each tile. Gravity is 1 unit a tic². */
static void jump(tour *t, traveller who, ws_doom_crossing brink, int32_t slope)
{
    const ws_doom_map *map = t->map;
    int32_t speed = map->rules.doom.run_speed, top = who.z;
    uint32_t tile = brink.tile, aside = (brink.direction + (slope < 0 ? 3 : 1)) % 4;
    who.tile = tile;
    who.way.means = WS_MAX(who.way.means, WS_DOOM_BY_JUMP);
    for (int32_t step = 1; step <= LONGEST_JUMP && ws__doom_spend(t->map, 2); step++) {
        const ws_doom_zone *from = zone_of(t, tile);
        tile = ws__doom_next(map, tile, brink.direction);
        if (map->zone_at[tile] && step * abs(slope) / 2 != (step - 1) * abs(slope) / 2)
            tile = ws__doom_next(map, tile, aside);
        if (!map->zone_at[tile])
            return;
        int32_t squared = step * step * WS_DOOM_TILE * WS_DOOM_TILE * (4 + slope * slope) / 4;
        int32_t z = top - squared / (2 * speed * speed);
        if (zone_of(t, tile) != from) {
            who.z = z;
            if (!move_onto(t, &who, z, tile) || !pass_portals(t, from->stance, who))
                return;
            arrive(t, who);
        }
        if (ws__doom_widest(map, zone_of(t, tile)->stance).floor >= z)
            return;
    }
}

static void cross(tour *t, traveller who, const ws_doom_border *border)
{
    const ws_doom_zone *zone = zone_of(t, who.tile);
    const ws_doom_crossing *crossings = border->crossings.items,
                           *middle = crossings + border->crossings.count / 2;
    who.way.from = zone->room ? middle->tile : who.way.from;
    traveller walker = who;
    if (!move_onto(t, &walker, ws__doom_widest(t->map, zone->stance).floor,
                   ws__doom_next(t->map, middle->tile, middle->direction)) ||
        !pass_portals(t, zone->stance, walker))
        return;
    arrive(t, walker);
    if (!t->map->rules.doom.run_speed ||
        who.z - ws__doom_widest(t->map, zone_of(t, walker.tile)->stance).floor < LEAST_BRINK)
        return;
    for (size_t i = 0; i < border->crossings.count; i++)
        for (int32_t slope = -2; slope <= 2; slope++)
            jump(t, who, crossings[i], slope);
}

static bool can_touch(tour *t, const traveller *who, const ws_doom_touch *touch)
{
    const ws_doom_map *map = t->map;
    const ws_doom_site *site = &map->sites.items[touch->site];
    uint64_t *watched = &map->rooms.items[t->room].watched;
    for (uint32_t i = 0; i < touch->shutter_count; i++) {
        const uint16_t *sides = map->level.lines.items[touch->shutters[i]].sectors;
        const ws_doom_mover *front = &map->movers[sides[0]], *back = &map->movers[sides[1]];
        *watched |= ws__doom_mover_bit(sides[0]) | ws__doom_mover_bit(sides[1]);
        if (WS_MIN(front->ceiling, back->ceiling) <= WS_MAX(front->low, back->low))
            return false;
    }
    if (site->form != WS_DOOM_THING)
        return true;
    uint16_t sector = ws__doom_sector_of(t->map, map->level.things.items[site->number].at);
    const ws_doom_mover *under = &map->movers[sector];
    *watched |= under->moves ? ws__doom_mover_bit(sector) : 0;
    return under->low - who->z <= t->agent->height &&
           ws__doom_widest(map, zone_of(t, who->tile)->stance).floor - under->high <= PICKUP_BELOW;
}

/* A door or lift that is worked from the room itself needs no key on the ways out of it. */
static void note_own_movers(tour *t, const ws_doom_site *site)
{
    for (size_t i = 0; i < site->targets.count && ws__doom_spend(t->map, 10); i++) {
        uint64_t *known =
            ws__doom_entry(t->map, &t->own_movers, ws__doom_pair(t->room, site->targets.items[i].sector));
        if (known && (*known)++ == 0)
            make_due(t, t->room);
    }
}

static void touch_site(tour *t, const traveller *who, const ws_doom_touch *touch)
{
    ws_doom_map *map = t->map;
    ws_doom_site *site = &map->sites.items[touch->site];
    bool is_firm = zone_of(t, who->tile)->room;
    if (!site->phase) {
        site->phase = t->phase;
        map->sites.items[site->leader].granted |= t->phase == WS_DOOM_IN_PLAY;
    }
    if (site->species && !map->cards[site->species->card])
        map->cards[site->species->card] = t->phase;
    if (is_make_believe(t))
        return;
    if (!site->anchor && !is_firm && who->way.event)
        (void)WS_PUSH(&map->arena, &t->lodgers, (lodger){touch->site, touch->tile, who->way.event});
    /* The anchor stays in the first room, since a later one may lie behind what the site opens. */
    uint32_t distance = is_firm ? touch->distance : UINT32_MAX;
    if (!site->anchor || (map->room_at[site->anchor] == t->room && distance < site->distance)) {
        site->anchor = is_firm ? touch->tile : who->way.from;
        site->distance = distance;
    }
    if (!site->action.card && !who->way.event && !touch->shutter_count)
        note_own_movers(t, site);
}

static void take_trip(tour *t, uint32_t number)
{
    ws_doom_map *map = t->map;
    ws_doom_room *room = &map->rooms.items[number];
    room->due = false;
    t->room = number;
    t->trip++;
    t->travellers.count = t->lodgers.count = 0;
    for (size_t i = 0; i < room->zones.count; i++) {
        const ws_doom_zone *zone = &map->zones.items[room->zones.items[i]];
        traveller who = {zone->tile,
                         highest_stand(t, zone->stance, ws__doom_widest(map, zone->stance), room->z),
                         {.from = zone->tile}};
        room->watched |= zone->stance->mover_bits;
        if (who.z != zone->stance->first_floor)
            depend_on(t, zone->stance, &who.way);
        (void)WS_PUSH(&map->arena, &t->travellers, who);
    }
    for (size_t i = 0; i < t->travellers.count && ws__doom_spend(map, 1); i++) {
        traveller who = t->travellers.items[i];
        const ws_doom_zone *zone = zone_of(t, who.tile);
        for (size_t k = 0; k < zone->touches.count && ws__doom_spend(map, 10); k++)
            if (can_touch(t, &who, &zone->touches.items[k]))
                touch_site(t, &who, &zone->touches.items[k]);
        for (size_t k = 0; k < zone->borders.count && ws__doom_spend(map, 10); k++)
            cross(t, who, &zone->borders.items[k]);
    }
}

/* Returns the bits of the movers that changed. */
static uint64_t set_off_sites(tour *t)
{
    ws_doom_map *map = t->map;
    uint64_t changed = 0;
    for (uint32_t i = 0; i < map->sites.count && ws__doom_spend(map, 1); i++) {
        ws_doom_site *site = &map->sites.items[i];
        ws_doom_phase unlocked = map->cards[site->action.card];
        if (!site->targets.count || !site->phase || !unlocked || (site->event && !site->action.repeats))
            continue;
        if (!site->event && WS_PUSH(&map->arena, &map->events,
                                    (ws_doom_event){i, site->action.card && unlocked >= site->phase}))
            site->event = (uint32_t)map->events.count;
        changed |= ws__doom_act(map, site);
    }
    return changed;
}

static void go_on(tour *t)
{
    ws_doom_map *map = t->map;
    for (uint64_t changed = 1; changed && ws__doom_spend(map, 1);) {
        for (size_t i = 0; i < t->due.count && ws__doom_spend(map, 100); i++)
            take_trip(t, t->due.items[i]);
        t->due.count = 0;
        changed = set_off_sites(t);
        for (uint32_t i = 1; changed && i < map->rooms.count && ws__doom_spend(map, 1); i++)
            if (map->rooms.items[i].watched & changed)
                make_due(t, i);
    }
}

static void start_in(tour *t, uint32_t tile)
{
    const ws_doom_zone *zone = zone_of(t, tile);
    ws_doom_gap gap = ws__doom_widest(t->map, zone->stance);
    if (!t->map->rooms.items[zone->room].phase && gap.ceiling - gap.floor >= t->agent->height)
        enter_room(t, zone->room, zone->stance->first_floor);
}

void ws__doom_tour(ws_doom_map *map)
{
    tour t = {map, &map->rules.agent, WS_DOOM_IN_PLAY,
              .marks = WS_NEW(&map->arena, zone_mark, map->zones.count)};
    map->cards[WS_DOOM_NO_CARD] = WS_DOOM_IN_PLAY;
    for (size_t i = 0; i < map->sites.count; i++)
        if (map->sites.items[i].form == WS_DOOM_GIVEN)
            (void)ws__doom_act(map, &map->sites.items[i]);
    if (map->start_tile)
        start_in(&t, map->start_tile);
    go_on(&t);

    t.phase = WS_DOOM_WITH_ALL_CARDS;
    for (size_t card = 0; card < WS_DOOM_CARDS; card++)
        map->cards[card] = map->cards[card] ? map->cards[card] : t.phase;
    go_on(&t);

    t.phase = WS_DOOM_FROM_OTHER_STARTS;
    for (size_t i = 0; i < map->sites.count; i++)
        if (ws__doom_is_kind(map->sites.items[i].species, "start") &&
            zone_of(&t, map->sites.items[i].tile)->room)
            start_in(&t, map->sites.items[i].tile);
    go_on(&t);

    t.phase = WS_DOOM_FROM_ANYWHERE;
    for (size_t i = 1; i < map->rooms.count; i++)
        start_in(&t, map->zones.items[map->rooms.items[i].zones.items[0]].tile);
    go_on(&t);
    ws__table_free(&t.own_movers);
}
