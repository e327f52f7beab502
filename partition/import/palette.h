/* The pieces of one map, numbered as its reader meets them. Failures name the cause but not the place. */
#ifndef WS_IMPORT_PALETTE_H
#define WS_IMPORT_PALETTE_H

#include "partition/import/source.h"
#include "partition/rules/rules.h"

enum {
    WS_ABSENT_PIECE = 0,
    WS_NO_PIECE = WS_MAX_PIECES - 1, /* never the index of one */
    WS_MEMO_BITS = 10
};

typedef struct ws_memo {
    uint64_t key;
    uint16_t piece;
    bool used;
} ws_memo;

typedef struct ws_palette {
    const ws_source *source;
    ws_arena *arena;
    ws_rules rules;
    WS_LIST(ws_piece) pieces;
    uint16_t *module_pieces; /* for each of rules.modules; 0 until it is used */
    ws_memo *memos;
} ws_palette;

/* Resolves the rules of `map`. The palette lives in `arena`. */
ws_status ws__palette_open(ws_palette *palette, const ws_source *source, const char *map, ws_arena *arena);

/* The index of a piece in the palette, which gains it if it is new. */
ws_status ws__palette_piece(ws_palette *palette, ws_piece piece, uint16_t *index);

ws_status ws__palette_module(ws_palette *palette, const ws_module *module, uint16_t *piece);
ws_status ws__palette_entry(ws_palette *palette, const ws_legend_entry *entry, uint16_t *piece);

/* The piece of a symbol of the legend or, failing that, of the module with that id. */
ws_status ws__palette_symbol(ws_palette *palette, const char *noun, const char *symbol, uint16_t *piece);

/* Fails with "the NOUN SYMBOL is not in the legend", and how to add it. */
ws_status ws__palette_refuse(const ws_palette *palette, const char *noun, const char *symbol);

/* Where a reader may remember the piece of a character, colour or value, to spare most searches. */
static inline ws_memo *ws__palette_memo(const ws_palette *palette, uint64_t key)
{
    return &palette->memos[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - WS_MEMO_BITS)];
}

static inline bool ws__memo_holds(const ws_memo *memo, uint64_t key)
{
    return memo->used && memo->key == key;
}

#endif
