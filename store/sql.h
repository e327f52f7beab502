/* Running SQL on a ws_store, for the files of this folder. */
#ifndef WS_SQL_H
#define WS_SQL_H

#include "partition/base/table.h"
#include "store/store.h"

#include <sqlite3.h>

extern const char ws__world_sql[], ws__cache_sql[];

enum {
    WS_APPLICATION_ID = 0x57534442 /* "WSDB" */
};

struct ws_store {
    sqlite3 *db;
    sqlite3 *lock; /* the writer's lock, while it is held */
    char *path;
    const char *name; /* in messages */
    ws_store_mode mode;
    bool is_world;          /* and not some other file, which must be left as it is */
    ws_table statements;    /* the address of an SQL literal to its prepared statement */
    uint64_t changes_noted; /* since ws__store_begin_changes */
    ws_error failure;
    int failed_code;             /* SQLite's, if the failure was its */
    const ws_observer *observer; /* hears of waits, while the lock is held */
};

/* ws__store_open, with another name for messages, which must outlive the store; NULL is the path. */
ws_status ws__sql_open(const char *path, const char *name, ws_store_mode mode, ws_store **store,
                       ws_error *error);

/* Replaces the pages of `to`, which no other connection may see. */
void ws__sql_copy_pages(sqlite3 *from, ws_store *to);

/* Turns the lasting tables of one format version into those of the next, inside a transaction. */
typedef void (*ws_migration)(ws_store *store);
extern const ws_migration ws__migrations[];

/* Brings the file to `version`, all or nothing. `migrations[n]` leads from version n. */
void ws__sql_migrate(ws_store *store, const ws_migration *migrations, int version);

/* The same, but a reader leaves the file as it is, and goes on with a migrated copy. */
void ws__sql_upgrade(ws_store *store, const ws_migration *migrations, int version);

typedef struct ws_value {
    int type; /* SQLITE_INTEGER and so on */
    int64_t number;
    const void *bytes;
    size_t size;
} ws_value;

#define WS_INT(value) ((ws_value){.type = SQLITE_INTEGER, .number = (int64_t)(value)})
#define WS_INT_IF(present, value) \
    ((ws_value){.type = (present) ? SQLITE_INTEGER : SQLITE_NULL, .number = (int64_t)(value)})
#define WS_TEXT(text) ((ws_value){.type = SQLITE_TEXT, .bytes = (text)}) /* NULL gives NULL */
#define WS_BLOB(blob) ((ws_value){.type = SQLITE_BLOB, .bytes = (blob).bytes, .size = (blob).size})

/* The rows of a query. The readers below take its columns in turn. */
typedef struct ws_rows {
    ws_store *store;
    sqlite3_stmt *statement; /* NULL once the rows have ended */
    int column;
} ws_rows;

/* The first argument after the store is an SQL literal; the others are its parameters, which must outlive
   the rows. A statement serves one query at a time. */
#define WS_QUERY(store, ...) WS_QUERY_WITH(store, __VA_ARGS__, (ws_value){0})
#define WS_QUERY_WITH(store, sql, ...) ws__sql_query(store, "" sql, (const ws_value[]){__VA_ARGS__})

/* Runs a statement and yields the first column of its first row, or 0. */
#define WS_RUN(store, ...) ws__sql_number(WS_QUERY(store, __VA_ARGS__))

/* Rows of VALUES for one INSERT, which costs far less than one for each. Use OR FAIL: with any other rule for
   conflicts, SQLite would first copy each page that the statement changes. */
enum {
    WS_BATCH_ROWS = 16
};
#define WS_FOUR_OF(row) row "," row "," row "," row
#define WS_BATCH_OF(row) WS_FOUR_OF(WS_FOUR_OF(row))

/* `values` ends with one of type 0. */
ws_rows ws__sql_query(ws_store *store, const char *sql, const ws_value *values);
int64_t ws__sql_number(ws_rows rows);

/* Whether the first column of the first row is this text. */
bool ws__sql_yields(ws_rows rows, const char *wanted);

/* Runs several statements that take no parameters. */
void ws__sql_script(ws_store *store, const char *sql);

bool ws__next_row(ws_rows *rows);

/* Needed only when the rows are left before ws__next_row has said false. */
void ws__end_rows(ws_rows *rows);

bool ws__column_is_null(const ws_rows *rows);
int64_t ws__column_int(ws_rows *rows);
uint64_t ws__column_count(ws_rows *rows);
int32_t ws__column_int32(ws_rows *rows);
ws_box ws__column_box(ws_rows *rows);

/* Whatever its type. Valid until the next row. */
ws_value ws__column_value(ws_rows *rows);

/* Valid until the next row. NULL for NULL. */
const char *ws__column_text(ws_rows *rows);
ws_blob ws__column_blob(ws_rows *rows);

/* Copies. The first gives NULL for NULL, the second "". */
const char *ws__column_optional(ws_rows *rows, ws_arena *arena);
const char *ws__column_required(ws_rows *rows, ws_arena *arena);
ws_blob ws__column_blob_copy(ws_rows *rows, ws_arena *arena);

/* Records the failure that an SQLite result code stands for. */
void ws__sql_fail(ws_store *store, int code);

/* Makes statements wait a while for other connections, as they do at first. */
void ws__sql_wait_for_others(ws_store *store);

/* A file that cannot be made is usually the user's mistake, but it may be the disk's. */
int ws__sql_true_cause(sqlite3 *db, int code);

void ws__sql_forget_statements(ws_store *store);

#endif
