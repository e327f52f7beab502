/* CSV files of markers or links that lie in a project. */
#ifndef WS_GUESS_TABLES_H
#define WS_GUESS_TABLES_H

#include "partition/guess/trial.h"

typedef struct ws_found_table {
    const char *path;
    const char *name; /* from the rules file */
    ws_places places;
    size_t first_sounding;
    const char *fault; /* why it cannot be read, or NULL */
} ws_found_table;

typedef WS_LIST(ws_found_table) ws_found_tables;

/* Reads them, and asks the trial how far each marker is from walkable ground. */
ws_status ws__find_tables(ws_guess *guess, ws_found_tables *tables, ws_trial *trial);

/* After the trial: puts those that are about its maps in the rules, and counts their entrances. */
void ws__adopt_tables(ws_guess *guess, const ws_found_tables *tables, ws_trial *trial);

#endif
