"""Tell text from binary data, and find the encoding that it was saved in."""

import codecs
import re
from collections.abc import Iterable
from typing import IO, NamedTuple

WESTERN_FALLBACK = "graphnosis-western"
_SCANNED_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""(?i)<(?:\?xml|meta)[^<>]{0,200}?(?:encoding|charset)\s*=\s*["']?([\w-]{2,20})""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LEGACY = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8-r", "cp866"),
    *("iso8859-2", "cp932", "euc_jp", "gb18030", "big5", "cp949", "mac-roman", "cp850"),
)
_DECLARABLE = re.compile(r"cp\d{3,4}|iso8859-\d+|koi8-.|shift_jis|euc_..|gb\w+|big5\w*|mac-\w+|tis-620")
# What other code pages look like through Windows-1252: runs of accents, and symbols inside words.
_NOT_WESTERN = re.compile(
    r"[À-ÖØ-öø-ÿ]{4}|[\x81\x8d\x8f\x90\x9d]|[a-z][‚ƒ†‡ˆ‰ŠŒŽŸ]|[A-Za-z][„¡¢£¤¥¦§¨¬¯±³¶¸¹¼¾¿][a-zß-ÿ]"
    r"|(?:[¡-¿ƒ‚†‡ˆ‰][À-ÿ]){2}"
)
_WESTERN_ALPHABETS = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúüàèòïç", "áàâãçéêíóôõúü", "àèéìíòóù", "åäöæøé", "áðéíóúýþæö")
_NEIGHBOUR_ALPHABETS = (("cp1250", "áčďéěíňóřšťúůýž"), ("cp1250", "ąćęłńóśźż"), ("cp1254", "çğıöşüâi̇"))


class Encoding(NamedTuple):
    name: str
    doubt: str = ""  # a warning for the receipt when the name is a guess


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding != "utf-8" or error.reason == "unexpected end of data":
        return "\ufffd", error.end
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WESTERN_FALLBACK, _as_western)


def wide_encoding(start: bytes) -> str:
    """UTF-16 or UTF-32 by the byte-order mark, or by where the zero bytes fall; otherwise empty."""
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    if b"\0" not in start:
        return ""
    for name, high, low in (("utf-16-le", start[1::2], start[::2]), ("utf-16-be", start[::2], start[1::2])):
        # Alphabetic scripts keep the high byte small, or at 0x20 for punctuation.
        small = sum(high.count(byte) for byte in range(0x0F))
        if small > 0.7 * len(high) and low.count(0) < 0.05 * len(low):
            return name
    return ""


def preview(start: bytes) -> str:
    """The start of a file as text, good enough to tell its kind."""
    wide = wide_encoding(start)
    text = start.decode(wide or "utf-8", "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_binary(text: str) -> bool:
    sample = text[:8192]
    controls = len(_CONTROL.findall(sample))
    return controls > max(2, len(sample) // 100) or (controls > 0 and sample.count("\ufffd") > len(sample) / 4)


def find_encoding(stream: IO[bytes], start: bytes, declared: str = "") -> Encoding:
    """The bytes outrank any label, since servers and editors often declare the wrong charset."""
    if wide := wide_encoding(start):
        return Encoding(wide)
    sample = _first_chunk_not_utf8(stream)
    if sample is None:
        return Encoding("utf-8-sig")
    as_utf8 = sample.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    sound = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - broken
    if sound >= broken or start.startswith(codecs.BOM_UTF8):
        return Encoding("utf-8-sig", "some bytes are not UTF-8 and were read as Windows-1252")
    labels = [declared, *(label.decode() for label in _DECLARED.findall(start[:4096]))]
    return _declared_encoding(labels, sample) or _guess_encoding(sample)


def _first_chunk_not_utf8(stream: IO[bytes]) -> bytes | None:
    stream.seek(0)
    decoder = codecs.getincrementaldecoder("utf-8")()
    previous = b""
    for _ in range(_SCANNED_BYTES // _CHUNK_BYTES):
        chunk = stream.read(_CHUNK_BYTES)
        try:
            decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            if not chunk:
                return previous[-65536:]
            line_start = chunk.rfind(b"\n", 0, max(0, error.start - 16384)) + 1
            return chunk[line_start : error.start + 49152]
        if not chunk:
            break
        previous = chunk
    return None


def _declared_encoding(labels: Iterable[str], sample: bytes) -> Encoding | None:
    for label in labels:
        try:
            name = codecs.lookup(label).name
            # Latin-1 is what servers say when they do not know, so it proves nothing.
            if _DECLARABLE.fullmatch(name) and name not in ("iso8859-1", "cp1252"):
                codecs.getincrementaldecoder(name)().decode(sample)
                return Encoding(name)
        except (LookupError, ValueError):
            continue
    return None


def _guess_encoding(sample: bytes) -> Encoding:
    western = sample.decode("cp1252", "replace").replace("\ufffd", "\x81")
    unusual = len(western) - len(western.encode("ascii", "ignore"))
    neighbours = _neighbours_that_fit(sample)
    if len(_NOT_WESTERN.findall(western)) * 25 >= unusual:
        name = neighbours[0] if neighbours else _detected(sample, list(_LEGACY))
    elif neighbours and not any(_accented(western) <= set(alphabet) for alphabet in _WESTERN_ALPHABETS):
        name = _detected(sample, [*neighbours, "cp1252"])
    else:
        return Encoding("cp1252")
    return Encoding(name, f"the encoding was guessed to be {name}; if that is wrong, save the file as UTF-8")


def _detected(sample: bytes, candidates: list[str]) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=candidates, preemptive_behaviour=False).best()
    return best.encoding if best else "cp1252"


def _neighbours_that_fit(sample: bytes) -> list[str]:
    """Code pages in which the accents are several letters, and all of one language."""
    found = ((name, _accented(sample.decode(name, "replace")), set(own)) for name, own in _NEIGHBOUR_ALPHABETS)
    return [name for name, letters, alphabet in found if len(letters) >= 4 and letters <= alphabet]


def _accented(text: str) -> set[str]:
    return {letter for letter in set(text.lower()) if letter.isalpha() and not letter.isascii()}
