/* From text such as "goto cave,3,4" to the template that would read it. */
#include "partition/guess/tiled.h"
#include "partition/import/tiled/usual.h"
#include "partition/route/decimal.h"
#include "partition/text/words.h"

#include <string.h>

enum {
    MAX_TOKENS = 16,
    MAX_TOKEN_BYTES = 128
};

static const char separators[] = " \t\n,;:=|@#()[]{}<>\"'&?";

typedef struct token {
    const char *start;
    size_t length;
    bool is_number, is_map;
    const char *field; /* that takes its place in the template, or NULL */
} token;

typedef struct phrase {
    token tokens[MAX_TOKENS];
    size_t count;
} phrase;

static void split(const ws_tiled_guess *tiled, const char *text, phrase *words)
{
    for (words->count = 0; words->count < MAX_TOKENS && *(text += strspn(text, separators));) {
        char word[MAX_TOKEN_BYTES];
        double number;
        size_t length = strcspn(text, separators);
        snprintf(word, sizeof word, "%.*s", (int)WS_MIN(length, sizeof word), text);
        words->tokens[words->count++] =
            (token){text, length, ws__parse_decimal(word, &number), ws__names_a_map(tiled, word), NULL};
        text += length;
    }
}

/* Marks the first two numbers of a stretch. Returns the place after the second, or 0. */
static size_t mark_coordinates(phrase *words, size_t from, size_t to)
{
    token *x = NULL;
    for (size_t i = from; i < to; i++) {
        if (words->tokens[i].is_number && x) {
            x->field = "{x}";
            words->tokens[i].field = "{y}";
            return i + 1;
        }
        x = words->tokens[i].is_number ? &words->tokens[i] : x;
    }
    return 0;
}

/* Returns how many tokens the template needs, or 0 if the text is no destination. */
static size_t mark_fields(phrase *words)
{
    for (size_t i = 0; i < words->count; i++) {
        if (!words->tokens[i].is_map)
            continue;
        size_t end = mark_coordinates(words, i + 1, words->count);
        words->tokens[i].field = "{map}";
        return end || !mark_coordinates(words, 0, i) ? end : i + 1;
    }
    return 0;
}

static const char *template_of(ws_guess *guess, const char *text, const phrase *words, size_t count)
{
    const char *form = "";
    for (const token *word = words->tokens; word < words->tokens + count; word++) {
        if (!word->field && !word->is_number)
            continue;
        form = ws__guess_text(guess, "%s%.*s%s", form, (int)(word->start - text), text,
                              word->field ? word->field : "{*}");
        text = word->start + word->length;
    }
    return form;
}

static bool mentions_a_map(const ws_tiled_guess *tiled, const ws_tiled_object *object)
{
    for (size_t i = 0; i < object->properties.count; i++)
        if (ws__names_a_map(tiled, object->properties.items[i].value))
            return true;
    return false;
}

void ws__tally_templates(ws_tiled_guess *tiled, const ws_tiled_object *object, ws_tally *templates)
{
    ws_guess *guess = tiled->guess;
    for (size_t i = 0; i < object->properties.count; i++) {
        const ws_tiled_property *property = &object->properties.items[i];
        phrase words;
        split(tiled, property->value, &words);
        size_t count = mark_fields(&words), stem = strlen(property->name);
        if (!count && words.count == 2 && ws__is_usual_warp(object) && !mentions_a_map(tiled, object))
            count = mark_coordinates(&words, 0, 2);
        while (stem > 1 && ws__is_digit(property->name[stem - 1])) /* "action1" and "action2" are one sort */
            stem--;
        if (count)
            ws__tally_add(guess, templates,
                          ws__guess_text(guess, "%.*s%s\n%s", (int)stem, property->name,
                                         property->name[stem] ? "*" : "",
                                         template_of(guess, property->value, &words, count)),
                          1);
    }
}
