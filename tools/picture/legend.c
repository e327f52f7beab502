#include "tools/picture/legend.h"

#include "tools/picture/colours.h"
#include "tools/picture/letters.h"

enum {
    SWATCH = 14,
    LINE = 24,
    GAP = 20
};

typedef struct flow {
    const canvas *band;
    area where;
    int64_t x, y;
} flow;

static void end_line(flow *line)
{
    line->y += line->x > line->where.left ? LINE : 0;
    line->x = line->where.left;
}

/* Writes a label after room for its sample, and returns that room. */
static area add_label(flow *line, int64_t sample_width, const char *label)
{
    int64_t indent = sample_width ? sample_width + 7 : 0, width = indent + letters_width(label, TEXT_SIZE);
    if (line->x + width > line->where.right)
        end_line(line);
    area sample = {line->x, line->y + 1, line->x + sample_width, line->y + 1 + SWATCH};
    letters_paint(line->band, (area){line->x + indent, line->y, line->where.right, line->y + LINE}, label,
                  (lettering){TEXT_SIZE, COLOUR_FAINT_TEXT});
    line->x += width + GAP;
    return sample;
}

static area add_swatch(flow *line, picture_swatch swatch)
{
    area sample = add_label(line, SWATCH, swatch.label);
    canvas_fill(line->band, sample, lit(OPAQUE | swatch.colour, 0.3));
    canvas_fill(line->band, (area){sample.left + 1, sample.top + 1, sample.right - 1, sample.bottom - 1},
                OPAQUE | swatch.colour);
    return sample;
}

static void add_ramp(flow *line, picture_ramp ramp)
{
    area sample = add_label(line, (int64_t)PICTURE_HEAT_STEPS * SWATCH, ramp.label);
    for (size_t step = 0; step < PICTURE_HEAT_STEPS; step++, sample.left += SWATCH)
        canvas_fill(line->band, sample, OPAQUE | ramp.colours[step]);
}

static void add_scale(flow *line, picture_scale scale)
{
    add_label(line, 0, scale.label);
    for (size_t i = 0; i < scale.count; i++) {
        area sample = add_swatch(line, (picture_swatch){scale.steps[i].label, scale.steps[i].colour});
        canvas own;
        if (canvas_part(line->band, sample, &own))
            stripe_overruns(&own, (spot){(double)sample.left + 4, (double)sample.top});
    }
    end_line(line);
}

int64_t legend_paint(const legend *key, area where, const canvas *band)
{
    const canvas nowhere = {.clip = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN}};
    flow line = {band ? band : &nowhere, where, where.left, where.top};
    for (ws_measure measure = 0; ws_measure_name(measure); measure++)
        if (key->budgets.amounts[measure])
            add_scale(&line, picture_scale_of(&key->budgets, measure));
    for (size_t i = 0; picture_legend_at(i)->overlay < OVERLAY_MARKERS; i++) {
        const picture_legend *entry = picture_legend_at(i);
        if (!(key->overlays & entry->overlay))
            continue;
        if (key->has_heat && entry->overlay & OVERLAY_VERDICTS) {
            add_ramp(&line, picture_heat_ramp(entry));
            if ((key->overlays & OVERLAY_VERDICTS) < 2U * entry->overlay) /* it is the last of them */
                add_label(&line, 0, PICTURE_HEAT_LABEL);
            continue;
        }
        for (const picture_swatch *swatch = entry->swatches; swatch->label; swatch++)
            add_swatch(&line, *swatch);
    }

    if (key->has_cut)
        add_swatch(&line, picture_cut_swatch());
    for (mark_kind kind = 0; kind < MARK_KINDS; kind++)
        if (key->mark_kinds >> kind & 1) {
            area sample = add_label(&line, SWATCH, mark_name(kind));
            mark_paint(line.band, kind,
                       (spot){(double)sample.left + SWATCH / 2.0, (double)sample.top + SWATCH / 2.0},
                       kind == MARK_FAULT ? 3 : 6);
        }
    if (key->has_too_many_marks)
        add_label(&line, 0, "Too many markers and links to show; draw a box");
    end_line(&line);
    return line.y - where.top;
}
