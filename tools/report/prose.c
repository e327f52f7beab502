#include "tools/report/prose.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_WORDS_TO_REPEAT = 12
};

void prose_counts_by_kind(sink *out, const uint64_t counts[WS_KIND_LIMIT])
{
    uint64_t total = finding_total(counts);
    if (total == 0) {
        text_put(out, STYLE_GOOD, "no findings");
        return;
    }
    text_put(out, STYLE_BAD, counted(total, "finding").text);
    const char *separator = " (";
    for (ws_kind kind = 0; ws_kind_name(kind); kind++) {
        if (counts[kind] == 0)
            continue;
        text_print(out, STYLE_PLAIN, "%s%s %s", separator, grouped(counts[kind]).text, ws_kind_name(kind));
        separator = ", ";
    }
    text_put(out, STYLE_PLAIN, ")");
}

void prose_finding_counts(const report *run)
{
    prose_counts_by_kind(run->out, ws_snapshot_info(run->snapshot)->finding_counts);
}

void prose_staleness(const report *run)
{
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    if (info->scanned && info->stale)
        text_wrap(run->out, STYLE_WARNING, 0,
                  "These results are stale: the world has changed since its last scan.");
}

void prose_caveats(const report *run)
{
    prose_staleness(run);
    if (ws_snapshot_info(run->snapshot)->starts_from_largest)
        text_wrap(run->out, STYLE_WARNING, 0,
                  "There is no entrance, so the start is each map's largest region.");
}

phrase prose_size(const ws_finding *finding)
{
    return finding->kind == WS_KIND_CAVITY
               ? counted(finding->volume, "voxel")
               : counted(finding->tiles, finding->kind == WS_KIND_VIEW ? "sample" : "tile");
}

phrase prose_tiles_column(const ws_finding *finding)
{
    return finding->kind == WS_KIND_CAVITY || finding->kind == WS_KIND_VIEW ? prose_size(finding)
                                                                            : grouped(finding->tiles);
}

phrase prose_growth(const ws_finding *finding)
{
    if (overrun_rose(finding))
        return prose_amount_since(finding->overrun, finding->former_amount);
    return phrase_of("%s, was %s", prose_size(finding).text, grouped(finding->former_size).text);
}

static phrase describe_change(uint64_t before, uint64_t after)
{
    return before == after ? grouped(after)
                           : phrase_of("%s (%s)", grouped(after).text, prose_difference(before, after).text);
}

figure_row prose_figure_titles(uint32_t measures)
{
    figure_row row = {{{"Walkable"}, {"Unreachable"}, {"Trapped"}, {"Occluded"}}, TILE_FIGURES};
    for (uint32_t measure = 0; measure < MEASURE_COUNT; measure++)
        if (has_measure(measures, measure))
            row.of[row.count++] = phrase_of("%s", measure_title(measure));
    row.of[row.count++] = (phrase){"Findings"};
    return row;
}

figure_row prose_figure_changes(const ws_map *before, const ws_map *after, uint32_t measures)
{
    static const ws_map empty;
    before = before ? before : &empty;
    after = after ? after : &empty;
    figure_row row = {{describe_change(before->walkable_tiles, after->walkable_tiles),
                       describe_change(before->unreachable_tiles, after->unreachable_tiles),
                       describe_change(before->trapped_tiles, after->trapped_tiles),
                       describe_change(before->occluded_tiles, after->occluded_tiles)},
                      TILE_FIGURES};
    for (uint32_t measure = 0; measure < MEASURE_COUNT; measure++)
        if (has_measure(measures, measure))
            row.of[row.count++] = prose_greatest_change(before, after, measure);
    row.of[row.count++] =
        describe_change(finding_total(before->finding_counts), finding_total(after->finding_counts));
    return row;
}

void prose_file(sink *out, const char *file, uint64_t line)
{
    if (!file)
        return;
    text_print(out, STYLE_DIM, "  %s", file);
    if (line > 0)
        text_print(out, STYLE_DIM, ":%" PRIu64, line);
}

const char *prose_reach(const ws_surface *surface)
{
    if (!surface->walkable)
        return "blocked";
    if (surface->reachable != WS_ANSWER_YES)
        return surface->reachable == WS_ANSWER_NO ? "unreachable" : "not scanned";
    return surface->trapped == WS_ANSWER_YES ? "trapped" : "reachable";
}

void rank_map(ranked_map *ranked, size_t count, ranked_map entry)
{
    size_t place = count;
    while (place > 0 && (!ranked[place - 1].map || ranked[place - 1].score < entry.score)) {
        if (place < count)
            ranked[place] = ranked[place - 1];
        place--;
    }
    if (place < count)
        ranked[place] = entry;
}

phrase prose_scan_work(const report *run)
{
    const ws_work *work = &run->work;
    /* A shard reads the cells around its own too. */
    phrase cells = run->subject == SUBJECT_SHARD
                       ? phrase_of("Decoded %s for a share of %s", counted(work->cells_decoded, "cell").text,
                                   grouped(work->cells_total).text)
                       : phrase_of("Decoded %s of %s", grouped(work->cells_decoded).text,
                                   counted(work->cells_total, "cell").text);
    if (!run->verbose && !run->out->terminal)
        return cells;
    return phrase_of("%s (%s, vector code %s)", cells.text, counted(work->threads, "thread").text,
                     work->simd);
}

phrase prose_duration(const report *run)
{
    return run->out->terminal ? phrase_of(" in %.2f s", run->seconds) : (phrase){""};
}

void prose_begin_next_steps(sink *out)
{
    text_end_line(out);
    text_line(out, STYLE_BOLD, "Next");
}

static void put_word(sink *out, const char *word)
{
    sink_put(out, " ");
    text_shell_word(out, STYLE_COMMAND, word);
}

static void put_words(sink *out, const char *const *words)
{
    for (; *words; words++)
        put_word(out, *words);
}

static void begin_suggestion(const report *run, const char *purpose)
{
    text_line(run->out, STYLE_DIM, "  # %s", purpose);
    sink_put(run->out, " ");
    put_word(run->out, run->command_line[0]);
}

void prose_suggest(const report *run, const char *purpose, const char *const *words, const char *map)
{
    begin_suggestion(run, purpose);
    put_words(run->out, words);
    if (map) {
        /* As a word of its own, a name that starts with dashes would be read as an option. */
        text_put(run->out, STYLE_COMMAND, *map == '-' ? " --map=" : " --map ");
        text_shell_word(run->out, STYLE_COMMAND, map);
    }
    text_end_line(run->out);
}

/* A wildcard may have become hundreds of files. */
static bool too_many_to_repeat(const char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    return count > MOST_WORDS_TO_REPEAT;
}

static bool any_looks_like_option(const char *const *words)
{
    while (*words && **words != '-')
        words++;
    return *words;
}

void prose_suggest_on_sources(const report *run, const char *purpose, const char *const *words)
{
    if (too_many_to_repeat(run->operands)) {
        text_print(run->out, STYLE_DIM, "  # %s: give the same sources to", purpose);
        put_word(run->out, run->command_line[0]);
        put_words(run->out, words);
    } else if (any_looks_like_option(run->operands)) {
        begin_suggestion(run, purpose);
        put_words(run->out, words);
        put_word(run->out, "--");
        put_words(run->out, run->operands);
    } else {
        begin_suggestion(run, purpose);
        put_word(run->out, words[0]);
        put_words(run->out, run->operands);
        put_words(run->out, words + 1);
    }
    text_end_line(run->out);
}

void prose_suggest_again(const report *run, const char *purpose, const char *const *options)
{
    if (too_many_to_repeat(run->command_line)) {
        text_print(run->out, STYLE_DIM, "  # %s: run the same command with", purpose);
        put_words(run->out, options);
    } else {
        const char *const *typed = run->command_line + 1;
        begin_suggestion(run, purpose);
        for (; *typed && strcmp(*typed, "--") != 0; typed++)
            put_word(run->out, *typed);
        put_words(run->out, options);
        put_words(run->out, typed);
    }
    text_end_line(run->out);
}

bool prose_has_labels(const report *run)
{
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++)
        if (map->label)
            return true;
    return false;
}
