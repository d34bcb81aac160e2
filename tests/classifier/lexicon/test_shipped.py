import csv
import random
from pathlib import Path

import pytest

from classifier.lexicon import Lexicon, is_bare_slur, is_everyday_word
from classifier.lexicon.shipped import shipped_terms
from classifier.normalise import normalise
from classifier.verdict import Category, Match, Severity
from training.disguises import DISGUISES

DICTIONARY = Path("/usr/share/dict/words")


def find(text):
    return Lexicon.load().find(normalise(text))


def test_a_match_points_at_what_was_typed():
    assert find("😂 oh s h 1 t!") == (Match("shit", Category.OTHER, Severity.STRONG, 5, 12),)


def test_every_term_is_found_as_itself():
    assert [
        term.word for term in shipped_terms() if [m.term for m in find(term.word)] != [term.word]
    ] == []


def test_general_swearing_is_never_severe_or_filed_under_an_identity():
    assert {match.category for match in find("fuck shit asshole bastard dick")} == {Category.OTHER}
    severe = {term.category for term in shipped_terms() if term.severity is Severity.SEVERE}
    assert severe.isdisjoint({Category.OTHER, Category.BEHAVIOUR, Category.PHYSICAL})


def test_no_phrase_is_milder_than_a_slur_inside_it():
    slurs = {term.word for term in shipped_terms() if term.severity is Severity.SEVERE}
    milder = [term.word for term in shipped_terms() if term.severity is not Severity.SEVERE]
    assert [phrase for phrase in milder if slurs.intersection(phrase.split())] == []


@pytest.mark.parametrize("name", DISGUISES)
def test_terms_are_found_in_every_disguise(name):
    for seed, word in enumerate(["shit", "bastard", "wanker", "fucking", "bullshit"] * 4):
        text = DISGUISES[name](f"oh {word}, no", random.Random(seed))
        assert [match.term for match in find(text)] == [word], text


@pytest.mark.parametrize(
    "text",
    [
        *["a$$", "@sshole", "a55", "b!+ch", "f@#k", "*uck", "f***ing", "a-hole", "🇸🇭🇮🇹"],
        *["shitgibbon", "dickbiscuit", "pieceofshit", "absofuckinglutely", "knob gobbler"],
        *["biitchez", "muthaphukka", "phuk3r", "wanker123", "ass hat", "you соск", "what a Dick"],
        *["```\nfuck\n```", "#fuckoff", "<:fuck_you:1>", "das ist shit", "you are such a slut, du"],
    ],
)
def test_other_forms_are_found(text):
    assert find(text)


@pytest.mark.parametrize(
    "text",
    [
        "gay lesbian queer trans muslim jew chinese black islam god dog hell idiot",
        "Niger, Nigeria, Pakistan, Fukushima, Matsushita, Cockburn, Atwater, Cumbria",
        "Dick Cheney, Dick Van Dyke and a Maine Coon",
        "summa cum laude, a chink in the armour, a diamond hoe, Homo sapiens",
        "shiitake, snigger, niggardly, FAQs, bona fide, cumsum, trackings",
        "he'll say who're he/she; is she male?",
        "woooop, it's hit, c l a s s",
        "🖕💩🍆 🇳🇪 🇸🇭 🇮🇹",
        "Hoe gaat het met je?",
        "Der Mann ist sehr dick",
        "Cum te cheamă?",
        "Hvilket fag er det?",
        "Je prends une douche",
        "Kike es mi amigo",
        "Paki abot po ng tubig",
        "Non puzzi, ma sono un bimbo",
    ],
)
def test_innocent_text_is_clean(text):
    assert find(text) == ()


@pytest.mark.skipif(not DICTIONARY.exists(), reason="needs a dictionary: Debian's wamerican")
def test_no_dictionary_word_matches_unless_it_is_listed():
    words = [word for word in DICTIONARY.read_text("utf-8").split() if "'" not in word]
    lines = [", ".join(words[start : start + 200]) for start in range(0, len(words), 200)]
    found = {(line[m.start : m.end].lower(), m.term) for line in lines for m in find(line)}
    unlisted = {word for word, term in found if word not in (term, term + "s", term + "es")}
    assert unlisted <= {"bimboes", "goddamed"}
    assert 100 < len(found) < 150


def test_coverage_of_an_independent_list_does_not_fall(corpus_mirror):
    (path,) = Path(corpus_mirror).glob("surge-ai/profanity/*/profanity_en.csv")
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row["text"] for row in csv.DictReader(file)]
    assert sum(bool(find(row)) for row in rows) / len(rows) >= 0.775


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("f4ggot", True),
        ("<@1> you fucking faggot!!! 😂🤣", True),
        ("faggot lol " * 50, True),
        ("he called me a faggot at school", False),
        ("shit", False),
        ("", False),
    ],
)
def test_bare_slurs(text, bare):
    assert is_bare_slur(normalise(text), find(text)) is bare


@pytest.mark.parametrize(
    ("word", "everyday"),
    [
        ("Apple", True),
        ("go away", True),
        ("gay", True),
        ("glorp", False),
        ("shit", False),
        ("", False),
    ],
)
def test_everyday_words(word, everyday):
    assert is_everyday_word(word) is everyday
