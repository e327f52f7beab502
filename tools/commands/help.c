#include "tools/commands/help.h"
#include "tools/base/text.h"
#include "tools/cli/session.h"
#include "tools/cli/values.h"

#include <string.h>
#include <unistd.h>

enum {
    HELP_COLUMNS = 80,
    COMMAND_COLUMN = 12,
    OPTION_COLUMN = 24
};

static void print_heading(sink *out, const char *heading)
{
    text_end_line(out);
    text_line(out, STYLE_BOLD, "%s", heading);
}

static void print_entry(sink *out, size_t column, const char *term, const char *meaning)
{
    int width = (int)column - 3;
    if (strlen(term) > (size_t)width) {
        text_line(out, STYLE_COMMAND, "  %s", term);
        term = "";
    }
    text_print(out, STYLE_COMMAND, "  %-*s ", width, term);
    text_wrap(out, STYLE_PLAIN, column, meaning);
}

static void print_commands(sink *out)
{
    print_heading(out, "Commands");
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++)
        print_entry(out, COMMAND_COLUMN, each->name, each->summary);
    print_heading(out, "Exit status");
    text_line(out, STYLE_PLAIN, "  0 clean, 1 findings that fail, 2 bad usage or input, 3 incomplete");
}

static void print_options(sink *out, const command *topic)
{
    print_heading(out, "Options");
    choices formats = format_choices(topic->subject);
    const option *row;
    for (size_t i = 0; (row = option_at(i)); i++)
        if (row->group & topic->groups)
            print_entry(out, OPTION_COLUMN,
                        row->value_name ? phrase_of("%s %s", row->name, row->value_name).text : row->name,
                        row->help ? row->help : choices_list(&formats).text);
}

void help_print(sink *out, const command *topic)
{
    if (out->columns == 0 || out->columns > HELP_COLUMNS)
        out->columns = HELP_COLUMNS;
    text_put(out, STYLE_BOLD, "Usage: ");
    if (topic == &help_command)
        text_line(out, STYLE_PLAIN, "worldscan COMMAND [ARGUMENTS] [OPTIONS]");
    else
        text_line(out, STYLE_PLAIN, "worldscan %s %s [OPTIONS]", topic->name, topic->usage);
    text_end_line(out);
    text_wrap(out, STYLE_PLAIN, 0, topic->description);
    if (topic == &help_command)
        print_commands(out);
    else
        print_options(out, topic);
    print_heading(out, "Examples");
    for (size_t i = 0; i < COUNT_OF(topic->examples) && topic->examples[i]; i++)
        text_line(out, STYLE_PLAIN, "  worldscan %s", topic->examples[i]);
}

static ws_status run_help(session *current)
{
    const arguments *args = &current->args;
    const command *topic = args->command;
    if (topic == &help_command && args->operand_count > 0) {
        ws_status status = command_find(args->operands[0], &topic, &current->error);
        if (status != WS_OK)
            return status;
    }
    sink out;
    sink_init(&out, STDOUT_FILENO, args->colour);
    if (args->version)
        text_line(&out, STYLE_PLAIN, "worldscan %s", ws_version());
    else
        help_print(&out, topic);
    return destination_flush(&out, "standard output", &current->error);
}

const command help_command = {
    .name = "help",
    .summary = "Show a command's options and examples",
    .usage = "[COMMAND]",
    .description =
        "Audits game maps of any size: it finds the places that players cannot reach, those that the "
        "camera cannot see, those with too much to draw or to load, and maps that reuse too little of their "
        "kit.",
    .examples = {"audit maps/", "init maps/", "audit maps/ --rules rules.json --db world.wsdb",
                 "query world.wsdb --near 120,-40 --radius 50", "help query"},
    .most_operands = 1,
    .groups = GROUP_GENERAL,
    .run = run_help,
};
