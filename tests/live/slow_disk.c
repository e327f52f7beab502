#include "tests/live/slow_disk.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

static sqlite3_vfs slow_vfs, *real_vfs;
static sqlite3_io_methods slow_methods, real_methods;
static uv_thread_t installer;
static atomic_bool held;

static int slow_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    uv_thread_t self = uv_thread_self();
    while (atomic_load(&held) && !uv_thread_equal(&self, &installer))
        uv_sleep(1);
    return real_methods.xRead(file, bytes, size, offset);
}

static int slow_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *flags_out)
{
    (void)vfs;
    int code = real_vfs->xOpen(real_vfs, name, file, flags, flags_out);
    if (code != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB))
        return code;
    if (!slow_methods.xRead) { /* the first file is opened before there are other threads */
        slow_methods = real_methods = *file->pMethods;
        slow_methods.xRead = slow_read;
    }
    file->pMethods = &slow_methods;
    return code;
}

void install_slow_disk(void)
{
    installer = uv_thread_self();
    real_vfs = sqlite3_vfs_find(NULL);
    slow_vfs = *real_vfs;
    slow_vfs.zName = "slow";
    slow_vfs.xOpen = slow_open;
    sqlite3_vfs_register(&slow_vfs, 1);
}

void hold_reads(void)
{
    atomic_store(&held, true);
}

void release_reads(void)
{
    atomic_store(&held, false);
}
