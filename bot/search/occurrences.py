"""Where a word occurs just as it was typed, or with the same stem, whoever may see those papers."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.search.catalogue import Catalogue
from bot.search.lexicon import Rows
from bot.search.segment import Field
from bot.search.spelling import spellings
from bot.search.words import stems_of

Marks = NDArray[np.uint8]
"""For each row, how well it has a word, in percent."""

EXACT = 100
SAME_STEM = 85
HEADING: dict[Field, float] = {"title": 1, "surname": 0.98, "given": 0.75, "venue": 0.75}


class Occurrences(NamedTuple):
    stems: list[str]
    heading: Marks  # the title, authors, venue and year
    text: Marks  # the title and abstract


def occurrences_of(catalogue: Catalogue, word: str) -> Occurrences:
    forms = spellings(word)
    found = Occurrences(stems_of(forms), *np.zeros((2, catalogue.size), np.uint8))
    heading, text = found.heading, found.text
    # From the weakest mark to the strongest, so that each may simply overwrite.
    for marks, rows, quality in (
        (text, catalogue.rows_of_stems(found.stems, but=forms), SAME_STEM),
        (text, catalogue.rows("text", forms), EXACT),
        (heading, catalogue.rows("venue", forms), EXACT * HEADING["venue"]),
        (heading, catalogue.rows("given", forms), EXACT * HEADING["given"]),
        (heading, catalogue.rows_of_stems(found.stems, "title", but=forms), SAME_STEM),
        (heading, catalogue.rows("surname", forms), EXACT * HEADING["surname"]),
        (heading, catalogue.rows("title", forms), EXACT),
    ):
        if len(rows):
            marks[rows] = int(quality)
    return found


def mark_heading(catalogue: Catalogue, marks: Marks, spelt: Collection[str], quality: float) -> None:
    for where, share in HEADING.items():
        mark(marks, catalogue.rows(where, spelt), quality * share)


def mark(marks: Marks, rows: Rows, quality: float) -> None:
    if len(rows):
        marks[rows] = np.maximum(marks[rows], int(quality))
