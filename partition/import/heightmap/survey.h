/* A look at the first few million samples of a heightmap, before it is read. */
#ifndef WS_HEIGHTMAP_SURVEY_H
#define WS_HEIGHTMAP_SURVEY_H

#include "partition/import/heightmap/heightmap.h"

typedef struct ws_relief {
    int32_t usual_step;       /* a round number that few steps between neighbours exceed; 1 or more */
    bool swapped_is_smoother; /* by far, with the bytes of each sample exchanged */
} ws_relief;

/* Leaves the heightmap at its first row. */
ws_status ws__survey_relief(ws_heightmap *map, ws_source *source, ws_relief *relief);

#endif
