#include "partition/import/tiled/xml.h"

#include "partition/text/words.h"

#include <expat.h>
#include <inttypes.h>
#include <string.h>

uint64_t ws__xml_line(const ws_xml *xml)
{
    return xml->first_line - 1 + XML_GetCurrentLineNumber(xml->parser);
}

/* After a stop expat may call a handler or two more, so each of them looks at the status first. */
static void settle(ws_xml *xml, ws_status status)
{
    xml->status = status;
    if (status == WS_OK && !xml->done)
        return;
    xml->failed_line = ws__xml_line(xml);
    XML_StopParser(xml->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    ws_xml *xml = context;
    if (xml->status != WS_OK)
        return;
    if (++xml->depth > WS_MAX_XML_DEPTH)
        settle(xml, WS_FAIL(xml->error, WS_BAD_INPUT, "elements are nested more than 64 deep"));
    else
        settle(xml, xml->handlers.start(xml->handlers.context, name, attributes));
}

static void on_text(void *context, const char *text, int size)
{
    ws_xml *xml = context;
    if (xml->status == WS_OK)
        settle(xml, xml->handlers.text(xml->handlers.context, text, (size_t)size));
}

static void on_end(void *context, const char *name)
{
    (void)name;
    ws_xml *xml = context;
    if (xml->status != WS_OK)
        return;
    settle(xml, xml->handlers.end(xml->handlers.context));
    xml->depth--;
}

static void on_entity(void *context, const char *name, int is_parameter, const char *value, int value_size,
                      const char *base, const char *system_id, const char *public_id, const char *notation)
{
    (void)is_parameter, (void)value, (void)value_size, (void)base, (void)system_id, (void)public_id,
        (void)notation;
    ws_xml *xml = context;
    settle(xml,
           WS_FAIL(xml->error, WS_BAD_INPUT,
                   "the file declares the XML entity %s, which Tiled never does; entity declarations are "
                   "refused, so remove it",
                   WS_QUOTE(name)));
}

/* The input has made UTF-8 of UTF-16, whatever the declaration says. Only Latin-1 is left to expat. */
static const char *encoding_of(const ws_input *input)
{
    char declaration[128];
    snprintf(declaration, sizeof declaration, "%.*s", (int)strcspn(input->next, ">"), input->next);
    bool latin =
        !strncmp(declaration, "<?xml", 5) && (strstr(declaration, "8859-1") || strstr(declaration, "1252"));
    return latin && input->encoding == WS_UTF8 ? "ISO-8859-1" : "UTF-8";
}

static ws_status malformed(const ws_xml *xml, const ws_input *input, bool at_end)
{
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return WS_OUT_OF_MEMORY(xml->error);
    if (at_end)
        return WS_FAIL(xml->error, WS_BAD_INPUT, "the XML ends too early; %s is cut short", input->path);
    char found[48] = "";
    int offset = 0, size = 0;
    const char *buffer = XML_GetInputContext(xml->parser, &offset, &size);
    if (buffer)
        snprintf(found, sizeof found, "%.*s", size - offset, buffer + offset);
    found[strcspn(found, "\n")] = '\0';
    return WS_FAIL(xml->error, WS_BAD_INPUT, "this is not valid XML: %s, at %s", XML_ErrorString(code),
                   WS_QUOTE(found));
}

static ws_status feed(ws_xml *xml, ws_input *input)
{
    for (bool more = true; more;) {
        more = ws__input_peek(input) != EOF;
        if (XML_Parse(xml->parser, input->next, (int)(input->end - input->next), !more) != XML_STATUS_OK)
            return xml->status != WS_OK || xml->done ? xml->status : malformed(xml, input, !more);
        input->next = input->end;
    }
    return WS_OK;
}

ws_status ws__xml_parse(ws_xml *xml, ws_input *input)
{
    while (ws__is_space(ws__input_peek(input)))
        ws__input_next(input);
    xml->first_line = input->line;
    xml->parser = XML_ParserCreate(encoding_of(input));
    if (!xml->parser)
        return WS_OUT_OF_MEMORY(xml->error);
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetEntityDeclHandler(xml->parser, on_entity);
    ws_status status = feed(xml, input);
    if (status == WS_BAD_INPUT)
        ws__error_prefix(xml->error, "%s:%" PRIu64, input->path,
                         xml->failed_line ? xml->failed_line : ws__xml_line(xml));
    XML_ParserFree(xml->parser);
    return status;
}
