#include "tools/cli/commands.h"

#include "tools/base/failure.h"
#include "tools/cli/choices.h"

#include <string.h>
#include <unistd.h>

static const command *const commands[] = {
    &audit_command,  &init_command,   &import_command, &scan_command,     &merge_command,    &query_command,
    &why_command,    &serve_command,  &kit_command,    &baseline_command, &history_command,  &diff_command,
    &view_command,   &stream_command, &edit_command,   &undo_command,     &redo_command,     &export_command,
    &render_command, &info_command,   &verify_command, &copy_command,     &generate_command, &help_command,
};

const command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

ws_status command_find(const char *name, const command **found, ws_error *error)
{
    choices known = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            *found = commands[i];
            return WS_OK;
        }
        choices_add(&known, commands[i]->name);
    }
    if (!choices_nearest(&known, name) && access(name, F_OK) == 0)
        return fail(error, WS_BAD_INPUT, "'%s' is no command; put one before it: %s", name,
                    choices_list(&known).text);
    return choices_refuse(&known, "command", name, error);
}
