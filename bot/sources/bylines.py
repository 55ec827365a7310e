"""Telling a line of authors' names from a title or from prose."""

import re

from bot.sources.reading import MAX_ABSTRACT_LENGTH

_TITLE_WORDS = frozenset({"a", "the", "of", "for", "in", "on", "to", "via", "is", "The"})
_BYLINE_GAP = re.compile(r", (?:and )?|; | and | & | [·⋅] ")


def is_byline(line: str, after_title: bool) -> bool:
    """Whether a line is a list of names. Where it does not follow a title, one name is not enough."""
    if len(line) > MAX_ABSTRACT_LENGTH or ":" in line or "?" in line:
        return False
    names = [name.split() for name in _BYLINE_GAP.split(line.strip("*_,").removeprefix("by "))]
    if not after_title and ("," not in line or len(names) < 2):
        return False
    likely = sum(map(_looks_like_name, names))
    if likely and after_title and "," in line:  # some people have one name
        likely += sum(len(name) == 1 and name[0].istitle() and name[0].isalpha() for name in names)
    return likely == len(names) or (likely > max(1, len(names) / 2) and max(map(len, names)) < 7)


def _looks_like_name(words: list[str]) -> bool:
    if not 1 < len(words) < 6 or not (words[0][0].isupper() and words[-1][0].isupper()):
        return False
    return not any(len(word) > 3 and word[0].islower() for word in words) and not _TITLE_WORDS & set(words)
