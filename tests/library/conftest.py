import pytest

from bot.app import open_library
from bot.config import Settings
from tests.support.papers import Clock


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def library(folder, clock):
    async with open_library(Settings.from_env(), clock) as opened:
        yield opened
