#include "stream/explain/advice_words.h"

#include "partition/text/decimal.h"
#include "partition/text/words.h"
#include "stream/spell/words.h"

#include <math.h>

#define SAY(arena, ...) ws__or_empty(ws__arena_format(arena, __VA_ARGS__))

/* Where tiles are small and stacked, they mean little to a designer. */
static bool speaks_of_source(const ws_map *map)
{
    return map->has_heights && !ws_transform_is_identity(map->transform);
}

static const char *source_numbers(const ws_map *map, ws_point at, ws_arena *arena)
{
    double source[3];
    ws_to_source(map->transform, at, source);
    return ws__or_empty(ws__words_for_numbers(source, 3, arena));
}

static const char *tile_words(const ws_map *map, ws_point at, ws_arena *arena)
{
    if (!speaks_of_source(map))
        return SAY(arena, "(%d, %d)", at.x, at.y);
    return SAY(arena, "(%d, %d; source %s)", at.x, at.y, source_numbers(map, at, arena));
}

static double height_unit(const ws_map *map)
{
    const double *up = map->transform->z_axis;
    return hypot(hypot(up[0], up[1]), up[2]);
}

static const char *source_height(const ws_map *map, int64_t units, ws_arena *arena)
{
    double height = (double)units * height_unit(map);
    double scale = height < 1 ? 1e4 : 100;
    height = round(height * scale) / scale;
    return ws__or_empty(ws__words_for_numbers(&height, 1, arena));
}

static const char *spot_words(const ws_spot *spot, ws_point at, ws_arena *arena)
{
    return SAY(arena, "(%d, %d) of \"%s\"", at.x, at.y, spot->map);
}

static const char *held_words(const ws_advice *advice, ws_arena *arena)
{
    const char *list = "";
    uint64_t named = 0;
    for (; advice->held && advice->held[named]; named++)
        list = SAY(arena, "%s%sthe %s \"%s\"", list,
                   named == 0                        ? ""
                   : named + 1 == advice->held_count ? " and "
                                                     : ", ",
                   advice->held[named]->kind, advice->held[named]->name);
    if (named < advice->held_count)
        list = SAY(arena, "%s and %llu more", list, (unsigned long long)(advice->held_count - named));
    return named ? SAY(arena, " It holds %s.", list) : "";
}

static const char *key_words(const ws_map *map, const ws_missing_key *missing, ws_arena *arena)
{
    if (!missing->key)
        return "";
    const char *shut = missing->link
                           ? SAY(arena, "The way in by the link \"%s\"", missing->link->id)
                           : SAY(arena, "The way in at %s", tile_words(map, missing->lock_at, arena));
    const ws_marker *giver = missing->giver;
    if (!giver)
        return SAY(arena, " %s needs the key \"%s\", which nothing grants.", shut, missing->key);
    return SAY(arena, " %s needs the key \"%s\", from the %s \"%s\" at %s, which cannot be reached.", shut,
               missing->key, giver->kind, giver->id, spot_words(&giver->spot, giver->spot.at, arena));
}

static const char *passage_words(const ws_passage *passage, ws_arena *arena)
{
    if (!passage->link || passage->starts_reachable)
        return "";
    return SAY(arena, " The link \"%s\" leads here from %s, which %s.", passage->link->id,
               spot_words(passage->from, passage->start, arena),
               passage->starts_walkable ? "cannot be reached either" : "is not walkable");
}

const char *ws__words_for_barrier(const ws_map *map, const ws_barrier *barrier, ws_arena *arena)
{
    if (!barrier->kind)
        return "";
    const char *limit = barrier->size > barrier->limit ? "limit" : "where players need";
    if (!speaks_of_source(map) || height_unit(map) == 1)
        return SAY(arena, " In the way: a %s of %lld at %s, %s %d.", barrier->kind, (long long)barrier->size,
                   tile_words(map, barrier->at, arena), limit, barrier->limit);
    return SAY(arena, " In the way: a %s of %lld at (%d, %d), %s %d (in the source: %s at %s, %s %s).",
               barrier->kind, (long long)barrier->size, barrier->at.x, barrier->at.y, limit, barrier->limit,
               source_height(map, barrier->size, arena), source_numbers(map, barrier->at, arena), limit,
               source_height(map, barrier->limit, arena));
}

static const char *opening_words(const ws_map *map, const ws_advice *advice, ws_arena *arena)
{
    const char *barrier = ws__words_for_barrier(map, &advice->barrier, arena);
    const char *first = tile_words(map, advice->open_at, arena);
    if (advice->barrier.kind && advice->tiles_to_open > 1)
        return SAY(arena, "%s It is the worst on a way in that changes %u tiles, from %s on.", barrier,
                   advice->tiles_to_open, first);
    if (advice->barrier.kind)
        return barrier;
    if (advice->tiles_to_open == 1)
        return SAY(arena, " The cheapest way in: open the tile at %s.", first);
    if (advice->tiles_to_open > 1)
        return SAY(arena, " The cheapest way in: open %u tiles, from %s on.", advice->tiles_to_open, first);
    return "";
}

static const char *no_way_words(const ws_counsel *counsel, bool whole_map, ws_arena *arena)
{
    if (counsel->broken)
        return SAY(arena, " The link \"%s\" from %s would lead here, but is broken: repair it.",
                   counsel->broken->id, spot_words(&counsel->broken->from, counsel->broken->from.at, arena));
    if (whole_map)
        return " No link leads here: add one, or an entrance.";
    if (counsel->cut_short)
        return " Open a way in, or block it off.";
    return " No link leads here and no reachable ground is near: add a way in, or block it off.";
}

const char *ws__words_for_pocket(const ws_map *map, uint64_t tiles, bool is_lost, const ws_counsel *counsel,
                                 const ws_missing_key *missing, ws_arena *arena)
{
    const ws_advice *advice = &counsel->advice;
    const char *what =
        is_lost ? SAY(arena, "Nothing on this map can be reached (%s in %s).",
                      ws__counted(tiles, "walkable tile").text, ws__counted(map->regions, "region").text)
                : SAY(arena, "%s cannot be reached.", ws__counted(tiles, "walkable tile").text);
    const char *ways = SAY(arena, "%s%s%s", opening_words(map, advice, arena), key_words(map, missing, arena),
                           passage_words(&counsel->passage, arena));
    if (!ways[0])
        ways = no_way_words(counsel, is_lost, arena);
    return SAY(arena, "%s%s%s", what, held_words(advice, arena), ways);
}

const char *ws__words_for_trap(const ws_map *map, uint64_t tiles, const ws_advice *advice,
                               const ws_passage *passage, ws_arena *arena)
{
    const char *part = tiles < advice->whole_tiles ? SAY(arena, ", part of a trap of %s,",
                                                         ws__counted(advice->whole_tiles, "tile").text)
                                                   : "";
    const char *entry = "";
    if (passage)
        entry = SAY(arena, " They arrive at %s by the link \"%s\" from %s%s.",
                    tile_words(map, advice->entry, arena), passage->link->id,
                    spot_words(passage->from, passage->start, arena),
                    passage->starts_trapped ? ", which is trapped too" : "");
    else if (advice->has_entry)
        entry = SAY(arena, " They fall in at %s.", tile_words(map, advice->entry, arena));
    return SAY(
        arena,
        "Players can get onto %s%s but never back to a start or exit.%s Add a way out, or close the way in.",
        ws__counted(tiles, "tile").text, part, entry);
}
