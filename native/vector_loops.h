/* The inner loops of the vector kernels. vector_paths.h includes this once for each instruction set,
 * having defined NAMED, TARGET, Lane with its operations, and NAMED(products). */

/* Adds two one-bit planes into `sum`, column by column. */
#define ADD_PLANES(carry, sum, first, second) \
    do {                                      \
        Lane a = (first), b = (second);       \
        carry = MAJORITY(sum, a, b);          \
        sum = PARITY(sum, a, b);              \
    } while (0)
#define ADD_FOUR(carry, at)                                             \
    do {                                                                \
        Lane low, high;                                                 \
        ADD_PLANES(low, ones, PICKED(at), PICKED((at) + 1));            \
        ADD_PLANES(high, ones, PICKED((at) + 2), PICKED((at) + 3));     \
        ADD_PLANES(carry, twos, low, high);                             \
    } while (0)
#define ADD_EIGHT(carry, at)                     \
    do {                                         \
        Lane early, late;                        \
        ADD_FOUR(early, at);                     \
        ADD_FOUR(late, (at) + 4);                \
        ADD_PLANES(carry, fours, early, late);   \
    } while (0)
#define RIPPLE(sum)                    \
    do {                               \
        Lane next = AND(sum, carry);   \
        sum = XOR(sum, carry);         \
        carry = next;                  \
    } while (0)
#define PICKED(at) LOAD(column + picks[at])
#define PLANE(index) LOAD(column + (index) * BLOCK_WORDS)
#define COMPARE(bit, digit) reached = MAJORITY(reached, digit, PLANE(FULL_PLANE - ((goal >> (bit)) & 1)))

/* Sets a bit of `near` for each row of the block with 2 * shared + unset >= goal, where `shared` counts the
 * picked planes in which the row has a bit. Each Lane holds one binary digit of hundreds of such counters. */
TARGET static void NAMED(near_rows)(const uint64_t *planes, const uint16_t *picks, int pick_count, int goal,
                                    uint64_t *near_bits) {
    for (size_t word = 0; word < BLOCK_WORDS; word += sizeof(Lane) / sizeof(uint64_t)) {
        const uint64_t *column = planes + word;
        Lane ones = PLANE(UNSET_PLANES + 1), twos = PLANE(UNSET_PLANES + 2), fours = PLANE(UNSET_PLANES + 3);
        Lane eights = PLANE(UNSET_PLANES + 4), d16 = PLANE(UNSET_PLANES + 5), d32 = PLANE(UNSET_PLANES + 6);
        Lane d64 = PLANE(UNSET_PLANES + 7), d128 = PLANE(UNSET_PLANES + 8), d256 = PLANE(EMPTY_PLANE);
        for (int at = 0; at < pick_count; at += PICK_STEP) {
            Lane first_eight, second_eight, carry;
            ADD_EIGHT(first_eight, at);
            ADD_EIGHT(second_eight, at + 8);
            ADD_PLANES(carry, eights, first_eight, second_eight);
            RIPPLE(d16);
            RIPPLE(d32);
            RIPPLE(d64);
            RIPPLE(d128);
            d256 = XOR(d256, carry);
        }
        Lane reached = PLANE(FULL_PLANE);
        COMPARE(0, PLANE(UNSET_PLANES));
        COMPARE(1, ones);
        COMPARE(2, twos);
        COMPARE(3, fours);
        COMPARE(4, eights);
        COMPARE(5, d16);
        COMPARE(6, d32);
        COMPARE(7, d64);
        COMPARE(8, d128);
        COMPARE(9, d256);
        memcpy(near_bits + word, &reached, sizeof reached);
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
