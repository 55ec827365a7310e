"""Discord's global and per-route limits."""

import json
import time
from collections import deque

from aiohttp import web

GLOBAL_PER_SECOND = 50
ROUTE_REQUESTS, ROUTE_SECONDS = 5, 5.0


def as_json(body, status=200, headers=()):
    """discord.py wants this content type bare, with no charset."""
    headers = {"Content-Type": "application/json", "Via": "1.1 google", **dict(headers)}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def too_many(retry_after, *, is_global=False):
    body = {"message": "Slow down.", "retry_after": retry_after, "global": is_global}
    return as_json(body, 429, {"X-RateLimit-Global": "true"} if is_global else {})


class RateLimits:
    def __init__(self):
        self.refused = 0
        self._latest = deque(maxlen=GLOBAL_PER_SECOND)  # the strictest reading: any second, not each
        self._buckets = {}

    def spend(self, route, major):
        """Gives a 429 if the request is over a limit, else None; and its bucket's headers."""
        now = time.monotonic()
        if len(self._latest) == GLOBAL_PER_SECOND and now < self._latest[0] + 1:
            self.refused += 1
            return too_many(self._latest[0] + 1 - now, is_global=True), {}
        self._latest.append(now)
        used, resets = self._buckets.get((route, major), (0, now))
        if now >= resets:
            used, resets = 0, now + ROUTE_SECONDS
        self._buckets[route, major] = used + 1, resets
        headers = {
            "X-RateLimit-Bucket": route,
            "X-RateLimit-Limit": str(ROUTE_REQUESTS),
            "X-RateLimit-Remaining": str(max(ROUTE_REQUESTS - used - 1, 0)),
            "X-RateLimit-Reset-After": f"{resets - now + 0.001:.3f}",
        }
        if used < ROUTE_REQUESTS:
            return None, headers
        self.refused += 1
        return too_many(resets - now), headers
