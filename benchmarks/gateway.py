"""From Discord's gateway, through the real discord.py, to a committed decision."""

from benchmarks import machine
from benchmarks.run import Run
from benchmarks.servers import set_up_servers
from training.evaluation.tables import Table

SERVERS = 25


async def measure(run: Run) -> list[Table]:
    chat, times, cpu = run.chat, {}, {}
    async with set_up_servers(run, SERVERS) as servers, servers.with_bot(one_core=True) as bot:
        await servers.flood(bot, chat.warm_up)
        for name, texts in chat.sets.items():
            before = machine.cpu_seconds(bot.process.pid)
            times[name] = await servers.flood(bot, texts) / len(texts)
            cpu[name] = max(machine.cpu_seconds(bot.process.pid) - before, 0.01) / len(texts)
    rows = run.against_detoxify("Gateway to committed decision", times, 50)
    rows.append(chat.rates("For each second of the bot's CPU time", cpu))
    return [
        Table(f"The gateway: messages a second on one core, {SERVERS} servers", chat.header, rows)
    ]
