"""Keeping text from papers and people as text. discord.py's own escaping leaves links and mentions live."""

import re
from collections.abc import Iterable, Iterator

_TOKEN = re.compile(
    r"""(?P<url>https?://[\w./:%?&=+~#@-]*[\w/=])
      | (?P<marker>[\\*_~|`\[\]<] | ^[>\#+-] | :(?=[\w+-]{1,32}:))
      | (?P<numbered>^[0-9]{1,9})\.(?=\s)
      | (?P<everyone>@(?=everyone|here))
      | .""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_INDENT = re.compile(r"^[^\S\n]+", re.MULTILINE)


def escape(text: str, limit: int = 2000, *, bold: Iterable[tuple[int, int]] = (), links: bool = True) -> str:
    """Markdown that shows `text` as it is, in at most `limit` characters, with the spans in `bold` in bold."""
    strong = {place for start, end in bold for place in range(start, end)}
    pieces: list[str] = []
    size, in_bold = 0, False
    fitting = (0, False)  # the last place from which the cut still fits
    for place, piece in _pieces(_INDENT.sub("", text[: limit + 1]), links):
        if (place in strong and not piece.isspace()) != in_bold:
            in_bold = not in_bold
            piece = f"**{piece}"
        pieces.append(piece)
        size += len(piece)
        if size + 2 * in_bold < limit and not piece.isspace():
            fitting = (len(pieces), in_bold)
    if size + 2 * in_bold <= limit and len(text) <= limit:
        return "".join(pieces) + "**" * in_bold
    return "".join(pieces[: fitting[0]]) + "**" * fitting[1] + "…"


def _pieces(text: str, links: bool) -> Iterator[tuple[int, str]]:
    """Each is kept or cut whole, so that no cut parts a backslash from its character."""
    for token in _TOKEN.finditer(text):
        match token.lastgroup:
            case "url":
                piece = f"<{token[0]}>" if links else re.sub("[_~]", r"\\\g<0>", token[0])
            case "marker":
                piece = f"\\{token[0]}"
            case "numbered":
                piece = f"{token['numbered']}\\."
            case "everyone":
                piece = "@\u200b"
            case _:
                piece = token[0]
        yield token.start(), piece


def clip(text: str, limit: int) -> str:
    """For labels, choices and footers, where Discord shows no Markdown."""
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def link(label: str, url: str) -> str:
    """`label` is the bot's own word, never a title."""
    return f"[{label}]({url.replace('(', '%28').replace(')', '%29')})"


def within(lines: Iterable[str], limit: int) -> str:
    """As many whole lines as fit, and a count of the rest."""
    waiting = list(lines)
    if len(whole := "\n".join(waiting)) <= limit:
        return whole
    kept: list[str] = []
    room = limit - 25
    while (room := room - len(waiting[len(kept)]) - 1) >= 0:
        kept.append(waiting[len(kept)])
    return "\n".join([*kept, f"…and {len(waiting) - len(kept):,} more."])
