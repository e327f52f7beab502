#include "store/seals.h"

#include "store/sql.h"

static uint64_t hash_rows(uint64_t hash, ws_rows rows)
{
    int columns = sqlite3_column_count(rows.statement);
    while (ws__next_row(&rows)) {
        while (rows.column < columns) {
            ws_value value = ws__column_value(&rows);
            hash = value.type == SQLITE_INTEGER
                       ? ws__hash_number(hash, (uint64_t)value.number)
                       : ws__hash(hash + (uint64_t)value.type, value.bytes, value.size);
        }
    }
    return hash;
}

static uint64_t hash_totals(ws_store *store)
{
    uint64_t hash = hash_rows(0, WS_QUERY(store, "SELECT scanned, starts_from_largest FROM cache_state"));
    hash = hash_rows(hash, WS_QUERY(store, "SELECT * FROM cache_map_result ORDER BY map"));
    hash = hash_rows(hash, WS_QUERY(store, "SELECT * FROM cache_finding_count ORDER BY map, kind"));
    return hash_rows(hash, WS_QUERY(store, "SELECT * FROM cache_finding ORDER BY rank"));
}

static uint64_t hash_maps(ws_store *store)
{
    uint64_t hash = hash_rows(0, WS_QUERY(store, "SELECT * FROM map ORDER BY id"));
    return hash_rows(hash, WS_QUERY(store, "SELECT * FROM map_module ORDER BY map, module"));
}

/* Users may add tables, views and indexes of their own. */
static uint64_t hash_tables(ws_store *store)
{
    return hash_rows(0, WS_QUERY(store,
                                 "SELECT sql FROM sqlite_schema WHERE "
                                 "instr(? || ?, format('CREATE %s %s ', upper(type), name)) ORDER BY name",
                                 WS_TEXT(ws__world_sql), WS_TEXT(ws__cache_sql)));
}

static uint64_t hash_of(ws_store *store, ws_seal seal)
{
    if (seal == WS_SEAL_TABLES)
        return hash_tables(store);
    return seal == WS_SEAL_MAPS ? hash_maps(store) : hash_totals(store);
}

void ws__store_seal(ws_store *store, ws_seal seal)
{
    WS_RUN(store,
           "INSERT INTO cache_seal VALUES (?1, ?2) ON CONFLICT DO UPDATE SET hash = ?2 WHERE hash != ?2",
           WS_INT(seal), WS_INT(hash_of(store, seal)));
}

bool ws__store_is_sealed(ws_store *store, ws_seal seal)
{
    return (uint64_t)WS_RUN(store, "SELECT hash FROM cache_seal WHERE part = ?", WS_INT(seal)) ==
           hash_of(store, seal);
}
