#include "partition/import/mesh/vet.h"

#include "partition/base/file_names.h"
#include "partition/import/formats.h"
#include "partition/import/mesh/load.h"
#include "partition/text/input.h"
#include "partition/text/json.h"
#include "partition/text/words.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum {
    GLB_HEADER = 20, /* with that of the first chunk */
    TAIL_BYTES = 256
};

typedef struct vetting {
    ws_json json;
    ws_arena *arena, scratch;
    ws_file_list *buffers;
} vetting;

static const cJSON *first_of(const cJSON *object, const char *key)
{
    const cJSON *list = cJSON_IsObject(object) ? ws__json_member(object, key) : NULL;
    return list && cJSON_IsArray(list) ? list->child : NULL;
}

static bool lists(const cJSON *root, const char *key, const char *extension)
{
    for (const cJSON *item = first_of(root, key); item; item = item->next)
        if (cJSON_IsString(item) && !strcmp(item->valuestring, extension))
            return true;
    return false;
}

static ws_status vet_extensions(const vetting *vet)
{
    static const char *const unread[] = {"KHR_mesh_quantization", "EXT_meshopt_compression"};
    const ws_json *json = &vet->json;
    for (size_t i = 0; i < WS_COUNT_OF(unread); i++)
        if (lists(json->root, "extensionsRequired", unread[i]))
            return WS_FAIL(json->error, WS_BAD_INPUT,
                           "%s: its geometry is packed with %s, which is not read; export it without that",
                           json->file, unread[i]);
    if (lists(json->root, "extensionsUsed", "EXT_mesh_gpu_instancing"))
        ws__warn(json->observer,
                 "%s: the copies that EXT_mesh_gpu_instancing makes are left out; export them as nodes",
                 json->file);
    return WS_OK;
}

/* With one parent each, a way up that does not end is a circle. */
static ws_status vet_nodes(vetting *vet)
{
    const ws_json *json = &vet->json;
    const cJSON *first = first_of(json->root, "nodes");
    uint32_t count = 0, number = 0;
    for (const cJSON *node = first; node; node = node->next)
        count++;
    uint32_t *parents = WS_NEW(&vet->scratch, uint32_t, count); /* from 1 */
    if (!parents)
        return WS_OUT_OF_MEMORY(json->error);
    for (const cJSON *node = first; node; node = node->next, number++) {
        for (const cJSON *item = first_of(node, "children"); item; item = item->next) {
            uint32_t child = 0;
            WS_TRY(ws__json_uint32(json, item, count - 1, &child));
            if (parents[child])
                return WS_JSON_FAIL(
                    json, item, "node %u is a child twice over, or its own ancestor; export the file again",
                    child);
            parents[child] = number + 1;
        }
    }
    number = 0;
    for (const cJSON *node = first; node; node = node->next, number++)
        for (uint32_t above = parents[number], depth = 2; above; above = parents[above - 1], depth++)
            if (above == number + 1 || depth >= WS_DEEPEST_NODE)
                return WS_JSON_FAIL(json, node, "this node %s; export the file again",
                                    above == number + 1 ? "is its own ancestor"
                                                        : "lies under a circle of nodes, or 1,000 deep");
    return WS_OK;
}

char *ws__unescape_uri(char *text)
{
    char *to = text;
    for (const char *from = text; from && *from; from++) {
        bool is_escape = *from == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2]);
        *to++ = (char)(is_escape ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from);
        from += is_escape ? 2 : 0;
    }
    if (to)
        *to = 0;
    return text;
}

static ws_status vet_buffers(vetting *vet)
{
    const ws_json *json = &vet->json;
    int folder_length = (int)ws__folder_length(json->file);
    for (const cJSON *buffer = first_of(json->root, "buffers"); buffer; buffer = buffer->next) {
        const cJSON *uri = cJSON_IsObject(buffer) ? ws__json_member(buffer, "uri") : NULL;
        if (!uri || !cJSON_IsString(uri) || !strncmp(uri->valuestring, "data:", 5))
            continue;
        const char *name = ws__unescape_uri(ws__arena_text(&vet->scratch, uri->valuestring));
        const char *path =
            name ? ws__arena_format(vet->arena, "%.*s%s", folder_length, json->file, name) : NULL;
        struct stat facts;
        int64_t length = 0;
        if (!path || !WS_PUSH(vet->arena, vet->buffers, path))
            return WS_OUT_OF_MEMORY(json->error);
        WS_TRY(ws__json_int64(json, ws__json_member(buffer, "byteLength"), 0, INT64_C(1) << 53, &length));
        if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
            return WS_JSON_FAIL(json, uri, "there is no file %s; put it beside this one, or export a .glb",
                                WS_QUOTE(uri->valuestring));
        if (facts.st_size < length)
            return WS_JSON_FAIL(json, uri,
                                "%s is cut short, at %" PRId64 " of %" PRId64 " bytes; export it again",
                                WS_QUOTE(uri->valuestring), (int64_t)facts.st_size, length);
    }
    return WS_OK;
}

static ws_status vet_document(vetting *vet)
{
    WS_TRY(vet_extensions(vet));
    WS_TRY(vet_nodes(vet));
    return vet_buffers(vet);
}

static uint32_t little_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static ws_status vet_glb(vetting *vet, ws_input *input)
{
    uint8_t header[GLB_HEADER] = {0};
    ws__input_read(input, header, sizeof header);
    uint64_t length = little_word(header + 12),
             claimed = WS_MAX(little_word(header + 8), length + GLB_HEADER);
    if (claimed > input->size)
        return WS_FAIL(vet->json.error, WS_BAD_INPUT,
                       "%s: is cut short, at %" PRIu64 " of %" PRIu64 " bytes; export it again", input->path,
                       input->size, claimed);
    char *text = WS_NEW(&vet->scratch, char, length + 1);
    if (!text)
        return WS_OUT_OF_MEMORY(vet->json.error);
    ws__input_read(input, text, length);
    WS_TRY(ws__json_load_text(&vet->json,
                              &(ws_json_text){.text = text, .length = strlen(text), .first_line = 1}));
    return vet_document(vet);
}

static size_t count_words(const char *line)
{
    size_t count = 0;
    for (; *line; line++)
        count += !ws__is_space(*line) && (!line[1] || ws__is_space(line[1]));
    return count;
}

/* OBJ has no mark at its end, so a cut shows only in a last line that is unfinished. */
static ws_status vet_obj(const vetting *vet, ws_input *input)
{
    char tail[TAIL_BYTES + 1] = "";
    off_t length = (off_t)WS_MIN(input->size, TAIL_BYTES);
    if (fseeko(input->file, -length, SEEK_END) != 0 || !fread(tail, 1, (size_t)length, input->file))
        return WS_OK;
    const char *end = strrchr(tail, '\n'), *line = end ? end + 1 : tail;
    bool is_geometry = (*line == 'v' || *line == 'f') && (!line[1] || line[1] == ' ');
    if (is_geometry && (count_words(line) < 4 || line[strlen(line) - 1] == '/'))
        return WS_FAIL(vet->json.error, WS_BAD_INPUT, "%s: is cut short, in the line %s; export it again",
                       input->path, WS_QUOTE(line));
    if ((is_geometry || *line == 'v') && !strchr(line, '\r'))
        ws__warn(vet->json.observer, "%s: its last line has no end, so it may be cut short", input->path);
    return WS_OK;
}

static ws_status vet_content(vetting *vet, ws_input *input)
{
    size_t stem_length;
    const char *name = ws__file_name(input->path, &stem_length);
    if (!strncmp(input->next, "glTF", 4))
        return vet_glb(vet, input);
    if (ws__same_word(name + stem_length, ".gltf") || input->next[strspn(input->next, " \t\r\n")] == '{') {
        WS_TRY(ws__json_load(&vet->json));
        return vet_document(vet);
    }
    return ws__same_word(name + stem_length, ".obj") ? vet_obj(vet, input) : WS_OK;
}

ws_status ws__mesh_vet(const char *path, const ws_observer *observer, ws_arena *arena, ws_file_list *buffers,
                       ws_error *error)
{
    vetting vet = {
        .json = {.file = path, .observer = observer, .error = error}, .arena = arena, .buffers = buffers};
    ws_input input;
    ws_status status = ws__input_open_binary(&input, path, error);
    status = ws__input_close(&input, status == WS_OK ? vet_content(&vet, &input) : status, error);
    cJSON_Delete(vet.json.root);
    ws__arena_free(&vet.scratch);
    return status;
}
