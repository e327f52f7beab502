#include "metrics/budget/load.h"

#include <string.h>

static bool is_heavier(const ws_kit *kit, const ws_share *a, const ws_share *b)
{
    if (a->amount != b->amount)
        return a->amount > b->amount;
    return strcmp(ws__kit_entry(kit, a->module)->id, ws__kit_entry(kit, b->module)->id) < 0;
}

void ws__add_share(ws_blame *blame, const ws_kit *kit, ws_share share)
{
    if (!share.amount)
        return;
    for (uint32_t i = 0; i < blame->count; i++) {
        if (is_heavier(kit, &share, &blame->shares[i])) {
            ws_share lighter = blame->shares[i];
            blame->shares[i] = share;
            share = lighter;
        }
    }
    ws__blame_next(blame, share);
}
