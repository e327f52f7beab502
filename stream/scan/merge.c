#include "stream/scan/merge.h"

#include "store/tree.h"
#include "stream/paths.h"
#include "stream/verify/verify.h"

#include <string.h>
#include <uv.h>

enum {
    BATCH_SIZE = 64
};

static const char extension[] = ".part";

/* ---- Listing ---- */

static ws_status add_file(ws_parts *parts, const char *path, ws_error *error)
{
    /* Closing one of the world's files would drop the locks on it. */
    if (path && ws__is_file_of_world(path, ws__store_path(parts->world->store), &parts->arena))
        return WS_FAIL(error, WS_BAD_INPUT, "%s: is the world itself; name it once, and then its parts",
                       path);
    (void)WS_PUSH(&parts->arena, &parts->all, (ws_given_part){.shown.path = path});
    return parts->arena.failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
}

static bool is_named_as_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return name[0] != '.' && dot && strcmp(dot, extension) == 0;
}

static ws_status add_folder(ws_parts *parts, const char *folder, ws_error *error)
{
    uv_fs_t listing;
    int code = uv_fs_scandir(NULL, &listing, folder, 0, NULL);
    ws_status status =
        code < 0 ? WS_FAIL(error, WS_BAD_PART, "%s: cannot be read: %s", folder, uv_strerror(code)) : WS_OK;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (uv_dirent_t entry; status == WS_OK && uv_fs_scandir_next(&listing, &entry) == 0;)
        if (is_named_as_part(entry.name))
            status =
                add_file(parts, ws__arena_format(&parts->arena, "%s%s%s", folder, slash, entry.name), error);
    uv_fs_req_cleanup(&listing);
    return status;
}

static ws_status list_files(ws_parts *parts, ws_error *error)
{
    if (!parts->path_count)
        return WS_FAIL(error, WS_BAD_INPUT, "no part was named");
    parts->all.count = 0;
    for (size_t i = 0; i < parts->path_count; i++) {
        const char *path = parts->paths[i];
        WS_TRY(ws__path_kind(path) == WS_PATH_FOLDER ? add_folder(parts, path, error)
                                                     : add_file(parts, path, error));
    }
    if (parts->all.count)
        return WS_OK;
    return WS_FAIL(error, WS_BAD_PART,
                   "%s: all parts are missing, as no file there is named *%s; run the shards, "
                   "or name their files",
                   parts->paths[0], extension);
}

/* ---- Checking ---- */

static ws_part_state compare_worlds(const ws_fingerprint *part, const ws_fingerprint *world)
{
    if (part->content != world->content)
        return WS_PART_OTHER_CONTENT;
    if (part->rules != world->rules)
        return WS_PART_OTHER_RULES;
    return part->numbering != world->numbering ? WS_PART_OTHER_IMPORT : WS_PART_SOUND;
}

static ws_status check_file(ws_given_part *part, const ws_setup *setup, const ws_fingerprint *world,
                            ws_error *error)
{
    ws_part_reader reader;
    ws__part_open(&reader, part->shown.path);
    if (reader.state == WS_PART_SOUND)
        reader.state = compare_worlds(&reader.head.world, world);
    for (ws_part_record record; ws__part_next(&reader, setup->map_count, &record);) {
    }
    WS_TRY(ws__part_close(&reader, error));
    part->shown.state = reader.state;
    if (reader.has_head) {
        part->head = reader.head;
        part->shown.index = (uint32_t)reader.head.index;
        part->shown.count = (uint32_t)reader.head.count;
    }
    return WS_OK;
}

static int by_shard(const void *left, const void *right)
{
    const ws_part *a = &((const ws_given_part *)left)->shown, *b = &((const ws_given_part *)right)->shown;
    if (a->count != b->count)
        return WS_COMPARE(a->count, b->count);
    if (a->index != b->index)
        return WS_COMPARE(a->index, b->index);
    return a->state != b->state ? WS_COMPARE(a->state, b->state) : strcmp(a->path, b->path);
}

/* The number of shards that most sound parts have, or else most parts; of equals the least. 0 if none says.
 */
static uint32_t usual_count(const ws_parts *parts)
{
    uint32_t usual = 0;
    uint64_t votes = 0, most = 0;
    for (size_t i = 0; i < parts->all.count; i++) {
        const ws_part *part = &parts->all.items[i].shown;
        if (i == 0 || part->count != parts->all.items[i - 1].shown.count)
            votes = 0;
        votes += part->state == WS_PART_SOUND ? parts->all.count : 1;
        if (part->count && votes > most) {
            most = votes;
            usual = part->count;
        }
    }
    return usual;
}

/* The greatest number of shards that all have a sound part, or 0. */
static uint32_t complete_count(const ws_parts *parts)
{
    uint32_t complete = 0, next = 0;
    for (size_t i = 0; i < parts->all.count; i++) {
        const ws_part *part = &parts->all.items[i].shown;
        if (i > 0 && part->count != parts->all.items[i - 1].shown.count)
            next = 0;
        if (part->state == WS_PART_SOUND && part->index == next && ++next == part->count)
            complete = part->count;
    }
    return complete;
}

static void add_missing(ws_parts *parts, uint32_t first, uint32_t end, uint32_t count)
{
    for (uint32_t index = first; index < end; index++)
        (void)WS_PUSH(&parts->arena, &parts->all,
                      (ws_given_part){.shown = {.state = WS_PART_MISSING, .index = index, .count = count}});
}

/* Finds the parts that are sound in themselves but do not fit the others, and those that nobody gave. */
static void check_set(ws_parts *parts)
{
    WS_SORT(&parts->all, by_shard);
    uint32_t complete = complete_count(parts), count = complete ? complete : usual_count(parts), next = 0;
    for (size_t i = 0, given = parts->all.count; i < given; i++) {
        ws_part part = parts->all.items[i].shown;
        if (part.state == WS_PART_SOUND && (part.count != count || part.index < next))
            parts->all.items[i].shown.state = part.count != count ? WS_PART_OTHER_COUNT : WS_PART_DOUBLED;
        if (count && part.count == count) {
            add_missing(parts, next, part.index, count);
            next = part.index + 1;
        }
    }
    add_missing(parts, next, count, count);
    WS_SORT(&parts->all, by_shard);
}

/* Two imports of one source may pack its cells differently, and their shards then cut in different places. */
static void check_seams(ws_parts *parts, uint64_t cell_count)
{
    const ws_part_head *before = NULL;
    for (ws_given_part *part = parts->all.items; part < parts->all.items + parts->all.count; part++) {
        const ws_part_head *head = &part->head;
        if (part->shown.state != WS_PART_SOUND)
            continue;
        bool follows = before && before->index + 1 == head->index;
        if ((head->index == 0 && head->first_cell != 0) ||
            (follows && head->first_cell != before->end_cell) ||
            (head->index + 1 == head->count && head->end_cell != cell_count))
            part->shown.state = WS_PART_OTHER_IMPORT;
        before = head;
    }
}

ws_status ws__parts_check(ws_parts *parts, const ws_setup *setup, ws_error *error)
{
    WS_TRY(list_files(parts, error));
    ws_fingerprint world = ws__fingerprint(parts->world->store, setup, NULL);
    WS_TRY(ws__store_check(parts->world->store, error));
    for (size_t i = 0; i < parts->all.count; i++) {
        WS_TRY(check_file(&parts->all.items[i], setup, &world, error));
        WS_TRY(ws__progress(&parts->world->observer, "verify", 0, 0, error));
    }
    check_set(parts);
    check_seams(parts, ws__setup_cell_count(setup));
    return ws__parts_verdict(parts, error);
}

ws_status ws_check_parts(ws_world *world, const char *const *paths, size_t path_count, ws_part_visitor visit,
                         void *context, ws_error *error)
{
    ws_parts parts = {.world = world, .paths = paths, .path_count = path_count};
    ws_setup setup = {0};
    ws_status status = ws__begin_trusting_read(world, &setup, error);
    if (status == WS_OK)
        status = ws__parts_check(&parts, &setup, error);
    if (!world->has_snapshot)
        ws__store_rollback(world->store);
    bool goes_on = visit && (status == WS_OK || status == WS_BAD_PART);
    for (size_t i = 0; goes_on && i < parts.all.count; i++)
        goes_on = !parts.all.items[i].shown.message || visit(context, &parts.all.items[i].shown);
    ws__setup_free(&setup);
    ws__arena_free(&parts.arena);
    return status;
}

/* ---- Taking in ---- */

/* The summaries of one map that wait to be stored together. */
typedef struct batch {
    ws_map_id map;
    ws_summary_row rows[BATCH_SIZE];
    size_t count;
} batch;

static void store_batch(ws_store *store, batch *waiting)
{
    ws__store_put_summaries(store, waiting->map, waiting->rows, waiting->count);
    waiting->count = 0;
}

static void store_records(ws_store *store, const ws_setup *setup, ws_part_reader *reader, bool has_nodes)
{
    batch waiting = {0};
    for (ws_part_record record; ws__part_next(reader, setup->map_count, &record);) {
        ws_map_id map = setup->maps_by_id[record.map]->stored->id;
        if (map != waiting.map)
            store_batch(store, &waiting);
        waiting.map = map;
        ws_summary_id old = has_nodes ? ws__store_node(store, map, record.key).summary : 0;
        waiting.rows[waiting.count++] = (ws_summary_row){record.key, old, record.summary};
        if (waiting.count == BATCH_SIZE || !ws__unread(&reader->records))
            store_batch(store, &waiting);
    }
}

static ws_status take_in(const ws_parts *parts, const ws_given_part *part, const ws_setup *setup,
                         bool has_nodes, ws_error *error)
{
    ws_store *store = parts->world->store;
    uint64_t area = (uint64_t)setup->settings.cell_side * setup->settings.cell_side;
    ws_part_reader reader;
    ws__part_open(&reader, part->shown.path);
    bool is_same = memcmp(&reader.head, &part->head, sizeof reader.head) == 0;
    if (is_same)
        store_records(store, setup, &reader, has_nodes);
    WS_TRY(ws__part_close(&reader, error));
    if (!is_same || reader.state != WS_PART_SOUND)
        return WS_FAIL(error, WS_BAD_PART, "%s: changed while it was being merged; merge again",
                       part->shown.path);
    WS_TRY(ws__store_check(store, error));
    return ws__progress(&parts->world->observer, "merge", part->head.end_cell * area,
                        ws__setup_cell_count(setup) * area, error);
}

ws_status ws__parts_take_in(const ws_parts *parts, const ws_setup *setup, ws_error *error)
{
    bool has_nodes = ws__store_has_any_node(parts->world->store);
    for (size_t i = 0; i < parts->all.count; i++)
        WS_TRY(take_in(parts, &parts->all.items[i], setup, has_nodes, error));
    return WS_OK;
}
