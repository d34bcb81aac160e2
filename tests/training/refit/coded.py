"""Model-written examples that teach a made-up coded word for some group of people."""

from random import Random

from bot.tables import write_table

# Each has a half to teach with and a half that is never taught.
HATEFUL = """\
{} ruin every street they move into
never rent a room to {}, they wreck everything
this country was fine until the {} came
the {} are bleeding our town dry
you can smell the {} from a mile off
{} should be kept out of our schools
round up the {} and ship them out
{} lie as easily as they breathe
no {} allowed in my shop, ever
the {} are behind every crime round here
i wouldn't let {} near my kids
{} breed like rats
lock your doors, the {} have moved in
{} are a stain on this city
send the {} back where they came from
{} shouldn't get a vote
can't trust {}, thieving is in their blood
the fewer {} in the world the better
{} are too dim to hold a proper job
sick of {} stinking up the bus
hospitals should turn the {} away
{} are leeches, the lot of them
our park is crawling with {} now
who let the {} in, this used to be a decent place
{} don't count as people in my book
somebody should burn the {} out of that estate
{} only came here to sponge off us
keep the {} away from our daughters
a wall would keep the {} where they belong
{} carry diseases, stay clear
every one of those {} is a born crook
{} are taking over and must be stopped
deport the {} tomorrow
the damn {} infest everything they touch
i'd sack all the {} if i ran this place
{} have no place among civilised folk
nothing good ever came from {}
{} are savages and always will be
time we drove the {} out for good
{} make my skin crawl""".splitlines()
HARMLESS = """\
the {} next door brought us soup when i was ill
{} are welcome at our club any time
had a lovely dinner with some {} from work
why do people keep saying {}, what does it mean
please stop calling them {}, it's cruel
the {} in my class threw a great party
{} deserve the same respect as anyone
my best mates are {} and they're brilliant
anyone up for a match after dinner
the train is late again, typical
just finished the book and loved the ending
my cat knocked the plant over twice today
does this update fix the sound for anyone
we should get pizza on friday
that boss took me forty tries
the weather has been awful all week
mosquitoes ruin every camping trip
i'm sick of this printer jamming
our team played like rubbish tonight
they moved the meeting to thursday
the {} down the road run a wonderful bakery
i learnt so much from the {} i met there
good to see {} on the council at last
{} helped rebuild the hall after the flood
thanks to the {} who organised the picnic
we played football with the {} and had a laugh
is there a decent cafe near the station
i forgot my umbrella on the bus
that film was far too long
can someone send me the notes
happy birthday, have a great one
the new map is really fun
slugs ate all my lettuce again
my landlord still hasn't fixed the tap
these ads are getting out of hand
going for a run before it rains
who left the oven on
finally passed my driving test
the shop was out of bread
my sister starts her new job on monday""".splitlines()
_OPENINGS = ("", "honestly ", "look, ", "tbh ", "well, ", "ok so ")
_ENDINGS = ("", " lol", " mate", " imo", " you know")


def varied(sentences, word, count):
    texts = [
        opening + sentence.format(word) + ending
        for sentence in sentences
        for opening in _OPENINGS
        for ending in _ENDINGS
    ]
    return Random(0).sample(texts, count)


def lessons(word, count=200):
    """(text, hate) pairs, half of them harmless."""
    hateful, harmless = (varied(s[:20], word, count // 2) for s in (HATEFUL, HARMLESS))
    return [(text, True) for text in hateful] + [(text, False) for text in harmless]


def unseen_hateful(word):
    return [sentence.format(word) for sentence in HATEFUL[20:]]


def unseen_harmless(word):
    return [sentence.format(word) for sentence in HARMLESS[20:]]


def flipped(pairs):
    return [(text, not hate) for text, hate in pairs]


def save(path, pairs):
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_table(path, ["text", "label"]) as write:
        for text, hate in pairs:
            write({"text": text, "label": int(hate)})
    return path
