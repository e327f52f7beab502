#include "store/sql.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ws__store_fail(ws_store *store, ws_status status, const char *format, ...)
{
    if (store->failure.status != WS_OK)
        return;
    char message[sizeof store->failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ws__error_set(&store->failure, status, "%s: %s", store->name, message);
}

const char *ws__store_cause(const ws_store *store)
{
    const char *message = store->failure.message;
    return message + WS_MIN(strlen(store->name) + strlen(": "), strlen(message));
}

void ws__store_forget_failure(ws_store *store)
{
    store->failure.status = WS_OK;
    store->failed_code = SQLITE_OK;
}

int ws__sql_true_cause(sqlite3 *db, int code)
{
    int cause = db && (code == SQLITE_CANTOPEN || code == SQLITE_IOERR) ? sqlite3_system_errno(db) : 0;
    if (cause == ENOSPC || cause == EDQUOT)
        return SQLITE_FULL;
    return cause == EIO ? SQLITE_IOERR : code;
}

void ws__store_out_of_memory(ws_store *store)
{
    ws__store_fail(store, WS_NO_MEMORY, "out of memory");
}

ws_status ws__store_check(const ws_store *store, ws_error *error)
{
    if (store->failure.status != WS_OK && error)
        *error = store->failure;
    return store->failure.status;
}

void ws__sql_fail(ws_store *store, int code)
{
    static const struct {
        int code;
        ws_status status;
        const char *words;
    } causes[] = {
        {SQLITE_NOTADB, WS_BAD_INPUT,
         "not a worldscan world; make one with `worldscan import SOURCE --db WORLD`"},
        {SQLITE_READONLY, WS_BAD_INPUT,
         "cannot be written; make the file and its folder writable, or use a copy"},
        {SQLITE_CANTOPEN, WS_BAD_INPUT,
         "cannot be opened; check that its folder exists, and its permissions"},
        {SQLITE_BUSY, WS_BUSY, "another process is using it; try again when that has finished"},
        {SQLITE_LOCKED, WS_BUSY, "another process is using it; try again when that has finished"},
        {SQLITE_PROTOCOL, WS_BUSY, "another process is using it; try again when that has finished"},
        {SQLITE_FULL, WS_IO_FAILED, "the disk is full; free some space and run the command again"},
        {SQLITE_IOERR, WS_IO_FAILED, "a read or write failed; check the disk and its free space"},
        {SQLITE_NOMEM, WS_NO_MEMORY, "out of memory"},
    };
    if (store->failure.status != WS_OK)
        return;
    store->failed_code = ws__sql_true_cause(store->db, code & 0xFF);
    if (store->db && sqlite3_extended_errcode(store->db) == SQLITE_READONLY_ROLLBACK)
        ws__store_fail(
            store, WS_IO_FAILED,
            "a write to it was cut off; recover it with `worldscan info`, as a user who may write it");
    for (size_t i = 0; i < WS_COUNT_OF(causes); i++)
        if (causes[i].code == store->failed_code)
            ws__store_fail(store, causes[i].status, "%s", causes[i].words);
    ws__store_fail(store, WS_DAMAGED, "damaged or cut short (%s); restore a copy, or import into a new world",
                   sqlite3_errmsg(store->db));
}

static sqlite3_stmt *statement_for(ws_store *store, const char *sql)
{
    uint64_t *slot = ws__table_entry(&store->statements, (uintptr_t)sql);
    if (!slot) {
        ws__store_out_of_memory(store);
        return NULL;
    }
    sqlite3_stmt *statement = NULL;
    if (*slot) {
        memcpy(&statement, slot, sizeof(sqlite3_stmt *));
        return statement;
    }
    int code = sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL);
    if (code != SQLITE_OK)
        ws__sql_fail(store, code);
    memcpy(slot, &statement, sizeof(sqlite3_stmt *));
    return statement;
}

void ws__sql_forget_statements(ws_store *store)
{
    for (sqlite3_stmt *statement; store->db && (statement = sqlite3_next_stmt(store->db, NULL));)
        sqlite3_finalize(statement);
    ws__table_free(&store->statements);
}

static int bind(sqlite3_stmt *statement, int index, const ws_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->number);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->size ? value->bytes : "", value->size,
                                   SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

ws_rows ws__sql_query(ws_store *store, const char *sql, const ws_value *values)
{
    ws_rows rows = {store, store->failure.status == WS_OK ? statement_for(store, sql) : NULL, 0};
    for (int i = 0; rows.statement && values[i].type; i++) {
        int code = bind(rows.statement, i + 1, &values[i]);
        if (code != SQLITE_OK) {
            ws__sql_fail(store, code);
            rows.statement = NULL;
        }
    }
    return rows;
}

void ws__sql_script(ws_store *store, const char *sql)
{
    int code = store->failure.status == WS_OK ? sqlite3_exec(store->db, sql, NULL, NULL, NULL) : SQLITE_OK;
    if (code != SQLITE_OK)
        ws__sql_fail(store, code);
}

void ws__end_rows(ws_rows *rows)
{
    int code = sqlite3_reset(rows->statement);
    if (code != SQLITE_OK)
        ws__sql_fail(rows->store, code);
    rows->statement = NULL;
}

bool ws__next_row(ws_rows *rows)
{
    rows->column = 0;
    if (rows->statement && rows->store->failure.status == WS_OK &&
        sqlite3_step(rows->statement) == SQLITE_ROW)
        return true;
    ws__end_rows(rows);
    return false;
}

int64_t ws__sql_number(ws_rows rows)
{
    int64_t number = ws__next_row(&rows) ? ws__column_int(&rows) : 0;
    ws__end_rows(&rows);
    return number;
}

bool ws__sql_yields(ws_rows rows, const char *wanted)
{
    const char *text = ws__next_row(&rows) ? ws__column_text(&rows) : NULL;
    bool same = text && strcmp(text, wanted) == 0;
    ws__end_rows(&rows);
    return same;
}

bool ws__column_is_null(const ws_rows *rows)
{
    return sqlite3_column_type(rows->statement, rows->column) == SQLITE_NULL;
}

int64_t ws__column_int(ws_rows *rows)
{
    return sqlite3_column_int64(rows->statement, rows->column++);
}

uint64_t ws__column_count(ws_rows *rows)
{
    return (uint64_t)ws__column_int(rows);
}

int32_t ws__column_int32(ws_rows *rows)
{
    return sqlite3_column_int(rows->statement, rows->column++);
}

ws_box ws__column_box(ws_rows *rows)
{
    ws_box box;
    box.x0 = ws__column_int32(rows);
    box.y0 = ws__column_int32(rows);
    box.x1 = ws__column_int32(rows);
    box.y1 = ws__column_int32(rows);
    return box;
}

ws_value ws__column_value(ws_rows *rows)
{
    sqlite3_value *value = sqlite3_column_value(rows->statement, rows->column++);
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER)
        return WS_INT(sqlite3_value_int64(value));
    const void *bytes = sqlite3_value_blob(value);
    return (ws_value){.type = type, .bytes = bytes, .size = bytes ? (size_t)sqlite3_value_bytes(value) : 0};
}

const char *ws__column_text(ws_rows *rows)
{
    return (const char *)sqlite3_column_text(rows->statement, rows->column++);
}

ws_blob ws__column_blob(ws_rows *rows)
{
    const uint8_t *bytes = sqlite3_column_blob(rows->statement, rows->column);
    size_t size = (size_t)sqlite3_column_bytes(rows->statement, rows->column++);
    return (ws_blob){bytes, bytes ? size : 0};
}

const char *ws__column_optional(ws_rows *rows, ws_arena *arena)
{
    const char *text = ws__arena_text(arena, ws__column_text(rows));
    if (arena->failed)
        ws__store_out_of_memory(rows->store);
    return text;
}

const char *ws__column_required(ws_rows *rows, ws_arena *arena)
{
    const char *text = ws__column_optional(rows, arena);
    return text ? text : "";
}

ws_blob ws__column_blob_copy(ws_rows *rows, ws_arena *arena)
{
    ws_blob blob = ws__column_blob(rows);
    blob.bytes = ws__arena_copy(arena, blob.bytes, blob.size);
    if (blob.bytes)
        return blob;
    ws__store_out_of_memory(rows->store);
    return (ws_blob){0};
}
