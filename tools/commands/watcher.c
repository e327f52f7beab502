/*
 * Events from the system only wake the watcher: they are lost when queues overflow, are missing on network
 * shares, and come for our own files too. What counts is a survey, a digest of the name, identity, size and
 * times of every input. Folders are watched, since a watch on a file ends when an editor saves by renaming.
 */
#include "tools/commands/watcher.h"

#include "tools/base/failure.h"
#include "tools/base/list.h"
#include "tools/cli/outputs.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <uv.h>

enum {
    SETTLE_MILLISECONDS = 100,
    TICK_MILLISECONDS = 50,
    TICKS_BETWEEN_SURVEYS = 40, /* without any event */
    LEVELS_AFTER_FAILURE = 2
};

typedef struct survey {
    uint64_t digest;
    double newest; /* change, in seconds of the calendar */
} survey;

struct watcher {
    session *current;
    uv_loop_t loop;
    uv_timer_t tick;
    bool woken;
    LIST_OF(char *) files; /* that the world was read from */
    bool files_lost;       /* for lack of memory */
    bool after_failure;
    survey seen;        /* by the last audit */
    bool overtaken;     /* by a save while that ran */
    double round_began; /* in seconds of the calendar */
};

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void wake(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)name, (void)events, (void)status;
    ((watcher *)handle->loop->data)->woken = true;
}

/* Where this fails, the regular surveys still notice a save. */
static void watch_folder(watcher *eyes, const char *path)
{
    uv_fs_event_t *handle = malloc(sizeof *handle);
    if (handle && uv_fs_event_init(&eyes->loop, handle) == 0)
        uv_fs_event_start(handle, wake, path, 0);
    else
        free(handle);
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

static void close_if_watch(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (handle->type == UV_FS_EVENT && !uv_is_closing(handle))
        uv_close(handle, free_handle);
}

static void drop_watches(watcher *eyes)
{
    uv_walk(&eyes->loop, close_if_watch, NULL);
    uv_run(&eyes->loop, UV_RUN_NOWAIT);
    eyes->woken = false;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* A sum, so that the order in which a folder lists its files does not matter. */
static void survey_file(survey *taken, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return;
    const int64_t traits[] = {(int64_t)facts.st_ino, facts.st_size,        facts.st_mtim.tv_sec,
                              facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
    uint64_t hash = 0;
    for (; *path; path++)
        hash = mix(hash, (unsigned char)*path);
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        hash = mix(hash, (uint64_t)traits[i]);
    taken->digest += hash;
    if (seconds_of(facts.st_ctim) > taken->newest)
        taken->newest = seconds_of(facts.st_ctim);
}

/* As an import does, it passes over hidden files and links to folders. */
static void survey_folder(watcher *eyes, survey *taken, const char *path, int levels)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    watch_folder(eyes, path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        path_text inner = path_inside(path, entry->d_name);
        struct stat facts;
        if (entry->d_name[0] == '.' || lstat(inner.text, &facts) != 0)
            continue;
        if (S_ISDIR(facts.st_mode) && levels > 1)
            survey_folder(eyes, taken, inner.text, levels - 1);
        else if (!S_ISDIR(facts.st_mode) && ws_format_of_name(inner.text) &&
                 !outputs_include(eyes->current, inner.text))
            survey_file(taken, inner.text);
    }
    closedir(folder);
}

static void survey_named_file(watcher *eyes, survey *taken, const char *path)
{
    watch_folder(eyes, path_beside(path_followed(path).text, ".").text);
    survey_file(taken, path);
}

/* A failed import cannot tell which files the rules name, so then any file nearby may be the remedy. */
static void survey_argument(watcher *eyes, survey *taken, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)) {
        survey_folder(eyes, taken, path, INT_MAX);
        return;
    }
    survey_named_file(eyes, taken, path);
    if (eyes->after_failure)
        survey_folder(eyes, taken, path_beside(path, ".").text, LEVELS_AFTER_FAILURE);
}

/* Each folder is watched before it is looked at, so that any later change wakes the watcher. */
static survey take_survey(watcher *eyes)
{
    const arguments *args = &eyes->current->args;
    survey taken = {0};
    drop_watches(eyes);
    for (size_t i = 0; i < args->operand_count; i++)
        survey_argument(eyes, &taken, args->operands[i]);
    if (args->rules)
        survey_argument(eyes, &taken, args->rules);
    for (size_t i = 0; i < eyes->files.count; i++)
        survey_named_file(eyes, &taken, eyes->files.items[i]);
    return taken;
}

static void forget_files(watcher *eyes)
{
    while (eyes->files.count > 0)
        free(eyes->files.items[--eyes->files.count]);
}

static bool remember_file(void *context, const char *path)
{
    watcher *eyes = context;
    char *copy = strdup(path);
    eyes->files_lost = !copy || !LIST_PUSH(&eyes->files, copy);
    if (eyes->files_lost)
        free(copy);
    return !eyes->files_lost;
}

static ws_status learn_files(watcher *eyes)
{
    session *current = eyes->current;
    forget_files(eyes);
    ws_status status = session_open_snapshot(current);
    if (status == WS_OK)
        status = ws_snapshot_files(current->report.snapshot, remember_file, eyes, &current->error);
    return eyes->files_lost ? fail_for_memory(&current->error) : status;
}

void watcher_begin_round(watcher *eyes)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    eyes->round_began = seconds_of(now);
    eyes->seen = take_survey(eyes);
}

ws_status watcher_end_round(watcher *eyes, bool failed)
{
    uint64_t before = eyes->seen.digest;
    eyes->overtaken = take_survey(eyes).digest != before;
    eyes->after_failure = failed;
    ws_status status = failed ? WS_OK : learn_files(eyes);
    eyes->seen = take_survey(eyes);
    /* Of a file that is watched only from now on, just its time can tell. */
    eyes->overtaken |= eyes->seen.digest != before && eyes->seen.newest >= eyes->round_began;
    return status;
}

static bool goes_on(const watcher *eyes, sink *out)
{
    if (out)
        sink_has_room(out);
    return !*eyes->current->report.interrupted && !(out && out->failure);
}

bool watcher_wait(watcher *eyes, sink *out)
{
    for (uint64_t digest = eyes->seen.digest; goes_on(eyes, out);) {
        bool changed = eyes->overtaken || digest != eyes->seen.digest;
        for (int ticks = 0; !changed && !eyes->woken && ticks < TICKS_BETWEEN_SURVEYS; ticks++) {
            uv_run(&eyes->loop, UV_RUN_ONCE);
            if (!goes_on(eyes, out))
                return false;
        }
        uv_sleep(changed ? SETTLE_MILLISECONDS : TICK_MILLISECONDS);
        uint64_t earlier = digest;
        digest = take_survey(eyes).digest;
        if (changed && digest == earlier)
            return goes_on(eyes, out);
    }
    return false;
}

/* The tick only ends uv_run, which a signal does not. */
static void pass_tick(uv_timer_t *tick)
{
    (void)tick;
}

watcher *watcher_open(session *current)
{
    watcher *eyes = calloc(1, sizeof *eyes);
    if (!eyes || uv_loop_init(&eyes->loop) != 0) {
        free(eyes);
        return NULL;
    }
    eyes->current = current;
    eyes->loop.data = eyes;
    uv_timer_init(&eyes->loop, &eyes->tick);
    uv_timer_start(&eyes->tick, pass_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
    return eyes;
}

void watcher_close(watcher *eyes)
{
    uv_close((uv_handle_t *)&eyes->tick, NULL);
    drop_watches(eyes);
    uv_loop_close(&eyes->loop);
    forget_files(eyes);
    free(eyes->files.items);
    free(eyes);
}
