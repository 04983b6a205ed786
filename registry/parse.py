"""Attr values from what users type, and from Python objects."""

import numbers
import re
from collections.abc import Mapping
from typing import Any

from .dtypes import find_dtype, parse_dtype
from .errors import KexploreError
from .limits import VALUE_CHARS
from .ops import Attr, Op
from .spelling import shorten
from .values import NOTHING, AttrValue, Func, Shape, Tensor, list_of

_BOOLS = {"true": True, "1": True, "false": False, "0": False}
_ITEM = re.compile(r""""[^"]*"|'[^']*'|\w*\[[^][]*\]|\([^()]*\)|[^,\s]+""")
_EXAMPLES = {"int": "3", "float": "0.5", "bool": "true", "shape": "[2,?]", "tensor": "float32[2,3]"}


def _unquote(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _items(text: str) -> list[str]:
    """The elements of `1,2`, `[1, 2]` or `(1, 2)`."""
    return _ITEM.findall(text[1:-1] if text[:1] + text[-1:] in ("[]", "()") else text)


def _int(text: str) -> int:
    number = int(text.removesuffix("L"))  # MXNet files written by Python 2 hold `3L`
    if not -(2**63) <= number < 2**63:
        raise ValueError(text)
    return number


def _shape(text: str) -> Shape:
    if text.lower() in ("none", "unknown", "<unknown>", "?"):
        return None
    return tuple(-1 if item.lower() in ("?", "none") else _int(item) for item in _items(text))


def _parse_element(kind: str, text: str) -> Any:
    if kind == "string":
        return _unquote(text).encode("utf-8", "surrogateescape")
    text = _unquote(text.strip())
    match kind:
        case "int":
            return _int(text)
        case "float":
            return float(text)
        case "bool":
            return _BOOLS[text.lower()]
        case "type":
            return parse_dtype(text)
        case "shape":
            return _shape(text)
        case "tensor":
            dtype, shape = re.split(r"(?=[\[<])|$", text, maxsplit=1)
            if not find_dtype(dtype):
                raise ValueError(text)
            return Tensor(parse_dtype(dtype), _shape(shape))
    return Func(text)


def _parse(attr: Attr, text: str) -> AttrValue:
    if len(text) > VALUE_CHARS:
        raise KexploreError(f"the value of attr `{attr.name}` is longer than the limit of {VALUE_CHARS:,} characters")
    if attr.nullable and text.strip() == "None":
        return NOTHING
    try:
        if attr.is_list:
            return list_of(attr.kind, (_parse_element(attr.kind, item) for item in _items(text.strip())))
        return AttrValue(attr.kind, _parse_element(attr.kind, text))
    except (ValueError, KeyError):
        example = _EXAMPLES.get(attr.kind, "text")
        example = f"[{example},{example}]" if attr.is_list else example
        raise KexploreError(f"attr `{attr.name}` takes {attr.type}, such as {example}, not `{shorten(text)}`") from None


def _guess(name: str, text: str) -> AttrValue:
    """For an attr that the op does not declare, the first type that the text reads as."""
    for kind in ("int", "float", "bool", "type"):
        try:
            return _parse(Attr(name, f"list({kind})" if text.startswith("[") else kind), text)
        except KexploreError:
            continue
    return _parse(Attr(name, "string"), text)


def _element(name: str, kind: str | None, item: Any) -> tuple[str, Any]:
    """One Python object as an element of `kind`, or of its own kind where that is not possible."""
    if isinstance(item, Tensor | Func):
        return ("tensor" if isinstance(item, Tensor) else "func"), item
    if kind == "type":
        return kind, parse_dtype(item)
    if kind == "tensor" and hasattr(item, "dtype"):
        return kind, Tensor(parse_dtype(item.dtype), tuple(item.shape))
    if hasattr(item, "tolist") and not isinstance(item, type):
        item = item.tolist()
    if isinstance(item, str):
        if kind in ("string", None):
            return "string", item.encode("utf-8", "surrogateescape")
        return kind, _parse(Attr(name, kind), item).value
    if kind == "shape" and item is None:
        return kind, None
    if isinstance(item, list | tuple) and all(size is None or isinstance(size, numbers.Integral) for size in item):
        return "shape", tuple(-1 if size is None else int(size) for size in item)
    if isinstance(item, bool | bytes):
        return ("bool" if isinstance(item, bool) else "string"), item
    if isinstance(item, int) and -(2**63) <= item < 2**63:
        return ("float", float(item)) if kind == "float" else ("int", item)
    if isinstance(item, float):
        return "float", item
    if dtype := find_dtype(item):
        return "type", dtype
    raise KexploreError(f"attr `{name}` cannot hold {shorten(repr(item))}")


def to_value(name: str, value: Any, attr: Attr | None) -> AttrValue:
    """`value` as the attr that `attr` declares. A value of another kind keeps that kind, for validation to judge."""
    if isinstance(value, AttrValue):
        return value
    if isinstance(value, str):
        if attr:
            return _parse(attr, value)
        return _parse(Attr(name, "string"), value) if name == "_kernel" else _guess(name, value)
    if value is None and attr and attr.nullable:
        return NOTHING
    kind = attr.kind if attr else None
    if kind != "tensor" and value is not None and getattr(value, "ndim", 0) and not isinstance(value, type):
        value = value.tolist()
    if not isinstance(value, list | tuple) or isinstance(value, Tensor | Func) or (attr and attr.type == "shape"):
        return AttrValue(*_element(name, kind, value))
    elements = [_element(name, kind, item) for item in value]
    if len({kind for kind, _ in elements}) > 1:
        raise KexploreError(f"attr `{name}` cannot hold a list of mixed kinds: {shorten(repr(value))}")
    return list_of(elements[0][0] if elements else "none", (element for _, element in elements))


def to_attrs(op: Op | None, values: Mapping[str, Any]) -> dict[str, AttrValue]:
    declared = op.attrs if op else {}
    return {name: to_value(name, value, declared.get(name)) for name, value in values.items()}


def split_assignments(words: list[str] | tuple[str, ...], names: list[str] | tuple[str, ...] = ()) -> dict[str, str]:
    """`NAME=VALUE` words as a dict. A name in another letter case means the one in `names`."""
    found: dict[str, str] = {}
    for word in words:
        name, equals, value = (part.strip() for part in word.partition("="))
        if not equals or not name:
            raise KexploreError(f"expected NAME=VALUE, such as T=float16, not `{shorten(word)}`")
        alike = [known for known in names if known.lower() == name.lower()]
        name = alike[0] if len(alike) == 1 else name
        if found.setdefault(name, value) != value:
            raise KexploreError(f"`{name}` is given twice, as {shorten(found[name])} and as {shorten(value)}")
    return found
