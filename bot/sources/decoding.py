"""Bytes to text, however the file was saved."""

import codecs
import re

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile(r"\r{0,2}\n\r?|\r")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_MULTIBYTE = re.compile("[^\x00-\x7f\udc80-\udcff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_FOREIGN_WORD = re.compile(
    "[^\x00-\x7f\udca0\udc85\udc95-\udc97]{4,}+"
)  # not a row of spaces, dots or dashes
# An apostrophe, é, ä or ü inside a word, as each encoding writes it.
_MAC_LETTER = re.compile(rb"[A-Za-z][\xd5\x8e\x8a\x9f][a-z]")
_WINDOWS_LETTER = re.compile(rb"[A-Za-z][\x92\xe9\xe4\xfc][a-z]")
_SAMPLE = 4096


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, told by its mark or by the zero bytes of Latin letters; else None."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:_SAMPLE]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 10 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def is_other_code_page(head: bytes) -> bool:
    """Whether text is in a regional encoding such as GBK or Windows-1251, where whole words are high bytes."""
    if wide_encoding(head):
        return False
    text = head.decode(errors="surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    if strays < 4 or 2 * strays < len(_MULTIBYTE.findall(text)):
        return False
    return 2 * sum(len(_STRAY_BYTE.findall(run)) for run in _FOREIGN_WORD.findall(text)) > strays


def decode(data: bytes) -> str:
    """The text of a file, with \\n for line ends and with no byte-order mark, NUL or lone surrogate."""
    if encoding := wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = _decode_legacy(data.removeprefix(codecs.BOM_UTF8))
    # Joined files have marks in the middle, and DOS tools end a file with Ctrl-Z.
    text = text.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a")
    if "\x1b" in text:  # saved from a terminal
        text = _COLOUR_CODE.sub("", text)
    return _LINE_END.sub("\n", text) if "\r" in text else text


def _decode_legacy(data: bytes) -> str:
    """Windows-1252, the Mac Roman of Excel for Mac, or UTF-8 into which some Windows-1252 was pasted."""
    text = data.decode(errors="surrogateescape")
    multibyte = sum(1 for _ in _MULTIBYTE.finditer(text))
    # A few byte pairs of a Windows file are valid UTF-8 by chance.
    if not multibyte or 10 * multibyte < sum(1 for _ in _STRAY_BYTE.finditer(text)):
        is_mac = len(_MAC_LETTER.findall(data)) > len(_WINDOWS_LETTER.findall(data))
        return data.decode("mac_roman" if is_mac else "cp1252", "replace")
    return _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace"), text)
