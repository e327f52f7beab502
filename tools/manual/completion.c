#include "tools/cli/commands.h"
#include "tools/cli/values.h"
#include "tools/manual/manual.h"

#include <stdio.h>
#include <string.h>

/* An empty answer leaves file names to bash, unless the `default` option is turned off. */
static const char opening[] = "# bash completion for worldscan\n"
                              "_worldscan() {\n"
                              "    local current=$2 previous=$3 words\n"
                              "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                              "    [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || current=\n"
                              "    COMPREPLY=()\n"
                              "    [[ $3 != = || $previous == --* ]] || return 0\n"
                              "    case $COMP_CWORD:${COMP_WORDS[1]}:$previous:$current in\n";

static const char closing[] = "    *) return 0 ;;\n"
                              "    esac\n"
                              "    compopt +o default\n"
                              "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                              "    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace\n"
                              "}\n"
                              "complete -o default -F _worldscan worldscan\n";

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Prints the words of the list in a help text such as "read it as a (default), b or c". */
static void print_listed_words(const char *help)
{
    static const char remark[] = " (default)";
    bool is_last = false;
    for (const char *word = help; *word; word += strspn(word, ", ")) {
        size_t length = strcspn(word, ",;: ");
        const char *after = word + length + (starts_with(word + length, remark) ? strlen(remark) : 0);
        if (is_last || *after == ',' || starts_with(after, " or "))
            printf(" %.*s", (int)length, word);
        if (is_last)
            return;
        is_last = starts_with(word, "or ");
        word = after + (*after != '\0');
    }
}

static bool help_lists_values(const option *row)
{
    static const char *const names[] = {"KIND", "FORMAT", "WHEN", "WORD", "NAME[", "STATE", "AXIS"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (starts_with(row->value_name, names[i]))
            return true;
    return false;
}

static void print_values(const command *topic, const option *row)
{
    if (row->read == read_format || row->read == read_report) {
        choices formats = format_choices(topic->subject);
        for (size_t i = 0; i < formats.count; i++)
            printf(" %s%s", formats.words[i], row->read == read_report ? "=" : "");
    } else if (help_lists_values(row)) {
        print_listed_words(row->help);
    }
}

static void print_command(const command *topic)
{
    const option *row;
    for (size_t i = 0; (row = option_at(i)); i++) {
        if (!(row->group & topic->groups) || !row->value_name)
            continue;
        printf("    *:%s:%s:*) ", topic->name, row->name);
        if (starts_with(row->value_name, "FILE") || starts_with(row->value_name, "WORLD")) {
            puts("return 0 ;;");
            continue;
        }
        fputs("words='", stdout);
        print_values(topic, row);
        puts("' ;;");
    }
    printf("    *:%s:*:-*) words='", topic->name);
    for (size_t i = 0; (row = option_at(i)); i++)
        if (row->group & topic->groups)
            printf(" %s", row->name);
    puts("' ;;");
}

void print_completion(void)
{
    const command *each;
    fputs(opening, stdout);
    fputs("    1:-*) words='--help --version' ;;\n    1:* | 2:help:help:[!-]* | 2:help:help:) words='",
          stdout);
    for (size_t i = 0; (each = command_at(i)); i++)
        printf(" %s", each->name);
    puts("' ;;");
    for (size_t i = 0; (each = command_at(i)); i++)
        print_command(each);
    fputs(closing, stdout);
}
