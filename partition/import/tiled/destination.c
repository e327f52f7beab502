#include "partition/import/tiled/destination.h"

#include "partition/import/tiled/match.h"
#include "partition/text/decimal.h"
#include "partition/text/words.h"

#include <string.h>

static const char spaces[] = " \t\n";

static void set_map(ws_destination *destination, const char *text, size_t length)
{
    for (size_t i = length; i--;) {
        if (text[i] == '/' || text[i] == '\\') {
            text += i + 1;
            length -= i + 1;
            break;
        }
    }
    while (length && ws__is_space(text[length - 1]))
        length--;
    snprintf(destination->map, sizeof destination->map, "%.*s", (int)WS_MIN(length, sizeof destination->map),
             text);
    const char *cut_character = ws__utf8_flaw(destination->map);
    if (cut_character)
        destination->map[cut_character - destination->map] = '\0';
    char *dot = strrchr(destination->map, '.');
    if (dot && (ws__same_word(dot, ".tmx") || ws__same_word(dot, ".tmj") || ws__same_word(dot, ".json")))
        *dot = '\0';
}

static bool take_number(const char **text, double *value)
{
    char number[32];
    size_t length = **text == '-' || **text == '+';
    length += strspn(*text + length, "0123456789");
    if ((*text)[length] == '.' && ws__is_digit((*text)[length + 1]))
        length += 1 + strspn(*text + length + 1, "0123456789");
    snprintf(number, sizeof number, "%.*s", (int)WS_MIN(length, sizeof number), *text);
    *text += length;
    return ws__parse_decimal(number, value);
}

static bool take_field(const char **form, const char *field)
{
    bool found = !strncmp(*form, field, strlen(field));
    *form += found ? strlen(field) : 0;
    return found;
}

/* Text runs up to the character that follows it in the form. */
static size_t length_of_text(const char *rest_of_form, const char *text)
{
    char end[2] = {*rest_of_form, '\0'};
    return strcspn(text, ws__is_space(*end) || !*end ? spaces : end);
}

static bool take_part(const char **form, const char **text, ws_destination *destination)
{
    if (take_field(form, "{x}"))
        return take_number(text, &destination->at.x);
    if (take_field(form, "{y}"))
        return take_number(text, &destination->at.y);
    bool is_map = take_field(form, "{map}");
    if (!is_map && !take_field(form, "{*}"))
        return ws__lower(*(*form)++) == ws__lower(*(*text)++);
    size_t length = length_of_text(*form, *text);
    if (is_map)
        set_map(destination, *text, length);
    *text += length;
    return length || !is_map;
}

bool ws__destination_in_text(const char *form, const char *text, ws_destination *destination)
{
    *destination = (ws_destination){0};
    while (*(form += strspn(form, spaces))) {
        text += strspn(text, spaces);
        if (!take_part(&form, &text, destination))
            return false;
    }
    return true;
}

bool ws__text_starts_like(const char *form, const char *text)
{
    const char *start = form + strspn(form, spaces), *field = start + strcspn(start, "{");
    for (form = start; form < field; form += strspn(form, spaces)) {
        text += strspn(text, spaces);
        if (ws__lower(*form++) != ws__lower(*text++))
            return false;
    }
    /* "gotoxy" is another word than "goto". */
    return field > start && (!ws__is_space(field[-1]) || !*text || ws__is_space(*text));
}

static bool is_number(const char *text, double *value)
{
    if (!text)
        return false;
    text += strspn(text, spaces);
    return take_number(&text, value) && !text[strspn(text, spaces)];
}

bool ws__destination_in_properties(const ws_warp_rule *rule, const ws_tiled_properties *properties,
                                   ws_destination *destination)
{
    const char *map = ws__property_value(properties, rule->map);
    *destination = (ws_destination){0};
    if (map)
        set_map(destination, map + strspn(map, spaces), strlen(map + strspn(map, spaces)));
    return is_number(ws__property_value(properties, rule->x), &destination->at.x) &&
           is_number(ws__property_value(properties, rule->y), &destination->at.y);
}
