/* Saying what is wrong with the parts of a merge. */
#include "partition/text/words.h"
#include "stream/scan/merge.h"

#include <string.h>

enum {
    LONGEST_MESSAGE = 800 /* leaves room for the world's name and the remedy */
};

static const struct {
    const char *name, *words, *remedy;
} states[] = {
    [WS_PART_SOUND] = {"sound", "sound", NULL},
    [WS_PART_MISSING] = {"missing", "missing", "run its shard"},
    [WS_PART_UNREADABLE] = {"unreadable", "unreadable", "check its permissions and its disk"},
    [WS_PART_NOT_PART] = {"notPart", "not a part", "leave it out"},
    [WS_PART_CUT_SHORT] = {"cutShort", "cut short", "copy it again, or run its shard again"},
    [WS_PART_DAMAGED] = {"damaged", "damaged", "copy it again, or run its shard again"},
    [WS_PART_DOUBLED] = {"doubled", "doubled", "give each part once"},
    [WS_PART_OTHER_COUNT] = {"otherCount", "of another number of shards", "leave it out"},
    [WS_PART_OTHER_VERSION] = {"otherVersion", "from another version of worldscan",
                               "run its shard with this version"},
    [WS_PART_OTHER_CONTENT] = {"otherContent", "from other content", "run its shard on a copy of this world"},
    [WS_PART_OTHER_RULES] = {"otherRules", "from other rules, markers or links",
                             "run its shard on a copy of this world"},
    [WS_PART_OTHER_IMPORT] = {"otherImport", "from a world that was imported differently",
                              "run all shards on copies of this world"},
};

const char *ws_part_state_name(ws_part_state state)
{
    return (size_t)state < WS_COUNT_OF(states) ? states[state].name : NULL;
}

/* "3/16", "a.part" or "3/16 (a.part)". */
static const char *name_of(const ws_part *part, ws_arena *arena)
{
    if (!part->count)
        return part->path;
    return ws__or_empty(part->path
                            ? ws__arena_format(arena, "%u/%u (%s)", part->index, part->count, part->path)
                            : ws__arena_format(arena, "%u/%u", part->index, part->count));
}

/* How many parts from the one at `first` on are neighbours in the same state. */
static size_t run_length(const ws_parts *parts, size_t first)
{
    const ws_part *start = &parts->all.items[first].shown;
    size_t length = 1;
    for (; start->count && first + length < parts->all.count; length++) {
        const ws_part *next = &parts->all.items[first + length].shown;
        if (next->state != start->state || next->count != start->count ||
            next->index != start->index + length)
            break;
    }
    return length;
}

/* Names the first `most` parts in a state, and counts the others. A `terse` list makes one of each run. */
static const char *list_state(const ws_parts *parts, ws_part_state state, size_t most, bool terse,
                              ws_arena *arena)
{
    const char *list = "";
    size_t named = 0, unnamed = 0;
    for (size_t i = 0, length; i < parts->all.count; i += length) {
        const ws_part *part = &parts->all.items[i].shown;
        length = terse ? run_length(parts, i) : 1;
        if (part->state != state)
            continue;
        if (named == most) {
            unnamed += length;
            continue;
        }
        list = ws__or_empty(ws__arena_format(
            arena, "%s%s%s%s%s", list, named++ ? ", " : "", name_of(part, arena), length > 1 ? " to " : "",
            length > 1 ? name_of(&parts->all.items[i + length - 1].shown, arena) : ""));
    }
    return unnamed ? ws__or_empty(ws__arena_format(arena, "%s and %zu more", list, unnamed)) : list;
}

static const char *list_faults(const ws_parts *parts, size_t most, bool terse, ws_arena *arena)
{
    const char *all = "";
    for (ws_part_state state = WS_PART_SOUND + 1; ws_part_state_name(state); state++) {
        const char *list = list_state(parts, state, most, terse, arena);
        if (list[0])
            all = ws__or_empty(
                ws__arena_format(arena, "%s%s%s: %s", all, all[0] ? "; " : "", states[state].words, list));
    }
    return all;
}

/* As fully as a message has room for. */
static const char *name_faults(const ws_parts *parts, ws_arena *arena)
{
    size_t most = LONGEST_MESSAGE / strlen("0/1, ");
    const char *all = list_faults(parts, most, false, arena);
    for (; strlen(all) > LONGEST_MESSAGE && most > 0; most = most * 3 / 4)
        all = list_faults(parts, most, true, arena);
    return all;
}

ws_status ws__parts_verdict(ws_parts *parts, ws_error *error)
{
    ws_arena *arena = &parts->arena;
    const char *remedy = NULL;
    size_t faults = 0;
    for (size_t i = 0; i < parts->all.count; i++) {
        ws_part *part = &parts->all.items[i].shown;
        part->message = states[part->state].words;
        if (part->state == WS_PART_SOUND)
            continue;
        remedy =
            faults++ ? "`worldscan merge --check` gives the remedy for each" : states[part->state].remedy;
        part->message = ws__arena_format(arena, "%s; %s", part->message, states[part->state].remedy);
    }
    const char *named = faults ? name_faults(parts, arena) : NULL;
    if (arena->failed)
        return WS_OUT_OF_MEMORY(error);
    return named ? WS_FAIL(error, WS_BAD_PART, "%s: its parts cannot be merged; %s; %s",
                           ws__store_path(parts->world->store), named, remedy)
                 : WS_OK;
}
