"""Everything stored about one member, and erasing it."""

from typing import Any

import msgspec

from storage.database import Database
from storage.queue import disown

# What the member is shown: the table, the column that holds their id, and the other columns.
_PERSONAL = {
    "saves": ("saves", "user_id", "paper_id read saved_at"),
    "nominations": ("nominations", "user_id", "guild_id paper_id note nominated_at"),
    "votes": ("votes", "user_id", "guild_id paper_id"),
    "reactions": ("reactions", "user_id", "guild_id paper_id liking"),
    "follows": ("follows", "user_id", "kind subject"),
    "direct_message_settings": ("followers", "user_id", "messaged_at paused"),
    "digests_set_up": ("digests", "set_by", "guild_id channel_id"),
}


class People:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def stored_about(self, user_id: int) -> dict[str, list[dict[str, Any]]]:
        stored = {}
        for label, (table, owner, columns) in _PERSONAL.items():
            pairs = ", ".join(f"'{name}', {name}" for name in columns.split())
            rows = await self._db.column(
                f"SELECT json_object({pairs}) FROM {table} WHERE {owner} = ?", user_id
            )
            stored[label] = [msgspec.json.decode(row) for row in rows]
        return stored

    async def erase(self, user_id: int) -> None:
        async with self._db.transaction() as change:
            for table in ("saves", "votes", "reactions", "followers"):
                await change.rows(f"DELETE FROM {table} WHERE user_id = ?", user_id)
            await disown(change, "user_id = ?", user_id)
            await change.rows("UPDATE digests SET set_by = NULL WHERE set_by = ?", user_id)
