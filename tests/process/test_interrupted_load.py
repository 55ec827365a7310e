"""A load that is killed in its worker process, or along with the bot."""

import asyncio
import sqlite3
from contextlib import closing, suppress

import psutil

from bot.library.library import SMALL_FILES
from tests.support.loopback_discord.stage import until
from tests.support.papers import as_lines, numbered_papers

# A load stores its records after its papers, so this holds it at the end of its transaction.
STALL = """CREATE TRIGGER stall AFTER INSERT ON records BEGIN
    SELECT (WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT count(*) FROM endless);
END"""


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
    await until(lambda: bot.usage.children() and is_being_written(stage.db_path))
    worker = bot.usage.children(recursive=True)[-1]
    began = worker.cpu_times().user
    await until(lambda: worker.cpu_times().user > began + 0.1 and is_being_written(stage.db_path))
    return worker


async def test_a_kill_in_the_middle_of_a_load_leaves_the_library_as_it_was(stage):
    channel, people = stage.discord.add_channel(), stage.discord.people
    bot = await stage.start()
    await bot.tick()

    def library():
        return [
            stage.rows(f"SELECT * FROM {table}") for table in ("papers", "versions", "records", "sources")
        ]

    before = library()
    large_enough_for_a_worker = as_lines(numbered_papers(100)[20:]) + "\n" * SMALL_FILES
    (stage.folder / "papers" / "papers.jsonl").write_text(large_enough_for_a_worker)
    stage.rows(STALL)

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
    await until(lambda: has_ended(worker))
    assert library() == before
    assert stage.is_sound()

    stage.rows("DROP TRIGGER stall")
    await stage.start()
    assert "80 shared papers" in (await people.slash(channel, "paper-admin status")).text
    assert not stage.errors
