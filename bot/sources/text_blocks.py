"""Plain text cut into pieces: headings, titles, labelled lines, bylines and paragraphs."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.sources.field_names import fold, plan_for
from bot.sources.headings import parse_heading
from bot.sources.reading import MAX_ABSTRACT_LENGTH, MAX_TITLE_LENGTH
from bot.text.identifiers import parse_identifier

BULLET = re.compile(r"(?:[-*+•]|\d{1,5}[.)]|\[\d{1,5}\])\s+(?:\[[ xX]\] )?")
_RULE = re.compile(r"(?:[-=_*~#—] ?){3,}+")
_LABEL = re.compile(r"(?:[-*] )?[*_]{0,2}([^\W\d][\w ;()/-]{1,24}?)[*_]{0,2} ?[:：][*_]{0,2}(?!//)\s*")
_OTHER_LABEL = re.compile(
    r"keywords?|tags|topics?|subjects|categories|comments|notes|tldr|affiliations|id|session|decision|track"
    r"|status|type|journalref"
)
_TITLE_WORDS = frozenset({"a", "the", "of", "for", "in", "on", "to", "via", "is", "The"})
_HASHES = re.compile(r"#{1,6} +")
_NUMBERING = re.compile(r"(?:Paper|Abstract) ?#?\d{1,5}[.:]?|\[?\d{1,5}[].)]?", re.IGNORECASE)
_BYLINE_GAP = re.compile(r", (?:and )?|; | and | & | [·⋅] ")
_SENTENCE_END = re.compile(r"[a-z]{3}\. [A-Z]")
_SENTENCE_OPENER = re.compile(
    r"\W?(?:We|Our|This|These|The|In|While|Although|Despite|Given|When|With|As|It|There|Many|Most|Recent(?:ly)?"
    r"|Existing|Current|Modern|An?),? (?:[a-z]|\S+ [a-z]{4})"
)
_LONGEST_TITLE_LINE = 250
LONGEST_USUAL_ABSTRACT = 2_000


class Piece(NamedTuple):
    kind: Literal["heading", "title", "field", "paragraph", "rule"]
    text: str
    line: int
    label: str = ""  # a field's name; for a title, its hashes
    opens: bool = False  # it is the first of its block


def pieces_of(text: str) -> Iterator[Piece]:
    blocks = list(_blocks(text))
    widths = sorted(max(map(len, lines), default=0) for _, lines in blocks)
    usual_width = widths[3 * len(widths) // 4] if widths else 0
    title_likely = False
    for start, lines in blocks:
        if not lines:
            yield Piece("rule", "", start)
            continue
        first, *rest = _block_pieces(lines, start, usual_width, title_likely)
        yield from (first._replace(opens=True), *rest)
        title_likely = first.kind == "title" and any(piece.kind == "paragraph" for piece in rest)


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """The first line's number and the lines of each block. A rule such as --- is a block of no lines."""
    block: list[str] = []
    for number, written in enumerate([*text.split("\n"), ""], 1):
        line = written.strip()
        is_rule = bool(_RULE.fullmatch(line))
        underlines = is_rule and len(block) == 1 and len(block[0]) < _LONGEST_TITLE_LINE
        if block and (not line or is_rule or _HASHES.match(line)):
            yield number - len(block), block
            block = []
        if is_rule and not underlines:
            yield number, []
        elif line and not is_rule:
            block.append(line)


def labelled(line: str) -> tuple[str, str] | None:
    """The field that a line such as "Authors: ..." names, and the rest of the line."""
    if found := _LABEL.match(line):
        label, rest = found[1], line[found.end() :]
    elif line.strip("*_").lower() in ("abstract", "authors"):
        label, rest = fold(line), ""
    else:
        return None
    if _OTHER_LABEL.fullmatch(fold(label)):
        return fold(label), rest
    plan = plan_for((re.sub(r" ?\d+$", "", label),))
    # Two-letter names are database tags, and here more likely a method's name: "TI: Textual Inversion".
    return (plan[0][0], rest) if plan and (len(label) > 2 or not label.isascii()) else None


def _block_pieces(lines: list[str], start: int, usual_width: int, title_likely: bool) -> Iterator[Piece]:
    listed = _is_list(lines, max(map(len, lines)))
    width = max(usual_width, max(map(len, lines[1:] or lines)))
    # Abstracts that were pasted one a line, with no blank lines between.
    one_a_line = sum(map(len, lines)) > LONGEST_USUAL_ABSTRACT and min(map(len, lines[1:] or lines)) > 500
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
        elif (titled or len(lines) < 3) and is_byline(line, titled):
            while end < len(lines) and lines[end - 1].endswith((",", " and")):
                end += 1
            yield Piece("field", " ".join(lines[at:end]).strip("*_"), number, "byline")
        elif not titled and (length := _title_length(lines[at : at + 4], width, title_likely)):
            end = at + length
            yield Piece("title", " ".join(lines[at:end]), number)
            titled = True
        else:
            end = at + 1 if one_a_line else _paragraph_end(lines, at)
            yield Piece("paragraph", " ".join(lines[at:end]), number)
            titled = False
        at = end


def _is_link(line: str) -> bool:
    return line.count(" ") < 2 and (
        bool(re.fullmatch(r"<?https?://\S+", line)) or parse_identifier(line) is not None
    )


def _runs_on(lines: list[str], at: int) -> bool:
    following = lines[at + 1].split()[0] if at + 1 < len(lines) else ""
    return following.islower() and following[0].isalpha() and ":" not in following and "/" not in following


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
            line.endswith((".", ",")) or _runs_on(lines, at) or labelled(line) or is_byline(line, False)
            for at, line in enumerate(lines)
        )
    )


def is_byline(line: str, after_title: bool) -> bool:
    """Whether a line is a list of names. Where it does not follow a title, one name is not enough."""
    if len(line) > MAX_ABSTRACT_LENGTH or ":" in line or "?" in line:
        return False
    names = [name.split() for name in _BYLINE_GAP.split(line.strip("*_,").removeprefix("by "))]
    if not after_title and ("," not in line or len(names) < 2):
        return False
    likely = sum(map(_looks_like_name, names))
    return likely == len(names) or (likely > max(1, len(names) / 2) and max(map(len, names)) < 7)


def _looks_like_name(words: list[str]) -> bool:
    if not 1 < len(words) < 6 or not (words[0][0].isupper() and words[-1][0].isupper()):
        return False
    return not any(len(word) > 3 and word[0].islower() for word in words) and not _TITLE_WORDS & set(words)


def _in_title_case(line: str) -> bool:
    words = [word for word in line.split() if len(word) > 3 and word[0].isalpha()]
    return len(words) > 1 and sum(word[0].isupper() for word in words) >= 0.8 * len(words)


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether a line was broken because the next word did not fit."""
    return len(line) + 1 + len(following.split()[0]) > 0.9 * width


def _title_length(lines: list[str], width: int, likely: bool) -> int:
    """How many of a block's first lines are its title: none when they only begin a paragraph."""
    for count, line in enumerate(lines[:3], 1):
        title = " ".join(lines[:count])
        capitals = _in_title_case(title) or title.startswith("**")
        if len(title) > _LONGEST_TITLE_LINE or (not capitals and _SENTENCE_END.search(title)):
            return 0
        following = lines[count] if count < len(lines) else ""
        if not capitals and line.endswith((".", ",", ";", "。")):
            stands_apart = len(following) > 2 * _LONGEST_TITLE_LINE or is_byline(following, False)
            return count if stands_apart and line.endswith(".") and not _SENTENCE_OPENER.match(title) else 0
        if not following or labelled(following) or _is_link(following):
            return count
        if _runs_on(lines, count - 1):
            continue
        if not _is_full(line, following, width) or len(line) > width + 10 or width < 60:
            return count
        if _SENTENCE_OPENER.match(following) and not _SENTENCE_OPENER.match(title):
            return count
        if is_byline(following, False):
            return count
        # A full line before a capital letter may be either, so the block before it has a say.
        begins_prose = following[0].isupper() and not _may_end_a_title(following)
        if begins_prose and (capitals or likely) and not _SENTENCE_OPENER.match(title):
            return count
    return 0


def _may_end_a_title(line: str) -> bool:
    return _in_title_case(line) or len(line.split()) < 4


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
        # What follows a long line goes on with it only if a label, or nothing, comes soon after.
        ahead = lines[end + 1 : end + 20 if field[0] == "authors" else at + 4]
        closed = any(map(labelled, ahead)) or (len(lines) == end + 1 and not lines[end].endswith("."))
        wrapped = (
            closed and len(lines[end]) < _LONGEST_TITLE_LINE and _is_full(lines[end - 1], lines[end], width)
        )
        if not (empty or open_ended or wrapped or _runs_on(lines, end - 1)):
            break
        end += 1
    return end
