# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Tokenizes and pools texts in integers. graphnosis.kernels.embedding checks every argument first."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, llabs, malloc
from libc.string cimport memset

cdef extern from "byte_pairs.h" nogil:
    ctypedef struct Vocabulary:
        const int32_t *character_tokens
        const int32_t *byte_tokens
        uint32_t character_count
    ctypedef struct Symbol:
        pass
    ctypedef struct Word:
        Symbol *symbols
        uint64_t *heap
        int64_t heap_size
    void add_merge(Vocabulary *, uint32_t left, uint32_t right, uint16_t token, uint16_t priority)
    int32_t tokenize(const Vocabulary *, Word *, const uint8_t *text, const uint8_t *end, int32_t *tokens)

cdef enum:
    DIMENSIONS = 256


cdef class Model:
    """Read-only once made, so threads may share it."""

    cdef Vocabulary *vocabulary
    cdef const int32_t[::1] character_tokens, byte_tokens, fixed_point
    cdef const uint16_t[:, ::1] weights

    def __cinit__(self, character_tokens, byte_tokens, const int32_t[:, ::1] merges, weights, fixed_point):
        cdef Py_ssize_t at
        self.character_tokens, self.byte_tokens = character_tokens, byte_tokens
        self.weights, self.fixed_point = weights, fixed_point
        self.vocabulary = <Vocabulary *>calloc(1, sizeof(Vocabulary))
        if not self.vocabulary:
            raise MemoryError
        self.vocabulary.character_tokens = &self.character_tokens[0]
        self.vocabulary.character_count = <uint32_t>self.character_tokens.shape[0]
        self.vocabulary.byte_tokens = &self.byte_tokens[0]
        with nogil:
            for at in range(merges.shape[1]):
                add_merge(self.vocabulary, merges[0, at], merges[1, at], <uint16_t>merges[2, at], <uint16_t>at)

    def __dealloc__(self):
        free(self.vocabulary)

    def pool(self, const uint8_t[::1] text, const int64_t[::1] offsets, int64_t[:, ::1] sums, int32_t[::1] counts):
        """Writes each text's number of tokens and the sum of their vectors."""
        cdef Py_ssize_t row, room = 1
        for row in range(counts.shape[0]):
            room = max(room, offsets[row + 1] - offsets[row] + 1)
        cdef int32_t *tokens = <int32_t *>malloc(room * sizeof(int32_t))
        cdef Word word = Word(<Symbol *>malloc(room * sizeof(Symbol)), <uint64_t *>malloc(3 * room * 8), 0)
        try:
            if not (tokens and word.symbols and word.heap):
                raise MemoryError
            with nogil:
                for row in range(counts.shape[0]):
                    counts[row] = tokenize(
                        self.vocabulary, &word, &text[offsets[row]], &text[offsets[row + 1]], tokens
                    )
                    self.add_up(tokens, counts[row], &sums[row, 0])
        finally:
            free(tokens)
            free(word.symbols)
            free(word.heap)

    cdef void add_up(self, const int32_t *tokens, int32_t count, int64_t *sums) noexcept nogil:
        cdef const int32_t *fixed_point = &self.fixed_point[0]
        cdef const uint16_t *weights
        cdef int32_t at, dimension
        memset(sums, 0, DIMENSIONS * sizeof(int64_t))
        for at in range(count):
            weights = &self.weights[tokens[at], 0]
            for dimension in range(DIMENSIONS):
                sums[dimension] += fixed_point[weights[dimension]]


def fill_int8(const int64_t[:, ::1] sums, int8_t[:, ::1] vectors):
    """Scales each row so that its largest magnitude is 127, rounding halves up."""
    cdef Py_ssize_t row, dimension
    cdef int64_t largest
    with nogil:
        for row in range(sums.shape[0]):
            largest = 1
            for dimension in range(DIMENSIONS):
                largest = max(largest, llabs(sums[row, dimension]))
            for dimension in range(DIMENSIONS):
                # Shifted up by 127 so that the division never sees a negative number.
                vectors[row, dimension] = <int8_t>(
                    (254 * sums[row, dimension] + 255 * largest) // (2 * largest) - 127
                )
