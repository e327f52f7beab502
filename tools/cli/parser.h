/* From the words of a command line to `arguments`. */
#ifndef CLI_PARSER_H
#define CLI_PARSER_H

#include "tools/cli/options.h"

/* `words` follow the program's name and end in NULL. Free args->operands afterwards, on failure too. */
ws_status parse_arguments(const char *const *words, arguments *args, ws_error *error);

#endif
