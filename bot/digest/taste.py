"""A server's taste, as the words that set its liked papers apart from its disliked ones. Pure."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from storage.models import Paper

Profile = Mapping[str, float]
LEADING_WORDS = 40


@dataclass(frozen=True)
class Profiled:
    paper: Paper
    profile: Profile


def likeness(one: Profile, other: Profile) -> float:
    return sum(one[word] * other[word] for word in one.keys() & other.keys())


class Taste:
    """Rocchio's method: the mean of the liked papers, less the mean of the disliked."""

    def __init__(self, liked: Sequence[Profiled] = (), disliked: Sequence[Profiled] = ()) -> None:
        self.liked = liked
        self._weights: defaultdict[str, float] = defaultdict(float)
        for papers, sign in ((liked, 1), (disliked, -1)):
            for each in papers:
                for word, weight in each.profile.items():
                    self._weights[word] += sign * weight / len(papers)

    def of(self, profile: Profile) -> float:
        return likeness(profile, self._weights)

    def leading_words(self) -> Profile:
        leading = heapq.nlargest(LEADING_WORDS, self._weights.items(), key=lambda item: item[1])
        return {word: weight for word, weight in leading if weight > 0}
