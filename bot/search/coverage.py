"""How much of a query each paper has."""

import numpy as np
from numpy.typing import NDArray

from bot.search.catalogue import Mask
from bot.search.matching import DOUBTFUL_SLIP, EXACT, TWO_SLIPS, Word

Scores = NDArray[np.floating]

# The share of a query that puts a paper on topic falls with its length, as a description has words to spare:
# 0.94 of two words, 0.62 of four, 0.27 of sixteen.
_ENOUGH = 1.42
_FALL = 0.6
_HEADING_BONUS = 0.1
_NOT_FAR_BEHIND = 0.6  # of the best share
_STRANGE = 2  # papers: a word that no more have may be misspelt past recognition


class Coverage:
    """Shares of the query's weight from 0 to 1, and the quality of the worst-matched word, for every row."""

    def __init__(self, words: list[Word]) -> None:
        size = len(words[0].heading)
        self._content = [word for word in words if not word.is_idle]
        self.heading: Scores = np.zeros(size, np.float32)
        self.anywhere: Scores = np.zeros(size, np.float32)  # idle words aside
        self.weakest_in_heading = np.full(size, EXACT, np.uint8)
        self.weakest = np.full(size, EXACT, np.uint8)
        self._missing_from_heading = np.zeros(size, np.uint8)  # a count of words
        total = EXACT * sum(word.weight for word in words)
        content = EXACT * sum(word.weight for word in self._content)
        for word in words:
            self.heading += word.heading * np.float32(word.weight / total)
            if not word.is_idle:
                best = np.maximum(word.heading, word.text)
                self.anywhere += best * np.float32(word.weight / content)
                np.minimum(self.weakest_in_heading, word.heading, out=self.weakest_in_heading)
                self._missing_from_heading += word.heading == 0
                np.minimum(self.weakest, best, out=self.weakest)

    def on_topic(self, allowed: Mask) -> Mask:
        """Rows with every word or enough of them and, if any is allowed, those that are not far behind."""
        share = self.anywhere + _HEADING_BONUS * self.heading
        enough: Mask = (self.weakest >= TWO_SLIPS) | (share >= _ENOUGH * len(self._content) ** -_FALL)
        # With enough other words, a title makes up for one that is missing or doubtful.
        words, strange = len(self._content), [word for word in self._content if word.holders <= _STRANGE]
        if words > 3 or (words == 3 and any(1 not in word.slips.values() for word in strange)):
            enough |= self._missing_from_heading <= 1
        elif words == 3 or (words == 2 and len(strange) == 1):
            enough |= self.weakest_in_heading >= DOUBTFUL_SLIP
        if best := (share * (enough & allowed)).max(initial=0):
            enough |= share >= _NOT_FAR_BEHIND * best
        return enough
