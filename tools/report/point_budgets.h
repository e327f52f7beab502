/* What the budgets say of the tile that a query is at. */
#ifndef REPORT_POINT_BUDGETS_H
#define REPORT_POINT_BUDGETS_H

#include "tools/report/json/records.h"

/* The query is at a tile, and its map was scanned with a budget; with one for the view. */
bool point_has_budgets(const report *run);
bool point_has_samples(const report *run);

/* For each budget, the greatest amount in the tile's cell. */
ws_status record_cell_budgets(records *writer);

/* Those of the nearest tile that has any, if it is within a stride. */
ws_status record_nearest_samples(records *writer);

/* Both, for people. */
ws_status print_point_budgets(const report *run);

#endif
