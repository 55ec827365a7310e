"""The real process's start, its memory, and its event loop while every paper is reloaded under heavy typing."""

import asyncio
import time

from benchmarks.live_bot import Crowd, arguments, cpu_seconds, loaded_stage, megabytes, papers_file, run
from tests.support.loopback_discord.stage import until

TYPING_PER_SECOND = 50
WARM_UP_SECONDS = 10
STALL_MILLISECONDS = 100
MEGABYTES = 300
RELOAD_PATIENCE_SECONDS = 600


def revise_every_paper(path):
    """So that the reload cleans, stores and indexes them all afresh."""
    path.write_bytes(path.read_bytes().replace(b'"abstract": "', b'"abstract": "Revised. '))


async def responsiveness(options, verdict):
    async with loaded_stage(options) as stage:
        channel = stage.discord.add_channel()
        await (await stage.start()).terminate()  # the first start also registers the commands

        began = time.monotonic()
        bot = await stage.launch(hurried=False)
        await until(lambda: len(stage.discord.gateway.identified) == 2)
        print(f"restart to connected: {time.monotonic() - began:.2f} s ({cpu_seconds(bot):.2f} s of CPU)")
        await bot.tick()

        crowd = Crowd(stage, [channel], options.seed)
        cpu_before = cpu_seconds(bot)
        async with crowd.doing(crowd.type, TYPING_PER_SECOND):
            await asyncio.sleep(WARM_UP_SECONDS)
        print(f"CPU for an autocomplete: {1000 * (cpu_seconds(bot) - cpu_before) / len(crowd.waits):.1f} ms")
        verdict.at_most("resident MB while serving", megabytes(bot), MEGABYTES)

        revise_every_paper(papers_file(stage.folder))
        crowd = Crowd(stage, [channel], options.seed + 1)
        await bot.order("watch_loop")
        async with crowd.doing(crowd.type, TYPING_PER_SECOND):
            began = time.monotonic()
            reload = await crowd.timed(stage.discord.people.slash(channel, "paper-admin reload", force=True))
            await until(
                lambda: "The outcome will be here" not in reload.answers[-1]["content"],
                seconds=RELOAD_PATIENCE_SECONDS,
            )
            outcome = reload.answers[-1]["content"].splitlines()[0]
            print(f"reload, in {time.monotonic() - began:.0f} s: {outcome}")
            await asyncio.sleep(2)  # the first lookups in the new index count too
        [(revised,)] = stage.rows("SELECT count(*) FROM versions WHERE data LIKE '%Revised. %'")
        verdict.at_least("papers that the reload changed", revised, 1)
        verdict.at_most(
            "longest stall of the event loop, ms", 1000 * await bot.order("longest_stall"), STALL_MILLISECONDS
        )
        verdict.at_most("resident MB after the reload", megabytes(bot), MEGABYTES)
        crowd.judge(verdict)
        verdict.no_errors(stage)


if __name__ == "__main__":
    run(responsiveness, arguments(__doc__))
