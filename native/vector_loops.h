/* The inner loops of the vector kernels. vector_paths.h includes this once for each instruction set,
 * having defined NAMED, TARGET, Lane with its operations, and NAMED(products). */

/* Adds two one-bit planes into `sum`, column by column. */
#define ADD_PLANES(carry, sum, first, second) \
    do {                                      \
        Lane a = (first), b = (second);       \
        carry = MAJORITY(sum, a, b);          \
        sum = PARITY(sum, a, b);              \
    } while (0)

/* ADD_N adds N picked planes to the counter's digits below N, and gives the carry out of them. */
#define ADD_2(carry, at) ADD_PLANES(carry, d1, PICKED(at), PICKED((at) + 1))
#define ADD_4(carry, at)                      \
    do {                                      \
        Lane early2, late2;                   \
        ADD_2(early2, at);                    \
        ADD_2(late2, (at) + 2);               \
        ADD_PLANES(carry, d2, early2, late2); \
    } while (0)
#define ADD_8(carry, at)                      \
    do {                                      \
        Lane early4, late4;                   \
        ADD_4(early4, at);                    \
        ADD_4(late4, (at) + 4);               \
        ADD_PLANES(carry, d4, early4, late4); \
    } while (0)
#define ADD_16(carry, at)                     \
    do {                                      \
        Lane early8, late8;                   \
        ADD_8(early8, at);                    \
        ADD_8(late8, (at) + 8);               \
        ADD_PLANES(carry, d8, early8, late8); \
    } while (0)
#define ADD_32(carry, at)                        \
    do {                                         \
        Lane early16, late16;                    \
        ADD_16(early16, at);                     \
        ADD_16(late16, (at) + 16);               \
        ADD_PLANES(carry, d16, early16, late16); \
    } while (0)
#define ADD_64(carry, at)                        \
    do {                                         \
        Lane early32, late32;                    \
        ADD_32(early32, at);                     \
        ADD_32(late32, (at) + 32);               \
        ADD_PLANES(carry, d32, early32, late32); \
    } while (0)
#define ADD_128(carry, at)                       \
    do {                                         \
        Lane early64, late64;                    \
        ADD_64(early64, at);                     \
        ADD_64(late64, (at) + 64);               \
        ADD_PLANES(carry, d64, early64, late64); \
    } while (0)
#define PICKED(at) LOAD(column + picks[at])
#define PLANE(index) LOAD(column + (index) * BLOCK_WORDS)
#define COMPARE(bit, digit) reached = MAJORITY(reached, digit, PLANE(FULL_PLANE - ((goal >> (bit)) & 1)))

/* Sets a bit for each row of the block with 2 * shared + unset >= goal, where `shared` counts the
 * picked planes in which the row has a bit. Each Lane holds one binary digit of hundreds of such counters. */
TARGET static void NAMED(rows_reaching)(const uint64_t *planes, const uint16_t *picks, int goal, uint64_t *bits) {
    for (size_t word = 0; word < BLOCK_WORDS; word += sizeof(Lane) / sizeof(uint64_t)) {
        const uint64_t *column = planes + word;
        Lane d1 = PLANE(UNSET_PLANES + 1), d2 = PLANE(UNSET_PLANES + 2), d4 = PLANE(UNSET_PLANES + 3);
        Lane d8 = PLANE(UNSET_PLANES + 4), d16 = PLANE(UNSET_PLANES + 5), d32 = PLANE(UNSET_PLANES + 6);
        Lane d64 = PLANE(UNSET_PLANES + 7), d128 = PLANE(UNSET_PLANES + 8), carry;
        ADD_128(carry, 0);
        Lane reached = PLANE(FULL_PLANE);
        COMPARE(0, PLANE(UNSET_PLANES));
        COMPARE(1, d1);
        COMPARE(2, d2);
        COMPARE(3, d4);
        COMPARE(4, d8);
        COMPARE(5, d16);
        COMPARE(6, d32);
        COMPARE(7, d64);
        COMPARE(8, XOR(d128, carry));
        COMPARE(9, AND(d128, carry));
        memcpy(bits + word, &reached, sizeof reached);
    }
}

TARGET static void NAMED(dots)(const int8_t *vectors, const int32_t *rows, int count, const int16_t *query,
                               int32_t *dots) {
    for (int at = 0; at < count; at++)
        dots[at] = NAMED(products)(vectors + (int64_t)rows[at] * DIMENSIONS, query, NULL);
}

TARGET static void NAMED(dots_and_squares)(const int8_t *vectors, int count, const int16_t *query, int32_t *dots,
                                           int32_t *squares) {
    for (int at = 0; at < count; at++) dots[at] = NAMED(products)(vectors + at * DIMENSIONS, query, squares + at);
}

#undef NAMED
#undef TARGET
#undef Lane
#undef LOAD
#undef AND
#undef XOR
#undef PARITY
#undef MAJORITY
