"""Gathering what the choice of a paper rests on: the queue, the library, past posts and taste."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from bot.digest.choosing import Occasion, choose
from bot.digest.taste import Profiled, Taste
from bot.library.library import Library
from bot.library.report import counted
from bot.search.asking import Scope
from bot.search.searcher import Searcher
from storage.database import Database
from storage.digests import Digest, Digests, Pick
from storage.models import Paper
from storage.posts import Posts
from storage.queue import Nomination, Queue
from storage.taste import Reactions

NEW_FOR = timedelta(days=7)
RECENT_POSTS = 7
REACTIONS_HEEDED = 30
SAMPLE = 10  # candidates drawn from the whole pool, and as many from its newest
NEWEST = 50
NEAR_TASTE = 30


@dataclass(frozen=True)
class Picked:
    pick: Pick | None
    own: Pick | None  # what it would be if the queue were empty
    left: int  # papers still to be had after this pick


class Picker:
    def __init__(self, db: Database, library: Library) -> None:
        self._library = library
        self._digests = Digests(db)
        self._posts = Posts(db)
        self._queue = Queue(db)
        self._reactions = Reactions(db)

    async def pick(self, digest: Digest, now: datetime) -> Picked:
        """Pins, then votes, then what a preview promised, then a fresh choice. Stores nothing."""
        guild_id, options = digest.guild_id, digest.options
        queue = await self._queue.in_order(guild_id)
        unavailable = await self._digests.used_papers(guild_id) | {each.paper_id for each in queue}
        scope = await self._library.scope(guild_id, unavailable)
        pool = await self._library.engine.ask(lambda searcher: _pool(searcher, options.topic, scope))
        own = await self._promised(digest, pool) or await self._choose(digest, pool, scope, now)
        pick = own
        if queue:
            extras = own.paper_ids[: options.count - 1] if own else ()
            pick = Pick((queue[0].paper_id, *extras), _queue_reason(queue[0]))
        return Picked(pick, own, len(pool) + len(queue) - len(pick.paper_ids if pick else ()))

    async def _promised(self, digest: Digest, pool: NDArray[np.int64]) -> Pick | None:
        if digest.planned is None:
            return None
        papers = await self._library.listed(digest.planned.paper_ids, digest.guild_id)
        still_open = tuple(paper.id for paper in papers if paper.id in pool)
        whole = len(still_open) == len(digest.planned.paper_ids)
        return Pick(still_open, digest.planned.reason) if whole else None

    async def _choose(
        self, digest: Digest, pool: NDArray[np.int64], scope: Scope, now: datetime
    ) -> Pick | None:
        guild_id, options = digest.guild_id, digest.options
        siblings = await self._digests.in_guild(guild_id)
        promised = [paper_id for each in siblings if each.planned for paper_id in each.planned.paper_ids]
        if len(free := pool[~np.isin(pool, promised)]):
            pool = free
        if not len(pool):
            return None
        history = await self._posts.history(guild_id, limit=RECENT_POSTS * options.count)
        recent_ids = [posting.paper_id for posting in history if posting.position == 0]
        reactions = await self._reactions.latest(guild_id, REACTIONS_HEEDED) if options.learn else {}
        known = await self._library.by_id([*recent_ids, *reactions, int(pool[0])], guild_id)
        posts_so_far = await self._posts.count(guild_id)
        # In a library loaded all at once, nothing is newer than the rest.
        oldest = known[int(pool[0])].added_at if int(pool[0]) in known else 0
        new_since = max(oldest, int((now - NEW_FOR).timestamp()))
        draws = random.Random(f"{digest.channel_id} {now.date()} {len(scope.excluded)}")

        def shortlist(searcher: Searcher) -> tuple[Occasion, list[int]]:
            profiled = {paper_id: _profiled(searcher, paper) for paper_id, paper in known.items()}
            taste = Taste(
                liked=[each for paper_id, each in profiled.items() if reactions.get(paper_id, 0) > 0],
                disliked=[each for paper_id, each in profiled.items() if reactions.get(paper_id, 0) < 0],
            )
            recent = [profiled[paper_id].profile for paper_id in recent_ids if paper_id in profiled]
            occasion = Occasion(recent, taste, posts_so_far, new_since, options.topic)
            return occasion, _candidates(searcher, pool, scope, occasion, draws)

        occasion, candidate_ids = await self._library.engine.ask(shortlist)
        papers = await self._library.listed(candidate_ids, guild_id)
        return await self._library.engine.ask(
            lambda searcher: choose([_profiled(searcher, paper) for paper in papers], occasion, options.count)
        )


def _profiled(searcher: Searcher, paper: Paper) -> Profiled:
    return Profiled(paper, searcher.profile(paper))


def _pool(searcher: Searcher, topic: str, scope: Scope) -> NDArray[np.int64]:
    """The ids that the digest may still post, oldest first."""
    if not topic:
        return searcher.ids(scope)
    return np.sort(np.array([hit.paper_id for hit in searcher.about(topic, scope)], dtype=np.int64))


def _candidates(
    searcher: Searcher, pool: NDArray[np.int64], scope: Scope, occasion: Occasion, draws: random.Random
) -> list[int]:
    readable = pool[np.isin(pool, searcher.with_abstract(scope))]
    groups = [readable, readable[-NEWEST:]] if len(readable) >= SAMPLE else [readable, pool, pool[-NEWEST:]]
    drawn = [
        int(ids[place]) for ids in groups for place in draws.sample(range(len(ids)), min(SAMPLE, len(ids)))
    ]
    if occasion.follows_taste:
        reach = NEAR_TASTE * (10 if occasion.topic else 1)
        near = np.array(
            [hit.paper_id for hit in searcher.like(occasion.taste.leading_words(), scope, reach)], np.int64
        )
        drawn += near[np.isin(near, pool)][:NEAR_TASTE].tolist()
    return drawn


def _queue_reason(nomination: Nomination) -> str:
    if nomination.pinned:
        return "Pinned by an admin."
    return f"Nominated by a member, and first in the queue with {counted(nomination.votes, 'vote')}."
