/* What a player sees from one surface. docs/view.md has the definition. */
#ifndef WS_EYE_H
#define WS_EYE_H

#include "metrics/budget/load.h"
#include "metrics/model.h"

/* What a look works out. The rest of the outlook is 0. */
enum ws_wanted {
    WS_WANT_PLANES = 1 << WS_MEASURE_PLANES,
    WS_WANT_COST = 1 << WS_MEASURE_COST,
    WS_WANT_BLAME = 1 << WS_MEASURE_LIMIT /* for those measures; several times slower */
};

/* Each in its own worst heading. */
typedef struct ws_outlook {
    ws_load planes, cost;
} ws_outlook;

/* One thread's scratch, and its cache of ground. It notices a model at another address, or with other
   settings, but must not outlive a change to cells or the kit. */
typedef struct ws_eye ws_eye;

/* NULL if memory runs out. Any budget gives the same answers. */
ws_eye *ws__eye_new(size_t cache_bytes);
void ws__eye_free(ws_eye *eye);

/* The bytes that its cache holds. */
size_t ws__eye_cached_bytes(const ws_eye *eye);

/* False if memory runs out. Where there is no such surface, nothing is seen. Only tiles within range count,
   but the eye may ask for cells up to 63 tiles further. */
bool ws__eye_look(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings, ws_point surface,
                  uint32_t wanted, ws_outlook *outlook);

/* The same for one heading of any whole degrees, clockwise from north. The loads' headings are 0. */
bool ws__eye_look_toward(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings,
                         ws_point surface, uint32_t degrees, uint32_t wanted, ws_outlook *outlook);

/* Of the settings that a look depends on: not the budgets, the stride or the kit. */
uint64_t ws__view_hash(const ws_view_settings *view);

/* A stretch of one face that a ray sees. Its fractions are for drawing, and decide no result. */
typedef struct ws_strip {
    ws_view_face face;
    ws_name module;
    ws_point at;      /* the tile, and the top of the span */
    int64_t height;   /* of a floor or ceiling */
    bool is_sky;      /* the module is */
    double low, high; /* tangents of the angles over the horizon: rise over distance along the ground */
    double distance;  /* tiles along the ground, to where the ray enters the tile */
} ws_strip;

typedef void (*ws_strip_visitor)(void *context, const ws_strip *strip);

/* One column of a picture: what the ray toward (dx, dy), which may have any length but 0, sees. Strips come
   nearest first and never overlap; where there is none, it sees nothing. False if memory runs out. */
bool ws__eye_column(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings, ws_point surface,
                    double dx, double dy, ws_strip_visitor visit, void *context);

/* For tests, which hold each item against the naive view: hears what looks count, each once for a heading.
 * `headings` has a bit for each. */
typedef struct ws_witness {
    void *context;
    void (*plane)(void *context, uint32_t headings, ws_view_face face, int64_t height, ws_name module);
    void (*placement)(void *context, uint32_t headings, ws_point at);
} ws_witness;

/* NULL ends it. The eye keeps the pointer. */
void ws__eye_call_witness(ws_eye *eye, const ws_witness *witness);

#endif
