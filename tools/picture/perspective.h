/* Paints the strips that a player sees. */
#ifndef PICTURE_PERSPECTIVE_H
#define PICTURE_PERSPECTIVE_H

#include "tools/picture/first_person.h"

typedef struct perspective {
    uint32_t width, height;
    double focal_length; /* pixels */
    uint32_t *pixels;    /* row by row */
} perspective;

/* Makes `pixels`, which the caller frees even if this fails. */
ws_status perspective_paint(ws_snapshot *snapshot, const first_person *request, perspective *scene,
                            ws_error *error);

#endif
