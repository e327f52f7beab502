#include "metrics/view/eye.h"

#include "metrics/view/visplanes.h"
#include "metrics/view/walk.h"
#include "partition/base/bytes.h"

struct ws_eye {
    const ws_model *model;   /* what all else was made for, or NULL */
    const ws_kit_entry *kit; /* tells apart the maps whose models were copied to one place */
    uint64_t view_hash;
    bool has_costs;
    const ws_witness *witness;
    ws_arena arena;
    ws_fan fan; /* of the eight headings, once a look has needed it */
    ws_view_tally tally;
    ws_walker walker;
    ws_tracts tracts;
    ws_visplane_counter visplanes; /* if the model has a floor plan */
};

uint64_t ws__view_hash(const ws_view_settings *view)
{
    int64_t settings[] = {view->range,      view->fov,        view->vertical_fov, view->rays,
                          view->tile_width, view->eye_height, view->closes_doors, view->counts_visplanes};
    return ws__hash(ws__hash(0, settings, sizeof settings), view->bands,
                    view->band_count * sizeof *view->bands);
}

ws_eye *ws__eye_new(size_t cache_bytes)
{
    ws_eye *eye = calloc(1, sizeof *eye);
    if (eye)
        eye->tracts.budget = cache_bytes;
    return eye;
}

static void forget_model(ws_eye *eye)
{
    ws__clear_tracts(&eye->tracts);
    ws__view_tally_free(&eye->tally);
    ws__arena_free(&eye->arena);
    eye->fan = (ws_fan){0};
    eye->model = NULL;
}

void ws__eye_free(ws_eye *eye)
{
    if (eye)
        forget_model(eye);
    free(eye);
}

size_t ws__eye_cached_bytes(const ws_eye *eye)
{
    return eye->tracts.bytes;
}

void ws__eye_call_witness(ws_eye *eye, const ws_witness *witness)
{
    eye->witness = witness;
}

/* Also starts afresh after a failure, and before the tally's marks can wrap round. */
static bool adopt_model(ws_eye *eye, const ws_model *model)
{
    uint64_t view_hash = ws__view_hash(&model->rules.view);
    if (eye->model == model && eye->kit == model->kit.items && eye->view_hash == view_hash &&
        eye->tally.mark < INT32_MAX && !eye->tally.failed && !eye->arena.failed)
        return true;
    forget_model(eye);
    eye->model = eye->tracts.model = model;
    eye->kit = model->kit.items;
    eye->view_hash = view_hash;
    eye->has_costs = false;
    for (size_t i = 0; i < model->kit.count; i++)
        eye->has_costs |= model->kit.items[i].cost > 0;
    eye->walker = (ws_walker){.tracts = &eye->tracts, .arena = &eye->arena, .tally = &eye->tally};
    return ws__view_tally_init(&eye->tally, model, &eye->arena) &&
           (!model->floor_plan || ws__visplane_counter_init(&eye->visplanes, model, &eye->arena));
}

static bool stand(ws_eye *eye, const ws_surroundings *surroundings, ws_point surface)
{
    eye->tracts.surroundings = surroundings;
    eye->tracts.now++;
    return ws__place_eye(&eye->walker, surface);
}

static ws_counting counting_for(const ws_eye *eye, uint32_t wanted)
{
    if ((wanted & WS_WANT_PLANES) && (wanted & WS_WANT_BLAME))
        return WS_COUNT_ALL_PLACEMENTS;
    return (wanted & WS_WANT_COST) && eye->has_costs ? WS_COUNT_COSTLY_PLACEMENTS : WS_COUNT_NO_PLACEMENTS;
}

typedef struct look {
    const ws_surroundings *surroundings;
    ws_point surface;
    uint32_t degrees, heading_count;
    ws_fan *fan; /* spread in `arena`, unless it has been */
    ws_arena *arena;
} look;

static bool cast_rays(ws_eye *eye, const look *at, uint32_t wanted, ws_outlook *outlook)
{
    ws_fan *fan = at->fan;
    if (!fan->items &&
        !ws__spread_fan(&eye->model->rules.view, at->heading_count, at->degrees, at->arena, fan))
        return false;
    if (!stand(eye, at->surroundings, at->surface))
        return false;
    ws_walker *walker = &eye->walker;
    walker->visit = NULL;
    walker->counts_planes = wanted & WS_WANT_PLANES;
    walker->counting = counting_for(eye, wanted);
    eye->tally.witness = eye->witness;
    ws__view_tally_begin(&eye->tally, walker->surface);
    for (size_t i = 0; walker->home.count && i < fan->count; i++, eye->tracts.now++)
        if (!ws__walk_ray(walker, &fan->items[i]))
            return false;
    return ws__view_tally_end(&eye->tally, wanted, outlook);
}

static bool take_look(ws_eye *eye, const look *at, uint32_t wanted, ws_outlook *outlook)
{
    const ws_model *model = eye->model;
    bool by_plan = model->floor_plan && (wanted & WS_WANT_PLANES);
    uint32_t by_rays = by_plan ? wanted & ~(uint32_t)WS_WANT_PLANES : wanted;
    *outlook = (ws_outlook){0};
    if ((!by_plan || ((wanted & WS_WANT_COST) && eye->has_costs)) && !cast_rays(eye, at, by_rays, outlook))
        return false;
    if (by_plan)
        outlook->planes = ws__count_visplanes(&eye->visplanes, at->surface, at->degrees, at->heading_count,
                                              wanted & WS_WANT_BLAME);
    return true;
}

bool ws__eye_look(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings, ws_point surface,
                  uint32_t wanted, ws_outlook *outlook)
{
    return adopt_model(eye, model) &&
           take_look(eye, &(look){surroundings, surface, 0, WS_HEADINGS, &eye->fan, &eye->arena}, wanted,
                     outlook);
}

bool ws__eye_look_toward(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings,
                         ws_point surface, uint32_t degrees, uint32_t wanted, ws_outlook *outlook)
{
    ws_arena arena = {0};
    ws_fan fan = {0};
    bool done = adopt_model(eye, model) &&
                take_look(eye, &(look){surroundings, surface, degrees, 1, &fan, &arena}, wanted, outlook);
    ws__arena_free(&arena);
    return done;
}

bool ws__eye_column(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings, ws_point surface,
                    double dx, double dy, ws_strip_visitor visit, void *context)
{
    ws_walker *walker = &eye->walker;
    if (!adopt_model(eye, model) || !stand(eye, surroundings, surface))
        return false;
    walker->visit = visit;
    walker->context = context;
    walker->counting = WS_COUNT_ALL_PLACEMENTS;
    ws_ray ray = ws__aim_ray(&model->rules.view, dx, dy);
    return !walker->home.count || ws__walk_ray(walker, &ray);
}
