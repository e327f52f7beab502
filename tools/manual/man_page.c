#include "tools/cli/commands.h"
#include "tools/cli/values.h"
#include "tools/manual/manual.h"

#include <stdio.h>

static const char closing_sections[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone, and nothing fails the gate.\n"
    ".TP\n1\nThere are findings that fail the gate.\n"
    ".TP\n2\nBad usage or input. The message names the cause.\n"
    ".TP\n3\nIncomplete: interrupted, a damaged or busy world, a failed write, or no memory.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nTurns colour off, unless \\fB\\-\\-color always\\fR is given.\n"
    ".TP\n.B SOURCE_DATE_EPOCH\nThe time to record for a scan, in seconds since 1970.\n"
    ".TP\n.B TMPDIR\nWhere temporary worlds and files go.\n"
    ".TP\n.B WORLDSCAN_SIMD\nWith \\fBoff\\fR, scans use no vector code. The results are the same.\n"
    ".SH SEE ALSO\n"
    ".BR worldscan\\-slurm (1)\n.PP\n"
    "The whole manual is in \\fIshare/doc/worldscan\\fR under the prefix, such as \\fI/usr\\fR.\n";

/* What roff would change, such as hyphens, is escaped so that commands can be copied from the page. */
static void print_text(const char *text)
{
    if (*text == '.')
        fputs("\\&", stdout);
    for (; *text; text++) {
        const char *escape = *text == '-' ? "\\-" : *text == '\\' ? "\\e" : *text == '\'' ? "\\(aq" : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*text);
    }
}

static void print_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_text(text);
    fputs(after, stdout);
}

static void print_options(const command *topic, uint64_t groups)
{
    choices formats = format_choices(topic->subject);
    const option *row;
    for (size_t i = 0; (row = option_at(i)); i++) {
        if (!(row->group & groups))
            continue;
        print_between(".TP\n\\fB", row->name, "\\fR");
        if (row->value_name)
            print_between(" \\fI", row->value_name, "\\fR");
        print_between("\n", row->help ? row->help : choices_list(&formats).text, "\n");
    }
}

static void print_examples(const command *topic)
{
    fputs(".PP\n.RS 4\n", stdout);
    for (size_t i = 0; i < COUNT_OF(topic->examples) && topic->examples[i]; i++)
        print_between("\\fBworldscan ", topic->examples[i], "\\fR\n.br\n");
    fputs(".RE\n", stdout);
}

static void print_command(const command *topic)
{
    print_between(".SS worldscan ", topic->name, " ");
    print_between("", topic->usage, "\n");
    print_between("", topic->description, "\n");
    print_options(topic, topic->groups & ~(uint64_t)GROUP_GENERAL);
    print_examples(topic);
}

void print_man_page(void)
{
    printf(".TH WORLDSCAN 1 \"\" \"worldscan %s\" \"User Commands\"\n.nh\n.ad l\n", ws_version());
    fputs(".SH NAME\nworldscan \\- audit game maps for reachability, occlusion, reuse and budgets\n"
          ".SH SYNOPSIS\n\\fBworldscan\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR] [\\fIOPTIONS\\fR]\n",
          stdout);
    print_between(".SH DESCRIPTION\n", help_command.description, "\n");
    print_examples(&help_command);
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) {
        print_between(".TP 12\n.B ", each->name, "\n");
        print_between("", each->summary, "\n");
    }
    fputs(".SH OPTIONS\nEvery command takes these.\n", stdout);
    print_options(&help_command, GROUP_GENERAL);
    fputs(".SH COMMANDS\n", stdout);
    for (size_t i = 0; (each = command_at(i)); i++)
        if (each != &help_command)
            print_command(each);
    fputs(closing_sections, stdout);
}
