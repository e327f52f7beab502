/* Wavefront OBJ: an object for each part, of quads that share no vertices. */
#include "tools/model/model.h"

#include <math.h>

typedef struct obj_writer {
    model *mesh;
    sink *out;
    uint64_t vertices;
} obj_writer;

/* To nine places, which hides the noise of the transform, and is far faster than printf. */
static void put_number(sink *out, double value)
{
    const uint64_t scale = 1000000000;
    sink_put(out, " ");
    if (!(fabs(value) < 1e6)) {
        sink_real(out, value);
        return;
    }
    uint64_t scaled = (uint64_t)llround(fabs(value) * (double)scale), fraction = scaled % scale;
    if (value < 0 && scaled > 0)
        sink_put(out, "-");
    sink_count(out, scaled / scale);
    char digits[10] = ".";
    size_t length = 1;
    for (; fraction > 0; fraction = fraction * 10 % scale)
        digits[length++] = (char)('0' + fraction * 10 / scale);
    sink_write(out, digits, length > 1 ? length : 0);
}

static void put_vector(sink *out, const char *keyword, const double vector[3])
{
    sink_put(out, keyword);
    for (size_t i = 0; i < 3; i++)
        put_number(out, vector[i]);
    sink_put(out, "\n");
}

static void put_named(sink *out, const char *keyword, const char *name)
{
    sink_put(out, keyword);
    sink_put(out, name);
    sink_put(out, "\n");
}

static void put_quad(obj_writer *writer, const quad *face, const double anchor[3], int32_t base)
{
    double corners[4][3];
    frame_corners(&writer->mesh->space, face, base, corners);
    for (size_t i = 0; i < 4; i++)
        put_vector(
            writer->out, "v",
            (double[]){anchor[0] + corners[i][0], anchor[1] + corners[i][1], anchor[2] + corners[i][2]});
    sink_put(writer->out, "f");
    for (size_t i = 0; i < 4; i++) {
        sink_put(writer->out, " ");
        sink_count(writer->out, ++writer->vertices);
        sink_put(writer->out, "//");
        sink_count(writer->out, face->facing + 1);
    }
    sink_put(writer->out, "\n");
}

static ws_status put_part(void *context, const model_part *part)
{
    obj_writer *writer = context;
    double anchor[3];
    model_place(writer->mesh, part->anchor, anchor);
    put_named(writer->out, "o ", part->name.text);
    for (size_t i = 0; i < part->count; i++) {
        uint32_t material = part->quads[i].material;
        if (i == 0 || material != part->quads[i - 1].material)
            put_named(writer->out, "usemtl ", material_name(&writer->mesh->materials, material).text);
        put_quad(writer, &part->quads[i], anchor, (int32_t)part->anchor[2]);
    }
    return model_check_sink(writer->mesh, writer->out);
}

ws_status write_obj(model *mesh, const char *library_name, sink *out)
{
    sink_format(out, "# worldscan; %s is up\n", mesh->space.up == UP_Y ? "Y" : "Z");
    put_named(out, "mtllib ", library_name);
    for (size_t facing = 0; facing < FACINGS; facing++)
        put_vector(out, "vn", mesh->space.normals[facing]);
    return model_walk(mesh, "export", put_part, &(obj_writer){mesh, out, 0});
}

void write_mtl(const model *mesh, sink *out)
{
    for (uint32_t material = 0; material < mesh->materials.count; material++) {
        if (!mesh->materials.used[material])
            continue;
        double colour[3];
        material_colour(&mesh->materials, material, colour);
        put_named(out, "newmtl ", material_name(&mesh->materials, material).text);
        sink_format(out, "Kd %.4f %.4f %.4f\nKs 0 0 0\nillum 1\n\n", colour[0], colour[1], colour[2]);
    }
}
