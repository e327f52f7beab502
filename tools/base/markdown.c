#include "tools/base/markdown.h"

#include "tools/base/unicode.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* GitHub and GitLab look for @names, #numbers, :emoji: and addresses after they have read the escapes. */
static bool may_start_reference(const char *start, const char *at)
{
    if (at - start >= 2 && strncasecmp(at - 2, "www.", 4) == 0)
        return true;
    return strchr("@#:!~%&$", *at) && (isalnum((unsigned char)at[1]) || (at[1] && strchr("/+-_\"", at[1])));
}

static void put_character(sink *out, const char *at, character read)
{
    if (!character_is_printable(read)) {
        sink_spell_bytes(out, at, read.size);
    } else if (*at == '<' || *at == '>' || *at == '&') {
        sink_put(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
    } else {
        if (strchr("\\`*_[]{}|~$", *at))
            sink_put(out, "\\");
        sink_write(out, at, read.size);
    }
}

void markdown_text(sink *out, const char *text, size_t most_bytes)
{
    uint64_t end = sink_position(out) + most_bytes;
    const char *at = text;
    for (character next; *at && sink_position(out) < end; at += next.size) {
        next = character_at(at);
        put_character(out, at, next);
        if (may_start_reference(text, at))
            sink_put(out, "&#8288;"); /* a word joiner, which shows as nothing */
    }
    if (*at)
        sink_put(out, "...");
}
