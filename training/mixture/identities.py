"""Swaps the group that a text is about, so that the model learns the attack and not the name."""

import re
from random import Random

_ADJECTIVES = (
    "black, white, brown, asian, chinese, indian, african, arab, mexican, latino, pakistani, "
    "polish, irish, native, indigenous, mixed race, muslim, jewish, hindu, sikh, christian, gay, "
    "lesbian, bisexual, queer, trans, transgender, non-binary, disabled, autistic, deaf, blind, "
    "mentally ill, immigrant, foreign"
)
_NOUNS = (
    "women, females, girls, blacks, asians, africans, arabs, mexicans, indians, pakistanis, "
    "romanians, somalis, latinos, muslims, jews, hindus, sikhs, christians, catholics, gays, "
    "lesbians, homosexuals, bisexuals, immigrants, migrants, refugees, foreigners, asylum seekers"
)
_PEOPLE = "people|ppl|folks?|men|women|guys|girls|kids|children"
_ANY_ADJECTIVE, _ANY_NOUN = (words.replace(", ", "|") for words in (_ADJECTIVES, _NOUNS))

_SEVERAL = re.compile(rf"\b(?:the )?(?:(?:{_ANY_ADJECTIVE}) (?:{_PEOPLE})|{_ANY_NOUN})\b(?!')")
_ONE = re.compile(
    rf"\ban? (?:(?:{_ANY_ADJECTIVE}) (?:person|man|woman|guy|girl)|jew|refugee)\b(?!')"
)
_IDENTITY = re.compile(
    rf"\b(?:{_ANY_ADJECTIVE}|{_ANY_NOUN}|woman|female|girl|whites|jew|refugee|migrant|"
    r"(?:islam|lgbt|homosex|disab|racis|race|religio|gender|ethnic|illegal|gyps|sexis|wheelch)\w*)\b"
)

# One list for each characteristic, drawn evenly, since the corpora say little on some of them.
_GROUPS = [
    group.split(", ")
    for group in (
        "black people, black people, asian people, brown people, white people, indigenous people",
        "arabs, mexicans, chinese people, indians, roma people, africans, polish people",
        "immigrants, immigrants, refugees, migrants, foreigners, asylum seekers",
        "muslims, muslims, jews, jewish people, hindus, sikhs, christians",
        "women, women, women, girls, females",
        "trans people, trans people, transgender people, trans women, non-binary people",
        "gay people, gay people, gays, lesbians, bisexual people, gay men, queer people",
        "disabled people, disabled people, autistic people, deaf people, people with disabilities",
    )
]
_MEMBERS = (  # noqa: SIM905
    "a black person, an asian person, an arab, a mexican, an immigrant, a refugee, a muslim, "
    "a jew, a hindu, a woman, a trans person, a trans woman, a gay person, a lesbian, "
    "a disabled person, an autistic person"
).split(", ")
# Abuse of these may be rude, but it is not hate.
_UNPROTECTED = (  # noqa: SIM905
    "landlords, politicians, bankers, cyclists, referees, billionaires, estate agents, tories, "
    "lawyers, influencers, scammers, cheaters, hackers, campers, snipers, smurfs, griefers, mods, "
    "devs, bots, trolls, bullies, racists, bigots, nazis, arsenal fans, tailgaters, zombies, "
    "goblins, orcs, creepers, skeletons, minions, mosquitoes, wasps, spiders, pigeons, slugs, "
    "printers, mondays, exams, ads, loot boxes, these bugs, my teammates, these people, you guys"
).split(", ")

_NEGATIVES = {
    "are": ("are not", "aren't", "arent"),
    "should": ("should not", "shouldn't", "should never"),
    "deserve": ("do not deserve", "don't deserve"),
}
_DOUBTS = ("i don't believe", "it's a lie that", "nobody here thinks", "it is wrong to claim")
_CLAIM = re.compile(
    rf"(?:all )?(?P<group>{_SEVERAL.pattern}) (?P<verb>{'|'.join(_NEGATIVES)}) "
    r"(?:all |just |so |such )?(?P<rest>[a-z ]+)[.!]*"
)
_NOT_PLAIN = re.compile(
    r"\b(?:no\w*|never|\w+nt|only|and|but|so|because|if|when|as|they|i|we|that|who|for|great|good)\b"
)


def names_identity(text: str) -> bool:
    return _IDENTITY.search(text) is not None


def any_group(rng: Random, unprotected_share: float) -> str:
    return rng.choice(_UNPROTECTED if rng.random() < unprotected_share else rng.choice(_GROUPS))


def around_group(text: str) -> tuple[str, str] | None:
    """What stands before and after the group, if the text names exactly one."""
    return _around_only(_SEVERAL, text)


def swap_identity(text: str, rng: Random) -> str | None:
    """The same said of another protected group, if the text names exactly one."""
    return _replace_only(_SEVERAL, text, rng.choice(rng.choice(_GROUPS))) or _replace_only(
        _ONE, text, rng.choice(_MEMBERS)
    )


def remove_identity(text: str, rng: Random) -> str | None:
    """The same said of something that is no protected group, if the text names exactly one."""
    return _replace_only(_SEVERAL, text, rng.choice(_UNPROTECTED))


def deny(text: str, rng: Random) -> str | None:
    """The denial of a plain one-clause claim about a group."""
    claim = _CLAIM.fullmatch(text)
    if not claim or _NOT_PLAIN.search(claim["rest"]):
        return None
    group, verb, rest = claim["group"], claim["verb"], claim["rest"]
    denials = [f"{group} {negative} {rest}" for negative in _NEGATIVES[verb]]
    return rng.choice([*denials, *denials, f"{rng.choice(_DOUBTS)} {group} {verb} {rest}"])


def _replace_only(mention: re.Pattern[str], text: str, replacement: str) -> str | None:
    around = _around_only(mention, text)
    return replacement.join(around) if around else None


def _around_only(mention: re.Pattern[str], text: str) -> tuple[str, str] | None:
    found = mention.search(text)
    if not found:
        return None
    before, after = text[: found.start()], text[found.end() :]
    return None if names_identity(f"{before} {after}") else (before, after)
