"""Papers that the query as a whole names: by method name, initials, an author's name or the title's start."""

import math

import numpy as np

from bot.search.coverage import Coverage, Scores
from bot.search.facets import by_person
from bot.search.lexicon import KEY_BYTES, Rows
from bot.search.matching import SAME_STEM, Word
from bot.search.names import MAX_NAME_WORDS
from bot.search.query import Query
from bot.search.segment import Field
from bot.search.spelling import EASY_SLIP, ease_of_slip
from bot.search.view import View

_NAMES: dict[Field, float] = {"name": 3.0, "coined": 2.2}
_TWO_SLIPS = 0.35  # of a name's strength; one slip leaves between a half and 0.8
_SLIPPED_FROM_A_WORD = 0.5  # a further share, when some paper has the query as it was typed
_INITIALS = 0.45
_ATTESTED_INITIALS = 2.2  # when other papers use them as a word
_PERSON = 0.4
_OPENING = 0.5
TOPIC = 12  # titles: a word that so many use is a subject
_LONG_NAME = 7
_WELL_KNOWN = 3  # papers: a query that more have as typed is no slip for a name


class Naming:
    """`strength` is what each row gains."""

    def __init__(
        self, view: View, query: Query, coverage: Coverage, words: list[Word], *, unfinished: bool
    ) -> None:
        self._view = view
        self.is_guess = False  # the query may as well be a word as a misspelt name
        self._slips: dict[int, str] = {}
        self.strength: Scores = np.zeros(view.catalogue.size, np.float32)
        catalogue, squashed = view.catalogue, query.squashed
        if unfinished:
            self._give(catalogue.rows_starting("opening", squashed), _OPENING)
        if len(query.words) > MAX_NAME_WORDS or len(squashed.encode()) >= KEY_BYTES:
            return
        for field, strength in _NAMES.items():
            self._give_shared(catalogue.rows(field, [squashed]), strength)
        if len(query.words) > 1 and view.count(catalogue.rows("given", query.words[:1] + query.words[-1:])):
            if np.any(coverage.weakest_in_heading[catalogue.rows("surname", query.words)]):
                self._give(np.flatnonzero(by_person(view, query.text)), _PERSON)
        if unfinished or np.any(self.strength, where=view.visible):
            return
        as_typed = int(np.count_nonzero((coverage.weakest >= SAME_STEM) & view.visible))
        if len(query.words) == 1:
            self._give_by_initials(squashed, as_typed)
        if as_typed <= _WELL_KNOWN and len(squashed) > 3 and not squashed.isdigit():
            common = len(words) == 1 and self._is_a_slip_for_a_topic(words[0])
            self.is_guess = bool(as_typed or common)
            if not (common and len(squashed) >= _LONG_NAME):
                self._give_by_slips(squashed, _SLIPPED_FROM_A_WORD if as_typed else 1)

    def slip(self, row: int) -> str | None:
        """The row's name, if the query misspelt it."""
        return self._slips.get(row)

    def _is_a_slip_for_a_topic(self, word: Word) -> bool:
        """`difusion` is `diffusion`, though a method called iFusion is as near."""
        view = self._view
        easy = [
            meant
            for meant, edits in word.slips.items()
            if edits == 1 and ease_of_slip(word.typed, meant) >= EASY_SLIP
        ]
        return any(count >= TOPIC for count in view.catalogue.counts("title", easy, view.visible))

    def _give_by_initials(self, letters: str, as_typed: int) -> None:
        rows = self._view.catalogue.rows("initials", [letters])
        self._give_shared(rows, _ATTESTED_INITIALS if as_typed else _INITIALS)

    def _give_by_slips(self, typed: str, share: float) -> None:
        catalogue = self._view.catalogue
        for field, strength in _NAMES.items():
            for name, edits in sorted(catalogue.near(field, typed, 1 if len(typed) < 7 else 2).items()):
                rows = catalogue.rows(field, [name])
                gain = (
                    strength * share * (0.5 + 0.3 * ease_of_slip(typed, name) if edits == 1 else _TWO_SLIPS)
                )
                self._slips |= dict.fromkeys(rows[self.strength[rows] < gain].tolist(), name)
                self._give_shared(rows, gain)

    def _give_shared(self, rows: Rows, strength: float) -> None:
        """A name that many papers claim, as many abstracts seem to coin GAN, says less of each."""
        self._give(rows, strength / math.sqrt(np.count_nonzero(self._view.visible[rows]) or 1))

    def _give(self, rows: Rows, strength: float) -> None:
        self.strength[rows] = np.maximum(self.strength[rows], strength)
