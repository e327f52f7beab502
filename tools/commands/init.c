#include "tools/base/failure.h"
#include "tools/cli/session.h"
#include "tools/report/prose.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    GUESS_INDENT = 4
};

typedef struct guessing {
    sink notes; /* standard output, unless the rules go there */
    destination rules;
    uint64_t guess_count;
} guessing;

static ws_status check_rules_path(const arguments *args, const char *path, ws_error *error)
{
    struct stat facts;
    if (!destination_is_file(path))
        return destination_check(path, error);
    for (size_t i = 0; i < args->operand_count; i++)
        if (paths_meet(path, args->operands[i]))
            return fail(error, WS_BAD_INPUT, "the rules would overwrite the source %s; choose another file",
                        args->operands[i]);
    /* A folder source may hold it. Rules are JSON, which is also the extension of kit files. */
    const char *format = ws_format_of_name(path);
    if (format && strcmp(format, "kit") != 0 && lstat(path, &facts) == 0)
        return fail(error, WS_BAD_INPUT, "the rules would overwrite the map %s; choose another file", path);
    if (!args->force && lstat(path, &facts) == 0)
        return fail(error, WS_BAD_INPUT,
                    "%s exists; replace it with --force, or choose another file with --out", path);
    return destination_check(path, error);
}

static void print_guess(void *context, const char *guess)
{
    guessing *state = context;
    if (state->guess_count++ == 0)
        text_line(&state->notes, STYLE_BOLD, "Guesses to check");
    sink_put(&state->notes, "  - ");
    text_wrap(&state->notes, STYLE_PLAIN, GUESS_INDENT, guess);
}

static bool take_bytes(void *context, const void *bytes, size_t size)
{
    guessing *state = context;
    sink_write(&state->rules.out, bytes, size);
    return !state->rules.out.failure;
}

static ws_status write_rules(session *current, guessing *state, const char *path)
{
    const arguments *args = &current->args;
    ws_status status = destination_open(&state->rules, path, COLOUR_NEVER, &current->error);
    if (status != WS_OK)
        return status;
    ws_guess_options options = WS_GUESS_OPTIONS_INIT;
    options.sources = args->operands;
    options.source_count = args->operand_count;
    /* Printed rules name files as from the working directory. */
    options.rules_path = destination_is_file(path) ? path : RULES_FILE_NAME;
    options.context = state;
    options.explain = print_guess;
    status = ws_guess_rules(&options, take_bytes, state, &current->error);
    /* Closing names the cause of a failed write, and knows that a closed pipe is none. */
    if (state->rules.out.failure)
        status = WS_OK;
    if (*current->report.interrupted)
        status = fail(&current->error, WS_INTERRUPTED, "interrupted");
    return destination_close(&state->rules, status, &current->error);
}

static void print_outcome(report *run, guessing *state, const char *path)
{
    run->out = &state->notes;
    if (state->guess_count > 0)
        text_end_line(run->out);
    text_line(run->out, STYLE_BOLD, "Wrote %s.", path);
    prose_begin_next_steps(run->out);
    prose_suggest_on_sources(run, "audit the maps with these rules",
                             (const char *[]){"audit", "--rules", path, "--db", "world.wsdb", NULL});
    run->out = NULL;
}

static ws_status run_init(session *current)
{
    const arguments *args = &current->args;
    const char *path = args->out ? args->out : RULES_FILE_NAME;
    bool prints_rules = destination_is_standard(path);
    guessing state = {.guess_count = 0};
    sink_init(&state.notes, prints_rules ? STDERR_FILENO : STDOUT_FILENO, args->colour);
    ws_status status = check_rules_path(args, path, &current->error);
    if (status == WS_OK)
        status = write_rules(current, &state, path);
    if (status != WS_OK)
        return status;
    if (destination_is_file(path))
        print_outcome(&current->report, &state, path);
    return destination_flush(&state.notes, prints_rules ? "standard error" : "standard output",
                             &current->error);
}

const command init_command = {
    .name = "init",
    .summary = "Look at a project and write a rules file for it",
    .usage = "SOURCE...",
    .description = "Looks at map files, or the maps in a folder, for their collision, warps and entrances. "
                   "It writes what it finds as a rules file, and prints each guess for you to check.",
    .examples = {"init maps/", "init game.ldtk --out rules.json --force", "init maps/ --out -"},
    .operand = "a map file or a folder of maps",
    .most_operands = SIZE_MAX,
    .groups = GROUP_GUESSING | GROUP_GENERAL,
    .run = run_init,
};
