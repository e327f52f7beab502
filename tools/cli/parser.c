/* Not getopt_long: that accepts abbreviations, which a new option would break in users' scripts, and its
   errors cannot name a remedy. */
#include "tools/cli/parser.h"

#include "tools/base/failure.h"
#include "tools/base/text.h"
#include "tools/cli/choices.h"
#include "tools/cli/commands.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    const char *const *next;
    const char *values[MOST_OPTIONS]; /* what each row has been given */
    arguments *args;
    ws_error *error;
} parser;

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static phrase option_name(const char *word)
{
    return strcmp(word, "-h") == 0 ? (phrase){"--help"} : phrase_of("%.*s", (int)strcspn(word, "="), word);
}

static const option *find_option(const char *word, uint64_t groups)
{
    phrase name = option_name(word);
    const option *row;
    for (size_t i = 0; (row = option_at(i)); i++)
        if ((row->group & groups) && strcmp(row->name, name.text) == 0)
            return row;
    return NULL;
}

/* A value may start with one dash, as -3,-7 does. */
static bool value_follows(const option *row, const char *const *word)
{
    return row && row->value_name && !strchr(word[0], '=') && word[1] && strncmp(word[1], "--", 2) != 0;
}

/* The first word that is neither an option nor an option's value, or the NULL at the end. */
static const char *const *find_command_word(const char *const *word)
{
    while (*word && is_option(*word))
        word += value_follows(find_option(*word, UINT64_MAX), word) ? 2 : 1;
    return word;
}

static ws_status refuse_foreign_option(const parser *state, const char *name)
{
    choices takers = {0};
    const command *other;
    for (size_t i = 0; (other = command_at(i)); i++)
        if (find_option(name, other->groups))
            choices_add(&takers, other->name);
    const command *chosen = state->args->command;
    if (chosen == &help_command)
        return fail(state->error, WS_BAD_INPUT, "%s needs a command: %s", name, choices_list(&takers).text);
    if (strcmp(name, "--db") == 0 && strncmp(chosen->usage, "WORLD", strlen("WORLD")) == 0)
        return fail(state->error, WS_BAD_INPUT, "%s takes its world without --db; usage: worldscan %s %s",
                    chosen->name, chosen->name, chosen->usage);
    return fail(state->error, WS_BAD_INPUT, "%s has no option %s; it goes with %s", chosen->name, name,
                choices_list(&takers).text);
}

static ws_status refuse_option(const parser *state, const char *word)
{
    phrase name = option_name(word);
    if (find_option(word, UINT64_MAX))
        return refuse_foreign_option(state, name.text);
    choices known = {0};
    const option *row;
    for (size_t i = 0; (row = option_at(i)); i++)
        if (row->group & state->args->command->groups)
            choices_add(&known, row->name);
    return choices_refuse(&known, "option", name.text, state->error);
}

static ws_status parse_option(parser *state)
{
    const char *const *word = state->next++;
    const option *row = find_option(*word, state->args->command->groups);
    if (!row)
        return refuse_option(state, *word);
    const char *equals = strchr(*word, '=');
    const char *value = equals ? equals + 1 : value_follows(row, word) ? *state->next++ : NULL;
    if (row->value_name && !value)
        return fail(state->error, WS_BAD_INPUT, "%s needs a value; write %s %s", row->name, row->name,
                    row->value_name);
    const char **earlier = &state->values[row - option_at(0)];
    if (value && *earlier && !row->repeats && strcmp(value, *earlier) != 0)
        return fail(state->error, WS_BAD_INPUT, "%s is given twice, as '%s' and '%s'; keep one", row->name,
                    *earlier, value);
    *earlier = value;
    return row->read(row, value, state->args, state->error);
}

static ws_status parse_words(parser *state, const char *const *command_word)
{
    ws_status status = WS_OK;
    bool options_ended = false;
    while (status == WS_OK && *state->next) {
        if (state->next == command_word) {
            state->next++;
        } else if (options_ended || !is_option(*state->next)) {
            state->args->operands[state->args->operand_count++] = *state->next++;
        } else if (strcmp(*state->next, "--") == 0) {
            options_ended = true;
            state->next++;
        } else {
            status = parse_option(state);
        }
    }
    return status;
}

static ws_status check_completeness(const arguments *args, ws_error *error)
{
    const command *chosen = args->command;
    if (args->operand_count > chosen->most_operands)
        fail(error, WS_BAD_INPUT, "unexpected argument '%s'", args->operands[chosen->most_operands]);
    else if ((chosen->operand && args->operand_count == 0) || args->operand_count < chosen->least_operands)
        fail(error, WS_BAD_INPUT, "%s needs %s", chosen->name, chosen->operand);
    else if (chosen->needs_db && !args->db)
        fail(error, WS_BAD_INPUT, "%s needs --db, the world file to write", chosen->name);
    else
        return WS_OK;
    return fail_more(error, "; usage: worldscan %s %s", chosen->name, chosen->usage);
}

ws_status parse_arguments(const char *const *words, arguments *args, ws_error *error)
{
    size_t count = 0;
    while (words[count])
        count++;
    *args = (arguments){.command = &help_command, .operands = calloc(count + 1, sizeof *args->operands)};
    if (!args->operands)
        return fail_for_memory(error);
    const char *const *command_word = find_command_word(words);
    ws_status status = *command_word ? command_find(*command_word, &args->command, error) : WS_OK;
    if (status == WS_OK)
        status = parse_words(&(parser){.next = words, .args = args, .error = error}, command_word);
    if (status != WS_OK || args->help || args->version)
        return status;
    return check_completeness(args, error);
}
