"""Lower-cased words, for comparing texts and looking them up."""

import re

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af"
HAS_CJK = re.compile(f"[{CJK}]")
# Combining accents and the vowel signs of Indic scripts and Thai are part of their word.
_LETTER = rf"(?:[^\W_{CJK}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0e7f])"
_WORD = re.compile(rf"[{CJK}]|{_LETTER}++(?:(?:'|(?<=\d)[.,:](?=\d)){_LETTER}++)*+")
_ASCII_WORD = re.compile(r"[a-z0-9]++(?:(?:'|(?<=\d)[.,:](?=\d))[a-z0-9]++)*+")


def words(text: str) -> list[str]:
    """The words in order. "don't" and "2.5" are one word each, and so is each CJK character."""
    lowered = text.lower()
    return _ASCII_WORD.findall(lowered) if text.isascii() else _WORD.findall(lowered.replace("’", "'"))
