/* Bit counting that needs no particular instruction set. */
#ifndef GRAPHNOSIS_BITS_H
#define GRAPHNOSIS_BITS_H

#include <stdint.h>

#define SCORE_SCALE 10000

static inline int count_bits(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555ULL;
    word = (word & 0x3333333333333333ULL) + ((word >> 2) & 0x3333333333333333ULL);
    return (int)((((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56);
}

/* The word must not be zero. */
static inline int lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return __builtin_ctzll(word);
#else
    return count_bits(~word & (word - 1));
#endif
}

/* The top `bits` bits (1 to 63) of a multiplicative hash. */
static inline uint64_t spread(uint64_t key, int bits) { return (key * 0x9E3779B97F4A7C15ULL) >> (64 - bits); }

#endif
