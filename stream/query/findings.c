/* Lists findings: those of the tree, merged with the stored ones that belong to no node. */
#include "stream/explain/adviser.h"
#include "stream/finding.h"
#include "stream/query/listing.h"

typedef struct finding_listing {
    ws_listing listing;
    ws_finding_visitor visit;
    void *context;
    ws_finding_writer writer;
    bool has_stored;
    ws_stored_finding stored; /* the next */
    ws_arena stored_arena;
    ws_adviser adviser;
    uint32_t advised_on_large_maps;
} finding_listing;

/* Advice reads tiles, so a listing rations it, in a way that does not depend on the cell size. */
enum {
    SMALL_MAP_TILES = 2048 * 2048,
    MOST_TILES_A_FINDING = 1 << 22,
    MOST_TILES_A_LISTING = 1 << 22,
    LARGE_MAP_FINDINGS = 5,
    LARGE_MAP_TILES_A_FINDING = 1 << 11
};

/* A map with nothing reachable has one finding in place of its pockets. */
static bool wants(const ws_listing *listing, const ws_snapshot_entry *map, ws_kind kind)
{
    return ws__listing_wants(listing, kind) && !ws__is_off(map->result.severities, kind) &&
           (kind != WS_KIND_UNREACHABLE || map->result.figures.reachable_tiles > 0);
}

static bool own_occlusion(const ws_listing *listing, const ws_listed_node *node, ws_flaw *flaw)
{
    return ws__occlusion_flaw(listing->snapshot->info.cell_side, node->parent, node->key,
                              &node->published.result.totals.sight, flaw);
}

static ws_weight weigh(const ws_listing *listing, const ws_listed_node *node)
{
    ws_weight worst = {0};
    for (uint32_t kind = 0; kind < WS_TREE_KINDS; kind++)
        if (wants(listing, node->map, (ws_kind)kind))
            worst = ws__heavier(worst, node->published.result.totals.worst_findings[kind]);
    ws_flaw flaw;
    if (wants(listing, node->map, WS_KIND_OCCLUSION) && own_occlusion(listing, node, &flaw))
        worst = ws__heavier(worst, flaw.weight);
    return worst;
}

typedef struct offering {
    ws_listing *listing;
    ws_snapshot_entry *map;
} offering;

static void offer_flaw(void *context, const ws_flaw *flaw)
{
    const offering *to = context;
    if (wants(to->listing, to->map, flaw->kind) && ws__listing_meets(to->listing, flaw->bounds))
        ws__listing_offer(to->listing, &(ws_item){.flaw = *flaw, .map = to->map});
}

static void open_node(ws_listing *listing, const ws_listed_node *node)
{
    ws_worker *worker = &listing->snapshot->worker;
    offering to = {listing, node->map};
    ws_flaw flaw;
    if (own_occlusion(listing, node, &flaw))
        offer_flaw(&to, &flaw);
    ws_summary summary;
    if (!ws__worker_summary(worker, node->map->setup, node->key, node->published.summary,
                            WS_PARTS_DOWN | WS_PART_LISTED, node->arena, &summary))
        return;
    const uint8_t *verdicts = ws__component_verdicts(&summary, node->published.result.verdicts, node->arena);
    if (verdicts)
        ws__visit_flaws(&summary, verdicts, node->map->result.reuse_window, offer_flaw, &to);
    else
        ws__worker_fail(worker, node->map->setup, node->key, node->arena);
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
    }
}

static bool hand_out(finding_listing *findings, const ws_stored_finding *brief)
{
    ws_snapshot *snapshot = findings->listing.snapshot;
    ws_finding finding;
    if (!ws__spell_finding(&findings->writer, &snapshot->setup, brief, &finding)) {
        ws__store_out_of_memory(snapshot->world->store);
        return false;
    }
    ws_counsel counsel;
    advise(findings, brief->message != NULL, &finding, &counsel);
    return ws__worker_is_sound(&snapshot->worker) && findings->visit(findings->context, &finding) &&
           ws__listing_count(&findings->listing);
}

static void read_next_stored(finding_listing *findings)
{
    const ws_listing *listing = &findings->listing;
    do {
        ws__arena_reset(&findings->stored_arena);
        findings->has_stored = ws__store_next_finding(
            listing->snapshot->world->store, findings->stored.rank, listing->query.kinds, listing->query.map,
            listing->query.box, &findings->stored_arena, &findings->stored);
    } while (findings->has_stored && !ws__listing_meets(listing, findings->stored.flaw.bounds));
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

ws_status ws_snapshot_findings(ws_snapshot *snapshot, const ws_query *query, ws_finding_visitor visit,
                               void *context, ws_error *error)
{
    static const ws_listing_kind kind = {weigh, open_node, emit, .by_place = false};
    finding_listing findings = {.visit = visit,
                                .context = context,
                                .writer.folder = snapshot->world->folder,
                                .adviser.atlas.snapshot = snapshot};
    WS_TRY(ws__listing_open(&findings.listing, &kind, snapshot, query, error));
    read_next_stored(&findings);
    if (ws__listing_run(&findings.listing))
        hand_out_stored(&findings, NULL);
    ws__finding_writer_free(&findings.writer);
    ws__adviser_free(&findings.adviser);
    ws__arena_free(&findings.stored_arena);
    return ws__listing_close(&findings.listing, error);
}
