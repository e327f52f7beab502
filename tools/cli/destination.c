#include "tools/cli/destination.h"

#include "tools/base/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool destination_is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0 || path_is_descriptor(path, STDOUT_FILENO);
}

bool destination_is_file(const char *path)
{
    struct stat facts;
    if (destination_is_standard(path) || path_is_descriptor(path, STDERR_FILENO))
        return false;
    return stat(path, &facts) != 0 || S_ISREG(facts.st_mode);
}

static ws_status refuse(const char *path, int cause, ws_error *error)
{
    if (cause == ENOSPC || cause == EDQUOT || cause == EIO)
        return fail(error, WS_IO_FAILED, "cannot write %s: %s", path, strerror(cause));
    return fail(error, WS_BAD_INPUT, "cannot write %s: %s; %s", path, strerror(cause),
                cause == ENOENT ? "make its folder first" : "choose another file");
}

static mode_t permissions_for(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) == 0)
        return facts.st_mode & 0777;
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int open_draft(destination *place, const char *path)
{
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return -1;
    place->target = path_followed(path);
    place->draft = path_beside(place->target.text, ".worldscan-XXXXXX");
    int descriptor = mkstemp(place->draft.text);
    if (descriptor >= 0)
        fchmod(descriptor, permissions_for(path)); /* some file systems have no permissions to set */
    return descriptor;
}

ws_status destination_open(destination *place, const char *path, colour_mode colour, ws_error *error)
{
    bool standard = destination_is_standard(path);
    place->name = standard ? "standard output" : path;
    place->owns_descriptor = !standard;
    place->draft.text[0] = '\0';
    int descriptor = standard                    ? STDOUT_FILENO
                     : destination_is_file(path) ? open_draft(place, path)
                                                 : open(path, O_WRONLY | O_APPEND);
    if (descriptor < 0)
        return refuse(place->name, errno, error);
    sink_init(&place->out, descriptor, colour);
    return WS_OK;
}

ws_status destination_open_log(destination *place, const char *path, colour_mode colour, ws_error *error)
{
    if (!destination_is_file(path))
        return destination_open(place, path, colour, error);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (descriptor < 0)
        return refuse(path, errno, error);
    place->name = path;
    place->owns_descriptor = true;
    place->draft.text[0] = '\0';
    sink_init(&place->out, descriptor, colour);
    return WS_OK;
}

static ws_status fail_to_write(const char *name, int cause, ws_error *error)
{
    return fail(error, WS_IO_FAILED, "cannot write %s: %s", name, strerror(cause));
}

ws_status destination_flush(sink *out, const char *name, ws_error *error)
{
    int cause = sink_flush(out);
    return cause == 0 || cause == EPIPE ? WS_OK : fail_to_write(name, cause, error);
}

ws_status destination_close(destination *place, ws_status status, ws_error *error)
{
    if (status == WS_OK)
        status = destination_flush(&place->out, place->name, error);
    /* Else a power cut could leave the name on an empty file. Some file systems cannot sync at all. */
    if (status == WS_OK && *place->draft.text && fsync(place->out.descriptor) != 0 && errno != EINVAL)
        status = fail_to_write(place->name, errno, error);
    if (place->owns_descriptor && close(place->out.descriptor) != 0 && status == WS_OK)
        status = fail_to_write(place->name, errno, error);
    if (!*place->draft.text)
        return status;
    if (status == WS_OK && rename(place->draft.text, place->target.text) != 0)
        status = fail_to_write(place->name, errno, error);
    if (status != WS_OK)
        unlink(place->draft.text);
    return status;
}

static bool holds_database(const char *path)
{
    static const char signature[] = "SQLite format 3";
    char start[sizeof signature];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool found = fread(start, sizeof start, 1, file) == 1 && memcmp(start, signature, sizeof start) == 0;
    fclose(file);
    return found;
}

ws_status destination_check(const char *path, ws_error *error)
{
    struct stat facts;
    if (destination_is_standard(path))
        return WS_OK;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
        return refuse(path, EISDIR, error);
    if (!destination_is_file(path)) /* opening a pipe to try it would end its reader's input */
        return access(path, W_OK) == 0 ? WS_OK : refuse(path, errno, error);
    if (holds_database(path))
        return fail(error, WS_BAD_INPUT, "the output would overwrite the database %s; choose another file",
                    path);
    destination trial;
    int descriptor = open_draft(&trial, path);
    if (descriptor < 0)
        return refuse(path, errno, error);
    close(descriptor);
    unlink(trial.draft.text);
    return WS_OK;
}
