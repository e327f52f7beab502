#include "partition/import/tiled/sniff.h"

#include "partition/text/input.h"

#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static ws_tiled_kind kind_of_xml(const char *text)
{
    while (text && (text[1] == '?' || text[1] == '!')) {
        const char *end = starts_with(text, "<!--") ? strstr(text, "-->") : text + 1;
        text = end ? strchr(end, '<') : NULL;
    }
    if (text && starts_with(text, "<map"))
        return WS_TILED_MAP;
    return text && (starts_with(text, "<tileset") || starts_with(text, "<template")) ? WS_TILED_PART
                                                                                     : WS_NOT_TILED;
}

/* The closing quote, or the end of the text. */
static const char *end_of_string(const char *text)
{
    for (text++; *text && *text != '"'; text++)
        text += text[0] == '\\' && text[1];
    return text;
}

enum clue {
    LAYERS = 1,
    MAP_KEY = 2,
    TILESET_KEY = 4,
    MAP_LIST = 8,
    SCENES = 16
};

static unsigned clue_in_key(const char *key, const char *value)
{
    static const struct {
        const char *key, *value;
        unsigned clue;
    } clues[] = {
        {"\"layers\"", "[", LAYERS},
        {"\"orientation\"", "\"", MAP_KEY},
        {"\"infinite\"", "", MAP_KEY},
        {"\"tilesets\"", "[", MAP_KEY},
        {"\"tileheight\"", "", MAP_KEY},
        {"\"compressionlevel\"", "", MAP_KEY},
        {"\"tilecount\"", "", TILESET_KEY},
        {"\"columns\"", "", TILESET_KEY},
        {"\"type\"", "\"template\"", TILESET_KEY},
        {"\"type\"", "\"world\"", MAP_LIST},
        {"\"maps\"", "[", MAP_LIST},
        {"\"patterns\"", "[", MAP_LIST},
        {"\"scenes\"", "", SCENES},
    };
    for (size_t i = 0; i < sizeof clues / sizeof *clues; i++)
        if (starts_with(key, clues[i].key) && starts_with(value, clues[i].value))
            return clues[i].clue;
    return 0;
}

static unsigned clues_at_top_level(const char *text)
{
    unsigned clues = 0;
    for (int depth = 0; *text; text += *text != '\0') {
        depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
        if (*text != '"')
            continue;
        const char *key = text;
        text = end_of_string(text);
        if (*text && depth == 1)
            clues |= clue_in_key(key, text + 1 + strspn(text + 1, ": \t\n"));
    }
    return clues;
}

/* Keys are saved in alphabetical order, so the data in "layers" may hide all those after it. */
static ws_tiled_kind kind_of_json(const char *text)
{
    unsigned clues = clues_at_top_level(text);
    if (clues & SCENES)
        return WS_NOT_TILED;
    if (clues & LAYERS && (clues & MAP_KEY || strstr(text, "\"data\"") || strstr(text, "\"draworder\"")))
        return WS_TILED_MAP;
    if (clues & MAP_LIST && (strstr(text, "\"fileName\"") || strstr(text, "\"regexp\"")))
        return WS_TILED_WORLD;
    return clues & TILESET_KEY ? WS_TILED_PART : WS_NOT_TILED;
}

ws_tiled_kind ws__tiled_kind_of_text(const char *text)
{
    if (*text == '<')
        return kind_of_xml(text);
    return *text == '{' ? kind_of_json(text) : WS_NOT_TILED;
}

ws_status ws__tiled_kind_of_file(const char *path, ws_tiled_kind *kind, ws_error *error)
{
    ws_input input;
    ws_status status = ws__input_open_text(&input, path, error);
    *kind = status == WS_OK ? ws__tiled_kind_of_text(input.next + strspn(input.next, " \t\n")) : WS_NOT_TILED;
    return ws__input_close(&input, status, error);
}
