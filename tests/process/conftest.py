import pytest

from tests.support.loopback_discord.stage import staged
from tests.support.papers import numbered_papers, write_papers


@pytest.fixture
async def stage(tmp_path):
    write_papers(tmp_path / "papers" / "papers.jsonl", numbered_papers(40))
    async with staged(tmp_path) as stage:
        yield stage
    for bot in stage.bots:
        print(bot.log)  # shown when the test fails
