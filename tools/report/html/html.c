#include "tools/report/html/html.h"

#include "tools/base/text.h"
#include "tools/base/unicode.h"
#include "tools/base/xml.h"
#include "tools/picture/picture.h"

#include <string.h>

void html_text(sink *out, const char *text, size_t most_bytes)
{
    uint64_t end = sink_position(out) + most_bytes;
    for (character next; *text && sink_position(out) < end; text += next.size) {
        char alone[8] = "";
        next = character_at(text);
        memcpy(alone, text, next.size);
        xml_text(out, alone);
    }
    if (*text)
        sink_put(out, "...");
}

void html_element(sink *out, const char *opening, const char *text, size_t most_bytes)
{
    sink_format(out, "<%s>", opening);
    html_text(out, text, most_bytes);
    sink_format(out, "</%.*s>", (int)strcspn(opening, " "), opening);
}

void html_begin_section(sink *out, const char *id, const char *title, uint64_t count)
{
    sink_format(out, "<section id=\"%s\">\n<h2>%s", id, title);
    if (count > 0)
        sink_format(out, " <span class=\"count\">%s</span>", grouped(count).text);
    sink_put(out, "</h2>\n");
}

void html_kind(sink *out, ws_kind kind)
{
    sink_format(out, "<span class=\"kind\"><i style=\"background:#%06x\"></i>%s</span>",
                picture_colour_of_kind(kind), ws_kind_name(kind));
}

void html_source(sink *out, const char *file, uint64_t line)
{
    if (!file)
        return;
    sink_put(out, "<code class=\"source\">");
    html_text(out, file, HTML_NAME_BYTES);
    if (line > 0) {
        sink_put(out, ":");
        sink_count(out, line);
    }
    sink_put(out, "</code>");
}
