#include "tools/model/model.h"

#include "tools/base/failure.h"
#include "tools/model/solids.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ws_status tell_progress(const model *mesh, const char *stage, uint64_t done, uint64_t total)
{
    const ws_observer *observer = &mesh->request.observer;
    const uint64_t tiles = (uint64_t)BLOCK_SIDE * BLOCK_SIDE;
    if (observer->progress(observer->context, &(ws_progress){stage, "tiles", done * tiles, total * tiles}))
        return WS_OK;
    return fail(mesh->error, WS_INTERRUPTED, "interrupted");
}

/* ---- A first look: which blocks there are, and how low and high they go ---- */

typedef struct survey {
    model *mesh;
    ws_status status;
    uint64_t blocks_read;
} survey;

static void note_height(model *mesh, int32_t height)
{
    mesh->lowest = height < mesh->lowest ? height : mesh->lowest;
    mesh->highest = height > mesh->highest ? height : mesh->highest;
}

static bool survey_plot(void *context, const ws_plot *plot)
{
    survey *look = context;
    model *mesh = look->mesh;
    for (size_t column = 0; column < (size_t)plot->width * plot->height; column++) {
        for (uint32_t i = plot->firsts[column], end = plot->firsts[column + 1]; i < end; i++) {
            const ws_slab *slab = &plot->slabs[i];
            if (!(slab->flags & WS_SLAB_BOTTOMLESS))
                note_height(mesh, slab->bottom);
            if (slab->flags & WS_SLAB_ENDLESS)
                continue;
            note_height(mesh, slab->top);
            note_height(mesh, raised_top(mesh, slab, i + 1 < end ? slab + 1 : NULL));
        }
    }
    /* In Z order, the cells of a block come together. */
    block_corner corner = {plot->box.x0 & -BLOCK_SIDE, plot->box.y0 & -BLOCK_SIDE};
    size_t count = mesh->corners.count;
    if (count > 0 && compare_corners(&mesh->corners.items[count - 1], &corner) == 0)
        return true;
    look->status = LIST_PUSH(&mesh->corners, corner) ? tell_progress(mesh, "survey", count, 0)
                                                     : fail_for_memory(mesh->error);
    return look->status == WS_OK;
}

static ws_status survey_box(model *mesh)
{
    survey look = {mesh, WS_OK, 0};
    ws_plot_query query = WS_PLOT_QUERY_INIT;
    query.box = mesh->request.box;
    query.shape_only = true;
    ws_status status =
        ws_snapshot_plots(mesh->request.snapshot, mesh->request.map, &query, survey_plot, &look, mesh->error);
    if (mesh->lowest > mesh->highest)
        mesh->lowest = mesh->highest = 0;
    LIST_SORT(&mesh->corners, compare_corners);
    return status == WS_OK ? look.status : status;
}

static ws_status read_for_air(void *context, block_corner corner, const block **read)
{
    survey *look = context;
    model *mesh = look->mesh;
    *read = mesh->read;
    ws_status status = tell_progress(mesh, "cavities", look->blocks_read++, 0);
    if (status != WS_OK)
        return status;
    return block_read(mesh->read, mesh->request.snapshot, mesh->request.map, corner, false, mesh->error);
}

ws_status model_open(model *mesh, const model_request *request, ws_error *error)
{
    *mesh = (model){.request = *request,
                    .error = error,
                    .space = frame_of(request->map, request->up),
                    .lowest = INT32_MAX,
                    .highest = INT32_MIN,
                    .read = calloc(1, sizeof *mesh->read),
                    .shape = calloc(1, sizeof *mesh->shape)};
    if (!mesh->read || !mesh->shape)
        return fail_for_memory(error);
    const ws_map_rules *rules;
    ws_status status = ws_snapshot_rules(request->snapshot, request->map, &rules, error);
    if (status != WS_OK)
        return status;
    if (request->only_findings && request->map->finding_counts[WS_KIND_CAVITY] > 0)
        mesh->least_cavity = rules->min_cavity_volume;
    status = materials_open(&mesh->materials, request->snapshot, request->map, error);
    if (status == WS_OK)
        status = survey_box(mesh);
    if (status == WS_OK && (request->fill_cavities || mesh->least_cavity > 0))
        status = hollows_survey(mesh->corners.items, mesh->corners.count, read_for_air,
                                &(survey){mesh, WS_OK, 0}, &mesh->air, error);
    return status;
}

void model_close(model *mesh)
{
    materials_close(&mesh->materials);
    hollows_close(mesh->air);
    if (mesh->read)
        free(mesh->read->slabs.items);
    if (mesh->shape)
        free(mesh->shape->solids.items);
    free(mesh->read);
    free(mesh->shape);
    free(mesh->corners.items);
    free(mesh->quads.items);
}

/* ---- The parts ---- */

typedef struct walk {
    model *mesh;
    part_visitor visit;
    void *context;
    ws_status status;
} walk;

static int compare_quads(const void *a, const void *b)
{
    const quad *first = a, *second = b;
    if (first->material != second->material)
        return ORDER_OF(first->material, second->material);
    for (size_t axis = 0; axis < 3 && first->facing == second->facing; axis++)
        if (first->low[axis] != second->low[axis])
            return ORDER_OF(first->low[axis], second->low[axis]);
    return ORDER_OF(first->facing, second->facing);
}

static void count_quad(model *mesh, const quad *face)
{
    uint64_t area = 1;
    for (size_t axis = 0; axis < 3; axis++)
        area *= axis == face->facing / 2 ? 1 : (uint64_t)((int64_t)face->high[axis] - face->low[axis]);
    if (__builtin_add_overflow(mesh->totals.unit_faces, area, &mesh->totals.unit_faces))
        mesh->totals.unit_faces = UINT64_MAX;
    mesh->totals.triangles += 2;
    mesh->materials.used[face->material] = true;
}

/* Hands out mesh->quads, which count from tile (x, y). */
static ws_status give_part(const walk *parts, const char *name, int32_t x, int32_t y)
{
    model *mesh = parts->mesh;
    LIST_SORT(&mesh->quads, compare_quads);
    model_part part = {.anchor = {x, y, INT32_MAX}, .quads = mesh->quads.items, .count = mesh->quads.count};
    snprintf(part.name.text, sizeof part.name.text, "%.80s_%" PRId32 "_%" PRId32, safe_name_of(name).text, x,
             y);
    for (size_t i = 0; i < part.count; i++) {
        count_quad(mesh, &part.quads[i]);
        if (part.quads[i].low[2] < part.anchor[2])
            part.anchor[2] = part.quads[i].low[2];
    }
    return part.count > 0 ? parts->visit(parts->context, &part) : WS_OK;
}

static bool mesh_layer(model *mesh, solid_layer layer, const uint64_t *volumes)
{
    return shape_solids(mesh, layer, volumes) && merge_faces(mesh->shape, &mesh->quads);
}

static ws_status give_block(const walk *parts, block_corner corner)
{
    model *mesh = parts->mesh;
    const model_request *request = &mesh->request;
    ws_status status =
        block_read(mesh->read, request->snapshot, request->map, corner, !request->plain, mesh->error);
    if (status != WS_OK)
        return status;
    const uint64_t *volumes = mesh->air ? hollows_in(mesh->air, mesh->read) : NULL;
    mesh->quads.count = 0;
    if ((mesh->air && !volumes) ||
        !mesh_layer(mesh, request->only_findings ? LAYER_PROBLEMS : LAYER_WHOLE, volumes) ||
        (mesh->least_cavity > 0 && !mesh_layer(mesh, LAYER_CAVITIES, volumes)))
        return fail_for_memory(mesh->error);
    return give_part(parts, request->map->id, corner.x, corner.y);
}

/* A post on the tile of a marker, a link or a hot spot's worst place, about twice as high as wide. */
static bool give_pin(void *context, const ws_finding *finding)
{
    walk *parts = context;
    model *mesh = parts->mesh;
    ws_box box = mesh->request.box;
    ws_point at = finding->at;
    if (at.x < box.x0 || at.x > box.x1 || at.y < box.y0 || at.y > box.y1)
        return true;
    int32_t height = (int32_t)fmin(ceil(2 * mesh->space.tile_length / mesh->space.height_length), 1 << 24);
    int32_t foot = at.z < INT32_MAX - height ? at.z : INT32_MAX - height;
    mesh->quads.count = 0;
    for (uint32_t facing = 0; facing < FACINGS && parts->status == WS_OK; facing++) {
        quad face = {
            {0, 0, foot}, {1, 1, foot + height}, facing, material_of_kind(&mesh->materials, finding->kind)};
        if (facing & 1)
            face.low[facing / 2] = face.high[facing / 2];
        else
            face.high[facing / 2] = face.low[facing / 2];
        if (!LIST_PUSH(&mesh->quads, face))
            parts->status = fail_for_memory(mesh->error);
    }
    if (parts->status == WS_OK)
        parts->status =
            give_part(parts, finding->name ? finding->name : ws_kind_name(finding->kind), at.x, at.y);
    return parts->status == WS_OK;
}

static ws_status give_pins(walk *parts)
{
    const model_request *request = &parts->mesh->request;
    ws_query query = WS_QUERY_INIT;
    query.map = request->map->id;
    query.kinds = 1U << WS_KIND_MARKER | 1U << WS_KIND_LINK | 1U << WS_KIND_VIEW | 1U << WS_KIND_STREAMING;
    query.brief = true;
    ws_status status = ws_snapshot_findings(request->snapshot, &query, give_pin, parts, parts->mesh->error);
    return status == WS_OK ? parts->status : status;
}

ws_status model_walk(model *mesh, const char *stage, part_visitor visit, void *context)
{
    walk parts = {mesh, visit, context, WS_OK};
    mesh->totals = (model_totals){0};
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < mesh->corners.count; i++) {
        status = tell_progress(mesh, stage, i, mesh->corners.count);
        if (status == WS_OK)
            status = give_block(&parts, mesh->corners.items[i]);
    }
    if (status == WS_OK && mesh->request.only_findings)
        status = give_pins(&parts);
    if (status != WS_OK || mesh->totals.triangles > 0)
        return status;
    return fail(mesh->error, WS_BAD_INPUT, "there is nothing to export: the map \"%s\" has no %s there; %s",
                mesh->request.map->id, mesh->request.only_findings ? "findings with a shape" : "faces",
                mesh->request.only_findings ? "leave out --only-findings for the map itself"
                                            : "choose another --box");
}

void model_place(const model *mesh, const int64_t at[3], double place[3])
{
    frame_offset(&mesh->space, at, place);
    for (size_t i = 0; i < 3; i++)
        place[i] += mesh->space.origin[i];
}

ws_status model_check_sink(const model *mesh, const sink *out)
{
    return out->failure ? fail(mesh->error, WS_IO_FAILED, "cannot write: %s", strerror(out->failure)) : WS_OK;
}
