/* What the text reports share. */
#ifndef REPORT_PROSE_H
#define REPORT_PROSE_H

#include "tools/base/phrases.h"
#include "tools/report/budgets.h"
#include "tools/report/report.h"

#define RULES_FILE_NAME "worldscan.rules.json"

/* "3 findings (1 occlusion, 2 unreachable)" or "no findings", without a line end. */
void prose_counts_by_kind(sink *out, const uint64_t counts[WS_KIND_LIMIT]);
void prose_finding_counts(const report *run);

/* Says so if the results are stale, or if the start was each map's largest region. */
void prose_caveats(const report *run);
void prose_staleness(const report *run);

/* "  maps/town.tmx:83", as editors and terminals open it. A NULL file or a line of 0 is left out. */
void prose_file(sink *out, const char *file, uint64_t line);

/* "reachable", "blocked" and so on. */
const char *prose_reach(const ws_surface *surface);

typedef struct ranked_map {
    const ws_map *map; /* NULL in a place that is still free */
    uint64_t index;    /* in the snapshot */
    uint64_t score;
} ranked_map;

/* Keeps the `count` maps of `ranked` sorted by score, highest first; of equals, the earlier stays ahead. */
void rank_map(ranked_map *ranked, size_t count, ranked_map entry);

/* Whether any map has a second name to show. */
bool prose_has_labels(const report *run);

/* "12 tiles, was 9", or for a hot spot that asks for more "140 planes, was 131". */
phrase prose_growth(const ws_finding *finding);

/* What the gate compares: "12 tiles", for a cavity "40 voxels", for a view "3 samples". */
phrase prose_size(const ws_finding *finding);

/* The same under the heading "Tiles", which spares that word. */
phrase prose_tiles_column(const ws_finding *finding);

enum {
    TILE_FIGURES = 4,
    MOST_FIGURES = TILE_FIGURES + MEASURE_COUNT + 1
};

/* A map's walkable, unreachable, trapped and occluded tiles, its greatest amounts, and its findings. */
typedef struct figure_row {
    phrase of[MOST_FIGURES];
    size_t count;
} figure_row;

figure_row prose_figure_titles(uint32_t measures);

/* Each as "12 (+3)". A NULL map counts as empty. */
figure_row prose_figure_changes(const ws_map *before, const ws_map *after, uint32_t measures);

/* "Decoded 16 of 16 cells (2 threads, vector code avx2)". Like a duration, the part that depends on the
 * machine is for a terminal; or for --verbose. */
phrase prose_scan_work(const report *run);

/* " in 0.25 s" on a terminal. Elsewhere it is empty, so that saved reports can be compared. */
phrase prose_duration(const report *run);

/* The heading above suggestions. */
void prose_begin_next_steps(sink *out);

/* A command to paste, with a comment above it. `words` follow the program's name, and end in NULL.
   `map` is the value for --map, or NULL. */
void prose_suggest(const report *run, const char *purpose, const char *const *words, const char *map);

/* The same for the command that was typed, with `options` added. */
void prose_suggest_again(const report *run, const char *purpose, const char *const *options);

/* The same for the command in `words`, on the sources that were typed. */
void prose_suggest_on_sources(const report *run, const char *purpose, const char *const *words);

/* A table of the world's edits, if it has any. */
ws_status prose_journal(const report *run);

/* The tiles around the one that a query is at, as characters. */
ws_status prose_picture(const report *run);

#endif
