#include "partition/import/palette.h"

#include "partition/text/words.h"

ws_status ws__palette_open(ws_palette *palette, const ws_source *source, const char *map, ws_arena *arena)
{
    *palette = (ws_palette){.source = source, .arena = arena};
    WS_TRY(ws__rules_resolve(source->header.defaults_json, source->reading->rules_json, map, arena,
                             &palette->rules, source->error));
    palette->module_pieces = WS_NEW(arena, uint16_t, palette->rules.modules.count);
    palette->memos = WS_NEW(arena, ws_memo, 1 << WS_MEMO_BITS);
    if (!palette->module_pieces || !palette->memos || !WS_PUSH(arena, &palette->pieces, (ws_piece){0}))
        return WS_OUT_OF_MEMORY(source->error);
    return WS_OK;
}

ws_status ws__palette_piece(ws_palette *palette, ws_piece piece, uint16_t *index)
{
    size_t at = 0;
    while (at < palette->pieces.count && ws__piece_compare(&palette->pieces.items[at], &piece) != 0)
        at++;
    if (at == WS_NO_PIECE)
        return WS_FAIL(palette->source->error, WS_BAD_INPUT,
                       "%s: a map uses more than the limit of 65,534 modules", palette->source->header.path);
    if (at == palette->pieces.count && !WS_PUSH(palette->arena, &palette->pieces, piece))
        return WS_OUT_OF_MEMORY(palette->source->error);
    *index = (uint16_t)at;
    return WS_OK;
}

ws_status ws__palette_module(ws_palette *palette, const ws_module *module, uint16_t *piece)
{
    const ws_sink *sink = palette->source->reading->sink;
    ws_error *error = palette->source->error;
    uint16_t *known = &palette->module_pieces[module - palette->rules.modules.items];
    if (!*known) {
        ws_piece added = {0};
        if (palette->pieces.count == WS_NO_PIECE)
            return WS_FAIL(error, WS_BAD_INPUT, "the map uses more than the limit of 65,534 modules");
        WS_TRY(sink->name(sink->context, module->id, &added.module, error));
        if (!WS_PUSH(palette->arena, &palette->pieces, added))
            return WS_OUT_OF_MEMORY(error);
        *known = (uint16_t)(palette->pieces.count - 1);
    }
    *piece = *known;
    return WS_OK;
}

ws_status ws__palette_entry(ws_palette *palette, const ws_legend_entry *entry, uint16_t *piece)
{
    *piece = WS_ABSENT_PIECE;
    if (!entry->module)
        return WS_OK;
    const ws_module *module = ws__rules_module(&palette->rules, entry->module);
    if (module)
        return ws__palette_module(palette, module, piece);
    return WS_FAIL(
        palette->source->error, WS_BAD_INPUT,
        "the legend maps %s to the module %s, which is not defined; \"modules\" needs {\"id\": %s, "
        "\"walkable\": true or false}",
        WS_QUOTE(entry->symbol), WS_QUOTE(entry->module), WS_QUOTE(entry->module));
}

ws_status ws__palette_symbol(ws_palette *palette, const char *noun, const char *symbol, uint16_t *piece)
{
    const ws_legend_entry *entry = ws__rules_legend(&palette->rules, symbol);
    if (entry)
        return ws__palette_entry(palette, entry, piece);
    const ws_module *module = ws__rules_module(&palette->rules, symbol);
    return module ? ws__palette_module(palette, module, piece) : ws__palette_refuse(palette, noun, symbol);
}

ws_status ws__palette_refuse(const ws_palette *palette, const char *noun, const char *symbol)
{
    return WS_FAIL(
        palette->source->error, WS_BAD_INPUT,
        "the %s %s is not in the legend; correct it, or give the rules \"legend\": {%s: \"MODULE\"}, "
        "with null for an absent tile",
        noun, WS_QUOTE(symbol), WS_QUOTE(symbol));
}
