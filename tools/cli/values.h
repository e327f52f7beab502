/* Readers for the values of options. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "tools/cli/choices.h"
#include "tools/cli/options.h"

/* These fill the row's `field`. */
option_reader read_flag;         /* bool */
option_reader read_text;         /* const char * */
option_reader read_date;         /* const char * */
option_reader read_number;       /* number_value */
option_reader read_power_of_two; /* number_value */
option_reader read_size;         /* number_value, in bytes */
option_reader read_rate;         /* number_value, in bytes a second */
option_reader read_coordinates;  /* coordinates_value */
option_reader read_cone;         /* coordinates_value */

option_reader read_shard;
option_reader read_kinds;
option_reader read_standings;
option_reader read_severities;
option_reader read_overlays;
option_reader read_format;
option_reader read_report;
option_reader read_colour;

/* Exactly `count` finite numbers, with commas between them. */
bool parse_coordinates(const char *text, size_t count, double *values);

bool are_whole(const double *values, size_t count, double least, double most);

/* Refuses a place that is not in whole tiles. */
ws_status check_tiles(const coordinates_value *place, ws_error *error);

/* The same, for a command that has --source-units. */
ws_status check_tiles_or_units(const coordinates_value *place, ws_error *error);

/* From any two opposite corners that have passed check_tiles. */
ws_box box_between(const double corner[2], const double opposite[2]);

/* The formats that can write `subject`. */
choices format_choices(report_subject subject);

#endif
