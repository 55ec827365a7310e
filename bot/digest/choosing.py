"""Which of a few candidates goes out, and the line that says why. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.digest.taste import Profile, Profiled, Taste, likeness
from storage.digests import Pick

EXPLORE_EVERY = 5
# Likenesses are cosines: about 0.02 for unrelated papers, 0.1 within a field, 0.3 for one problem.
NEW_ARRIVAL = 0.1
TASTE = 3.0
TOO_ALIKE = 0.3
WORTH_NAMING = 0.03


@dataclass(frozen=True)
class Occasion:
    recent: Sequence[Profile]  # the last week's posts
    taste: Taste
    posts_so_far: int
    new_since: int  # papers added after this are new arrivals
    topic: str = ""

    @property
    def follows_taste(self) -> bool:
        return bool(self.taste.liked) and (self.posts_so_far + 1) % EXPLORE_EVERY != 0


def choose(candidates: Sequence[Profiled], occasion: Occasion, count: int) -> Pick | None:
    """The best `count`, each unlike those before it. Ties go to the earlier candidate."""
    chosen: list[Profiled] = []
    remaining = list(candidates)
    while remaining and len(chosen) < count:
        seen = [*occasion.recent, *(each.profile for each in chosen)]
        best = max((_merit(each, seen, occasion), -place) for place, each in enumerate(remaining))
        chosen.append(remaining.pop(-best[1]))
    return Pick(tuple(each.paper.id for each in chosen), _reason(chosen[0], occasion)) if chosen else None


def _merit(candidate: Profiled, seen: Sequence[Profile], occasion: Occasion) -> tuple[bool, float]:
    paper = candidate.paper
    repetition = max((likeness(candidate.profile, other) for other in seen), default=0.0)
    liking = TASTE * occasion.taste.of(candidate.profile)
    # A liked field is meant to recur, so there only a near-repeat counts against a paper.
    score = liking - max(repetition - TOO_ALIKE, 0) if occasion.follows_taste else min(liking, 0) - repetition
    return bool(paper.abstract or paper.summary), score + NEW_ARRIVAL * (paper.added_at > occasion.new_since)


def _reason(chosen: Profiled, occasion: Occasion) -> str:
    if occasion.follows_taste:
        nearest = max(occasion.taste.liked, key=lambda liked: likeness(liked.profile, chosen.profile))
        if likeness(nearest.profile, chosen.profile) >= WORTH_NAMING:
            return f"My pick, because this server liked “{nearest.paper.title}”."
    on_topic = f" on “{occasion.topic}”" if occasion.topic else ""
    if occasion.taste.liked:
        return f"My pick{on_topic}: something different from this server's usual."
    if chosen.paper.added_at > occasion.new_since:
        return f"My pick{on_topic}: new in the library."
    if occasion.recent:
        return f"My pick{on_topic}: a change from the last few posts."
    return f"My pick{on_topic}, to start things off."
