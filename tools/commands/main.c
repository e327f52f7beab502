/* The worldscan program: a client of worldscan.h. */
#include "tools/base/failure.h"
#include "tools/cli/parser.h"
#include "tools/cli/session.h"
#include "tools/commands/help.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_CLEAN = 0,
    EXIT_FINDINGS = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_INCOMPLETE = 3
};

/* Otherwise a file that we open could take the number of a closed stream, and get what is printed. Read-only,
   so that printing still fails. */
static void fill_closed_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

static int run(session *current, ws_status parsed)
{
    const arguments *args = &current->args;
    ws_status status = parsed;
    if (status == WS_OK)
        status = (args->help || args->version ? &help_command : args->command)->run(current);
    session_end(current);
    if (status == WS_OK)
        return current->gate_failed ? EXIT_FINDINGS : EXIT_CLEAN;
    /* The signal may have shown as a failed read or write. */
    if (*current->report.interrupted && !current->stop_expected)
        status = fail(&current->error, WS_INTERRUPTED, "interrupted");
    session_tell(current, STYLE_BAD, "error", current->error.message);
    return status == WS_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_INCOMPLETE;
}

static int show_usage(void)
{
    sink out;
    sink_init(&out, STDERR_FILENO, COLOUR_AUTO);
    help_print(&out, &help_command);
    sink_flush(&out);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    fill_closed_streams();
    if (argc < 2)
        return show_usage();
    const char *const *command_line = (const char *const *)argv;
    session current = {0};
    ws_status parsed = parse_arguments(command_line + 1, &current.args, &current.error);
    session_begin(&current, command_line);
    int exit_status = run(&current, parsed);
    free(current.args.operands);
    return exit_status;
}
