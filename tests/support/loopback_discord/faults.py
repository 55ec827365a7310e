"""What can go wrong with one request to post."""

from dataclasses import dataclass
from typing import Literal

from aiohttp import web

from tests.support.loopback_discord.rate_limits import as_json, too_many


@dataclass(frozen=True)
class Fault:
    stored: bool = False  # whether the message is made all the same
    reply: int | Literal["usual", "429 global", "429 without Via", "403 of a proxy", "none", "half"] = "usual"
    held: Literal["before", "after"] | None = None  # the write, until the test releases it

    async def spoil(self, request, usual):
        match self.reply:
            case "usual" if usual is not None:
                return usual
            case 429 | "429 global":
                return too_many(0.2, is_global=self.reply != 429)
            case "429 without Via" | "403 of a proxy":
                return web.Response(status=int(self.reply[:3]), text="Blocked.", content_type="text/html")
            case int(status):
                return as_json({"message": "Trouble.", "code": 0}, status)
            case "half" if request.transport:
                request.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{")
        if request.transport:
            request.transport.close()
        return web.Response()


# A process killed while one of these is held has died at that point of its post.
BEFORE_THE_SEND = Fault(held="before")
BEFORE_THE_RECORD = Fault(stored=True, held="after")
ON_ITS_WAY = Fault(stored=True, held="before")

REFUSALS = {
    "429": Fault(reply=429),
    "429 global": Fault(reply="429 global"),
    "429 without Via": Fault(reply="429 without Via"),
    "403 of a proxy": Fault(reply="403 of a proxy"),
}
NEVER_WRITTEN = {"500": Fault(reply=500), "503": Fault(reply=503), "dropped": Fault(reply="none")}
WRITTEN = {
    "500 after the write": Fault(stored=True, reply=500),
    "503 after the write": Fault(stored=True, reply=503),
    "reply lost": Fault(stored=True, reply="none"),
    "reply cut short": Fault(stored=True, reply="half"),
}
FAULTS = REFUSALS | NEVER_WRITTEN | WRITTEN
