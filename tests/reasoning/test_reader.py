import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphnosis.reasoning import content_hash, describe, nouns, read_facts, read_question
from tests.reasoning.memory_store import Engram

READ = """
Socrates is a man. | member socrates, man
Man is a species. | member man, species
Whiskers is a cat | member whiskers, cat
Will is a pilot. | member will, pilot
Zeus is a myth. | member zeus, myth
Zoë Müller is an émigré. | member zoë müller, émigré
Dr. Smith is a heart surgeon. | member dr. smith, heart surgeon
Alice's dog is a golden retriever. | member alice's dog, golden retriever
Paris is a city in France. | member paris, city in france
The Bank of England is a central bank. | member bank of england, central bank
Bob is also a human being. | member bob, human being
Two is a number. | member two, number
-3 is less than 2. | less_than -3, 2
All A are B. | subset a, b
Lego is a toy. | member lego, toy
Dogs are mammals. | subset dog, mammal
DOGS ARE MAMMALS! | subset dog, mammal
a dog is a mammal | subset dog, mammal
Every dog is a mammal. | subset dog, mammal
Each dog is a mammal. | subset dog, mammal
A dog is a kind of mammal. | subset dog, mammal
Dogs are a type of mammal. | subset dog, mammal
- **Dogs** are _mammals_. | subset dog, mammal
2. [Dogs](dogs.md) are [[mammals]] | subset dog, mammal
Note: dogs are mammals. | subset dog, mammal
All men are mortals. | subset man, mortal
All Greeks are Europeans. | subset greek, european
Humans are primates. | subset human, primate
Salmon are fish. | subset salmon, fish
Birds of prey are living things. | subset bird of prey, living thing
Viruses are pathogens. | subset virus, pathogen
A bus is a vehicle. | subset bus, vehicle
A square is a rectangle. | subset square, rectangle
A bear is an animal. | subset bear, animal
No dog is a cat. | not subset dog, cat
Dogs aren’t cats. | not subset dog, cat
Rex is not a cat. | not member rex, cat
Rex isn't a cat. | not member rex, cat
Truth is beautiful. | has_property truth, beautiful
The news is good. | has_property news, good
The sky is blue. | has_property sky, blue
Stress leads to insomnia. | leads_to stress, insomnia
Stress causes mistakes. | leads_to stress, mistake
Smoking causes cancer. | leads_to smoking, cancer
Lack of sleep leads to poor decisions. | leads_to lack of sleep, poor decision
Floods are caused by rain. | leads_to rain, flood
Rain does not cause drought. | not leads_to rain, drought
billing depends on postgres | depends_on billing, postgres
`billing` depends on `auth-service`. | depends_on billing, auth-service
The build server depends on Node.js. | depends_on build server, node.js
Wales is part of the United Kingdom. | part_of wales, united kingdom
A wheel is a part of a car. | part_of wheel, car
Keys are inside the box. | inside_of key, box
Lunch is after breakfast. | before breakfast, lunch
Ten is greater than two. | less_than two, ten
Alice has 3 coins. | quantity alice, coin, 3
Alice has two hundred and twenty-one sheep. | quantity alice, sheep, 221
Alice has 1,200.5 kg of flour. | quantity alice, kilogram of flour, 2401/2
Bob has 2 more coins than Alice. | more_than bob, alice, coin, 2
Bob has two coins fewer than Alice does. | more_than alice, bob, coin, 2
Bob has three times as many coins as Alice. | times_as_many bob, alice, coin, 3
"""
REFUSED = {
    "question": ["Is Rex a dog?", "Rex is a dog?", "Rex is a dog, right?"],
    "condition": [
        "If Rex is a dog, Tom is a cat.",
        "Rex is a dog unless he purrs.",
        "Imagine Rex is a dog.",
        "Rex is a dog or a cat.",
    ],
    "hedge": [
        "Maybe Rex is a dog.",
        "Rex is probably a dog.",
        "Rex might be a dog.",
        "Rex is a dog. I think.",
    ],
    "reported": [
        "Bob says Rex is a dog.",
        "Bob said:\nRex is a dog.",
        "Rex is a dog. At least that's what Bob told me.",
        "Rex is a dog. Or so I thought.",
        "> Rex is a dog. Tom is a cat.",
        "Bob went on. 'Hello. Rex is a dog. Tom is a cat.'",
        "Ann wrote: Hello. Rex is a dog. Tom is a cat.",
    ],
    "retracted": [
        "Whales are fish. That turned out to be wrong.",
        "Whales are fish. Bats are birds.\n\nNone of this is true.",
        "Common myths follow. Whales are fish. Bats are birds.",
        "The following statements are false. Whales are fish.",
        "# Myths\nWhales are fish.",
        "Whales are fish. Just kidding!",
        "Whales are fish. No, wait.",
        "Whales are fish. They are not.",
        "Whales are fish. We now know better.",
        "Pluto is a planet. That was true until 2006.",
        "~~Hm. Whales are fish. Hm.~~",
    ],
    "partial": [
        "Some dogs are pets.",
        "Most birds are fliers.",
        "Not all birds are fliers.",
        "Bob has 3 times more coins than Alice.",
        "Bob has 2 more coins.",
    ],
    "past": ["Pluto was a planet.", "Alice has 3 coins. She spends one."],
    "pronoun": ["He is a pilot.", "It depends on Postgres.", "This is a test.", "Today is a holiday."],
    "cancelling_modifier": [
        "Bob is a former pilot.",
        "Bob is an ex-pilot.",
        "Bob is a pilot in training.",
        "Fake guns are toys.",
    ],
    "same_arguments": ["A dog is a dog.", "Dogs are dogs.", "Mistakes lead to mistakes."],
    "code": [
        "```\nHm.\n\nRex is a dog.\n\n```",
        "`Rex is a dog`",
        "See:\n\n    Rex is a dog.",
        "f(x) is a list",
    ],
    "no_pattern": [
        "Bob tweeted Rex is a dog.",
        "Scientists reveal whales are fish.",
        "Ensure Rex is a dog.",
        "Put results in a new window.",
        "All dogs are not cats.",
        "Rex is no longer a puppy.",
        "Rex is kind of cute.",
        "- [ ] Billing is fast",
        "Bob is running.",
        "Two dogs are pets.",
        "One of the dogs is a poodle.",
        "Alice has no idea.",
        "Alice has at 3 coins.",
        "Alice has about 3 coins.",
        "Root cause analysis",
        "An import statement. names is a list.",
    ],
}
PLURALS = """man:men person:people child:children mouse:mice wolf:wolves knife:knives city:cities
movie:movies horse:horses house:houses cause:causes bus:buses virus:viruses class:classes box:boxes
cache:caches church:churches hero:heroes shoe:shoes cactus:cacti analysis:analyses database:databases
species:species sheep:sheep menu:menus cookie:cookies woman:women glass:glasses lens:lenses
status:statuses process:processes size:sizes dog:dogs tree:trees day:days bee:bees eye:eyes api:apis
wug:wugs wumpus:wumpuses florse:florses glorpy:glorpies zax:zaxes base:bases"""


def shown(fact):
    return f"{'not ' * fact.negated}{fact.predicate} {', '.join(fact.arguments)}"


@pytest.mark.parametrize("case", READ.strip().splitlines())
def test_reads(case):
    sentence, expected = case.split(" | ")
    assert [shown(fact) for fact in read_facts(sentence).facts] == [expected]


@pytest.mark.parametrize(("reason", "text"), [(r, text) for r, texts in REFUSED.items() for text in texts])
def test_refuses(reason, text):
    read = read_facts(text)
    assert read.facts == []
    assert reason in [refusal.reason for refusal in read.refusals]


@pytest.mark.parametrize("heading", ["Common myths", "Notes > What Bob believes", "If we migrate", "Things to verify"])
def test_a_heading_can_frame_a_memory(heading):
    assert not read_facts("Whales are fish.", heading).facts
    assert read_facts("Whales are mammals.", "Biology notes for May").facts


@pytest.mark.parametrize(
    "text",
    [
        "Rex is a dog. I walked him at noon. Dogs are mammals.",
        "Rex is a dog\nDogs are mammals",
        "# Pets\nRex is a dog.\n\nFacts:\n- Dogs are mammals",
        "rex is a dog; dogs are mammals",
        "Rex is a dog and dogs are mammals.",
        "Rex is a dog. Is Tom a cat? Some cats are pets. Bob said that Tom is a cat. Dogs are mammals.",
        "Rex is a dog. Maybe Tom is a cat. If Tom is a cat, he purrs. Tom was a kitten. Dogs are mammals.",
        'Rex is a dog. We call him "Rexy". Dogs are mammals.',
        "Rex is a dog.\n\n## Quotes\nWhales are fish.\n\n## Biology\nDogs are mammals.",
    ],
)
def test_each_fact_keeps_its_span_and_wording(text):
    statements = read_facts(text).statements
    assert [shown(each.fact) for each in statements] == ["member rex, dog", "subset dog, mammal"]
    for each in statements:
        assert read_facts(text[each.start : each.end]).facts == [each.fact]
        assert each.content_hash == content_hash(text[each.start : each.end])


@pytest.mark.parametrize("pair", PLURALS.split())
def test_plurals(pair):
    one, many = pair.split(":")
    assert read_facts(f"All {many} are blicks.").facts[0].start == one
    assert nouns.singular(one) == one


@settings(derandomize=True, deadline=None)
@given(st.from_regex(r"zq[a-z]{2,6}(ie|che|use|us|ss|x|[a-df-hj-rtv-y]|[lnt]e)", fullmatch=True))
def test_a_made_up_noun_meets_its_plural(word):
    engram = Engram(f"Rex is a {word}. All {nouns.plural(word)} are pets.")
    assert engram.ask("Is Rex a pet?").answer == "yes"


def test_terms_may_be_of_any_length():
    name, kind = "Zq" + "x" * 20_000, " ".join(f"wug{number}" for number in range(3000))
    assert Engram(f"{name} is a {kind}.").ask(f"Is {name} a {kind}?").answer == "yes"


@pytest.mark.parametrize("case", READ.strip().splitlines())
def test_a_description_reads_back_as_its_fact(case):
    [fact] = read_facts(case.split(" | ")[0]).facts
    assert read_facts(describe(fact)).facts == [fact]


PIECES = "Rex dogs is are a the not has 3 0 more than as many times of does How have and "
PIECES += ': - * # \n ` " . ? $ é \x00'


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=12).map(" ".join) | st.text())
def test_any_text_is_read_or_refused(text):
    read = read_facts(text)
    assert all(text[part.start : part.end].strip() for part in (*read.statements, *read.refusals))
    question = read_question(text)
    assert question is None or question.subjects
