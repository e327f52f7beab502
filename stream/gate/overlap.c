/*
 * A box B meets a box A on the y axis if B starts no later than A ends, unless B also ends before A starts.
 * The same holds for x. So the sum over the boxes that meet A is made of four sums over boxes with one corner
 * above and left of a point, two added and two taken away. Each is a sweep down y with a Fenwick tree over x.
 */
#include "stream/gate/overlap.h"

#include <string.h>

__extension__ typedef unsigned __int128 wide_sum;

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    FEW = 256 /* keys that qsort does faster */
};

/* The top left corners of the others are swept with the bottom right ones of the asked, and the reverse. */
typedef enum side {
    STARTS,
    ENDS
} side;

typedef struct sweep {
    const ws_entry_list *asked, *others;
    size_t count; /* of both: the others come first, or the asked if the others' ends are meant */
    uint64_t *keys, *spare;
    uint32_t *columns[2]; /* by the others' side, then by item: the rank of its x, from 1 */
    uint32_t column_counts[2];
    wide_sum *trees[2], *sums;
} sweep;

static int by_value(const void *a, const void *b)
{
    return WS_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* By their upper halves; equal ones keep their order. */
static void sort_keys(sweep *s)
{
    if (s->count <= FEW) {
        ws__sort(s->keys, s->count, sizeof *s->keys, by_value);
        return;
    }
    for (uint32_t shift = 32; shift < 64; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < s->count; i++)
            starts[(s->keys[i] >> shift) % DIGITS + 1]++;
        if (starts[(s->keys[0] >> shift) % DIGITS + 1] == s->count)
            continue;
        for (uint32_t digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < s->count; i++)
            s->spare[starts[(s->keys[i] >> shift) % DIGITS]++] = s->keys[i];
        uint64_t *sorted = s->spare;
        s->spare = s->keys;
        s->keys = sorted;
    }
}

static void put_keys(uint64_t *keys, size_t first, const ws_entry_list *list, side of, bool on_y)
{
    for (size_t i = 0; i < list->count; i++) {
        ws_box box = list->items[i]->bounds;
        int32_t value = of == STARTS ? (on_y ? box.y0 : box.x0) : (on_y ? box.y1 : box.x1);
        keys[first + i] = (uint64_t)((int64_t)value - INT32_MIN) << 32 | (first + i);
    }
}

/* Sorts the others' starts among the ends of the asked, or the reverse. At a tie, starts come first. */
static void line_up(sweep *s, side of_others, bool on_y)
{
    const ws_entry_list *starting = of_others == STARTS ? s->others : s->asked;
    put_keys(s->keys, 0, starting, STARTS, on_y);
    put_keys(s->keys, starting->count, of_others == STARTS ? s->asked : s->others, ENDS, on_y);
    sort_keys(s);
}

/* The item of a key: the others are numbered first. */
static size_t item_at(const sweep *s, size_t position, side of_others)
{
    size_t index = (uint32_t)s->keys[position];
    if (of_others == STARTS)
        return index;
    return index < s->asked->count ? index + s->others->count : index - s->asked->count;
}

/* A run of others shares a column. One of the asked gets the last column before it, or 0. */
static void number_columns(sweep *s, side of_others)
{
    line_up(s, of_others, false);
    uint32_t column = 0;
    bool in_run = false;
    for (size_t i = 0; i < s->count; i++) {
        size_t item = item_at(s, i, of_others);
        bool is_other = item < s->others->count;
        column += is_other && !in_run;
        in_run = is_other;
        s->columns[of_others][item] = column;
    }
    s->column_counts[of_others] = column;
}

static void add_to_tree(const sweep *s, side tree, size_t item)
{
    uint64_t size = s->others->items[item]->size;
    for (size_t at = s->columns[tree][item]; at <= s->column_counts[tree]; at += at & -at)
        s->trees[tree][at] += size;
}

static wide_sum sum_of_tree(const sweep *s, side tree, size_t item)
{
    wide_sum sum = 0;
    for (size_t at = s->columns[tree][item]; at > 0; at &= at - 1)
        sum += s->trees[tree][at];
    return sum;
}

static void sweep_down(sweep *s, side of_others)
{
    line_up(s, of_others, true);
    for (side tree = STARTS; tree <= ENDS; tree++)
        memset(s->trees[tree], 0, (s->column_counts[tree] + 1) * sizeof(wide_sum));
    for (size_t i = 0; i < s->count; i++) {
        size_t item = item_at(s, i, of_others);
        if (item < s->others->count) {
            add_to_tree(s, STARTS, item);
            add_to_tree(s, ENDS, item);
            continue;
        }
        wide_sum meeting_on_x = sum_of_tree(s, STARTS, item) - sum_of_tree(s, ENDS, item);
        s->sums[item - s->others->count] += of_others == STARTS ? meeting_on_x : -meeting_on_x;
    }
}

static bool add_up(sweep *s, ws_arena *scratch)
{
    s->keys = WS_RESERVE(scratch, uint64_t, s->count);
    s->spare = WS_RESERVE(scratch, uint64_t, s->count);
    s->sums = WS_NEW(scratch, wide_sum, s->asked->count);
    for (side of_others = STARTS; of_others <= ENDS; of_others++) {
        s->columns[of_others] = WS_RESERVE(scratch, uint32_t, s->count);
        if (scratch->failed)
            return false;
        number_columns(s, of_others);
        s->trees[of_others] = WS_RESERVE(scratch, wide_sum, s->column_counts[of_others] + 1);
    }
    if (scratch->failed)
        return false;
    sweep_down(s, STARTS);
    sweep_down(s, ENDS);
    return true;
}

const uint64_t *ws__overlapping_sizes(const ws_entry_list *asked, const ws_entry_list *others,
                                      ws_arena *arena)
{
    uint64_t *sizes = WS_NEW(arena, uint64_t, asked->count);
    if (!sizes || !asked->count || !others->count)
        return sizes;
    sweep s = {asked, others, .count = asked->count + others->count};
    ws_arena scratch = {0};
    bool added = s.count < UINT32_MAX && add_up(&s, &scratch);
    for (size_t i = 0; added && i < asked->count; i++)
        sizes[i] = (uint64_t)WS_MIN(s.sums[i], UINT64_MAX);
    ws__arena_free(&scratch);
    return added ? sizes : NULL;
}

static int by_top(const void *a, const void *b)
{
    return WS_COMPARE((*(const ws_entry *const *)a)->bounds.y0, (*(const ws_entry *const *)b)->bounds.y0);
}

static const ws_entry **sorted_by_top(const ws_entry_list *list, ws_arena *arena)
{
    const ws_entry **sorted = ws__arena_copy(arena, list->items, list->count * sizeof(ws_entry *));
    if (sorted)
        ws__sort(sorted, list->count, sizeof(ws_entry *), by_top);
    return sorted;
}

bool ws__visit_overlaps(const ws_entry_list *asked, const ws_entry_list *others, ws_arena *arena,
                        void (*visit)(void *context, const ws_entry *asked, const ws_entry *other),
                        void *context)
{
    const ws_entry **next[] = {sorted_by_top(asked, arena), sorted_by_top(others, arena)};
    if (!next[0] || !next[1])
        return false;
    const ws_entry **ends[] = {next[0] + asked->count, next[1] + others->count};
    while (next[0] < ends[0] &&
           next[1] < ends[1]) { /* the one that starts first meets those that start in it */
        bool is_other = by_top(next[1], next[0]) < 0;
        const ws_entry *first = *next[is_other]++;
        for (const ws_entry **later = next[!is_other];
             later < ends[!is_other] && (*later)->bounds.y0 <= first->bounds.y1; later++)
            if (ws__boxes_meet(first->bounds, (*later)->bounds))
                visit(context, is_other ? *later : first, is_other ? first : *later);
    }
    return true;
}
