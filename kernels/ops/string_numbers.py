"""Numbers to text, and back."""

import math
import re
from contextlib import suppress

import numpy as np

from ...registry import KexploreError
from ...registry.spelling import shorten
from ..checks import require
from ..definition import Sample, kernel
from ..tensors import Array
from ._text import check_text_size, gathered, joined


def _printed(form: bytes, numbers: Array) -> list[bytes]:
    """One `%` over all the numbers is much quicker than one each."""
    return ((form + b"\n") * numbers.size % tuple(numbers.tolist())).splitlines()


def _printed_floats(numbers: Array, fill: str, layout: str) -> list[bytes]:
    texts = _printed(f"%{fill}{layout}".encode(), numbers)
    # Unlike Python, C shows the sign of a NaN, and pads neither NaN nor infinity with zeros.
    form = f"%{fill.strip('0')}{layout}".encode()
    for at in (~np.isfinite(numbers)).nonzero()[0].tolist():
        text = form % math.copysign(math.inf, numbers[at])
        texts[at] = text.replace(b"inf", b"nan") if math.isnan(numbers[at]) else text
    return texts


@kernel(
    "AsString",
    widen=True,
    samples=[
        Sample("six decimals by default", input=[3.14159265, 1e-7]),
        Sample("zero-padded", input=[7, -42], width=4, fill="0"),
    ],
)
def as_string(x: Array, *, precision: int, scientific: bool, shortest: bool, width: int, fill: str) -> Array:
    """Formats each value as C's printf would."""
    kind, flat = x.dtype.kind, x.ravel()
    if fill not in ("", " ", "+", "-", "0", "#"):
        raise KexploreError(f"`fill` must be one of printf's flags (space, +, -, 0 or #), not {fill!r}")
    require(not (scientific and shortest), "`scientific` and `shortest` cannot both be set")
    if kind in "iub":
        require(
            not (scientific or shortest or precision >= 0),
            "`precision`, `scientific` and `shortest` are for floats only",
        )
    if kind == "b":
        return np.array([b"false", b"true"], object).take(flat.view(np.uint8)).reshape(x.shape)
    check_text_size(x.size * max(width, precision) * (2 if kind == "c" else 1))
    layout = (str(width) if width > 0 else "") + (f".{precision}" if precision >= 0 else "")
    if kind == "O":
        return gathered(map(f"%{fill}{layout}s".encode().__mod__, x.flat), x.shape) if width > 0 else x
    if kind in "iu":
        return gathered(_printed(f"%{fill.strip(' +') if kind == 'u' else fill}{layout}d".encode(), flat), x.shape)
    layout += "g" if shortest else "e" if scientific else "f"
    if kind == "c":
        parts = zip(_printed_floats(flat.real, fill, layout), _printed_floats(flat.imag, fill, layout))
        return gathered(map(b"(%s,%s)".__mod__, parts), x.shape)
    return gathered(_printed_floats(flat, fill, layout), x.shape)


_HEXADECIMAL = rb"(?i)\s*[+-]?0x([0-9a-f]+(\.[0-9a-f]*)?|\.[0-9a-f]+)(p[+-]?\d+)?\s*"
_TAGGED_NAN = rb"(?i)\s*[+-]?nan\(\w*\)\s*"


def _not_a_number(text: bytes, dtype: str) -> KexploreError:
    return KexploreError(f"{shorten(repr(text)[1:], 40)} is not a number of type {dtype}")


def _float(text: bytes, dtype: str) -> float:
    if re.fullmatch(_TAGGED_NAN, text):
        return math.nan
    try:
        if b"_" not in text:
            return float.fromhex(text.decode()) if re.fullmatch(_HEXADECIMAL, text) else float(text)
    except OverflowError:
        return -math.inf if text.strip().startswith(b"-") else math.inf
    except ValueError:
        pass
    raise _not_a_number(text, dtype)


def _integer(text: bytes, dtype: str) -> int:
    bounds = np.iinfo(dtype)
    if match := re.fullmatch(rb"\s*([+-]?)(?=\d)0*+(\d{0,20})\s*", text):
        value = int(match[1] + b"0" + match[2])
        if bounds.min <= value <= bounds.max and (bounds.min or match[1] != b"-"):
            return value
    raise _not_a_number(text, dtype)


def _floats(texts: Array, dtype: str) -> Array:
    """Python's own parser is tried first. It is quick, but it allows 1_000 and knows fewer forms."""
    if b"_" not in joined(texts):
        with suppress(ValueError):
            return texts.astype(np.float64)
    return np.array([_float(text, dtype) for text in texts])


def _integers(texts: Array, dtype: str) -> Array:
    whole = joined(texts)
    if b"_" not in whole and not (dtype.startswith("u") and b"-" in whole):
        with suppress(ValueError, OverflowError):
            wide = texts.astype(np.int64)
            if not np.count_nonzero((values := wide.astype(dtype)) != wide):
                return values
    return np.array([_integer(text, dtype) for text in texts], dtype)


def _narrowed(values: Array, texts: Array) -> Array:
    """Rounding twice goes wrong only where the float64 lies halfway between two float32s; there the text decides."""
    narrowed = values.astype(np.float32)
    (suspects,) = ((values.view(np.int64) & (2**28 - 1) == 0) & (narrowed != values)).nonzero()
    for at in suspects.tolist():
        if math.isfinite(value := values.item(at)) and b"x" not in texts.item(at).lower():
            from decimal import Decimal

            if side := Decimal(texts.item(at).decode()).compare(Decimal(value)):
                narrowed[at] = math.nextafter(value, math.copysign(math.inf, side))
    return narrowed


@kernel(
    "StringToNumber",
    samples=[Sample("spaces, exponents and hexadecimal", string_tensor=[b" 1.5 ", b"-2e3", b"0x10", b"inf"])],
)
def string_to_number(x: Array, *, out_type: str) -> Array:
    """Reads each string as a number."""
    texts = x.ravel()
    values = _floats(texts, out_type) if out_type.startswith("float") else _integers(texts, out_type)
    return (_narrowed(values, texts) if out_type == "float32" else values).reshape(x.shape)
