/* The pieces of the HTML report. Its markup is well-formed XML too, so that scripts can read it. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "tools/report/report.h"

enum {
    HTML_NAME_BYTES = 200,
    HTML_MESSAGE_BYTES = 700
};

/* Escaped for content and attributes alike, and cut with dots once about `most_bytes` are written. */
void html_text(sink *out, const char *text, size_t most_bytes);

/* `opening` is a tag's name with any attributes, such as `td class="n"`; `text` is escaped. */
void html_element(sink *out, const char *opening, const char *text, size_t most_bytes);

/* Opens a section, and writes its heading, with `count` unless that is 0. */
void html_begin_section(sink *out, const char *id, const char *title, uint64_t count);

/* A dot in the kind's colour, and its name. */
void html_kind(sink *out, ws_kind kind);

/* "maps/town.tmx:83"; nothing for a NULL file. */
void html_source(sink *out, const char *file, uint64_t line);

/* The content of the style element. */
void html_style(sink *out);

/* Each writes a section, or nothing if it has nothing to show. */
ws_status html_trend(const report *run);
ws_status html_gallery(const report *run);

#endif
