/* Looks each row up in the prefix index, among the rows placed before it. */
#ifndef GRAPHNOSIS_LEXICAL_JOIN_H
#define GRAPHNOSIS_LEXICAL_JOIN_H

#include "keeper.h"
#include "lexical_index.h"

/* One thread's state. Marks hold the probing row's place plus one, so they never need clearing. */
typedef struct {
    const LexicalIndex *index;
    Keeper *keeper;
    int32_t *term_marks, *place_marks;
    Posting own;
    int32_t row;
} Probe;

static inline int32_t jaccard_score(int64_t overlap, int64_t sizes) {
    return (int32_t)(overlap * SCORE_SCALE / (sizes - overlap));
}

static inline int32_t overlap_with(const Probe *probe, int32_t row, int32_t size) {
    const uint32_t *terms = probe->index->terms + probe->index->offsets[row];
    int32_t overlap = 0;
    for (int32_t at = 0; at < size; at++) overlap += probe->term_marks[terms[at]] == probe->own.place + 1;
    return overlap;
}

/* Finds rows of `smallest` to `largest` tokens that reach the Jaccard threshold. */
static inline void probe_prefixes(Probe *probe, size_t list, int64_t smallest, int64_t largest) {
    const LexicalIndex *index = probe->index;
    const Posting own = probe->own, *other = index->postings + index->list_starts[list];
    const Posting *end = index->postings + index->list_starts[list + 1];
    const int64_t jaccard = index->jaccard;
    for (const Posting *high = end; high - other > 4;) {
        const Posting *middle = other + (high - other) / 2;
        if (middle->size < smallest) other = middle;
        else high = middle;
    }
    for (; other < end && other->place < own.place && other->size <= largest; other++) {
        int64_t sizes = (int64_t)own.size + other->size;
        int64_t at_most = (sizes - count_bits(own.sketch ^ other->sketch)) / 2;
        if (at_most * (SCORE_SCALE + jaccard) < sizes * jaccard) continue;
        if (probe->place_marks[other->place] == own.place + 1) continue;
        probe->place_marks[other->place] = own.place + 1;
        int32_t row = index->order[other->place];
        if (!keeper_wants(probe->keeper, probe->row, row, 0, jaccard_score(at_most, sizes))) continue;
        int32_t score = jaccard_score(overlap_with(probe, row, other->size), sizes);
        if (score >= jaccard) keeper_offer(probe->keeper, probe->row, row, 0, score);
    }
}

/* Finds the rows inside this one that are too small to reach the Jaccard threshold. */
static inline void probe_firsts(Probe *probe, size_t list, int64_t smallest_alike) {
    const LexicalIndex *index = probe->index;
    const Posting *other = index->postings + index->list_starts[list];
    const Posting *end = index->postings + index->list_starts[list + 1];
    for (; other < end && other->size < smallest_alike; other++) {
        if (other->sketch & ~probe->own.sketch) continue;
        int32_t row = index->order[other->place];
        if (overlap_with(probe, row, other->size) == other->size)
            keeper_offer(probe->keeper, probe->row, row, 0,
                         jaccard_score(other->size, (int64_t)other->size + probe->own.size));
    }
}

static void join_tokens(Probe *probe, int32_t start, int32_t stop) {
    const LexicalIndex *index = probe->index;
    const int64_t jaccard = index->jaccard;
    for (int32_t place = start; place < stop; place++) {
        int32_t row = index->order[place], size = size_of(index, row);
        const uint32_t *terms = index->terms + index->offsets[row];
        Posting own = {index->sketches[row], place, size};
        int64_t smallest = divide_up(jaccard * size, SCORE_SCALE);
        int32_t first = 0;
        probe->own = own;
        probe->row = row;
        while (first < size && !terms[first]) first++;
        for (int32_t at = first; at < size; at++) probe->term_marks[terms[at]] = place + 1;
        for (int32_t at = first; at < size; at++) {
            /* If this is the first token shared, only `left` can be, and that caps the partner's size. */
            int64_t left = size - at, largest = left * (SCORE_SCALE + jaccard) / jaccard - size;
            for (int fresh = !index->fresh[row]; fresh <= 1; fresh++) {
                size_t lists = (size_t)terms[at] * LISTS_PER_TERM + fresh;
                if (left >= smallest) probe_prefixes(probe, lists + PREFIXES, smallest, largest);
                if (left >= index->contained_from && smallest > index->contained_from)
                    probe_firsts(probe, lists + FIRSTS, smallest);
            }
        }
    }
}

#endif
