"""What each typed word may mean, and how well each paper has it."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bot.search.lexicon import Rows
from bot.search.segment import Field
from bot.search.spelling import allowed_edits, spellings
from bot.search.view import View
from bot.search.words import STOP_WORDS, stems_of

MOST_WORDS = 48

# How well a paper has a word, in percent.
EXACT = 100
_JOINED = 95
_SAME_STEM = 85
_SPLIT = 70
_SLIPPED = {1: 80, 2: 58, 3: 45}
_SLIPPED_FROM_A_WORD = {1: 55, 2: 30, 3: 20}  # when what was typed is likely meant as it is
_HEADING: dict[Field, float] = {"title": 1, "surname": 0.95, "given": 0.75, "venue": 0.75}

_SLIP_ODDS = 0.02  # of each edit, against the word being meant as typed
_LIKELY = 0.12
_MOST_READINGS = 8
_SHORTEST_CORRECTED_UNSEEN = 8
_STOP_WORD_WEIGHT = 0.08  # of the rarest word's


@dataclass
class Word:
    typed: str
    heading: NDArray[np.uint8]  # for each row, how well its title, authors, venue or year have the word
    text: NDArray[np.uint8]  # the same for its title and abstract
    weight: float = 0
    stems: dict[str, float] = field(default_factory=dict)  # what it may mean, each with its likelihood
    slips: dict[str, int] = field(default_factory=dict)  # words it may be a slip for, the likeliest first
    as_typed: float = 1  # the likelihood that it is spelt as meant

    @property
    def is_stop(self) -> bool:
        return self.typed in STOP_WORDS


def match_words(
    view: View, typed: list[str], *, unfinished: bool = False, cautious: bool = False
) -> list[Word]:
    """One Word for each distinct typed word.

    With `unfinished`, the last may be only a beginning. `cautious` is for when nobody is there to see a
    correction: only a long word that no paper has is corrected, by one edit.
    """
    words = {word: _match(view, word, cautious) for word in list(dict.fromkeys(typed))[:MOST_WORDS]}
    for first, second in dict.fromkeys(pairwise(typed)):
        if first in words and second in words:
            _match_joined(view, words[first], words[second])
    if unfinished and typed[-1] in words and typed[-1] not in typed[:-1]:
        _match_beginning(view, words[typed[-1]])
    return list(words.values())


def is_rare(view: View, holders: int) -> bool:
    """Libraries hold misspellings too, so a word that few papers have may still be a slip."""
    return holders <= 2 + view.size / 1000


def correction(view: View, word: Word, row: int) -> str | None:
    """What the word was taken for in this row, if not for itself."""
    if max(word.heading[row], word.text[row]) >= _SAME_STEM or not word.slips:
        return None
    fields: list[Field] = ["title", "surname", "given"] if word.heading[row] else ["text"]
    catalogue = view.catalogue
    if any(row in catalogue.rows(field, [word.typed]) for field in _HEADING):
        return None
    for meant in word.slips:
        if any(row in catalogue.rows(field, [meant]) for field in fields):
            return meant
    return next((meant for meant in word.slips if row in catalogue.rows_of_stems(stems_of([meant]))), None)


def _match(view: View, typed: str, cautious: bool) -> Word:
    catalogue = view.catalogue
    word = Word(typed, np.zeros(catalogue.size, np.uint8), np.zeros(catalogue.size, np.uint8))
    if word.is_stop:
        word.weight = _STOP_WORD_WEIGHT * view.rarity(0)
        word.heading[catalogue.rows("title", [typed])] = EXACT
        _mark(word.heading, catalogue.rows("surname", [typed]), EXACT * _HEADING["surname"])  # He, Do, So
        return word
    forms = spellings(typed)
    stems = stems_of(forms)
    word.text[catalogue.rows_of_stems(stems)] = _SAME_STEM
    word.text[catalogue.rows("text", forms)] = EXACT
    word.heading[catalogue.rows("title", catalogue.family(stems))] = _SAME_STEM
    _mark_heading(view, word, forms, EXACT)
    word.stems = dict.fromkeys(stems, 1.0)
    holders = int(np.count_nonzero((word.text | word.heading).astype(np.bool_) & view.visible))
    word.weight = view.rarity(holders)
    if cautious:
        if not holders and len(typed) >= _SHORTEST_CORRECTED_UNSEEN and allowed_edits(typed):
            _match_slips(view, word, holders, 1)
    elif edits := allowed_edits(typed):
        if is_rare(view, np.count_nonzero((word.text == EXACT) & view.visible)):
            _match_slips(view, word, holders, edits if not holders else min(edits, 2))
        elif len(typed) > 3:
            word.slips = {meant: 1 for meant in sorted(catalogue.near("title", typed, 1)) if meant != typed}
            _mark(word.heading, catalogue.rows("title", word.slips), _SLIPPED_FROM_A_WORD[1])
    if not holders and 1 not in word.slips.values():
        _match_split(view, word)
    return word


def _match_slips(view: View, word: Word, holders: int, edits: int) -> None:
    catalogue, typed = view.catalogue, word.typed
    near = catalogue.near("text", typed, edits)
    near |= catalogue.near("surname", typed, min(edits, 2)) | catalogue.near("given", typed, 1)
    near.pop(typed, None)
    counts = catalogue.counts(("text", "surname", "given"), list(near), view.visible)
    odds = {
        meant: count * _SLIP_ODDS ** near[meant] for meant, count in zip(near, counts, strict=True) if count
    }
    if not odds:
        return
    word.slips = {meant: near[meant] for meant in sorted(odds, key=lambda meant: (-odds[meant], meant))}
    total = holders + sum(odds.values())
    word.as_typed = holders / total
    qualities = _SLIPPED if word.as_typed < 0.5 or not holders else _SLIPPED_FROM_A_WORD
    by_edits = defaultdict(list)
    for meant, distance in word.slips.items():
        by_edits[distance].append(meant)
    for distance, group in by_edits.items():
        _mark_heading(view, word, group, qualities[distance])

    # An abstract is long enough to hold some neighbour of any word, so only the likely readings count there.
    word.stems = dict.fromkeys(word.stems, word.as_typed) if holders else {}
    word.weight *= word.as_typed
    likelihood = word.as_typed
    for rank, meant in enumerate(list(word.slips)[:_MOST_READINGS]):
        share = odds[meant] / total
        if share >= _LIKELY or (rank == 0 and not holders):
            stems = stems_of(spellings(meant))
            rows = catalogue.rows_of_stems(stems)
            _mark(word.text, rows, _SLIPPED[near[meant]])
            word.weight += share * view.rarity(view.count(rows, catalogue.rows("surname", [meant])))
            likelihood += share
            for stem in stems if meant not in STOP_WORDS else ():
                word.stems[stem] = min(1, word.stems.get(stem, 0) + share)
    word.weight /= likelihood


def _match_joined(view: View, first: Word, second: Word) -> None:
    """`pre training` for `pretraining`."""
    joined = first.typed + second.typed
    rows = view.catalogue.rows("text", [joined])
    if joined in STOP_WORDS or not view.visible[rows].any():
        return
    in_titles = view.catalogue.rows("title", [joined])
    for word in (first, second):
        _mark(word.text, rows, _JOINED)
        _mark(word.heading, in_titles, _JOINED)
        if not word.is_stop:
            word.stems.setdefault(stems_of([joined])[0], 1.0)


def _match_split(view: View, word: Word) -> None:
    """`diffusionmodels` for `diffusion models`."""
    catalogue, typed = view.catalogue, word.typed
    for cut in range(3, min(len(typed), 24) - 2):
        halves = typed[:cut], typed[cut:]
        if all(len(catalogue.rows("text", [half])) for half in halves):
            for marks, where in ((word.text, "text"), (word.heading, "title")):
                first, second = (view.mask(catalogue.rows(where, [half])) for half in halves)  # type: ignore[arg-type]
                _mark(marks, np.flatnonzero(first & second), _SPLIT)
            if word.text[view.visible].max(initial=0) == _SPLIT:
                word.stems |= dict.fromkeys(stems_of(halves), 0.5)
                return


def _match_beginning(view: View, word: Word) -> None:
    catalogue, typed = view.catalogue, word.typed
    if len(typed) > 3 and allowed_edits(typed):
        near = catalogue.near("title", typed, 1, unfinished=True)
        _mark(word.heading, catalogue.rows("title", near), _SLIPPED_FROM_A_WORD[1] + 10)
    in_titles = catalogue.rows_starting("title", typed)
    _mark(word.heading, in_titles, _JOINED)
    _mark(word.heading, catalogue.rows_starting("surname", typed), _SLIPPED[1])
    in_text = catalogue.rows_starting("text", typed) if len(typed) > 2 else in_titles
    _mark(word.text, in_text, _SAME_STEM)
    word.weight = min(word.weight, view.rarity(view.count(in_text)))


def _mark_heading(view: View, word: Word, spelt: list[str], quality: float) -> None:
    for where, share in _HEADING.items():
        _mark(word.heading, view.catalogue.rows(where, spelt), quality * share)


def _mark(marks: NDArray[np.uint8], rows: Rows, quality: float) -> None:
    if len(rows):
        marks[rows] = np.maximum(marks[rows], int(quality))
