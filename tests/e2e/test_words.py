"""`/words`: a server's own terms."""

import csv
import io

import pytest

from bot.moderation.word_lists import MAX_FILE_BYTES
from tests.fakes.discord import File
from tests.support import HATEFUL


@pytest.fixture
async def words(bot, fake, guild):
    await bot.set_up(guild)

    async def run(name, by=None, **options):
        who = by or guild.admin
        return await fake.slash(who, who.guild.general, f"words {name}", **options)

    return run


async def test_a_term_is_live_at_once_in_disguise_and_only_in_its_server(bot, fake, guild, words):
    other = fake.add_guild("Other")
    await bot.settle()
    await bot.set_up(other)
    added = await words("add", term="Glorp", action="delete")
    assert added.ephemeral and "||Glorp" in added.text and "everyday" not in added.text
    posts = [guild.general.post(guild.member, t) for t in ("glorps", "a g l 0 r p", "GLОRP")]
    spared = [guild.general.post(guild.member, "hello"), other.general.post(other.member, "glorp")]
    await bot.settle()
    assert all(post.deleted for post in posts) and not any(post.deleted for post in spared)
    assert "no terms" in (await words("list", by=other.admin)).text

    await words("add", term="GLORP", action="warn")
    assert bot.settings(guild).words == {"GLORP": "warn"}
    await words("remove", term="glorp")
    assert "not among" in (await words("remove", term="glorp")).text
    await fake.press(guild.admin, await fake.slash(guild.admin, guild.log, "policy undo"), "Apply")
    assert bot.settings(guild).words == {"GLORP": "warn"}


async def test_an_allowed_word_escapes_word_rules_but_not_the_hate_score(bot, guild, words):
    await bot.change(guild, rules={"profanity": [{"action": "delete"}]})
    await words("add", term="glorp", action="delete")
    await words("allow", term="glorp city")
    await words("allow", term="shit")
    texts = ("off to Glorp City", "oh shit", "oh fuck", f"shit, {HATEFUL}")
    posts = [guild.general.post(guild.member, text) for text in texts]
    await bot.settle()
    assert [post.deleted for post in posts] == [False, False, True, True]


async def test_bad_terms_are_refused_and_everyday_ones_get_a_warning(bot, guild, words):
    for term, cause in [
        ("(x+)+y", "regular expressions"),
        ("glorp*", "Wildcards"),
        ("\u200b", "Nothing is left"),
        ("x" * 61, "at most 60"),
    ]:
        for name in ("add", "allow"):
            answer = await words(name, term=term)
            assert answer.ephemeral and cause in answer.text
    assert not bot.settings(guild).words and not bot.settings(guild).allowed_words
    assert "everyday word" in (await words("add", term="table")).text


async def test_admins_change_and_moderators_read(bot, guild, words):
    await words("add", term="glorp")
    term, file = {"term": "glorp"}, {"file": File("words.txt", b"zib")}
    for name, options in {"add": term, "allow": term, "remove": term, "import": file}.items():
        assert "Manage Server" in (await words(name, by=guild.moderator, **options)).text
    for name in ("list", "export"):
        assert "Only moderators" in (await words(name, by=guild.member)).text
    assert "||glorp" in (await words("list", by=guild.moderator)).text
    assert bot.settings(guild).words == {"glorp": "review"}


async def test_an_import_is_all_or_nothing(bot, fake, guild, words):
    for file, cause in [
        (File("a.csv", b"term,action\nglorp,warn\nzib*,warn\n"), "row 3: Wildcards"),
        (File("a.csv", b"term,action\nglorp,ban\n"), "row 2: The action"),
        (File("a.csv", b"term,action\nglorp,warn\nGlorp,allow\n"), "row 3: Row 2"),
        (File("a.csv", b"@everyone,action\nglorp,warn\n"), "no 'term' column"),
        (File("a.txt", b"glorp, zib, quux\n"), "row 1: Give one term"),
        (File("a.txt", b"\n\n"), "no terms"),
        (File("a.xlsx", b"PK\x03\x04" + bytes(range(256))), "binary"),
        (File("a.txt", "\n".join(f"zib {n}" for n in range(1001)).encode()), "limit is 1,000"),
    ]:
        answer = await words("import", file=file)
        assert cause in answer.text and not answer.pings
    downloads = len(fake.downloads)
    assert "600 kB" in (await words("import", file=File("a.txt", b"a" * (MAX_FILE_BYTES + 1)))).text
    assert len(fake.downloads) == downloads
    assert not bot.settings(guild).words

    from_notepad = File("a.txt", "glorp\r\n\r\ntable\r\nglorp \r\n".encode("utf-16"))
    answer = await words("import", file=from_notepad, action="warn")
    assert "everyday" in answer.text and "||table" in answer.text and "glorp" not in answer.text
    assert bot.settings(guild).words == {"glorp": "warn", "table": "warn"}


async def test_a_full_list_is_paged_and_exported_without_loss_or_formulas(bot, fake, guild, words):
    terms = {f"{'_~' * 26}zib {n}": "warn" for n in range(996)}
    terms |= {"=glorp": "delete", '-"quux"': "review", "+zork": "warn", "žluť 🐸": "delete"}
    await bot.change(guild, words=terms, allowed_words={"glorp city"})
    original = bot.settings(guild)
    first = await words("list")
    assert "of 1,001" in (await fake.press(guild.moderator, first, "More")).text
    assert "Only moderators" in (await fake.press(guild.member, first, "More")).text

    [file] = (await words("export")).files
    cells = [cell for row in csv.reader(io.StringIO(file.text)) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    await bot.change(guild, words={}, allowed_words=())
    await words("import", file=File(file.name, file.data))
    assert bot.settings(guild) == original
    assert not fake.refused
