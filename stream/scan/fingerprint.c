#include "stream/scan/fingerprint.h"

#include "store/tree.h"

static uint64_t hash_spot(uint64_t hash, const ws_spot *spot)
{
    const int32_t numbers[] = {spot->at.x, spot->at.y, ws__spot_point(spot).z};
    return ws__hash(ws__hash_text(hash, spot->map), numbers, sizeof numbers);
}

/* A sum, since their order follows that of the imports. */
static uint64_t hash_places(const ws_places *places)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < places->markers.count; i++) {
        const ws_marker *marker = &places->markers.items[i];
        const int32_t numbers[] = {marker->width, marker->height, marker->reach};
        uint64_t hash = ws__hash_text(ws__hash(0, numbers, sizeof numbers), marker->id);
        sum += hash_spot(ws__hash_text(ws__hash_text(hash, marker->kind), marker->grants), &marker->spot);
    }
    for (size_t i = 0; i < places->links.count; i++) {
        const ws_link *link = &places->links.items[i];
        const int32_t numbers[] = {link->width, link->height, link->two_way};
        uint64_t hash = ws__hash_text(ws__hash(0, numbers, sizeof numbers), link->id);
        sum += hash_spot(hash_spot(ws__hash_text(hash, link->key), &link->from), &link->to);
    }
    return sum;
}

static void add_block(void *context, const ws_block *block)
{
    ws__block_add(context, block);
}

static uint64_t hash_content(uint64_t hash, const ws_map_setup *map, const ws_block *sum)
{
    const ws_map_header *header = &map->stored->header;
    const ws_floor_plan *plan = map->model.floor_plan;
    const uint64_t numbers[] = {sum->cells, sum->hash, plan ? plan->checksum : 0};
    hash = ws__hash(ws__hash_text(hash, header->id), &header->transform, sizeof header->transform);
    return ws__hash(hash, numbers, sizeof numbers);
}

static uint64_t hash_numbering(uint64_t hash, ws_store *store, const ws_map_setup *map, ws_arena *scratch)
{
    ws_stored_basis basis;
    ws_named_list modules;
    ws__store_basis(store, map->stored->id, scratch, &basis);
    ws__store_map_modules(store, map->stored->id, scratch, &modules);
    for (size_t i = 0; i < modules.count; i++)
        hash = ws__hash_text(hash, modules.items[i].text);
    hash = ws__hash(hash, basis.settings.bytes, basis.settings.size);
    return ws__hash(hash, basis.probes.bytes, basis.probes.size);
}

ws_fingerprint ws__fingerprint(ws_store *store, const ws_setup *setup, ws_block *all)
{
    ws_fingerprint print = {.content = setup->settings.cell_side,
                            .rules = ws__hash_text(hash_places(&setup->places), setup->settings.rules_json)};
    ws_arena scratch = {0};
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_map_setup *map = setup->maps_by_id[i];
        ws_block sum = {0};
        ws__store_use_blocks(store, map->stored->id, add_block, &sum);
        if (sum.cells != map->stored->extent.cell_count)
            ws__store_fail(store, WS_DAMAGED,
                           "its count of the cells of map \"%s\" is damaged; run `worldscan scan --full`",
                           map->stored->header.id);
        if (all)
            ws__block_add(all, &sum);
        print.content = hash_content(print.content, map, &sum);
        print.rules = ws__hash_text(print.rules, map->stored->source->defaults_json);
        print.numbering = hash_numbering(print.numbering, store, map, &scratch);
        ws__arena_reset(&scratch);
    }
    ws__arena_free(&scratch);
    return print;
}

uint64_t ws__stamp(const ws_fingerprint *print)
{
    return ws__hash(0, print, sizeof *print);
}
