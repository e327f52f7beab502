/* Names as plain text in Markdown. */
#ifndef BASE_MARKDOWN_H
#define BASE_MARKDOWN_H

#include "tools/base/sink.h"

/* For a table's cell, or anywhere but the start of a line. Nothing in it becomes markup, a link, a mention or
   a reference. Once `most_bytes` have been written, dots take the place of the rest. */
void markdown_text(sink *out, const char *text, size_t most_bytes);

#endif
