/*
 * Labels the regions of one cell by runs, in one pass.
 *
 * Most runs touch one run above them or none. Such a run copies that label or takes a new one, without a
 * branch. Only the other contacts, a fifth of them on noise and fewer on real maps, go through union-find.
 * The smaller label always wins, so a region's root is the label of its first run: its anchor.
 */
#include "metrics/kernels/variant.h"

typedef struct labeller {
    uint16_t *run_labels;
    uint16_t *parents;
    ws_patch *patches; /* by label, until they are folded */
    uint32_t run_count, label_count;
} labeller;

/* One word of a row, and of the row above it. */
typedef struct word_view {
    uint64_t starts, ends;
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

/* `firsts` has one bit in each run: its first contact, or its end if it has none. */
static inline void label_runs(labeller *state, const word_view *word, uint64_t firsts)
{
    uint16_t *restrict run_labels = state->run_labels, *restrict parents = state->parents;
    ws_patch *restrict patches = state->patches;
    uint32_t run = state->run_count, fresh = state->label_count;
    uint64_t starts = word->starts, ends = word->ends;
    for (; firsts; firsts &= firsts - 1, starts &= starts - 1, ends &= ends - 1) {
        uint8_t x0 = (uint8_t)(word->x + (uint32_t)__builtin_ctzll(starts));
        uint8_t x1 = (uint8_t)(word->x + (uint32_t)__builtin_ctzll(ends));
        uint32_t alone = (word->contacts & firsts & -firsts) == 0;
        /* Run 0 is a dummy, so that this read is in bounds for a run with nothing above it. */
        uint32_t above = run_labels[word->first_run_above + runs_up_to(word->starts_above, firsts) - 1];
        uint32_t label = above ^ ((above ^ fresh) & -alone);
        parents[fresh] = (uint16_t)fresh;
        patches[fresh] = (ws_patch){.x0 = x0, .y0 = (uint8_t)word->y, .anchor_x = x0};
        fresh += alone;
        run_labels[run++] = (uint16_t)label;

        ws_patch *patch = &patches[label];
        patch->tiles += x1 - x0 + 1U;
        patch->x0 = WS_MIN(patch->x0, x0);
        patch->x1 = WS_MAX(patch->x1, x1);
        patch->y1 = (uint8_t)word->y;
    }
    state->run_count = run;
    state->label_count = fresh;
}

static inline void label_word(labeller *state, const word_view *word)
{
    uint32_t first_run = state->run_count;
    /* Subtracting a run's start borrows up to its first marked bit, and no further. */
    uint64_t marked = word->contacts | word->ends;
    uint64_t firsts = marked & ~(marked - word->starts);
    label_runs(state, word, firsts);
    for (uint64_t others = word->contacts & ~firsts; others; others &= others - 1)
        unite_runs(state, first_run + runs_up_to(word->starts, others) - 1,
                   word->first_run_above + runs_up_to(word->starts_above, others) - 1);
}

static void label_row(labeller *state, const ws_joins *joins, ws_labels *labels, uint32_t y)
{
    uint32_t above = y ? y - 1 : 0; /* row 0 has no contacts, so any row will do */
    for (uint32_t w = 0; w < WS_ROW_WORDS; w++) {
        uint64_t walkable = joins->walkable[y][w], west = joins->west[y][w], north = joins->north[y][w];
        uint32_t first_run = state->run_count;
        word_view word = {.starts = walkable & ~(west & ~UINT64_C(1)),
                          .ends = walkable & ~(west >> 1),
                          .contacts = north & ~(north << 1 & west & joins->west[above][w]),
                          .starts_above = y ? labels->run_starts[above][w] : 0,
                          .first_run_above = y ? labels->first_runs[above * WS_ROW_WORDS + w] : 1,
                          .x = w * 64,
                          .y = y};
        labels->run_starts[y][w] = word.starts;
        labels->first_runs[y * WS_ROW_WORDS + w] = first_run;
        label_word(state, &word);
        if ((west & 1) && state->run_labels[first_run] != state->run_labels[first_run - 1])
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
    labeller state = {labels->run_labels, labels->patch_of, labels->patches, .run_count = 1};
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
