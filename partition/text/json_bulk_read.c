/* Reads the values that ws__bulk_load left in the file. */
#include "partition/text/json_bulk.h"

#include "partition/base/list.h"
#include "partition/text/json_nesting.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_WORD = 40, /* bytes of a number */
    MAX_ITEM_BYTES = 1 << 20
};

ws_status ws__bulk_open(ws_bulk_reader *reader, const ws_bulk_file *file, const cJSON *value)
{
    if (!(cJSON_IsArray(value) || cJSON_IsString(value)))
        return WS_JSON_EXPECTED(&file->json, value, "a list, [...]");
    size_t number = (size_t)value->valuedouble;
    if (number < 1 || number > file->place_count)
        return WS_JSON_FAIL(&file->json, value, "the key is spelled with an escape; use plain letters");
    *reader = (ws_bulk_reader){
        .input = reader->input, .file = file, .value = value, .item_text = reader->item_text};
    if (!reader->input.file)
        WS_TRY(ws__input_open_text(&reader->input, file->json.file, file->json.error));
    return ws__input_seek(&reader->input, file->places[number - 1], file->json.error);
}

ws_status ws__bulk_close(ws_bulk_reader *reader, ws_status status)
{
    status = ws__input_close(&reader->input, status, reader->file ? reader->file->json.error : NULL);
    free(reader->item_text);
    *reader = (ws_bulk_reader){0};
    return status;
}

static ws_status refuse(const ws_bulk_reader *reader, const char *wanted, const char *found)
{
    return WS_FAIL(reader->file->json.error, WS_BAD_INPUT,
                   "%s:%" PRIu64 ": %s[%" PRIu64 "]: expected %s, but found %s", reader->file->json.file,
                   reader->input.line, reader->value->string, reader->count, wanted,
                   *found ? WS_QUOTE(found) : "nothing");
}

static inline int skip_spaces(ws_input *input)
{
    while (ws__is_space(ws__input_peek(input)))
        ws__input_next(input);
    return ws__input_peek(input);
}

/* Up to the next space, comma or closing bracket. */
static void read_word(ws_input *input, char word[MAX_WORD + 1])
{
    size_t length = 0;
    for (int c; length < MAX_WORD && (c = ws__input_peek(input)) > ' ' && c != ',' && c != ']';)
        word[length++] = (char)ws__input_next(input);
    word[length] = '\0';
}

/* Moves to the start of the next item, or finds that the list has ended. */
static ws_status advance(ws_bulk_reader *reader)
{
    if (!cJSON_IsArray(reader->value))
        return WS_JSON_FAIL(&reader->file->json, reader->value, "expected a list, [...], but found text");
    int c = skip_spaces(&reader->input);
    reader->ended = c == ']';
    if (reader->ended || !reader->count)
        return WS_OK;
    if (c != ',') {
        char word[MAX_WORD + 1];
        read_word(&reader->input, word);
        return refuse(reader, "a comma", word);
    }
    ws__input_next(&reader->input);
    skip_spaces(&reader->input);
    return WS_OK;
}

static ws_status read_number(ws_bulk_reader *reader, uint32_t *number)
{
    char word[MAX_WORD + 1];
    int64_t value = 0;
    read_word(&reader->input, word);
    if (!ws__parse_integer(word, &value) || value < 0 || value > UINT32_MAX)
        return refuse(reader, "a whole number from 0 to 4294967295", word);
    *number = (uint32_t)value;
    reader->count++;
    return WS_OK;
}

/* Takes each ", 123" that lies whole in the buffer, and leaves anything unusual to read_number. */
static size_t read_plain_numbers(ws_input *input, uint32_t *numbers, size_t room)
{
    size_t count = 0;
    const char *next = input->next;
    for (; count < room && *next == ','; count++) {
        const char *at = next + 1;
        uint64_t lines = 0, value = 0;
        for (; ws__is_space(*at); at++)
            lines += *at == '\n';
        const char *digits = at;
        for (; ws__is_digit(*at); at++)
            value = value * 10 + (uint64_t)(*at - '0');
        if (*at != ',' || at == digits || at - digits > 10 || value > UINT32_MAX)
            break;
        numbers[count] = (uint32_t)value;
        input->line += lines;
        next = at;
    }
    input->next = next;
    return count;
}

ws_status ws__bulk_numbers(ws_bulk_reader *reader, uint32_t *numbers, size_t room, size_t *count)
{
    for (*count = 0; *count < room;) {
        WS_TRY(advance(reader));
        if (reader->ended)
            break;
        WS_TRY(read_number(reader, &numbers[*count]));
        size_t more = read_plain_numbers(&reader->input, numbers + *count + 1, room - *count - 1);
        reader->count += more;
        *count += 1 + more;
    }
    return WS_OK;
}

/* After the backslash. */
static ws_status read_escape(ws_bulk_reader *reader, char *byte)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char escape[7] = {'\\', (char)ws__input_next(&reader->input)};
    const char *letter = memchr(letters, escape[1], sizeof letters - 1);
    if (letter) {
        *byte = meanings[letter - letters];
        return WS_OK;
    }
    if (escape[1] == 'u')
        ws__input_read(&reader->input, escape + 2, 4);
    unsigned long code = strtoul(escape + 2, NULL, 16);
    if (strspn(escape + 2, "0123456789abcdefABCDEF") < 4 || code > 127)
        return refuse(reader, "an ASCII character", escape);
    *byte = (char)code;
    return WS_OK;
}

ws_status ws__bulk_text(ws_bulk_reader *reader, char *bytes, size_t room, size_t *count)
{
    ws_input *input = &reader->input;
    if (!cJSON_IsString(reader->value))
        return WS_JSON_FAIL(&reader->file->json, reader->value, "expected text in quotes, but found a list");
    for (*count = 0; *count < room;) {
        int c = ws__input_peek(input);
        reader->ended = c == '"' || c == EOF;
        if (reader->ended)
            break;
        bytes[*count] = (char)ws__input_next(input);
        if (c == '\\')
            WS_TRY(read_escape(reader, &bytes[*count]));
        size_t taken = 1;
        while (*count + taken<room && * input->next> '"' && *input->next != '\\')
            bytes[*count + taken++] = *input->next++;
        *count += taken;
        reader->count += taken;
    }
    return WS_OK;
}

/* Copies up to the comma or bracket that follows the item. Returns the length. */
static size_t copy_item(ws_input *input, char *text)
{
    ws_json_nesting at = {.depth = 1};
    size_t length = 0;
    for (int c; length < MAX_ITEM_BYTES && (c = ws__input_peek(input)) != EOF;) {
        if ((c == ',' && at.depth == 1 && !at.in_string) || ws__json_follow(&at, (char)c))
            break;
        text[length++] = (char)ws__input_next(input);
    }
    text[length] = '\0';
    return length;
}

ws_status ws__bulk_item(ws_bulk_reader *reader, ws_json *item)
{
    const ws_json *json = &reader->file->json;
    cJSON_Delete(item->root);
    *item = (ws_json){json->file, NULL, json->observer, json->error, item->warnings};
    WS_TRY(advance(reader));
    if (reader->ended)
        return WS_OK;
    if (!reader->item_text && !(reader->item_text = malloc(MAX_ITEM_BYTES + 1)))
        return WS_OUT_OF_MEMORY(json->error);
    ws_json_text text = {.text = reader->item_text, .first_line = reader->input.line};
    text.length = copy_item(&reader->input, reader->item_text);
    if (!text.length || text.length == MAX_ITEM_BYTES)
        return refuse(reader, "an item of less than 1 MiB", text.text);
    reader->count++;
    return ws__json_load_text(item, &text);
}
