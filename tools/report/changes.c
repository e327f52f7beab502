#include "tools/report/changes.h"

#include "tools/base/failure.h"

#include <stdlib.h>
#include <string.h>

typedef struct ledger_reader {
    finding_ledger *ledger;
    size_t capacity;
    bool out_of_memory;
} ledger_reader;

static ledger_entry entry_of(const ws_finding *finding)
{
    const ws_demand *overrun = finding->overrun;
    return (ledger_entry){.kind = finding->kind,
                          .at = finding->at,
                          .tiles = finding->tiles,
                          .measure = overrun ? overrun->measure : WS_MEASURE_PLANES,
                          .amount = overrun ? overrun->amount : 0};
}

static bool differ_in_size(const ledger_entry *a, const ledger_entry *b)
{
    return a->tiles != b->tiles || a->measure != b->measure || a->amount != b->amount;
}

static bool add_entry(void *context, const ws_finding *finding)
{
    ledger_reader *reader = context;
    size_t id_size = strlen(finding->id) + 1, map_size = strlen(finding->map) + 1;
    ledger_entry *entry = malloc(sizeof *entry + id_size + map_size);
    reader->out_of_memory = !entry;
    if (!entry)
        return false;
    *entry = entry_of(finding);
    memcpy(entry->id, finding->id, id_size);
    entry->map = memcpy(entry->id + id_size, finding->map, map_size);
    finding_ledger *ledger = reader->ledger;
    ledger->worst_first[ledger->count] = ledger->by_id[ledger->count] = entry;
    return ++ledger->count < reader->capacity;
}

static int order_entries(const void *a, const void *b)
{
    return strcmp((*(ledger_entry *const *)a)->id, (*(ledger_entry *const *)b)->id);
}

static int order_id_and_entry(const void *id, const void *entry)
{
    return strcmp(id, (*(ledger_entry *const *)entry)->id);
}

ws_status ledger_read(finding_ledger *ledger, const report *run)
{
    uint64_t total = finding_total(ws_snapshot_info(run->snapshot)->finding_counts);
    *ledger = (finding_ledger){.audited = true, .overflowed = total > LEDGER_CAPACITY};
    if (total == 0 || ledger->overflowed)
        return WS_OK;
    ledger_reader reader = {.ledger = ledger, .capacity = (size_t)total};
    ledger->worst_first = calloc(reader.capacity, sizeof *ledger->worst_first);
    ledger->by_id = calloc(reader.capacity, sizeof *ledger->by_id);
    if (!ledger->worst_first || !ledger->by_id)
        return fail_for_memory(run->error);
    ws_query all = WS_QUERY_INIT;
    all.brief = true;
    ws_status status = ws_snapshot_findings(run->snapshot, &all, add_entry, &reader, run->error);
    qsort(ledger->by_id, ledger->count, sizeof *ledger->by_id, order_entries);
    return reader.out_of_memory ? fail_for_memory(run->error) : status;
}

void ledger_free(finding_ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        free(ledger->worst_first[i]);
    free(ledger->worst_first);
    free(ledger->by_id);
}

static const ledger_entry *find_entry(const finding_ledger *ledger, const char *id)
{
    if (ledger->count == 0)
        return NULL;
    ledger_entry **found =
        bsearch(id, ledger->by_id, ledger->count, sizeof *ledger->by_id, order_id_and_entry);
    return found ? *found : NULL;
}

watch_round watch_round_between(uint64_t number, const finding_ledger *before, const finding_ledger *after)
{
    watch_round round = {.number = number,
                         .before = before,
                         .after = after,
                         .compared = !before->overflowed && !after->overflowed};
    for (size_t i = 0; round.compared && i < after->count; i++) {
        const ledger_entry *former = find_entry(before, after->by_id[i]->id);
        round.appeared += !former;
        round.resized += former && differ_in_size(former, after->by_id[i]);
    }
    for (size_t i = 0; round.compared && i < before->count; i++)
        round.fixed += !find_entry(after, before->by_id[i]->id);
    return round;
}

typedef struct change_listing {
    report *run;
    const change_lister *lister;
    uint64_t appeared_left, resized_left;
} change_listing;

static uint64_t within_limit(report *run, uint64_t count)
{
    bool over = run->query.limit > 0 && count > run->query.limit;
    run->cut |= over;
    return over ? run->query.limit : count;
}

static bool list_if_changed(void *context, const ws_finding *finding)
{
    change_listing *list = context;
    const ledger_entry *former = find_entry(list->run->round->before, finding->id);
    ledger_entry now = entry_of(finding);
    if (!former && list->appeared_left > 0) {
        list->appeared_left--;
        list->lister->appeared(list->run, finding);
    } else if (former && differ_in_size(former, &now) && list->resized_left > 0) {
        list->resized_left--;
        list->lister->resized(list->run, finding, former);
    }
    return list->appeared_left + list->resized_left > 0 && report_goes_on(list->run);
}

ws_status changes_list(report *run, const change_lister *lister)
{
    const watch_round *round = run->round;
    run->cut = false;
    uint64_t fixed_left = within_limit(run, round->fixed);
    for (size_t i = 0; fixed_left > 0; i++) {
        if (!find_entry(round->after, round->before->worst_first[i]->id)) {
            fixed_left--;
            lister->fixed(run, round->before->worst_first[i]);
        }
    }
    change_listing list = {.run = run, .lister = lister};
    list.appeared_left = within_limit(run, round->appeared);
    list.resized_left = within_limit(run, round->resized);
    if (list.appeared_left + list.resized_left == 0)
        return WS_OK;
    ws_query all = WS_QUERY_INIT;
    all.explain_all = run->query.explain_all;
    return ws_snapshot_findings(run->snapshot, &all, list_if_changed, &list, run->error);
}
