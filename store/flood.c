#include "store/flood.h"

#include "store/sql.h"

void ws__store_begin_flood(ws_store *store)
{
    ws__sql_script(store, "CREATE TEMP TABLE IF NOT EXISTS flood_queue (key INTEGER PRIMARY KEY);"
                          "CREATE TEMP TABLE IF NOT EXISTS flooded (key INTEGER PRIMARY KEY, tiles BLOB);"
                          "DELETE FROM flood_queue; DELETE FROM flooded");
}

void ws__store_queue_flood(ws_store *store, ws_key cell)
{
    WS_RUN(store, "INSERT OR IGNORE INTO flood_queue VALUES (?)", WS_INT(cell));
}

ws_key ws__store_take_flood(ws_store *store)
{
    ws_key cell = (ws_key)WS_RUN(store, "SELECT min(key) FROM flood_queue");
    WS_RUN(store, "DELETE FROM flood_queue WHERE key = ?", WS_INT(cell));
    return cell;
}

ws_blob ws__store_flooded(ws_store *store, ws_key cell, ws_arena *arena)
{
    ws_rows rows = WS_QUERY(store, "SELECT tiles FROM flooded WHERE key = ?", WS_INT(cell));
    ws_blob blob = ws__next_row(&rows) ? ws__column_blob(&rows) : (ws_blob){0};
    if (blob.size && !(blob.bytes = ws__arena_copy(arena, blob.bytes, blob.size))) {
        ws__store_out_of_memory(store);
        blob.size = 0;
    }
    ws__end_rows(&rows);
    return blob;
}

void ws__store_put_flooded(ws_store *store, ws_key cell, ws_blob reached)
{
    WS_RUN(store, "INSERT INTO flooded VALUES (?1, ?2) ON CONFLICT DO UPDATE SET tiles = ?2", WS_INT(cell),
           WS_BLOB(reached));
}

ws_key ws__store_next_flooded(ws_store *store, ws_key key)
{
    return (ws_key)WS_RUN(store, "SELECT min(key) FROM flooded WHERE key > ?", WS_INT(key));
}
