import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphnosis.readers.blocks import cut_prose


def test_paragraphs_and_items_are_passages_under_their_headings(read_as):
    note = "# Home\n\nThe key is **here**.\n\n"
    note += "## Jobs\n- [x] Paint\n- [ ] Sand\n  the door\n1. Rest\n\nWork\n====\nDone."
    assert read_as("a.md", note).headed == [
        ("Home", "The key is **here**."),
        ("Home > Jobs", "[x] Paint"),
        ("Home > Jobs", "[ ] Sand\nthe door"),
        ("Home > Jobs", "1. Rest"),
        ("Work", "Done."),
    ]


def test_a_nested_item_stands_under_its_parent(read_as):
    found = read_as("a.md", "- Ana\n  - Allergic to nuts\n- Ben\n\t- Allergic to nuts\n").headed
    assert found == [("", "Ana"), ("Ana", "Allergic to nuts"), ("", "Ben"), ("Ben", "Allergic to nuts")]


def test_code_and_rows_stay_whole(read_as):
    code = "```py\n# no heading\n\nif a:\n    b()\n" + "x = 1. Y = 2.\n" * 99 + "```"
    tables = "| Who | Age |\n|---|---|\n| Ana | 3 |\n\nx | y\n--|--\n1 | 2"
    found = read_as("a.md", f"{code}\n\n    a\n      b\n\n{tables}")
    assert found.headed == [("", code), ("", "```\na\n  b\n```"), ("Who | Age", "| Ana | 3 |"), ("x | y", "1 | 2")]


def test_a_heading_over_nothing_is_not_lost(read_as):
    assert read_as("a.md", "# Plans\n## Call Ana\n## Later\nRest.").headed == [
        ("Plans", "Call Ana"),
        ("Plans > Later", "Rest."),
    ]


def test_a_wrapped_line_that_opens_with_a_number_is_no_item(read_as):
    assert read_as("a.txt", "She turned\n40. It went well.").texts == ["She turned\n40. It went well."]


def test_markup_alone_is_no_memory(read_as):
    assert read_as("a.md", "---\n\n<div>\n\nText.\n\n</div>\n\n* * *\n\n<!-- x -->\n\n-\n").texts == ["Text."]


def test_restructured_text(read_as):
    text = (
        ".. _top:\n\n=====\nTools\n=====\n\n.. index::\n   single: saw\n\nSaws\n----\n\n"
        ".. function:: cut(wood)\n\n   Cuts wood, like so::\n\n"
        "      cut(a)\n\n      cut(b)\n\n   It is loud.\n\n"
        "   .. versionadded:: 3.2\n\n.. note::\n\n   Wear gloves.\n"
    )
    assert read_as("a.txt", text).headed == [
        ("Tools > Saws > cut(wood)", ".. function:: cut(wood)\nCuts wood, like so::"),
        ("Tools > Saws > cut(wood)", "```\ncut(a)\n\ncut(b)\n```"),
        ("Tools > Saws > cut(wood)", "It is loud.\n.. versionadded:: 3.2"),
        ("Tools > Saws", ".. note::\nWear gloves."),
    ]


def test_a_rule_under_a_sentence_does_not_make_it_a_heading(read_as):
    assert read_as("a.txt", "Call the bank.\n---\nBuy milk.").texts == ["Call the bank.", "Buy milk."]


def test_long_prose_is_cut_between_sentences(read_as):
    sentences = [f"Dr. Rao counted {number} herons by the old mill." for number in range(100)]
    texts = read_as("a.txt", " ".join(sentences)).texts
    assert " ".join(texts) == " ".join(sentences)
    assert all(text.startswith("Dr. Rao") and len(text) <= 660 for text in texts)


def test_text_without_punctuation_is_cut_at_lines(read_as):
    lines = [f"entry number {number} of the list" for number in range(9000)]
    found = read_as("a.txt", "\n".join(lines))
    assert "\n".join(found.texts) == "\n".join(lines)
    assert max(map(len, found.texts)) < 700


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["Go on. ", "word " * 700, "\n", "e.g. ", "x" * 900, "好。", "Why? "]), max_size=30))
def test_cutting_loses_only_white_space(parts):
    text = "".join(parts)
    assert "".join("".join(cut_prose(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read_as, encoding, line_end):
    found = read_as("a.txt", "Zoë’s café\ncosts €5.\n\nSøren left.".replace("\n", line_end).encode(encoding))
    assert (found.texts, found.notices) == (["Zoë’s café\ncosts €5.", "Søren left."], [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Запасной ключ лежит под синим горшком у двери. Не забудь полить цветы вечером.", "cp1251"),
        ("Zapasowy klucz leży pod niebieską doniczką. Proszę podlać kwiaty, bo są już zwiędłe.", "cp1250"),
        ("Náhradní klíč leží pod modrým květináčem. Příští týden přijede můj starší bratr.", "cp1250"),
        ("予備の鍵は青い植木鉢の下にあります。夕方に花に水をやるのを忘れないでください。", "cp932"),
    ],
)
def test_another_code_page_is_read_with_a_warning(read_as, text, encoding):
    found = read_as("a.txt", text.encode(encoding))
    assert found.texts == [text]
    assert "encoding" in found.why("warning")


def test_one_stray_byte_does_not_spoil_utf8(read_as):
    found = read_as("a.txt", "Zoë’s ".encode() + b"caf\xe9 opens.")
    assert found.texts == ["Zoë’s café opens."]
    assert "not UTF-8" in found.why("warning")


def test_a_late_accent_decides_the_encoding(read_as):
    assert read_as("a.txt", b"Plain.\n\n" * 20_000 + b"Caf\xe9").texts[-1] == "Café"
