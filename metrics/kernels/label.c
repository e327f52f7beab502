/*
 * Labels the regions of one cell by runs, in one pass.
 *
 * Most runs touch one run above them or none. Such a run copies that label or takes a new one, without a
 * branch. Only the other contacts, a fifth of them on noise and fewer on real maps, go through union-find.
 * On real maps most words lie under a word that is all one region, and take its label at a stroke.
 * The smaller label always wins, so a region's root is the label of its first run: its anchor.
 */
#include "metrics/kernels/variant.h"

typedef struct labeller {
    uint16_t *run_labels;
    uint16_t *parents;
    ws_patch *patches; /* by label, until they are folded */
    uint32_t run_count, label_count;
    uint32_t
        sole_labels[WS_ROW_WORDS]; /* of each word of the last row: the region of all its runs, or MIXED */
} labeller;

#define MIXED UINT32_MAX

/* One word of a row, and of the row above it. */
typedef struct word_view {
    uint64_t walkable, starts, ends;
    uint64_t contacts; /* the first tile of each stretch where one run is joined to one run above */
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

/* How many runs start at or before the lowest set bit of `bits`. */
static inline uint32_t runs_up_to(uint64_t starts, uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(starts & (bits ^ (bits - 1)));
}

static inline void grow_patch(ws_patch *patch, uint32_t tiles, uint32_t x0, uint32_t x1, uint32_t y)
{
    patch->tiles += tiles;
    patch->x0 = (uint16_t)WS_MIN(patch->x0, x0);
    patch->x1 = (uint16_t)WS_MAX(patch->x1, x1);
    patch->y1 = (uint16_t)y;
}

/* `firsts` has one bit in each run: its first contact, or its end if it has none. */
static inline void copy_labels(labeller *state, const word_view *word, uint64_t firsts)
{
    uint16_t *next = state->run_labels + state->run_count;
    /* Run 0 is a dummy, so that a run with nothing above it still reads within bounds. */
    const uint16_t *above = state->run_labels + word->first_run_above - 1;
    uint64_t starts_above = word->starts_above, lone = firsts & ~word->contacts;
    uint32_t fresh = state->label_count;
    for (; firsts; firsts &= firsts - 1) {
        uint32_t alone = (lone & firsts & -firsts) != 0, label = above[runs_up_to(starts_above, firsts)];
        *next++ = (uint16_t)(label ^ ((label ^ fresh) & -alone));
        fresh += alone;
    }
    for (; lone; lone &= lone - 1) {
        uint16_t x0 =
            (uint16_t)(word->x + 63 - (uint32_t)__builtin_clzll(word->starts & (lone ^ (lone - 1))));
        state->parents[state->label_count] = (uint16_t)state->label_count;
        state->patches[state->label_count++] =
            (ws_patch){.x0 = x0, .y0 = (uint8_t)word->y, .anchor_x = (uint8_t)x0};
    }
}

static inline void measure_runs(labeller *state, const word_view *word)
{
    const uint16_t *next = state->run_labels + state->run_count;
    ws_patch *patches = state->patches;
    uint32_t left = word->x, y = word->y;
    for (uint64_t starts = word->starts, ends = word->ends; starts; starts &= starts - 1, ends &= ends - 1) {
        uint32_t x0 = (uint32_t)__builtin_ctzll(starts), x1 = (uint32_t)__builtin_ctzll(ends);
        grow_patch(&patches[*next++], x1 - x0 + 1, left + x0, left + x1, y);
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
    grow_patch(&state->patches[label], (uint32_t)__builtin_popcountll(word->walkable),
               word->x + (uint32_t)__builtin_ctzll(word->walkable),
               word->x + 63 - (uint32_t)__builtin_clzll(word->walkable), word->y);
}

static inline void label_word(labeller *state, const word_view *word)
{
    uint32_t first_run = state->run_count, run_count = (uint32_t)__builtin_popcountll(word->starts);
    uint32_t *sole = &state->sole_labels[word->x / 64];
    /* Subtracting a run's start borrows up to its first marked bit, and no further. */
    uint64_t marked = word->contacts | word->ends;
    uint64_t firsts = marked & ~(marked - word->starts);
    bool all_touch = (firsts & ~word->contacts) == 0;
    if (all_touch && *sole != MIXED) {
        label_word_at_once(state, word, *sole = state->parents[*sole], run_count);
    } else {
        copy_labels(state, word, firsts);
        measure_runs(state, word);
        for (uint64_t others = word->contacts & ~firsts; others; others &= others - 1)
            unite_runs(state, first_run + runs_up_to(word->starts, others) - 1,
                       word->first_run_above + runs_up_to(word->starts_above, others) - 1);
        *sole = all_touch ? find_sole_label(state, first_run, run_count) : MIXED;
    }
    state->run_count += run_count;
}

static inline void label_row(labeller *state, const ws_joins *joins, ws_labels *labels, uint32_t y)
{
    uint32_t above = y ? y - 1 : 0; /* row 0 has no contacts, so any row will do */
    ws_row walkable = joins->walkable[y], west = joins->west[y], north = joins->north[y];
    ws_row ends = walkable & ~(west >> 1), contacts = north & ~(north << 1 & west & joins->west[above]);
    labels->run_starts[y] = walkable & ~(west & ~UINT64_C(1));
    uint32_t *first_runs = labels->first_runs;
    for (uint32_t w = 0; w < WS_ROW_WORDS; w++) {
        uint32_t first_run = first_runs[y * WS_ROW_WORDS + w] = state->run_count;
        if (!walkable[w])
            continue;
        word_view word = {walkable[w],
                          labels->run_starts[y][w],
                          ends[w],
                          contacts[w],
                          y ? labels->run_starts[above][w] : 0,
                          first_runs[above * WS_ROW_WORDS + w],
                          w * 64,
                          y};
        label_word(state, &word);
        if ((west[w] & 1) && state->run_labels[first_run] != state->run_labels[first_run - 1])
            unite_runs(state, first_run, first_run - 1);
    }
}

static void unite_diagonals(const labeller *state, const ws_labels *labels, const ws_row *joined, uint32_t y,
                            int32_t dx)
{
    for (uint32_t w = 0; w < WS_ROW_WORDS; w++) {
        for (uint64_t bits = joined[y][w]; bits; bits &= bits - 1) {
            uint32_t x = w * 64 + (uint32_t)__builtin_ctzll(bits);
            unite_runs(state, ws__run_at(labels, x, y),
                       ws__run_at(labels, (uint32_t)((int32_t)x + dx), y - 1));
        }
    }
}

/* Adds each label's figures to its root's, and numbers the roots. A parent always comes before its child. */
static uint32_t fold_labels(const labeller *state)
{
    uint16_t *patch_of = state->parents;
    uint32_t count = 0;
    for (uint32_t label = 0; label < state->label_count; label++) {
        ws_patch part = state->patches[label];
        if (patch_of[label] == label) {
            state->patches[count] = part;
            patch_of[label] = (uint16_t)count++;
            continue;
        }
        patch_of[label] = patch_of[patch_of[label]];
        ws_patch *patch = &state->patches[patch_of[label]];
        patch->tiles += part.tiles;
        patch->x0 = WS_MIN(patch->x0, part.x0);
        patch->x1 = WS_MAX(patch->x1, part.x1);
        patch->y1 = WS_MAX(patch->y1, part.y1);
    }
    return count;
}

void WS_KERNEL(label)(const ws_joins *joins, ws_labels *labels)
{
    labeller state = {labels->run_labels, labels->patch_of, labels->patches, .run_count = 1,
                      .sole_labels = {MIXED, MIXED, MIXED, MIXED}};
    state.run_labels[0] = 0;
    for (uint32_t y = 0; y < joins->side; y++) {
        label_row(&state, joins, labels, y);
        if (joins->north_west && y > 0) {
            unite_diagonals(&state, labels, joins->north_west, y, -1);
            unite_diagonals(&state, labels, joins->north_east, y, 1);
        }
    }
    labels->first_runs[(size_t)joins->side * WS_ROW_WORDS] = state.run_count;
    labels->patch_count = fold_labels(&state);
}
