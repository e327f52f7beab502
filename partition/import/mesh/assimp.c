#include "partition/import/mesh/assimp.h"

#include "partition/import/mesh/assimp_files.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FACES = 200000000,
    MOST_NODES = 10000000,
    FACES_AT_ONCE = 1024
};

/* Declares a pointer, `name`, to a function of the library. ISO C has no cast for that. */
#define BIND(library, name, function)                                      \
    __typeof__(&(function)) name; /* NOLINT(bugprone-macro-parentheses) */ \
    memcpy((void *)&(name), (const void *)&(void *){dlsym(library, #function)}, sizeof(name))

typedef struct placement {
    double rows[3][4];
} placement;

typedef struct teller {
    FILE *out;
    const struct aiScene *scene;
    uint64_t faces, nodes;
    bool has_dropped_faces;
} teller;

void *ws__assimp_open(const char *path, ws_error *error)
{
    void *library = dlopen("libassimp.so." WS_ASSIMP_MAJOR, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        ws__error_set(error, WS_BAD_INPUT,
                      "%s: meshes are read with the library assimp, which does not load (%s); install it, on "
                      "Debian as libassimp" WS_ASSIMP_MAJOR,
                      path, dlerror());
    return library;
}

static void tell(const teller *to, const ws_mesh_record *record)
{
    fwrite(record, sizeof *record, 1, to->out);
}

static void copy_name(char *name, const char *text)
{
    snprintf(name, WS_MESH_NAME_SIZE, "%.*s", WS_MESH_NAME_SIZE - 1, text);
}

static bool tell_text(const teller *to, ws_mesh_record_kind kind, const char *text)
{
    ws_mesh_record record = {.kind = kind};
    copy_name(record.name, text);
    tell(to, &record);
    return false;
}

static placement placed_in(const placement *parent, const struct aiMatrix4x4 *own)
{
    const double rows[3][4] = {{own->a1, own->a2, own->a3, own->a4},
                               {own->b1, own->b2, own->b3, own->b4},
                               {own->c1, own->c2, own->c3, own->c4}};
    placement placed;
    for (int i = 0; i < 3; i++) {
        const double *row = parent->rows[i];
        for (int k = 0; k < 4; k++)
            placed.rows[i][k] =
                row[0] * rows[0][k] + row[1] * rows[1][k] + row[2] * rows[2][k] + (k == 3 ? row[3] : 0);
    }
    return placed;
}

static bool is_mirrored(const placement *placed)
{
    const double *a = placed->rows[0], *b = placed->rows[1], *c = placed->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

static const char *material_name(const struct aiScene *scene, const struct aiMesh *mesh)
{
    const struct aiMaterial *material =
        mesh->mMaterialIndex < scene->mNumMaterials ? scene->mMaterials[mesh->mMaterialIndex] : NULL;
    for (unsigned i = 0; material && i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        if (property->mType == aiPTI_String && !strcmp(property->mKey.data, "?mat.name")) {
            const char *name = property->mData + sizeof(uint32_t); /* after its length */
            return strcmp(name, AI_DEFAULT_MATERIAL_NAME) != 0 ? name : "";
        }
    }
    return "";
}

static void tell_faces(const teller *to, const struct aiMesh *mesh, const placement *placed)
{
    ws_face faces[FACES_AT_ONCE];
    size_t count = 0;
    bool mirrored = is_mirrored(placed);
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices != 3)
            continue;
        for (int corner = 0; corner < 3; corner++) {
            struct aiVector3D at = mesh->mVertices[face->mIndices[mirrored ? 2 - corner : corner]];
            for (int i = 0; i < 3; i++) {
                const double *row = placed->rows[i];
                faces[count].corners[corner][i] =
                    (float)(row[0] * at.x + row[1] * at.y + row[2] * at.z + row[3]);
            }
        }
        if (++count == FACES_AT_ONCE) {
            fwrite(faces, sizeof *faces, count, to->out);
            count = 0;
        }
    }
    fwrite(faces, sizeof *faces, count, to->out);
}

static bool tell_mesh(teller *to, const struct aiMesh *mesh, const placement *placed)
{
    ws_mesh_record record = {.kind = WS_RECORD_MESH};
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        record.count += face->mNumIndices == 3;
        for (unsigned k = 0; k < face->mNumIndices; k++)
            if (face->mIndices[k] >= mesh->mNumVertices)
                return tell_text(to, WS_RECORD_FAILURE, "a face names a vertex that its mesh lacks");
    }
    if ((to->faces += record.count) > MOST_FACES)
        return tell_text(to, WS_RECORD_FAILURE, "it has more than the limit of 200,000,000 triangles");
    copy_name(record.name, mesh->mName.data);
    copy_name(record.material, material_name(to->scene, mesh));
    if (record.count) {
        tell(to, &record);
        tell_faces(to, mesh, placed);
    }
    return true;
}

static bool tell_node(teller *to, const struct aiNode *node, const placement *placed, uint32_t depth)
{
    if (depth >= WS_DEEPEST_NODE || ++to->nodes > MOST_NODES)
        return tell_text(to, WS_RECORD_FAILURE, "its nodes are over 1,000 deep, or over 10,000,000 in all");
    ws_mesh_record record = {.kind = WS_RECORD_NODE,
                             .depth = depth,
                             .origin = {placed->rows[0][3], placed->rows[1][3], placed->rows[2][3]}};
    /* assimp spells out an FBX node's pivots as parents, whose names start with that node's. */
    copy_name(record.name, strstr(node->mName.data, "$AssimpFbx$") ? "" : node->mName.data);
    tell(to, &record);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (node->mMeshes[i] < to->scene->mNumMeshes &&
            !tell_mesh(to, to->scene->mMeshes[node->mMeshes[i]], placed))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        placement child = placed_in(placed, &node->mChildren[i]->mTransformation);
        if (!tell_node(to, node->mChildren[i], &child, depth + 1))
            return false;
    }
    return true;
}

static const void *fact(const struct aiScene *scene, const char *key, aiMetadataType type)
{
    const struct aiMetadata *facts = scene->mMetaData;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++)
        if (facts->mValues[i].mType == type && !strcmp(facts->mKeys[i].data, key))
            return facts->mValues[i].mData;
    return NULL;
}

/* Only FBX names its unit, in centimetres, and its up axis. Returns whether the file does. */
static bool tell_units(const teller *to)
{
    const float *narrow = fact(to->scene, "UnitScaleFactor", AI_FLOAT);
    const double *wide = fact(to->scene, "UnitScaleFactor", AI_DOUBLE);
    const int32_t *up = fact(to->scene, "UpAxis", AI_INT32);
    const struct aiString *writer = fact(to->scene, "SourceAsset_Generator", AI_AISTRING);
    double centimetres = narrow ? *narrow : 0;
    centimetres = wide ? *wide : centimetres;
    /* assimp's own exporter writes 1, whatever it was given. */
    bool is_known = centimetres > 0 && !(centimetres == 1 && writer && strstr(writer->data, "(Assimp)"));
    tell(to, &(ws_mesh_record){.kind = WS_RECORD_UNITS,
                               .metres = is_known ? centimetres / 100 : 1,
                               .z_is_up = up && *up == 2});
    return up != NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is assimp's */
static void hear(const char *message, char *context)
{
    ((teller *)(void *)context)->has_dropped_faces |= strstr(message, "out-of-range indices") != NULL;
}

static const struct aiScene *import(void *library, const char *path, teller *to)
{
    static const char *const unwanted[] = {
        AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS,
        AI_CONFIG_IMPORT_FBX_READ_TEXTURES, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
        AI_CONFIG_IMPORT_FBX_READ_LIGHTS};
    BIND(library, listen, aiAttachLogStream);
    BIND(library, new_options, aiCreatePropertyStore);
    BIND(library, set_option, aiSetImportPropertyInteger);
    BIND(library, import_file, aiImportFileExWithProperties);
    BIND(library, last_error, aiGetErrorString);
    listen(&(struct aiLogStream){hear, (char *)to});
    struct aiPropertyStore *options = new_options();
    for (size_t i = 0; i < WS_COUNT_OF(unwanted); i++)
        set_option(options, unwanted[i], 0);
    set_option(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    ws_assimp_files files;
    ws__assimp_files(&files, path);
    const struct aiScene *scene = import_file(files.alias, aiProcess_Triangulate, &files.calls, options);
    if (!scene || !scene->mRootNode)
        tell_text(to, WS_RECORD_FAILURE, scene ? "it has no scene" : last_error());
    return scene && scene->mRootNode ? scene : NULL;
}

void ws__assimp_tell(void *library, const char *path, FILE *out)
{
    teller to = {.out = out};
    to.scene = import(library, path, &to);
    alarm(0); /* from here on, the pace is the listener's */
    if (!to.scene)
        return;
    placement root = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    /* Some versions turn an FBX file's root to units and axes of their own. */
    if (!tell_units(&to))
        root = placed_in(&root, &to.scene->mRootNode->mTransformation);
    if (to.has_dropped_faces)
        tell_text(&to, WS_RECORD_WARNING,
                  "faces that name missing vertices are left out, so it may have holes");
    if (tell_node(&to, to.scene->mRootNode, &root, 0))
        tell(&to, &(ws_mesh_record){.kind = WS_RECORD_END});
}
