#include "tools/cli/player.h"

#include "tools/base/failure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A copy, since a snapshot that stayed open would keep the stream from storing its summaries. */
struct known_map {
    known_map *next;
    bool is_default; /* for rows that name no map */
    map_outline outline;
    ws_transform transform;
    char id[];
};

static ws_status keep_map(player *moving, const ws_map *map, known_map **kept)
{
    for (*kept = moving->maps; *kept; *kept = (*kept)->next)
        if (strcmp((*kept)->id, map->id) == 0)
            return WS_OK;
    size_t id_size = strlen(map->id) + 1;
    known_map *added = malloc(sizeof *added + id_size);
    if (!added)
        return fail_for_memory(&moving->current->error);
    *added =
        (known_map){.next = moving->maps, .outline = {added->id, map->bounds}, .transform = *map->transform};
    memcpy(added->id, map->id, id_size);
    *kept = moving->maps = added;
    return WS_OK;
}

/* A NULL id is the map of --map, or the only one. */
static ws_status find_map(player *moving, const char *id, const known_map **found)
{
    known_map *known = moving->maps;
    while (known && !(id ? strcmp(known->id, id) == 0 : known->is_default))
        known = known->next;
    if (!known) {
        const ws_map *map;
        ws_status status = session_find_map(moving->current, id ? id : moving->current->args.map, &map);
        if (status == WS_OK)
            status = keep_map(moving, map, &known);
        session_close_snapshot(moving->current);
        if (!known)
            return status;
        known->is_default |= !id;
    }
    *found = known;
    return WS_OK;
}

ws_status player_begin(player *moving, session *current, const char *route_name)
{
    const arguments *args = &current->args;
    *moving = (player){.current = current, .route_name = route_name};
    ws_status status = session_open_snapshot(current);
    if (status != WS_OK)
        return status;
    const ws_world_info *info = ws_snapshot_info(current->report.snapshot);
    moving->cell_side = info->cell_side;
    current->report.stream.several_maps = info->map_count > 1;
    session_close_snapshot(current);
    /* A little short of a cell, so that rounding never makes a step longer than one. */
    moving->pace.length = 0.999 * moving->cell_side;
    moving->pace.extra_reach =
        args->cone.values[0] + 2.0 * moving->cell_side * (double)(args->block.value + 2);
    const known_map *chosen;
    return args->map ? find_map(moving, NULL, &chosen) : WS_OK;
}

void player_free(player *moving)
{
    for (size_t i = 0; i < moving->track_count; i++)
        track_free(&moving->tracks[i]);
    free(moving->tracks);
    free(moving->marks);
    while (moving->maps) {
        known_map *first = moving->maps;
        moving->maps = first->next;
        free(first);
    }
}

static bool add_track(player *moving, const char *name)
{
    size_t count = moving->track_count + 1;
    track *tracks = realloc(moving->tracks, count * sizeof *tracks);
    if (!tracks)
        return false;
    moving->tracks = tracks;
    source_mark *marks = realloc(moving->marks, count * sizeof *marks);
    if (!marks)
        return false;
    moving->marks = marks;
    tracks[count - 1] = (track){0};
    marks[count - 1] = (source_mark){.name = name};
    moving->track_count = count;
    return true;
}

static ws_status choose_distances(const player *moving, const ws_waypoint *row, waypoint *point)
{
    const arguments *args = &moving->current->args;
    if (row->range < 0 && !args->range.given)
        return fail(&moving->current->error, WS_BAD_INPUT,
                    "the source has no range; add --range R, or a column named range");
    point->range = row->range < 0 ? (uint32_t)args->range.value : (uint32_t)row->range;
    if (row->margin >= 0)
        point->margin = (uint32_t)row->margin;
    else if (args->margin.given)
        point->margin = (uint32_t)args->margin.value;
    else
        point->margin = ws_default_margin(point->range, moving->cell_side);
    return WS_OK;
}

/* In tiles and their fractions, so that a slow source keeps an even speed. */
static double tiles_along(const ws_transform *transform, const double axis[3], const double ground[2])
{
    const double farthest = 1e12; /* as in a route */
    double along = 0, length = 0;
    for (size_t i = 0, taken = 0; i < 3 && taken < 2; i++) {
        if (transform->z_axis[i] != 0)
            continue;
        along += (ground[taken++] - transform->origin[i]) * axis[i];
        length += axis[i] * axis[i];
    }
    double to_centre = ws_transform_is_identity(transform) ? 0 : 0.5;
    return fmax(-farthest, fmin(farthest, along / length - to_centre));
}

static void place_on_map(const player *moving, const known_map *map, const ws_waypoint *row, waypoint *point)
{
    point->map = &map->outline;
    if (!moving->current->args.source_units)
        return;
    point->position[0] = tiles_along(&map->transform, map->transform.x_axis, row->position);
    point->position[1] = tiles_along(&map->transform, map->transform.y_axis, row->position);
}

static ws_status fail_at_row(const player *moving, const ws_waypoint *row, ws_status status)
{
    ws_error *error = &moving->current->error, cause = *error;
    return fail(error, status, "%s:%" PRIu64 ": %s", moving->route_name, row->line, cause.message);
}

/* The replay's options fill in the distances, so that a search can vary them. */
static ws_status add_to_replay(const player *moving, const ws_waypoint *row, const waypoint *placed)
{
    ws_replay_point point = WS_REPLAY_POINT_INIT;
    point.source = row->source;
    point.map = placed->map->id;
    point.time = row->time;
    memcpy(point.position, placed->position, sizeof point.position);
    point.priority = row->priority;
    point.range = row->range;
    point.margin = row->margin;
    ws_status status = ws_replay_add(moving->replay, &point, &moving->current->error);
    return status == WS_OK ? WS_OK : fail_at_row(moving, row, status);
}

ws_status player_add(player *moving, const ws_waypoint *row)
{
    ws_error *error = &moving->current->error;
    waypoint point = {
        .time = row->time, .position = {row->position[0], row->position[1]}, .priority = row->priority};
    const known_map *map = NULL;
    ws_status status = choose_distances(moving, row, &point);
    if (status == WS_OK)
        status = find_map(moving, row->map, &map);
    if (!map)
        return fail_at_row(moving, row, status);
    place_on_map(moving, map, row, &point);
    if (row->source == moving->track_count && !add_track(moving, row->name))
        return fail_for_memory(error);
    if (moving->replay)
        return add_to_replay(moving, row, &point);
    if (!track_add(&moving->tracks[row->source], &point))
        return fail_for_memory(error);
    moving->waiting++;
    return WS_OK;
}

double player_next_stop(const player *moving)
{
    double soonest = INFINITY;
    for (size_t i = 0; i < moving->track_count; i++)
        soonest = fmin(soonest, track_next_stop(&moving->tracks[i], moving->pace));
    return soonest;
}

static ws_stream_source source_of(const player *moving, const track *way)
{
    const coordinates_value *cone = &moving->current->args.cone;
    ws_stream_source source = WS_STREAM_SOURCE_INIT;
    source.map = way->last.map->id;
    memcpy(source.position, way->position, sizeof source.position);
    if (!moving->complete || way->next < way->count)
        memcpy(source.velocity, way->velocity, sizeof source.velocity);
    memcpy(source.facing, way->velocity, sizeof source.facing);
    source.range = way->last.range;
    source.margin = way->last.margin;
    source.priority = way->last.priority;
    source.teleported = way->jumped;
    source.cone_range = (uint32_t)cone->values[0];
    if (cone->values[1] > 0)
        source.cone_degrees = cone->values[1];
    return source;
}

static ws_status show_source(player *moving, ws_stream *stream, size_t index)
{
    const track *way = &moving->tracks[index];
    ws_stream_source source = source_of(moving, way);
    ws_error *error = &moving->current->error;
    ws_status status = ws_stream_set_source(stream, index, &source, error);
    /* The route's reader and the options have checked all else. */
    if (status == WS_BAD_INPUT)
        return fail_more(error, " (--cache, --range)");
    source_mark *mark = &moving->marks[index];
    mark->map = way->last.map;
    memcpy(mark->position, way->position, sizeof mark->position);
    mark->reach = fmax(source.range, source.cone_range) + source.margin;
    return status;
}

ws_status player_advance(player *moving, ws_stream *stream, double time)
{
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < moving->track_count; i++) {
        track *way = &moving->tracks[i];
        size_t next = way->next;
        if (track_advance(way, moving->pace, time))
            status = show_source(moving, stream, i);
        moving->waiting -= way->next - next;
    }
    return status;
}
