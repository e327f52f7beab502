#include "tools/base/xml.h"

#include "tools/base/unicode.h"

static const char *entity_of(char byte)
{
    static const char *const entities[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"};
    return (unsigned char)byte < COUNT_OF(entities) ? entities[(unsigned char)byte] : NULL;
}

void xml_text(sink *out, const char *text)
{
    for (character next; *text; text += next.size) {
        next = character_at(text);
        if (entity_of(*text))
            sink_put(out, entity_of(*text));
        else if (character_is_printable(next))
            sink_write(out, text, next.size);
        else
            sink_spell_bytes(out, text, next.size);
    }
}

void xml_attribute(sink *out, const char *name, const char *value)
{
    sink_format(out, " %s=\"", name);
    xml_text(out, value);
    sink_put(out, "\"");
}

void xml_count(sink *out, const char *name, uint64_t value)
{
    sink_format(out, " %s=\"", name);
    sink_count(out, value);
    sink_put(out, "\"");
}
