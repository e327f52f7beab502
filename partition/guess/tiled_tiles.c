/* Which tiles of a collision layer mean walkable: those that players arrive on, or that say so themselves. */
#include "partition/guess/tiled.h"
#include "partition/import/tiled/data.h"
#include "partition/import/tiled/match.h"
#include "partition/text/words.h"

#include <inttypes.h>

enum {
    MAX_IDS = 4096,  /* a collision tileset is small; higher ids all count as the last */
    EMPTY = MAX_IDS, /* the place of empty cells among the ids */
    FEW_KINDS = 8    /* a layer with more is drawn art */
};

typedef struct tile_facts {
    uint64_t cells, arrivals, on_rim;
    bool says_walkable;
} tile_facts;

typedef struct counting {
    const char *layer;
    tile_facts *tiles; /* by id within the tileset, then EMPTY */
    tile_facts all;
    uint32_t kinds, commonest; /* of painted tiles */

    const ws_tiled_map *map;
    const ws_seen_map *seen;
    ws_table arrivals;
    const ws_tiled_chunk *chunk; /* NULL in other layers */
    uint64_t cells_read;
} counting;

static uint64_t key_of(int64_t x, int64_t y)
{
    return ((uint64_t)(uint32_t)x << 32 | (uint32_t)y) ^ UINT64_C(0x8000000080000000);
}

static bool says_walkable(const ws_tileset_tile *tile)
{
    const char *const *open = WS_WORDS("walk*", "iswalk*", "passable", "free", "open", "floor", "none");
    for (size_t i = 0; tile && i < tile->properties.count; i++) {
        const ws_tiled_property *property = &tile->properties.items[i];
        bool is_false = ws__sounds_like(property->value, WS_WORDS("false", "0"));
        if (ws__sounds_like(property->name, is_false ? WS_WORDS("colli*", "solid", "block*") : open))
            return true;
    }
    return tile && tile->type && ws__sounds_like(tile->type, open);
}

static ws_status begin_chunk(void *context, const ws_tiled_layer *layer, const ws_tiled_chunk *chunk)
{
    counting *count = context;
    count->chunk = ws__same_name(layer->name, count->layer) ? chunk : NULL;
    count->cells_read = 0;
    return WS_OK;
}

static tile_facts *facts_of(const counting *count, uint32_t gid)
{
    const ws_tileset_use *use = gid ? ws__tileset_of(&count->map->tilesets, gid) : NULL;
    if (!use)
        return &count->tiles[EMPTY];
    tile_facts *facts = &count->tiles[WS_MIN(gid - use->first_gid, MAX_IDS - 1)];
    if (!facts->cells)
        facts->says_walkable = says_walkable(ws__tileset_tile(use->tileset, gid - use->first_gid));
    return facts;
}

static ws_status count_gids(void *context, const uint32_t *gids, size_t gid_count)
{
    counting *count = context;
    ws_box rim = count->seen->bounds;
    for (size_t i = 0; count->chunk && i < gid_count; i++, count->cells_read++) {
        int64_t x = count->chunk->x + (int64_t)(count->cells_read % count->chunk->width);
        int64_t y = count->chunk->y + (int64_t)(count->cells_read / count->chunk->width);
        tile_facts *facts = facts_of(count, gids[i] & WS_GID_MASK);
        facts->cells++;
        facts->arrivals += ws__table_get(&count->arrivals, key_of(x, y));
        facts->on_rim += x == rim.x0 || x == rim.x1 || y == rim.y0 || y == rim.y1;
    }
    return WS_OK;
}

static ws_status note_arrivals(counting *count, ws_error *error)
{
    for (size_t i = 0; i < count->seen->arrivals.count; i++) {
        uint64_t key = key_of(count->seen->arrivals.items[i].x, count->seen->arrivals.items[i].y);
        uint64_t *entry = key ? ws__table_entry(&count->arrivals, key) : &key;
        if (!entry)
            return WS_OUT_OF_MEMORY(error);
        ++*entry;
    }
    return WS_OK;
}

static ws_status count_map(ws_tiled_guess *tiled, counting *count, const ws_seen_map *seen)
{
    ws_error *error = tiled->guess->error;
    ws_tiled_map map = {0};
    count->map = &map;
    count->seen = seen;
    ws_status status = note_arrivals(count, error);
    if (status == WS_OK)
        status = ws__tiled_map_load(&tiled->library, seen->path, &map, error);
    if (status == WS_OK)
        status = ws__tiled_read_data(&map, &(ws_gid_receiver){count, begin_chunk, count_gids}, error);
    ws__tiled_map_free(&map);
    ws__table_free(&count->arrivals);
    count->arrivals = (ws_table){0};
    count->map = NULL;
    return status;
}

static void sum_up(counting *count)
{
    for (uint32_t id = 0; id <= EMPTY; id++) {
        const tile_facts *tile = &count->tiles[id];
        count->all.cells += tile->cells;
        count->all.arrivals += tile->arrivals;
        count->all.on_rim += tile->on_rim;
        count->kinds += id != EMPTY && tile->cells;
        if (id != EMPTY && tile->cells > count->tiles[count->commonest].cells)
            count->commonest = id;
    }
}

/* Some arrivals in walls are the bugs that an audit is for, so a tile needs a fair share of them. */
static bool is_arrived_on(const counting *count, const tile_facts *tile)
{
    bool beats_empty = tile->arrivals > count->tiles[EMPTY].arrivals;
    if (tile == &count->tiles[count->commonest] && !beats_empty)
        return false;
    return tile->arrivals * 4 >= count->all.arrivals && tile->arrivals >= (count->tiles[EMPTY].cells ? 3 : 1);
}

/* NULL if the tile seems to block. */
static const char *why_walkable(ws_guess *guess, const counting *count, uint32_t id)
{
    const tile_facts *tile = &count->tiles[id];
    if (!tile->cells)
        return NULL;
    if (tile->says_walkable)
        return "its tileset says so";
    if (is_arrived_on(count, tile))
        return WS_GUESS_TEXT(guess, "players arrive on it in %" PRIu64 " of %s", tile->arrivals,
                             ws__how_many(guess, count->all.arrivals, "case"));
    if (count->kinds > FEW_KINDS)
        return NULL;
    if (!count->tiles[EMPTY].cells && !count->all.arrivals &&
        tile->on_rim * count->all.cells * 2 < tile->cells * count->all.on_rim)
        return "the layer has no empty cell, and this tile keeps away from the edges of the maps";
    if (id == 0 && tile->cells * 100 < count->tiles[count->commonest].cells)
        return WS_GUESS_TEXT(
            guess,
            "it is the first of its tileset, which is often a blank, and is painted %s against %" PRIu64
            " for tile %" PRIu32,
            ws__how_many(guess, tile->cells, "time"), count->tiles[count->commonest].cells, count->commonest);
    return NULL;
}

static void write_tiles(ws_guess *guess, const counting *count, cJSON *rule)
{
    const tile_facts *empty = &count->tiles[EMPTY];
    bool marks_ground = ws__sounds_like(count->layer, WS_WORDS("walk*", "passable", "nav*"));
    bool empty_blocks = count->all.arrivals >= 3 ? empty->arrivals * 10 < count->all.arrivals : marks_ground;
    if (empty->cells && empty_blocks && (marks_ground || count->kinds == 1)) {
        ws__rule_list(guess, rule, "blockingTiles");
        ws__rule_add(guess, rule, "emptyBlocks", cJSON_CreateTrue());
        ws__explain(guess,
                    "Collision: %s seems to mark the ground and not the walls, so its empty cells block.",
                    WS_QUOTE(count->layer));
        return;
    }
    for (uint32_t id = 0; id < MAX_IDS - 1; id++) {
        const char *reason = why_walkable(guess, count, id);
        if (!reason)
            continue;
        ws__rule_add(guess, ws__rule_list(guess, rule, "walkableTiles"), NULL, cJSON_CreateNumber(id));
        ws__explain(guess, "Collision: tile %" PRIu32 " of %s seems to mean walkable, since %s.", id,
                    WS_QUOTE(count->layer), reason);
    }
    if (count->all.arrivals && empty->arrivals * 2 > count->all.arrivals)
        ws__explain(
            guess, "Collision: empty cells of %s are walkable; players arrive on them in %" PRIu64 " of %s.",
            WS_QUOTE(count->layer), empty->arrivals, ws__how_many(guess, count->all.arrivals, "case"));
}

ws_status ws__guess_walkable_tiles(ws_tiled_guess *tiled, const char *layer, cJSON *rule)
{
    counting count = {.layer = layer, .tiles = WS_NEW(&tiled->guess->arena, tile_facts, MAX_IDS + 1)};
    if (!count.tiles)
        return WS_OUT_OF_MEMORY(tiled->guess->error);
    for (size_t i = 0; i < tiled->maps.count; i++)
        WS_TRY(count_map(tiled, &count, &tiled->maps.items[i]));
    sum_up(&count);
    write_tiles(tiled->guess, &count, rule);
    return WS_OK;
}
