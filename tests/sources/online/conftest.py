from datetime import UTC, datetime

import pytest

from bot.sources.online.specs import parse_spec
from tests.support.paper_services import paper_services


@pytest.fixture
async def services():
    async with paper_services() as services:
        yield services


@pytest.fixture
def fetcher(services):
    return services.fetcher()


@pytest.fixture
def fetch(fetcher):
    """Fetch a source by name, on Sunday 20 December 2026 unless told otherwise."""

    async def fetch(name, since=None, now=datetime(2026, 12, 20, 9, tzinfo=UTC), progress=lambda line: None):
        return await fetcher.fetch(parse_spec(name), since=since, now=now, progress=progress)

    return fetch
