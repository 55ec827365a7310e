"""Sorted words and what each points to, held in flat arrays that load without parsing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

Rows = NDArray[np.intp]
NO_ROWS: Rows = np.empty(0, np.intp)

KEY_BYTES = 32
"""A longer key is known by its beginning."""

_KEY = np.dtype(f"S{KEY_BYTES}")
_PACK_EVERY = 50_000  # numbers: packing millions at once would hold the interpreter for too long
_HIGH_HALF = np.uint64(1 << 32)
_BYTES = np.arange(256)
# A character of several bytes goes by those after the first.
_LETTER_BIT = np.where((_BYTES > 0) & (_BYTES < 192), 1 << (_BYTES % 32), 0).astype(np.uint32)


class Strings(NamedTuple):
    """A list of texts at a few bytes each, where Python's own would take sixty more."""

    text: NDArray[np.uint8]
    starts: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        encoded = [text.encode() for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))

    def pick(self, places: Rows) -> list[str]:
        text = self.text.data
        spans = zip(self.starts[places].tolist(), self.starts[places + 1].tolist(), strict=True)
        return [str(text[start:end], "utf-8") for start, end in spans]


class Lexicon(NamedTuple):
    """Key number `i` points to `targets[starts[i]:starts[i + 1]]`."""

    keys: NDArray[np.bytes_]
    letters: NDArray[np.uint32]  # a bit for each letter that a key has
    repeats: NDArray[np.uint32]  # and for each that it has twice
    starts: NDArray[np.int32]
    targets: NDArray[np.unsignedinteger]

    def find(self, words: Collection[str]) -> list[int]:
        """The numbers of those words that are keys."""
        return [number for number in map(self._number, words) if number is not None]

    def counts(self, words: Collection[str], among: NDArray[np.bool_]) -> list[int]:
        """For each word, how many of these targets it points to."""
        numbers = map(self._number, words)
        return [
            0 if at is None else int(np.count_nonzero(among.take(self._targets_of(at)))) for at in numbers
        ]

    def starting(self, prefix: str) -> Rows:
        """Everything that the keys with this beginning point to, with repeats."""
        first, end = self._span(prefix)
        return self.targets[self.starts[first] : self.starts[end]].astype(np.intp)

    def keys_starting(self, prefix: str) -> list[str]:
        return self.spell(np.arange(*self._span(prefix)))

    def near(self, word: str, edits: int) -> dict[str, int]:
        """Keys within so many edits of the word, each with its distance."""
        # An edit adds at most one letter and takes away at most one, which rules out nearly every key.
        letters, repeats = _letters_of(word)
        close = (np.bitwise_count(letters ^ self.letters) <= 2 * edits).nonzero()[0]
        mine, theirs = (
            np.uint64(letters | repeats << 32),
            self.letters[close] | self.repeats[close] * _HIGH_HALF,
        )
        possible = (np.bitwise_count(mine & ~theirs) <= edits) & (np.bitwise_count(theirs & ~mine) <= edits)
        keys = self.spell(close[possible])
        found = process.extract(word, keys, scorer=OSA.distance, score_cutoff=edits, limit=None)
        return {key: distance for key, distance, _ in found}

    def starting_nearly(self, prefix: str) -> Rows:
        """As `starting`, for keys that begin one edit away from the prefix."""
        letters, _ = _letters_of(prefix)
        close = (np.bitwise_count(np.uint32(letters) & ~self.letters) <= 1).nonzero()[0]
        beginnings = self.keys.view(np.uint8).reshape(-1, KEY_BYTES)[close, : len(prefix.encode()) + 1]
        close = close[np.bitwise_count(letters & ~np.bitwise_or.reduce(_LETTER_BIT[beginnings.T])) <= 1]
        return self.follow(close[distances_to_beginnings(prefix, self.spell(close)) <= 1].tolist())

    def spell(self, numbers: Rows) -> list[str]:
        return b"\n".join(self.keys[numbers].tolist()).decode(errors="ignore").splitlines()

    def follow(self, numbers: Sequence[int]) -> Rows:
        """Everything these keys point to, with repeats."""
        return np.concatenate([*map(self._targets_of, numbers)], dtype=np.intp) if numbers else NO_ROWS

    def look_up(self, words: Collection[str]) -> Rows:
        return self.follow(self.find(words))

    def _targets_of(self, number: int) -> NDArray[np.unsignedinteger]:
        return self.targets[self.starts.item(number) : self.starts.item(number + 1)]

    def _number(self, word: str) -> int | None:
        key = word.encode()[:KEY_BYTES]
        number = int(self.keys.searchsorted(key))
        return number if number < len(self.keys) and self.keys.item(number) == key else None

    def _span(self, prefix: str) -> tuple[int, int]:
        key = prefix.encode()
        first = self.keys.searchsorted(np.array(key, _KEY))
        return int(first), int(self.keys.searchsorted(np.array(key.ljust(KEY_BYTES, b"\xff"), _KEY), "right"))


class LexiconBuilder:
    """Each call of `add` gives the keys of the next target, counting from 0."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._added: list[int] = []
        self._packed: list[NDArray[np.int32]] = []
        self._sizes: list[int] = []

    def add(self, keys: Collection[str]) -> None:
        self._added += map(self._numbers.__getitem__, keys)
        self._sizes.append(len(keys))
        if len(self._added) > _PACK_EVERY:
            self._pack()

    def _pack(self) -> None:
        self._packed.append(np.fromiter(self._added, np.int32, len(self._added)))
        self._added.clear()

    def build(self) -> Lexicon:
        self._pack()
        keys, ranks = np.unique(np.array([key.encode() for key in self._numbers], _KEY), return_inverse=True)
        pairs = (ranks << 32)[np.concatenate(self._packed)]
        pairs |= np.repeat(np.arange(len(self._sizes), dtype=np.uint32), np.array(self._sizes, np.intp))
        pairs.sort()
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        letters, repeats = np.zeros((2, len(keys)), np.uint32)
        for column in keys.view(np.uint8).reshape(-1, KEY_BYTES).T:
            bits = _LETTER_BIT[column]
            repeats |= letters & bits
            letters |= bits
        return Lexicon(
            keys=keys,
            letters=letters,
            repeats=repeats,
            starts=pairs.searchsorted(np.arange(len(keys) + 1) << 32).astype(np.int32),
            targets=pairs.astype(np.min_scalar_type(len(self._sizes))),
        )


def lexicon_of(targets: Iterable[Sequence[str]]) -> Lexicon:
    builder = LexiconBuilder()
    for keys in targets:
        builder.add(keys)
    return builder.build()


def distances_to_beginnings(typed: str, texts: list[str]) -> NDArray[np.integer]:
    """The edits from `typed` to the start of each text, cut within a character of its length."""
    sizes = range(max(1, len(typed) - 1), len(typed) + 2)
    beginnings = [text[:size] for size in sizes for text in texts]
    distances = process.cdist([typed], beginnings, scorer=OSA.distance).reshape(len(sizes), -1)
    return np.asarray(distances.min(axis=0))


def _letters_of(word: str) -> tuple[int, int]:
    letters = repeats = 0
    for bit in _LETTER_BIT[list(word.encode()[:KEY_BYTES])].tolist():
        repeats |= letters & bit
        letters |= bit
    return letters, repeats
