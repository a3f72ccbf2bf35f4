/* Byte-pair encoding as wordllama's tokenizer does it, one word at a time.
 * No token of its vocabulary has a space after another character, so no merge crosses the start of a word. */
#ifndef GRAPHNOSIS_BYTE_PAIRS_H
#define GRAPHNOSIS_BYTE_PAIRS_H

#include <stdlib.h>

#include "bits.h"

#define MERGE_BITS 17
#define SPACE_MARK 0x2581
#define GONE (-1)

typedef struct {
    uint32_t pair; /* left token << 16 | right token; 0 in an empty slot */
    uint16_t priority, token;
} Merge;

typedef struct {
    Merge merges[1 << MERGE_BITS];
    const int32_t *character_tokens, *byte_tokens; /* a character without a token has -1 */
    uint32_t character_count;
} Vocabulary;

typedef struct {
    int32_t token, previous, next, merged; /* `merged` is what this and the next symbol would become */
    uint32_t priority;
} Symbol;

/* Room for one word: a symbol for each byte, and a heap of (priority << 32 | symbol) three times as long. */
typedef struct {
    Symbol *symbols;
    uint64_t *heap;
    int64_t heap_size;
} Word;

static inline uint32_t merge_slot(const Vocabulary *vocabulary, uint32_t pair) {
    uint32_t at = (uint32_t)spread(pair, MERGE_BITS);
    while (vocabulary->merges[at].pair && vocabulary->merges[at].pair != pair)
        at = (at + 1) & ((1 << MERGE_BITS) - 1);
    return at;
}

static void add_merge(Vocabulary *vocabulary, uint32_t left, uint32_t right, uint16_t token, uint16_t priority) {
    Merge merge = {left << 16 | right, priority, token};
    vocabulary->merges[merge_slot(vocabulary, merge.pair)] = merge;
}

static inline void queue_merge(const Vocabulary *vocabulary, Word *word, int32_t at) {
    Symbol *symbol = word->symbols + at;
    symbol->priority = UINT32_MAX;
    if (symbol->next == GONE) return;
    uint32_t pair = (uint32_t)symbol->token << 16 | (uint32_t)word->symbols[symbol->next].token;
    Merge merge = vocabulary->merges[merge_slot(vocabulary, pair)];
    if (!merge.pair) return;
    symbol->priority = merge.priority;
    symbol->merged = merge.token;
    uint64_t entry = (uint64_t)merge.priority << 32 | (uint32_t)at;
    int64_t slot = word->heap_size++;
    for (; slot > 0 && word->heap[(slot - 1) / 2] > entry; slot = (slot - 1) / 2)
        word->heap[slot] = word->heap[(slot - 1) / 2];
    word->heap[slot] = entry;
}

static inline uint64_t next_merge(Word *word) {
    uint64_t *heap = word->heap, first = heap[0], last = heap[--word->heap_size];
    int64_t slot = 0;
    for (int64_t child = 1; child < word->heap_size; slot = child, child = 2 * slot + 1) {
        child += heap[child + 1] < heap[child];
        if (heap[child] >= last) break;
        heap[slot] = heap[child];
    }
    heap[slot] = last;
    return first;
}

/* Merges the tokens of one word in place and returns how many are left. */
static int32_t merge_word(const Vocabulary *vocabulary, Word *word, int32_t *tokens, int32_t count) {
    Symbol *symbols = word->symbols;
    for (int32_t at = 0; at < count; at++) {
        Symbol symbol = {tokens[at], at - 1, at + 1 < count ? at + 1 : GONE, 0, 0};
        symbols[at] = symbol;
    }
    for (int32_t at = 0; at < count; at++) queue_merge(vocabulary, word, at);
    while (word->heap_size) {
        uint64_t entry = next_merge(word);
        int32_t at = (int32_t)(entry & UINT32_MAX);
        Symbol *symbol = symbols + at;
        if (symbol->priority != entry >> 32) continue; /* overtaken by a neighbouring merge */
        symbols[symbol->next].priority = UINT32_MAX;
        symbol->token = symbol->merged;
        symbol->next = symbols[symbol->next].next;
        if (symbol->next != GONE) symbols[symbol->next].previous = at;
        if (symbol->previous != GONE) queue_merge(vocabulary, word, symbol->previous);
        queue_merge(vocabulary, word, at);
    }
    count = 0;
    for (int32_t at = 0; at != GONE; at = symbols[at].next) tokens[count++] = symbols[at].token;
    return count;
}

/* The tokenizer reads these strings as tokens 0, 1 and 2 wherever they stand. Returns the length matched. */
static inline int match_special(const uint8_t *text, const uint8_t *end, int32_t *token) {
    static const char *const SPECIALS[] = {"<unk>", "<s>", "</s>"};
    for (int32_t special = 0; *text == '<' && special < 3; special++) {
        int length = 0;
        while (SPECIALS[special][length] && text + length < end && text[length] == SPECIALS[special][length]) length++;
        if (SPECIALS[special][length]) continue;
        *token = special;
        return length;
    }
    return 0;
}

static inline int read_character(const uint8_t *text, const uint8_t *end, uint32_t *character) {
    int length = *text < 0xC0 ? 1 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
    if (length > end - text) length = 1;
    *character = length == 1 ? *text : *text & (0x7Fu >> length);
    for (int at = 1; at < length; at++) *character = *character << 6 | (text[at] & 0x3F);
    return length;
}

/* Tokenizes UTF-8 text into at most one token more than it has bytes, and returns their number. */
static int32_t tokenize(const Vocabulary *vocabulary, Word *word, const uint8_t *text, const uint8_t *end,
                        int32_t *tokens) {
    const int32_t space = vocabulary->character_tokens[SPACE_MARK];
    int32_t done = 0, pending = 0, special;
    while (text < end) {
        int length = match_special(text, end, &special);
        if (length) {
            if (pending) done += merge_word(vocabulary, word, tokens + done, pending);
            tokens[done++] = special;
            pending = 0;
            text += length;
            continue;
        }
        uint32_t character;
        length = read_character(text, end, &character);
        if (character == ' ') character = SPACE_MARK;
        if (!pending) tokens[done + pending++] = space; /* each stretch of text begins with one */
        if (character == SPACE_MARK && tokens[done + pending - 1] != space) {
            done += merge_word(vocabulary, word, tokens + done, pending);
            pending = 0;
        }
        if (character < vocabulary->character_count && vocabulary->character_tokens[character] >= 0)
            tokens[done + pending++] = vocabulary->character_tokens[character];
        else
            for (int at = 0; at < length; at++) tokens[done + pending++] = vocabulary->byte_tokens[text[at]];
        text += length;
    }
    return pending ? done + merge_word(vocabulary, word, tokens + done, pending) : done;
}

#endif
