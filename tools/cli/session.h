/* One run of a command: its arguments, its world and what it tells the user on the way. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "tools/cli/commands.h"
#include "tools/cli/destination.h"
#include "tools/cli/progress.h"

/* Called in place of the progress bar. False stops the work. */
typedef struct busy_hook {
    bool (*call)(void *context);
    void *context;
} busy_hook;

struct session {
    arguments args;
    ws_world *world;
    ws_baseline *baseline; /* or NULL */
    report report;         /* commands fill it as they go; it holds the snapshot */
    bool gate_failed;
    bool stop_expected; /* a signal ended the command, but is not what it failed for */
    double started;     /* seconds */
    ws_error error;
    sink messages; /* standard error */
    progress_bar progress;
    busy_hook while_busy;
    sink *capture;      /* takes the report in place of standard output, unless NULL */
    bool world_refused; /* the file did not open */
};

/* `args` is filled already. From here on SIGINT, SIGTERM and SIGHUP stop the work, not the process. */
void session_begin(session *current, const char *const *command_line);

/* For a command that runs inside another, on any thread: it prints nothing, and leaves signals alone. */
void session_begin_captured(session *current, const char *const *command_line, sink *capture);

void session_end(session *current);

/* Prints the library's warnings and progress, and stops it after a signal. */
ws_observer session_observer(session *current);

/* Checks first that the reports can be written, and reads --baseline. A NULL path is a temporary world. */
ws_status session_open_world(session *current, const char *path, ws_open_mode mode);

/* Each does nothing if the snapshot is already as it asks. */
ws_status session_open_snapshot(session *current);
void session_close_snapshot(session *current);

/* Opens the snapshot and looks there. A NULL id, as when --map is not given, is the only map. */
ws_status session_find_map(session *current, const char *id, const ws_map **map);

/* The same for a command that can cover every map: `map` stays as it is unless the options call for one. */
ws_status session_choose_map(session *current, const ws_map **map);

/* Refuses a world that has never been scanned, or such a map unless that is NULL. */
ws_status session_require_results(session *current, const ws_map *map);

/* Refuses a world whose results are missing or stale. */
ws_status session_require_current(session *current);

/* Warns in the words of those two refusals, after what follows from going on. */
void session_warn_of_results(session *current, const ws_map *map, const char *consequence);

/* Judges the open snapshot's findings by the baseline and the waivers. */
ws_status session_judge(session *current);

/* The tile at a place of 2 or 3 coordinates, which are in the source's units if --source-units says so. Of 2,
   its z is INT32_MAX. */
ws_status session_find_tile(session *current, const ws_map *map, const double *place, size_t count,
                            ws_point *tile);

/* The same for a radius, which must not be negative. */
uint32_t session_find_radius(const session *current, const ws_map *map, double length);

/* With --source-units, raises a point that lies just under a surface onto it. */
ws_status session_lift_onto_surface(session *current, const ws_map *map, ws_point *at);

/* Points the report at --at on `map`: its tile and, if it has a height, the surface that this chooses. */
ws_status session_choose_point(session *current, const ws_map *map);

/* A line on standard error, such as "worldscan: warning: ...". */
void session_tell(session *current, text_style style, const char *label, const char *message);

#endif
