#include "tests/store/stored_worlds.h"

#include "store/sql.h"
#include "stream/world.h"

#include <stdio.h>
#include <uv.h>

ref_world *rubble_room(uint64_t seed)
{
    test_random random = {seed};
    ref_world *model = plain_model((ws_box){0, 0, ROOM_SIDE - 1, ROOM_SIDE - 1}, REF_FLOOR);
    for (int32_t y = 4; y < ROOM_SIDE; y++)
        for (int32_t x = 0; x < ROOM_SIDE; x++)
            if (random_chance(&random, 30))
                put_tile(model, x, y, REF_WALL);
    put_box(model, (ws_box){20, 20, 22, 22}, REF_WALL, 0);
    put_tile(model, 21, 21, REF_FLOOR);
    put_entrance(model, 1, 1);
    ref_add_marker(model, "stairs", "exit", ref_spot_at(model->maps[0].id, 21, 21));
    return model;
}

void store_room(const ref_world *model)
{
    ws_world *world = create_world(WORLD);
    import_model(world, model, ROOM_CELL_SIDE);
    scan_world(world, NULL);
    ws_world_close(world);
}

ws_world *open_world(const char *path, ws_open_mode mode)
{
    ws_error error;
    ws_world *world;
    assert_ok(ws_world_open(path, mode, NULL, &world, &error));
    return world;
}

void assert_results(ws_world *world, const ref_world *model)
{
    ref_audit *audit = ref_audit_new(model);
    ref_assert_agrees(world, audit, 1, "the stored results");
    ref_audit_free(audit);
}

void run_sql(const char *path, const char *sql)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(path, &db), SQLITE_OK);
    ck_assert_msg(sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK, "%s: %s", sql, sqlite3_errmsg(db));
    sqlite3_close(db);
}

static int hash_row(void *context, int count, char **values, char **names)
{
    (void)names;
    uint64_t *hash = context;
    for (int i = 0; i < count; i++)
        *hash = ws__hash_text(*hash, values[i]);
    return 0;
}

static uint64_t hash_queries(ws_world *world, const char *sql)
{
    uint64_t hash = 0;
    if (!ws__store_is_blank(world->store))
        ck_assert_int_eq(sqlite3_exec(world->store->db, sql, hash_row, &hash, NULL), SQLITE_OK);
    return hash;
}

uint64_t content_hash(ws_world *world)
{
    return hash_queries(
        world,
        "SELECT cell_side, rules FROM world; SELECT * FROM map; SELECT * FROM source; SELECT * FROM name;"
        "SELECT map, key, hash, hex(data) FROM cell ORDER BY 1, 2; SELECT * FROM map_module;"
        "SELECT * FROM marker; SELECT * FROM link; SELECT * FROM edit; SELECT * FROM former_map;"
        "SELECT edit, key, hex(data) FROM former_cell ORDER BY 1, 2");
}

uint64_t results_hash(ws_world *world)
{
    return hash_queries(
        world,
        "SELECT * FROM cache_map_result; SELECT * FROM cache_finding; SELECT * FROM cache_finding_count;"
        "SELECT map, key, hex(r.data), hex(s.data) FROM cache_result r "
        "LEFT JOIN cache_summary s ON s.id = r.summary ORDER BY 1, 2");
}

void copy_file(const char *from, const char *to)
{
    size_t size;
    char *bytes = read_file(from, &size);
    write_bytes(to, bytes, size);
    free(bytes);
}

int count_files(const char *prefix)
{
    int count = 0;
    uv_fs_t listing;
    ck_assert_int_ge(uv_fs_scandir(NULL, &listing, ".", 0, NULL), 0);
    for (uv_dirent_t entry; uv_fs_scandir_next(&listing, &entry) == 0;)
        count += strncmp(entry.name, prefix, strlen(prefix)) == 0;
    uv_fs_req_cleanup(&listing);
    return count;
}

void remove_world(const char *path)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-journal", "-lock"};
    for (size_t i = 0; i < WS_COUNT_OF(suffixes); i++) {
        char name[256];
        snprintf(name, sizeof name, "%s%s", path, suffixes[i]);
        remove(name);
    }
}
