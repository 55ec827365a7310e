"""Taking turns at a service: one request at a time, spaced out, and none while it has asked for a rest."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass


@dataclass(frozen=True)
class Timer:
    """How time is told and passed, in seconds."""

    now: Callable[[], float] = time.monotonic
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep


class Resting(Exception):
    """The service asked to be left alone for longer than the caller will wait."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class Pace:
    def __init__(self, interval: float, timer: Timer) -> None:
        self.interval = interval
        self._timer = timer
        self._next_turn = self._rest_ends = timer.now()
        self._connection = asyncio.Lock()
        self._background = asyncio.Lock()

    def rest(self, seconds: float) -> None:
        self._rest_ends = max(self._rest_ends, self._timer.now() + seconds)

    @asynccontextmanager
    async def turn(self, *, urgent: bool, longest_rest: float) -> AsyncIterator[None]:
        # Background requests queue among themselves first, so an urgent one waits for at most one of them.
        async with nullcontext() if urgent else self._background:
            await self._take_connection(longest_rest)
            try:
                await self._timer.sleep(max(0, self._next_turn - self._timer.now()))
                yield
            finally:
                self._next_turn = self._timer.now() + self.interval
                self._connection.release()

    async def _take_connection(self, longest_rest: float) -> None:
        """A rest is waited out without the connection, so that those who will not wait learn so at once."""
        while True:
            await self._connection.acquire()
            rest = self._rest_ends - self._timer.now()
            if rest <= 0:
                return
            self._connection.release()
            if rest > longest_rest:
                raise Resting(rest)
            await self._timer.sleep(rest)
