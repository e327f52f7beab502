/* Reading markers and links, from the lists of a rules file and the CSV files that they name. */
#ifndef WS_RULES_PLACE_LISTS_H
#define WS_RULES_PLACE_LISTS_H

#include "partition/places.h"
#include "partition/text/json.h"

/* The range of a coordinate in a source's units. */
#define WS_FARTHEST_PLACE 1e15
#define WS_PLACE_RANGE "a number within 1e15 of 0"

typedef struct ws_place_reader {
    ws_arena *arena;
    ws_places *places;
    const ws_observer *observer;
    ws_error *error;
} ws_place_reader;

ws_status ws__places_read(ws_json *json, ws_arena *arena, ws_places *places);

/* `at` is [x, y] or [x, y, z]. */
ws_status ws__spot_read(const ws_json *json, const cJSON *at, ws_spot *spot);

/* Each row starts as a copy of `defaults`, whose origin names the file. */
ws_status ws__markers_read_csv(const ws_place_reader *reader, const ws_marker *defaults, bool source_units);
ws_status ws__links_read_csv(const ws_place_reader *reader, const ws_link *defaults, bool source_units);

/* These check what both spellings share, and name a place that has no id. */
ws_status ws__places_add_marker(const ws_place_reader *reader, ws_marker marker);
ws_status ws__places_add_link(const ws_place_reader *reader, ws_link link);

#endif
