"""When two memories look enough alike to be worth a person's time. Scores are in ten-thousandths."""

from graphnosis.model.utterance import CORRECTIONS_HEADING, Utterance
from graphnosis.text.differences import mostly_shared_sentences
from graphnosis.text.normal import plain_text
from graphnosis.text.words import words

JACCARD = 5000
NEAR_COSINE = 8500
SHORTEST_INSIDE = 4


def worth_asking(one: Utterance, other: Utterance, jaccard: int, cosine: int) -> bool:
    if CORRECTIONS_HEADING in (one.heading, other.heading):
        return False
    if jaccard >= JACCARD or cosine >= NEAR_COSINE:
        return True
    shorter, longer = sorted((f" {' '.join(words(plain_text(said.text)))} " for said in (one, other)), key=len)
    return shorter in longer or mostly_shared_sentences(one.text, other.text)
