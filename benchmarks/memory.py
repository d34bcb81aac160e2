"""The running bot's memory, over a million messages in 2,500 servers."""

from itertools import islice

from benchmarks import machine
from benchmarks.run import Run
from benchmarks.servers import set_up_servers
from bot.store.opening import DATABASE_FILE
from training.evaluation.tables import Figure, Table

MESSAGES, SERVERS, STEPS = 1_000_000, 2500, 10


async def measure(run: Run) -> list[Table]:
    step, texts = run.sized(MESSAGES // STEPS), run.chat.endless()
    async with set_up_servers(run, run.sized(SERVERS)) as servers, servers.with_bot() as bot:
        pid, busiest = bot.process.pid, servers.all[0]
        rows = [["0", f"{machine.megabytes(pid):.0f}", "", ""]]
        resident = []
        for number in range(1, STEPS + 1):
            seconds = await servers.flood(bot, islice(texts, step))
            # Its chart loads matplotlib, as someone will in any bot that stays up.
            await servers.fake.slash(busiest.guild.admin, busiest.guild.general, "stats")
            resident.append(machine.megabytes(pid))
            stored = (servers.config.data_dir / DATABASE_FILE).stat().st_size / 1e6
            figures = (number * step, resident[-1], step / seconds, stored)
            rows.append([f"{figure:,.0f}" for figure in figures])
            servers.forget_messages()
        peak = machine.megabytes(pid, "VmHWM")
    growth = resident[-1] / resident[STEPS // 2 - 1] - 1
    run.figures += [
        Figure("Peak memory, MB", peak, at_most=300, style=".0f"),
        Figure("Growth of memory over the second half", growth, at_most=0.02),
    ]
    title = f"Memory with {len(servers.all):,} servers, connected in {bot.seconds_to_connect:.1f} s"
    return [Table(title, ["Messages", "Resident MB", "Messages a second", "Database MB"], rows)]
