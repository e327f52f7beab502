#include "tools/cli/viewing.h"

#include "tools/base/failure.h"
#include "tools/cli/values.h"
#include "tools/picture/first_person.h"
#include "tools/report/views.h"

#include <math.h>
#include <string.h>
#include <strings.h>

ws_status read_doors(const option *row, const char *text, arguments *args, ws_error *error)
{
    args->doors = strcmp(text, "open") == 0     ? WS_DOORS_OPEN
                  : strcmp(text, "closed") == 0 ? WS_DOORS_CLOSED
                                                : WS_DOORS_AS_RULED;
    return args->doors ? WS_OK : choices_refuse(&(choices){{"open", "closed"}, 2}, row->name, text, error);
}

static bool parse_heading(const char *text, uint32_t *heading)
{
    static const char *const initials[] = {"n", "ne", "e", "se", "s", "sw", "w", "nw"};
    for (size_t i = 0; i < COUNT_OF(initials); i++) {
        *heading = 45 * (uint32_t)i;
        if (strcasecmp(text, initials[i]) == 0 || strcasecmp(text, compass_name(i)) == 0)
            return true;
    }
    double degrees;
    if (!parse_coordinates(text, 1, &degrees))
        return false;
    *heading = (uint32_t)lround(fmod(degrees, 360) + 360) % 360;
    return true;
}

ws_status read_view(const option *row, const char *text, arguments *args, ws_error *error)
{
    const char *last_comma = strrchr(text, ',');
    phrase place = phrase_of("%.*s", last_comma ? (int)(last_comma - text) : 0, text);
    args->view.text = text;
    args->view.count = parse_coordinates(place.text, 2, args->view.values) ? 2 : 3;
    if (last_comma && strlen(place.text) == (size_t)(last_comma - text) &&
        parse_coordinates(place.text, args->view.count, args->view.values) &&
        parse_heading(last_comma + 1, &args->heading))
        return WS_OK;
    return fail(
        error, WS_BAD_INPUT,
        "%s needs X,Y,HEADING or X,Y,Z,HEADING, with the heading in degrees clockwise from north, or as a "
        "name such as north or ne; not '%s'",
        row->name, text);
}

bool viewing_has_settings(const arguments *args)
{
    return args->range.given || args->fov.given || args->eye_height.given || args->doors;
}

ws_view_options viewing_options(const arguments *args)
{
    ws_view_options options = WS_VIEW_OPTIONS_INIT;
    options.stride = (uint32_t)args->stride.value;
    options.range = (uint32_t)args->range.value;
    options.fov = (uint32_t)args->fov.value;
    options.eye_height = (int32_t)args->eye_height.value;
    options.doors = args->doors;
    options.threads = (uint32_t)args->threads.value;
    if (args->cache.given)
        options.cache_bytes = args->cache.value;
    return options;
}

ws_status viewing_find_place(session *current, const ws_map *map, const coordinates_value *place,
                             ws_point *at)
{
    ws_status status = session_find_tile(current, map, place->values, place->count, at);
    return status == WS_OK && place->count == 3 && map->scanned ? session_lift_onto_surface(current, map, at)
                                                                : status;
}

ws_status viewing_check_picture(const arguments *args, ws_error *error)
{
    if (args->box.text || args->finding || args->isometric || args->height.text || args->overlays.given ||
        args->scale.given)
        return fail(error, WS_BAD_INPUT,
                    "--view draws what a player sees; leave out --box, --finding, --isometric, --z, "
                    "--overlays and --scale");
    if (args->size.value > FIRST_PERSON_MAX_SIDE)
        return fail(error, WS_BAD_INPUT, "with --view, --size goes up to %d", FIRST_PERSON_MAX_SIDE);
    return args->source_units ? WS_OK : check_tiles_or_units(&args->view, error);
}

ws_status viewing_write_picture(session *current, ws_output output, void *context)
{
    const arguments *args = &current->args;
    ws_view_options options = viewing_options(args);
    first_person request = {.options = &options,
                            .heading = args->heading,
                            .bare = args->bare,
                            .size = args->size.given ? (uint32_t)args->size.value : FIRST_PERSON_USUAL_SIDE};
    picture_outcome drawn = {0};
    ws_status status = session_find_map(current, args->map, &request.map);
    if (status == WS_OK)
        status = viewing_find_place(current, request.map, &args->view, &request.at);
    if (status == WS_OK)
        status =
            first_person_draw(current->report.snapshot, &request, output, context, &drawn, &current->error);
    current->report.drawn = (drawn_picture){.width = drawn.width, .height = drawn.height};
    return *current->report.interrupted ? fail(&current->error, WS_INTERRUPTED, "interrupted") : status;
}
