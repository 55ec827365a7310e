"""Text to the plain lower-case words that are indexed and looked up."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

STOP_WORDS = frozenset(
    """a about after al all also am an and any are arent as at be because been before being both but by can
    cannot cant could did didnt do does doesnt dont each et for from had has have having he her here him his
    how i if in into is isnt it its just me more most much my no nor not of on only onto or other our out over
    she should so some such than that the their them then there these they this those through to too under up
    upon us very via was we were what when where whether which while who whom whose why will with would you
    your""".split()  # noqa: SIM905
)

FILLER = frozenset(
    """article author authors describes discusses introduces investigates paper papers presents propose
    proposed proposes studies submission suggests work""".split()  # noqa: SIM905
)
"""Words with which people talk about a paper, rather than say what is in it."""

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau
        upsilon phi chi psi omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
# Letters that Unicode does not take apart into a base and an accent, and symbols that are read as words.
_PLAIN = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_PLAIN |= {"∞": " infinity ", "’": "'", "ʼ": "'", "\N{SOFT HYPHEN}": "", "‐": "-", "–": "-"}
UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
"""Scripts written without spaces, in which each character is taken as a word."""

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_SINGLY = re.compile(rf"[{UNSPACED}]|(?<![α-ω])[α-ω]{{1,2}}(?![α-ω])")
_LANGUAGE = re.compile(r"\b([A-Za-z])(?:(\+\+)|#)")  # C++ and F# are each one word
_SPACED = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256)).lower()
_STEMMER = TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.stemmer("english")).build()


def fold(text: str) -> str:
    """The words of a text with spaces between: no case, accents or punctuation, and Greek letters by name."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: _fold_run(run[0]), text)
    if "++" in text or "#" in text:
        text = _LANGUAGE.sub(lambda name: name[1] + ("plusplus " if name[2] else "sharp "), text)
        text = text.replace("++", " plusplus ")
    return text.encode().translate(_SPACED, b"'").decode()  # several times quicker than str.translate


def words_of(text: str) -> list[str]:
    return fold(text).split()


def squash(text: str) -> str:
    """A name as it is compared: `Deep-n-Cheap`, `deep n cheap` and `deepncheap` are one."""
    return "".join(words_of(text))


def stems_of(words: Iterable[str]) -> list[str]:
    return _STEMMER.analyze(" ".join(words))


@lru_cache(maxsize=4096)
def _fold_run(run: str) -> str:
    bare = (char for char in unicodedata.normalize("NFKD", run).casefold() if not unicodedata.combining(char))
    kept = (_PLAIN.get(char, char if unicodedata.category(char)[0] in "LNM" else " ") for char in bare)
    text = unicodedata.normalize("NFC", "".join(kept)).replace("\N{VARIATION SELECTOR-16}", " ")
    return _SINGLY.sub(lambda found: "".join(f" {_GREEK.get(char, char)} " for char in found[0]), text)
