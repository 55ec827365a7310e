"""The real bot, in a simulated server in the browser."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import time

import discord
import simcord

from bot.chat.client import Paperday
from bot.chat.running import until_stopped
from storage.digests import DigestOptions


async def run_demo(client: Paperday, port: int | None, show: Callable[[str], None]) -> None:
    env = simcord.Env(client, settle_timeout=600)  # a large folder takes a while to load
    # Not simcord's public API, which is why its version is pinned. Without it the bot is "TestBot", on 1 January.
    env.backend.bot_user.name = env.backend.bot_user.global_name = "Paperday"
    env.backend.advance_clock(max((client.clock() - env.now()).total_seconds(), 0))

    async def run() -> None:
        await env.start()
        guild = env.create_guild("Reading group")
        channel = guild.create_text_channel("papers")
        organisers = guild.create_role("Organisers", permissions=discord.Permissions(manage_guild=True))
        admin = guild.add_member(env.create_user("admin"), roles=[organisers])
        member = guild.add_member(env.create_user("member"))
        client.operators = {admin.id}
        await env.settle()
        standing = await client.desk.set(
            guild.id, channel.id, DigestOptions(time=time(9), timezone="UTC"), admin.id
        )
        await client.poster.post_now(standing.digest)
        async with env.preview(channel, viewers=[admin, member], layout="channel", port=port) as preview:
            await asyncio.to_thread(show, preview.url)
            closed, seen = asyncio.ensure_future(preview.wait_closed()), channel.last_message
            try:
                while not (await asyncio.wait([closed], timeout=1))[0]:
                    # The page shows what the bot posts by itself only after a refresh.
                    if (last := channel.last_message) and (seen is None or last.id != seen.id):
                        with suppress(simcord.SetupError):  # someone is in the middle of an action
                            await preview.refresh()
                            seen = last
            finally:
                closed.cancel()

    async def close() -> None:
        await env.shutdown()
        await client.close()

    await until_stopped(run, close)
