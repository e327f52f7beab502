/* Help, made from the tables of commands and options. */
#ifndef COMMANDS_HELP_H
#define COMMANDS_HELP_H

#include "tools/cli/commands.h"

/* The help of help_command is the overview of all commands. */
void help_print(sink *out, const command *topic);

#endif
