#include "metrics/view/tracts.h"

static bool owns_tract(const ws_tracts *tracts, const ws_tract_slot *slot)
{
    return slot->tract && slot->tract != tracts->blank;
}

static void empty_slot(ws_tracts *tracts, ws_tract_slot *slot)
{
    if (owns_tract(tracts, slot)) {
        tracts->bytes -= slot->tract->bytes;
        free(slot->tract);
    }
    slot->tract = NULL;
}

static void make_room(ws_tracts *tracts, size_t bytes)
{
    while (tracts->bytes && tracts->bytes + bytes > tracts->budget) {
        ws_tract_slot *oldest = tracts->slots;
        for (ws_tract_slot *slot = oldest; slot < tracts->slots + WS_COUNT_OF(tracts->slots); slot++)
            if (owns_tract(tracts, slot) && (!owns_tract(tracts, oldest) || slot->used < oldest->used))
                oldest = slot;
        empty_slot(tracts, oldest);
    }
}

static bool is_blank(const ws_tract *tract)
{
    return tract->peak == -WS_BEYOND;
}

bool ws__fill_slot(ws_tracts *tracts, ws_tract_slot *slot, int32_t x, int32_t y)
{
    empty_slot(tracts, slot);
    ws__arena_reset(&tracts->scratch);
    ws_tract *tract = ws__make_tract(tracts->model, tracts->surroundings, x, y, &tracts->scratch);
    if (!tract)
        return false;
    if (!is_blank(tract)) {
        make_room(tracts, tract->bytes);
        tracts->bytes += tract->bytes;
    } else if (tracts->blank) {
        free(tract);
        tract = tracts->blank;
    } else {
        tracts->blank = tract;
    }
    *slot = (ws_tract_slot){x, y, tract, tracts->now};
    return true;
}

void ws__clear_tracts(ws_tracts *tracts)
{
    for (size_t i = 0; tracts->now && i < WS_COUNT_OF(tracts->slots); i++)
        empty_slot(tracts, &tracts->slots[i]);
    free(tracts->blank);
    tracts->blank = NULL;
    tracts->now = 0;
    ws__arena_free(&tracts->scratch);
}
