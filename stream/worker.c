#include "stream/worker.h"

enum {
    EYE_CACHE_BYTES = 16 << 20
};

void ws__worker_free(ws_worker *worker)
{
    ws__cell_codec_free(&worker->codec);
    ws__eye_free(worker->eye);
    for (size_t i = 0; i < WS_RECENT_CELLS; i++)
        ws__arena_free(&worker->recent[i].arena);
    for (size_t i = 0; i < WS_COUNT_OF(worker->levels); i++)
        ws__arena_free(&worker->levels[i]);
    ws__arena_free(&worker->listed_arena);
    ws__arena_free(&worker->scratch);
    ws__arena_free(&worker->read_ahead);
    ws__writer_free(&worker->writer);
    ws__memory_gauge_free(&worker->gauge);
    *worker = (ws_worker){.store = worker->store};
}

bool ws__worker_decode(ws_worker *worker, const ws_map_setup *map, ws_key key, ws_blob blob, ws_arena *arena,
                       ws_cell *cell)
{
    *cell = (ws_cell){.side = map->model.side};
    ws__key_corner(key, &cell->x, &cell->y);
    if (ws__cell_decode(&worker->codec, blob, arena, cell))
        return true;
    if (arena->failed)
        ws__store_out_of_memory(worker->store);
    ws__setup_fail_cell(worker->store, map, cell);
    return false;
}

typedef struct cell_read {
    ws_worker *worker;
    ws_recent_cell *slot;
} cell_read;

static void decode_cell(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    ws_worker *worker = ((cell_read *)context)->worker;
    ws_recent_cell *slot = ((cell_read *)context)->slot;
    slot->hash = hash;
    slot->present = ws__worker_decode(worker, slot->map, key, blob, &slot->arena, &slot->cell);
    if (worker->decoded && !WS_PUSH(worker->decoded_arena, worker->decoded, key))
        ws__store_out_of_memory(worker->store);
}

static const ws_recent_cell *read_cell(ws_worker *worker, const ws_map_setup *map, ws_key key)
{
    ws_recent_cell *oldest = &worker->recent[worker->at_hand == worker->recent];
    for (ws_recent_cell *slot = worker->recent; slot < worker->recent + WS_RECENT_CELLS; slot++) {
        if (slot->key == key && slot->map == map) {
            slot->last_use = ++worker->clock;
            return slot->present ? slot : NULL;
        }
        if (slot->last_use < oldest->last_use && slot != worker->at_hand)
            oldest = slot;
    }
    ws__arena_reset(&oldest->arena);
    *oldest = (ws_recent_cell){.map = map, .key = key, .last_use = ++worker->clock, .arena = oldest->arena};
    ws__store_use_cell(worker->store, map->stored->id, key, decode_cell, &(cell_read){worker, oldest});
    if (!ws__worker_is_sound(worker))
        oldest->map = NULL;
    return oldest->present ? oldest : NULL;
}

void ws__worker_trim(ws_worker *worker, size_t bytes)
{
    for (;;) {
        size_t held = 0;
        ws_recent_cell *oldest = NULL;
        for (ws_recent_cell *slot = worker->recent; slot < worker->recent + WS_RECENT_CELLS; slot++) {
            size_t size = ws__arena_size(&slot->arena);
            held += size;
            if (size && slot != worker->at_hand && slot->last_use != worker->clock &&
                (!oldest || slot->last_use < oldest->last_use))
                oldest = slot;
        }
        if (held <= bytes || !oldest)
            return;
        ws__arena_free(&oldest->arena);
        *oldest = (ws_recent_cell){0};
    }
}

const ws_cell *ws__worker_cell(ws_worker *worker, const ws_map_setup *map, int64_t x, int64_t y)
{
    ws_key key = ws__cell_key(x, y);
    const ws_recent_cell *found = key ? read_cell(worker, map, key) : NULL;
    return found ? &found->cell : NULL;
}

static const ws_cell *read_neighbour(void *context, int64_t x, int64_t y)
{
    ws_worker *worker = context;
    return ws__worker_cell(worker, worker->at_hand->map, x, y);
}

ws_eye *ws__worker_eye(ws_worker *worker)
{
    if (!worker->eye)
        worker->eye = ws__eye_new(EYE_CACHE_BYTES);
    if (!worker->eye)
        ws__store_out_of_memory(worker->store);
    return worker->eye;
}

void ws__worker_list_cells(ws_worker *worker, const ws_map_setup *map, ws_key node)
{
    ws__store_cell_keys(worker->store, map->stored->id, node, &worker->listed_arena, &worker->listed);
    worker->listed_map = ws__worker_is_sound(worker) ? map : NULL;
    worker->listed_node = node;
}

/* How many listed keys lie below `key`. */
static size_t listed_below(const ws_worker *worker, ws_key key)
{
    size_t count = 0;
    for (size_t span = worker->listed.count; span > 0; span /= 2)
        if (worker->listed.items[count + span / 2] < key)
            count += span - span / 2;
    return count;
}

static ws_key root_under(ws_worker *worker, const ws_map_setup *map, ws_key node)
{
    if (worker->listed_map != map ||
        !(node == worker->listed_node || ws__key_is_below(node, worker->listed_node)))
        return ws__store_cells_root(worker->store, map->stored->id, node);
    size_t first = listed_below(worker, ws__key_first(node)),
           end = listed_below(worker, ws__key_last(node) + 1);
    return first < end ? ws__key_common(worker->listed.items[first], worker->listed.items[end - 1]) : 0;
}

uint32_t ws__worker_children(ws_worker *worker, const ws_map_setup *map, ws_key node, ws_key children[4])
{
    uint32_t count = 0;
    for (uint32_t quadrant = 0; quadrant < 4; quadrant++) {
        children[count] = root_under(worker, map, ws__key_quadrant(node, quadrant));
        count += children[count] != 0;
    }
    return count;
}

const ws_recent_cell *ws__worker_take_cell(ws_worker *worker, const ws_map_setup *map, ws_key key,
                                           ws_surroundings *surroundings)
{
    worker->at_hand = read_cell(worker, map, key);
    *surroundings = (ws_surroundings){.context = worker, .cell = read_neighbour};
    uint32_t step = map->model.rules.agent.neighbours == 8 ? 1 : 2;
    for (uint32_t direction = 0; worker->at_hand && direction < WS_DIRECTIONS; direction += step) {
        ws_key neighbour = ws__key_neighbour(key, direction);
        if (neighbour && root_under(worker, map, neighbour))
            surroundings->neighbours |= (uint8_t)(1U << direction);
    }
    return worker->at_hand;
}

void ws__worker_finish_cell(ws_worker *worker)
{
    const ws_recent_cell *cell = worker->at_hand;
    if (cell && cell->map->model.rules.camera.dx >= 0 && cell->map->model.rules.camera.dy >= 0)
        worker->recent[cell - worker->recent].last_use = 0;
}

bool ws__worker_fail(ws_worker *worker, const ws_map_setup *map, ws_key key, const ws_arena *arena)
{
    ws_point corner = ws__key_point(key, map->model.side);
    if (arena->failed)
        ws__store_out_of_memory(worker->store);
    ws__store_fail(worker->store, WS_DAMAGED,
                   "the stored results of map \"%s\" near (%d, %d) are damaged; run `worldscan scan --full`",
                   map->stored->header.id, corner.x, corner.y);
    return false;
}

bool ws__worker_summary(ws_worker *worker, const ws_map_setup *map, ws_key key, ws_summary_id id,
                        uint32_t sections, ws_arena *arena, ws_summary *summary)
{
    ws_blob blob = ws__store_summary(worker->store, id, arena);
    return ws__summary_decode(blob, key, map->model.side, sections, arena, summary) ||
           ws__worker_fail(worker, map, key, arena);
}
