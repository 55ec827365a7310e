"""Which papers a query may mean, in what order, and whether the first is sure. See docs/search.md."""

from collections.abc import Callable

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.search.addresses import typed_addresses
from bot.search.asking import Ranking
from bot.search.catalogue import Mask
from bot.search.coverage import Coverage, Scores
from bot.search.facets import by_person
from bot.search.fulltext import Phrase
from bot.search.lexicon import KEY_BYTES, Rows
from bot.search.matching import correction, match_words
from bot.search.meaning import with_gaps_filled
from bot.search.query import Query, likeliest_stem
from bot.search.segment import Field
from bot.search.spelling import allowed_edits
from bot.search.view import View
from bot.search.words import STOP_WORDS

Cosines = Callable[[str], Scores | None]

CANDIDATES = 150
W = dict(
    cover=0.0,
    head=0.5,
    full=0.5,
    title=2.0,
    name=1.5,
    coined=0.9,
    initials=0.45,
    person=0.4,
    opening=2.0,
    cos=0.6,
    body=0.75,
    slip=0.75,
    known=0.6,
    stop=0.15,
)


def rank(
    view: View, allowed: Mask, query: Query, limit: int, cosines: Cosines, *, unfinished: bool
) -> Ranking:
    if addresses := typed_addresses(query.text):
        return _exactly(
            view, np.flatnonzero(view.mask(view.catalogue.rows("address", addresses)) & allowed), limit
        )
    if STOP_WORDS.issuperset(query.words):
        return _by_whole_title(view, allowed, query, limit, unfinished=unfinished)
    return _Search(view, allowed, query, unfinished=unfinished).ranking(limit, cosines)


def _exactly(view: View, rows: Rows, limit: int) -> Ranking:
    scores = np.ones(len(rows))
    return Ranking(view.hits(rows[view.order(rows, scores)], scores)[:limit], confident=len(rows) == 1)


def _by_whole_title(view: View, allowed: Mask, query: Query, limit: int, *, unfinished: bool) -> Ranking:
    """Stop words or emoji alone find only the paper that has them for a title, or is on its way to it."""
    catalogue, key = view.catalogue, query.squashed or query.text.strip()
    if not key:
        return Ranking()
    found = catalogue.rows_starting("opening", key) if unfinished else catalogue.rows("opening", [key])
    rows = np.flatnonzero(view.mask(found) & allowed)
    if not unfinished:
        rows = rows[[title.split() == query.words for title in catalogue.titles(rows)]]
    rows = view.best(-catalogue.title_lengths.astype(np.float32), view.mask(rows), max(limit, 2))
    return _exactly(view, rows, limit)


class _Search:
    def __init__(self, view: View, allowed: Mask, query: Query, *, unfinished: bool) -> None:
        self.view, self.query, self.unfinished = view, query, unfinished
        self.words = match_words(view, query.words, unfinished=unfinished)
        self.content = [word for word in self.words if not word.is_stop]
        self.coverage = Coverage(self.words)
        self.allowed = allowed & self._has_quoted_phrases() if query.quoted else allowed
        self.named: Scores = np.zeros(view.catalogue.size, np.float32)
        self.slipped_names: list[str] = []
        self._match_names()

    def ranking(self, limit: int, cosines: Cosines) -> Ranking:
        view, coverage, catalogue = self.view, self.coverage, self.view.catalogue
        eligible = self.allowed & (self._is_on_topic() | (self.named > 0))
        rough = coverage.anywhere + W["head"] * coverage.heading**2 + self.named
        rough += np.float32(W["full"]) * (coverage.weakest_in_heading > 0)
        rough -= catalogue.title_lengths * np.float32(1e-4)
        rows = view.best(rough, eligible, max(CANDIDATES, limit))
        meaning = None
        if len(self.content) >= 3 and not self.unfinished and not np.any(coverage.weakest_in_heading[rows]):
            meaning = cosines(self.query.text)
        if meaning is not None:
            rows = np.union1d(rows, view.best(meaning, self.allowed & (meaning > 0.5), 30))
        if not len(rows):
            return Ranking()

        likeness = self._likeness_to_titles(rows)
        heading = coverage.heading[rows]
        weakest = coverage.weakest_in_heading[rows]
        scores = catalogue.bm25(self.query.weights(self.words), rows)
        self.bm25 = scores.copy()
        if self.unfinished:
            scores *= 0.3
        scores += W["cover"] * coverage.anywhere[rows] + W["head"] * heading**3 + self.named[rows]
        scores += W["full"] * np.minimum(weakest, 80) / 80 * heading
        has_stops = np.all([word.heading[rows] > 0 for word in self.words], axis=0)
        scores += W["stop"] * has_stops
        scores += (W["opening"] if self.unfinished else W["title"]) * ((likeness - 0.7).clip(0) / 0.3) ** 2
        if meaning is not None:
            scores += W["cos"] * with_gaps_filled(meaning[rows], scores)
        order = view.order(rows, scores)
        rows, scores, likeness = rows[order], scores[order], likeness[order]
        sure = not self.unfinished and self._is_sure(rows, scores, likeness, bool(has_stops[order[0]]))
        return Ranking(view.hits(rows[:limit], scores[:limit]), sure, self._corrections(int(rows[0])))

    def _is_on_topic(self) -> Mask:
        """The longer the query, the more of it a paper may lack: a description has many idle words."""
        coverage = self.coverage
        needed = max(0.3, 0.9 - 0.075 * len(self.content))
        return (coverage.weakest >= 45) | (coverage.anywhere + 0.3 * coverage.heading >= needed)

    def _has_quoted_phrases(self) -> Mask:
        view, words = self.view, {word.typed: word for word in self.content}
        holders = view.visible
        for quoted in self.query.quoted:
            placed = [(at, words[typed]) for at, typed in enumerate(quoted) if typed in words]
            if not placed:
                continue
            rows = np.flatnonzero(np.all([holders, *(word.text > 0 for _, word in placed)], axis=0))
            stems = tuple((at - placed[0][0], likeliest_stem(word)) for at, word in placed if word.stems)
            rows = rows[view.catalogue.bm25({Phrase(stems): 1} if stems else {}, rows) > 0]
            holders = holders & (view.mask(rows) | by_person(view, " ".join(quoted)))
        return holders

    def _match_names(self) -> None:
        view, catalogue, squashed = self.view, self.view.catalogue, self.query.squashed
        if self.unfinished:
            self._name(catalogue.rows_starting("opening", squashed), 0.5)
        if len(self.query.words) > 5 or len(squashed.encode()) >= KEY_BYTES:
            return
        strengths: dict[Field, float] = {"name": W["name"], "coined": W["coined"]}
        for field, strength in strengths.items():
            self._name(catalogue.rows(field, [squashed]), strength)
        if 1 < len(self.content) <= 4 and self.coverage.weakest_in_heading.any():
            self._name(np.flatnonzero(by_person(view, self.query.text)), W["person"])
        if self.unfinished or np.any(self.named[view.visible] > 0):
            return
        as_typed = np.count_nonzero((self.coverage.weakest >= 85) & view.visible)
        if len(self.words) == 1:
            self._name(catalogue.rows("initials", [squashed]), W["initials"] * (3 if as_typed else 1))
        if as_typed > 10:
            return
        edits = min(2, allowed_edits(squashed) - (len(squashed) < 7 and len(squashed) > 4))
        for field, strength in strengths.items():
            for name, distance in sorted(catalogue.near(field, squashed, edits).items()):
                self._name(
                    catalogue.rows(field, [name]),
                    strength * W["slip"] ** (2 * distance - 1) * (W["known"] if as_typed else 1),
                )
                self.slipped_names.append(name)

    def _name(self, rows: Rows, strength: float) -> None:
        self.named[rows] = np.maximum(self.named[rows], strength)

    def _likeness_to_titles(self, rows: Rows) -> Scores:
        """From 0 to 1: to the whole title, or to as much of it as has been typed."""
        typed = self.query.squashed
        titles = [title.replace(" ", "") for title in self.view.catalogue.titles(rows)]
        if not self.unfinished:
            return process.cdist([typed], titles, scorer=fuzz.ratio, dtype=np.float64)[0] / 100
        sizes = range(max(1, len(typed) - 1), len(typed) + 2)
        distances = [
            process.cdist([typed], [title[:size] for title in titles], scorer=OSA.distance)[0]
            for size in sizes
        ]
        return 1 - np.min(distances, axis=0) / len(typed)

    def _is_sure(self, rows: Rows, scores: Scores, likeness: Scores, has_stops: bool) -> bool:
        coverage, row = self.coverage, rows[0]
        lead = scores[0] - (scores[1] if len(rows) > 1 else 0)
        in_headings = np.count_nonzero(
            self.allowed & (coverage.weakest_in_heading >= max(1, min(85, coverage.weakest_in_heading[row])))
        )
        anywhere = np.count_nonzero(
            self.allowed & (coverage.weakest >= max(1, min(85, coverage.weakest[row])))
        )
        self.debug = dict(
            lead=lead,
            inh=in_headings,
            anyw=anywhere,
            like=likeness[0],
            named=self.named[row],
            wih=coverage.weakest_in_heading[row],
            weak=coverage.weakest[row],
            stops=has_stops,
        )
        DEBUG.update(self.debug)
        if (
            likeness[0] >= 0.9
            and len(self.content) > 2
            and (coverage.weakest_in_heading[row] > 0 or likeness[0] >= 0.94)
        ):
            return bool(lead >= 0.3)
        if self.named[row] > 0.5:
            return bool(lead >= 0.25 and in_headings <= 12)
        if coverage.weakest_in_heading[row] >= 55 and has_stops and in_headings == 1:
            return bool(lead >= 0.25 and (anywhere <= 2 or len(self.content) > 2))
        return bool(anywhere == 1 and coverage.weakest[row] >= 80 and lead >= 0.3)

    def _corrections(self, row: int) -> dict[str, str]:
        view = self.view
        for name in self.slipped_names:
            if row in view.catalogue.rows("name", [name]) or row in view.catalogue.rows("coined", [name]):
                return {" ".join(self.query.words): name}
        if self.named[row]:
            words = self.words if self.unfinished else []
        else:
            words = self.words
        return {word.typed: meant for word in words if (meant := correction(view, word, row))}


DEBUG = {}
