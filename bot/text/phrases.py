"""Enough English grammar to split sentences and to shorten one at the end of a phrase."""

import re


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SENTENCE_END = re.compile(
    r"""(?<=[.?!])[”")]? (?=[A-Z0-9“"(•]|[a-z]+[A-Z])|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+[ ,])"""
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|al|vs|cf|Fig|Eq|Sec|resp|Dr|Prof|St|No|w\.r\.t|a\.k\.a)|(?<!\S)[A-Z])\.$"
)
_ASIDE = re.compile(r" (?:\([^()]*\)|\[[^\[\]]*\])(?=[ ,.;:]|$)")
_CLAUSE_END = re.compile(
    r"; | ?— ?| – | - |, (?:which|where|while|whereas|thereby|thus|i\.e\.|e\.g\.|and (?:we|show))"
)
_PREPOSITIONS = _words("""
    for in on to with from by via through under over across at into without within against among during beyond
    using as between about towards toward upon onto along around throughout than like
""")
_CONNECTIVES = _words("that which where when while whose whereby if because so but whereas since although")
_DANGLING = (
    _PREPOSITIONS
    | _CONNECTIVES
    | _words("""
    a an the of and or nor not is are was were be been being has have had can could may might will would should
    must do does did its their our his her this these those such both either neither each every any some more
    most less very also only even just well how what whether why who we it they one two three several many
    various other same new novel first able capable due based called named termed dubbed up then thus yet
    given including rather instead further much all no there prior according similar suitable applicable
    robust compatible equivalent comparable superior order terms respect addition way ability need aims
    efficient effective simple large small high low different multiple specific local global spatial temporal
""")
)
_ADJECTIVE = re.compile(
    r"(?:ly|ed|ive|ous|able|ible|ful|less|[^s]ic|ical|[nrt]al|-\w*(?:free|aware|wise)|-|’s|'s)$"
)
_NOUNS = _words("""
    family anomaly assembly supply speed seed objective perspective alternative derivative variable table
    logic traffic music metric heuristic topic critic statistic arithmetic signal portal
""")
_OPEN_PAIRS = _words("between both either")
_VERBS = _words("""
    use learn combine enable leverage allow achieve generate integrate exploit model capture improve make take
    provide perform predict estimate address incorporate employ utilize rely require consist extend produce
    reduce outperform adapt operate apply lead scale work compute train map transform solve aim seek focus
""")
_SHORTEST = 24


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        if not _ABBREVIATION.search(text[max(end.start() - 8, 0) : end.start()]):
            found.append(text[start : end.end()].strip())
            start = end.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]


def shorten(phrase: str, limit: int) -> str:
    """The phrase less its asides, up to the best place to stop within the limit."""
    phrase = _ASIDE.sub("", phrase[: limit * 10]).strip(" .,;:")
    if clause_end := _CLAUSE_END.search(phrase, _SHORTEST):
        phrase = phrase[: clause_end.start()]
    words = phrase.split()
    if len(phrase) <= limit and _is_balanced(phrase):
        return _without_dangling_end(words, only_small_words=True) or phrase
    best_score, best, fitting = 0.0, "", 0
    for count in range(1, len(words)):
        kept = " ".join(words[:count]).rstrip(",:;")
        if len(kept) >= limit:
            break
        fitting = count
        score = len(kept) * _stop_quality(words[:count], words[count:])
        if score > best_score and len(kept) >= min(_SHORTEST, limit // 4) and _is_balanced(kept):
            best_score, best = score, kept
    return best or (_without_dangling_end(words[:fitting]) or phrase[: limit - 1]) + "…"


def _stop_quality(kept: list[str], rest: list[str]) -> float:
    """How well a phrase ends between these words, from 0 to 1."""
    last, following = kept[-1], rest[0]
    if _dangles(last) or _lacks_object(kept) or _is_pair_open(kept):
        return 0
    has_comma = last.endswith(",")
    then = rest[1] if len(rest) > 1 else ""
    is_participle = following.endswith(("ed", "ing")) or following in (
        "built",
        "drawn",
        "capable",
        "suitable",
    )
    if (
        last.endswith(":")
        or following in _CONNECTIVES
        or (following, then) in (("such", "as"), ("rather", "than"))
    ):
        return 1
    if is_participle and (has_comma or then in _PREPOSITIONS or then in ("a", "an", "the", "of")):
        return 1
    if following in _PREPOSITIONS:
        return 0.5 if following in ("to", "as", "into", "than", "between") and not has_comma else 0.9
    if following in ("and", "or"):
        return 0.8 if has_comma or last.endswith("s") or then in ("a", "an", "the", "its") else 0.6
    if has_comma:
        return 0.9 if following in ("a", "an", "the") or following.endswith("ly") else 0.55
    return 0.4 if following == "of" else 0


def _dangles(word: str) -> bool:
    word = word.rstrip(",:;")
    return word in _DANGLING or (word not in _NOUNS and bool(_ADJECTIVE.search(word)))


def _lacks_object(words: list[str]) -> bool:
    """Whether the words end on the verb of a clause, as in "a model that jointly learns"."""
    last = words[-1].rstrip(",")
    before = next((word for word in reversed(words[:-1]) if not word.endswith("ly") and word != "also"), "")
    if before in ("that", "which", "to", "can", "not", "we", "it", "be"):
        return True
    if last.endswith("ing") and before in _PREPOSITIONS | {"of", "and"}:
        return True
    return before == "and" and (last in _VERBS or last.removesuffix("s") in _VERBS)


def _is_pair_open(words: list[str]) -> bool:
    for word in reversed(words):
        if word in ("and", "or", "but"):
            return False
        if word in _OPEN_PAIRS or (word == "only" and "not" in words):
            return True
    return False


def _is_balanced(text: str) -> bool:
    return text.count('"') % 2 == 0 and all(text.count(a) <= text.count(b) for a, b in ("()", "[]", "“”"))


def _without_dangling_end(words: list[str], *, only_small_words: bool = False) -> str:
    small = _PREPOSITIONS | _CONNECTIVES | {"a", "an", "the", "of", "and", "or"}
    count = len(words)
    while count and (words[count - 1] in small if only_small_words else _dangles(words[count - 1])):
        count -= 1
    return " ".join(words[:count]).rstrip(",:;")
