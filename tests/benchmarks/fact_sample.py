"""Prints a seeded sample of the facts read from real prose, to be judged against their sentences.

python -m tests.benchmarks.fact_sample DATA_FOLDER [--seed N] [--docs FOLDER]
"""

import argparse
import json
import random
import re
import time
from pathlib import Path

from graphnosis.reasoning import read_facts

ROLE = re.compile(r":[\w:]+:`[~!.]?([^`<]+?)(?: <[^`]*>)?`|``([\w.-]+)``")


def passages(data, docs):
    for line in (data / "locomo" / "turns.jsonl").read_text(encoding="utf-8").splitlines():
        yield json.loads(line)["text"]
    for path in sorted(docs.rglob("*.txt")):
        for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
            # As a reader of the page sees it: without the indentation and roles of reStructuredText.
            if prose := ROLE.sub(r"\1\2", " ".join(paragraph.split())):
                yield prose


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--docs", type=Path, default=Path("/usr/share/doc/python3.11/html/_sources"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=100)
    options = parser.parse_args()
    texts = list(passages(options.data, options.docs))
    found, sentences = {}, 0
    began = time.process_time()
    for text in texts:
        read = read_facts(text)
        sentences += len(read.statements) + len(read.refusals)
        for statement in read.statements:
            found.setdefault(statement.fact, text[statement.start : statement.end])
    spent = time.process_time() - began
    sample = random.Random(options.seed).sample(sorted(found), min(options.size, len(found)))
    for number, fact in enumerate(sample, 1):
        print(f"{number} {'not ' * fact.negated}{fact.predicate}({', '.join(fact.arguments)}) <- {found[fact]}")
    print(f"{len(found)} distinct facts in {sentences} sentences, {spent / sentences * 1e6:.1f} µs a sentence")


if __name__ == "__main__":
    main()
