"""Plain text cut into pieces: headings, titles, labelled lines, bylines and paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from bot.sources.bylines import is_byline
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
_RUN_IN_ABSTRACT = re.compile(r"[*_]{0,2}(?:Abstract|ABSTRACT)[*_]{0,2}(?:\.| ?[—–]| -)[*_]{0,2} ?")
_AFFILIATION = re.compile(
    r"\w@\w|\b\d?(?:Universit|Institut|Department|College|School of|Laborator|Research\b)"
)
_MAIL_MARK = re.compile(r"\\\\(?: \( https?://.*\))?")  # around each abstract in arXiv's daily e-mail
_HASHES = re.compile(r"#{1,6} +")
_NUMBERING = re.compile(r"(?:Paper|Abstract) ?#?\d{1,5}[.:]?|\[?\d{1,5}[].)]?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[a-z]{3}\. [A-Z]")
_SENTENCE_OPENER = re.compile(
    r"\W?(?:We|Our|This|These|The|In|While|Although|Despite|Given|When|With|As|It|There|Many|Most|Recent(?:ly)?"
    r"|Existing|Current|Modern|An?),? (?:[a-z]|\S+ [a-z]{4})"
)
_OPENING_MARKS = "\"'“‘`*$\\{("
_SAMPLED_BLOCKS = 200
_LONGEST_TITLE_LINE = 250
LONGEST_USUAL_ABSTRACT = 2_000


class Piece(NamedTuple):
    kind: Literal["heading", "title", "field", "paragraph", "rule"]
    text: str
    line: int
    label: str = ""  # a field's name; for a title, its hashes
    opens: bool = False  # it is the first of its block
    doubt: str = ""  # a warning, where the piece could be read another way


def pieces_of(text: str) -> Iterator[Piece]:
    blocks = list(_blocks(text))
    widths = sorted(max(map(len, lines), default=0) for _, lines in blocks)
    usual_width = widths[3 * len(widths) // 4] if widths else 0
    titled_share = _titled_share(blocks[:_SAMPLED_BLOCKS], usual_width)
    title_likely, byline_likely = titled_share > 0.8, False
    for start, lines in blocks:
        if not lines:
            yield Piece("rule", "", start)
            continue
        first, *rest = _block_pieces(lines, start, usual_width, title_likely)
        if byline_likely and first.kind == "title" and rest and rest[0].kind == "paragraph":
            # A lone author under a full line looks like the title's end, so the block before has a say.
            last = rest[0].line - start - 1
            if last and is_byline(lines[last], True):
                first = first._replace(text=" ".join(lines[:last]))
                rest.insert(0, Piece("field", lines[last], start + last, "byline"))
        byline_likely = any(piece.label == "byline" for piece in rest)
        titled = first.kind == "title" and any(piece.kind == "paragraph" for piece in rest)
        doubt = first.doubt
        if titled and titled_share < 0.1 and _is_full(lines[0], lines[1], usual_width):
            doubt = "this line was read as a title, though few abstracts here have one"
        elif first.kind == "paragraph" and titled_share >= 0.1 and _may_hide_a_title(lines):
            doubt = "this was read as an abstract with no title; if it has one, put a blank line after it"
        yield from (first._replace(opens=True, doubt=doubt), *rest)
        title_likely = titled or titled_share > 0.8


def _titled_share(blocks: list[tuple[int, list[str]]], width: int) -> float:
    """How many of the blocks of several lines begin with a title."""
    kinds = [next(_block_pieces(lines, 0, width, False)).kind for _, lines in blocks if len(lines) > 1]
    return kinds.count("title") / max(kinds.count("title") + kinds.count("paragraph"), 1)


def _may_hide_a_title(lines: list[str]) -> bool:
    """Whether one of a paragraph's first lines stops before a capital, with no sentence ended on the way."""
    for line, following in pairwise(lines[:4]):
        if _SENTENCE_END.search(line):
            break
        if not line.endswith(",") and following.lstrip(_OPENING_MARKS)[:1].isupper():
            return True
    return False


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """The first line's number and the lines of each block. A rule such as --- is a block of no lines."""
    block: list[str] = []
    for number, written in enumerate([*text.split("\n"), ""], 1):
        line = "" if _MAIL_MARK.fullmatch(written.strip()) else written.strip()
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
    if found := _RUN_IN_ABSTRACT.match(line):
        return "abstract", line[found.end() :]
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
    one_a_line = sum(len(line) for line in lines if len(line) > 500) > LONGEST_USUAL_ABSTRACT
    at = 0
    titled = after_byline = False
    while at < len(lines):
        line, number = lines[at], start + at
        hashes = _HASHES.match(line)
        bare = line[hashes.end() :].rstrip("# ") if hashes else line
        end = at + 1
        if _NUMBERING.fullmatch(bare):
            yield Piece("rule", "", number)
        elif (field := labelled(BULLET.sub("", bare, 1) if BULLET.match(bare) else bare)) and not (
            # A method may be named like a label: "TLDR: Text-Based Retraining", over its authors.
            at == 0 and _OTHER_LABEL.fullmatch(field[0]) and len(lines) > 1 and is_byline(lines[1], False)
        ):
            end = _field_end(lines, at, field, width)
            yield Piece("field", " ".join([field[1], *lines[at + 1 : end]]).strip(), number, field[0])
        elif _is_link(line):
            yield Piece("field", line.strip("<>"), number, "link")
        elif parse_heading(bare) and not _runs_on(lines, at):
            yield Piece("field" if titled and not listed else "heading", bare, number, "heading")
        elif hashes or listed:
            yield Piece("title", bare, number, hashes[0].strip() if hashes else "")
            titled = True
        elif after_byline and _is_affiliation(lines[at : at + 10]):
            yield Piece("field", line, number, "affiliations")
        elif (titled or len(lines) < 3) and is_byline(line, titled):
            after_byline = True
            while end < len(lines) and _byline_runs_on(lines[end - 1], lines[end], width):
                end += 1
            yield Piece("field", " ".join(lines[at:end]).strip("*_"), number, "byline")
        elif not titled and (length := _title_length(lines[at : at + 4], width, title_likely)):
            end = at + length
            yield Piece("title", " ".join(lines[at:end]), number)
            titled = True
        else:
            end = at + 1 if one_a_line else _paragraph_end(lines, at)
            yield Piece("paragraph", " ".join(lines[at:end]), number, doubt=_doubt_about(lines[at:end]))
            titled = after_byline = False
        at = end


def _byline_runs_on(line: str, following: str, width: int) -> bool:
    if line.endswith((",", " and")):
        return True
    only_names = (
        all(len(word) < 4 or not word.islower() for word in following.split()) and ":" not in following
    )
    is_other = _SENTENCE_OPENER.match(following) or _AFFILIATION.search(following) or labelled(following)
    return only_names and not is_other and _is_full(line, following, width)


def _is_affiliation(lines: list[str]) -> bool:
    """Whether the first of these lines, which follow a byline, says where the authors work."""
    line = lines[0]
    if len(line) > _LONGEST_TITLE_LINE or _SENTENCE_OPENER.match(line) or len(lines) < 2:
        return False
    if _AFFILIATION.search(line) and ("@" in line or line[0].isdigit() or _in_title_case(line)):
        return True
    return not is_byline(line, True) and any(
        field and field[0] == "abstract" for field in map(labelled, lines)
    )


def _doubt_about(paragraph: list[str]) -> str:
    if BULLET.match(paragraph[0]) and sum(bool(BULLET.match(line)) for line in paragraph) > 1:
        return "this list was read as one abstract; if it is references, export them as BibTeX or RIS"
    if sum(len(line) > 2 * _LONGEST_TITLE_LINE for line in paragraph) > 1:
        return "these lines were read as one abstract; put a blank line between two abstracts"
    if len(paragraph) == 1 and paragraph[0][-1].isalnum() and _in_title_case(paragraph[0]):
        return "this line was read as an abstract; if it is a title, put a blank line before it"
    return ""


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
        if _SENTENCE_OPENER.match(following) and (line[-1].isalnum() or not _SENTENCE_OPENER.match(title)):
            return count
        if is_byline(following, False):
            return count
        # A full line before a capital letter may be either, so the block before it has a say.
        begins_prose = following.lstrip('"“')[:1].isupper() and not _may_end_a_title(lines[count:], width)
        if begins_prose and (capitals or likely) and not _SENTENCE_OPENER.match(title):
            return count
    return 0


def _may_end_a_title(lines: list[str], width: int) -> bool:
    line = lines[0]
    stops_early = len(lines) > 1 and line[-1].isalnum() and not _is_full(line, lines[1], width)
    return stops_early or _in_title_case(line) or len(line.split()) < 4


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
