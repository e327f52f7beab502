/*
 * Labels the regions of one cell by runs, in one pass. Strips of two rows have half as many runs as rows do.
 *
 * A run copies the label of the first run above that it touches, or takes a new one. Only its other
 * contacts, which are few, go through union-find.
 * On real maps most words lie under a word that is all one region, and take its label at a stroke.
 * The smaller label always wins, so a region's root is the label of its first run.
 */
#include "metrics/kernels/variant.h"

typedef struct labeller {
    uint16_t *run_labels;
    uint16_t *parents;
    ws_patch *patches; /* by label, until they are folded */
    uint32_t run_count, label_count;
    uint32_t
        sole_labels[WS_ROW_WORDS]; /* of each word of the last strip: the region of all its runs, or MIXED */
} labeller;

#define MIXED UINT32_MAX

/* One word of a strip, and of the strip above it. */
typedef struct word_view {
    uint64_t upper, lower; /* the walkable tiles of its rows; a strip of one row has no lower ones */
    uint64_t starts, ends;
    uint64_t contacts; /* the first column where one run is joined to one run above */
    uint64_t starts_above;
    uint32_t first_run_above;
    uint32_t x, y;
} word_view;

static inline uint32_t find_root(uint16_t *parents, uint32_t label)
{
    uint32_t root = parents[parents[label]];
    while (parents[root] != root)
        root = parents[root] = parents[parents[root]];
    parents[label] = (uint16_t)root;
    return root;
}

static inline void unite_runs(const labeller *state, uint32_t run, uint32_t other_run)
{
    uint32_t a = find_root(state->parents, state->run_labels[run]);
    uint32_t b = find_root(state->parents, state->run_labels[other_run]);
    state->parents[WS_MAX(a, b)] = (uint16_t)WS_MIN(a, b);
}

/* The lowest set bit, and all below it. */
static inline uint64_t up_to_first(uint64_t bits)
{
    return bits ^ (bits - 1);
}

static inline uint32_t count_bits(uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(bits);
}

/* How many runs start at or before the lowest set bit of `bits`. */
static inline uint32_t runs_up_to(uint64_t starts, uint64_t bits)
{
    return count_bits(starts & up_to_first(bits));
}

/* `firsts` has one bit in each run. Run 0 is a dummy, so that a run with nothing above it reads within
 * bounds. */
static inline void copy_labels(const labeller *state, const word_view *word, uint64_t firsts)
{
    uint16_t *next = state->run_labels + state->run_count;
    const uint16_t *above = state->run_labels + word->first_run_above - 1;
    for (uint64_t starts_above = word->starts_above; firsts; firsts &= firsts - 1)
        *next++ = above[runs_up_to(starts_above, firsts)];
}

/* Gives a new label to each run that ends at a bit of `lone`. Every region's anchor lies in such a run. */
static inline void open_patches(labeller *state, const word_view *word, uint64_t lone)
{
    uint16_t *run_labels = state->run_labels + state->run_count;
    uint32_t fresh = state->label_count;
    for (; lone; lone &= lone - 1) {
        uint64_t starts = word->starts & up_to_first(lone);
        uint32_t x0 = 63 - (uint32_t)__builtin_clzll(starts);
        uint64_t upper = (word->upper & up_to_first(lone)) >> x0;
        uint32_t anchor_x = word->x + x0 + (uint32_t)__builtin_ctzll(upper | (upper == 0));
        run_labels[count_bits(starts) - 1] = state->parents[fresh] = (uint16_t)fresh;
        state->patches[fresh++] = (ws_patch){
            .x0 = UINT16_MAX, .y0 = (uint8_t)(word->y + (upper == 0)), .anchor_x = (uint8_t)anchor_x};
    }
    state->label_count = fresh;
}

static inline void measure_runs(labeller *state, const word_view *word)
{
    const uint16_t *next = state->run_labels + state->run_count;
    ws_patch *patches = state->patches;
    uint32_t left = word->x, y = word->y;
    uint64_t upper = word->upper, lower = word->lower;
    for (uint64_t starts = word->starts, ends = word->ends; starts; starts &= starts - 1, ends &= ends - 1) {
        uint64_t own_upper = upper & up_to_first(ends), own_lower = lower & up_to_first(ends);
        upper ^= own_upper;
        lower ^= own_lower;
        ws__patch_grow(&patches[*next++], count_bits(own_upper) + count_bits(own_lower),
                       left + (uint32_t)__builtin_ctzll(starts), left + (uint32_t)__builtin_ctzll(ends),
                       y + (own_lower != 0));
    }
}

static inline uint32_t find_sole_label(const labeller *state, uint32_t first_run, uint32_t run_count)
{
    uint32_t root = find_root(state->parents, state->run_labels[first_run]);
    for (uint32_t run = first_run + 1; run < first_run + run_count; run++)
        if (state->run_labels[run] != root && find_root(state->parents, state->run_labels[run]) != root)
            return MIXED;
    return root;
}

static inline void label_word_at_once(labeller *state, const word_view *word, uint32_t label,
                                      uint32_t run_count)
{
    for (uint32_t run = 0; run < run_count; run += WS_LABEL_SLACK)
        for (uint32_t i = 0; i < WS_LABEL_SLACK; i++)
            state->run_labels[(size_t)state->run_count + run + i] = (uint16_t)label;
    ws__patch_grow(&state->patches[label], count_bits(word->upper) + count_bits(word->lower),
                   word->x + (uint32_t)__builtin_ctzll(word->starts),
                   word->x + 63 - (uint32_t)__builtin_clzll(word->ends), word->y + (word->lower != 0));
}

static inline void label_word(labeller *state, const word_view *word)
{
    uint32_t first_run = state->run_count, run_count = count_bits(word->starts);
    uint32_t *sole = &state->sole_labels[word->x / 64];
    /* Each run's first contact, or its end if it has none: subtracting its start borrows that far. */
    uint64_t marked = word->contacts | word->ends;
    uint64_t firsts = marked & ~(marked - word->starts);
    bool all_touch = (firsts & ~word->contacts) == 0;
    if (all_touch && *sole != MIXED) {
        label_word_at_once(state, word, *sole = state->parents[*sole], run_count);
    } else {
        copy_labels(state, word, firsts);
        open_patches(state, word, firsts & ~word->contacts);
        measure_runs(state, word);
        for (uint64_t others = word->contacts & ~firsts; others; others &= others - 1)
            unite_runs(state, first_run + runs_up_to(word->starts, others) - 1,
                       word->first_run_above + runs_up_to(word->starts_above, others) - 1);
        *sole = all_touch ? find_sole_label(state, first_run, run_count) : MIXED;
    }
    state->run_count += run_count;
}

/* Drops each contact that has another before it in the same stretch of `both`, where neither run ends. */
static inline ws_row first_contacts(ws_row north, ws_row both)
{
    ws_row after = north << 1 & both;
    return north & ~(after | (both & ~(both + after))); /* the carry runs to the end of the stretch */
}

static inline void label_strip(labeller *state, const ws_joins *joins, ws_labels *labels, uint32_t strip)
{
    uint32_t above = strip ? strip - 1 : 0; /* the first has no contacts, so any strip will do */
    uint32_t y = strip << joins->paired;
    ws_row upper = joins->walkable[y], lower = joins->paired ? joins->walkable[y + 1] : (ws_row){0};
    ws_row west = joins->west[strip], ends = (upper | lower) & ~(west >> 1);
    ws_row contacts = first_contacts(joins->north[strip], west & joins->west[above]);
    labels->run_starts[strip] = (upper | lower) & ~(west & ~UINT64_C(1));
    uint32_t *first_runs = labels->first_runs;
    for (uint32_t w = 0; w < WS_ROW_WORDS; w++) {
        uint32_t first_run = first_runs[strip * WS_ROW_WORDS + w] = state->run_count;
        if (!ends[w])
            continue;
        word_view word = {upper[w],
                          lower[w],
                          labels->run_starts[strip][w],
                          ends[w],
                          contacts[w],
                          strip ? labels->run_starts[above][w] : 0,
                          first_runs[above * WS_ROW_WORDS + w],
                          w * 64,
                          y};
        label_word(state, &word);
        if ((west[w] & 1) && state->run_labels[first_run] != state->run_labels[first_run - 1])
            unite_runs(state, first_run, first_run - 1);
    }
}

static void unite_diagonals(const labeller *state, const ws_labels *labels, const ws_row *joined,
                            uint32_t strip, int32_t dx)
{
    for (uint32_t w = 0; w < WS_ROW_WORDS; w++) {
        for (uint64_t bits = joined[strip][w]; bits; bits &= bits - 1) {
            uint32_t x = w * 64 + (uint32_t)__builtin_ctzll(bits);
            unite_runs(state, ws__run_at(labels, x, strip),
                       ws__run_at(labels, (uint32_t)((int32_t)x + dx), strip - 1));
        }
    }
}

/* Adds each label's figures to its root's, and numbers the roots. A parent always comes before its child.
   Every label starts the next patch, and only a root keeps it: that costs less than a branch. */
static uint32_t fold_labels(const labeller *state)
{
    uint16_t *patch_of = state->parents;
    uint32_t count = 0;
    for (uint32_t label = 0; label < state->label_count; label++) {
        ws_patch part = state->patches[label];
        uint32_t parent = patch_of[label];
        state->patches[count] = part;
        state->patches[count].tiles = 0;
        patch_of[label] = (uint16_t)count;
        ws_patch *patch = &state->patches[patch_of[label] = patch_of[parent]];
        count += parent == label;
        ws__patch_add(patch, part);
    }
    return count;
}

void WS_KERNEL(label)(const ws_joins *joins, ws_labels *labels)
{
    labeller state = {labels->run_labels, labels->patch_of, labels->patches, .run_count = 1,
                      .sole_labels = {MIXED, MIXED, MIXED, MIXED}};
    state.run_labels[0] = 0;
    labels->paired = joins->paired;
    uint32_t strips = ws__strip_of(labels, joins->side);
    for (uint32_t strip = 0; strip < strips; strip++) {
        label_strip(&state, joins, labels, strip);
        if (joins->north_west && strip > 0) {
            unite_diagonals(&state, labels, joins->north_west, strip, -1);
            unite_diagonals(&state, labels, joins->north_east, strip, 1);
        }
    }
    labels->first_runs[(size_t)strips * WS_ROW_WORDS] = state.run_count;
    labels->patch_count = fold_labels(&state);
}
