"""The name an abstract gives its method, and the words that say what the method is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.text.claims import PRESENTING

_WORD = r"(?:[^\W_]|[+*#&@^]|[-–./'’](?=[^\W_])|\([A-Z]{1,2}\)){1,40}+"
_CAPITALISED = rf"(?=[\w+./-]{{0,20}}?[A-ZΑ-ω]){_WORD}"
_LINKING = r"(?:of|for|and|with|via|in|on|to|from|the|by|&)"
_TITLE_CASE = rf"{_CAPITALISED}(?: (?:{_LINKING} ){{0,2}}{_CAPITALISED}| [0-9.]{{1,4}}(?=,)){{0,9}}"
_SHORT_TITLE = rf"{_CAPITALISED}(?: {_CAPITALISED}| [0-9.]{{1,4}}(?=,)){{0,5}}"
_ACRONYM = rf" ?\((?:or |(?:called|named|dubbed|termed|abbreviated as) )?(?P<acronym>{_SHORT_TITLE})(?: for short)?\)"
_CALLED = (
    r"(?:(?:which|that) (?:we|is) )?(?:we )?(?:called|named|dubbed|termed|coined|call(?: it)?|name(?: it)?|term|"
    r"dub|namely|denoted|referred to|refer to|entitled|titled)(?: as)?,?"
)
_KINDS = (
    r"(?:method|model|framework|approach|algorithm|system|architecture|network|dataset|benchmark|solution|"
    r"technique|tool|library|pipeline|scheme|strategy)"
)
_NAMED = rf"(?:the |an? )?(?P<name>{_TITLE_CASE})(?:{_ACRONYM})?"
_CUES = [
    (re.compile(pattern), weight)
    for pattern, weight in (
        (rf"\b(?i:{PRESENTING})(?: and \w+)?(?: here)?[,:]? (?:the )?(?P<name>{_TITLE_CASE})(?:{_ACRONYM})?", 5),
        (rf"\b(?i:{PRESENTING}) (?:an?|the) (?:novel |new )?(?P<name>{_TITLE_CASE}){_ACRONYM}", 4),
        (rf"[ (]{_CALLED} {_NAMED}", 5),
        (rf"[ (]{_CALLED} (?:the )?(?P<name>(?:[\w-]+ ){{0,6}}[\w-]+){_ACRONYM}", 5),
        (rf"\b(?:[Oo]ur|[Tt]he (?:proposed|resulting)) (?:[\w-]+ ){{0,3}}?{_KINDS}[,:]? {_NAMED}", 4),
        (rf"\b{_KINDS}(?:[,:] | ?[—–] ?| \(| )(?P<name>{_SHORT_TITLE})(?:{_ACRONYM})?(?=[,.)]| (?:for|that|to|which)\b)", 2),
        (rf"(?:^|, |\b(?:with|is|of|via|through) )(?:the )?(?P<name>{_TITLE_CASE})(?:{_ACRONYM})?(?=(?:,|:| is) an? )", 2),
        (rf"(?<![\w-])(?P<name>{_TITLE_CASE})(?: {_KINDS})?{_ACRONYM}", 0),
        (rf"\b(?:{PRESENTING}) (?:an? |the )?(?:novel |new )?(?P<name>(?:[\w-]+ ){{1,5}}[\w-]+){_ACRONYM}", 1),
        (rf"\b(?:{PRESENTING}) (?P<name>{_WORD})(?=[,:] (?:an?|the first) )", 4),
        (rf"\b(?:[Oo]ur(?: proposed)?|[Tt]he proposed) (?P<name>{_CAPITALISED})", 1),
    )
]  # fmt: skip
_AUTHORS = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|article)|proposed|Here)\b")
_PRESENTS = re.compile(rf"\b(?:{PRESENTING})\b")
_PRESENTED = re.compile(rf"\b(?:{PRESENTING}) (?:and \w+ )?(?P<what>(?:an?|the first) .*)")
_APPOSITION = re.compile(r"(?:[,:]| is|, which is| as| ?[—–-]) ?(?P<what>(?:an?|the|our|one of) .*)")
_EXPANSION = re.compile(r" ?\((?P<words>[^()]{1,150})\)")
_PURPOSE = re.compile(rf",? (?P<kind>{_KINDS} )?(?P<what>(?:for|to|that|which|based on|via) .*)")
_ENDS_PHRASE = re.compile(rf"$|[,.:;)—]| ?\(| [–-] | (?:{_KINDS}|for|to|that|which|an?|and|as|in|with|is)\b")
_ADJECTIVE = re.compile(r"-(?:based|aware|driven|guided|like|style|free|level|specific|type)$")
_QUOTES = re.compile(r"""[“”"‘]|(?<!\w)'|['’](?!\w)""")
_LONGEST = 60


class Naming(NamedTuple):
    name: str
    description: str  # "" when the naming sentence gives none
    sentence: str
    weight: float


def find_name(sentences: list[str]) -> Naming | None:
    """The likeliest name: one that the authors present as theirs, early, and go on to use."""
    unquoted = [_QUOTES.sub("", sentence) for sentence in sentences]
    namings = [
        naming._replace(sentence=sentence)
        for place, sentence in enumerate(sentences)
        for naming in _namings(unquoted, place)
    ]
    if not namings:
        return None
    first_place = (
        min(sentences.index(naming.sentence) for naming in namings if naming.weight >= 0)
        if any(naming.weight >= 0 for naming in namings)
        else 0
    )
    best = max(namings, key=lambda n: n.weight - 0.7 * max(sentences.index(n.sentence) - first_place, 0))
    return best if best.weight >= 5 else None


def _namings(sentences: list[str], place: int) -> Iterator[Naming]:
    sentence = sentences[place]
    earlier, later = " ".join(sentences[:place]), " ".join(sentences[place + 1 :])
    is_own = bool(_AUTHORS.search(sentence))
    for cue, cue_weight in _CUES:
        for match in cue.finditer(sentence):
            name, expansion, end = _name_and_expansion(match, later)
            if len(name) > _LONGEST or len(name) < 2 or _ADJECTIVE.search(name):
                continue
            before, after = sentence[: match.start()], sentence[end:]
            uses = _uses(name, later)
            weight = cue_weight + min(uses, 3) * 0.7 + (uses > 0)
            weight += (
                1.5 * bool(_PRESENTS.search(sentence, 0, match.start("name")))
                if is_own
                else -4 * (uses < 2 or cue_weight < 2)
            )
            weight += 1.5 * bool(_APPOSITION.match(after)) + (" " not in name)
            weight -= 3.5 * bool(_uses(name, earlier)) + 4 * (not expansion and not _ENDS_PHRASE.match(after))
            yield Naming(name, _describe(name, expansion, before, after, later), sentence, weight)


def _name_and_expansion(match: re.Match[str], later: str) -> tuple[str, str, int]:
    """The short form of a name, its long form if it has one, and where both end."""
    name, acronym, end = match["name"], match.groupdict().get("acronym"), match.end()
    if acronym:
        short, long = sorted((name, acronym), key=len)
        return short, long, end
    # In "Bitween for Sparse Models" the name stops where its purpose starts.
    head = re.split(rf" {_LINKING} ", name)[0]
    if head != name and (" " not in head or " for " in name) and _uses(head, later) > _uses(name, later):
        return head, "", match.start("name") + len(head)
    if spelt_out := _EXPANSION.match(match.string, end):
        words = re.sub(r"^(?:short for|for|stands for) ", "", spelt_out["words"])
        return name, words if " " in words and not re.search(r"[,/]|\d{4}", words) else "", spelt_out.end()
    return name, "", end


def _describe(name: str, expansion: str, before: str, after: str, later: str) -> str:
    after = after.removeprefix(")")
    if apposition := _APPOSITION.match(after):
        return apposition["what"]
    purpose = _PURPOSE.match(after)
    if expansion:
        return f"{expansion} {purpose['what']}" if purpose else expansion
    if presented := _PRESENTED.search(before):
        what = presented["what"].rstrip(" ,:(—–-")
        return f"{what} {purpose['what']}" if purpose else what
    if definition := re.search(rf"(?<![\w-]){re.escape(name)} is (an? .*?)(?:\. |$)", later):
        return definition[1]
    if purpose and purpose["kind"]:
        return f"{purpose['kind']}{purpose['what']}"
    return purpose["what"].partition(" ")[2] if purpose and not purpose["what"].startswith("based") else ""


def _uses(name: str, text: str) -> int:
    stem = name.removesuffix("s")
    return len(re.findall(rf"(?<![\w-]){re.escape(stem)}s?(?!\w)", text)) if stem in text else 0
