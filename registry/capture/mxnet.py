"""Reading MXNet's ops out of a child that has opened its library. MXNet reports no kernels and no outputs."""

import re
from dataclasses import replace
from typing import Any

from ..build import Build
from ..errors import KexploreError
from ..ops import Arg, Attr, Op
from ..parse import to_value
from ..values import NOTHING, list_of
from .captured import Captured, with_docs
from .child import Child

# Bases and defaults both contain commas, so only the suffix can be matched.
_TYPE_INFO = re.compile(r"(?P<base>.*?)(?P<suffix>, required|, ?optional, default=(?P<default>.*))?", re.DOTALL)
_TENSOR = re.compile(r"(?:NDArray|Symbol|NDArray-or-Symbol|Symbol or Symbol)(?P<list>\[\])?")
_TYPES = {
    "int": "int",
    "long": "int",
    "float": "float",
    "double": "float",
    "real_t": "float",
    "boolean": "bool",
    "Shape": "shape",
    "Shape(tuple)": "shape",
    "tuple of <int>": "list(int)",
    "tuple of <long>": "list(int)",
    "tuple of <float>": "list(float)",
    "tuple of <double>": "list(float)",
    "tuple of <Shape(tuple)>": "list(shape)",
}  # anything else is kept as text


def _attr(name: str, type_info: str, description: str) -> Attr:
    parts = _TYPE_INFO.fullmatch(type_info)
    assert parts
    base, default = parts["base"], parts["default"]
    if default and default[0] == default[-1] == "'":
        default = default[1:-1]
    choices = re.findall(r"'([^']*)'", base) if base.startswith("{") else []
    attr = Attr(
        name,
        _TYPES.get(base.removesuffix(" or None").removesuffix(" (non-negative)"), "string"),
        allowed=list_of("string", map(str.encode, choices)) if choices else None,
        minimum=0 if base.endswith("(non-negative)") else None,
        nullable=base.endswith(" or None") or base.startswith(("{None", "tuple")) or (default == "None" and not base),
        native_type="" if choices else base,
        description=description,
    )
    if not parts["suffix"]:
        # Only documented: the op reads it by hand, so nothing says that it is required or what it defaults to.
        return attr._replace(default=NOTHING, nullable=True)
    try:
        return attr if default is None else attr._replace(default=to_value(name, default, attr))
    except KexploreError:
        return attr._replace(default=NOTHING, nullable=True)


def op_from_info(info: dict[str, Any]) -> Op:
    """An op from what `MXSymbolGetAtomicSymbolInfo` says, where tensors and parameters share one list."""
    counted = any(name == info["count_key"] for name, _, _ in info["arguments"])
    inputs, attrs = [], []
    for name, type_info, description in info["arguments"]:
        if tensor := _TENSOR.fullmatch(type_info):
            is_list = bool(tensor["list"])
            count = info["count_key"] if is_list and counted else ""
            inputs.append(Arg(name, number_attr=count, variadic=is_list, description=description))
        else:
            attrs.append(_attr(name, type_info, description))
    aliases = tuple(sorted(set(info["names"]) - {info["name"]}))
    return with_docs(Op(info["name"], tuple(inputs), attr_list=tuple(attrs), aliases=aliases), info["description"])


def read_mxnet(child: Child, name: str) -> Captured:
    child.step("listing ops")
    build = Build(name, "mxnet", dtypes=(), rejects_unknown_attrs=True, **child.ask("facts"))
    ops = [op_from_info(info) for info in child.ask("operators")]
    lenient = {op.name for op in ops if op.attrs and child.ask("takes_any_parameter", op.name)}
    return Captured(
        build, tuple(replace(op, flags=("ignores_unknown_attrs",)) if op.name in lenient else op for op in ops)
    )
