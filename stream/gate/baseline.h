/* A baseline in memory: for each map and kind, a sorted array of entries. */
#ifndef WS_BASELINE_H
#define WS_BASELINE_H

#include "metrics/budget/hot_spots.h"
#include "partition/base/table.h"
#include "store/results.h"

/* The part of a finding's id that is not its place. Findings from the tree have none. */
typedef struct ws_entry_label {
    const char *name; /* a marker's or link's; NULL for a finding about a whole map */
    bool has_landing;
    int32_t landing[2];
} ws_entry_label;

typedef struct ws_entry {
    ws_point place; /* the one in its id; 0, 0, 0 for a whole map */
    ws_box bounds;
    bool waived : 1;              /* only the gate's own entries use this */
    unsigned amounts_number : 31; /* a hot spot's place in its baseline's `amounts`, from 1; else 0 */
    uint64_t size;                /* as ws__size_of gives it */
    const ws_entry_label *label;  /* or NULL */
} ws_entry;

/* By ws_measure, as a hot spot has them. */
typedef struct ws_amounts {
    uint64_t of[WS_MEASURES];
} ws_amounts;

/* Not in an arena, which would keep each outgrown copy. */
typedef struct ws_entries {
    ws_entry *items;
    size_t count, capacity;
    size_t first_number; /* the entries of a baseline are numbered through */
    bool unsorted;
} ws_entries;

typedef struct ws_baseline_map {
    const char *id;
    bool scanned; /* the world had it: a marker or link may name one that it lacked */
    ws_entries kinds[WS_KIND_LIMIT];
} ws_baseline_map;

/* All zero is an empty one. Memory that runs out shows as a failed arena. */
struct ws_baseline {
    ws_arena arena;
    WS_LIST(ws_baseline_map *) maps;
    ws_table map_numbers; /* from the hash of an id, or the next free number after it; from 1 */
    WS_LIST(ws_amounts) amounts;
    size_t entry_count; /* once it is finished */
};

/* NULL if it has no such map. */
ws_baseline_map *ws__baseline_map(const ws_baseline *baseline, const char *id);

/* Adds the map if need be. NULL if memory runs out. */
ws_baseline_map *ws__baseline_add_map(ws_baseline *baseline, const char *id);

/* Sorts and numbers the entries. */
void ws__baseline_finish(ws_baseline *baseline);
void ws__baseline_free(ws_baseline *baseline);

/* What the gate compares: a cavity's volume, and any other finding's tiles. */
static inline uint64_t ws__size_of(const ws_flaw *flaw)
{
    return flaw->kind == WS_KIND_CAVITY ? flaw->measure : flaw->weight.tiles;
}

/* The entry for a finding. It may point to `label`, which it then fills. It follows ws__finding_id. */
static inline ws_entry ws__entry_for(const ws_flaw *flaw, const ws_stored_finding *stored,
                                     ws_entry_label *label)
{
    ws_entry entry = {.place = flaw->at, .bounds = flaw->bounds, .size = ws__size_of(flaw)};
    if (stored && stored->message) {
        *label = (ws_entry_label){.name = stored->name, .has_landing = flaw->kind == WS_KIND_LINK};
        if (label->has_landing) {
            label->landing[0] = (int32_t)(flaw->measure >> 32);
            label->landing[1] = (int32_t)flaw->measure;
        }
        entry.label = label;
        entry.place = stored->name ? flaw->at : (ws_point){0};
    } else if (flaw->kind == WS_KIND_OCCLUSION) {
        entry.place = (ws_point){ws_cell_of(flaw->at.x, WS_OCCLUSION_SQUARE) * WS_OCCLUSION_SQUARE,
                                 ws_cell_of(flaw->at.y, WS_OCCLUSION_SQUARE) * WS_OCCLUSION_SQUARE, 0};
    }
    return entry;
}

/* Where to show it. The place of an occluded square or a whole map need not lie in its bounds. */
static inline ws_point ws__entry_at(const ws_entry *entry, ws_kind kind)
{
    bool is_area = kind == WS_KIND_OCCLUSION || (entry->label && !entry->label->name);
    return is_area ? (ws_point){entry->bounds.x0, entry->bounds.y0, 0} : entry->place;
}

/* The finding for an entry, as far as that knows it. Like any stored finding, it has a message if it has a
 * label. */
ws_stored_finding ws__finding_for(const ws_entry *entry, const char *map, ws_kind kind);

int ws__label_compare(const ws_entry_label *a, const ws_entry_label *b);

/* 0 for entries of one map and kind that stand for the same finding. */
static inline int ws__identity_compare(const ws_entry *a, const ws_entry *b)
{
    int order = ws__point_compare(a->place, b->place);
    return order || a->label == b->label ? order : ws__label_compare(a->label, b->label);
}

/* For qsort: by identity, then the largest first, then by bounds. */
int ws__entry_compare(const void *left, const void *right);

bool ws__entries_grow(ws_baseline *baseline, ws_entries *entries);
const ws_entry_label *ws__baseline_keep_label(ws_baseline *baseline, const ws_entry_label *label);

/* Gives a hot spot's entry its amounts, before it is added. */
void ws__baseline_keep_amounts(ws_baseline *baseline, const uint64_t *amounts, ws_entry *entry);

/* NULL unless it is a hot spot's. */
static inline const uint64_t *ws__entry_amounts(const ws_baseline *baseline, const ws_entry *entry)
{
    return entry->amounts_number ? baseline->amounts.items[entry->amounts_number - 1].of : NULL;
}

static inline const uint64_t *ws__flaw_amounts(const ws_flaw *flaw)
{
    return ws__hot_spot_of(flaw) ? flaw->spot->amounts : NULL;
}

/* The room for one more entry, to be filled where it is; NULL if memory runs out. */
static inline ws_entry *ws__baseline_next(ws_baseline *baseline, ws_entries *entries)
{
    return entries->count < entries->capacity || ws__entries_grow(baseline, entries)
               ? &entries->items[entries->count]
               : NULL;
}

/* Adds that entry, and copies its label. */
static inline void ws__baseline_accept(ws_baseline *baseline, ws_entries *entries)
{
    ws_entry *added = &entries->items[entries->count++];
    if (added->label)
        added->label = ws__baseline_keep_label(baseline, added->label);
    if (entries->count > 1 && !entries->unsorted && ws__point_compare(added[-1].place, added->place) >= 0)
        entries->unsorted = ws__entry_compare(added - 1, added) > 0;
}

/* `amounts` may be NULL. */
static inline void ws__baseline_add(ws_baseline *baseline, ws_entries *entries, const ws_entry *entry,
                                    const uint64_t *amounts)
{
    ws_entry *next = ws__baseline_next(baseline, entries);
    if (next) {
        *next = *entry;
        if (amounts)
            ws__baseline_keep_amounts(baseline, amounts, next);
        ws__baseline_accept(baseline, entries);
    }
}

/* The index of the first entry whose identity is not before that of `wanted`. The nearer `hint` is to it,
   the faster. */
size_t ws__entries_seek(const ws_entries *entries, const ws_entry *wanted, size_t hint);

/* Writes a finished baseline as a file. */
ws_status ws__baseline_write(const ws_baseline *baseline, ws_output output, void *context, ws_error *error);

#endif
