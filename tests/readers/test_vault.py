import pytest

from tests.readers.reading import reading


@pytest.fixture
def note(write, tmp_path):
    write(".obsidian/app.json", "{}")
    write(".trash/Old.md", "Deleted.")

    def note(content):
        write("People/Ana.md", content)
        return reading(tmp_path)

    return note


@pytest.mark.parametrize(
    "matter", ["tags: [kin, a/b]\naliases:\n  - Annie\n  - No", "tag: '#kin, a/b'\nalias: Annie, No"]
)
def test_front_matter(note, matter):
    found = note(f"---\n{matter}\ndate: 2024-03-05\ncity: Porto\n---\n# Ana\n## Health\nAllergic to nuts.")
    assert found.documents[0].titles == ("Ana", "People/Ana", "Annie", "No")
    assert found.headed == [("Ana #kin #a/b", "city: Porto"), ("Ana #kin #a/b > Health", "Allergic to nuts.")]
    assert found.passages[1].said_at == "2024-03-05"


@pytest.mark.parametrize("matter", ["tags: [kin\nx: : y", "a: &a [x, x]\nb: [*a, *a]", "a: " + "[" * 9000])
def test_malformed_front_matter_gives_the_body_and_a_warning(note, matter):
    found = note(f"---\n{matter}\n---\nLikes tea.")
    assert found.texts == ["Likes tea."]
    assert "malformed" in found.why("warning")
    assert found.completed


def test_rules_around_prose_are_not_front_matter(note):
    assert note("---\n\nLikes tea.\n\n---\nAnd cake.").texts == ["Likes tea.", "And cake."]


def test_links(note):
    found = note(
        "Met [[Ben#Work|him]], [[Cy#^b1]], [[Nowhere]] and [Di](Di%20Ng.md), not `[[code]]`. ^id1\n\n"
        "![[Plan]]\n\n![[photo.png]]\n\nThe end."
    )
    assert [passage.references for passage in found.passages] == [
        ("Ben#Work", "Cy", "Nowhere", "Di Ng", "Plan"),
        (),
    ]
    assert found.texts[0].endswith("`[[code]]`.")


def test_comments_are_dropped_outside_code(note):
    found = note("One %%secret%% two.\n\n%%\n# Secret\n\n[[Ben]]\n%%\n`a %% b %%`\n\n```\n%% kept %%\n```\n")
    assert found.texts == ["One two.", "`a %% b %%`", "```\n%% kept %%\n```"]


def test_an_unclosed_comment_loses_nothing(note):
    found = note("Sure 100%% now.\n\nMore.")
    assert found.texts == ["Sure 100%% now.", "More."]
    assert "never closed" in found.why("warning")


def test_outside_a_vault_percent_signs_are_text(read_as):
    assert read_as("a.md", "A %%b%% c").texts == ["A %%b%% c"]
