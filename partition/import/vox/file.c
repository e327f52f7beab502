/*
 * After "VOX " and a version comes the chunk MAIN, whose children are all the others. A chunk is a name of
 * four letters, the sizes of its content and of its children, and then those. Numbers are 32 bits, lowest
 * byte first. A dictionary is a count, then a key and a value for each: a length, then that much text.
 */
#include "partition/import/vox/file.h"

#include "partition/text/input.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    HEAD_BYTES = 20, /* to the end of MAIN's header */
    LONGEST_MODEL_SIDE = 1 << 16
};

typedef struct parser {
    ws_vox_file *file;
    ws_arena *arena;
    ws_error *error;
    ws_reader chunk; /* the content of the one at hand */
    int32_t size[3]; /* from the last SIZE; 0 once a model has taken it */
} parser;

/* The values of a dictionary that matter here; NULL where it has none. */
typedef struct attributes {
    const char *name, *hidden, *rotation, *translation;
} attributes;

static uint32_t get_number(ws_reader *reader)
{
    ws_blob four = ws__get_bytes(reader, 4);
    uint32_t number = 0;
    for (size_t i = 0; i < four.size; i++)
        number |= (uint32_t)four.bytes[i] << (8 * i);
    return number;
}

/* How many items of four bytes or more follow. */
static uint32_t get_count(ws_reader *reader)
{
    uint32_t count = get_number(reader);
    reader->failed |= count > ws__unread(reader) / 4;
    return reader->failed ? 0 : count;
}

static bool spells(ws_blob blob, const char *text)
{
    return blob.size == strlen(text) && memcmp(blob.bytes, text, blob.size) == 0;
}

static char *get_text(parser *parse)
{
    ws_blob blob = ws__get_bytes(&parse->chunk, get_number(&parse->chunk));
    char *text = WS_NEW(parse->arena, char, blob.size + 1);
    if (text && blob.size)
        memcpy(text, blob.bytes, blob.size);
    return text;
}

/* Old versions saved names in the system's code page. */
static const char *as_name(char *text)
{
    for (const char *flaw = text; flaw && (flaw = ws__utf8_flaw(flaw));)
        text[flaw - text] = '?';
    return text && *text ? text : NULL;
}

static attributes get_dictionary(parser *parse)
{
    attributes found = {0};
    for (uint32_t count = get_count(&parse->chunk); count > 0 && !parse->chunk.failed; count--) {
        ws_blob key = ws__get_bytes(&parse->chunk, get_number(&parse->chunk));
        char *value = get_text(parse);
        if (spells(key, "_name"))
            found.name = as_name(value);
        else if (spells(key, "_hidden"))
            found.hidden = value;
        else if (spells(key, "_r"))
            found.rotation = value;
        else if (spells(key, "_t"))
            found.translation = value;
    }
    return found;
}

static bool is_hidden(const attributes *own)
{
    return own->hidden && !strcmp(own->hidden, "1");
}

static ws_status read_size(parser *parse)
{
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t side = get_number(&parse->chunk);
        if (!parse->chunk.failed && (side == 0 || side > LONGEST_MODEL_SIDE))
            return WS_VOX_FAIL(parse->file, parse->error, "model %zu claims a side of %" PRIu32 " voxels",
                               parse->file->models.count, side);
        parse->size[axis] = (int32_t)side;
    }
    return WS_OK;
}

static ws_status read_voxels(parser *parse)
{
    ws_vox_file *file = parse->file;
    if (!parse->size[0])
        return WS_VOX_FAIL(file, parse->error, "model %zu has voxels but no SIZE", file->models.count);
    ws_vox_model model = {.voxel_count = get_count(&parse->chunk), .low = {255, 255, 255}};
    model.voxels = (const ws_vox_voxel *)ws__get_bytes(&parse->chunk, (uint64_t)model.voxel_count * 4).bytes;
    memcpy(model.size, parse->size, sizeof model.size);
    parse->size[0] = 0;
    for (uint32_t i = 0; i < model.voxel_count; i++) {
        file->is_used[model.voxels[i].colour] = true;
        for (size_t axis = 0; axis < 3; axis++) {
            model.low[axis] = WS_MIN(model.low[axis], model.voxels[i].at[axis]);
            model.high[axis] = WS_MAX(model.high[axis], model.voxels[i].at[axis]);
        }
    }
    (void)WS_PUSH(parse->arena, &file->models, model);
    return WS_OK;
}

static ws_status read_colours(parser *parse)
{
    for (size_t index = 1; index < WS_VOX_COLOURS; index++) {
        ws_blob rgba = ws__get_bytes(&parse->chunk, 4);
        if (rgba.size)
            memcpy(parse->file->colours[index], rgba.bytes, 3);
    }
    return WS_OK;
}

/* A file without RGBA has a cube of six levels, less black, then ramps of red, green, blue and grey. */
static void use_default_colours(ws_vox_file *file)
{
    static const uint8_t ramp[] = {0xEE, 0xDD, 0xBB, 0xAA, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    static const int strides[] = {36, 6, 1};
    for (int i = 0; i < WS_VOX_COLOURS - 1; i++) {
        for (int channel = 0, past = i - 215; channel < 3; channel++) {
            bool lit = past / 10 == channel || past / 10 == 3;
            int level = past < 0 ? 0xFF - 0x33 * (i / strides[channel] % 6) : lit ? ramp[past % 10] : 0;
            file->colours[i + 1][channel] = (uint8_t)level;
        }
    }
}

/* Bits 0-1 and 2-3 are the axes of rows 0 and 1; bits 4-6 are set for a row that is negative. */
static bool parse_rotation(const char *text, ws_vox_move *move)
{
    int64_t code;
    if (!ws__parse_integer(text, &code) || code < 0 || code > 127)
        return false;
    unsigned bits = (unsigned)code, first = bits & 3, second = bits >> 2 & 3;
    unsigned axes[] = {first, second, 3 - first - second};
    for (unsigned row = 0; row < 3; row++) {
        move->axis[row] = (uint8_t)axes[row];
        move->sign[row] = (int8_t)(bits >> (4 + row) & 1 ? -1 : 1);
    }
    return first < 3 && second < 3 && first != second;
}

static bool parse_translation(const char *text, ws_vox_move *move)
{
    for (size_t axis = 0; axis < 3; axis++) {
        char *end;
        long long shift = strtoll(text, &end, 10);
        if (end == text || shift < -WS_VOX_FARTHEST || shift > WS_VOX_FARTHEST)
            return false;
        move->shift[axis] = (int32_t)shift;
        text = end;
    }
    return !text[strspn(text, " ")];
}

static ws_vox_node begin_node(parser *parse)
{
    int32_t id = (int32_t)get_number(&parse->chunk);
    attributes own = get_dictionary(parse);
    return (ws_vox_node){
        .id = id, .name = own.name, .hidden = is_hidden(&own), .layer = -1, .move = WS_VOX_STILL};
}

static void get_children(parser *parse, uint32_t count, ws_vox_node *node)
{
    int32_t *children = WS_RESERVE(parse->arena, int32_t, count);
    for (uint32_t i = 0; children && i < count; i++)
        children[i] = (int32_t)get_number(&parse->chunk);
    node->children = children;
    node->child_count = count;
}

static ws_status read_transform(parser *parse)
{
    ws_vox_node node = begin_node(parse);
    get_children(parse, 1, &node);
    get_number(&parse->chunk); /* reserved */
    node.layer = (int32_t)get_number(&parse->chunk);
    uint32_t frames = get_count(&parse->chunk);
    parse->file->is_animated |= frames > 1;
    attributes frame = frames ? get_dictionary(parse) : (attributes){0};
    if (parse->chunk.failed)
        return WS_OK;
    if (frame.rotation && !parse_rotation(frame.rotation, &node.move))
        return WS_VOX_FAIL(parse->file, parse->error, "node %d has the rotation %s, which is none", node.id,
                           WS_QUOTE(frame.rotation));
    if (frame.translation && !parse_translation(frame.translation, &node.move))
        return WS_FAIL(parse->error, WS_BAD_INPUT,
                       "%s: node %d has the translation %s, which is not three whole numbers within "
                       "8,000,000 of 0; move it nearer to the origin",
                       parse->file->path, node.id, WS_QUOTE(frame.translation));
    (void)WS_PUSH(parse->arena, &parse->file->nodes, node);
    return WS_OK;
}

static ws_status read_group(parser *parse)
{
    ws_vox_node node = begin_node(parse);
    get_children(parse, get_count(&parse->chunk), &node);
    (void)WS_PUSH(parse->arena, &parse->file->nodes, node);
    return WS_OK;
}

static ws_status read_shape(parser *parse)
{
    ws_vox_node node = begin_node(parse);
    uint32_t frames = get_count(&parse->chunk);
    parse->file->is_animated |= frames > 1;
    node.is_shape = true;
    get_children(parse, WS_MIN(frames, 1), &node);
    (void)WS_PUSH(parse->arena, &parse->file->nodes, node);
    return WS_OK;
}

static ws_status read_layer(parser *parse)
{
    ws_vox_node own = begin_node(parse);
    (void)WS_PUSH(parse->arena, &parse->file->layers, (ws_vox_layer){own.id, own.name, own.hidden});
    return WS_OK;
}

/* The rest are about materials, cameras and rendering. */
static const struct {
    const char *name;
    ws_status (*read)(parser *parse);
} chunk_kinds[] = {{"SIZE", read_size},      {"XYZI", read_voxels}, {"RGBA", read_colours},
                   {"nTRN", read_transform}, {"nGRP", read_group},  {"nSHP", read_shape},
                   {"LAYR", read_layer}};

static ws_status read_chunk(parser *parse, ws_reader *chunks)
{
    ws_blob name = ws__get_bytes(chunks, 4);
    uint32_t content_size = get_number(chunks), children_size = get_number(chunks);
    parse->chunk = ws__reader(ws__get_bytes(chunks, content_size));
    ws__get_bytes(chunks, children_size);
    for (size_t i = 0; !chunks->failed && i < WS_COUNT_OF(chunk_kinds); i++)
        if (spells(name, chunk_kinds[i].name))
            WS_TRY(chunk_kinds[i].read(parse));
    return parse->arena->failed ? WS_OUT_OF_MEMORY(parse->error) : WS_OK;
}

/* Nodes and layers both start with their id. */
static int by_id(const void *a, const void *b)
{
    return WS_COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

static ws_status read_chunks(parser *parse, ws_blob all, uint64_t offset)
{
    ws_vox_file *file = parse->file;
    for (ws_reader chunks = ws__reader(all); ws__unread(&chunks);) {
        uint64_t start = offset + all.size - ws__unread(&chunks);
        WS_TRY(read_chunk(parse, &chunks));
        if (chunks.failed || parse->chunk.failed)
            return WS_VOX_FAIL(file, parse->error,
                               "the chunk at byte %" PRIu64 " claims more than it holds, so it is damaged",
                               start);
    }
    WS_SORT(&file->nodes, by_id);
    WS_SORT(&file->layers, by_id);
    for (size_t i = 1; i < file->nodes.count; i++)
        if (file->nodes.items[i - 1].id == file->nodes.items[i].id)
            return WS_VOX_FAIL(file, parse->error, "two nodes have the id %d", file->nodes.items[i].id);
    file->is_animated |= !file->nodes.count && file->models.count > 1;
    return WS_OK;
}

static ws_status read_file(parser *parse, ws_input *input)
{
    ws_vox_file *file = parse->file;
    uint8_t bytes[HEAD_BYTES];
    WS_TRY(ws__input_open_binary(input, file->path, parse->error));
    file->size = input->size;
    ws_reader head = ws__reader((ws_blob){bytes, ws__input_read(input, bytes, sizeof bytes)});
    bool is_vox = spells(ws__get_bytes(&head, 4), "VOX ");
    get_number(&head); /* the version: later ones have only added chunks */
    bool has_main = spells(ws__get_bytes(&head, 4), "MAIN");
    uint64_t skipped = get_number(&head), size = skipped + get_number(&head);
    if (!is_vox || !(has_main || head.failed))
        return WS_FAIL(parse->error, WS_BAD_INPUT,
                       "%s: this is no MagicaVoxel file, which starts with \"VOX \" and a MAIN chunk; export "
                       "it as MagicaVoxel .vox",
                       file->path);
    bool is_whole = !head.failed && size <= ws__input_remaining(input);
    uint8_t *body = WS_RESERVE(parse->arena, uint8_t, is_whole ? size : 0);
    if (!body)
        return WS_OUT_OF_MEMORY(parse->error);
    if (!is_whole || ws__input_read(input, body, size) != size)
        return WS_VOX_FAIL(file, parse->error, "it is cut short, at %" PRIu64 " of its %" PRIu64 " bytes",
                           input->size, size + HEAD_BYTES);
    return read_chunks(parse, (ws_blob){body + skipped, size - skipped}, HEAD_BYTES + skipped);
}

ws_status ws__vox_load(const char *path, ws_arena *arena, ws_vox_file *file, ws_error *error)
{
    ws_input input;
    *file = (ws_vox_file){.path = path};
    use_default_colours(file);
    return ws__input_close(&input, read_file(&(parser){.file = file, .arena = arena, .error = error}, &input),
                           error);
}

const ws_vox_node *ws__vox_node(const ws_vox_file *file, int32_t id)
{
    size_t count = file->nodes.count;
    return count ? bsearch(&id, file->nodes.items, count, sizeof(ws_vox_node), by_id) : NULL;
}

const ws_vox_layer *ws__vox_layer(const ws_vox_file *file, int32_t id)
{
    size_t count = file->layers.count;
    return count ? bsearch(&id, file->layers.items, count, sizeof(ws_vox_layer), by_id) : NULL;
}
