/* Saying what is wrong with the parts of a merge. */
#include "partition/base/file_names.h"
#include "partition/text/words.h"
#include "stream/scan/merge.h"

#include <string.h>

enum {
    FRAMING_LENGTH = 100 /* of a verdict, without the world's name and the list of faults */
};

typedef struct remedy {
    const char *of_one, *of_many;
} remedy;

static const remedy run = {"run its shard", "run their shards"},
                    look_for = {"check the name, or run its shard", "check the names, or run their shards"},
                    check_access = {"check its permissions and its disk",
                                    "check their permissions and their disk"},
                    leave_out = {"leave it out", "leave them out"},
                    replace = {"copy it again, or run its shard again",
                               "copy them again, or run their shards again"},
                    give_once = {"give each part once", "give each part once"},
                    use_version = {"run its shard with this version", "run their shards with this version"},
                    use_world = {"run its shard on this world or a copy of it",
                                 "run their shards on this world or a copy of it"},
                    use_world_for_all = {"run all shards on this world or copies of it",
                                         "run all shards on this world or copies of it"};

static const struct {
    const char *name, *words;
    const remedy *remedy;
} states[] = {
    [WS_PART_SOUND] = {"sound", "sound", NULL},
    [WS_PART_MISSING] = {"missing", "missing", &run},
    [WS_PART_UNREADABLE] = {"unreadable", "unreadable", &check_access},
    [WS_PART_NOT_PART] = {"notPart", "not a part", &leave_out},
    [WS_PART_CUT_SHORT] = {"cutShort", "cut short", &replace},
    [WS_PART_DAMAGED] = {"damaged", "damaged", &replace},
    [WS_PART_DOUBLED] = {"doubled", "doubled", &give_once},
    [WS_PART_OTHER_COUNT] = {"otherCount", "of another number of shards", &leave_out},
    [WS_PART_OTHER_VERSION] = {"otherVersion", "from another version of worldscan", &use_version},
    [WS_PART_OTHER_CONTENT] = {"otherContent", "from other content", &use_world},
    [WS_PART_OTHER_RULES] = {"otherRules", "from other rules, markers or links", &use_world},
    [WS_PART_OTHER_IMPORT] = {"otherImport", "from a world that was imported differently",
                              &use_world_for_all},
};

const char *ws_part_state_name(ws_part_state state)
{
    return (size_t)state < WS_COUNT_OF(states) ? states[state].name : NULL;
}

/* "3/16", "parts/a.part" or "3/16 (parts/a.part)"; if `terse`, "3/16" or "a.part". */
static const char *name_of(const ws_part *part, bool terse, ws_arena *arena)
{
    if (!part->count) {
        const char *name = terse ? ws__file_name(part->path, NULL) : part->path;
        return name[0] ? name : ws__or_empty(ws__arena_format(arena, "\"%s\"", part->path));
    }
    return ws__or_empty(part->path && !terse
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
            arena, "%s%s%s%s%s", list, named++ ? ", " : "", name_of(part, terse, arena),
            length > 1 ? " to " : "",
            length > 1 ? name_of(&parts->all.items[i + length - 1].shown, terse, arena) : ""));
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

/* As fully as `room` allows. */
static const char *name_faults(const ws_parts *parts, size_t room, bool *is_terse, ws_arena *arena)
{
    size_t most = room / strlen("0/1, ");
    const char *all = list_faults(parts, most, false, arena);
    *is_terse = strlen(all) > room;
    for (; strlen(all) > room && most > 0; most = most * 3 / 4)
        all = list_faults(parts, most, true, arena);
    return all;
}

/* Of the set that is being merged; 0 if no part of it is sound. */
static uint32_t count_of_shards(const ws_parts *parts)
{
    for (size_t i = 0; i < parts->all.count; i++)
        if (parts->all.items[i].shown.state == WS_PART_SOUND)
            return parts->all.items[i].shown.count;
    return 0;
}

static const remedy *remedy_for(const ws_part *part, uint32_t shards)
{
    if (shards && part->count && part->count != shards)
        return &leave_out; /* whatever is wrong with it, mending it would not make it fit */
    return part->state == WS_PART_MISSING && part->path ? &look_for : states[part->state].remedy;
}

ws_status ws__parts_verdict(ws_parts *parts, ws_error *error)
{
    ws_arena *arena = &parts->arena;
    uint32_t shards = count_of_shards(parts);
    const remedy *shared = NULL;
    size_t faults = 0;
    for (size_t i = 0; i < parts->all.count; i++) {
        ws_part *part = &parts->all.items[i].shown;
        part->message = states[part->state].words;
        if (part->state == WS_PART_SOUND)
            continue;
        const remedy *own = remedy_for(part, shards);
        part->message = ws__arena_format(arena, "%s; %s", part->message, own->of_one);
        shared = faults++ == 0 || own == shared ? own : NULL;
    }
    if (!faults)
        return arena->failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
    const char *world = ws__store_path(parts->world->store);
    size_t room = sizeof error->message - FRAMING_LENGTH - WS_MIN(strlen(world), sizeof error->message / 2);
    bool is_terse;
    const char *named = name_faults(parts, room, &is_terse, arena);
    if (arena->failed)
        return WS_OUT_OF_MEMORY(error);
    const char *advice = "`worldscan merge --check` gives the remedy for each";
    if (shared && !is_terse)
        advice = faults > 1 ? shared->of_many : shared->of_one;
    return WS_FAIL(error, WS_BAD_PART, "%s: its parts cannot be merged; %s; %s", world, named, advice);
}
