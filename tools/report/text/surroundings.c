/* The surroundings of a tile, drawn with characters: two columns a tile, which is about square. */
#include "tools/report/prose.h"

#include <inttypes.h>

enum {
    REACH_X = 12, /* tiles on each side */
    REACH_Y = 5
};

typedef enum look {
    LOOK_REACHABLE,
    LOOK_BLOCKED,
    LOOK_UNREACHABLE,
    LOOK_TRAPPED,
    LOOK_OCCLUDED,
    LOOK_UNKNOWN,
    LOOK_ABSENT
} look;

static const struct {
    const char *glyph;
    text_style style;
    const char *meaning;
} looks[] = {
    [LOOK_REACHABLE] = {".", STYLE_PLAIN, "reachable"},
    [LOOK_BLOCKED] = {"#", STYLE_DIM, "blocked"},
    [LOOK_UNREACHABLE] = {"x", STYLE_BAD, "unreachable"},
    [LOOK_TRAPPED] = {"t", STYLE_BAD, "trapped"},
    [LOOK_OCCLUDED] = {"o", STYLE_WARNING, "occluded"},
    [LOOK_UNKNOWN] = {"?", STYLE_WARNING, "not scanned"},
    [LOOK_ABSENT] = {" ", STYLE_PLAIN, NULL},
};

static look look_of(const ws_surface *surface)
{
    if (!surface->walkable)
        return LOOK_BLOCKED;
    if (surface->reachable != WS_ANSWER_YES)
        return surface->reachable == WS_ANSWER_NO ? LOOK_UNREACHABLE : LOOK_UNKNOWN;
    if (surface->trapped == WS_ANSWER_YES)
        return LOOK_TRAPPED;
    return surface->occluded ? LOOK_OCCLUDED : LOOK_REACHABLE;
}

/* Of a tile's surfaces, the one nearest to the report's floor is drawn. */
typedef struct sighting {
    int32_t floor;
    int64_t distance;
    look nearest;
} sighting;

static bool note_look(void *context, const ws_surface *surface)
{
    sighting *seen = context;
    int64_t distance = imaxabs((int64_t)surface->at.z - seen->floor);
    if (distance < seen->distance)
        *seen = (sighting){seen->floor, distance, look_of(surface)};
    return true;
}

static int32_t clamp(int64_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : (int32_t)value;
}

static ws_status draw_row(const report *run, ws_box frame, int32_t y, unsigned *looks_drawn)
{
    ws_box centre = run->query.box;
    const char *gap = " ";
    for (int64_t x = frame.x0; x <= frame.x1; x++) {
        sighting seen = {run->floor, INT64_MAX, LOOK_ABSENT};
        ws_status status =
            ws_snapshot_surfaces(run->snapshot, run->point_map, (int32_t)x, y, note_look, &seen, run->error);
        if (status != WS_OK)
            return status;
        bool chosen = x == centre.x0 && y == centre.y0;
        sink_put(run->out, chosen ? "[" : gap);
        text_put(run->out, looks[seen.nearest].style, looks[seen.nearest].glyph);
        gap = chosen ? "]" : " ";
        *looks_drawn |= 1U << seen.nearest;
    }
    sink_put(run->out, *gap == ']' ? "]\n" : "\n");
    return WS_OK;
}

static void draw_legend(sink *out, unsigned looks_drawn)
{
    for (look each = 0; each < LOOK_ABSENT; each++) {
        if (looks_drawn & 1U << each) {
            text_print(out, looks[each].style, "  %s", looks[each].glyph);
            text_print(out, STYLE_DIM, " %s", looks[each].meaning);
        }
    }
    text_end_line(out);
}

ws_status prose_picture(const report *run)
{
    ws_box map = run->point_map->bounds;
    int64_t x = run->query.box.x0, y = run->query.box.y0;
    if (x < map.x0 || x > map.x1 || y < map.y0 || y > map.y1)
        return WS_OK;
    ws_box frame = {clamp(x - REACH_X, map.x0, map.x1), clamp(y - REACH_Y, map.y0, map.y1),
                    clamp(x + REACH_X, map.x0, map.x1), clamp(y + REACH_Y, map.y0, map.y1)};
    size_t top_width = text_columns(phrase_of("%" PRId32, frame.y0).text);
    size_t bottom_width = text_columns(phrase_of("%" PRId32, frame.y1).text);
    int margin = 2 + (int)(top_width > bottom_width ? top_width : bottom_width);
    unsigned looks_drawn = 0;
    text_end_line(run->out);
    text_line(run->out, STYLE_DIM, "%*s  x %" PRId32 " to %" PRId32, margin, "y", frame.x0, frame.x1);
    for (int64_t row = frame.y0; row <= frame.y1; row++) {
        text_print(run->out, STYLE_DIM, "%*" PRId64 " ", margin, row);
        ws_status status = draw_row(run, frame, (int32_t)row, &looks_drawn);
        if (status != WS_OK)
            return status;
    }
    draw_legend(run->out, looks_drawn);
    return WS_OK;
}
