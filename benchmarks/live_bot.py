"""What the benchmarks of the running bot share: a loaded library, people typing, and the verdict."""

import argparse
import asyncio
import itertools
import json
import lzma
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from tests.support.loopback_discord.stage import ROOT, environment, staged

ANSWER_SECONDS = 3
TITLES = 5_000


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    corpus = ROOT.parent / "shared" / "corpus" / "papers-50k.jsonl.xz"
    parser.add_argument("corpus", nargs="?", type=Path, default=corpus, help="JSON Lines, plain or .xz")
    parser.add_argument("--library", type=Path, help="load the corpus into this folder once, and reuse it")
    parser.add_argument("--seed", type=int, default=1)
    return parser


def papers_file(folder):
    return folder / "papers" / "papers.jsonl"


def _load(corpus, folder):
    if not papers_file(folder).exists():
        if not corpus.is_file():
            sys.exit(f"There is no corpus at {corpus}. Name one.")
        papers_file(folder).parent.mkdir(parents=True, exist_ok=True)
        data = corpus.read_bytes()
        papers_file(folder).write_bytes(lzma.decompress(data) if corpus.suffix == ".xz" else data)
    subprocess.run(
        [sys.executable, "-m", "bot.cli", "reload"], cwd=folder, env=environment(folder), check=True
    )


@asynccontextmanager
async def loaded_stage(options):
    """Runs on a copy, so that a kept library stays as it was loaded."""
    with tempfile.TemporaryDirectory(prefix="paperday-benchmark-") as scratch:
        _load(options.corpus, (options.library or Path(scratch)).absolute())
        if options.library:
            shutil.copytree(options.library, scratch, dirs_exist_ok=True)
        async with staged(Path(scratch)) as stage:
            yield stage


def megabytes(bot):
    return bot.usage.memory_info().rss / 1e6


def cpu_seconds(bot):
    return sum(bot.usage.cpu_times()[:2])


class Crowd:
    """People who act at a steady rate, whether or not the bot keeps up."""

    def __init__(self, stage, channels, seed):
        self.people = stage.discord.people
        self.channels = channels
        self.random = random.Random(seed)
        self.waits = []
        self.unanswered = 0
        self.typed = 0
        self.suggested = 0
        with papers_file(stage.folder).open(encoding="utf-8") as lines:
            self._titles = [json.loads(line)["title"] for line in itertools.islice(lines, TITLES)]

    def title(self):
        return self.random.choice(self._titles)[:500]

    async def timed(self, asking):
        exchange = await asking
        self.waits.append(exchange.seconds)
        return exchange

    async def type(self):
        channel, typed = self.random.choice(self.channels), self.title()[: self.random.randint(1, 40)]
        exchange = await self.timed(self.people.autocomplete(channel, "paper search", query=typed))
        self.typed += 1
        self.suggested += bool(exchange.answers[0]["choices"])

    @asynccontextmanager
    async def doing(self, act, per_second, *, patience=30):
        async def once():
            try:
                await asyncio.wait_for(act(), patience)
            except TimeoutError:
                self.unanswered += 1

        async def steadily():
            began = time.monotonic()
            for number in itertools.count():
                await asyncio.sleep(began + number / per_second - time.monotonic())
                acts.create_task(once())

        async with asyncio.TaskGroup() as acts:
            pacing = acts.create_task(steadily())
            yield
            pacing.cancel()

    def judge(self, verdict):
        waits = sorted(self.waits) or [float("inf")]
        middle, high = (1000 * waits[int(len(waits) * share)] for share in (0.5, 0.99))
        print(f"interactions answered: {len(self.waits):,}; median {middle:.0f} ms, p99 {high:.0f} ms")
        verdict.at_most("slowest first answer, seconds", waits[-1], ANSWER_SECONDS)
        verdict.at_most("interactions unanswered", self.unanswered, 0)
        # An overloaded bot answers with nothing, which must not pass for keeping up.
        verdict.at_least(
            "share of autocompletes that offered papers", self.suggested / max(self.typed, 1), 0.99
        )


class Verdict:
    def __init__(self):
        self.missed = False

    def at_most(self, what, figure, limit):
        self._show(what, figure, f"at most {limit:,g}", figure <= limit)

    def at_least(self, what, figure, limit):
        self._show(what, figure, f"at least {limit:,g}", figure >= limit)

    def no_errors(self, stage):
        self.at_most("errors in the log", len(stage.errors), 0)
        for line in stage.errors[:10]:
            print(f"  {line}")
        self.at_most("failed integrity checks", int(not stage.is_sound()), 0)

    def _show(self, what, figure, target, met):
        print(f"{what}: {round(figure, 3):,} ({target}){'' if met else '  MISSED'}")
        self.missed |= not met


def run(benchmark, parser):
    verdict = Verdict()
    sys.stdout.reconfigure(line_buffering=True)
    asyncio.run(benchmark(parser.parse_args(), verdict))
    sys.exit(verdict.missed)
