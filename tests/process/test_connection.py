"""Logging in, staying connected, and stopping."""

import asyncio
import sys

import pytest

from tests.support.loopback_discord.faults import BEFORE_THE_RECORD, ON_ITS_WAY, Fault
from tests.support.loopback_discord.servers import FORUM
from tests.support.loopback_discord.service import SHARDS_ADVISED, TOKEN
from tests.support.loopback_discord.stage import until

needs_sigterm = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")


async def test_reconnecting_answers_on_and_posts_nothing_more(stage):
    channel, gateway, people = stage.discord.add_channel(), stage.discord.gateway, stage.discord.people
    bot = await stage.start()
    answer = await people.slash(channel, "paper-admin digest set", channel=channel, time="9", timezone="UTC")
    assert "Next post: <t:" in answer.text
    await stage.reach_post_time()
    await stage.settle([channel])
    stage.discord.expire_nonces()

    await gateway.ask_to_reconnect()
    await until(lambda: gateway.resumes == 1)
    await gateway.cut()
    during_the_gap = await people.slash(channel, "paper today")
    assert "Today's paper" in during_the_gap.text
    assert (gateway.resumes, len(gateway.identified)) == (2, 1)
    await gateway.invalidate_sessions()
    await until(lambda: bot.log.count("Connected as") == 2)
    await bot.tick()

    assert len(channel.posts) == 1
    await stage.reach_post_time()
    await stage.settle([channel])
    assert len(channel.posts) == 2
    assert stage.discord.requests["sync_commands"] == 1


async def test_a_connected_bot_leaves_the_sign_that_the_health_check_reads(stage):
    sign = stage.db_path.with_name("paperday.db.alive")
    bot = await stage.start()
    await until(sign.exists)
    sign.unlink()
    await bot.tick()
    await until(sign.exists)


async def test_a_forum_is_not_taken_for_closed_while_the_bot_identifies_again(stage):
    forum, gateway = stage.discord.add_channel(FORUM), stage.discord.gateway
    stage.discord.faults[forum].append(Fault(reply="429 without Via", held="before"))
    await stage.schedule([forum])
    await stage.reach_post_time()
    bot = await stage.start()
    await until(lambda: stage.discord.held, doing=bot.begin_tick)
    forum.server.available = False
    await gateway.invalidate_sessions()
    await until(lambda: bot.log.count("Connected as") == 2)

    stage.discord.release()
    await until(lambda: "put off" in bot.log or "paused" in bot.log)
    await gateway.set_available(forum.server, True)

    assert stage.rows("SELECT paused FROM digests") == [(None,)]
    await stage.settle([forum])
    assert len(forum.posts) == 1


async def test_an_outage_is_not_a_removal(stage):
    down_at_start, down_later, removed = channels = [stage.discord.add_channel() for _ in range(3)]
    gateway = stage.discord.gateway
    down_at_start.server.available = False
    await stage.schedule(channels)
    bot = await stage.start()
    await gateway.set_available(down_later.server, False)
    await gateway.remove_bot(removed.server)
    assert await until(lambda: stage.rows("SELECT guild_id FROM departures")) == [(removed.server.id,)]

    await stage.advance(days=31, hours=2)
    await until(lambda: "Purged" in bot.log, doing=bot.tick)

    assert stage.rows("SELECT channel_id FROM digests") == [(down_at_start.id,), (down_later.id,)]
    assert not stage.states()
    for channel in (down_at_start, down_later):
        await gateway.set_available(channel.server, True)
    await stage.settle([down_at_start, down_later])
    assert [len(channel.messages) for channel in channels] == [1, 1, 0]
    assert not stage.errors


@needs_sigterm
@pytest.mark.parametrize(("setting", "count"), [("2", 2), ("auto", SHARDS_ADVISED)])
async def test_every_shard_posts_and_answers(stage, setting, count):
    servers = [stage.discord.add_server(shard, of=count) for shard in range(count)]
    channels = [stage.discord.add_channel(server=server) for server in servers]
    await stage.schedule(channels)
    await stage.reach_post_time()
    bot = await stage.start(PAPERDAY_SHARDS=setting)
    await stage.settle(channels)

    assert stage.discord.gateway.identified == [(shard, count) for shard in range(count)]
    for channel in channels:
        assert len(channel.posts) == 1
        assert "Today's paper" in (await stage.discord.people.slash(channel, "paper today")).text
    assert not stage.rows("SELECT * FROM departures")
    assert await bot.terminate() == 0
    assert not stage.errors


@needs_sigterm
async def test_sigterm_finishes_the_posts_and_answers_in_flight(stage):
    text, forum = stage.discord.add_channel(), stage.discord.add_channel(FORUM)
    stage.discord.faults[text].append(BEFORE_THE_RECORD)
    stage.discord.faults[forum].append(ON_ITS_WAY)
    await stage.schedule([forum])
    await stage.reach_post_time()
    await stage.schedule([text])
    bot = await stage.start()
    asked = asyncio.create_task(stage.discord.people.slash(text, "paper-admin digest post"))
    await until(lambda: len(stage.discord.held) == 2, doing=bot.begin_tick)

    bot.process.terminate()
    await until(lambda: "Stopping" in bot.log)
    stage.discord.release()

    assert await bot.exit_code() == 0
    assert stage.states() == {text.id: "sent", forum.id: "sent"}
    assert len(text.posts) == len(forum.posts) == 1
    assert asked.done()
    assert "Posted in" in asked.result().text
    assert not stage.errors


async def test_a_rejected_token_ends_with_one_line(stage):
    bot = await stage.launch(DISCORD_TOKEN="not.the-right-one")

    assert await bot.exit_code() == 1
    [line] = bot.log.splitlines()
    assert "Discord rejected DISCORD_TOKEN" in line
    assert "not.the-right-one" not in line
    assert not stage.discord.gateway.identified


async def test_a_gateway_that_is_down_at_the_start_is_named(stage):
    stage.discord.gateway.is_down = True
    bot = await stage.launch()

    assert await bot.exit_code() == 1
    assert bot.log.splitlines()[-1].startswith("Cannot log in to Discord")


async def test_commands_are_synced_only_when_they_differ(stage):
    async def syncs_after_a_start():
        await (await stage.start()).kill()
        return stage.discord.requests["sync_commands"]

    assert await syncs_after_a_start() == 1
    assert await syncs_after_a_start() == 1
    stage.rows("UPDATE facts SET value = 'those of an earlier release' WHERE name = 'commands'")
    assert await syncs_after_a_start() == 2


async def test_a_sync_that_must_wait_a_day_does_not_hold_up_the_digest(stage):
    channel = stage.discord.add_channel()
    stage.discord.is_past_the_command_cap = True
    await stage.schedule([channel])
    await stage.reach_post_time()
    await stage.start()
    await stage.settle([channel])

    assert (len(channel.posts), stage.discord.requests["sync_commands"], stage.discord.commands) == (1, 1, [])
    assert not stage.errors


async def test_the_log_has_no_token_and_nothing_that_was_typed(stage):
    channel, people = stage.discord.add_channel(), stage.discord.people
    bot = await stage.start()
    await people.autocomplete(channel, "paper search", query="zanzibar")
    await people.slash(channel, "paper search", query="zanzibar", author="zanzibar")
    await people.slash(channel, "paper similar", paper="zanzibar")
    await people.slash(channel, "paper random", topic="zanzibar")
    await people.slash(channel, "paper follow", topic="zanzibar")
    await people.slash(channel, "paper-admin digest set", channel=channel, time="zanzibar", timezone="UTC")
    await bot.tick()

    everything = bot.log + "".join(bot.output)
    assert "Connected as" in everything
    assert "oauth2/authorize?client_id=1" in everything
    assert TOKEN not in everything
    assert "zanzibar" not in everything.lower()
    assert not stage.errors
