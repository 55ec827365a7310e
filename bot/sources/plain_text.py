"""Plain text and Markdown: abstracts between blank lines, with or without titles, and lists of ids."""

import re
from itertools import islice
from typing import Any

from bot.sources.bylines import is_byline
from bot.sources.entries import LINKED_TITLE, Collector, quoted
from bot.sources.headings import Heading, parse_heading
from bot.sources.reading import MAX_ABSTRACT_LENGTH, MAX_ENTRIES, Reading, SourceError, check_count
from bot.sources.text_blocks import BULLET, LONGEST_USUAL_ABSTRACT, Piece, labelled, pieces_of
from bot.text.identifiers import Identifier, find_identifiers, parse_identifier

_LINE = re.compile(r"\S[^\n]*")
_CAPTION = re.compile(r'[A-Za-z_ ":]{1,30}')
_PUBMED_TEXT = re.compile(r"\s*+1[.:] .*?\bPMID: \d", re.DOTALL)
_FRONT_MATTER = re.compile(r"---\n(?:(?!abstract:|authors:)[\w -].*+\n){1,40}?---\n(?=\s*+\S)")
_SETTING = re.compile(r"^(?:layout|tags|date|aliases|permalink|created|draft):", re.MULTILINE)
_LINK_TAG = re.compile(
    r"[\[(]?\[\W{0,3}(paper|arxiv|pdf|link|code|github)\W{0,3}\]\((https?://[^\s)]++)\)", re.I
)
_BOLD_START = re.compile(r"\*\*([^*]{10,}+)\*\*(?!\w)")
_PIECES_A_PAPER = 6


def read_text(text: str) -> Reading:
    if _PUBMED_TEXT.match(text, 0, 20_000):
        raise SourceError(
            'is PubMed\'s text for reading: save the search in the "PubMed" or CSV format instead'
        )
    if (matter := _FRONT_MATTER.match(text)) and _SETTING.search(matter[0]) and "\n#" in text:
        text = "\n" * matter[0].count("\n") + text[matter.end() :]  # a Markdown page's own title and date
    if is_id_list(text):
        return _read_ids(text)
    pieces = list(islice(pieces_of(text), _PIECES_A_PAPER * (MAX_ENTRIES + 1)))
    check_count(len(pieces) // _PIECES_A_PAPER)
    return _Assembler(pieces).read()


def is_id_list(text: str) -> bool:
    """Whether a text's first lines are mostly ids and links."""
    lines = [found[0] for found in islice(_LINE.finditer(text), 200) if not found[0].startswith("#")]
    links = sum(
        bool(_identifiers_on(line)) or (line.startswith("http") and " " not in line) for line in lines
    )
    prose = any(len(line) > 300 and line.count(" ") > 40 for line in lines)
    # With a heading aside, an even share is titles that each have a link.
    headed = bool(lines) and (len(lines[0].split()) < 2 or bool(parse_heading(lines[0])))
    return links > 0 and not prose and 2 * links > len(lines) - (headed and not _identifiers_on(lines[0]))


def opens_like_papers(text: str) -> bool:
    """Whether a text shows by its first line that it is a list of papers."""
    first = _LINE.search(text)
    return bool(first and (parse_heading(first[0]) or labelled(first[0]))) or is_id_list(text)


def _identifiers_on(line: str) -> list[Identifier]:
    """The ids that a line begins with; a remark may follow them."""
    bullet = BULLET.match(line)
    line = line[bullet.end() if bullet else 0 :].strip().strip("\"',;")
    if whole := parse_identifier(line):
        return [whole]
    words = re.split(r"[\s,;]+", line.partition(" #")[0])
    return find_identifiers(" ".join(words)) or [first] if (first := parse_identifier(words[0])) else []


def _read_ids(text: str) -> Reading:
    found = Collector()
    for number, written in enumerate(text.split("\n"), 1):
        line = written.strip()
        if not line or line.startswith("#"):
            continue
        if identifiers := _identifiers_on(line) or find_identifiers(line):
            for identifier in identifiers:
                found.add_identifier(identifier)
        elif not (parse_heading(line) or (number == 1 and _CAPTION.fullmatch(line))):
            found.skip(f"{quoted(line)} is not an arXiv id, a DOI or a link to arXiv or OpenReview", number)
    return found.reading()


class _Assembler:
    """Walks the pieces of a text and puts each with its paper."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        self.found = Collector()
        self.heading = Heading()
        self.entry: dict[str, Any] = {}
        self.first = Piece("rule", "", 1)
        self.marked = False  # the paper began with a label or a Markdown heading
        self.awaited = ""  # a label whose value stands in the next block
        self.has_abstracts = any(piece.kind == "paragraph" or piece.label == "abstract" for piece in pieces)

    def read(self) -> Reading:
        for index, piece in enumerate(self.pieces):
            if self.awaited and piece.kind in ("title", "paragraph") and not piece.label:
                piece = piece._replace(kind="field", label=self.awaited, opens=False)
            elif self._is_lone_byline(piece):
                piece = piece._replace(kind="field", label="byline", text=piece.text.strip("*_"))
            self.awaited = ""
            if piece.doubt:
                self.found.warn(piece.doubt, piece.line)
            if piece.kind == "rule":
                self._finish()
            elif piece.kind == "heading":
                self._finish()
                self._set_heading(piece)
            elif piece.kind == "title":
                self._title(piece, self.pieces[index + 1 : index + 5], index == 0)
            elif piece.kind == "field":
                self._field(piece)
            else:
                self._paragraph(piece)
        self._finish()
        return self.found.reading()

    def _is_lone_byline(self, piece: Piece) -> bool:
        """One name in a block of its own is known for an author by a Markdown heading above it."""
        under_heading = self.marked and self.entry.keys() == {"title"}
        return under_heading and piece.kind == "title" and not piece.label and is_byline(piece.text, True)

    def _set_heading(self, piece: Piece) -> None:
        heading = parse_heading(piece.text)
        if heading and any(heading):  # "Orals" stays under "ICML 2026"
            self.heading = heading

    def _title(self, piece: Piece, following: list[Piece], is_first: bool) -> None:
        self._finish()
        if _is_section(piece, following, is_first):
            if not piece.label:
                self.found.warn(f"{quoted(piece.text)} was read as a heading, not as a title", piece.line)
            return
        self._begin(piece)
        self.entry |= _title_fields(piece.text)

    def _field(self, piece: Piece) -> None:
        field = piece.label
        if not piece.text:
            self.awaited = field
            return
        if field == "heading":  # "ICML 2024" under a title
            stated = parse_heading(piece.text) or Heading()
            self.entry |= {key: value for key, value in stated._asdict().items() if value}
            return
        if field == "byline":
            if "title" not in self.entry or self.entry.keys() & {"authors", "abstract"}:
                self._title(piece._replace(kind="title", label=""), [], False)
                return
            field = "authors"
        elif field == "link":
            field = "url" if "url" not in self.entry and piece.text.startswith("http") else "identifier"
        repeats = field in self.entry and (piece.opens or field in ("title", "abstract"))
        next_paper = piece.opens and field in ("title", "authors") and "abstract" in self.entry
        if repeats or (next_paper and (field == "title" or "authors" in self.entry)):
            self._finish()
        self._begin(piece)
        if field == "title":
            self.entry |= _title_fields(piece.text)
        elif field != "url" and 0 < len(self.entry.get(field, "")) <= MAX_ABSTRACT_LENGTH:
            self.entry[field] += f"; {piece.text}"
        else:
            self.entry.setdefault(field, piece.text.removeprefix("by ") if field == "authors" else piece.text)

    def _paragraph(self, piece: Piece) -> None:
        if "abstract" in self.entry and self.marked:
            if len(self.entry["abstract"]) + len(piece.text) <= LONGEST_USUAL_ABSTRACT:
                self.entry["abstract"] += f"\n\n{piece.text}"
                self.found.warn("this paragraph was read as part of the abstract above it", piece.line)
                return
            self.found.warn("this paragraph was read as an untitled paper of its own", piece.line)
        if "abstract" in self.entry:
            self._finish()
        self._begin(piece)
        bullet = BULLET.match(piece.text)
        self.entry["abstract"] = piece.text[bullet.end() if bullet else 0 :].removeprefix("> ")

    def _begin(self, piece: Piece) -> None:
        if not self.entry:
            self.first = piece
            self.marked = bool(piece.label)

    def _finish(self) -> None:
        entry, self.entry = self.entry, {}
        if not entry:
            return
        line = self.first.line
        if entry.keys() == {"title"} and not self.marked and self.has_abstracts:
            if len(entry["title"].split()) < 3 and len(entry["title"]) < 40:
                self.found.skip(f"{quoted(entry['title'])} is too short to be a paper", line)
                return
            self.found.warn(f"{quoted(entry['title'])} was read as a title with no abstract", line)
        if len(entry) == 1 and (only := parse_identifier(next(iter(entry.values())))):
            self.found.add_identifier(only)
            return
        own_venue = entry.get("venue", self.heading.venue) != self.heading.venue
        lent = {} if own_venue else {key: value for key, value in self.heading._asdict().items() if value}
        self.found.add(lent | entry, line)


def _is_section(piece: Piece, following: list[Piece], is_first: bool) -> bool:
    """Whether what looks like a title stands over several papers."""
    if not following:
        return False
    after = following[0]
    if piece.label and after.kind == "title":
        return len(after.label) > len(piece.label) or (not after.label and bool(BULLET.match(after.text)))
    if after.label == "title":
        return is_first or bool(piece.label)
    if after.kind == "heading" or not after.opens:
        return is_first and after.kind == "heading"
    if is_first and after.kind == "title":
        return len(following) > 1 and following[1].kind in ("paragraph", "field")
    run = following[: 2 if is_first else 3]
    return (
        len(run) > 1
        and all(other.kind == "paragraph" for other in run)
        and sum(len(other.text) for other in run[:2]) > LONGEST_USUAL_ABSTRACT * (0.8 if is_first else 1)
    )


def _title_fields(text: str) -> dict[str, str]:
    if bullet := BULLET.match(text):
        text = text[bullet.end() :]
    if len(text) < LONGEST_USUAL_ABSTRACT:
        if linked := LINKED_TITLE.fullmatch(text):
            return {"title": linked[1], "url": linked[2], "remark": linked[3]}
        if (tags := list(_LINK_TAG.finditer(text))) and tags[0].start():  # **Title**, ICML [[paper](...)]
            bold = _BOLD_START.match(text)
            links = {
                "url" if tag[1].lower() in ("paper", "arxiv") else tag[1].lower(): tag[2] for tag in tags
            }
            return {"title": bold[1] if bold else text[: tags[0].start()].rstrip(" -–—:,"), **links}
    return {"title": text}
