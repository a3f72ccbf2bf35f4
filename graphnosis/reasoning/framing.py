"""Finds the words around a statement that take it back, quote it or only suppose it."""

import re

from graphnosis.reasoning.refusals import Refused, reason_in

_UNTRUE = r"(?:wrong|false|untrue|incorrect|mistaken|inaccurate|nonsense|rubbish|bogus|outdated|obsolete|fake)"
# These unsettle a whole memory, since nothing says how far they reach.
_RETRACTION = re.compile(
    rf"\b(?:(?:is|are|was|were|be|been|proved|proven|s|re|m|all|but|got \w+)(?: \w+ly| all| just"
    rf"| dead| so)? {_UNTRUE}"
    rf"|{_UNTRUE} (?:statement|claim|belief|fact|idea|assumption|answer|thing|example)s?"
    r"|(?:not|never|\w+n t)(?: \w+ly| quite| all| at all)? (?:true|correct|right|accurate|so"
    r"|the case|real|hold)"
    r"|(?:none|neither|nothing) (?:of|is|above|below|here)(?: \w+){0,4} (?:true|correct|right|holds)"
    r"|myths?|misconceptions?|falsehoods?|fallac(?:y|ies)|hoax(?:es)?|debunk\w*|dispro[ov]\w+"
    r"|refuted|retract\w*"
    r"|misinformation|kidding|joking|jk|sarcas\w+|satire|lied|(?:a|are|were|all|of|some"
    r"|common) (?:lie|joke)s?"
    r"|(?:was|is|s|my) (?:a |an )?(?:mistake|error|typo)|made (?:\w+ )?up|misspoke|misremembered|out of date"
    r"|(?:scratch|strike|ignore|disregard|forget|believe|doubt) (?:all |any of )?(?:that|this|it"
    r"|these|the above)"
    r"|take (?:\w+ )?back|never ?mind|no longer|any ?more|not really|yeah right|changed my mind"
    r"|turn(?:ed|s) out|stand corrected|correction|used to (?:think|believe)|wives tales?|urban legends?)\b"
    rf"|^(?:(?:oh|well|wait|actually|um|hmm|ha|haha|edit|update) )*(?:no|nope|nah|not|oops|lies?"
    rf"|jokes?|{_UNTRUE})"
    r"(?: wait| sorry| actually)?$|^(?:no wait|wait no|actually|just the opposite)\b"
    r"|\b(?:know better|(?:was|were|used to be) (?:once |only )?(?:true|the case|so$)"
    r"|old (?:view|belief|theory))"
    r"|^(?:but |no |well )?(?:they|it|he|she|that|this) (?:really )?(?:(?:is|are|s|re|does|do) not|\w+n t)$"
)
_HEARSAY = re.compile(
    r"\b(?:rumou?r\w*|hearsay|gossip|superstitions?|folklore|allegedly|supposedly|unverified"
    r"|unconfirmed|fiction\w*"
    r"|or so|so (?:says|said|\w+ (?:says?|said|claims?|thinks?|thought|believe[sd]?))|(?:s|is|was) what"
    r"|(?:says?|said|claims?|claimed|wrote|believe[sd]?|thinks?|thought|told \w+|heard) (?:so$"
    r"|this$|that$|it$|the following)"
    r"|in (?:my|the|this|his|her|a|our) (?:dream|story|novel|tale|game|film|movie)|(?:a|this) dream"
    r"|dreamt|dreamed"
    r"|once upon a time)\b|^(?:according to|says|said)\b"
    r"|^(?:\w+ ){1,3}(?:says|said|claims|claimed|thinks|believes|insists)$"
)
_SUPPOSITION = re.compile(
    r"\b(?:suppose|supposing|imagine|pretend|assume|assuming|hypothe\w+|what if|let s say|for the sake of"
    r"|thought experiment|counterfactual|true or false)\b|^(?:only if|unless|but only|provided|as if)\b"
)
_DOUBT = re.compile(
    r"\b(?:not (?:so |too |quite )?(?:sure|certain)|unsure|(?:just|only) (?:a )?(?:guess|theory"
    r"|hunch)\w*|doubtful"
    r"|(?:don t|do not) think so)\b"
    r"|^(?:or |well |at least )?(?:maybe|perhaps|probably|possibly|apparently|i (?:think|guess|hope"
    r"|believe|wish)|in theory)"
    r"(?: not| so)?$|^(?:or (?:is|are|does|do|not)\b|(?:right|really|is it|is that (?:so|true|right))$)"
)
_WHOLE_MEMORY = (
    (_RETRACTION, Refused.RETRACTED),
    (_HEARSAY, Refused.REPORTED),
    (_SUPPOSITION, Refused.CONDITION),
    (_DOUBT, Refused.HEDGE),
)
_UNASSERTED_TITLE = re.compile(
    rf"\b(?:{_UNTRUE}|not|\w+n t|lies|jokes?|errors|mistakes|quotes?|quotations?|claims?|beliefs"
    r"|opinions|dreams?"
    r"|guess(?:es)?|assumptions?|theories|predictions?|wish\w*|goals?|to ?do|check|verify|ensure"
    r"|make sure|prove|quiz"
    r"|criteria|conditions?|scenario|speculation|legends?|states|stated|argument|old|superseded"
    r"|rejected|cases)\b"
)
_CHANGE_OF_HANDS = re.compile(
    r"\b(?:gives?|gave|given|los(?:es?|t)|spen(?:ds?|t)|buys?|bought|sells?|sold|eats?|ate|finds"
    r"|found|gets|got"
    r"|receive[sd]|takes|took|wins|won|pays|paid|steals|stole|drops|dropped|uses|used|earns|earned"
    r"|lends|lent)\b"
)
_WORDS = re.compile(r"[^\W_]+")


def _plain(text: str) -> str:
    return " ".join(_WORDS.findall(text.lower()))


def unsettles(sentence: str) -> Refused | None:
    """Why a sentence casts doubt on the rest of its memory."""
    plain = _plain(sentence)
    return next((reason for pattern, reason in _WHOLE_MEMORY if pattern.search(plain)), None)


def frames(title: str) -> Refused | None:
    """Why what stands under a heading, or after a line that ends in a colon, is not asserted."""
    if reason := unsettles(title):
        return reason
    plain = _plain(title)
    reason = reason_in([word for word in plain.split() if word not in ("may", "will", "can", "did")])
    if reason in (Refused.CONDITION, Refused.REPORTED, Refused.HEDGE, Refused.PAST):
        return reason
    return Refused.REPORTED if _UNASSERTED_TITLE.search(plain) else None


def changes_amounts(sentence: str) -> bool:
    """As in: "Alice has 3 coins. She spends one." leaves her without 3."""
    return _CHANGE_OF_HANDS.search(sentence.lower()) is not None
