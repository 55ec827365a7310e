"""Servers that have removed the bot."""

from collections.abc import Collection

from storage.database import Database
from storage.encoding import as_json

_TABLES = (
    "digests",
    "posts",
    "sources",
    "edits",
    "hidden_papers",
    "skipped_papers",
    "nominations",
    "reactions",
)
_WITH_DATA = " UNION ".join(f"SELECT guild_id FROM {table}" for table in _TABLES)


class Departures:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def take_roll(self, present: Collection[int], now: int) -> None:
        """Any other server with data has left, as of the first roll that missed it."""
        among_present = "IN (SELECT value FROM json_each(?1))"
        async with self._db.transaction() as change:
            await change.rows(
                f"DELETE FROM departures WHERE guild_id {among_present}", as_json(list(present))
            )
            await change.rows(
                f"""INSERT OR IGNORE INTO departures SELECT guild_id, ?2 FROM ({_WITH_DATA})
                    WHERE guild_id != 0 AND guild_id NOT {among_present}""",
                as_json(list(present)),
                now,
            )

    async def before(self, moment: int) -> list[int]:
        return await self._db.column("SELECT guild_id FROM departures WHERE left_at <= ?", moment)
