#include "tools/cli/choices.h"

#include "tools/base/failure.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WORD = 32
};

void choices_add(choices *known, const char *word)
{
    assert(known->count < MOST_CHOICES);
    known->words[known->count++] = word;
}

choices_text choices_list(const choices *known)
{
    choices_text list = {""};
    for (size_t i = 0; i < known->count; i++) {
        size_t length = strlen(list.text);
        const char *separator = i == 0 ? "" : i + 1 == known->count ? " or " : ", ";
        snprintf(list.text + length, sizeof list.text - length, "%s%s", separator, known->words[i]);
    }
    return list;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, in any letter case. */
static size_t count_slips(const char *typed, const char *word)
{
    size_t rows = least(strlen(typed), LONGEST_WORD), columns = least(strlen(word), LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = tolower((unsigned char)typed[i - 1]) != tolower((unsigned char)word[j - 1]);
            cost[i][j] = least(cost[i - 1][j - 1] + change, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *choices_nearest(const choices *known, const char *typed)
{
    typed += strspn(typed, "-");
    size_t length = strlen(typed);
    size_t fewest = length / 3 + 1;
    const char *nearest = NULL;
    for (size_t i = 0; i < known->count; i++) {
        const char *word = known->words[i] + strspn(known->words[i], "-");
        size_t shared = least(length, strlen(word));
        size_t slips = count_slips(typed, word);
        if (shared >= 3 && strncmp(typed, word, shared) == 0) /* --gen, --output */
            slips = least(slips, 1);
        if (slips < fewest) {
            fewest = slips;
            nearest = known->words[i];
        }
    }
    return nearest;
}

ws_status choices_refuse(const choices *known, const char *what, const char *typed, ws_error *error)
{
    const char *nearest = choices_nearest(known, typed);
    fail(error, WS_BAD_INPUT, "unknown %s '%s'", what, typed);
    if (nearest)
        return fail_more(error, "; did you mean '%s'?", nearest);
    return fail_more(error, "; choose %s", choices_list(known).text);
}
