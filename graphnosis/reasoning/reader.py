"""Turns the plain statements of a memory into facts, and refuses every other sentence with a reason."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphnosis.reasoning import framing
from graphnosis.reasoning.facts import Fact, content_hash
from graphnosis.reasoning.quantities import unit_of
from graphnosis.reasoning.refusals import Refused, never_in_facts, reason_in
from graphnosis.reasoning.statements import VERBS, read_statement, split_words
from graphnosis.reasoning.terms import cancels
from graphnosis.text.sentences import sentence_spans
from graphnosis.text.wordlists import word_set
from graphnosis.text.words import words as words_of

Span = tuple[int, int]

_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_PREAMBLE = re.compile(r"(?i)(?:(?:note|fact|fyi|nb|reminder|remember):|(?:note|remember) that|also,|and)\s+")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_\n]{1,500}+)\1(?![\w*])")
_CODE_WORD = re.compile(r"`([\w.-]{1,200}+)`")
_LINK = re.compile(r"\[\[([^\[\]|]{1,200}+)\]\]|\[([^\[\]]{1,200}+)\]\([^()\s]{0,2000}+\)")
_CODE = re.compile(r"[`={}<>\\|]|\w\(|^(?:#|//|\.\. |assert |return |import |print )")
_TITLE_LINE = re.compile(r"(?:#{1,6}[ \t][^\n]*+|[^\n]*:[*_]{0,2}[ \t\r]*|[^\n]*+\n[=-]{3,}+[ \t\r]*)\n\s*+")
_JOINT = re.compile(r"\.\s++|;\s++|\n\s*+|, and |, but | and ")
_SET_APART = re.compile(
    r"(?P<code>^[ ]{0,3}(?P<bar>```|~~~)(?s:.*?)(?:^[ ]{0,3}(?P=bar)|\Z)|<(?:pre"
    r"|code)\b(?s:.*?)(?:</(?:pre|code)>|\Z)"
    r"|(?:\A|^\r?\n)(?:(?:[ ]{4}|\t)(?![ \t]*+(?:[-*+•]|\d{1,3}[.)])\s)[^\n]*+\n?)++)"
    r"|(?P<retracted>~~(?s:.*?)(?:~~|\Z)|<(?:del|s|!--)[>\s](?s:.*?)(?:</(?:del|s)>|-->|\Z))"
    r"|(?P<reported>^[ ]{0,3}>[^\n]*+(?:\n[^\n]++)*+|(?<!\w)\"[^\"]*+|“[^”]*+|«[^»]*+"
    r"|(?<!\S)['‘](?=[^\W\d])(?:[^'’\n]|['’](?=\w))*+)[\"]?",
    re.MULTILINE,
)


class Statement(NamedTuple):
    """A fact, and the words `text[start:end]` that told it."""

    fact: Fact
    start: int
    end: int
    content_hash: str
    particular: bool = False


class Refusal(NamedTuple):
    reason: Refused
    start: int
    end: int


class FactsRead(NamedTuple):
    statements: list[Statement]
    refusals: list[Refusal]

    @property
    def facts(self) -> list[Fact]:
        """Each fact once, in the order told."""
        return list(dict.fromkeys(statement.fact for statement in self.statements))


def read_facts(text: str, heading: str = "") -> FactsRead:
    """Read one memory. `heading` is the title or heading path that it stood under, if any."""
    read = FactsRead([], [])
    for start, end in _sentences(text):
        sentence = text[start:end]
        if reason := _dismiss(sentence):
            read.refusals.append(Refusal(reason, start, end))
        elif isinstance(outcome := _read_sentence(sentence), Fact):
            read.statements.append(_statement(outcome, start, sentence))
        elif clauses := _read_clauses(text, start, end):
            read.statements.extend(clauses)
        else:
            read.refusals.append(Refusal(outcome, start, end))
    # Context costs more than grammar, and most memories have no fact to need it.
    return _in_context(text, heading, read) if read.statements else read


def statements_in(text: str, heading: str = "") -> list[Statement]:
    """The statements of `read_facts`. Much quicker, since most texts have none and no reason is needed."""
    if VERBS.isdisjoint(words_of(text)) or not any(_may_tell(text, start, end) for start, end in _sentences(text)):
        return []
    return read_facts(text, heading).statements


def _may_tell(text: str, start: int, end: int) -> bool:
    """A sentence gives facts only if it is one, or its first clause is. Either way that clause must be readable."""
    joint = _JOINT.search(text, start, end)
    if not never_in_facts().isdisjoint(text[start : joint.start() if joint else end].lower().split()):
        return False
    return isinstance(_read_fact(text[start:end]), Fact) or bool(joint and _read_clauses(text, start, end))


def _read_fact(sentence: str) -> Fact | Refused:
    return _dismiss(sentence) or _read_sentence(sentence)


def _statement(fact: Fact, start: int, said: str) -> Statement:
    particular = _without_markup(said)[:4].lower() == "the "
    return Statement(fact, start, start + len(said), content_hash(said), particular)


def _sentences(text: str) -> Iterator[Span]:
    for start, end in sentence_spans(text):
        while text.find("\n", start, end) >= 0 and (title := _TITLE_LINE.match(text, start, end)):
            yield start, start + len(title[0].rstrip())
            start = title.end()
        if start < end:
            yield start, end


def _dismiss(sentence: str) -> Refused | None:
    """The quick refusals, which most sentences get."""
    if "?" in sentence:
        return Refused.QUESTION
    lower = sentence.lower().replace("’", "'").split()
    if not lower or VERBS.isdisjoint(lower):
        return reason_in(lower)
    if lower[0] in word_set("facts_pronouns") and not sentence.startswith(("US ", "IT ", "WHO ")):
        return reason_in(lower)
    return None


def _read_sentence(sentence: str) -> Fact | Refused:
    bare = _without_markup(sentence)
    if _CODE.search(bare):
        return Refused.CODE
    if bare.endswith(("..", "…")):
        return Refused.HEDGE
    words = split_words(bare.rstrip(".!"))
    outcome = read_statement(words)
    if outcome is not Refused.NO_PATTERN:
        return outcome
    if cancels(words):
        return Refused.CANCELLING_MODIFIER
    lower = [word.lower().strip(",.:;!") for word in words]
    return Refused.PARTIAL if lower[:1] == ["not"] else reason_in(lower)


def _without_markup(sentence: str) -> str:
    """Only the marks that leave the meaning alone; quotation, strike-through and code must stay in sight."""
    if bullet := _BULLET.match(sentence):
        sentence = sentence[bullet.end() :]
    if "*" in sentence or "_" in sentence:
        sentence = _EMPHASIS.sub(r"\2", sentence)
    if "`" in sentence:
        sentence = _CODE_WORD.sub(r"\1", sentence)
    if "[" in sentence:
        sentence = _LINK.sub(r"\1\2", sentence)
    preamble = _PREAMBLE.match(sentence)
    return sentence[preamble.end() :] if preamble else sentence


def _read_clauses(text: str, start: int, end: int) -> list[Statement]:
    """Statements run together by line breaks, semicolons or "and". One unreadable part spoils them all."""
    statements: list[Statement] = []
    while start < end:
        joint = _JOINT.search(text, start, end)
        if joint is None and not statements:
            break
        stop = joint.start() + joint[0].startswith(".") if joint else end
        clause = text[start:stop].rstrip()
        fact = _read_fact(clause)
        if not isinstance(fact, Fact):
            return []
        statements.append(_statement(fact, start, clause))
        start = joint.end() if joint else end
    return statements


def _in_context(text: str, heading: str, read: FactsRead) -> FactsRead:
    others = [text[refusal.start : refusal.end] for refusal in read.refusals]
    # "Zeus is a myth" is a fact like another, but "The list is a myth" speaks of its neighbours.
    others += [said for s in read.statements if (said := text[s.start : s.end])[:4].lower() == "the "]
    everywhere = framing.frames(heading) if heading else None
    if len(read.statements) + len(read.refusals) > 1:
        everywhere = everywhere or next(filter(None, map(framing.unsettles, others)), None)
    has_amounts = any(unit_of(statement.fact) for statement in read.statements)
    amounts_moved = has_amounts and any(map(framing.changes_amounts, others))
    regions = sorted([*_set_apart(text), *_framed(text, read.refusals)], key=lambda r: r.start, reverse=True)
    result = FactsRead([], list(read.refusals))
    widest = Refusal(Refused.NO_PATTERN, 0, 0)
    for statement in read.statements:
        while regions and regions[-1].start < statement.end:
            widest = max(widest, regions.pop(), key=lambda region: region.end)
        reason = widest.reason if widest.end > statement.start else everywhere
        if reason is None and amounts_moved and unit_of(statement.fact):
            reason = Refused.PAST
        if reason is None:
            result.statements.append(statement)
        else:
            result.refusals.append(Refusal(reason, statement.start, statement.end))
    result.refusals.sort(key=lambda refusal: refusal.start)
    return result


def _set_apart(text: str) -> Iterator[Refusal]:
    """Code, quotations and struck text, which may run over many sentences."""
    for match in _SET_APART.finditer(text):
        is_padded_line = (
            match.start() == 0 and match["code"] and "\n" not in text.strip() and text.rstrip().endswith(".")
        )
        if not is_padded_line:
            yield Refusal(Refused(match.lastgroup or ""), *match.span())


def _framed(text: str, refusals: list[Refusal]) -> Iterator[Refusal]:
    """What stands under a framing title or lead-in, as far as the next heading that is no deeper."""
    opened: Refusal | None = None
    depth = 0
    for _, start, end in refusals:
        sentence = text[start:end]
        level = len(sentence) - len(sentence.lstrip("#"))
        if opened and 0 < level <= depth:
            yield opened._replace(end=start)
            opened = None
        if opened is None and (title := _title_in(sentence, level)) and (reason := framing.frames(title)):
            opened, depth = Refusal(reason, end, len(text)), level or 6
    if opened:
        yield opened


def _title_in(sentence: str, level: int) -> str:
    """The part of a sentence that introduces what comes next."""
    lead, colon, _ = sentence.partition(": ")
    if colon:
        return lead
    is_unfinished = not sentence.rstrip("*_\"'”’)").endswith((".", "!", "?"))
    announces = any(word in sentence.lower() for word in ("follow", "below", "here are", "here is", "here's"))
    return sentence if level or announces or (is_unfinished and not _BULLET.match(sentence)) else ""
