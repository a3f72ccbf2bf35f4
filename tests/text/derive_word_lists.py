"""Rebuild lexicon.txt and irregular.txt: python -m tests.text.derive_word_lists WORDNET_FOLDER OUT_FOLDER

The WordNet 3.0 database is in Debian's wordnet-base, under /usr/share/wordnet.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
SENSE_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
CREDIT = "# Derived from WordNet 3.0, Princeton University: see WORDNET-LICENSE.txt.\n"


def read_senses(folder):
    kinds, capitalised, in_glosses = defaultdict(set), set(), Counter()
    for part, kind in PARTS.items():
        for line in (folder / f"data.{part}").read_text().splitlines():
            if line.startswith(" "):
                continue
            fields = line.split()
            for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                word = lemma.partition("(")[0]
                if word.isalpha() and word.islower():
                    kinds[word].add(kind)
                else:
                    capitalised.add(word.lower())
            in_glosses.update(re.findall(r"[A-Za-z]+", line.partition("|")[2]))
    return kinds, capitalised, in_glosses


def lexicon(folder):
    kinds, capitalised, in_glosses = read_senses(folder)
    tagged = Counter()
    for line in (folder / "cntlist.rev").read_text().splitlines():
        sense, _, count = line.split()
        word, _, rest = sense.partition("%")
        tagged[word, SENSE_TYPES[rest[0]]] += int(count)
    for word in sorted(kinds):
        uses = sum(in_glosses[word + ending] for ending in ("", "s", "ed", "d", "ing"))
        tags = sum(tagged[word, kind] for kind in kinds[word])
        is_mostly_name = word in capitalised and in_glosses[word.title()] >= uses
        if len(word) < 2 or is_mostly_name or (uses + tags < 2 and len(word) < 6):
            continue
        order = sorted(kinds[word], key=lambda kind: (-tagged[word, kind], "navr".index(kind)))
        yield f"{word} {''.join(order)}{'*' if uses + tags < 25 else ''}\n"


def irregular(folder):
    for part in ("verb", "noun"):
        for line in (folder / f"{part}.exc").read_text().splitlines():
            form, base = line.split()[:2]
            if form.isalpha() and base.isalpha() and form != base:
                yield f"{form} {base} {PARTS[part]}\n"


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    legend = "# A common word, its parts of speech (n, v, a, r; likeliest first), and * when it is rare.\n"
    (target / "lexicon.txt").write_text(CREDIT + legend + "".join(lexicon(source)))
    legend = "# An irregular form, its base and its part of speech.\n"
    (target / "irregular.txt").write_text(CREDIT + legend + "".join(irregular(source)))
