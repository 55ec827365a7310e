"""Papers that the query as a whole names: by method name, initials, an author's name or the title's start."""

import numpy as np

from bot.search.coverage import Coverage, Scores
from bot.search.facets import by_person
from bot.search.lexicon import KEY_BYTES, Rows
from bot.search.matching import SAME_STEM
from bot.search.names import MAX_NAME_WORDS
from bot.search.query import Query
from bot.search.segment import Field
from bot.search.spelling import ease_of_slip
from bot.search.view import View

_NAMES: dict[Field, float] = {"name": 2.0, "coined": 1.1}
_TWO_SLIPS = 0.35  # of a name's strength; one slip leaves between a half and 0.8
_SLIPPED_FROM_A_WORD = 0.5  # a further share, when some paper has the query as it was typed
_INITIALS = 0.45
_ATTESTED_INITIALS = 1.3  # when other papers use them as a word
_PERSON = 0.4
_OPENING = 0.5
_WELL_KNOWN = 10  # papers: a query that more have as typed is no slip for a name


class Naming:
    """`strength` is what each row gains."""

    def __init__(self, view: View, query: Query, coverage: Coverage, *, unfinished: bool) -> None:
        self._view = view
        self._slips: dict[int, str] = {}
        self.strength: Scores = np.zeros(view.catalogue.size, np.float32)
        catalogue, squashed = view.catalogue, query.squashed
        if unfinished:
            self._give(catalogue.rows_starting("opening", squashed), _OPENING)
        if len(query.words) > MAX_NAME_WORDS or len(squashed.encode()) >= KEY_BYTES:
            return
        for field, strength in _NAMES.items():
            self._give(catalogue.rows(field, [squashed]), strength)
        if len(query.words) > 1 and view.count(catalogue.rows("given", query.words[:1] + query.words[-1:])):
            if np.any(coverage.weakest_in_heading[catalogue.rows("surname", query.words)]):
                self._give(np.flatnonzero(by_person(view, query.text)), _PERSON)
        if unfinished or np.any(self.strength, where=view.visible):
            return
        as_typed = int(np.count_nonzero((coverage.weakest >= SAME_STEM) & view.visible))
        if len(query.words) == 1:
            self._give_by_initials(squashed, as_typed)
        if as_typed <= _WELL_KNOWN and len(squashed) > 3 and not squashed.isdigit():
            self._give_by_slips(squashed, _SLIPPED_FROM_A_WORD if as_typed else 1)

    def slip(self, row: int) -> str | None:
        """The row's name, if the query misspelt it."""
        return self._slips.get(row)

    def _give_by_initials(self, letters: str, as_typed: int) -> None:
        rows = self._view.catalogue.rows("initials", [letters])
        self._give(rows, _ATTESTED_INITIALS if as_typed else _INITIALS)

    def _give_by_slips(self, typed: str, share: float) -> None:
        catalogue = self._view.catalogue
        for field, strength in _NAMES.items():
            for name, edits in sorted(catalogue.near(field, typed, 1 if len(typed) < 7 else 2).items()):
                rows = catalogue.rows(field, [name])
                gain = (
                    strength * share * (0.5 + 0.3 * ease_of_slip(typed, name) if edits == 1 else _TWO_SLIPS)
                )
                self._slips |= dict.fromkeys(rows[self.strength[rows] < gain].tolist(), name)
                self._give(rows, gain)

    def _give(self, rows: Rows, strength: float) -> None:
        self.strength[rows] = np.maximum(self.strength[rows], strength)
