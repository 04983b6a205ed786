"""What a kernel is, and the table of all of them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from ..registry import Op
from . import ops

Function = TypeVar("Function", bound=Callable[..., Any])


class Sample:
    """A telling call, by input and attr name. An input is a Python literal, or a str in the syntax of `try`."""

    def __init__(self, title: str, /, **values: Any) -> None:
        self.title = title
        self.values = values


class GraphSample(Sample):
    """A tiny graph, for an op that means nothing alone. `graph` makes the GraphDef; `feeds` fill its placeholders."""

    def __init__(self, title: str, graph: Callable[[], Any], fetches: Sequence[str], /, **feeds: Any) -> None:
        super().__init__(title, **feeds)
        self.graph = graph
        self.fetches = tuple(fetches)


class Definition(NamedTuple):
    op: str
    function: Callable[..., Any]
    summary: str
    samples: tuple[Sample, ...]
    dtypes: Mapping[str, tuple[str, ...]]
    widen: bool
    opaque: bool
    signature: Op | None

    @property
    def family(self) -> str:
        return self.function.__module__.rpartition(".")[2]

    @property
    def keywords(self) -> tuple[str, ...]:
        """The attrs that the function asks for."""
        code = self.function.__code__
        return code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]


_TABLE: dict[str, Definition] = {}
on_change: list[Callable[[], None]] = []
"""Called after each registration, to drop what was worked out from the table."""


@cache
def definitions() -> Mapping[str, Definition]:
    """Every kernel by op name, the user's own included."""
    own = dict(_TABLE)
    for file in sorted(os.listdir(ops.__path__[0])):
        if file.endswith(".py") and not file.startswith("_"):
            import_module(f"{ops.__name__}.{file[:-3]}")
    _TABLE.update(own)  # a user's kernel replaces ours, whichever came first
    return _TABLE


def kernel(
    op: str | Op,
    *,
    samples: Iterable[Sample] = (),
    summary: str = "",
    dtypes: Iterable[str] | Mapping[str, Iterable[str]] = {},
    widen: bool = False,
    opaque: bool = False,
) -> Callable[[Function], Function]:
    """Registers a function as the kernel of `op`: a TensorFlow op's name, or a custom op's definition.

    Inputs arrive by position, and the attrs that the function names as keyword-only parameters by name. Its results
    are cast to the op's output dtypes. The summary is by default the first line of its docstring.

    `dtypes` are those of attr T, or a mapping from type attrs; by default, those of TensorFlow's CPU kernels.
    With `widen`, float16 and bfloat16 inputs arrive as float32. With `opaque`, resources and variants are let in.
    """
    by_attr = dtypes if isinstance(dtypes, Mapping) else {"T": dtypes}
    allowed = {str(attr): tuple(names) for attr, names in by_attr.items()}
    name, signature = (op, None) if isinstance(op, str) else (op.name, op)

    def register(function: Function) -> Function:
        text = summary or (function.__doc__ or "").strip().partition("\n")[0]
        _TABLE[name] = Definition(name, function, text, tuple(samples), allowed, widen, opaque, signature)
        for forget in on_change:
            forget()
        return function

    return register
