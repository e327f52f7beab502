#include "tools/base/unicode.h"

#include "tools/base/sink.h"

typedef struct code_range {
    uint32_t first, last;
} code_range;

/* C0, DEL and C1; line and paragraph separators; bidirectional overrides and isolates; and the two codes
   that XML forbids. */
static const code_range controls[] = {
    {0x00, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}};

/* Combining marks, joiners and variation selectors. */
static const code_range zero_width[] = {{0x0300, 0x036F}, {0x1160, 0x11FF}, {0x1AB0, 0x1AFF},
                                        {0x1DC0, 0x1DFF}, {0x200B, 0x200F}, {0x20D0, 0x20FF},
                                        {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}};

/* Hangul, kana, ideographs, full-width forms and emoji. */
static const code_range double_width[] = {{0x1100, 0x115F},   {0x2E80, 0x303E},   {0x3041, 0xA4CF},
                                          {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},
                                          {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F},
                                          {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}};

static bool is_among(uint32_t code, const code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count && ranges[i].first <= code; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

character character_at(const char *text)
{
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    character lone_byte = {.code = bytes[0], .size = 1, .valid = bytes[0] < 0x80};
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4)
        return lone_byte;
    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return lone_byte;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < least_code[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return lone_byte;
    return (character){.code = code, .size = size, .valid = true};
}

bool character_is_printable(character read)
{
    return read.valid && !is_among(read.code, controls, COUNT_OF(controls));
}

size_t character_columns(character read)
{
    if (is_among(read.code, zero_width, COUNT_OF(zero_width)))
        return 0;
    return is_among(read.code, double_width, COUNT_OF(double_width)) ? 2 : 1;
}
