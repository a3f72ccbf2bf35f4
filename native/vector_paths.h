/* The same integer loops for each instruction set, and which of them this CPU can run. */
#ifndef GRAPHNOSIS_VECTOR_PATHS_H
#define GRAPHNOSIS_VECTOR_PATHS_H

#include <stdint.h>
#include <string.h>

#define DIMENSIONS 256
#define SIGN_WORDS (DIMENSIONS / 64)

/* A block holds its rows sideways: plane d has one bit a row, the sign in dimension d. */
#define BLOCK_ROWS 512
#define BLOCK_WORDS (BLOCK_ROWS / 64)
#define EMPTY_PLANE DIMENSIONS
#define FULL_PLANE (DIMENSIONS + 1)
#define UNSET_PLANES (DIMENSIONS + 2) /* the binary digits of each row's count of unset signs */
#define UNSET_DIGITS 9
#define PLANE_COUNT (UNSET_PLANES + UNSET_DIGITS)
#define PICKS (DIMENSIONS / 2)

enum { PATH_PORTABLE, PATH_AVX2, PATH_AVX512 };

typedef struct {
    void (*rows_reaching)(const uint64_t *, const uint16_t *, int, uint64_t *);
    void (*dots)(const int8_t *, const int32_t *, int, const int16_t *, int32_t *);
    void (*dots_and_squares)(const int8_t *, int, const int16_t *, int32_t *, int32_t *);
} Path;

/* Portable: GCC and Clang turn this into NEON or SSE2. */
#ifdef __GNUC__
typedef uint64_t PortableLane __attribute__((vector_size(16), may_alias));
#else
typedef uint64_t PortableLane;
#endif

static inline int32_t portable_products(const int8_t *vector, const int16_t *query, int32_t *square) {
    int32_t dot = 0, own = 0;
    for (int at = 0; at < DIMENSIONS; at++) {
        int16_t value = vector[at];
        dot += value * query[at];
        own += value * value;
    }
    if (square) *square = own;
    return dot;
}

#define NAMED(name) portable_##name
#define TARGET
#define Lane PortableLane
#define LOAD(address) (*(const PortableLane *)(address))
#define AND(a, b) ((a) & (b))
#define XOR(a, b) ((a) ^ (b))
#define PARITY(a, b, c) ((a) ^ ((b) ^ (c)))
#define MAJORITY(a, b, c) (((a) & ((b) ^ (c))) | ((b) & (c)))
#include "vector_loops.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <immintrin.h>
#ifdef __GNUC__
#define USES(features) __attribute__((target(features)))
#else
#include <intrin.h>
#define USES(features)
#endif

#define TARGET USES("avx2")
TARGET static inline int32_t avx2_total(__m256i sums) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}

TARGET static inline int32_t avx2_products(const int8_t *vector, const int16_t *query, int32_t *square) {
    __m256i dot = _mm256_setzero_si256(), own = dot;
    for (int at = 0; at < DIMENSIONS; at += 16) {
        __m256i values = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(vector + at)));
        dot = _mm256_add_epi32(dot, _mm256_madd_epi16(values, _mm256_loadu_si256((const __m256i *)(query + at))));
        own = _mm256_add_epi32(own, _mm256_madd_epi16(values, values));
    }
    if (square) *square = avx2_total(own);
    return avx2_total(dot);
}

#define NAMED(name) avx2_##name
#define Lane __m256i
#define LOAD(address) _mm256_load_si256((const __m256i *)(address))
#define AND _mm256_and_si256
#define XOR _mm256_xor_si256
#define PARITY(a, b, c) XOR(a, XOR(b, c))
#define MAJORITY(a, b, c) _mm256_or_si256(AND(a, XOR(b, c)), AND(b, c))
#include "vector_loops.h"

#define TARGET USES("avx512f,avx512bw")
TARGET static inline int32_t avx512_total(__m512i sums) {
    return avx2_total(_mm256_add_epi32(_mm512_castsi512_si256(sums), _mm512_extracti64x4_epi64(sums, 1)));
}

TARGET static inline int32_t avx512_products(const int8_t *vector, const int16_t *query, int32_t *square) {
    __m512i dot = _mm512_setzero_si512(), own = dot;
    for (int at = 0; at < DIMENSIONS; at += 32) {
        __m512i values = _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)(vector + at)));
        dot = _mm512_add_epi32(dot, _mm512_madd_epi16(values, _mm512_loadu_si512(query + at)));
        own = _mm512_add_epi32(own, _mm512_madd_epi16(values, values));
    }
    if (square) *square = avx512_total(own);
    return avx512_total(dot);
}

#define NAMED(name) avx512_##name
#define Lane __m512i
#define LOAD(address) _mm512_load_si512(address)
#define AND _mm512_and_si512
#define XOR _mm512_xor_si512
#define PARITY(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0x96)
#define MAJORITY(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0xE8)
#include "vector_loops.h"

static int best_path(void) {
#ifdef __GNUC__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw")) return PATH_AVX512;
    return __builtin_cpu_supports("avx2") ? PATH_AVX2 : PATH_PORTABLE;
#else
    int basic[4], extended[4];
    __cpuid(basic, 0);
    if (basic[0] < 7) return PATH_PORTABLE;
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    /* The operating system must also save the wide registers. */
    uint64_t saved = (basic[2] >> 27) & 1 ? _xgetbv(0) : 0;
    if ((saved & 0xE6) == 0xE6 && (extended[1] >> 16) & 1 && (extended[1] >> 30) & 1) return PATH_AVX512;
    return (saved & 6) == 6 && (extended[1] >> 5) & 1 ? PATH_AVX2 : PATH_PORTABLE;
#endif
}

static const Path PATHS[] = {
    {portable_rows_reaching, portable_dots, portable_dots_and_squares},
    {avx2_rows_reaching, avx2_dots, avx2_dots_and_squares},
    {avx512_rows_reaching, avx512_dots, avx512_dots_and_squares},
};
#else
static int best_path(void) { return PATH_PORTABLE; }
static const Path PATHS[] = {{portable_rows_reaching, portable_dots, portable_dots_and_squares}};
#endif

#endif
