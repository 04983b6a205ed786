"""Regular expressions. They run on RE2, as in TensorFlow: its syntax is not Python's, and it never backtracks."""

import re
from functools import lru_cache
from typing import Any

from ...registry import KexploreError
from ...registry.spelling import shorten
from ..definition import Sample, kernel
from ..tensors import Array
from ._text import gathered, items

# One character as RE2 steps over it: a well-formed UTF-8 sequence (surrogates included), or else a byte.
_CHARACTER = (
    rb"(?s)(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|(?:[\xe1-\xef]|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])"
    rb"[\x80-\xbf]|.|"
)


@lru_cache(64)
def _compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode("utf-8", "surrogateescape"), options)
    except re2.error as error:
        reason = error.args[0].decode("utf-8", "replace")
        raise KexploreError(f"{shorten(repr(pattern))} is not a pattern that RE2 accepts: {shorten(reason)}") from None


@kernel(
    "StaticRegexFullMatch",
    samples=[Sample("the whole string must match", input=[b"conv2", b"conv2d"], pattern=r"[a-z]+\d")],
)
def full_match(x: Array, *, pattern: str) -> Array:
    """Says whether each string matches a regular expression from end to end."""
    return gathered(map(bool, map(_compiled(pattern).fullmatch, items(x))), x.shape, "bool")


def _template(rewrite: bytes) -> tuple[list[bytes | int], int, bool]:
    """A rewrite's text and group numbers up to its first bad escape, its highest group, and whether it has no bad escape."""
    parts: list[bytes | int] = []
    highest, is_valid = 0, True
    for token in re.findall(rb"(?s)\\.?|[^\\]+", rewrite):
        if token[:1] == b"\\" and token[1:].isdigit():
            part = int(token[1:])
            highest = max(highest, part)
        else:
            part = b"\\" if token == b"\\\\" else token
            is_valid &= token == b"\\\\" or token[:1] != b"\\"
        if is_valid:
            parts.append(part)
    return parts, highest, is_valid


def _replaced(text: bytes, regex: Any, parts: list[bytes | int], every: bool) -> bytes:
    pieces, copied, at, last_end = [], 0, 0, -1
    while at <= len(text) and (match := regex.search(text, at)):
        start, end = match.span()
        if end == last_end:  # an empty match may not touch the match before it
            at += len(re.match(_CHARACTER, text[at : at + 4])[0]) or 1
            continue
        pieces.append(text[copied:start])
        pieces += [part if isinstance(part, bytes) else match[part] or b"" for part in parts]
        copied = at = last_end = end
        if not every:
            break
    return b"".join([*pieces, text[copied:]])


@kernel(
    "StaticRegexReplace",
    samples=[Sample("groups swap places", input=[b"width=3, height=4"], pattern=r"(\w+)=(\d)", rewrite=r"\2 \1")],
)
def replace(x: Array, *, pattern: str, rewrite: str, replace_global: bool) -> Array:
    """Replaces the matches of a regular expression: all of them, or the first."""
    regex = _compiled(pattern)
    parts, highest, is_valid = _template(rewrite.encode("utf-8", "surrogateescape"))
    if highest > regex.groups or not (is_valid or replace_global):
        return x  # RE2 reports these as "nothing replaced", not as errors
    return gathered((_replaced(text, regex, parts, replace_global) for text in items(x)), x.shape)
