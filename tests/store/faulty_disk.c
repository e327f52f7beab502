#include "tests/store/faulty_disk.h"

#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>
#include <uv.h>

enum {
    MOST_KINDS = 4
};

/* The real methods differ with the kind of file. */
typedef struct file_kind {
    sqlite3_io_methods faulty;
    const sqlite3_io_methods *real;
} file_kind;

static sqlite3_vfs faulty_vfs, *real_vfs;
static file_kind kinds[MOST_KINDS];
static uv_mutex_t kinds_mutex;
static atomic_int planned_fault, planned_step, steps, struck;

static const sqlite3_io_methods *real_methods(const sqlite3_file *file)
{
    return ((const file_kind *)file->pMethods)->real;
}

static disk_fault next_step(bool needs_space)
{
    int step = steps++;
    disk_fault fault = (disk_fault)planned_fault;
    bool strikes = fault == FILL_UP ? needs_space && step >= planned_step : fault && step == planned_step;
    if (strikes && struck < 0)
        struck = step;
    return strikes ? fault : NO_FAULT;
}

static int suffer(disk_fault fault, int failure)
{
    if (fault == KILL)
        raise(SIGKILL);
    errno = fault == FILL_UP ? ENOSPC : EIO;
    return failure;
}

static int faulty_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    sqlite3_int64 length = 0;
    real_methods(file)->xFileSize(file, &length);
    disk_fault fault = next_step(offset + size > length);
    int code = real_methods(file)->xWrite(file, bytes, fault ? (size + 1) / 2 : size, offset);
    return fault ? suffer(fault, fault == FILL_UP ? SQLITE_FULL : SQLITE_IOERR_WRITE) : code;
}

static int faulty_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    disk_fault fault = next_step(false);
    return fault ? suffer(fault, SQLITE_IOERR_TRUNCATE) : real_methods(file)->xTruncate(file, size);
}

static int faulty_sync(sqlite3_file *file, int flags)
{
    (void)file;
    (void)flags;
    disk_fault fault = next_step(false);
    return fault ? suffer(fault, SQLITE_IOERR_FSYNC) : SQLITE_OK;
}

static int faulty_delete(sqlite3_vfs *vfs, const char *name, int flushes)
{
    (void)vfs;
    (void)flushes;
    disk_fault fault = next_step(false);
    return fault ? suffer(fault, SQLITE_IOERR_DELETE) : real_vfs->xDelete(real_vfs, name, false);
}

static const sqlite3_io_methods *faulty_methods(const sqlite3_io_methods *real)
{
    uv_mutex_lock(&kinds_mutex);
    file_kind *kind = kinds;
    while (kind->real && kind->real != real)
        kind++;
    if (!kind->real) {
        *kind = (file_kind){*real, real};
        kind->faulty.xWrite = faulty_write;
        kind->faulty.xTruncate = faulty_truncate;
        kind->faulty.xSync = faulty_sync;
    }
    uv_mutex_unlock(&kinds_mutex);
    return &kind->faulty;
}

static int faulty_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *flags_out)
{
    (void)vfs;
    bool makes = (flags & SQLITE_OPEN_CREATE) && (!name || access(name, F_OK) != 0);
    disk_fault fault = makes ? next_step(true) : NO_FAULT;
    if (fault) {
        file->pMethods = NULL;
        return suffer(fault, SQLITE_CANTOPEN);
    }
    int code = real_vfs->xOpen(real_vfs, name, file, flags, flags_out);
    if (code == SQLITE_OK)
        file->pMethods = faulty_methods(file->pMethods);
    return code;
}

static int skip_sleep(sqlite3_vfs *vfs, int microseconds)
{
    (void)vfs;
    return microseconds;
}

void install_faulty_disk(void)
{
    if (real_vfs)
        return;
    uv_mutex_init(&kinds_mutex);
    real_vfs = sqlite3_vfs_find(NULL);
    faulty_vfs = *real_vfs;
    faulty_vfs.zName = "faulty";
    faulty_vfs.xOpen = faulty_open;
    faulty_vfs.xDelete = faulty_delete;
    faulty_vfs.xSleep = skip_sleep;
    sqlite3_vfs_register(&faulty_vfs, 1);
}

void plan_fault(disk_fault fault, int step)
{
    planned_fault = (int)fault;
    planned_step = step;
    steps = 0;
    struck = -1;
}

int disk_steps(void)
{
    return steps;
}

int struck_step(void)
{
    return struck;
}
