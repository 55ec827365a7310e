"""Who may do what, and where. Checked when the action runs: a server can show any command to anyone."""

from collections import deque
from datetime import datetime, timedelta

import discord

from bot.chat.replies import Interaction
from bot.library.report import counted
from storage.errors import PaperdayError
from storage.models import SHARED


def here(interaction: Interaction) -> int:
    """Whose papers are in view: the server's, or in a direct message the shared library alone."""
    return interaction.guild_id or SHARED


def in_server(interaction: Interaction) -> int:
    if interaction.guild_id is None:
        raise PaperdayError("That works in a server, not in direct messages.")
    return interaction.guild_id


def is_admin(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def as_admin(interaction: Interaction) -> int:
    """Gives the server's id."""
    guild_id = in_server(interaction)
    if not is_admin(interaction):
        raise PaperdayError("That needs the Manage Server permission.")
    return guild_id


def is_operator(interaction: Interaction) -> bool:
    client, user = interaction.client, interaction.user
    operators = set(client.operators)
    if application := client.application:
        operators |= (
            {member.id for member in application.team.members} if application.team else {application.owner.id}
        )
    roles = user.roles if isinstance(user, discord.Member) else ()
    return not operators.isdisjoint({user.id, *(role.id for role in roles if role)})


def as_operator(interaction: Interaction) -> None:
    if not is_operator(interaction):
        raise PaperdayError(
            "That changes the library of every server, so it is for the bot's operators: "
            "the application's owner, and those listed in PAPERDAY_OPERATORS."
        )


def may_post(interaction: Interaction) -> bool:
    """A button must not let a member write in a channel that is read-only for them."""
    permissions = interaction.permissions
    if interaction.guild_id is None or permissions.administrator:
        return True
    return (
        permissions.send_messages_in_threads
        if isinstance(interaction.channel, discord.Thread)
        else permissions.send_messages
    )


class Cooldown:
    """So that no member can spend the bot's allowance at a paper service."""

    MOST = 5
    PERIOD = timedelta(minutes=1)

    def __init__(self) -> None:
        self._uses: deque[tuple[datetime, int]] = deque()

    def use(self, user_id: int, now: datetime) -> None:
        while self._uses and abs(now - self._uses[0][0]) >= self.PERIOD:
            self._uses.popleft()
        theirs = [moment for moment, user in self._uses if user == user_id]
        if len(theirs) >= self.MOST:
            wait = int((theirs[0] + self.PERIOD - now).total_seconds()) + 1
            raise PaperdayError(
                f"You can fetch {self.MOST} times a minute. Try again in {counted(wait, 'second')}."
            )
        self._uses.append((now, user_id))
