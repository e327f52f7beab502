/* The markers and links of a view. */
#ifndef PICTURE_MARKS_H
#define PICTURE_MARKS_H

#include "tools/picture/map_view.h"

typedef enum mark_kind {
    MARK_ENTRANCE,
    MARK_EXIT,
    MARK_OTHER,
    MARK_LINK,
    MARK_FAULT, /* a ring round one that has a finding */
    MARK_KINDS
} mark_kind;

typedef struct mark {
    mark_kind kind;
    ws_point at;
    bool has_line; /* to `to`, on the same map */
    ws_point to;
    char label[64];
    area label_area; /* empty if there is no room for it */
} mark;

typedef struct marks {
    mark *items;
    size_t count;
    uint32_t kinds; /* bits 1 << mark_kind */
    bool is_small;  /* the view has no room for labels */
    bool too_many;  /* so that none are shown */
} marks;

/* Finds the view's marks, and places their labels inside `frame`. Free `found->items` whatever the status. */
ws_status marks_find(const map_view *view, area frame, marks *found, ws_error *error);

void marks_paint(const map_view *view, const marks *found, const canvas *band);

/* For the legend. */
const char *mark_name(mark_kind kind);
void mark_paint(const canvas *band, mark_kind kind, spot centre, double radius);

#endif
