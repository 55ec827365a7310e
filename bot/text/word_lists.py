"""Long lists of words, written without a pair of quotes for each."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def word_table(entries: str) -> dict[str, str]:
    """Read entries of the form name,alias:value."""
    pairs = (entry.split(":", 1) for entry in entries.split())
    return {name: value for names, value in pairs for name in names.split(",")}
