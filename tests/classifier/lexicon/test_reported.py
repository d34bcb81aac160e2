"""Mistakes that users of other filters have reported, one for each kind."""

import pytest

from classifier.lexicon import Lexicon
from classifier.normalise import normalise

CLEAN = [
    # https://github.com/TwiN/go-away/issues/13
    "Our away match is in Scunthorpe, then Penistone next week",
    # https://github.com/jo3-l/obscenity/issues/124
    "The risk assessment is due before the assembly",
    # https://github.com/jo3-l/obscenity/issues/122
    "Which rapper is headlining on Saturday?",
    # https://github.com/jo3-l/obscenity/issues/67
    "I started kung fu lessons last month",
    # https://github.com/sm64js/sm64js/issues/77
    "That boss hit me twice and the push it gives is huge",
    # https://github.com/Sheezy-Art/sheezy-hub/issues/320
    "We are reading Moby Dick for book club",
    # https://github.com/mozilla/addons-linter/issues/1885
    "Our queer book club meets on Fridays and everyone is welcome",
    # https://github.com/get-alex/alex/issues/78
    "I am gay and this server has been really kind to me",
    # https://github.com/conversationai/perspectiveapi/issues/19
    "Slavery was an atrocity and racism still hurts people today",
    # https://github.com/unitaryai/detoxify/issues/56
    "anyone selling mana pots? need them to kill the swamp boss",
    # https://github.com/LightsHope/issues/issues/1159
    "Vi fick biljetter innan de tog slut",
    # https://github.com/H-uru/Plasma/pull/1108
    "Le bus est en retard aujourd'hui",
    # https://github.com/unixporn/trup/pull/115
    "Clip is here https://example.com/v/9x-shit-Q2k",
    # https://github.com/stephenhaunts/ProfanityDetector/issues/30
    '```\nkey = "Zk9/aSS+tIt/Qm4xw7Lp0A=="\n```',
]
PROFANE = [
    # https://github.com/conversationai/perspectiveapi/issues/33
    "Holy shit, that final round was brilliant",
    # https://github.com/python-discord/bot/issues/1469
    "this patch is sh\u200bi\u2060t",
    # https://github.com/python-discord/bot/pull/1513
    "this patch is sh\U000e0020it",
    # https://github.com/matthew-robertson/banned-word-tracker/issues/15
    "what a load of ѕhіt",
    # https://github.com/kangarko/ChatControl/issues/2693
    "what a load of 𝐬𝐡𝐢𝐭",
    # https://github.com/kangarko/ChatControl/issues/2693
    "this is 🇸 🇭 🇮 🇹",
    # https://github.com/Cog-Creators/Red-DiscordBot/issues/767
    "that update is shït",
    # https://github.com/strinking/futaba/issues/253
    "that ending was sh||it||",
    # https://github.com/nh-server/Kurisu/pull/235
    "that ending was s~~h~~**i**t",
    # https://github.com/DiscordGIR/GIRRewrite/pull/44
    "total bullsh[i](<https://example.org>)t",
    # https://github.com/jo3-l/obscenity/issues/98
    "this map is s h i t",
    # https://github.com/CodecademyCommunity/codecademy-discord-bot/issues/158
    "the lag is sh1t tonight",
    # https://github.com/dimitrismistriotis/alt-profanity-check/issues/71
    (
        "Thanks to all the lovely volunteers for the picnic, the music, the flowers and"
        " the cake, you bastard, and see you at the garden fair next spring"
    ),
]


@pytest.mark.parametrize("text", CLEAN)
def test_stays_clean(text):
    assert Lexicon.load().find(normalise(text)) == ()


@pytest.mark.parametrize("text", PROFANE)
def test_is_found(text):
    (match,) = Lexicon.load().find(normalise(text))
    assert match.term in ("shit", "bullshit", "bastard")
