"""The benchmarks' texts: WordNet sentences with planted look-alikes, and logs on one template."""

import random
from datetime import date, timedelta
from pathlib import Path

SEED = 20
PLANTED_SHARE = 0.05


def _copied(words, other, chance):
    return words


def _restyled(words, other, chance):
    return [words[0].capitalize(), *words[1:-1], f"**{words[-1]}**."]


def _extended(words, other, chance):
    return [*words[:-1], f"{words[-1]}.", other[0].capitalize(), *other[1:]]


def _numbered(words, other, chance):
    return [*words, "in", str(chance.randrange(1900, 2030))]


def _negated(words, other, chance):
    at = chance.randrange(1, len(words))
    return [*words[:at], "not", *words[at:]]


def _reordered(words, other, chance):
    at = chance.randrange(1, len(words))
    return words[at:] + words[:at]


def _shortened(words, other, chance):
    at = chance.randrange(len(words))
    return words[:at] + words[at + 1 :]


def _reworded(words, other, chance):
    changed = chance.sample(range(len(words)), chance.randint(1, len(words) // 3))
    return [chance.choice(other) if at in changed else word for at, word in enumerate(words)]


LOOK_ALIKES = (_copied, _restyled, _extended, _numbered, _negated, _reordered, _shortened, _reworded)


def corpus(data_folder: Path, size: int = 100_000) -> list[str]:
    """The same `size` texts on every run, shuffled. One in twenty is a look-alike of another."""
    chance = random.Random(SEED)
    lines = (data_folder / "wordnet" / "sentences.txt").read_text(encoding="utf-8").splitlines()
    sentences = list(dict.fromkeys(line for line in lines if line.strip()))
    planted = round(size * PLANTED_SHARE)
    plain = dict.fromkeys(chance.sample(sentences, min(size - planted, len(sentences))))
    while len(plain) < size - planted:
        plain[_spliced(sentences, chance)] = None

    texts = list(plain)
    originals = chance.sample([text for text in texts if len(text.split()) >= 6], planted)
    for number, original in enumerate(originals):
        change = LOOK_ALIKES[number % len(LOOK_ALIKES)]
        texts.append(" ".join(change(original.split(), chance.choice(sentences).split(), chance)))
    chance.shuffle(texts)
    return texts


def _spliced(sentences, chance):
    """A few words from each of three sentences. Whole ones would make every new text a look-alike."""
    words = []
    for sentence in chance.sample(sentences, 3):
        source = sentence.split()
        start = chance.randrange(max(1, len(source) - 3))
        words += source[start : start + 4]
    return " ".join(words)


def daily_logs(count: int) -> list[str]:
    """One entry a day, differing only in the date and the figures."""
    chance = random.Random(SEED)
    return [
        f"Daily log for {date(1998, 1, 1) + timedelta(day)}: walked {chance.randrange(2000, 16000)} steps, "
        f"slept {chance.randrange(50, 95) / 10} hours and drank {chance.randrange(2, 10)} glasses of water."
        for day in range(count)
    ]
