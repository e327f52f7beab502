#include "partition/import/mesh/assimp.h"
#include "partition/import/mesh/vet.h"
#include "partition/text/words.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* Far more than any sound file needs. */
    SPARE_SECONDS = 20,
    BYTES_A_SECOND = 200000,
    IDLE_FACTOR = 10,
    SPARE_MEMORY = 256 << 20,
    MEMORY_A_BYTE = 400,

    USUAL_DESCRIPTORS = 1024,
    PATIENCE_MILLISECONDS = 100,
    FACES_AT_ONCE = 1024
};

typedef struct listener {
    const char *path;
    const ws_mesh_visitor *visitor;
    const ws_observer *observer;
    ws_error *error;
    FILE *in;
} listener;

static void lower_limit(int resource, uint64_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

/* The address space in use, or 0 where the system does not tell. */
static uint64_t mapped_bytes(void)
{
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0)
        return 0;
    bool known = read(file, pages, sizeof pages - 1) > 0;
    close(file);
    return known ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

/* The caller's handlers must not run here, and its files and locks are not for the child to hold. */
static void confine(int out, uint64_t file_bytes)
{
    static const int fatal[] = {SIGSEGV, SIGBUS,  SIGABRT, SIGFPE, SIGILL,
                                SIGXCPU, SIGALRM, SIGPIPE, SIGINT, SIGTERM};
    sigset_t none;
    sigemptyset(&none);
    for (size_t i = 0; i < WS_COUNT_OF(fatal); i++)
        signal(fatal[i], SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int file = 0; file < USUAL_DESCRIPTORS; file++)
        if (file != out)
            close(file);
    uint64_t seconds = SPARE_SECONDS + file_bytes / BYTES_A_SECOND, mapped = mapped_bytes();
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, seconds);
    if (mapped)
        lower_limit(RLIMIT_AS, mapped + SPARE_MEMORY + file_bytes * MEMORY_A_BYTE);
    alarm((unsigned)(seconds * IDLE_FACTOR));
}

static _Noreturn void run_child(void *library, const char *path, int out, uint64_t file_bytes)
{
    confine(out, file_bytes);
    FILE *stream = fdopen(out, "wb");
    if (stream) {
        ws__assimp_tell(library, path, stream);
        fflush(stream);
    }
    _exit(0);
}

static void mend_name(char *name)
{
    name[WS_MESH_NAME_SIZE - 1] = 0;
    for (const char *flaw; (flaw = ws__utf8_flaw(name));)
        name[flaw - name] = '?';
    for (; *name; name++)
        if ((unsigned char)*name < ' ')
            *name = ' ';
}

static ws_status receive(const listener *from, void *bytes, size_t size)
{
    for (size_t got = 0; (got += fread((char *)bytes + got, 1, size - got, from->in)) < size;) {
        bool goes_on = ferror(from->in) && errno == EINTR;
        clearerr(from->in);
        WS_TRY(ws__progress(from->observer, "import", 0, 0, from->error));
        if (!goes_on)
            return WS_FAIL(from->error, WS_BAD_INPUT,
                           "%s: assimp crashed on it, or took far more time or memory than its size calls "
                           "for, so it is damaged or refers to itself; export it again",
                           from->path);
    }
    return WS_OK;
}

static ws_status pass_faces(const listener *from, size_t count)
{
    ws_face faces[FACES_AT_ONCE];
    for (size_t part; (part = WS_MIN(count, FACES_AT_ONCE)); count -= part) {
        WS_TRY(receive(from, faces, part * sizeof *faces));
        WS_TRY(from->visitor->faces(from->visitor->context, faces, part));
    }
    return WS_OK;
}

static ws_status pass_records(const listener *from)
{
    struct pollfd first = {.fd = fileno(from->in), .events = POLLIN};
    for (int ready; (ready = poll(&first, 1, PATIENCE_MILLISECONDS)) == 0 || (ready < 0 && errno == EINTR);)
        WS_TRY(ws__progress(from->observer, "import", 0, 0, from->error));
    for (;;) {
        ws_mesh_record record;
        WS_TRY(receive(from, &record, sizeof record));
        mend_name(record.name);
        mend_name(record.material);
        if (record.kind == WS_RECORD_END)
            return WS_OK;
        if (record.kind == WS_RECORD_FAILURE)
            return WS_FAIL(
                from->error, WS_BAD_INPUT,
                "%s: cannot be read as a mesh (%s); if it is cut short or damaged, export it again",
                from->path, record.name);
        if (record.kind == WS_RECORD_WARNING)
            ws__warn(from->observer, "%s: %s", from->path, record.name);
        else
            WS_TRY(from->visitor->record(from->visitor->context, &record));
        WS_TRY(pass_faces(from, record.count));
    }
}

static ws_status listen_to_child(listener *from, void *library, uint64_t file_bytes)
{
    int ends[2];
    if (pipe(ends) != 0)
        return WS_FAIL(from->error, WS_IO_FAILED, "cannot make a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t child = fork();
    if (child == 0)
        run_child(library, from->path, ends[1], file_bytes);
    from->in = child > 0 ? fdopen(ends[0], "rb") : NULL;
    int cause = errno;
    close(ends[1]);
    ws_status status = from->in
                           ? pass_records(from)
                           : WS_FAIL(from->error, WS_NO_MEMORY, "%s: cannot start a process to read it: %s",
                                     from->path, strerror(cause));
    if (child > 0 && status != WS_OK && waitpid(child, NULL, WNOHANG) == 0)
        kill(child, SIGKILL);
    (void)(from->in ? fclose(from->in) : close(ends[0]));
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static uint64_t size_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? (uint64_t)facts.st_size : 0;
}

ws_status ws__mesh_load(const char *path, const ws_mesh_visitor *visitor, const ws_observer *observer,
                        ws_arena *arena, ws_file_list *companions, ws_error *error)
{
    size_t first = companions->count;
    WS_TRY(ws__mesh_vet(path, observer, arena, companions, error));
    uint64_t file_bytes = size_of(path);
    for (size_t i = first; i < companions->count; i++)
        file_bytes += size_of(companions->items[i]);
    void *library = ws__assimp_open(path, error);
    return library ? listen_to_child(&(listener){path, visitor, observer, error, NULL}, library, file_bytes)
                   : WS_BAD_INPUT;
}
