/*
 * What ws_snapshot_gate has worked out. It keeps nothing for a finding that the baseline has by its id, or
 * not at all: a listing looks those up again.
 */
#ifndef WS_JUDGEMENT_H
#define WS_JUDGEMENT_H

#include "stream/gate/cover.h"
#include "stream/gate/fixed.h"

typedef struct ws_judged_map {
    const char *id;
    uint32_t index; /* or WS_NO_MAP */
    ws_severities severities;
    ws_waiver_set waivers;
    const ws_baseline_map *accepted; /* or NULL */
    ws_table node_standings; /* a node's key to the ws__standing_bit of all that may be in or under it */
} ws_judged_map;

enum {
    WS_ROW_HINTS = 1 << 14
};

typedef struct ws_judgement {
    ws_gate gate;
    struct ws_judgement *earlier; /* of the same snapshot: its `gate` is still in the caller's hands */
    ws_arena arena;
    const ws_setup *setup;
    const ws_baseline *baseline; /* or NULL */
    bool all_new;                /* there is neither a baseline nor a waiver */
    ws_waiver_set waivers;
    ws_judged_map *maps;  /* as the snapshot's */
    ws_judged_map stray;  /* the map that the world lacks and that was last asked for */
    ws_arena stray_arena; /* for that */
    uint32_t *row_hints;  /* where in the baseline the last search on a row of tiles ended */

    /* The findings whose ids the baseline lacks, on maps and of kinds that it has. */
    ws_baseline strangers;
    uint64_t *former_size;      /* by their numbers */
    ws_amounts *former_amounts; /* the greatest among their matches; as `strangers.amounts` */

    WS_LIST(ws_fixed_entry) fixed;
} ws_judgement;

typedef struct ws_ruling {
    ws_standing standing;
    uint64_t former_size;
    const char *waiver_reason;
    uint64_t former_amount;
} ws_ruling;

/* Eight bits for each standing, which the kinds share if there are more. */
static inline uint64_t ws__standing_bit(ws_standing standing, ws_kind kind)
{
    return UINT64_C(1) << (8 * (uint32_t)standing + (uint32_t)kind % 8);
}

/* What the gate compares of a finding, or of its matches together. */
typedef struct ws_gravity {
    uint64_t size;
    const uint64_t *amounts; /* by ws_measure, or NULL */
} ws_gravity;

static inline ws_standing ws__standing_of(ws_gravity now, ws_gravity former, bool waived)
{
    if (waived)
        return WS_STANDING_WAIVED;
    if (!former.size)
        return WS_STANDING_NEW;
    for (uint32_t measure = 0; now.amounts && former.amounts && measure < WS_MEASURES; measure++)
        if (now.amounts[measure] > former.amounts[measure])
            return WS_STANDING_WORSENED;
    return now.size > former.size ? WS_STANDING_WORSENED : WS_STANDING_UNCHANGED;
}

static inline ws_gravity ws__flaw_gravity(const ws_flaw *flaw)
{
    return (ws_gravity){ws__size_of(flaw), ws__flaw_amounts(flaw)};
}

static inline ws_gravity ws__entry_gravity(const ws_baseline *baseline, const ws_entry *entry)
{
    return (ws_gravity){entry->size, ws__entry_amounts(baseline, entry)};
}

/* Of the matches of one of `entries`, which are among the strangers. */
static inline ws_gravity ws__former_gravity(const ws_judgement *judgement, const ws_entries *entries,
                                            const ws_entry *entry)
{
    return (ws_gravity){judgement->former_size[entries->first_number + (size_t)(entry - entries->items)],
                        entry->amounts_number ? judgement->former_amounts[entry->amounts_number - 1].of
                                              : NULL};
}

/* Fills in all but `node_standings`. If memory runs out, the arena fails. */
void ws__judged_map_init(ws_judgement *judgement, ws_judged_map *map, const char *id, ws_arena *arena);

/* For any id. One that the world lacks is valid until the next call. */
ws_judged_map *ws__judged_map(ws_judgement *judgement, const char *id);

/* The first of the baseline's entries that have this identity, or NULL. A walk of the tree meets each row of
   tiles from left to right, as the baseline is sorted, so the entry after the last one found on that row is
   nearly always the one wanted. */
static inline const ws_entry *ws__accepted_entry(ws_judgement *judgement, const ws_entries *accepted,
                                                 const ws_entry *entry)
{
    const ws_entry *items = accepted->items;
    uint32_t *hint =
        &judgement->row_hints[((uint32_t)entry->place.y + accepted->first_number) % WS_ROW_HINTS];
    size_t index = *hint;
    if (!index || index >= accepted->count || ws__identity_compare(&items[index], entry) != 0 ||
        ws__identity_compare(&items[index - 1], entry) == 0) {
        ws_entry wanted = *entry; /* a copy, so that the caller's can stay in registers */
        index = ws__entries_seek(accepted, &wanted, index);
        *hint = (uint32_t)index;
        if (index == accepted->count || ws__identity_compare(&items[index], entry) != 0)
            return NULL;
    }
    *hint = (uint32_t)index + 1;
    if (index + 3 < accepted->count) {
        __builtin_prefetch(&items[index + 2]);
        __builtin_prefetch(&items[index + 3]);
    }
    return &items[index];
}

/* `stored` is NULL for a finding from the tree. `waivers` are the map's, or those of the finding's node. */
ws_ruling ws__ruling(ws_judgement *judgement, const ws_judged_map *map, const ws_waiver_set *waivers,
                     const ws_flaw *flaw, const ws_stored_finding *stored);

/* False if no finding in or under the node has one of the `standings` and one of the `kinds`. */
bool ws__node_may_have(const ws_judgement *judgement, const ws_judged_map *map, ws_key node,
                       uint32_t standings, uint32_t kinds);

/* With the earlier ones. NULL is ignored. */
void ws__judgement_free(ws_judgement *judgement);

#endif
