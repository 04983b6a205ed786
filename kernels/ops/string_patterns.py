"""Regular expressions. They run on RE2, as in TensorFlow: its syntax is not Python's, and it never backtracks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import pieces
from ._plain_patterns import SEAM, compiled, plain
from ._text import check_text_size, gathered

_AT_ONCE = 2**15  # strings; more would not stay in the processor's cache
_TEXT_BYTES = bytes(range(1, 255))
# One character as RE2 steps over it: a well-formed UTF-8 sequence (surrogates included), or else a byte.
_CHARACTER = rb"""(?xs)
    (?: [\xc2-\xdf] | \xe0[\xa0-\xbf]
      | (?: [\xe1-\xef] | \xf0[\x90-\xbf] | [\xf1-\xf3][\x80-\xbf] | \xf4[\x80-\x8f] ) [\x80-\xbf] ) [\x80-\xbf]
    | .
"""


def _matches(x: Array, pattern: str) -> Array:
    regex, shortcut = compiled(pattern), plain(pattern, x, anchored=True)
    if not shortcut:
        return gathered(map(bool, map(regex.fullmatch, x.flat)), x.shape, "bool")
    # A string that matches turns, with the seam before it, into a byte that UTF-8 never has. The other seams stay 0.
    source, text = shortcut
    mark, encoding = ("\xff", "latin-1") if text.isascii() else ("\udcff", "utf-8")
    marked = re.sub(rf"\0(?:{source})(?![^\0])", mark, SEAM + text).encode(encoding, "surrogateescape")
    return np.frombuffer(marked.translate(None, _TEXT_BYTES), np.uint8).astype(bool).reshape(x.shape)


@kernel(
    "StaticRegexFullMatch",
    samples=[Sample("the whole string must match", input=[b"conv2", b"conv2d"], pattern=r"[a-z]+\d")],
)
def full_match(x: Array, *, pattern: str) -> Array:
    """Says whether each string matches a regular expression from end to end."""
    result = np.empty(x.shape, bool)
    for piece in pieces(x.shape, budget=_AT_ONCE):
        result[piece] = _matches(x[*piece, ...], pattern)
    return result


@lru_cache(64)
def _template(rewrite: bytes) -> tuple[list[bytes | int], int, bool]:
    """A rewrite's text and group numbers up to any bad escape, its highest group, and whether it is all valid."""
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


def _fragments(text: bytes, regex: Any, parts: list[bytes | int], every: bool) -> Iterator[bytes]:
    """The fragments of one string's result."""
    copied, at, last_end = 0, 0, -1
    while at <= len(text) and (match := regex.search(text, at)):
        start, end = match.span()
        if end == last_end:  # an empty match may not touch the match before it
            character = re.match(_CHARACTER, text[at : at + 4])
            at += character.end() if character else 1
            continue
        yield text[copied:start]
        yield from (part if isinstance(part, bytes) else match[part] or b"" for part in parts)
        copied = at = last_end = end
        if not every:
            break
    yield text[copied:]


def _replaced_at_once(source: str, text: str, parts: list[bytes | int], every: bool) -> bytes:
    """`split` lists the text between the matches and every group, which are then put back in the rewrite's order."""
    whole = 0 in parts  # capturing the whole match slows the search, so it is done only if the rewrite uses it
    regex = re.compile((f"({source})" if whole else f"(?:{source})") + ("" if every else r"([^\0]*)"))
    found, stride = regex.split(text), regex.groups + 1
    numbered = parts if every else [*parts, regex.groups - whole]
    columns = [found[part + whole :: stride] if isinstance(part, int) else repeat(part.decode()) for part in numbered]
    check_text_size(sum(len(text) if isinstance(part, int) else len(found) // stride * len(part) for part in parts))
    if stride == 1:  # no groups, so the rewrite is all text
        return b"".join(part for part in parts if isinstance(part, bytes)).decode().join(found).encode()
    return ("".join(filter(None, chain.from_iterable(zip(found[:-1:stride], *columns)))) + found[-1]).encode()


@kernel(
    "StaticRegexReplace",
    samples=[Sample("groups swap places", input=[b"width=3, height=4"], pattern=r"(\w+)=(\d)", rewrite=r"\2 \1")],
)
def replace(x: Array, *, pattern: str, rewrite: str, replace_global: bool) -> Array:
    """Replaces the matches of a regular expression: all of them, or the first."""
    regex = compiled(pattern)
    parts, highest, is_valid = _template(rewrite.encode("utf-8", "surrogateescape"))
    if highest > regex.groups or not (is_valid or replace_global):
        return x  # RE2 reports these as "nothing replaced", not as errors
    result, size = np.empty(x.shape, object), 0
    for piece in pieces(x.shape, budget=_AT_ONCE):
        some, texts = x[*piece, ...], []
        shortcut = plain(pattern, some, anchored=False) if rewrite.isascii() and SEAM not in rewrite else None
        if shortcut and not re.match(shortcut[0], ""):  # the two engines differ on empty matches
            replaced = _replaced_at_once(*shortcut, parts, replace_global)
            check_text_size(size := size + len(replaced))
            texts = replaced.split(SEAM.encode())
        else:
            for text in some.flat:
                fragments = list(_fragments(text, regex, parts, replace_global))
                check_text_size(size := size + sum(map(len, fragments)))
                texts.append(b"".join(fragments))
        result[*piece, ...] = gathered(texts, some.shape)
    return result
