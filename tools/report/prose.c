#include "tools/report/prose.h"

#include <inttypes.h>
#include <string.h>

enum {
    MESSAGE_INDENT = 6,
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

void prose_caveats(const report *run)
{
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    if (info->scanned && info->stale)
        text_wrap(run->out, STYLE_WARNING, 0,
                  "These results are stale: the world has changed since its last scan.");
    if (info->starts_from_largest)
        text_wrap(run->out, STYLE_WARNING, 0,
                  "There is no entrance, so the start is each map's largest region.");
}

phrase prose_tile(int32_t x, int32_t y)
{
    return phrase_of("%" PRId32 ",%" PRId32, x, y);
}

phrase prose_box(ws_box box)
{
    return phrase_of("%s,%s", prose_tile(box.x0, box.y0).text, prose_tile(box.x1, box.y1).text);
}

phrase prose_bytes(uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    return phrase_of("%.1f %s", amount, units[unit]);
}

void prose_finding_in(sink *out, const ws_finding *finding, bool names_map)
{
    ws_box box = finding->bounds;
    text_print(out, STYLE_BAD, "  %s", ws_kind_name(finding->kind));
    text_print(out, STYLE_BOLD, " at %s", prose_tile(finding->at.x, finding->at.y).text);
    if (finding->at.z != 0)
        text_print(out, STYLE_PLAIN, " (height %" PRId32 ")", finding->at.z);
    if (names_map)
        text_print(out, STYLE_PLAIN, " in %s", finding->map);
    if (box.x0 != box.x1 || box.y0 != box.y1)
        text_print(out, STYLE_DIM, "  box %s", prose_box(box).text);
    if (finding->file && finding->line > 0)
        text_print(out, STYLE_DIM, "  %s:%" PRIu64, finding->file, finding->line);
    text_end_line(out);
    sink_repeat(out, ' ', MESSAGE_INDENT);
    text_wrap(out, STYLE_PLAIN, MESSAGE_INDENT, finding->message);
}

void prose_finding(const report *run, const ws_finding *finding)
{
    prose_finding_in(run->out, finding, ws_snapshot_info(run->snapshot)->map_count > 1);
}

phrase prose_scan_work(const ws_work *work)
{
    return phrase_of("Decoded %s of %s (%s, vector code %s)", grouped(work->cells_decoded).text,
                     counted(work->cells_total, "cell").text, counted(work->threads, "thread").text,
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

void prose_suggest_again(const report *run, const char *purpose, const char *const *options)
{
    size_t count = 0;
    while (run->command_line[count])
        count++;
    if (count > MOST_WORDS_TO_REPEAT) { /* a wildcard may have become hundreds of files */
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
