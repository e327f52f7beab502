#include "stream/spell/finding.h"

#include "metrics/budget/hot_spots.h"
#include "stream/paths.h"
#include "stream/spell/demand.h"
#include "stream/spell/words.h"

#include <string.h>

static const char *path_from_here(ws_finding_writer *writer, const char *stored)
{
    if (!writer->stored_path || strcmp(writer->stored_path, stored) != 0) {
        ws__arena_reset(&writer->path_arena);
        writer->stored_path = ws__arena_text(&writer->path_arena, stored);
        writer->path = ws__is_generated_path(stored)
                           ? writer->stored_path
                           : ws__path_from_here(writer->folder, stored, &writer->path_arena);
    }
    return writer->path;
}

static void spell_overrun(ws_finding_writer *writer, const ws_hot_spot *spot, ws_finding *finding)
{
    const ws_peak *peak = &spot->peak;
    ws_load load = {spot->amounts[peak->measure], peak->heading, peak->blames->heaviest};
    ws_demand overrun = ws__spell_demand(writer->store, peak->measure, &load, peak->budget, &writer->arena);
    overrun.rare = ws__spell_blame(writer->store, &peak->blames->rare, &writer->arena);
    finding->overrun = ws__arena_copy(&writer->arena, &overrun, sizeof overrun);
    if (!writer->arena.failed)
        finding->message = ws__words_for_hot_spot(finding, &writer->arena);
}

bool ws__spell_finding(ws_finding_writer *writer, const ws_setup *setup, const ws_stored_finding *brief,
                       ws_finding *finding)
{
    ws_flaw plain = brief->flaw;
    plain.weight = ws__with_severity(plain.weight, WS_SEVERITY_ERROR);
    const ws_flaw *flaw = &plain;
    const ws_map_setup *map = ws__setup_map(setup, brief->map);
    const char *file = brief->file ? brief->file : map ? map->stored->source->path : NULL;
    ws__arena_reset(&writer->arena);
    *finding = (ws_finding){
        .id = ws__finding_id(flaw, brief->map, brief->name, brief->message != NULL, &writer->arena),
        .kind = flaw->kind,
        .map = brief->map,
        .at = flaw->at,
        .bounds = flaw->bounds,
        .tiles = flaw->weight.tiles,
        .message = brief->message ? brief->message : ws__words_for_flaw(flaw, &writer->arena),
        .file = file ? path_from_here(writer, file) : NULL,
        .line = brief->line,
        .name = brief->name,
        .reason = brief->reason,
        .in_reach = flaw->weight.urgency == WS_BROKEN_LINK_IN_REACH,
        .severity = ws__weight_severity(brief->flaw.weight),
        .volume = flaw->kind == WS_KIND_CAVITY ? flaw->measure : 0,
        .depth = flaw->kind == WS_KIND_OCCLUSION ? flaw->measure : 0,
        .reuse_permille = flaw->kind == WS_KIND_REUSE ? (uint32_t)flaw->measure : 0};
    if (ws__hot_spot_of(flaw))
        spell_overrun(writer, flaw->spot, finding);
    ws_to_source(map ? &map->stored->header.transform : &WS_IDENTITY, flaw->at, finding->source);
    return !writer->arena.failed && !writer->path_arena.failed;
}

void ws__finding_writer_free(ws_finding_writer *writer)
{
    ws__arena_free(&writer->path_arena);
    ws__arena_free(&writer->arena);
}
