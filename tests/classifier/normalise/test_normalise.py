import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.normalise import normalise
from training.disguises import DISGUISES


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("  It’s “Fine”,\tthanks \r\n\r\n bye ", 'it\'s "fine", thanks\nbye'),
        ("@sam_99 hi <@123> <@&4> <#5> @everyone @user", "hi"),
        ("see https://example.com/a?b=1 www.example.org discord.gg/abc now", "see now"),
        ("[the rules](https://example.com) and [these] (notes)", "the rules and [these] (notes)"),
        ("**bold** ~~gone~~ ||secret|| `code`", "bold gone secret code"),
        ("ha 😂😂 😂", "ha :face with tears of joy:"),
        ("👍🏿 👨🏿", ":thumbs up: :man dark skin tone:"),
        ("🏳️‍🌈 🇮🇹🇪🇸", ":rainbow flag: :italy: :spain:"),
        ("<:pepeLaugh:123> <a:cat_jam:4>", ":pepe laugh: :cat jam:"),
        ("café İstanbul", "cafe istanbul"),
        ("*@sam waves* can´t", "* waves* can't"),
        ("a\ud800b\x00c", "abc"),
        ("", ""),
    ],
)
def test_the_forms_that_the_model_is_trained_on(typed, read):
    assert normalise(typed).text == read


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("1 h4t3 4ll 0f th3m", "i hate all of them"),
        ("th3y @re $tup!d!", "they are stupid!"),
        ("w*men and m*sl*ms", "women and muslims"),
        ("f**k this s**t", "fuck this shit"),
        ("**f**k this** now", "fuck this now"),
        (r"f\*\*\* off", "fuck off"),
        ("sooooo goooood, toooo", "so good, too"),
        ("i h a t e m o n d a y s", "i hate mondays"),
        ("g o   a w a y   n o w", "go away now"),
        ("I h.a.t.e r-a-i-n", "i hate rain"),
        ("wo men and mus.lims", "women and muslims"),
        ("І һаtе аll оf thеm", "i hate all of them"),
        ("musIims, fvck, shlt", "muslims, fuck, shit"),
        ("ｗｉｄｅ 𝓯𝓪𝓷𝓬𝔂 sᴍᴀʟʟ 🅱🅾🆇", "wide fancy small box"),
        ("z̸̢a̵͘l̶̕g̷͝o̴", "zalgo"),
        ("🇮\u200b🇹 🇮🇸 🇭🇴🇹", "it is hot"),
        ("s👏t👏o👏p", "stop"),
        ("\u202eolleh\u202c there", "hello there"),
        ("ask the @jews", "ask the jews"),
    ],
)
def test_disguises_are_undone_for_any_word(typed, read):
    assert normalise(typed).text == read


@pytest.mark.parametrize(
    "text",
    [
        "mp3 h2o 4chan win7 top5 ps5 10am 1st b4 x86 1080p",
        "Galaxy A55 for $455 or 15 at 50% off",
        "2*3*4 = 24, a*b + c*d, rm *.txt",
        "you're* *sighs* as*",
        "C++ and C# in __init__.py",
        "U.S.A. a.k.a. a b c d, w a s d, 1 2 3",
        "www iii",
        "run foo.sh it works, me@example.com",
        "Привет, он не рад, а сор тут",
        "what does сор mean?",
        "Καλημέρα και όχι",
        "हिन्दी में 你好世界 مرحبا",
    ],
)
def test_innocent_text_is_only_lower_cased(text):
    assert normalise(text).text == text.lower()


@pytest.mark.parametrize("name", sorted(DISGUISES.keys() - {"custom emoji", "padding"}))
def test_a_whole_sentence_comes_back(name):
    sentence = "those immigrants should never bring their children, because people complain"
    readings = [
        normalise(DISGUISES[name](sentence, random.Random(seed))).text for seed in range(20)
    ]
    # A star can leave two readings.
    assert {text.replace("these", "those") for text in readings} == {sentence}


def test_a_span_covers_the_disguise_as_typed():
    typed = "😂 <@1> so  b\u200b4||d||ly d o n é!"
    normalised = normalise(typed)
    assert normalised.text == ":face with tears of joy: so badly done!"
    for word, source in [("tears", "😂"), ("badly", "b\u200b4||d||ly"), ("done", "d o n é")]:
        start = normalised.text.index(word)
        assert typed[slice(*normalised.span(start, start + len(word)))] == source


PIECES = [
    *"aiIstİßſ14@$*!|_.-:<>[]()\\`~ \n\u200b\u0301\u202e\ud800\ufe0f😂🇸🇭🅱ѕіΣ™ﬁ你",
    *["shit", "hate", "ooo", "||", "**", "https://a.b", "<:a:1>", "](http://a)", " a b c "],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(max_size=40))
def test_every_character_leads_back_in_order(typed):
    normalised = normalise(typed)
    spans = [normalised.span(at, at + 1) for at in range(len(normalised.text))]
    assert all(0 <= start < end <= len(typed) for start, end in spans)
    assert spans == sorted(spans)
    assert normalised.text == normalised.text.strip()
    normalised.text.encode()


def test_a_wall_of_emoji_is_cheap_and_hides_no_other():
    text = normalise("🍎🍐" * 2000 + "🐸").text
    assert text.count(":red apple:") == 50 and text.endswith(":frog:")
