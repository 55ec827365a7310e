"""CSV and TSV, with the separator chosen by the header."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from bot.sources.entries import Collector
from bot.sources.reading import MAX_LINE_BYTES, Reading, SourceError
from bot.sources.tables import HEADER_DEPTH, NO_HEADER, Row, best_header, header_score, read_table

_SEPARATORS = ",\t;|"
_LINE = re.compile(r"[^\n]*+\n|[^\n]++")
_MARKDOWN_RULE = re.compile(r"[\s|:-]++")
_HEAD = 200_000
_MAX_CELLS = 20_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))


def looks_like_table(text: str) -> bool:
    """Whether a text that is not named as a table has a header of several columns near its top."""
    score, columns, _ = _choose_separator(text, depth=8)
    return score > 1 or (score == 1 and columns > 1 and _choose_separator(text, depth=1)[0] == 1)


def read_delimited(text: str) -> Reading:
    separator = _choose_separator(text, HEADER_DEPTH)[2]
    found = Collector()
    if not read_table(_rows(text, separator), found):
        raise SourceError(f"{NO_HEADER}: add a header row that names the columns")
    return found.reading()


def _choose_separator(text: str, depth: int) -> tuple[int, int, str]:
    choices = []
    for separator in _SEPARATORS:
        reader = csv.reader(_lines(text[:_HEAD]), delimiter=separator, skipinitialspace=True)
        rows = [(0, cells) for cells in islice((row for row in reader if any(map(str.strip, row))), depth)]
        score, place = best_header(rows)
        choices.append((score, len(rows[place][1]) if score else 0, separator))
    best = max(choices, key=lambda choice: choice[:2])
    # With one column there is nothing to separate, and a comma is part of the title.
    return best if best[1] > 1 else (best[0], 1, "\x1f")


def _lines(text: str) -> Iterator[str]:
    return (found[0] for found in _LINE.finditer(text))


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows. Quotation marks count only where they enclose a whole cell, as tab-separated exports need."""
    gap = re.escape(separator)
    quoted = re.compile(rf' *+"((?:[^"]++|"")*+)" *+(?={gap}|\n|\Z)')
    backslashed = re.compile(rf' *+"((?:[^"\\\n]++|\\.)*+)" *+(?={gap}|\n|\Z)')
    bare = re.compile(rf"[^{gap}\n]*+")
    at, line, width, even = 0, 1, 0, True
    while at < len(text):
        start = at
        cells: list[str] = []
        while len(cells) < _MAX_CELLS:
            if found := quoted.match(text, at):
                cells.append(found[1].replace('""', '"'))
            elif found := backslashed.match(text, at):
                cells.append(found[1].replace('\\"', '"'))
            elif found := bare.match(text, at):
                cells.append(found[0])
                if separator in ",;" and found[0].lstrip().startswith('"') and found[0].count('"') % 2:
                    raise SourceError(f"line {line}: a quotation mark is never closed; is the file cut off?")
            at = found.end() + 1 if found else len(text)
            if text[at - 1 : at] != separator:
                break
        else:
            raise SourceError(f"line {line}: the row has more cells than the limit of {_MAX_CELLS:,}")
        if at > len(text) and even and 1 < len(cells) < width - 1 and line > 2:
            raise SourceError(f"line {line}: the last row stops short; is the file cut off?")
        if width and len(cells) > 1:
            even = even and len(cells) >= width
        elif not width and len(cells) > 1 and header_score(cells):
            width = len(cells)
        if separator != "|" or not _MARKDOWN_RULE.fullmatch(text, start, at - 1):
            yield line, cells
        line += text.count("\n", start, at)
