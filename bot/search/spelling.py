"""How far a typed word may be from the word meant."""

import re

_OUR = "armo|behavio|colo|endeavo|favo|flavo|harbo|hono|humo|labo|neighbo|odo|rigo|rumo|tumo|vapo"
_RE = "calib|cent|fib|lit|met|theat"
_ISE = "(?=(?:e[dsr]?|ers|ing|ation(?:s|al)?|able|ability)$)"
_BRITISH_AND_AMERICAN = [
    (re.compile(pattern), replacement)
    for before, british, american, after in [
        ("[a-z]{3}[iy]", "s", "z", _ISE),
        (_OUR, "ur", "r", ""),
        (_RE, "re", "er", "(?=s?$)"),
        (_RE, "red", "ered", "$"),
        ("defen|licen|offen", "ce", "se", ""),
        ("anal|catal|dial", "ogue", "og", "(?=s?$)"),
        ("cance|channe|labe|mode|signa|trave|tunne", "ll", "l", "(?=ed|er|ing)"),
        ("^gr", "ey", "ay", ""),
        ("^art", "e", "i", "(?=fact)"),
        ("^an|^h|leuk|p", "ae", "e", "(?=mia|mo|sth|di)"),
        ("^f", "oe", "e", "(?=t[au])"),
    ]
    for pattern, replacement in [
        (f"({before}){british}{after}", rf"\1{american}"),
        (f"({before}){american}{after}", rf"\1{british}"),
    ]
]
_LONGEST_WORD = 32


def spellings(word: str) -> list[str]:
    """The word, then its form on the other side of the Atlantic if it has one."""
    for pattern, replacement in _BRITISH_AND_AMERICAN:
        if pattern.search(word):
            return [word, pattern.sub(replacement, word)]
    return [word]


def allowed_edits(word: str) -> int:
    """How many slips a word this long can hold and still be recognised. A number is taken as typed."""
    if len(word) < 3 or len(word) > _LONGEST_WORD or word.isdigit():
        return 0
    return 1 if len(word) < 5 else 2 if len(word) < 9 else 3
