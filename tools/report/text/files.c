/* What verify, copy, render, a shard and merge --check have to say, for people. */
#include "tools/report/formats.h"
#include "tools/report/prose.h"

enum {
    MESSAGE_INDENT = 6
};

static void print_damage(sink *out, const ws_damage *damage)
{
    text_print(out, damage->recomputable ? STYLE_WARNING : STYLE_BAD, "  %s", damage->part);
    if (damage->has_cell)
        text_print(out, STYLE_BOLD, " %s", prose_tile(damage->cell[0], damage->cell[1]).text);
    if (damage->map)
        text_print(out, STYLE_PLAIN, " in %s", damage->map);
    text_end_line(out);
    sink_repeat(out, ' ', MESSAGE_INDENT);
    text_wrap(out, STYLE_PLAIN, MESSAGE_INDENT, damage->message);
}

ws_status write_text_verify(report *run)
{
    const verify_outcome *verified = &run->verified;
    const ws_verification *totals = &verified->totals;
    text_print(run->out, STYLE_BOLD, "%s: ", run->world_path);
    if (verified->damaged == 0)
        text_line(run->out, STYLE_GOOD, "no damage");
    else
        text_line(run->out, STYLE_BAD, "%s", counted(verified->damaged, "damaged part").text);
    for (const kept_damage *kept = verified->first; kept; kept = kept->next)
        print_damage(run->out, &kept->damage);
    if (verified->kept < verified->damaged)
        text_line(run->out, STYLE_DIM, "  ... and %s more; --limit 0 lists all.",
                  grouped(verified->damaged - verified->kept).text);
    text_line(run->out, STYLE_DIM, "Checked %s, %s %s and %s%s.", counted(totals->cells, "cell").text,
              grouped(totals->summaries).text, totals->summaries == 1 ? "summary" : "summaries",
              counted(totals->results, "result").text, prose_duration(run).text);
    return WS_OK;
}

ws_status write_text_copy(report *run)
{
    text_line(run->out, STYLE_BOLD, "Copied %s to %s (%s)%s.", run->world_path, run->saved.path,
              prose_bytes(run->saved.bytes).text, prose_duration(run).text);
    return WS_OK;
}

ws_status write_text_shard(report *run)
{
    text_line(run->out, STYLE_BOLD, "Scanned shard %u/%u (%s) into %s (%s)%s.", run->shard_index,
              run->shard_count, counted(run->work.cells_total, "cell").text, run->saved.path,
              prose_bytes(run->saved.bytes).text, prose_duration(run).text);
    return WS_OK;
}

ws_status write_text_parts(report *run)
{
    uint64_t sound = 0;
    for (const kept_part *part = run->parts; part; part = part->next) {
        sound += part->state == WS_PART_SOUND;
        if (part->state == WS_PART_SOUND)
            continue;
        text_put(run->out, STYLE_PLAIN, " ");
        if (part->count)
            text_print(run->out, STYLE_BOLD, " %u/%u", part->index, part->count);
        if (part->path)
            text_print(run->out, STYLE_BOLD, " %s", part->path);
        text_line(run->out, STYLE_BAD, ": %s", part->message);
    }
    text_print(run->out, STYLE_BOLD, "%s: ", run->world_path);
    text_line(run->out, run->parts_complete ? STYLE_GOOD : STYLE_BAD, "%s, %s to merge",
              counted(sound, "sound part").text, run->parts_complete ? "ready" : "not ready");
    return WS_OK;
}

ws_status write_text_picture(report *run)
{
    text_line(run->out, STYLE_BOLD, "Drew %s (%u by %u pixels, %s)%s.", run->saved.path, run->drawn.width,
              run->drawn.height, prose_bytes(run->saved.bytes).text, prose_duration(run).text);
    if (run->drawn.is_heat_map)
        text_line(run->out, STYLE_DIM, "From this far it is a heat map; --box or --finding shows tiles.");
    return WS_OK;
}
