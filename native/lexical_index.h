/* The prefix index of the lexical join.
 *
 * Each row's tokens are put rarest first. Two rows that overlap enough must then share a token near the front
 * of both, and a row inside another has its very first token there, so only those tokens are indexed. */
#ifndef GRAPHNOSIS_LEXICAL_INDEX_H
#define GRAPHNOSIS_LEXICAL_INDEX_H

#include <stdlib.h>

#include "bits.h"

/* A term is a token within one group. Term 0 stands for every token that no wanted pair can share. */
typedef struct {
    uint32_t token;
    int32_t group;
    uint32_t term;
} Slot;

typedef struct {
    Slot *slots;
    uint32_t terms;
    int bits;
} Dictionary;

/* A row in the index. Places go by size, so the postings of a term do too. */
typedef struct {
    uint64_t sketch; /* one bit a token: rows differ in at least as many tokens as their sketches do bits */
    int32_t place, size;
} Posting;

/* Each term has four lists: of prefixes or of first tokens, from stale or from fresh rows. */
enum { PREFIXES = 0, FIRSTS = 2, LISTS_PER_TERM = 4 };

typedef struct {
    const int64_t *offsets;
    const uint32_t *tokens;
    const int32_t *groups, *order; /* `order` gives the row at each place */
    const uint8_t *fresh;
    int32_t rows, places, jaccard, contained_from;
    /* Filled by build_index. */
    uint32_t *terms, term_count; /* parallel to `tokens`, but each row rarest first */
    uint32_t *list_starts;
    uint64_t *sketches; /* by row */
    Posting *postings;
} LexicalIndex;

static inline Slot *find_slot(const Dictionary *dictionary, int32_t group, uint32_t token) {
    uint64_t at = spread((uint64_t)group << 32 | token, dictionary->bits);
    for (;; at = (at + 1) & ((1ULL << dictionary->bits) - 1)) {
        Slot *slot = dictionary->slots + at;
        if (!slot->term || (slot->token == token && slot->group == group)) return slot;
    }
}

static int grow_dictionary(Dictionary *dictionary, int bits) {
    Dictionary grown = {(Slot *)calloc((size_t)1 << bits, sizeof(Slot)), dictionary->terms, bits};
    if (!grown.slots) return 0;
    for (size_t at = 0; dictionary->slots && at < (size_t)1 << dictionary->bits; at++) {
        Slot slot = dictionary->slots[at];
        if (slot.term) *find_slot(&grown, slot.group, slot.token) = slot;
    }
    free(dictionary->slots);
    *dictionary = grown;
    return 1;
}

/* Only fresh rows add terms, so a few of them keep the dictionary small however many rows there are. */
static int name_terms(LexicalIndex *index) {
    Dictionary dictionary = {NULL, 0, 0};
    int sound = grow_dictionary(&dictionary, 14);
    for (int fresh = 1; fresh >= 0; fresh--)
        for (int32_t row = 0; row < index->rows; row++) {
            if (index->groups[row] < 0 || index->fresh[row] != fresh) continue;
            for (int64_t at = index->offsets[row]; sound && at < index->offsets[row + 1]; at++) {
                Slot *slot = find_slot(&dictionary, index->groups[row], index->tokens[at]);
                if (fresh && !slot->term) {
                    Slot added = {index->tokens[at], index->groups[row], ++dictionary.terms};
                    *slot = added;
                }
                index->terms[at] = slot->term;
                if (dictionary.terms >> (dictionary.bits - 1))
                    sound = grow_dictionary(&dictionary, dictionary.bits + 2);
            }
        }
    index->term_count = dictionary.terms + 1;
    free(dictionary.slots);
    return sound;
}

static int compare_keys(const void *one, const void *other) {
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

static inline void sort_keys(uint64_t *keys, int64_t count) {
    if (count > 64) {
        qsort(keys, (size_t)count, sizeof *keys, compare_keys);
        return;
    }
    /* An insertion sort that never stops early, and so has no branch to mispredict. */
    for (int64_t next = 1; next < count; next++) {
        uint64_t key = keys[next];
        for (int64_t at = 0; at < next; at++) {
            uint64_t held = keys[at];
            keys[at] = held < key ? held : key;
            key = held < key ? key : held;
        }
        keys[next] = key;
    }
}

static inline int32_t size_of(const LexicalIndex *index, int32_t row) {
    return (int32_t)(index->offsets[row + 1] - index->offsets[row]);
}

static int put_rarest_first(LexicalIndex *index) {
    uint32_t *uses = (uint32_t *)calloc(index->term_count, sizeof(uint32_t));
    uint64_t *keys = (uint64_t *)malloc(size_of(index, index->order[index->places - 1]) * sizeof(uint64_t));
    int sound = uses && keys;
    for (int64_t at = 0; sound && at < index->offsets[index->rows]; at++)
        if (index->terms[at]) uses[index->terms[at]]++;
    for (int32_t row = 0; sound && row < index->rows; row++) {
        if (index->groups[row] < 0) continue;
        uint32_t *terms = index->terms + index->offsets[row];
        const uint32_t *tokens = index->tokens + index->offsets[row];
        int32_t size = size_of(index, row), shared = 0;
        uint64_t sketch = 0;
        for (int32_t at = 0; at < size; at++) {
            sketch |= 1ULL << spread(tokens[at], 6);
            keys[shared] = (uint64_t)uses[terms[at]] << 32 | terms[at];
            shared += uses[terms[at]] > 1;
            terms[at] = 0;
        }
        sort_keys(keys, shared);
        for (int32_t at = 0; at < shared; at++) terms[size - shared + at] = (uint32_t)keys[at];
        index->sketches[row] = sketch;
    }
    free(uses);
    free(keys);
    return sound;
}

static inline int64_t divide_up(int64_t number, int64_t divisor) { return (number + divisor - 1) / divisor; }

static inline void post(LexicalIndex *index, uint32_t term, int list, Posting posting) {
    if (!term) return;
    uint32_t *start = index->list_starts + (size_t)term * LISTS_PER_TERM + list;
    if (index->postings) index->postings[--*start] = posting;
    else ++*start;
}

/* Counts each list's postings or, once there is room for them, writes them from the back. */
static void post_rows(LexicalIndex *index) {
    for (int32_t place = index->places - 1; place >= 0; place--) {
        int32_t row = index->order[place];
        const uint32_t *terms = index->terms + index->offsets[row];
        Posting posting = {index->sketches[row], place, size_of(index, row)};
        /* Only rows at least as large look this one up, and they need this much overlap. */
        int64_t overlap = divide_up(2 * (int64_t)index->jaccard * posting.size, SCORE_SCALE + index->jaccard);
        for (int32_t at = 0; at <= posting.size - overlap; at++)
            post(index, terms[at], PREFIXES + index->fresh[row], posting);
        if (posting.size >= index->contained_from) post(index, terms[0], FIRSTS + index->fresh[row], posting);
    }
}

/* There must be at least one place, and no empty row among the places. Returns 0 when memory runs out. */
static int build_index(LexicalIndex *index) {
    index->terms = (uint32_t *)calloc((size_t)index->offsets[index->rows], sizeof(uint32_t));
    index->sketches = (uint64_t *)malloc(index->rows * sizeof(uint64_t));
    if (!index->terms || !index->sketches || !name_terms(index) || !put_rarest_first(index)) return 0;
    size_t lists = (size_t)index->term_count * LISTS_PER_TERM;
    index->list_starts = (uint32_t *)calloc(lists + 1, sizeof(uint32_t));
    if (!index->list_starts) return 0;
    post_rows(index);
    for (size_t list = 0; list < lists; list++) index->list_starts[list + 1] += index->list_starts[list];
    index->postings = (Posting *)malloc(((size_t)index->list_starts[lists] + 1) * sizeof(Posting));
    if (!index->postings) return 0;
    post_rows(index);
    return 1;
}

static void free_index(LexicalIndex *index) {
    free(index->terms);
    free(index->sketches);
    free(index->list_starts);
    free(index->postings);
}

#endif
