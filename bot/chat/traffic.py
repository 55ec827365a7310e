"""Hooks on discord.py's HTTP session: they see every request, the library's own retries included."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import aiohttp

# Discord allows 50 a second. The longer window is room for requests that bunch up on the way.
REQUESTS = 49
WINDOW_SECONDS = 1.12


@dataclass
class Watch:
    single_try: bool
    may_have_arrived: bool = False


class RetryPrevented(aiohttp.ClientError):
    """Raised through discord.py, to stop it from repeating a request that has no nonce."""


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(*, single_try: bool) -> Iterator[Watch]:
    """Learn whether any failed request in this block might have taken effect."""
    watch = Watch(single_try)
    token = _watch.set(watch)
    try:
        yield watch
    finally:
        _watch.reset(token)


def traffic_hooks() -> aiohttp.TraceConfig:
    started: deque[float] = deque(maxlen=REQUESTS)
    in_line = asyncio.Lock()

    async def pace(_session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
        # Answers to interactions are outside the global limit, so lookups never queue behind the digest.
        if {"interactions", "webhooks"}.isdisjoint(request.url.parts):
            async with in_line:
                if len(started) == REQUESTS:
                    await asyncio.sleep(started[0] + WINDOW_SECONDS - time.monotonic())
                started.append(time.monotonic())

    async def answered(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
        if request.response.status >= 500:
            _doubt(f"status {request.response.status}")

    async def failed(
        _session: object, _context: object, request: aiohttp.TraceRequestExceptionParams
    ) -> None:
        if isinstance(request.exception, OSError) and not isinstance(
            request.exception, aiohttp.ClientConnectorError
        ):
            _doubt("a dropped connection")

    hooks = aiohttp.TraceConfig()
    hooks.on_request_start.append(pace)
    hooks.on_request_end.append(answered)
    hooks.on_request_exception.append(failed)
    return hooks


def _doubt(cause: str) -> None:
    if watch := _watch.get():
        watch.may_have_arrived = True
        if watch.single_try:
            raise RetryPrevented(cause)
