/* One bit for each tile of a cell's row. Rows are 256 bits wide at every cell side; bits past the side are 0.
 */
#ifndef WS_BITS_H
#define WS_BITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    WS_ROW_WORDS = 4,
    WS_ROW_BITS = 256
};

/* The compiler turns the operators &, |, ^, ~ and the shifts of each word into what the target has. */
typedef uint64_t ws_row __attribute__((vector_size(32), aligned(8), may_alias));

static inline bool ws__row_bit(const ws_row *row, uint32_t x)
{
    return ((*row)[x / 64] >> (x % 64)) & 1;
}

static inline void ws__row_set(ws_row *row, uint32_t x)
{
    (*row)[x / 64] |= UINT64_C(1) << (x % 64);
}

static inline bool ws__row_any(ws_row row)
{
    return (row[0] | row[1] | row[2] | row[3]) != 0;
}

static inline uint32_t ws__row_count(ws_row row)
{
    return (uint32_t)(__builtin_popcountll(row[0]) + __builtin_popcountll(row[1]) +
                      __builtin_popcountll(row[2]) + __builtin_popcountll(row[3]));
}

/* Bit x moves to x + 1. */
static inline ws_row ws__row_east(ws_row row)
{
    return (row << 1) | ((ws_row){0, row[0], row[1], row[2]} >> 63);
}

/* Bit x moves to x - 1. */
static inline ws_row ws__row_west(ws_row row)
{
    return (row >> 1) | ((ws_row){row[1], row[2], row[3], 0} << 63);
}

/* Bits 0 to count - 1. */
static inline ws_row ws__row_below(uint32_t count)
{
    ws_row row = {0};
    for (uint32_t word = 0; word < WS_ROW_WORDS && word * 64 < count; word++)
        row[word] = count - word * 64 >= 64 ? UINT64_MAX : (UINT64_C(1) << (count % 64)) - 1;
    return row;
}

/* The first set bit at or after x, or WS_ROW_BITS. */
static inline uint32_t ws__row_next(const ws_row *row, uint32_t x)
{
    for (; x < WS_ROW_BITS; x = (x | 63) + 1) {
        uint64_t rest = (*row)[x / 64] >> (x % 64);
        if (rest)
            return x + (uint32_t)__builtin_ctzll(rest);
    }
    return WS_ROW_BITS;
}

/* The last set bit of a row that has one. */
static inline uint32_t ws__row_last(ws_row row)
{
    uint32_t word = WS_ROW_WORDS - 1;
    while (word > 0 && !row[word])
        word--;
    return word * 64 + 63 - (uint32_t)__builtin_clzll(row[word]);
}

/* The first byte lowest. */
static inline uint64_t ws__eight_bytes(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

/* Bit 0 of each of eight bytes, gathered into one byte. */
static inline uint64_t ws__gather_low_bits(uint64_t bytes)
{
    return (bytes & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080) >> 56;
}

/* How many bits `value` needs: 0 for 0. */
static inline uint32_t ws__bit_width(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

#endif
