/* ws_import and ws_generate: the sink that puts what readers cut into the world. */
#include "store/soundness.h"
#include "stream/change/cell_orders.h"
#include "stream/change/change.h"
#include "stream/paths.h"
#include "stream/verify/verify.h"

#include <string.h>

typedef struct importer {
    ws_world *world;
    const ws_import_options *options;
    const ws_generate_options *generation; /* or NULL */
    ws_work work;
    ws_arena arena;

    bool was_sound; /* the world's rules, markers, links and rows of maps */
    ws_setup before;
    ws_settings settings;
    WS_LIST(const char *) folders; /* among the sources, as stored paths */
    ws_table read_sources;         /* by id */
    ws_table given_maps;           /* a map's id to its place in `givers` + 1 */
    WS_LIST(const char *) givers;

    ws_stored_source source;
    const char *source_as_given;
    uint32_t position;
    ws_cell_writer writer;
    ws_cell_orders orders;
    ws_path_cache paths;
} importer;

static ws_status checked(const importer *in, ws_error *error)
{
    return in->arena.failed ? WS_OUT_OF_MEMORY(error) : ws__store_check(in->world->store, error);
}

/* A file that was a source by itself, or the first of its map, gives way to the one that it is now read with.
 */
static ws_status absorb_source(importer *in, const char *path, ws_error *error)
{
    ws_source_id former =
        ws__store_find_source(in->world->store, ws__stored_path(in->world, path, &in->paths));
    uint64_t *times_read = former ? ws__table_entry(&in->read_sources, (uint64_t)former) : NULL;
    if (times_read)
        *times_read = 1;
    return former && !times_read ? WS_OUT_OF_MEMORY(error) : WS_OK;
}

static ws_status begin_source(void *context, const ws_source_header *header, ws_error *error)
{
    importer *in = context;
    in->source_as_given = ws__arena_text(&in->arena, header->path);
    in->source = (ws_stored_source){.path = header->generated
                                                ? in->source_as_given
                                                : ws__path_from(in->world->folder, header->path, &in->arena),
                                    .format = header->format,
                                    .defaults_json = ws__arena_text(&in->arena, header->defaults_json)};
    WS_TRY(checked(in, error));
    in->source.id = ws__store_put_source(in->world->store, &in->source);
    WS_TRY(checked(in, error));
    for (size_t i = 0; i < header->other_file_count; i++)
        ws__store_add_file(in->world->store, in->source.id,
                           ws__stored_path(in->world, header->other_files[i], &in->paths));
    for (size_t i = 0; i < header->joined_file_count; i++)
        WS_TRY(absorb_source(in, header->other_files[i], error));
    in->position = 0;
    uint64_t *times_read = ws__table_entry(&in->read_sources, (uint64_t)in->source.id);
    if (!times_read)
        return WS_OUT_OF_MEMORY(error);
    if ((*times_read)++)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: is among the sources twice; name it once", header->path);
    return WS_OK;
}

/* The maps of those two formats are not named after their files. */
#define RENAME_ONE "rename one of them, or set doom.wadNames for WADs or ldtk.projectNames for LDtk projects"

static ws_status claim_map(importer *in, const char *id, ws_error *error)
{
    uint64_t *giver = ws__table_entry(&in->given_maps, (uint64_t)in->writer.map);
    if (!giver || !WS_PUSH(&in->arena, &in->givers, in->source_as_given))
        return WS_OUT_OF_MEMORY(error);
    if (*giver)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: gives a map \"%s\", and so does %s; " RENAME_ONE,
                       in->source_as_given, id, in->givers.items[*giver - 1]);
    *giver = in->givers.count;
    in->writer.had_cells = ws__setup_map(&in->before, id) != NULL;
    return WS_OK;
}

static ws_status put_map(importer *in, const ws_map_header *header, const ws_rules *rules, ws_error *error)
{
    ws_stored_map map = {.header = *header,
                         .source = &in->source,
                         .position = in->position++,
                         .reader_settings = rules->reader_settings};
    ws_writer plan = {0};
    if (header->floor_plan)
        ws__floor_plan_encode(header->floor_plan, &plan);
    if (plan.failed)
        ws__store_out_of_memory(in->world->store);
    in->writer.map = ws__store_put_map(in->world->store, &map, ws__written(&plan));
    ws__writer_free(&plan);
    return checked(in, error);
}

static ws_status begin_map(void *context, const ws_map_header *header, ws_error *error)
{
    importer *in = context;
    ws_store *store = in->world->store;
    ws_arena arena = {0};
    ws_rules rules;
    ws_status status = ws__rules_resolve(in->source.defaults_json, in->settings.rules_json, header->id,
                                         &arena, &rules, error);
    if (status == WS_OK)
        status = put_map(in, header, &rules, error);
    ws__arena_free(&arena);
    WS_TRY(status);
    in->writer.extent = (ws_extent){.bounds = WS_NO_BOX};
    ws__table_free(&in->writer.modules);
    ws__store_clear_map_modules(store, in->writer.map);
    if (header->floor_plan)
        ws__record_plan_modules(&in->writer, header->floor_plan);
    return claim_map(in, header->id, error);
}

static ws_status number_name(void *context, const char *text, ws_name *name, ws_error *error)
{
    importer *in = context;
    *name = ws__store_add_name(in->world->store, text);
    return checked(in, error);
}

static ws_status put_cell(void *context, const ws_cell *cell, ws_error *error)
{
    importer *in = context;
    ws__import_cell(&in->writer, cell);
    return checked(in, error);
}

static ws_status order_cell(void *context, ws_cell_order *order, ws_error *error)
{
    return ws__order_cell(&((importer *)context)->orders, order, error);
}

static ws_status wait_for_orders(void *context, ws_error *error)
{
    return ws__wait_for_orders(&((importer *)context)->orders, error);
}

static ws_status list_former_files(void *context, const char *map, ws_arena *arena, ws_file_list *files,
                                   ws_error *error)
{
    importer *in = context;
    ws_paths stored = {0};
    ws__store_map_files(in->world->store, map, arena, &stored);
    for (size_t i = 0; i < stored.count; i++)
        (void)WS_PUSH(arena, files, ws__path_from_here(in->world->folder, stored.items[i], arena));
    return arena->failed ? WS_OUT_OF_MEMORY(error) : checked(in, error);
}

static ws_status end_map(void *context, ws_error *error)
{
    importer *in = context;
    if (in->writer.extent.cell_count == 0)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: a map of it has no tiles; fill it or remove it",
                       in->source_as_given);
    if (in->writer.had_cells)
        in->work.cells_deleted += ws__store_sweep_cells(in->world->store, in->writer.map);
    ws__store_put_extent(in->world->store, in->writer.map, &in->writer.extent);
    in->work.maps_imported++;
    return checked(in, error);
}

static ws_status put_marker(void *context, const ws_marker *marker, ws_error *error)
{
    importer *in = context;
    ws__put_marker(in->world, in->source.id, marker, &in->paths);
    return checked(in, error);
}

static ws_status put_link(void *context, const ws_link *link, ws_error *error)
{
    importer *in = context;
    ws__put_link(in->world, in->source.id, link, &in->paths);
    return checked(in, error);
}

/* What has become of a source that the world had. */
typedef enum fate {
    UNTOUCHED,
    READ_AGAIN,
    GONE,        /* from a folder that was read, or under another name */
    PASSED_OVER, /* still in a folder that was read, but no longer taken for a map */
    MISSING      /* its file is gone, but this import does not speak for it */
} fate;

static const char *giver_of(const importer *in, const ws_stored_map *map)
{
    uint64_t giver = ws__table_get(&in->given_maps, (uint64_t)map->id);
    return giver ? in->givers.items[giver - 1] : NULL;
}

/* `maps` are all those that the source had. */
static fate fate_of(const importer *in, const ws_map_setup *maps, size_t count, const char *path)
{
    const ws_stored_source *source = maps->stored->source;
    if (ws__table_get(&in->read_sources, (uint64_t)source->id))
        return READ_AGAIN;
    if (ws__is_generated_path(source->path))
        return UNTOUCHED;
    bool in_folder = false, renamed = false;
    for (size_t i = 0; i < in->folders.count; i++)
        in_folder |= ws__path_is_under(source->path, in->folders.items[i]);
    for (size_t i = 0; i < count; i++)
        renamed |= giver_of(in, maps[i].stored) != NULL;
    if (ws__path_kind(path) == WS_PATH_MISSING)
        return in_folder || renamed ? GONE : MISSING;
    return in_folder && !in->options->format ? PASSED_OVER : UNTOUCHED;
}

/* Nothing says which row is damaged, and the commit would seal as sound any that the import has not replaced.
 */
static ws_status refuse_to_keep(const importer *in, const char *what, ws_error *error)
{
    return WS_FAIL(error, WS_DAMAGED,
                   "%s: the stored rules, markers, links or list of maps are damaged; import all the world's "
                   "sources and rules at once (%s too), or import into a new world",
                   ws__store_path(in->world->store), what);
}

static ws_status settle_former_map(importer *in, const ws_stored_map *map, fate was, const char *path,
                                   ws_error *error)
{
    const char *taken_by = giver_of(in, map), *id = map->header.id;
    if (was == READ_AGAIN || was == GONE) {
        if (!taken_by) {
            ws__warn(&in->world->observer, "%s: %s, so the map \"%s\" is dropped", path,
                     was == GONE ? "is gone" : "no longer has it", id);
            in->work.cells_deleted += ws__store_extent(in->world->store, map->id).cell_count;
            ws__store_delete_map(in->world->store, map->id);
        }
        return WS_OK;
    }
    if (taken_by)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "%s: gives a map \"%s\", which the world already has from %s; " RENAME_ONE, taken_by,
                       id, path);
    if (was == PASSED_OVER)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "%s: gave the map \"%s\", but is now passed over as no map; mend it, or move it out "
                       "of the folder to drop the map",
                       path, id);
    if (!in->was_sound)
        return refuse_to_keep(in, path, error);
    if (in->settings.cell_side != in->before.settings.cell_side)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "the world has cells of side %u; to change that, import all its sources at once (%s "
                       "too), or import into a new world",
                       in->before.settings.cell_side, path);
    if (was == MISSING && map->position == 0)
        ws__warn(&in->world->observer,
                 "%s: is gone, but the world keeps its maps; import its folder to drop them", path);
    return WS_OK;
}

static ws_status drop_what_has_left(importer *in, ws_error *error)
{
    const ws_map_setup *maps = in->before.maps;
    for (uint32_t first = 0, end = 0; first < in->before.map_count; first = end) {
        const ws_stored_source *source = maps[first].stored->source;
        while (end < in->before.map_count && maps[end].stored->source == source)
            end++;
        const char *path = ws__is_generated_path(source->path)
                               ? source->path
                               : ws__path_from_here(in->world->folder, source->path, &in->arena);
        fate was = fate_of(in, &maps[first], end - first, path);
        for (uint32_t i = first; i < end; i++)
            WS_TRY(settle_former_map(in, maps[i].stored, was, path, error));
    }
    ws__store_delete_unused_sources(in->world->store);
    return checked(in, error);
}

/* A kit file may be the world's rules file too. Its stored rules must not mask what it says now. */
static const char *rules_among_sources(importer *in)
{
    const char *stored = ws__store_rules_path(in->world->store, &in->arena);
    for (size_t i = 0; stored && i < in->options->source_count; i++)
        if (strcmp(ws__path_from(in->world->folder, in->options->sources[i], &in->arena), stored) == 0)
            return in->options->sources[i];
    return NULL;
}

static ws_status prepare(importer *in, ws_error *error)
{
    ws_store *store = in->world->store;
    WS_TRY(ws__verify_inputs(in->world, &in->was_sound, error));
    ws__change_begin(in->world);
    in->writer.distrusts = ws__store_has_noted_damage(store);
    const char *rules_path = in->options->rules_path ? in->options->rules_path : rules_among_sources(in);
    if (rules_path)
        WS_TRY(ws__change_rules(in->world, rules_path, NULL, error));
    WS_TRY(ws__setup_load_maps(store, &in->before, error));
    if (!in->was_sound && !rules_path && in->before.settings.rules_json)
        return refuse_to_keep(in, "--rules", error);
    in->settings = in->before.settings;
    ws__lift_edits(in->world, in->settings.cell_side);
    if (in->options->cell_side && in->options->cell_side != in->settings.cell_side) {
        in->settings.cell_side = in->options->cell_side;
        ws__store_put_settings(store, &in->settings);
        ws__store_delete_all_cells(store);
        ws__store_reset_cache(store);
    }
    return checked(in, error);
}

static ws_status read_sources(importer *in, ws_error *error)
{
    ws_sink sink = {in, begin_source, begin_map, number_name, put_cell, end_map, put_marker, put_link};
    ws_cell_makers makers = {in, order_cell, wait_for_orders, list_former_files};
    const char *kept_rules = ws__store_rules_path(in->world->store, &in->arena);
    in->orders =
        (ws_cell_orders){.writer = &in->writer,
                         .cell_side = in->settings.cell_side,
                         .threads = in->options->threads ? WS_MIN(in->options->threads, WS_MOST_THREADS)
                                                         : ws__default_threads()};
    ws_reading reading = {
        .sink = &sink,
        .makers = &makers,
        .kept_rules_path = kept_rules ? ws__path_from_here(in->world->folder, kept_rules, &in->arena) : NULL,
        .observer = &in->world->observer,
        .cell_side = in->settings.cell_side,
        .rules_json = in->settings.rules_json,
        .rules_path = in->options->rules_path,
        .format = in->options->format};
    if (in->generation)
        return ws__generate_source(&reading, in->generation->kind, in->generation->side, in->generation->seed,
                                   error);
    for (size_t i = 0; i < in->options->source_count; i++) {
        const char *path = in->options->sources[i];
        if (ws__path_kind(path) == WS_PATH_FOLDER &&
            !WS_PUSH(&in->arena, &in->folders, ws__path_from(in->world->folder, path, &in->arena)))
            return WS_OUT_OF_MEMORY(error);
    }
    return ws__read_sources(&reading, in->options->sources, in->options->source_count, error);
}

static ws_status import_all(void *context, ws_error *error)
{
    importer *in = context;
    WS_TRY(prepare(in, error));
    WS_TRY(read_sources(in, error));
    WS_TRY(drop_what_has_left(in, error));
    WS_TRY(ws__replay_edits(in->world, error));
    ws_setup after = {0};
    ws_status status = ws__change_commit(in->world, &after, error);
    in->work.cells_total = ws__setup_cell_count(&after);
    in->work.cells_written = in->writer.written;
    in->work.cells_rasterized = in->orders.made;
    ws__setup_free(&after);
    return status;
}

static ws_status run_import(ws_world *world, const ws_import_options *options,
                            const ws_generate_options *generation, ws_work *work, ws_error *error)
{
    if (options->cell_side && !ws__is_cell_side(options->cell_side))
        return WS_FAIL(error, WS_BAD_INPUT,
                       "a cell side of %u is not allowed; use 4, 8, 16, 32, 64, 128 or 256",
                       options->cell_side);
    importer in = {world, options, generation, .work = WS_WORK_INIT, .writer.store = world->store};
    WS_TRY(WS_TAKE(ws_work, &in.work, work, error));
    in.work.maps_imported = in.work.cells_deleted = 0;
    ws_status status = ws__world_write(world, import_all, &in, error);
    if (status == WS_OK)
        ws__give_struct(work, &in.work, sizeof in.work);
    ws__setup_free(&in.before);
    ws__table_free(&in.read_sources);
    ws__table_free(&in.given_maps);
    ws__cell_orders_free(&in.orders);
    ws__cell_writer_free(&in.writer);
    ws__path_cache_free(&in.paths);
    ws__arena_free(&in.arena);
    return status;
}

ws_status ws_import(ws_world *world, const ws_import_options *options, ws_work *work, ws_error *error)
{
    ws_import_options own = WS_IMPORT_OPTIONS_INIT;
    WS_TRY(WS_TAKE(ws_import_options, &own, options, error));
    if (own.source_count == 0)
        return WS_FAIL(error, WS_BAD_INPUT, "there is nothing to import; name a file or a folder");
    return run_import(world, &own, NULL, work, error);
}

ws_status ws_generate(ws_world *world, const ws_generate_options *options, ws_work *work, ws_error *error)
{
    ws_generate_options own = WS_GENERATE_OPTIONS_INIT;
    WS_TRY(WS_TAKE(ws_generate_options, &own, options, error));
    return run_import(world, &(ws_import_options){.rules_path = own.rules_path, .cell_side = own.cell_side},
                      &own, work, error);
}
