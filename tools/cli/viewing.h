/* What `view` and `render --view` share. */
#ifndef CLI_VIEWING_H
#define CLI_VIEWING_H

#include "tools/cli/session.h"

option_reader read_doors;
option_reader read_view;

/* Whether any of --range, --fov, --eye-height and --doors was given. */
bool viewing_has_settings(const arguments *args);
ws_view_options viewing_options(const arguments *args);

/* The tile of a place with 2 or 3 coordinates, and a height that chooses its surface. */
ws_status viewing_find_place(session *current, const ws_map *map, const coordinates_value *place,
                             ws_point *at);

/* These are `render --view`: its options, before any world is opened, and its picture. */
ws_status viewing_check_picture(const arguments *args, ws_error *error);
ws_status viewing_write_picture(session *current, ws_output output, void *context);

#endif
