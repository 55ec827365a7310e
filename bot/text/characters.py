"""Cleaning below the level of markup: invisible characters, mis-decoded ones and whitespace."""

import re
import unicodedata

_TERMINAL_ESCAPE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]{0,40}[ -/]{0,4}[@-~]|\x1b[\]PX^_][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)|\x1b[()][0-B]"
)
# Joiners (U+200C, U+200D) stay: Persian names and emoji are spelt with them.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e007f]"
)
_UTF8_READ_AS_LATIN1 = re.compile(r"[ÂÃ][\x80-\xbf]|[ÄÅÎÏ][\x80-\x9f]|[âï][\x80-\xbf]{2}")
_UTF8_READ_AS_CP1252 = re.compile(r"â€[™œ˜“”¦¢]")
_CP1252_PUNCTUATION = re.compile(r"[\x91-\x97]")
_LIGATURE = re.compile(r"[ﬀ-ﬆ]")

# Shielded punctuation is parked among the surrogates, which normalised text never holds.
_SHIELD_OFFSET = 0xD800
_SHIELDED = re.compile(r"[\ud800-\ud87f]")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def normalise(text: str) -> str:
    """One line of visible, composed characters with single spaces."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", _TERMINAL_ESCAPE.sub("", _redecode(text)))
        text = " ".join(text.split())
    elif "  " in text:
        text = " ".join(text.split())
    if not text.isascii():
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _redecode(text))
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def shield(text: str) -> str:
    """Hide the punctuation of finished text from the passes that follow, until `unshield`."""
    return _PUNCTUATION.sub(lambda match: chr(_SHIELD_OFFSET + ord(match[0])), text)


def unshield(text: str) -> str:
    return text if text.isascii() else _SHIELDED.sub(lambda match: chr(ord(match[0]) - _SHIELD_OFFSET), text)


def _redecode(text: str) -> str:
    """Put right the characters that a scraper decoded with the wrong encoding."""
    if text.isascii():
        return text
    text = _UTF8_READ_AS_LATIN1.sub(lambda match: match[0].encode("latin-1").decode(), text)
    text = _UTF8_READ_AS_CP1252.sub(lambda match: match[0].encode("cp1252").decode(), text)
    return _CP1252_PUNCTUATION.sub(lambda match: match[0].encode("latin-1").decode("cp1252"), text)
