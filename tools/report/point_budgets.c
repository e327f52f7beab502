#include "tools/report/point_budgets.h"

#include "tools/base/geometry.h"
#include "tools/report/budgets.h"
#include "tools/report/prose.h"

bool point_has_samples(const report *run)
{
    return run->point_map && has_view_measure(run->point_map->measures);
}

bool point_has_budgets(const report *run)
{
    return run->point_map && run->point_map->measures;
}

static bool keep_square(void *context, const ws_square *square)
{
    *(ws_square *)context = *square;
    return true;
}

typedef struct point_facts {
    const report *run;
    const ws_map_rules *rules;
    ws_square cell;
} point_facts;

static ws_status find_facts(const report *run, point_facts *facts)
{
    *facts = (point_facts){.run = run};
    ws_status status = ws_snapshot_rules(run->snapshot, run->point_map, &facts->rules, run->error);
    return status == WS_OK ? ws_snapshot_squares(run->snapshot, run->point_map, run->query.box, 1,
                                                 keep_square, &facts->cell, run->error)
                           : status;
}

/* While the results are stale, the rules may have gained or lost a budget. */
static bool is_judged(const point_facts *facts, ws_measure measure)
{
    return has_measure(facts->run->point_map->measures, measure) && facts->rules->budgets[measure];
}

typedef struct sample_search {
    int64_t x, y;
    int64_t distance; /* squared, of `nearest` */
    ws_point nearest;
} sample_search;

static bool consider_sample(void *context, const ws_viewpoint *sample)
{
    sample_search *search = context;
    ws_point at = sample->at, best = search->nearest;
    int64_t distance = (at.x - search->x) * (at.x - search->x) + (at.y - search->y) * (at.y - search->y);
    /* Ties go by place, as the order of visits depends on the cell side. */
    if (distance < search->distance ||
        (distance == search->distance && (at.y != best.y ? at.y < best.y : at.x < best.x))) {
        search->distance = distance;
        search->nearest = at;
    }
    return true;
}

static ws_status visit_nearest(const report *run, ws_viewpoint_visitor visit, void *context)
{
    const ws_map_rules *rules;
    ws_status status = ws_snapshot_rules(run->snapshot, run->point_map, &rules, run->error);
    if (status != WS_OK)
        return status;
    int64_t x = run->query.box.x0, y = run->query.box.y0, reach = rules->view_stride;
    sample_search search = {x, y, INT64_MAX, {0}};
    ws_box around = {clamped_coordinate(x - reach), clamped_coordinate(y - reach),
                     clamped_coordinate(x + reach), clamped_coordinate(y + reach)};
    status = ws_snapshot_stored_viewpoints(run->snapshot, run->point_map, around, consider_sample, &search,
                                           run->error);
    if (status != WS_OK || search.distance == INT64_MAX)
        return status;
    ws_point at = search.nearest;
    return ws_snapshot_stored_viewpoints(run->snapshot, run->point_map, (ws_box){at.x, at.y, at.x, at.y},
                                         visit, context, run->error);
}

ws_status record_cell_budgets(records *writer)
{
    point_facts facts;
    ws_status status = find_facts(writer->run, &facts);
    for (ws_measure measure = 0; status == WS_OK && ws_measure_name(measure); measure++) {
        if (!is_judged(&facts, measure))
            continue;
        record_begin(writer, "cellBudget", JSON_FLAT);
        json_string(&writer->json, "measure", ws_measure_name(measure));
        json_count(&writer->json, "amount", facts.cell.greatest[measure]);
        json_count(&writer->json, "budget", facts.rules->budgets[measure]);
        json_end_object(&writer->json);
    }
    return status;
}

static bool record_sample(void *context, const ws_viewpoint *sample)
{
    records *writer = context;
    json_writer *json = &writer->json;
    record_begin(writer, "nearestSample", JSON_FLAT);
    json_integers(json, "at", (int64_t[]){sample->at.x, sample->at.y, sample->at.z}, 3);
    const ws_demand *demands[] = {sample->planes, sample->cost};
    for (size_t i = 0; i < COUNT_OF(demands); i++)
        if (has_measure(writer->run->point_map->measures, demands[i]->measure)) {
            const char *name = ws_measure_name(demands[i]->measure);
            json_count(json, name, demands[i]->amount);
            json_count(json, phrase_of("%sHeading", name).text, demands[i]->heading);
        }
    json_end_object(json);
    return true;
}

ws_status record_nearest_samples(records *writer)
{
    return visit_nearest(writer->run, record_sample, writer);
}

static void print_amount(const point_facts *facts, ws_measure measure, uint64_t amount)
{
    uint64_t budget = facts->rules->budgets[measure];
    text_line(facts->run->out, amount > budget ? STYLE_BOLD : STYLE_PLAIN, "%s %s, %s %s",
              ws_measure_name(measure), prose_amount(measure, amount).text,
              amount > budget ? "over the budget of" : "within", prose_amount(measure, budget).text);
}

static bool print_sample(void *context, const ws_viewpoint *sample)
{
    const point_facts *facts = context;
    const report *run = facts->run;
    const ws_demand *demands[] = {sample->planes, sample->cost};
    for (size_t i = 0; i < COUNT_OF(demands); i++)
        if (is_judged(facts, demands[i]->measure)) {
            text_print(run->out, STYLE_PLAIN,
                       "  Nearest sample, at %s, heading %u: ", prose_place(run->point_map, sample->at).text,
                       demands[i]->heading);
            print_amount(facts, demands[i]->measure, demands[i]->amount);
        }
    return true;
}

ws_status print_point_budgets(const report *run)
{
    point_facts facts;
    ws_status status = find_facts(run, &facts);
    if (status == WS_OK && point_has_samples(run))
        status = visit_nearest(run, print_sample, &facts);
    for (ws_measure measure = 0; status == WS_OK && ws_measure_name(measure); measure++)
        if (is_judged(&facts, measure) && facts.cell.greatest[measure]) {
            text_put(run->out, STYLE_PLAIN, "  The most in this cell: ");
            print_amount(&facts, measure, facts.cell.greatest[measure]);
        }
    return status;
}
