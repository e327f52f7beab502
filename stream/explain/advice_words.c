#include "stream/explain/advice_words.h"

#include "partition/text/words.h"
#include "stream/words.h"

#define SAY(arena, ...) ws__or_empty(ws__arena_format(arena, __VA_ARGS__))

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

static const char *key_words(const ws_missing_key *missing, ws_arena *arena)
{
    if (!missing->key)
        return "";
    const char *shut = missing->link
                           ? SAY(arena, "The way in by the link \"%s\"", missing->link->id)
                           : SAY(arena, "The way in at (%d, %d)", missing->lock_at.x, missing->lock_at.y);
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

const char *ws__words_for_barrier(const ws_barrier *barrier, ws_arena *arena)
{
    if (!barrier->kind)
        return "";
    return SAY(arena, " In the way: a %s of %lld at (%d, %d), %s %d.", barrier->kind,
               (long long)barrier->size, barrier->at.x, barrier->at.y,
               barrier->size > barrier->limit ? "limit" : "where players need", barrier->limit);
}

static const char *opening_words(const ws_advice *advice, ws_arena *arena)
{
    ws_point at = advice->open_at;
    if (advice->barrier.kind && advice->tiles_to_open > 1)
        return SAY(arena, "%s It is the worst on a way in that changes %u tiles, from (%d, %d) on.",
                   ws__words_for_barrier(&advice->barrier, arena), advice->tiles_to_open, at.x, at.y);
    if (advice->barrier.kind)
        return ws__words_for_barrier(&advice->barrier, arena);
    if (advice->tiles_to_open == 1)
        return SAY(arena, " The cheapest way in: open the tile at (%d, %d).", at.x, at.y);
    if (advice->tiles_to_open > 1)
        return SAY(arena, " The cheapest way in: open %u tiles, from (%d, %d) on.", advice->tiles_to_open,
                   at.x, at.y);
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

const char *ws__words_for_pocket(uint64_t tiles, const ws_map *lost_map, const ws_counsel *counsel,
                                 const ws_missing_key *missing, ws_arena *arena)
{
    const ws_advice *advice = &counsel->advice;
    const char *what =
        lost_map
            ? SAY(arena, "Nothing on this map can be reached (%s in %s).",
                  ws__counted(tiles, "walkable tile").text, ws__counted(lost_map->regions, "region").text)
            : SAY(arena, "%s cannot be reached.", ws__counted(tiles, "walkable tile").text);
    const char *ways = SAY(arena, "%s%s%s", opening_words(advice, arena), key_words(missing, arena),
                           passage_words(&counsel->passage, arena));
    if (!ways[0])
        ways = no_way_words(counsel, lost_map != NULL, arena);
    return SAY(arena, "%s%s%s", what, held_words(advice, arena), ways);
}

const char *ws__words_for_trap(uint64_t tiles, const ws_advice *advice, const ws_passage *passage,
                               ws_arena *arena)
{
    const char *part = tiles < advice->whole_tiles ? SAY(arena, ", part of a trap of %s,",
                                                         ws__counted(advice->whole_tiles, "tile").text)
                                                   : "";
    const char *entry = "";
    if (passage)
        entry = SAY(arena, " They arrive at (%d, %d) by the link \"%s\" from %s%s.", advice->entry.x,
                    advice->entry.y, passage->link->id, spot_words(passage->from, passage->start, arena),
                    passage->starts_trapped ? ", which is trapped too" : "");
    else if (advice->has_entry)
        entry = SAY(arena, " They fall in at (%d, %d).", advice->entry.x, advice->entry.y);
    return SAY(
        arena,
        "Players can get onto %s%s but never back to a start or exit.%s Add a way out, or close the way in.",
        ws__counted(tiles, "tile").text, part, entry);
}
