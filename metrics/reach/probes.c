#include "metrics/reach/probes.h"

#include "partition/bits.h"

#include <string.h>

bool ws__marker_is(const ws_marker *marker, const char *kind)
{
    return strcmp(marker->kind, kind) == 0;
}

ws_box ws__spot_box(const ws_spot *spot, int32_t width, int32_t height)
{
    return ws__box_clamped(spot->at.x, spot->at.y, (int64_t)spot->at.x + width - 1,
                           (int64_t)spot->at.y + height - 1);
}

static ws_probe probe_around(const ws_spot *spot, ws_probe_kind kind, ws_box box, int64_t margin)
{
    return (ws_probe){.at = ws__spot_point(spot),
                      .box =
                          ws__box_clamped(box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin),
                      .kind = kind};
}

ws_probe ws__marker_probe(const ws_marker *marker)
{
    const ws_spot *spot = &marker->spot;
    if (ws__marker_is(marker, "entrance"))
        return probe_around(spot, WS_PROBE_ENTRANCE, ws__spot_box(spot, 1, 1), 1);
    ws_box box = ws__marker_is(marker, "keepOut") ? ws__spot_box(spot, marker->width, marker->height)
                                                  : ws__spot_box(spot, 1, 1);
    return probe_around(spot, marker->reach ? WS_PROBE_NEAR : WS_PROBE_PICK, box, marker->reach);
}

ws_probe ws__trigger_probe(const ws_link *link)
{
    return probe_around(&link->from, link->from.has_z ? WS_PROBE_TRIGGER : WS_PROBE_TALL_TRIGGER,
                        ws__spot_box(&link->from, link->width, link->height), 0);
}

ws_probe ws__landing_probe(const ws_link *link)
{
    return probe_around(&link->to, WS_PROBE_PICK, ws__spot_box(&link->to, 1, 1), 0);
}

enum {
    KIND_BITS = 7,
    HAS_Z = 8,
    HAS_BOX = 16
};

static void put_probe(ws_writer *writer, const ws_probe *probe)
{
    ws_point at = probe->at;
    ws_box box = probe->box;
    bool has_box = box.x0 != box.x1 || box.y0 != box.y1;
    ws__put(writer, probe->kind | (at.z != INT32_MAX ? HAS_Z : 0U) | (has_box ? HAS_BOX : 0U));
    ws__put_signed(writer, at.x);
    ws__put_signed(writer, at.y);
    if (at.z != INT32_MAX)
        ws__put_signed(writer, at.z);
    if (has_box) {
        ws__put_signed(writer, (int64_t)box.x0 - at.x);
        ws__put_signed(writer, (int64_t)box.y0 - at.y);
        ws__put_signed(writer, (int64_t)box.x1 - at.x);
        ws__put_signed(writer, (int64_t)box.y1 - at.y);
    }
}

static ws_probe get_probe(ws_reader *reader)
{
    uint32_t head = ws__get_below(reader, (uint64_t)HAS_BOX * 2);
    ws_probe probe = {.kind = head & KIND_BITS};
    probe.at.x = ws__get_offset(reader, 0);
    probe.at.y = ws__get_offset(reader, 0);
    probe.at.z = head & HAS_Z ? ws__get_offset(reader, 0) : INT32_MAX;
    probe.box = (ws_box){probe.at.x, probe.at.y, probe.at.x, probe.at.y};
    if (head & HAS_BOX) {
        probe.box.x0 = ws__get_offset(reader, probe.at.x);
        probe.box.y0 = ws__get_offset(reader, probe.at.y);
        probe.box.x1 = ws__get_offset(reader, probe.at.x);
        probe.box.y1 = ws__get_offset(reader, probe.at.y);
    }
    if (probe.kind > WS_PROBE_ENTRANCE || !ws__box_holds(probe.box, probe.at.x, probe.at.y))
        reader->failed = true;
    return probe;
}

void ws__probes_encode(const ws_probes *probes, ws_writer *writer)
{
    ws__put(writer, probes->all.count);
    for (size_t i = 0; i < probes->all.count; i++)
        put_probe(writer, &probes->all.items[i]);
    ws__put_checksum(writer);
}

bool ws__probes_decode(ws_blob blob, ws_probes *probes)
{
    uint64_t checksum;
    ws_reader reader = ws__checked_reader(blob, &checksum);
    uint32_t count = ws__get_count(&reader);
    WS_PREPARE(&probes->arena, &probes->all, count);
    for (uint32_t i = 0; i < count && !reader.failed; i++)
        if (!WS_PUSH(&probes->arena, &probes->all, get_probe(&reader)))
            return false;
    return !reader.failed;
}

/* The table's entry for this probe, which is 0 if the probe is new. A clash of hashes moves on to the next.
 */
static uint64_t *number_entry(ws_probes *probes, const ws_probe *probe)
{
    for (uint64_t hash = ws__hash(0, probe, sizeof *probe) | 1;; hash += 2) {
        uint64_t *entry = ws__table_entry(&probes->numbers, hash);
        if (!entry || *entry == 0 || memcmp(&probes->all.items[*entry - 1], probe, sizeof *probe) == 0)
            return entry;
    }
}

static bool begin_revision(ws_probes *probes)
{
    while (probes->wanted.count < probes->all.count) {
        size_t number = probes->wanted.count;
        if (!WS_PUSH(&probes->arena, &probes->wanted, false))
            return false;
        if (probes->all.items[number].kind == WS_PROBE_NONE)
            continue;
        uint64_t *entry = number_entry(probes, &probes->all.items[number]);
        if (!entry)
            return false;
        *entry = number + 1;
    }
    return true;
}

static bool add_probe(ws_probes *probes, const ws_probe *probe)
{
    while (probes->next_free < probes->all.count &&
           probes->all.items[probes->next_free].kind != WS_PROBE_NONE)
        probes->next_free++;
    if (probes->next_free < probes->all.count)
        probes->all.items[probes->next_free] = *probe;
    else if (!WS_PUSH(&probes->arena, &probes->all, *probe) ||
             !WS_PUSH(&probes->arena, &probes->wanted, false))
        return false;
    return WS_PUSH(&probes->arena, &probes->changed, probe->box);
}

bool ws__probes_want(ws_probes *probes, const ws_probe *probe, uint32_t *number)
{
    uint64_t *entry = begin_revision(probes) ? number_entry(probes, probe) : NULL;
    if (!entry)
        return false;
    if (*entry == 0) {
        if (!add_probe(probes, probe))
            return false;
        *entry = probes->next_free + 1;
    }
    *number = (uint32_t)(*entry - 1);
    probes->wanted.items[*number] = true;
    return true;
}

bool ws__probes_drop_unwanted(ws_probes *probes)
{
    for (size_t i = 0; i < probes->all.count; i++) {
        ws_probe *probe = &probes->all.items[i];
        if (probe->kind == WS_PROBE_NONE || (i < probes->wanted.count && probes->wanted.items[i]))
            continue;
        if (!WS_PUSH(&probes->arena, &probes->changed, probe->box))
            return false;
        *probe = (ws_probe){0};
    }
    ws__table_free(&probes->numbers);
    return true;
}

/* The first pass, which has no entries yet, only counts. */
static bool add_entry(ws_probes *probes, ws_key node, uint32_t number)
{
    uint64_t *stretch = ws__table_entry(&probes->nodes, node);
    if (!stretch)
        return false;
    if (probes->entries)
        probes->entries[(*stretch >> 32) + (uint32_t)*stretch] = number;
    ++*stretch;
    return true;
}

/* Files a probe at the level where it meets at most four nodes: those of its corners. */
static bool index_probe(ws_probes *probes, uint32_t number, uint32_t side)
{
    ws_box box = probes->all.items[number].box;
    ws_box cells = {ws_cell_of(box.x0, side), ws_cell_of(box.y0, side), ws_cell_of(box.x1, side),
                    ws_cell_of(box.y1, side)};
    uint32_t span = (uint32_t)WS_MAX(cells.x1 - cells.x0, cells.y1 - cells.y0);
    uint32_t level = span > 1 ? ws__bit_width(span) : 0;
    probes->levels |= 1U << level;
    ws_key corners[4];
    for (uint32_t i = 0; i < (span ? 4U : 1U); i++) {
        corners[i] =
            ws__key_ancestor(ws__cell_key(i & 1 ? cells.x1 : cells.x0, i & 2 ? cells.y1 : cells.y0), level);
        bool repeated = (i & 1 && corners[i] == corners[i - 1]) || (i & 2 && corners[i] == corners[i - 2]);
        if (!repeated && !add_entry(probes, corners[i], number))
            return false;
    }
    return true;
}

static bool index_all(ws_probes *probes, uint32_t cell_side)
{
    for (uint32_t number = 0; number < probes->all.count; number++)
        if (probes->all.items[number].kind != WS_PROBE_NONE && !index_probe(probes, number, cell_side))
            return false;
    return true;
}

bool ws__probes_index(ws_probes *probes, uint32_t cell_side)
{
    if (!index_all(probes, cell_side))
        return false;
    uint64_t total = 0;
    for (size_t i = 0; i < probes->nodes.capacity; i++) {
        uint64_t count = probes->nodes.slots[i].value;
        probes->nodes.slots[i].value = count ? total << 32 : 0;
        total += count;
    }
    probes->entries = WS_RESERVE(&probes->arena, uint32_t, total);
    return probes->entries && index_all(probes, cell_side);
}

bool ws__probes_in_cell(const ws_probes *probes, ws_key cell, uint32_t cell_side, ws_arena *arena,
                        ws_numbers *found)
{
    *found = (ws_numbers){0};
    ws_box square = ws__key_box(cell, cell_side);
    for (uint32_t levels = probes->levels; levels; levels &= levels - 1) {
        uint64_t stretch =
            ws__table_get(&probes->nodes, ws__key_ancestor(cell, (uint32_t)__builtin_ctz(levels)));
        for (uint32_t i = 0; i < (uint32_t)stretch; i++) {
            uint32_t number = probes->entries[(stretch >> 32) + i];
            if (((levels & 1) || ws__boxes_meet(probes->all.items[number].box, square)) &&
                !WS_PUSH(arena, found, number))
                return false;
        }
    }
    if (probes->levels & (probes->levels - 1))
        WS_SORT(found, ws__by_number);
    return true;
}

void ws__probes_free(ws_probes *probes)
{
    ws__table_free(&probes->numbers);
    ws__table_free(&probes->nodes);
    ws__arena_free(&probes->arena);
    *probes = (ws_probes){0};
}
