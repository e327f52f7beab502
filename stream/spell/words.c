#include "stream/spell/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_NAMED = 3 /* modules in a message */
};

static ws_phrase grouped(uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    ws_phrase words;
    size_t at = 0;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            words.text[at++] = ',';
        words.text[at++] = digits[i];
    }
    words.text[at] = 0;
    return words;
}

ws_phrase ws__counted(uint64_t count, const char *noun)
{
    ws_phrase words = grouped(count);
    size_t at = strlen(words.text);
    snprintf(words.text + at, sizeof words.text - at, " %s%s", noun, count == 1 ? "" : "s");
    return words;
}

static ws_phrase percent(uint64_t permille)
{
    ws_phrase words;
    snprintf(words.text, sizeof words.text, "%" PRIu64 ".%" PRIu64 "%%", permille / 10, permille % 10);
    return words;
}

const char *ws__words_for_flaw(const ws_flaw *flaw, ws_arena *arena)
{
    uint64_t tiles = flaw->weight.tiles;
    const char *them = tiles == 1 ? "it" : "them";
    switch (flaw->kind) {
    case WS_KIND_OCCLUSION:
        return ws__arena_format(
            arena, "%s hidden from the camera, the worst behind %s. Lower or move what stands in front.",
            ws__counted(tiles, "walkable tile").text, ws__counted(flaw->measure, "column").text);
    case WS_KIND_TRAP:
        return ws__arena_format(
            arena,
            "Players can get onto %s but never back to a start or exit. Add a way out, or close the way in.",
            ws__counted(tiles, "tile").text);
    case WS_KIND_CAVITY:
        return ws__arena_format(
            arena, "A hollow of %s, over %s, is sealed on every side. Fill it, or open a way in.",
            ws__counted(flaw->measure, "voxel").text, ws__counted(tiles, "tile").text);
    case WS_KIND_REUSE:
        return ws__arena_format(
            arena,
            "Only %s of the placements in this window repeat a module. Use fewer different modules here.",
            percent(flaw->measure).text);
    default:
        if (flaw->weight.urgency == WS_POCKET_THAT_HOLDS)
            return ws__arena_format(arena,
                                    "%s, with a marker or link on %s, cannot be reached. Open a way in.",
                                    ws__counted(tiles, "walkable tile").text, them);
        return ws__arena_format(arena, "%s cannot be reached. Open a way in, or block %s off.",
                                ws__counted(tiles, "walkable tile").text, them);
    }
}

/* "900 bytes", "1.5 MiB", "2 GiB" */
static ws_phrase size_in_words(uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB"};
    if (bytes < 1024)
        return ws__counted(bytes, "byte");
    size_t unit = 0;
    for (; bytes >= UINT64_C(1) << 20 && unit + 1 < WS_COUNT_OF(units); unit++)
        bytes >>= 10;
    uint64_t tenths = (bytes * 10 + 512) >> 10;
    ws_phrase words;
    if (tenths % 10)
        snprintf(words.text, sizeof words.text, "%" PRIu64 ".%" PRIu64 " %s", tenths / 10, tenths % 10,
                 units[unit]);
    else
        snprintf(words.text, sizeof words.text, "%" PRIu64 " %s", tenths / 10, units[unit]);
    return words;
}

/* "\"oak\" (40), \"rock\" (12) and \"hut\" (3)" */
static const char *list_shares(const ws_module_share *const *shares, ws_measure measure, bool with_placements,
                               ws_arena *arena)
{
    const char *list = "";
    for (size_t i = 0; list && i < MOST_NAMED && shares[i]; i++) {
        const char *last_joint = i + 1 == MOST_NAMED || !shares[i + 1] ? " and " : ", ";
        ws_phrase amount = (measure == WS_MEASURE_MEMORY ? size_in_words : grouped)(shares[i]->amount);
        list = ws__arena_format(arena, "%s%s\"%s\" (%s%s%s)", list, i ? last_joint : "", shares[i]->module,
                                amount.text, with_placements ? " for " : "",
                                with_placements ? ws__counted(shares[i]->placements, "placement").text : "");
    }
    return list ? list : "";
}

/* The few that are named may be a small part of the whole. */
static const char *lead_to_heaviest(const ws_demand *worst)
{
    uint64_t named = 0;
    for (size_t i = 0; i < MOST_NAMED && worst->heaviest[i]; i++)
        named += worst->heaviest[i]->amount;
    return named > worst->amount / 2 ? "Most comes from" : "It is spread over many modules, led by";
}

static const char *words_for_view(const ws_finding *finding, ws_arena *arena)
{
    static const char *const headings[] = {"north", "northeast", "east", "southeast",
                                           "south", "southwest", "west", "northwest"};
    const ws_demand *worst = finding->overrun;
    bool planes = worst->measure == WS_MEASURE_PLANES;
    return ws__arena_format(
        arena,
        "Facing %s from (%d, %d), the view %s %s%s, over the budget of %s%s%s. "
        "%s %s. Block the view, or %s.",
        headings[worst->heading / 45], finding->at.x, finding->at.y, planes ? "has" : "costs",
        grouped(worst->amount).text, planes ? " planes" : "", grouped(worst->budget).text,
        finding->tiles > 1 ? ", and is the worst of " : "",
        finding->tiles > 1 ? ws__counted(finding->tiles, "sample").text : "", lead_to_heaviest(worst),
        list_shares(worst->heaviest, worst->measure, !planes, arena),
        planes ? "give floors and ceilings fewer heights and modules" : "use fewer or cheaper modules");
}

const char *ws__words_for_hot_spot(const ws_finding *finding, ws_arena *arena)
{
    const ws_demand *worst = finding->overrun;
    if (worst->measure != WS_MEASURE_MEMORY)
        return words_for_view(finding, arena);
    bool has_rare = worst->rare[0] != NULL;
    return ws__arena_format(
        arena,
        "A player in the cell of (%d, %d) needs %s of modules, %s over the budget of %s. %s %s. "
        "%s%s%s",
        finding->at.x, finding->at.y, size_in_words(worst->amount).text,
        size_in_words(worst->amount - worst->budget).text, size_in_words(worst->budget).text,
        lead_to_heaviest(worst), list_shares(worst->heaviest, worst->measure, false, arena),
        has_rare ? "Only a few tiles pull in " : "Use fewer different modules near here, or lighter ones.",
        list_shares(worst->rare, worst->measure, true, arena),
        has_rare ? ": replace those tiles, or move them away." : "");
}

const char *ws__words_for_map_reuse(const ws_map *figures, const ws_rules *rules, ws_arena *arena)
{
    return ws__arena_format(
        arena, "The map uses %s for %s: reuse is %s, below the %s asked for. Use fewer different modules.",
        ws__counted(figures->distinct_modules, "module").text,
        ws__counted(figures->placements, "placement").text, percent(figures->reuse_permille).text,
        percent(rules->min_reuse_permille).text);
}

const char *ws__words_for_lost_map(const ws_map *figures, ws_arena *arena)
{
    return ws__arena_format(
        arena,
        "Nothing on this map can be reached (%s in %s). Give it an entrance, or a link from a map that can.",
        ws__counted(figures->walkable_tiles, "walkable tile").text,
        ws__counted(figures->regions, "region").text);
}

static const char *marker_trouble(const ws_marker *marker, const ws_outcome *outcome, bool has_map)
{
    if (!has_map)
        return "is on a map that the world lacks. Correct the map's name, or import it.";
    if (ws__marker_is(marker, "keepOut"))
        return "can be reached, although players must stay out. Close the way in.";
    if (ws__marker_is(marker, "entrance"))
        return "is blocked, and no walkable tile is one move from it. Move it, or open a tile beside it.";
    if (outcome->walkable)
        return "cannot be reached. Open a way to it, or move it.";
    if (!outcome->has_surface)
        return "is on no tile. Move it onto the map.";
    return "stands on a blocked tile, with no walkable one in its reach. Move it, or give it more \"reach\".";
}

const char *ws__words_for_marker(const ws_marker *marker, const ws_outcome *outcome, bool has_map,
                                 ws_arena *arena)
{
    const char *key = marker->grants ? ws__arena_format(arena, ", which grants \"%s\",", marker->grants) : "";
    return key ? ws__arena_format(arena, "The %s \"%s\"%s %s", marker->kind, marker->id, key,
                                  marker_trouble(marker, outcome, has_map))
               : NULL;
}

const char *ws__words_for_link(const ws_link *link, const ws_outcome *outcome, bool has_own_map,
                               ws_arena *arena)
{
    const char *players = outcome->reached ? "Players can get to it." : "No player can get to it.";
    const ws_spot *to = &link->to;
    if (outcome->broken == WS_MISSING_MAP)
        return ws__arena_format(arena,
                                "The link \"%s\" %s the map \"%s\", which the world lacks. %s Correct the "
                                "name, or import that map.",
                                link->id, has_own_map ? "leads to" : "starts on",
                                has_own_map ? to->map : link->from.map, players);
    if (outcome->broken == WS_BLOCKED_TRIGGER)
        return ws__arena_format(arena,
                                "The link \"%s\" to \"%s\" has no walkable tile to be taken from, so no "
                                "player can get to it. Move it, or unblock a tile under it.",
                                link->id, to->map);
    return ws__arena_format(
        arena, "The link \"%s\" lands %s at (%d, %d) of \"%s\". %s Move its landing onto a walkable tile.",
        link->id, outcome->broken == WS_OUT_OF_BOUNDS ? "off the map" : "on a blocked tile", to->at.x,
        to->at.y, to->map, players);
}

/* Colons part the fields of an id, so a map's are escaped as in a URL. */
static const char *map_in_id(const char *map, ws_arena *arena)
{
    if (!strpbrk(map, ":%"))
        return map;
    char *escaped = WS_NEW(arena, char, 3 * strlen(map) + 1);
    if (!escaped)
        return map;
    for (char *end = escaped; *map; map++) {
        if (*map == ':' || *map == '%') {
            *end++ = '%';
            *end++ = *map == ':' ? '3' : '2';
            *end++ = *map == ':' ? 'A' : '5';
        } else
            *end++ = *map;
    }
    return escaped;
}

const char *ws__finding_id(const ws_flaw *flaw, const char *map, const char *name, bool whole_map,
                           ws_arena *arena)
{
    const char *kind = ws_kind_name(flaw->kind);
    ws_point at = flaw->at;
    map = map_in_id(map, arena);
    if (flaw->kind == WS_KIND_LINK) /* one dialogue may offer several links from one tile */
        return ws__arena_format(arena, "%s:%s:%s@%d,%d,%d>%d,%d", kind, map, name, at.x, at.y, at.z,
                                (int32_t)(flaw->measure >> 32), (int32_t)flaw->measure);
    if (name)
        return ws__arena_format(arena, "%s:%s:%s@%d,%d,%d", kind, map, name, at.x, at.y, at.z);
    if (whole_map)
        return ws__arena_format(arena, "%s:%s", kind, map);
    if (flaw->kind ==
        WS_KIND_OCCLUSION) /* the square's corner, which stays put while the deepest tile moves */
        return ws__arena_format(arena, "%s:%s:%d,%d", kind, map,
                                ws_cell_of(at.x, WS_OCCLUSION_SQUARE) * WS_OCCLUSION_SQUARE,
                                ws_cell_of(at.y, WS_OCCLUSION_SQUARE) * WS_OCCLUSION_SQUARE);
    if (flaw->kind == WS_KIND_REUSE)
        return ws__arena_format(arena, "%s:%s:%d,%d", kind, map, at.x, at.y);
    return ws__arena_format(arena, "%s:%s:%d,%d,%d", kind, map, at.x, at.y, at.z);
}
