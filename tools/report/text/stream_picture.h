/* The live picture of a stream on a terminal: its cells, its sources and the latest findings. */
#ifndef REPORT_TEXT_STREAM_PICTURE_H
#define REPORT_TEXT_STREAM_PICTURE_H

#include "tools/report/report.h"

enum {
    PICTURE_FINDINGS = 5
};

typedef struct map_outline {
    const char *id;
    ws_box bounds;
} map_outline;

typedef struct source_mark {
    const char *name;
    const map_outline *map; /* NULL until the source is present */
    double position[2];
    double reach; /* tiles: how far from it cells may be resident */
} source_mark;

typedef struct stream_scene {
    ws_stream *stream;
    uint32_t cell_side;
    double time; /* on the route, in seconds */
    const source_mark *sources;
    size_t source_count;
} stream_scene;

typedef struct noted_finding {
    ws_kind kind;
    ws_point at;
    char map[64], message[256]; /* cut to fit */
} noted_finding;

/* All zero is a picture that has not been drawn. */
typedef struct stream_picture {
    bool on_screen;
    uint64_t noted;
    noted_finding latest[PICTURE_FINDINGS]; /* a ring */
} stream_picture;

void stream_picture_note(stream_picture *picture, const ws_finding *finding);

/* Draws on the terminal's alternate screen, at the size that it has now. */
void stream_picture_draw(stream_picture *picture, const report *run, stream_scene scene);

/* Returns to the usual screen, and leaves the last frame there. */
void stream_picture_end(stream_picture *picture, const report *run, stream_scene scene);

#endif
