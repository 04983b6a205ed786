"""Ops and kernel classes that the user lists by hand, in the two notations of TensorFlow's tool."""

import json
import os
import re
from typing import NamedTuple

from ..errors import KexploreError
from ..files import StrPath, decode, read_bytes
from ..limits import HEADER_BYTES
from ..spelling import shorten

DEFAULT_OPS = "NoOp:NoOp,_Recv:RecvOp,_Send:SendOp"


class Pair(NamedTuple):
    op: str
    class_name: str = ""  # empty keeps only the op's definition


def split_classes(text: str) -> list[str]:
    """Splits at the commas that are not inside a template's brackets."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"[<>,]", text):
        if mark[0] != ",":
            depth = max(0, depth + (1 if mark[0] == "<" else -1))  # the `>` of Addons>Op closes nothing
        elif not depth:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def parse_pairs(text: str) -> list[Pair]:
    """`Op:Class,Op:Class`."""
    pairs = []
    for part in split_classes(text):
        op, _, class_name = (word.strip() for word in part.partition(":"))
        if not re.fullmatch(r"[\w>]+", op):
            raise KexploreError(f"expected OP:CLASS, such as NoOp:NoOp, not `{shorten(part)}`")
        pairs.append(Pair(op, class_name))
    return pairs


def read_ops_list(path: StrPath) -> list[Pair]:
    """A JSON array of `[op, class]`, where an empty or null class means none."""
    wrong = KexploreError(
        f'{os.fspath(path)} is not an ops list, which is JSON such as [["NoOp", "NoOp"], ["Op", null]]'
    )
    try:
        items = json.loads(decode(read_bytes(path, HEADER_BYTES)))
    except (ValueError, RecursionError):
        raise wrong from None
    if not isinstance(items, list):
        raise wrong
    pairs = []
    for item in items:
        match item:
            case [str(op), str() | None as class_name] if op.strip():
                pairs.append(Pair(op.strip(), (class_name or "").strip()))
            case _:
                raise wrong
    return pairs
