"""A shortcut for plain regular expressions on short strings.

RE2 costs microseconds a call from Python, where `re` can go through a whole tensor in one. So a pattern is rewritten
for `re` if both must find the same matches and backtracking is bounded. RE2 still says what each character class holds.
"""

import math
import re
from functools import lru_cache
from typing import Any

import numpy as np

from ...registry import KexploreError
from ...registry.spelling import shorten
from ..tensors import Array
from ._elementwise import SMALL
from ._text import joined

SEAM = "\0"
"""Stands between the joined strings. No class of a rewritten pattern holds it."""

_MOST_STEPS = 4096  # of backtracking, for each character of input
_STRUCTURE = {"(?:": "(?:", "(": "(", ")": ")", "|": "|", "^": r"(?<![^\0])", "$": r"(?![^\0])"}
_TOKEN = r"""(?xsa)
    ( \[ \^?+ \]?+ (?: (?<!-)\[:\^?[a-z]+:\] | \\. | \[(?!:) | [^][\\] )*+ \]  # one character: a class,
    | \\[dDsSwWnrtfv\W] | \\[pP](?:\{\w+\}|\w) | [^][\\(){}|*+?^$] )           # an escape or a literal,
    ( (?: [*+?] | \{[1-9]\d*(?:,\d*)?\} ) \?? )?                               # perhaps repeated
    | ( \(\?: | . )
"""


@lru_cache(256)
def compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode("utf-8", "surrogateescape"), options)
    except re2.error as error:
        reason = error.args[0].decode("utf-8", "replace")
        raise KexploreError(f"{shorten(repr(pattern))} is not a pattern that RE2 accepts: {shorten(reason)}") from None


def _class(atom: str, alphabet: bytes) -> str:
    members = b"".join(compiled(atom).findall(alphabet))
    if members == alphabet:
        return r"[^\0]"  # which `re` scans much faster than a list
    return f"[{re.escape(members.decode())}]" if members else r"[^\s\S]"


@lru_cache(64)
def _rewritten(pattern: str, rare: str) -> tuple[str, int, int] | None:
    """The pattern for `re`, and how many loops and two-way choices it has. `rare` completes the text's alphabet."""
    tokens = re.findall(_TOKEN, pattern)
    if len(tokens) > 100 or any(other and other not in _STRUCTURE for _, _, other in tokens):
        return None
    alphabet = bytes(range(1, 128)).replace(b"\n", b"") + rare.encode()
    parts = []
    for atom, repeats, other in tokens:
        part = _STRUCTURE[other] if other else _class(atom, alphabet)
        # `re` skips ahead to a likely start only if the first character is not part of a loop.
        is_first = all(earlier in ("(", "(?:") for earlier in parts)
        parts.append(f"{part}{part}*{repeats[1:]}" if is_first and repeats[:1] == "+" else part + repeats)
    loops = sum(repeats[:1] in ("*", "+") or "," in repeats for _, repeats, _ in tokens)
    return "".join(parts), loops, sum(repeats[:1] == "?" or other == "|" for _, repeats, other in tokens)


def _measured(data: bytes) -> tuple[int, int]:
    """How many strings the seams cut `data` into, and the length of the longest."""
    if len(data) < SMALL:
        texts = data.split(SEAM.encode())
        return len(texts), max(map(len, texts))
    seams = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
    return len(seams) + 1, int(np.diff(seams, prepend=-1, append=len(data)).max()) - 1


def plain(pattern: str, x: Array, anchored: bool) -> tuple[str, str] | None:
    """The pattern for `re` and the strings as one text; or None if the shortcut is not safe, or not worth it."""
    try:
        text = (data := joined(x, SEAM.encode())).decode()
    except UnicodeDecodeError:
        return None
    non_ascii = "" if text.isascii() else "".join(sorted(filter("\x7f".__lt__, set(text))))
    count, longest = _measured(data)
    if count != x.size or len(non_ascii) * 8 > x.size:
        return None
    if not (found := _rewritten(pattern, "\n" * ("\n" in text) + non_ascii)):
        return None
    source, loops, choices = found
    loops = max(loops - anchored, 0)  # a search starts at every character, a full match only at the first
    steps = math.comb(longest + loops, loops)
    return (source, text) if steps << choices <= _MOST_STEPS else None
