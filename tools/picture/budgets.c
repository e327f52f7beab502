#include "tools/picture/budgets.h"

#include "tools/base/failure.h"
#include "tools/base/phrases.h"
#include "tools/picture/colours.h"

#include <stdio.h>

static const struct {
    picture_overlay overlay;
    const char *label;
} measures[] = {[WS_MEASURE_PLANES] = {OVERLAY_VIEW, "Planes in view"},
                [WS_MEASURE_COST] = {OVERLAY_VIEW, "Cost in view"},
                [WS_MEASURE_MEMORY] = {OVERLAY_STREAMING, "Memory to load"}};

/* Within the budget, only the lightness changes. */
static const uint32_t colours[] = {
    [STRAIN_QUARTER] = 0x14503C,        [STRAIN_HALF] = 0x2A7856,
    [STRAIN_THREE_QUARTERS] = 0x4FA077, [STRAIN_FULL] = 0x86C7A0,
    [STRAIN_OVER] = COLOUR_OVER_BUDGET, [STRAIN_TWICE_OVER] = COLOUR_FAR_OVER_BUDGET};

uint32_t colour_of_strain(strain level)
{
    return OPAQUE | colours[level];
}

/* The greatest amount of any step but the last. */
static uint64_t limit_of(strain level, uint64_t budget)
{
    return level == STRAIN_OVER ? 2 * budget : budget * level / STRAIN_FULL;
}

uint32_t budget_overlays(const ws_map_rules *rules)
{
    uint32_t overlays = 0;
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        overlays |= rules->budgets[i] ? measures[i].overlay : 0;
    return overlays;
}

strain strain_of(const map_view *view, uint32_t overlays, const uint64_t amounts[WS_MEASURE_LIMIT])
{
    strain worst = STRAIN_NONE;
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        uint64_t budget = view->rules->budgets[i];
        if (!budget || !(measures[i].overlay & overlays & view->overlays))
            continue;
        while (worst == STRAIN_NONE || (worst < STRAIN_TWICE_OVER && amounts[i] > limit_of(worst, budget)))
            worst++;
    }
    return worst;
}

strain strain_of_square(const map_view *view, uint32_t overlays, const ws_square *square)
{
    uint32_t known = 0;
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        known |= square->greatest[i] ? measures[i].overlay : 0;
    return strain_of(view, overlays & known, square->greatest);
}

static uint32_t stripe_of(uint32_t colour)
{
    return colour == COLOUR_OVER_BUDGET       ? COLOUR_FAR_OVER_BUDGET
           : colour == COLOUR_FAR_OVER_BUDGET ? COLOUR_OVER_BUDGET
                                              : 0;
}

void stripe_overruns(const canvas *band, spot origin)
{
    enum {
        PERIOD = 8
    };
    int64_t slant = (int64_t)(origin.y - origin.x);
    for (int64_t y = band->clip.top; y < band->clip.bottom; y++)
        for (int64_t x = band->clip.left + (int64_t)((uint64_t)(y - slant - band->clip.left) % PERIOD);
             x < band->clip.right; x += PERIOD) {
            uint32_t *pixel = canvas_at(band, x, y), stripe = stripe_of(*pixel & ~OPAQUE);
            *pixel = stripe ? OPAQUE | stripe : *pixel;
        }
}

bool picture_add_budgets(picture_budgets *budgets, const ws_map_rules *rules, uint32_t overlays)
{
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (rules->budgets[i] && overlays & measures[i].overlay) {
            budgets->differ[i] |= budgets->amounts[i] && budgets->amounts[i] != rules->budgets[i];
            budgets->amounts[i] = rules->budgets[i];
        }
    return overlays & budget_overlays(rules);
}

picture_scale picture_scale_of(const picture_budgets *budgets, ws_measure measure)
{
    if (!budgets->amounts[measure])
        return (picture_scale){0};
    picture_scale scale = {.label = measures[measure].label};
    bool in_percent = budgets->differ[measure];
    uint64_t budget = in_percent ? 100 : budgets->amounts[measure];
    for (strain level = STRAIN_QUARTER; level <= STRAIN_TWICE_OVER; level++) {
        bool is_over = level >= STRAIN_OVER;
        uint64_t bound = limit_of(is_over ? level - 1 : level, budget);
        if (!is_over && level > STRAIN_QUARTER && bound == limit_of(level - 1, budget))
            continue; /* a budget under 4 has no amount in it */
        phrase amount = in_percent ? phrase_of("%s%%", grouped(bound).text) : prose_amount(measure, bound);
        snprintf(scale.steps[scale.count].label, sizeof scale.steps->label, "%s %.24s",
                 level == STRAIN_OVER ? "over budget: >"
                 : is_over            ? ">"
                                      : "\u2264",
                 amount.text);
        scale.steps[scale.count].colour = colours[level];
        scale.steps[scale.count++].stripe = stripe_of(colours[level]);
    }
    return scale;
}

ws_status picture_require_budgets(ws_snapshot *snapshot, const ws_map *map, uint32_t overlays,
                                  ws_error *error)
{
    uint32_t lacking = overlays & OVERLAY_BUDGETS;
    uint64_t count = map ? 1 : ws_snapshot_info(snapshot)->map_count;
    for (uint64_t i = 0; lacking && i < count; i++) {
        const ws_map_rules *rules;
        ws_status status =
            ws_snapshot_rules(snapshot, map ? map : ws_snapshot_map(snapshot, i), &rules, error);
        if (status != WS_OK)
            return status;
        lacking &= ~budget_overlays(rules);
    }
    if (!lacking)
        return WS_OK;
    bool is_view = lacking & OVERLAY_VIEW;
    return fail(error, WS_BAD_INPUT,
                "the overlay %s needs a budget, and %s%s has none; add %s to the rules, and pass them with "
                "--rules to scan",
                is_view ? "view" : "streaming", map ? "the map " : "the world", map ? map->id : "",
                is_view ? "\"view\": {\"planes\": 128}"
                        : "\"streaming\": {\"memory\": \"256M\"} and each module's \"memory\"");
}
