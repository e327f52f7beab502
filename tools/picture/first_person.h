/* What a player sees from one surface, as a PNG. */
#ifndef PICTURE_FIRST_PERSON_H
#define PICTURE_FIRST_PERSON_H

#include "tools/picture/picture.h"

enum {
    FIRST_PERSON_USUAL_SIDE = 1280,
    FIRST_PERSON_MAX_SIDE = 4096 /* it is drawn by columns and written by rows, so all of it is in memory */
};

typedef struct first_person {
    const ws_map *map;
    const ws_view_options *options; /* or NULL */
    ws_point at;                    /* as for ws_snapshot_viewpoint */
    uint32_t heading;               /* degrees clockwise from north, below 360 */
    uint32_t size;                  /* pixels along the longer side of the view */
    bool bare;                      /* no caption */
} first_person;

/* `outcome` may be NULL. */
ws_status first_person_draw(ws_snapshot *snapshot, const first_person *request, ws_output output,
                            void *context, picture_outcome *outcome, ws_error *error);

#endif
