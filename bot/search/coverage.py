"""How much of a query each paper has."""

import numpy as np
from numpy.typing import NDArray

from bot.search.matching import EXACT, Word

Scores = NDArray[np.floating]


class Coverage:
    """Shares of the query's weight from 0 to 1, and the quality of the worst-matched word, for every row."""

    def __init__(self, words: list[Word]) -> None:
        size = len(words[0].heading)
        self.heading: Scores = np.zeros(size, np.float32)
        self.anywhere: Scores = np.zeros(size, np.float32)  # idle words aside
        self.weakest_in_heading = np.full(size, EXACT, np.uint8)
        self.weakest = np.full(size, EXACT, np.uint8)
        self.missing_from_heading = np.zeros(size, np.uint8)  # a count of words
        total = EXACT * sum(word.weight for word in words)
        content = EXACT * sum(word.weight for word in words if not word.is_idle)
        for word in words:
            self.heading += word.heading * np.float32(word.weight / total)
            if not word.is_idle:
                best = np.maximum(word.heading, word.text)
                self.anywhere += best * np.float32(word.weight / content)
                np.minimum(self.weakest_in_heading, word.heading, out=self.weakest_in_heading)
                self.missing_from_heading += word.heading == 0
                np.minimum(self.weakest, best, out=self.weakest)
