/* Lists findings: those of the tree, merged with the stored ones that belong to no node; then the fixed. */
#include "stream/explain/adviser.h"
#include "stream/gate/judgement.h"
#include "stream/snapshot/flaws.h"
#include "stream/spell/finding.h"

#include <string.h>

typedef struct finding_listing {
    ws_listing listing;
    ws_finding_visitor visit;
    void *context;
    ws_finding_writer writer;
    bool has_stored;
    ws_stored_finding stored; /* the next */
    ws_arena stored_arena;
    ws_adviser adviser;
    uint32_t advised_on_large_maps, glances;
} finding_listing;

/* Advice reads tiles, so a listing rations it, in a way that does not depend on the cell size. */
enum {
    SMALL_MAP_TILES = 2048 * 2048,
    MOST_TILES_A_FINDING = 1 << 22,
    MOST_TILES_A_LISTING = 1 << 22,
    LARGE_MAP_FINDINGS = 5,
    LARGE_MAP_TILES_A_FINDING = 1 << 11,
    SMALL_MAP_GLANCES = 1000,
    LARGE_MAP_GLANCES = 20
};

static const uint32_t ALL_BUT_FIXED = ((1U << WS_STANDING_LIMIT) - 1) & ~(1U << WS_STANDING_FIXED);

static bool wants(const ws_listing *listing, ws_standing standing)
{
    return listing->query.standings >> standing & 1;
}

static bool wants_severity(const ws_listing *listing, const ws_flaw *flaw)
{
    return listing->query.severities >> ws__weight_severity(flaw->weight) & 1;
}

static bool wants_place(const ws_listing *listing, ws_kind kind, ws_box bounds, int32_t z)
{
    return ws__listing_meets(listing, bounds) &&
           (kind == WS_KIND_OCCLUSION || kind == WS_KIND_REUSE || ws__listing_has_height(listing, z));
}

static bool wants_flaw(const ws_listing *listing, const ws_flaw *flaw)
{
    return wants_place(listing, flaw->kind, flaw->bounds, flaw->at.z);
}

static uint32_t kinds_wanted(const ws_listing *listing, const ws_snapshot_entry *map)
{
    uint32_t severities = listing->query.severities, warnings = map->result.severities.warnings;
    return listing->query.kinds & ((severities >> WS_SEVERITY_ERROR & 1 ? ~warnings : 0) |
                                   (severities >> WS_SEVERITY_WARNING & 1 ? warnings : 0));
}

/* NULL unless the findings have to be sifted by their standing. */
static const ws_judged_map *sifted_map(const ws_listing *listing, const ws_snapshot_entry *map)
{
    const ws_judgement *judgement = listing->snapshot->judgement;
    bool sifts = judgement && (listing->query.standings & ALL_BUT_FIXED) != ALL_BUT_FIXED;
    return sifts ? &judgement->maps[map - listing->snapshot->maps] : NULL;
}

static ws_weight weigh(const ws_listing *listing, const ws_listed_node *node)
{
    uint32_t standings = listing->query.standings, kinds = kinds_wanted(listing, node->map);
    const ws_judged_map *sifted = sifted_map(listing, node->map);
    if (sifted && !ws__node_may_have(listing->snapshot->judgement, sifted, node->key, standings, kinds))
        return (ws_weight){0};
    return ws__worst_flaw(listing->snapshot, node, kinds);
}

typedef struct offering {
    ws_listing *listing;
    ws_snapshot_entry *map;
    const ws_judged_map *sifted;
    ws_waiver_set waivers;
} offering;

static void offer_flaw(void *context, const ws_flaw *flaw)
{
    const offering *to = context;
    ws_listing *listing = to->listing;
    ws_item item = {.flaw = *flaw, .map = to->map};
    if (!wants_flaw(listing, flaw) || !ws__listing_has_room_for(listing, &item))
        return;
    ws_judgement *judgement = listing->snapshot->judgement;
    if (to->sifted && !wants(listing, ws__ruling(judgement, to->sifted, &to->waivers, flaw, NULL).standing))
        return;
    if (ws__hot_spot_of(flaw))
        item.flaw.spot = ws__hot_spot_copy(flaw->spot, &listing->page_arena);
    if (listing->page_arena.failed)
        ws__store_out_of_memory(listing->snapshot->world->store);
    else
        ws__listing_offer(listing, &item);
}

static void open_node(ws_listing *listing, ws_listed_node *node)
{
    ws_snapshot *snapshot = listing->snapshot;
    offering to = {listing, node->map, .sifted = sifted_map(listing, node->map)};
    if (to.sifted)
        to.waivers = ws__waivers_in_node(&to.sifted->waivers,
                                         ws__key_box(node->key, snapshot->info.cell_side), node->arena);
    if (node->arena->failed)
        ws__store_out_of_memory(snapshot->world->store);
    ws_summary summary;
    if (ws__visit_own_flaws(snapshot, node, kinds_wanted(listing, node->map), &summary, offer_flaw, &to))
        node->plan = summary.plan;
}

/* How many tiles the advice on this finding may look at. */
static uint64_t ration(finding_listing *findings, const ws_map *map)
{
    if (findings->listing.query.brief)
        return 0;
    if (findings->listing.query.explain_all)
        return MOST_TILES_A_FINDING;
    if (findings->adviser.work > MOST_TILES_A_LISTING)
        return 0;
    if (map->placements <= SMALL_MAP_TILES)
        return MOST_TILES_A_FINDING;
    if (findings->advised_on_large_maps == LARGE_MAP_FINDINGS)
        return 0;
    findings->advised_on_large_maps++;
    return LARGE_MAP_TILES_A_FINDING;
}

static bool may_glance(finding_listing *findings, const ws_map *map)
{
    const ws_query *query = &findings->listing.query;
    return !query->brief && (query->explain_all ||
                             findings->glances++ < (map->placements <= SMALL_MAP_TILES ? SMALL_MAP_GLANCES
                                                                                       : LARGE_MAP_GLANCES));
}

static void advise(finding_listing *findings, bool whole_map, ws_finding *finding, ws_counsel *counsel)
{
    ws_snapshot *snapshot = findings->listing.snapshot;
    const ws_map *map;
    if ((finding->kind != WS_KIND_UNREACHABLE && finding->kind != WS_KIND_TRAP) || snapshot->info.stale ||
        ws_snapshot_find_map(snapshot, finding->map, &map, NULL) != WS_OK)
        return;
    ws_snapshot_entry *entry = ws__entry_of(snapshot, map);
    uint64_t most_tiles = ration(findings, map);
    if (whole_map ? most_tiles && ws__advise_lost_map(&findings->adviser, entry, counsel)
                  : finding->tiles <= most_tiles &&
                        ws__advise_region(&findings->adviser, entry, finding->at, 2 * most_tiles, counsel)) {
        finding->advice = &counsel->advice;
        finding->message = counsel->message;
    } else if (!whole_map && finding->kind == WS_KIND_UNREACHABLE &&
               entry->setup->stored->extent.has_floors && may_glance(findings, map)) {
        finding->message =
            ws__glance_at_pocket(&findings->adviser, entry, finding, LARGE_MAP_TILES_A_FINDING);
    }
}

static ws_ruling ruling_on(ws_snapshot *snapshot, const ws_stored_finding *brief)
{
    ws_judgement *judgement = snapshot->judgement;
    if (!judgement || judgement->all_new)
        return (ws_ruling){.standing = WS_STANDING_NEW};
    const ws_judged_map *map = ws__judged_map(judgement, brief->map);
    if (judgement->arena.failed)
        ws__store_out_of_memory(snapshot->world->store);
    return ws__ruling(judgement, map, &map->waivers, &brief->flaw, brief);
}

static bool hand_out_as(finding_listing *findings, const ws_stored_finding *brief, ws_ruling ruling)
{
    ws_snapshot *snapshot = findings->listing.snapshot;
    ws_finding finding;
    if (!ws__spell_finding(&findings->writer, &snapshot->setup, brief, &finding)) {
        ws__store_out_of_memory(snapshot->world->store);
        return false;
    }
    finding.standing = ruling.standing;
    finding.former_size = ruling.former_size;
    finding.former_amount = ruling.former_amount;
    finding.waiver_reason = ruling.waiver_reason;
    ws_counsel counsel;
    if (ruling.standing == WS_STANDING_FIXED)
        finding.message = "The baseline has this finding, and the world no longer does.";
    else
        advise(findings, brief->message != NULL, &finding, &counsel);
    return ws__worker_is_sound(&snapshot->worker) && findings->visit(findings->context, &finding) &&
           ws__listing_count(&findings->listing);
}

static bool hand_out(finding_listing *findings, const ws_stored_finding *brief)
{
    ws_ruling ruling = ruling_on(findings->listing.snapshot, brief);
    return !wants(&findings->listing, ruling.standing) || hand_out_as(findings, brief, ruling);
}

static void read_next_stored(finding_listing *findings)
{
    const ws_listing *listing = &findings->listing;
    do {
        ws__arena_reset(&findings->stored_arena);
        findings->has_stored = ws__store_next_finding(
            listing->snapshot->world->store, findings->stored.rank, listing->query.kinds, listing->query.map,
            listing->query.box, &findings->stored_arena, &findings->stored);
    } while (findings->has_stored && !(wants_severity(listing, &findings->stored.flaw) &&
                                       wants_flaw(listing, &findings->stored.flaw)));
}

/* Hands out the stored findings that come before `item`, or all if that is NULL. */
static bool hand_out_stored(finding_listing *findings, const ws_item *item)
{
    const ws_stored_finding *next = &findings->stored;
    while (findings->has_stored && (!item || ws__flaw_compare(&next->flaw, next->map, &item->flaw,
                                                              item->map->result.figures.id) <= 0)) {
        if (!hand_out(findings, next))
            return false;
        read_next_stored(findings);
    }
    return true;
}

static bool emit(ws_listing *listing, const ws_item *item)
{
    finding_listing *findings = (finding_listing *)listing;
    return hand_out_stored(findings, item) &&
           hand_out(findings, &(ws_stored_finding){.flaw = item->flaw, .map = item->map->result.figures.id});
}

/* False if the limit or the visitor ended the listing. */
static bool hand_out_present(finding_listing *findings)
{
    const ws_judgement *judgement = findings->listing.snapshot->judgement;
    bool any = false;
    for (ws_standing standing = 0; ws_standing_name(standing); standing++)
        if (standing != WS_STANDING_FIXED && wants(&findings->listing, standing))
            any |= judgement ? judgement->gate.counts[standing] > 0 : standing == WS_STANDING_NEW;
    if (!any)
        return true;
    read_next_stored(findings);
    return ws__listing_run(&findings->listing) && hand_out_stored(findings, NULL);
}

static bool wants_fixed(const ws_listing *listing, const ws_fixed_entry *fixed)
{
    return ws__listing_wants(listing, fixed->kind) && listing->query.severities >> fixed->severity & 1 &&
           wants_place(listing, fixed->kind, fixed->entry->bounds, fixed->entry->place.z) &&
           (!listing->query.map || !strcmp(listing->query.map, fixed->map));
}

static void hand_out_fixed(finding_listing *findings, const ws_judgement *judgement)
{
    ws_listing *listing = &findings->listing;
    ws_fixed_queue queue;
    WS_PREPARE(&listing->arena, &queue, judgement->fixed.count);
    if (!queue.items) {
        ws__store_out_of_memory(listing->snapshot->world->store);
        return;
    }
    for (size_t i = 0; i < judgement->fixed.count; i++)
        if (wants_fixed(listing, &judgement->fixed.items[i]))
            queue.items[queue.count++] = &judgement->fixed.items[i];
    ws__fixed_queue_order(&queue);
    for (bool goes_on = true; goes_on && queue.count;) {
        ws_stored_finding brief = ws__fixed_queue_take(&queue);
        goes_on = hand_out_as(findings, &brief,
                              (ws_ruling){WS_STANDING_FIXED, .former_size = ws__size_of(&brief.flaw)});
    }
}

ws_status ws_snapshot_findings(ws_snapshot *snapshot, const ws_query *query, ws_finding_visitor visit,
                               void *context, ws_error *error)
{
    static const ws_listing_kind kind = {weigh, open_node, emit, .by_place = false};
    finding_listing findings = {
        .visit = visit,
        .context = context,
        .writer = {.folder = snapshot->world->folder, .store = snapshot->world->store},
        .adviser.atlas.snapshot = snapshot};
    WS_TRY(ws__listing_open(&findings.listing, &kind, snapshot, query, error));
    if (!findings.listing.query.standings)
        findings.listing.query.standings = ALL_BUT_FIXED;
    if (!findings.listing.query.severities)
        findings.listing.query.severities = UINT32_MAX;
    if (hand_out_present(&findings) && snapshot->judgement && wants(&findings.listing, WS_STANDING_FIXED))
        hand_out_fixed(&findings, snapshot->judgement);
    ws__finding_writer_free(&findings.writer);
    ws__adviser_free(&findings.adviser);
    ws__arena_free(&findings.stored_arena);
    return ws__listing_close(&findings.listing, error);
}
