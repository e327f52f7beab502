/* The table of commands. A command is a file, tools/commands/NAME.c, and a row in commands.c there. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "tools/cli/options.h"

typedef struct session session;

typedef struct command {
    const char *name;
    const char *summary;     /* one line */
    const char *usage;       /* what follows the name */
    const char *description; /* a paragraph */
    const char *examples[5]; /* each without the program's name */
    const char *operand;     /* what it needs after its name, or NULL */
    size_t least_operands;   /* where it needs more than one */
    size_t most_operands;
    bool needs_db;
    uint64_t groups; /* of options */
    report_subject subject;
    ws_status (*run)(session *current);
} command;

extern const command audit_command, init_command, import_command, scan_command, query_command, info_command,
    stream_command, why_command, kit_command, edit_command, undo_command, redo_command, export_command,
    render_command, generate_command, baseline_command, history_command, diff_command, verify_command,
    copy_command, merge_command, serve_command, view_command, help_command;

/* NULL past the last. */
const command *command_at(size_t index);

ws_status command_find(const char *name, const command **found, ws_error *error);

#endif
