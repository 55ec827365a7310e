"""A stand-in for the title of an abstract that has none."""

import re

from bot.text import phrases
from bot.text.claims import main_claim
from bot.text.names import find_name

MAX_LABEL_LENGTH = 100

# A paper says what it does early and in a sentence of ordinary length; the caps bound the work.
_MAX_SENTENCES = 20
_MAX_SENTENCE_LENGTH = 600
_PRAISE = re.compile(
    r"\b([Aa])n? (?:(?:novel|new|(?:\w+ly )?simple,? (?:yet|but|and) "
    r"(?:\w+ly )?(?:effective|powerful|efficient))"
    r"(?:,| and)? )+(?!(?:yet|but|way|type|kind)\b)(\S+)"
)
_PADDING = re.compile(
    r"(?:\w+ly )?\b(?:designed|tailored) (?:\w+ly )?(?=for |to )|\bin order (?=to )"
    r"|(?<=[a-z] )(?:natively|effectively) "
    r"|,? to (?:address|tackle|solve|overcome|bridge|fill) (?:this|these|the above) \w+$"
)
_VOWEL_SOUND = re.compile(r"(?!uni[^mn]|us[ae]|ut|eu|one)[aeiou]|[AEIO]|[FHLMNRSX][A-Z0-9]{1,2}\b|Un[^i]")


def derive_label(abstract: str) -> str:
    """ "Name: what it is" for a cleaned abstract that names its method, else the gist of its contribution."""
    sentences = [sentence[:_MAX_SENTENCE_LENGTH] for sentence in phrases.sentences(abstract)[:_MAX_SENTENCES]]
    if not sentences:
        return ""
    naming = find_name(sentences)
    claim = main_claim(sentences, of_a_method=naming is not None)
    if naming is None:
        gist = _condense(claim.gist, MAX_LABEL_LENGTH) or sentences[0][:MAX_LABEL_LENGTH]
        return _capitalised(gist)[:MAX_LABEL_LENGTH]
    room = MAX_LABEL_LENGTH - len(f"{naming.name}: ")
    description = _condense(naming.description or claim.gist, room)
    # The claim may be the very sentence that gave the name.
    repeated_name = rf'^(?:an? |the )?[“"]?{re.escape(naming.name)}(?![\w-])[”",: ]*'
    description = re.sub(repeated_name, "", description)
    return f"{naming.name}: {description}" if description else naming.name


def contribution(abstract: str) -> str:
    """The whole sentence of a cleaned abstract that says what the paper does."""
    sentences = phrases.sentences(abstract)[:_MAX_SENTENCES]
    if not sentences:
        return ""
    openings = [sentence[:_MAX_SENTENCE_LENGTH] for sentence in sentences]
    naming = find_name(openings)
    chosen = naming if naming and naming.description else main_claim(openings, of_a_method=naming is not None)
    return sentences[openings.index(chosen.sentence)]


def _condense(phrase: str, limit: int) -> str:
    return phrases.shorten(_PADDING.sub("", _PRAISE.sub(_without_praise, phrase.rstrip("."), count=1)), limit)


def _without_praise(match: re.Match[str]) -> str:
    return f"{match[1]}{'n' if _VOWEL_SOUND.match(match[2]) else ''} {match[2]}"


def _capitalised(text: str) -> str:
    """With a capital first, unless the case of the first word carries meaning, as in k-means or iMAP."""
    return text[0].upper() + text[1:] if re.match(r"a |[a-z]{2,}\b", text) else text
