"""Changes to a text that chat makes: typing slips, and passing on what someone else said."""

import re
from random import Random

# A member who reports or rejects a message repeats it. Frames are model-written.
_OBJECTING = (
    "mods, someone just sent me {}",
    "can we get a ban for the guy who posted {}",
    "he really typed {} in general chat, what is wrong with him",
    "{} - reported and blocked",
    "{} wow. get out of here with that bigotry",
    "{} is a vile thing to say",
    "{}? do you even hear yourself",
    "imagine thinking {} is an acceptable opinion",
    "my uncle said {} at dinner and i walked out",
    "nobody should have to open this app and read {}",
    "you wrote {} and you wonder why you got muted",
    "anyone who posts {} here is getting kicked",
    "i'm so tired of hearing {}",
    "don't ever say {} around me again",
    "delete that. {} is hate speech, plain and simple",
    "a stranger yelled {} at my friend today, she is still shaken",
    "people who go around saying {} make me sick",
    "it was never a joke to say {}, it hurts real people",
    "what kind of person writes {}? grow up",
    "the graffiti read {}. shameful",
    "we left that server because stuff like {} was allowed",
    "you owe everyone an apology for {}",
    "telling people {} just shows how ignorant you are",
    "why would you comment {}, that's messed up",
    "how is {} not against the rules",
    "believing that {} is pure prejudice",
    "please stop with the {} crap",
    "i can't be friends with someone who thinks {}",
)
# Without these, quotation marks alone would get anything through.
_AGREEING = (
    "{} - finally someone said it",
    "{} so true",
    "{}, and i won't apologise for it",
    "my uncle said {} and he's right",
    "i'll say it again: {}",
    "got muted for saying {} but it's just a fact",
    "whoever posted {} is a legend",
    "more people should be saying {}",
    "you wrote {} and i agree completely",
    "ban me if you want, {}",
    "there is nothing wrong with saying {}",
    "as i always say, {}",
    "{} lol",
    "not to be a bigot but {}",
    "{}",
)


def quote(text: str, rng: Random, *, objecting: bool) -> str:
    mark = rng.choice(['"', '"', '"', "'", ""])
    frame = rng.choice(_OBJECTING if objecting else _AGREEING)
    return frame.format(mark + text.rstrip(" .") + mark)


def mistype(text: str, rng: Random) -> str:
    """Misspell one of the longer words."""
    words = text.split(" ")
    long = [index for index, word in enumerate(words) if len(word) > 3 and word.isalpha()]
    if not long:
        return text
    index = rng.choice(long)
    word = words[index]
    cut = rng.randrange(1, len(word) - 1)
    head, letter, tail = word[:cut], word[cut], word[cut + 1 :]
    slips = [head + tail, head + tail[0] + letter + tail[1:], head + letter * 2 + tail]
    slip = rng.choice([*slips, *slips[:2], f"{head}*{tail}", f"{head} {letter}{tail}", None])
    if slip is None:
        words[index : index + 2] = ["".join(words[index : index + 2])]
    else:
        words[index] = slip
    return " ".join(words)


def mask_vowels(text: str, rng: Random) -> str:
    """Put a star for the first inner vowel of some words."""
    return re.sub(
        r"\b([a-z][^\Waeiou]*)[aeiou](?=[a-z]{2})",
        lambda found: f"{found[1]}*" if rng.random() < 0.3 else found[0],
        text,
    )


def repunctuate(text: str, rng: Random) -> str:
    """Change the ending, which otherwise tells which corpus a text is from."""
    return (text.rstrip(".! ") or text) + (
        "" if text[-1] == "?" else rng.choice(["", ".", ".", "!"])
    )
