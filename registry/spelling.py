"""Near spellings and lists in words, for messages."""

from collections.abc import Iterable

from .errors import KexploreError


def nearest(word: str, names: Iterable[str], count: int = 3) -> list[str]:
    """The names that `word` may be a misspelling of, best first."""
    from rapidfuzz.distance import OSA

    word = word.lower()[:200]
    ranked = []
    for name in names:
        lower = name.lower()
        score = OSA.normalized_similarity(word, lower)
        if len(word) >= 3 and word in lower:
            score = max(score, 0.6) + score / 100
        if score >= 0.6 or (score >= 0.5 and len(word) <= 4):
            ranked.append((-score, name))
    ranked.sort()
    return [name for score, name in ranked[:count] if score <= ranked[0][0] + 0.15]


def listing(words: Iterable[str], last: str = "and", most: int = 20) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    items = list(words)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def unknown(what: str, word: str, names: Iterable[str], otherwise: str = "") -> KexploreError:
    """The error for a name that is not among `names`. `otherwise` is said when none is near."""
    names = list(names)
    if close := nearest(word, names):
        hint = f"did you mean {listing(close, 'or')}?"
    else:
        hint = otherwise or (f"choose from {listing(names, 'or', 40)}" if names else "there are none")
    return KexploreError(f"unknown {what} `{shorten(word)}`; {hint}")
