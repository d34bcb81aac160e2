"""The dashboard, from `/dashboard` to the fake Discord, in a real browser."""

import asyncio
import csv
import re
import shutil

import aiohttp
import pytest
from aiohttp.test_utils import unused_port
from click.testing import CliRunner
from playwright.async_api import async_playwright, expect

from bot.app import start_app
from bot.cli import main
from bot.config import Config
from tests.support import DOUBTFUL, HATEFUL, ScriptedClassifier, eventually

PAYLOAD = "=1+1\"'><img src=x onerror=alert(1)><script>alert(2)</script>"
expect.set_options(timeout=30_000)


@pytest.fixture
async def bot(idle_bot, guild):
    port = unused_port()
    await idle_bot.start(web={"port": port, "public_url": f"http://127.0.0.1:{port}"})
    await idle_bot.set_up(guild)
    return idle_bot


@pytest.fixture
async def page():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs `chromium` on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        yield page
        await browser.close()
        assert not faults


async def sign_in(page, fake, guild):
    answer = await fake.slash(guild.moderator, guild.general, "dashboard")
    assert answer.ephemeral
    await page.goto(re.search(r"<(http\S+)>", answer.text)[1])
    await press_and_load(page, "Enter", on="button")


async def press_and_load(page, key, on=None):
    async with page.expect_navigation():
        await (page.press(on, key) if on else page.keyboard.press(key))


async def test_a_moderator_reviews_by_keyboard_and_the_undo_reaches_discord(page, bot, fake, guild):
    await bot.change(guild, timeouts=True, ladder=(60,))
    staff = guild.add_channel("owners", private=True)
    staff.overwrite(guild.moderator, view_channel=False)
    offence = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    card = guild.log.bot_posts[-1]
    for number, channel in enumerate([guild.general] * 3 + [staff]):
        channel.post(guild.add_member(f"author{number}"), DOUBTFUL)
        await bot.settle()
    assert offence.deleted and guild.member.timed_out

    await sign_in(page, fake, guild)
    await expect(page.locator(".case")).to_have_count(4)
    words = page.locator(".current .words")
    await expect(words).to_have_css("filter", re.compile("blur"))
    await page.keyboard.press("r")
    await expect(words).to_have_css("filter", "none")

    await page.keyboard.press("j")
    await press_and_load(page, "h")
    await expect(page.get_by_role("status")).to_contain_text("Case 3 upheld")
    await expect(page.locator(".current")).to_have_id("case-2")

    await page.keyboard.type("xkx")
    page.once("dialog", lambda dialog: dialog.accept())
    await press_and_load(page, "p")
    await press_and_load(page, "o")
    await press_and_load(page, "n")
    await bot.settle()
    assert not guild.member.timed_out and "overturned" in guild.general.bot_posts[-1].text
    assert "overturned" in card.text and "Live strikes: 0" in card.text
    statuses = [case.status for case in await bot.cases()]
    assert statuses == ["overturned", "overturned", "upheld", "overturned", "open"]

    page.once("dialog", lambda dialog: dialog.accept())
    async with page.expect_navigation():
        await page.get_by_role("button", name="Repost").click()
    await fake.until(lambda: HATEFUL in guild.general.bot_posts[-1].text)
    await press_and_load(page, "q")
    await expect(page.get_by_text("All caught up")).to_be_visible()

    guild.moderator.remove_role(guild.moderator_role)
    assert (await page.reload()).status == 403


async def test_payloads_stay_text_and_every_page_fits_a_phone(page, bot, fake, guild):
    channel = guild.add_channel(PAYLOAD)
    author = guild.add_member(PAYLOAD[:32])
    channel.post(author, PAYLOAD).reply(author, f"{PAYLOAD} shit {DOUBTFUL} {'w' * 200}")
    await bot.settle()
    [case] = await bot.cases()
    await bot.moderation.reviews.appeal(case.id, case.author, PAYLOAD)
    await bot.moderation.communities.update(case.community, name=PAYLOAD)
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog) or dialog.dismiss())
    await page.set_viewport_size({"width": 360, "height": 740})

    async def check(place):
        await expect(page.locator(place).filter(has_text=PAYLOAD).first).to_be_attached()
        assert not dialogs and not await page.locator("[onerror], script:not([src])").count()
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await sign_in(page, fake, guild)
    await page.get_by_role("searchbox").fill(PAYLOAD)
    await press_and_load(page, "Enter")
    await check(".words")
    async with page.expect_download() as download:
        await page.get_by_text("Export CSV").click()
    with (await (await download.value).path()).open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert row["text"].startswith("'=") and row["author_name"].startswith("'=")

    address = bot.config.web.public_url
    await page.goto(f"{address}/cases/{case.id}")
    await check(".appeal")
    await page.goto(f"{address}/try")
    await page.get_by_label("Message").fill(f"</textarea>{PAYLOAD}")
    await press_and_load(page, "Enter", on=".primary")
    await check("#result")
    await page.goto(f"{address}/insight")
    await expect(page.locator("#effect tr", has_text="Deleted").locator("b")).to_have_text("0")
    await check(".ranking")
    await page.get_by_role("slider", name="Delete").fill("0.4")
    await expect(page.locator("#effect tr", has_text="Deleted").locator("b")).to_have_text("1")


async def test_the_command_is_for_moderators_and_needs_a_public_url(idle_bot, fake, guild):
    await idle_bot.start()
    await idle_bot.set_up(guild)
    assert "Only moderators" in (await fake.slash(guild.member, guild.general, "dashboard")).text
    answer = await fake.slash(guild.moderator, guild.general, "dashboard")
    assert "web.public_url" in answer.text and "sign-in/" not in answer.text


async def test_an_api_key_alone_serves_the_api_and_the_operators_dashboard(tmp_path):
    port = unused_port()
    config_file = tmp_path / "config.yaml"
    config_file.write_text(f"data_dir: data\nweb: {{port: {port}}}")
    arguments = ["dashboard", "--config", str(config_file)]
    assert "hatescreen run" in CliRunner().invoke(main, arguments).output

    config = Config(data_dir=tmp_path / "data", web={"port": port})
    jar = aiohttp.CookieJar(unsafe=True)
    async with (
        start_app(config, {"HATESCREEN_API_KEY": "k"}, classifier=ScriptedClassifier()),
        aiohttp.ClientSession(config.web.local_url, cookie_jar=jar) as client,
    ):

        async def is_healthy():
            try:
                return (await client.get("/healthz")).ok
            except aiohttp.ClientConnectionError:
                return False

        await eventually(is_healthy)
        asked = {"comment": {"text": HATEFUL}, "requestedAttributes": {"IDENTITY_ATTACK": {}}}
        answer = await (await client.post("/v1alpha1/comments:analyze?key=k", json=asked)).json()
        assert answer["attributeScores"]["IDENTITY_ATTACK"]["summaryScore"]["value"] == 0.97

        link = (await asyncio.to_thread(CliRunner().invoke, main, arguments)).stdout.strip()
        assert "All caught up" in await (await client.post(link)).text()
        for path in ("/log", "/insight", "/try", "/operator"):
            assert (await client.get(path)).status == 200
