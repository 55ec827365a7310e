"""A load that is killed in its worker process, or along with the bot."""

import asyncio
import sqlite3
import sys
from contextlib import closing, suppress

import psutil
import pytest

from tests.support.loopback_discord.stage import until
from tests.support.papers import numbered_papers, write_papers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="freezes processes with signals")
MANY = 8_000


def is_being_written(db_path):
    with closing(sqlite3.connect(db_path, timeout=0, isolation_level=None)) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


async def worker_caught_writing(stage, bot):
    """The load's worker, frozen inside its transaction. It runs only in short steps, so it cannot slip by."""
    [worker] = await until(bot.usage.children)
    while True:
        worker.suspend()
        await until(lambda: worker.status() == psutil.STATUS_STOPPED)
        if is_being_written(stage.db_path):
            return worker
        worker.resume()
        await asyncio.sleep(0.005)


async def test_a_kill_in_the_middle_of_a_load_leaves_the_library_as_it_was(stage):
    channel, people = stage.discord.add_channel(), stage.discord.people
    bot = await stage.start()
    await bot.tick()

    def library():
        return [stage.rows(f"SELECT * FROM {table}") for table in ("papers", "versions", "records", "sources")]

    before = library()
    write_papers(stage.folder / "papers" / "papers.jsonl", numbered_papers(MANY)[20:])

    reloading = asyncio.create_task(people.slash(channel, "paper-admin reload"))
    (await worker_caught_writing(stage, bot)).kill()
    exchange = await reloading
    await until(lambda: "stopped before it finished" in exchange.text)
    assert library() == before
    assert "Study 3 of" in (await people.slash(channel, "paper search", query="sample 23757")).text

    reloading = asyncio.create_task(people.slash(channel, "paper-admin reload"))
    worker = await worker_caught_writing(stage, bot)
    await bot.kill()
    reloading.cancel()
    worker.resume()
    await until(lambda: has_ended(worker))
    assert library() == before
    assert stage.is_sound()

    await stage.start()
    assert f"{MANY - 20:,} shared papers" in (await people.slash(channel, "paper-admin status")).text
    assert not stage.errors
