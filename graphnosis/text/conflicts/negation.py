"""Opposite negation over near-equal words: the affirming statement says all that the other denies."""

from graphnosis.text.conflicts.clauses import Term
from graphnosis.text.conflicts.statements import Statement
from graphnosis.text.names import is_name
from graphnosis.text.wordlists import word_set

_OUTLINE_TERMS = 3
_MOST_EXTRA_TERMS = 4
_ANYONE = "person"
_PLACE_LINKS = frozenset(("", "in", "on", "at", "into", "onto", "of", "through", "across", "along"))


def outlines(statement: Statement) -> list[list[str]]:
    """The opening terms without modifiers. A denial has one, which its affirmation has too."""
    if not statement.is_english:
        return [statement.stems]
    clause = statement.clause
    core = [term.stem for term in clause.terms if not term.is_modifier]
    if len(core) < 2:
        return [statement.stems]
    if clause.negated:
        return [core[:_OUTLINE_TERMS]]
    found = [core[:_OUTLINE_TERMS]] + ([core[:2]] if len(core) > 2 else [])
    if _is_about_someone(statement):
        found.append([_ANYONE, *core[1:_OUTLINE_TERMS]])
    return found


def _is_about_someone(statement: Statement) -> bool:
    """Whether "nobody" would deny it."""
    subject = [
        term for term in statement.clause.terms[: statement.clause.subject_length] if not term.is_modifier
    ]
    return len(subject) == 1 and (subject[0].stem in word_set("people") or is_name(subject[0].word))


def denies(denial: Statement, affirmation: Statement) -> bool:
    if not denial.clause.negated or affirmation.clause.negated or denial.clause.mode == "may":
        return False
    if not denial.is_english:
        return denial.stems == affirmation.stems
    if outlines(denial)[0] not in outlines(affirmation):
        return False
    terms = affirmation.clause.terms
    if denial.clause.existential and denial.stems[0] == _ANYONE and _is_about_someone(affirmation):
        head = next(index for index, term in enumerate(terms) if not term.is_modifier)
        terms = [*terms[:head], terms[head]._replace(stem=_ANYONE), *terms[head + 1 :]]
    extra = _extra_terms(denial.clause.terms, terms)
    if extra is None or len(extra) > _MOST_EXTRA_TERMS:
        return False
    if not extra:
        return True
    if any(_narrows(terms[index]) for index in extra):
        return False
    if denial.clause.existential:
        return (
            affirmation.clause.indefinite or affirmation.clause.existential or affirmation.clause.progressive
        )
    # A further word in the subject makes it another subject, and "I don't know" denies nothing in particular.
    subject_length = denial.clause.subject_length
    is_specific = len(denial.stems) > subject_length + 1
    if all(terms[index].is_modifier and index >= subject_length for index in extra):
        return True
    if denial.clause.progressive:
        return extra[0] > subject_length
    return is_specific and extra[0] > subject_length and not _renames_last_term(terms, extra)


def _narrows(term: Term) -> bool:
    """Whether a term ties a statement to a time, a number or someone's word."""
    return (term.value is not None and not term.is_modifier) or term.stem in word_set("timing")


def _extra_terms(denied: list[Term], affirmed: list[Term]) -> list[int] | None:
    """Where the affirmation says more. None unless it has every denied term, in order."""
    extra, matched = [], 0
    for index, term in enumerate(affirmed):
        if matched < len(denied) and term.stem == denied[matched].stem:
            if not links_agree(term, denied[matched]):
                return None
            matched += 1
        else:
            extra.append(index)
    return extra if matched == len(denied) else None


def links_agree(a: Term, b: Term) -> bool:
    return a.link == b.link or {a.link, b.link} <= _PLACE_LINKS


def _renames_last_term(terms: list[Term], extra: list[int]) -> bool:
    """True for "a car seat" against "no car"."""
    last = max(set(range(len(terms))) - set(extra))
    return last + 1 < len(terms) and not terms[last + 1].link and not terms[last + 1].is_modifier
