/* Text and attributes in XML 1.0. */
#ifndef BASE_XML_H
#define BASE_XML_H

#include "tools/base/sink.h"

/* For content and for attributes alike. What XML cannot hold, or a terminal would obey, is spelt \xNN. */
void xml_text(sink *out, const char *text);

/* Each writes a space and name="value". */
void xml_attribute(sink *out, const char *name, const char *value);
void xml_count(sink *out, const char *name, uint64_t value);

#endif
