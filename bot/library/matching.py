"""Whether two descriptions are of one paper. Pure."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum

from rapidfuzz import fuzz

from bot.text.people import SUFFIXES
from storage.encoding import fingerprint
from storage.models import Paper

ID_FIELDS = ("doi", "arxiv_id", "openreview_id")
# Published and submitted forms of one abstract score 97 or more; unrelated abstracts score under 50.
SAME_ABSTRACT = 92
SHORTEST_TELLING_ABSTRACT = 120
SHORTEST_FULL_ABSTRACT = 350
SHORTEST_TELLING_TITLE = 24
FEWEST_TELLING_WORDS = 5
YEARS_FROM_PREPRINT = 2

_NOT_LETTERS = re.compile(r"[^\w+#]+|_")
_ASCII_MARKS = bytes(code for code in range(128) if _NOT_LETTERS.match(chr(code)))
_WORD = re.compile(r"\w+")
_NUMBERING = re.compile(r"\d+|\b[ivx]+\b|\b[b-z]\b|\ba$|(?<=part )\w+")
_NAME_SUFFIXES = SUFFIXES | {"others", "al"}


class Match(IntEnum):
    NONE = 0
    TITLE = 1  # the titles agree and nothing speaks against it
    UNTITLED = 2  # the abstracts agree, with no title to check them by
    STRONG = 3


def letters(text: str) -> str:
    """Text without case, accents, spaces or punctuation. + and # stay: they tell methods apart."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_MARKS).lower().decode()
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold())


def merge_keys(paper: Paper) -> list[int]:
    """Two descriptions are compared only if they share one of these. Stored: never change an existing kind."""
    return [fingerprint(key) for key in _key_texts(paper)]


def _key_texts(paper: Paper) -> Iterator[str]:
    yield from _own_ids(paper)
    if not paper.title_derived or not paper.abstract:
        yield f"title {letters(paper.title)}"
    if abstract := paper.abstract:
        # Several places, because an edit may fall on any one of them.
        sentences = abstract.split(". ")
        starts = {abstract, max(sentences, key=len), *sentences[1:2], *sentences[-2:-1]}
        yield from (f"from {letters(start[:90])[:48]}" for start in starts)
        yield f"to {letters(abstract[-90:])[-48:]}"


def _own_ids(paper: Paper) -> set[str]:
    """An id that the abstract mentions may be a citation, so it merges nothing."""
    values = ((field, getattr(paper, field)) for field in ID_FIELDS)
    return {
        f"{field} {value}" for field, value in values if value and value.lower() not in paper.abstract.lower()
    }


def match(one: Paper, other: Paper) -> Match:
    if one == other or _own_ids(one) & _own_ids(other):
        return Match.STRONG
    if _differ(one.arxiv_id, other.arxiv_id):
        return Match.NONE
    if _same_abstract(one, other):
        return Match.STRONG if _titled(one, other) else Match.UNTITLED
    if not _titled(one, other) or letters(one.title) != letters(other.title):
        return Match.NONE
    return Match.TITLE if _same_title_suffices(one, other) else Match.NONE


def conflict(one: Paper, other: Paper, link: Match) -> bool:
    """Whether a link short of a strong one must not bring these two together, even by way of a third."""
    if _differ(one.arxiv_id, other.arxiv_id):
        return True
    if link is Match.UNTITLED:  # two with titles and abstracts have been judged on those already
        return _titled(one, other) and bool(one.abstract and other.abstract)
    years_apart = abs(one.year - other.year) if one.year and other.year else 0
    return years_apart > YEARS_FROM_PREPRINT or _authors_differ(one, other)


def _titled(one: Paper, other: Paper) -> bool:
    return not (one.title_derived or other.title_derived)


def _same_abstract(one: Paper, other: Paper) -> bool:
    titled = _titled(one, other)
    if min(len(one.abstract), len(other.abstract)) < SHORTEST_TELLING_ABSTRACT:
        return not titled and one.abstract == other.abstract and len(one.abstract) > SHORTEST_TELLING_TITLE
    if titled and (_numbered_apart(one.title, other.title) or _authors_differ(one, other)):
        return False
    # Unlike titles over one abstract may be a retitled paper, or papers that share a boilerplate text.
    retitled = bool(one.authors and other.authors) and len(one.abstract) >= SHORTEST_FULL_ABSTRACT
    if titled and not retitled and _title_likeness(one, other) < 95:
        return False
    return bool(fuzz.ratio(one.abstract.lower(), other.abstract.lower(), score_cutoff=SAME_ABSTRACT))


def _same_title_suffices(one: Paper, other: Paper) -> bool:
    if conflict(one, other, Match.TITLE):
        return False
    if one.url and one.url == other.url:
        return True
    both_signed = bool(one.authors and other.authors)
    unlike = bool(one.abstract and other.abstract) and fuzz.ratio(one.abstract, other.abstract) < 60
    words = min(len(one.title.split()), len(other.title.split()))
    if len(letters(one.title)) >= SHORTEST_TELLING_TITLE or words >= FEWEST_TELLING_WORDS:
        return both_signed or not (unlike or _differ(one.doi, other.doi))
    # "Introduction" names many papers, even by one author.
    if unlike or _differ(one.year, other.year) or _differ(one.doi, other.doi):
        return False
    return both_signed or (bool(one.abstract) and one.abstract == other.abstract)


def could_be_correction(old: Paper, new: Paper) -> bool:
    """Whether `new`, arriving as `old` leaves, is the same entry with a slip mended or a field changed."""
    if _numbered_apart(old.title, new.title) and _titled(old, new):
        return False
    alike = _title_likeness(old, new, whole=True)
    if old.url and old.url == new.url and alike >= 60:
        return True
    if (
        any(_differ(getattr(old, field), getattr(new, field)) for field in (*ID_FIELDS, "url"))
        and alike < 100
    ):
        return False
    if old.abstract and new.abstract and fuzz.ratio(old.abstract, new.abstract) >= 85:
        return alike >= 60 or not _titled(old, new)
    if _authors_differ(old, new) and fuzz.ratio(" ".join(old.authors), " ".join(new.authors)) < 80:
        return False
    return alike == 100 or (alike >= 85 and not (old.abstract and new.abstract))


def correction_keys(paper: Paper) -> set[str]:
    """A correction leaves at least one of these as it was."""
    title = letters(paper.title)
    ends = {title[:3], title[-3:], title[:14], title[-14:], paper.abstract[:30], paper.abstract[-30:]}
    return (ends | {paper.url, " ".join(paper.authors)}) - {""}


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _title_likeness(one: Paper, other: Paper, *, whole: bool = False) -> float:
    scorer = fuzz.ratio if whole else fuzz.partial_ratio
    return scorer(letters(one.title), letters(other.title))


def _numbered_apart(one: str, other: str) -> bool:
    """Whether these are numbered instalments, like "Part I" and "Part II": alike but for their numbers."""
    one, other = one.lower(), other.lower()
    if _NUMBERING.findall(one) == _NUMBERING.findall(other):
        return False
    return fuzz.ratio(letters(_NUMBERING.sub("", one)), letters(_NUMBERING.sub("", other))) > 80


def _authors_differ(one: Paper, other: Paper) -> bool:
    """Whether more than half of the shorter list's surnames are missing from the other list."""
    if not (one.authors and other.authors):
        return False
    shorter, longer = sorted((one.authors, other.authors), key=lambda names: (len(names), names))
    # Any word of a name will do, since sources disagree on which part is the surname.
    words = {word for name in longer for word in _name_words(name)}
    surnames = [parts[-1] for parts in map(_name_words, shorter) if parts]
    return 2 * sum(surname in words for surname in surnames) < len(surnames)


def _name_words(name: str) -> list[str]:
    return [
        word for word in map(letters, _WORD.findall(name)) if len(word) > 1 and word not in _NAME_SUFFIXES
    ]
