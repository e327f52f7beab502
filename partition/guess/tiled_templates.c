/* From text such as "goto cave,3,4" to the template that would read it. */
#include "partition/guess/tiled.h"
#include "partition/import/tiled/usual.h"
#include "partition/text/decimal.h"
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
        form = WS_GUESS_TEXT(guess, "%s%.*s%s", form, (int)(word->start - text), text,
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

static bool same_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " \t\n");
        b += strspn(b, " \t\n");
        if (!*a || ws__lower(*a) != ws__lower(*b))
            return !*a && !*b;
    }
}

/* "action", "action1" and "action2" are one sort. */
static const char *stem_of(ws_guess *guess, const char *name)
{
    size_t length = strlen(name);
    while (length > 1 && ws__is_digit(name[length - 1]))
        length--;
    return WS_GUESS_TEXT(guess, "%.*s", (int)length, name);
}

/* A template skips spaces, so one rule serves all of a sort that differ only in those. */
static void tally_template(ws_guess *guess, const ws_tiled_property *property, const char *form,
                           ws_tally *templates)
{
    const char *stem = stem_of(guess, property->name), *star = strcmp(stem, property->name) ? "*" : "";
    const char *plain = WS_GUESS_TEXT(guess, "%s\n%s", stem, form),
               *starred = WS_GUESS_TEXT(guess, "%s*\n%s", stem, form);
    for (size_t i = 0; i < templates->count; i++) {
        ws_tally_entry *known = &templates->items[i];
        const char *joint = strchr(known->name, '\n');
        bool has_star = same_but_for_spaces(known->name, starred);
        if (!joint || !(has_star || same_but_for_spaces(known->name, plain)))
            continue;
        ws_destination to;
        const char *kept = ws__destination_in_text(joint + 1, property->value, &to) ? joint + 1 : form;
        if (kept == form || (*star && !has_star))
            known->name = WS_GUESS_TEXT(guess, "%s%s\n%s", stem, has_star ? "*" : star, kept);
        known->count++;
        return;
    }
    ws__tally_add(guess, templates, *star ? starred : plain, 1);
}

void ws__tally_templates(ws_tiled_guess *tiled, const ws_tiled_object *object, ws_tally *templates)
{
    ws_guess *guess = tiled->guess;
    for (size_t i = 0; i < object->properties.count; i++) {
        const ws_tiled_property *property = &object->properties.items[i];
        phrase words;
        split(tiled, property->value, &words);
        size_t count = mark_fields(&words);
        if (!count && words.count == 2 && ws__is_usual_warp(object) && !mentions_a_map(tiled, object))
            count = mark_coordinates(&words, 0, 2);
        if (count)
            tally_template(guess, property, template_of(guess, property->value, &words, count), templates);
    }
}
