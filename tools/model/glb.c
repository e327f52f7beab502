/*
 * Binary glTF 2.0. Its JSON comes first and holds every size, so the mesh is made twice: to measure, and to
 * write. A part is a node whose vertices count from its own anchor, which keeps 32-bit floats exact far from
 * the origin. The buffer is all vertices, then one run of indices that every primitive uses the start of.
 */
#include "tools/base/failure.h"
#include "tools/base/json.h"
#include "tools/model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    VERTEX_BYTES = 6 * 4, /* a position and a normal */
    QUAD_BYTES = 4 * VERTEX_BYTES,
    QUAD_INDEX_BYTES = 6 * 4,
    HEADER_BYTES = 12 + 8 + 8, /* of the file and its two chunks */
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963
};

typedef struct primitive {
    uint32_t material;
    uint64_t first_quad, quads;
    double least[3], most[3];
} primitive;

typedef struct node {
    safe_name name;
    int64_t anchor[3];
    size_t first_primitive, end_primitive;
} node;

typedef struct glb_writer {
    model *mesh;
    sink *out;
    LIST_OF(node) nodes;
    LIST_OF(primitive) primitives;
    uint32_t *material_numbers; /* in the file, by material */
    uint64_t quads, longest;    /* in all, and in one primitive */
} glb_writer;

static uint64_t buffer_bytes(const glb_writer *writer)
{
    return writer->quads * QUAD_BYTES + writer->longest * QUAD_INDEX_BYTES;
}

static ws_status check_size(const glb_writer *writer, uint64_t json_bytes)
{
    if (HEADER_BYTES + json_bytes + buffer_bytes(writer) <= UINT32_MAX)
        return WS_OK;
    return fail(writer->mesh->error, WS_BAD_INPUT,
                "the mesh of \"%s\" is too large for a GLB file, which holds 4 GiB or about 89 million "
                "triangles; export a --box of it, or write OBJ",
                writer->mesh->request.map->id);
}

static void measure_quad(glb_writer *writer, const quad *face, int32_t base)
{
    primitive *last = &writer->primitives.items[writer->primitives.count - 1];
    double corners[4][3];
    frame_corners(&writer->mesh->space, face, base, corners);
    for (size_t i = 0; i < 4; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double stored = (float)corners[i][axis];
            last->least[axis] = stored < last->least[axis] ? stored : last->least[axis];
            last->most[axis] = stored > last->most[axis] ? stored : last->most[axis];
        }
    }
    writer->quads++;
    if (++last->quads > writer->longest)
        writer->longest = last->quads;
}

static ws_status measure_part(void *context, const model_part *part)
{
    glb_writer *writer = context;
    node added = {
        part->name, {part->anchor[0], part->anchor[1], part->anchor[2]}, writer->primitives.count, 0};
    for (size_t i = 0; i < part->count; i++) {
        primitive begun = {part->quads[i].material,
                           writer->quads,
                           0,
                           {INFINITY, INFINITY, INFINITY},
                           {-INFINITY, -INFINITY, -INFINITY}};
        if ((i == 0 || begun.material != part->quads[i - 1].material) &&
            !LIST_PUSH(&writer->primitives, begun))
            return fail_for_memory(writer->mesh->error);
        measure_quad(writer, &part->quads[i], (int32_t)part->anchor[2]);
    }
    added.end_primitive = writer->primitives.count;
    return LIST_PUSH(&writer->nodes, added) ? check_size(writer, 0) : fail_for_memory(writer->mesh->error);
}

/* ---- The JSON ---- */

/* The root lies at the first part, so that zeroing it brings the whole mesh to the origin. */
static void put_nodes(const glb_writer *writer, json_writer *json)
{
    const int64_t *root = writer->nodes.items[0].anchor;
    double place[3];
    json_begin_array(json, "nodes", JSON_FLAT);
    json_begin_object(json, NULL, JSON_FLAT);
    json_string(json, "name", safe_name_of(writer->mesh->request.map->id).text);
    model_place(writer->mesh, root, place);
    json_reals(json, "translation", place, 3);
    json_begin_array(json, "children", JSON_FLAT);
    for (size_t i = 0; i < writer->nodes.count; i++)
        json_count(json, NULL, i + 1);
    json_end_array(json);
    json_end_object(json);
    for (size_t i = 0; i < writer->nodes.count; i++) {
        const int64_t *at = writer->nodes.items[i].anchor;
        frame_offset(&writer->mesh->space, (int64_t[]){at[0] - root[0], at[1] - root[1], at[2] - root[2]},
                     place);
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "name", writer->nodes.items[i].name.text);
        json_reals(json, "translation", place, 3);
        json_count(json, "mesh", i);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_meshes(const glb_writer *writer, json_writer *json)
{
    json_begin_array(json, "meshes", JSON_FLAT);
    for (size_t i = 0; i < writer->nodes.count; i++) {
        const node *part = &writer->nodes.items[i];
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "name", part->name.text);
        json_begin_array(json, "primitives", JSON_FLAT);
        for (size_t k = part->first_primitive; k < part->end_primitive; k++) {
            json_begin_object(json, NULL, JSON_FLAT);
            json_begin_object(json, "attributes", JSON_FLAT);
            json_count(json, "POSITION", 3 * k);
            json_count(json, "NORMAL", 3 * k + 1);
            json_end_object(json);
            json_count(json, "indices", 3 * k + 2);
            json_count(json, "material", writer->material_numbers[writer->primitives.items[k].material]);
            json_end_object(json);
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static double linear_from_srgb(double value)
{
    double linear = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    return round(linear * 1e5) / 1e5;
}

static void put_materials(const glb_writer *writer, json_writer *json)
{
    const material_table *table = &writer->mesh->materials;
    json_begin_array(json, "materials", JSON_FLAT);
    for (uint32_t material = 0; material < table->count; material++) {
        if (!table->used[material])
            continue;
        double colour[4] = {[3] = 1};
        material_colour(table, material, colour);
        for (size_t i = 0; i < 3; i++)
            colour[i] = linear_from_srgb(colour[i]);
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "name", material_name(table, material).text);
        json_begin_object(json, "pbrMetallicRoughness", JSON_FLAT);
        json_reals(json, "baseColorFactor", colour, 4);
        json_count(json, "metallicFactor", 0);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void begin_accessor(json_writer *json, bool of_indices, uint64_t offset, uint64_t count)
{
    json_begin_object(json, NULL, JSON_FLAT);
    json_count(json, "bufferView", of_indices);
    json_count(json, "byteOffset", offset);
    json_count(json, "count", count);
    json_count(json, "componentType", of_indices ? GL_UNSIGNED_INT : GL_FLOAT);
    json_string(json, "type", of_indices ? "SCALAR" : "VEC3");
}

static void put_accessors(const glb_writer *writer, json_writer *json)
{
    json_begin_array(json, "accessors", JSON_FLAT);
    for (size_t i = 0; i < writer->primitives.count; i++) {
        const primitive *faces = &writer->primitives.items[i];
        begin_accessor(json, false, faces->first_quad * QUAD_BYTES, 4 * faces->quads);
        json_reals(json, "min", faces->least, 3);
        json_reals(json, "max", faces->most, 3);
        json_end_object(json);
        begin_accessor(json, false, faces->first_quad * QUAD_BYTES + VERTEX_BYTES / 2, 4 * faces->quads);
        json_end_object(json);
        begin_accessor(json, true, 0, 6 * faces->quads);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_view(json_writer *json, bool of_indices, uint64_t offset, uint64_t length)
{
    json_begin_object(json, NULL, JSON_FLAT);
    json_count(json, "buffer", 0);
    json_count(json, "byteOffset", offset);
    json_count(json, "byteLength", length);
    if (!of_indices)
        json_count(json, "byteStride", VERTEX_BYTES);
    json_count(json, "target", of_indices ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
    json_end_object(json);
}

static void put_json(const glb_writer *writer, sink *out)
{
    json_writer json = {.out = out};
    json_begin_object(&json, NULL, JSON_FLAT);
    json_verbatim(&json, "asset", "{\"version\": \"2.0\", \"generator\": \"worldscan\"}");
    json_count(&json, "scene", 0);
    json_verbatim(&json, "scenes", "[{\"nodes\": [0]}]");
    put_nodes(writer, &json);
    put_meshes(writer, &json);
    put_materials(writer, &json);
    put_accessors(writer, &json);
    json_begin_array(&json, "bufferViews", JSON_FLAT);
    put_view(&json, false, 0, writer->quads * QUAD_BYTES);
    put_view(&json, true, writer->quads * QUAD_BYTES, writer->longest * QUAD_INDEX_BYTES);
    json_end_array(&json);
    json_begin_array(&json, "buffers", JSON_FLAT);
    json_begin_object(&json, NULL, JSON_FLAT);
    json_count(&json, "byteLength", buffer_bytes(writer));
    json_end_object(&json);
    json_end_array(&json);
    json_end_object(&json);
}

/* ---- The file ---- */

static void put_word(sink *out, uint64_t word)
{
    const unsigned char bytes[] = {word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF, word >> 24 & 0xFF};
    sink_write(out, (const char *)bytes, sizeof bytes);
}

static void put_floats(sink *out, const double vector[3])
{
    for (size_t i = 0; i < 3; i++) {
        float value = (float)vector[i];
        uint32_t word;
        memcpy(&word, &value, sizeof word);
        put_word(out, word);
    }
}

static ws_status put_vertices(void *context, const model_part *part)
{
    const glb_writer *writer = context;
    const frame *space = &writer->mesh->space;
    for (size_t i = 0; i < part->count; i++) {
        double corners[4][3];
        frame_corners(space, &part->quads[i], (int32_t)part->anchor[2], corners);
        for (size_t k = 0; k < 4; k++) {
            put_floats(writer->out, corners[k]);
            put_floats(writer->out, space->normals[part->quads[i].facing]);
        }
    }
    return model_check_sink(writer->mesh, writer->out);
}

static ws_status put_file(glb_writer *writer)
{
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    sink ruler, *out = writer->out;
    sink_init_discarding(&ruler);
    put_json(writer, &ruler);
    uint64_t json_bytes = (sink_position(&ruler) + 3) / 4 * 4;
    ws_status status = check_size(writer, json_bytes);
    if (status != WS_OK)
        return status;
    sink_put(out, "glTF");
    put_word(out, 2);
    put_word(out, HEADER_BYTES + json_bytes + buffer_bytes(writer));
    put_word(out, json_bytes);
    sink_put(out, "JSON");
    put_json(writer, out);
    sink_repeat(out, ' ', json_bytes - sink_position(&ruler));
    put_word(out, buffer_bytes(writer));
    sink_write(out, "BIN", 4);
    status = model_walk(writer->mesh, "export", put_vertices, writer);
    for (uint64_t i = 0; status == WS_OK && i < writer->longest * COUNT_OF(triangles); i++)
        put_word(out, i / COUNT_OF(triangles) * 4 + triangles[i % COUNT_OF(triangles)]);
    return status;
}

ws_status write_glb(model *mesh, sink *out)
{
    glb_writer writer = {mesh, out, .material_numbers = calloc(mesh->materials.count, sizeof(uint32_t))};
    if (!writer.material_numbers)
        return fail_for_memory(mesh->error);
    ws_status status = model_walk(mesh, "measure", measure_part, &writer);
    for (uint32_t material = 0, next = 0; material < mesh->materials.count; material++)
        writer.material_numbers[material] = mesh->materials.used[material] ? next++ : 0;
    if (status == WS_OK)
        status = put_file(&writer);
    free(writer.material_numbers);
    free(writer.nodes.items);
    free(writer.primitives.items);
    return status;
}
