#include "partition/import/formats.h"

#include "partition/base/file_names.h"
#include "partition/import/tiled/sniff.h"
#include "partition/text/input.h"
#include "partition/text/words.h"

#include <string.h>

static bool starts_tiled(const char *text)
{
    return ws__tiled_kind_of_text(text) != WS_NOT_TILED;
}

static bool starts_kit(const char *text)
{
    return text[0] == '{' && text[1 + strspn(text + 1, " \t\n")] == '"';
}

static bool starts_movingai(const char *text)
{
    return !strncmp(text, "type octile", 11);
}

static bool starts_vox(const char *text)
{
    return !strncmp(text, "VOX ", 4);
}

static bool starts_pgm(const char *text)
{
    return text[0] == 'P' && (text[1] == '5' || text[1] == '2') && (ws__is_space(text[2]) || text[2] == '#');
}

static bool starts_png(const char *text)
{
    return !strncmp(text, "\x89PNG", 4);
}

/* Only a first line of numbers is a sure sign. */
static bool starts_csv(const char *text)
{
    size_t length = strspn(text, "0123456789-,;\t ");
    return strcspn(text, ",;\t") < length && (text[length] == '\n' || !text[length]);
}

static const ws_format formats[] = {
    {"ldtk", {".ldtk"}, ws__starts_ldtk, ws__read_ldtk, ws__screen_ldtk},
    {"tiled", {".tmx", ".tmj", ".world"}, starts_tiled, ws__read_tiled, NULL},
    {"mesh", {".glb", ".gltf", ".obj", ".fbx"}, ws__starts_mesh, ws__read_mesh, ws__screen_mesh},
    {"kit", {".json"}, starts_kit, ws__read_kit, ws__screen_kit},
    {"vox", {".vox"}, starts_vox, ws__read_vox, NULL},
    {"doom", {".wad"}, ws__starts_doom, ws__read_doom, NULL},
    {"movingai", {".map"}, starts_movingai, ws__read_movingai, NULL},
    {"pgm", {".pgm"}, starts_pgm, ws__read_pgm, NULL},
    {"png", {".png"}, starts_png, ws__read_png, ws__screen_png},
    {"heightmap", {".r16", ".raw", ".r8"}, NULL, ws__read_heightmap, NULL},
    {"csv", {".csv", ".tsv"}, starts_csv, ws__read_csv_grid, ws__screen_csv_grid},
};

static void add_word(ws_format_words *words, const char *word)
{
    size_t used = strlen(words->text);
    snprintf(words->text + used, sizeof words->text - used, "%s%s", used ? ", " : "", word);
}

static ws_format_words list_formats(void)
{
    ws_format_words names = {""};
    for (size_t i = 0; i < WS_COUNT_OF(formats); i++)
        add_word(&names, formats[i].name);
    return names;
}

ws_format_words ws__list_extensions(const ws_format *only)
{
    ws_format_words extensions = {""};
    for (const ws_format *format = formats; format < formats + WS_COUNT_OF(formats); format++)
        for (size_t i = 0; i < WS_COUNT_OF(format->extensions) && format->extensions[i]; i++)
            if (!only || only == format)
                add_word(&extensions, format->extensions[i]);
    return extensions;
}

ws_status ws__format_named(const char *name, const ws_format **format, ws_error *error)
{
    for (*format = formats; *format < formats + WS_COUNT_OF(formats); ++*format)
        if (ws__same_word(name, (*format)->name))
            return WS_OK;
    return WS_FAIL(error, WS_BAD_INPUT, "unknown format %s; choose one of %s", WS_QUOTE(name),
                   list_formats().text);
}

const ws_format *ws__format_by_extension(const char *path)
{
    size_t stem_length;
    const char *name = ws__file_name(path, &stem_length);
    for (const ws_format *format = formats; format < formats + WS_COUNT_OF(formats); format++)
        for (size_t i = 0; i < WS_COUNT_OF(format->extensions) && format->extensions[i]; i++)
            if (ws__same_word(name + stem_length, format->extensions[i]))
                return format;
    return NULL;
}

bool ws__may_be_heightmap(const ws_format *format)
{
    return format && (format->read == ws__read_heightmap || format->read == ws__read_pgm ||
                      format->read == ws__read_png);
}

static ws_status tell_format(const ws_input *input, const ws_format **format, ws_error *error)
{
    const char *text = input->next + strspn(input->next, " \t\n");
    /* Samples without a header can look like any text. */
    *format = ws__format_by_extension(input->path);
    if (*format && (*format)->read == ws__read_heightmap && !starts_png(text) &&
        (input->encoding != WS_UTF8 || !starts_pgm(text)))
        return WS_OK;
    if (text == input->end && input->bytes_read == input->size)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: the file is empty; export it again", input->path);
    if (!strcmp(text, "SQLite format 3"))
        return WS_FAIL(error, WS_BAD_INPUT,
                       "%s: this is a database, not a map; if it is a world file, use \"scan\" on it",
                       input->path);
    for (*format = formats; *format < formats + WS_COUNT_OF(formats); ++*format)
        if ((*format)->starts && (*format)->starts(text))
            return WS_OK;
    *format = ws__format_by_extension(input->path);
    if (*format)
        return WS_OK;
    return WS_FAIL(error, WS_BAD_INPUT,
                   "%s: this is no map in a known format (%s); if it is one, name the format with --as",
                   input->path, list_formats().text);
}

ws_status ws__format_of_file(const char *path, const ws_format **format, ws_error *error)
{
    ws_input input;
    ws_status status = ws__input_open_text(&input, path, error);
    return ws__input_close(&input, status == WS_OK ? tell_format(&input, format, error) : status, error);
}
