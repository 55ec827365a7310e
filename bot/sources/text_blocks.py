"""Plain text cut into pieces: headings, titles, labelled lines, bylines and paragraphs."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.sources.field_names import fold, plan_for
from bot.sources.headings import parse_heading
from bot.sources.reading import MAX_TITLE_LENGTH
from bot.text.identifiers import parse_identifier

BULLET = re.compile(r"(?:[-*+•]|\d{1,5}[.)]|\[\d{1,5}\])\s+(?:\[[ xX]\] )?")
_RULE = re.compile(r"(?:[-=_*~#—] ?){3,}+")
_LABEL = re.compile(r"(?:[-*] )?[*_]{0,2}([^\W\d][\w ;()/-]{1,24}?)[*_]{0,2} ?[:：][*_]{0,2}(?!//)\s*")
_OTHER_LABEL = re.compile(
    r"keywords?|tags|topics?|subjects|categories|comments|notes|tldr|affiliations|id|session|decision|track"
    r"|status|type|journalref"
)
_HASHES = re.compile(r"#{1,6} +")
_NUMBERING = re.compile(r"(?:Paper|Abstract) ?#?\d{1,5}[.:]?|\[?\d{1,5}[].)]?", re.IGNORECASE)
_BYLINE_GAP = re.compile(r", (?:and )?|; | and | & | [·⋅] ")
_SENTENCE_END = re.compile(r"[a-z]{2}[.!?] [A-Z]")
_LONGEST_TITLE_LINE = 250


class Piece(NamedTuple):
    kind: Literal["heading", "title", "field", "paragraph", "rule"]
    text: str
    line: int
    label: str = ""  # a field's name; for a title, its hashes
    opens: bool = False  # it is the first of its block


def pieces_of(text: str) -> Iterator[Piece]:
    block: list[str] = []
    start = 1
    for number, written in enumerate([*text.split("\n"), ""], 1):
        line = written.strip()
        is_rule = bool(_RULE.fullmatch(line))
        if block and (not line or is_rule or _HASHES.match(line)):
            for index, piece in enumerate(_block_pieces(block, start)):
                yield piece._replace(opens=index == 0)
            underlined = is_rule and len(block) == 1 and len(block[0]) < _LONGEST_TITLE_LINE
            block = []
            if underlined:
                continue
        if is_rule:
            yield Piece("rule", "", number)
        elif line:
            start = start if block else number
            block.append(line)


def labelled(line: str) -> tuple[str, str] | None:
    """The field that a line such as "Authors: ..." names, and the rest of the line."""
    if found := _LABEL.match(line):
        label, rest = found[1], line[found.end() :]
    elif len(line) < 20 and fold(line) in ("abstract", "authors"):
        label, rest = fold(line), ""
    else:
        return None
    if _OTHER_LABEL.fullmatch(fold(label)):
        return fold(label), rest
    plan = plan_for((re.sub(r" ?\d+$", "", label),))
    # Two-letter names are database tags, and here more likely a method's name: "TI: Textual Inversion".
    return (plan[0][0], rest) if plan and (len(label) > 2 or not label.isascii()) else None


def _block_pieces(lines: list[str], start: int) -> Iterator[Piece]:
    width = max(map(len, lines))
    listed = _is_list(lines, width)
    at = 0
    titled = False
    while at < len(lines):
        line, number = lines[at], start + at
        hashes = _HASHES.match(line)
        bare = line[hashes.end() :].rstrip("# ") if hashes else line
        end = at + 1
        if _NUMBERING.fullmatch(bare):
            yield Piece("rule", "", number)
        elif field := labelled(BULLET.sub("", bare, 1) if BULLET.match(bare) else bare):
            end = _field_end(lines, at, field, width)
            yield Piece("field", " ".join([field[1], *lines[at + 1 : end]]).strip(), number, field[0])
        elif _is_link(line):
            yield Piece("field", line.strip("<>"), number, "link")
        elif parse_heading(bare) and not _runs_on(lines, at):
            yield Piece("field" if titled and not listed else "heading", bare, number, "heading")
        elif hashes or listed:
            yield Piece("title", bare, number, hashes[0].strip() if hashes else "")
            titled = True
        elif (titled or len(lines) < 3) and _is_byline(line, titled):
            while end < len(lines) and lines[end - 1].endswith((",", " and")):
                end += 1
            yield Piece("field", " ".join(lines[at:end]).strip("*_"), number, "byline")
        elif not titled and (length := _title_length(lines[at : at + 4], width)):
            end = at + length
            yield Piece("title", " ".join(lines[at:end]), number)
            titled = True
        else:
            end = _paragraph_end(lines, at)
            yield Piece("paragraph", " ".join(lines[at:end]), number)
            titled = False
        at = end


def _is_link(line: str) -> bool:
    return line.count(" ") < 2 and (
        bool(re.fullmatch(r"<?https?://\S+", line)) or parse_identifier(line) is not None
    )


def _runs_on(lines: list[str], at: int) -> bool:
    following = lines[at + 1].split()[0] if at + 1 < len(lines) else ""
    return following.isalpha() and following.islower()


def _is_list(lines: list[str], width: int) -> bool:
    """Whether a block is titles, one a line."""
    if width > MAX_TITLE_LENGTH or len(lines) < 2:
        return False
    if all(BULLET.match(line) for line in lines[1:]) and BULLET.match(
        lines[0] if len(lines) == 2 else lines[1]
    ):
        return not any(_SENTENCE_END.search(line) and line.endswith(".") for line in lines)
    return (
        len(lines) > 2
        and width < _LONGEST_TITLE_LINE
        and not any(
            line.endswith((".", ",")) or _runs_on(lines, at) or labelled(line) or _is_byline(line, False)
            for at, line in enumerate(lines)
        )
    )


def _is_byline(line: str, after_title: bool) -> bool:
    if len(line) > MAX_TITLE_LENGTH or ":" in line or "?" in line:
        return False
    names = [name.split() for name in _BYLINE_GAP.split(line.strip("*_,").removeprefix("by "))]
    if not after_title and ("," not in line or len(names) < 2):
        return False
    return all(
        1 < len(name) < 5 and name[0][0].isupper() and name[-1][0].isupper() for name in names
    ) and all(len(word) < 4 or word[0].isupper() for name in names for word in name)


def _in_title_case(line: str) -> bool:
    words = [word for word in line.split() if len(word) > 3 and word[0].isalpha()]
    return len(words) > 1 and sum(word[0].isupper() for word in words) >= 0.8 * len(words)


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether a line was broken because the next word did not fit."""
    return len(line) + 1 + len(following.split()[0]) > 0.9 * width


def _title_length(lines: list[str], width: int) -> int:
    """How many of a block's first lines are its title: none when they only begin a paragraph."""
    for at, line in enumerate(lines[:3]):
        title = " ".join(lines[: at + 1])
        if len(title) > _LONGEST_TITLE_LINE:
            return 0
        capitals = _in_title_case(title) or title.startswith("**")
        if not capitals and (_SENTENCE_END.search(title) or line.endswith((".", ",", ";", "。"))):
            return 0
        if at + 1 == len(lines):
            return at + 1
        following = lines[at + 1]
        if labelled(following) or _is_link(following) or _is_byline(following, False):
            return at + 1
        if _runs_on(lines, at):
            continue
        if not _is_full(line, following, width) or (capitals and not _in_title_case_start(following)):
            return at + 1
        if len(lines) == 2 and width < 60:
            return 1
    return 0


def _in_title_case_start(line: str) -> bool:
    """Whether a line may be the end of a wrapped title."""
    return not line.endswith(".") and (_in_title_case(line) or len(line.split()) < 4)


def _paragraph_end(lines: list[str], at: int) -> int:
    """A paragraph ends with its block or at a label. "Code: ..." is how many abstracts end, so it stays."""
    for end in range(at + 1, len(lines)):
        field = labelled(lines[end])
        if field and field[0] != "code_url" and not lines[end][0].islower():
            after_sentence = lines[end - 1].endswith((".", "?", "!", ")", "。")) or labelled(lines[end - 1])
            if after_sentence or field[0] in ("title", "authors", "abstract"):
                return end
    return len(lines)


def _field_end(lines: list[str], at: int, field: tuple[str, str], width: int) -> int:
    if field[0] == "abstract":
        return _paragraph_end(lines, at)
    end = at + 1
    while end < len(lines) and not labelled(lines[end]):
        empty = end == at + 1 and not field[1]
        open_ended = lines[end - 1].endswith((",", ";", " and"))
        # What follows a long title is its second line only if a label, or nothing, comes soon after.
        closed_soon = any(map(labelled, lines[end + 1 : at + 4])) or len(lines) == end + 1
        wrapped = closed_soon and _is_full(lines[end - 1], lines[end], width) and not lines[end].endswith(".")
        if not (empty or open_ended or wrapped or _runs_on(lines, end - 1)):
            break
        end += 1
    return end
