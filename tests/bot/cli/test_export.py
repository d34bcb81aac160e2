import json

from tests.bot.harness import ALICE, hatescreen
from tests.support import HATEFUL


async def test_export_works_while_the_bot_runs(core, tmp_path):
    case = await core.post(HATEFUL)
    await hatescreen(tmp_path, "export", "--output", str(tmp_path / "out.jsonl"))
    row = json.loads((tmp_path / "out.jsonl").read_text())
    expected = {"message_id": case.message_id, "author_id": ALICE.id, "text": HATEFUL}
    assert row.items() >= (expected | {"action": "delete", "status": "open"}).items()


async def test_export_without_a_database_says_so_and_makes_none(tmp_path):
    result = await hatescreen(tmp_path, "export", "--output", str(tmp_path / "out.csv"))
    assert (result.exit_code, "no database" in result.output) == (1, True)
    assert not (tmp_path / "data").exists()
