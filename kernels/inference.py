"""From a call's inputs to arrays, and to the attrs that they imply."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..registry import Arg, AttrValue, KexploreError, Op
from ..registry.parse import to_value
from ..registry.spelling import listing, plural
from ..registry.values import list_of
from .tensors import dtype_of, is_literal, to_tensor

_MOST_OUTPUTS = 2**20


def attr_value(op: Op | None, name: str, value: Any) -> AttrValue:
    attr = op.attrs.get(name) if op else None
    if isinstance(value, str) and attr and attr.type == "string":
        value = value.encode("utf-8", "surrogateescape")  # as typed text, it would lose any quotes round it
    return to_value(name, value, attr)


def attr_values(op: Op | None, attrs: Mapping[str, Any]) -> dict[str, AttrValue]:
    return {name: attr_value(op, name, value) for name, value in attrs.items()}


def _slots(op: Op, inputs: Sequence[Any]) -> Iterator[tuple[Arg, int, Any]]:
    """Each tensor with its argument and its place in that argument's list."""
    if len(inputs) != len(op.inputs):
        names = f" ({listing(arg.name for arg in op.inputs)})" if op.inputs else ""
        raise KexploreError(f"`{op.name}` takes {plural(len(op.inputs), 'input')}{names}, not {len(inputs)}")
    for arg, value in zip(op.inputs, inputs):
        if arg.is_list and not isinstance(value, list | tuple):
            raise KexploreError(f"input `{arg.name}` of `{op.name}` is a list of tensors")
        for place, item in enumerate(value if arg.is_list else [value]):
            yield arg, place, item


def to_inputs(op: Op, inputs: Sequence[Any], attrs: Mapping[str, AttrValue]) -> list[Any]:
    """Each input as an array or a list of them. A literal follows the inputs and attrs that share its type."""
    slots = list(_slots(op, inputs))
    known = {name: value.elements for name, value in attrs.items() if value.kind == "type"}
    tensors: list[Any] = [None] * len(slots)
    for number in sorted(range(len(slots)), key=lambda number: is_literal(slots[number][2])):
        arg, place, value = slots[number]
        listed = known.get(arg.type_attr) or known.get(arg.type_list_attr, ())[place:]
        default = op.defaults.get(arg.type_attr)
        try:
            tensors[number] = to_tensor(
                value, arg.dtype or (listed[0] if listed else ""), default.value if default else ""
            )
            if arg.type_attr:
                known.setdefault(arg.type_attr, (dtype_of(tensors[number]),))
        except KexploreError as error:
            raise KexploreError(f"input `{arg.name}` of `{op.name}`: {error}") from None
    flat = iter(tensors)
    return [[next(flat) for _ in value] if arg.is_list else next(flat) for arg, value in zip(op.inputs, inputs)]


def infer_attrs(op: Op, inputs: Sequence[Any], given: Mapping[str, AttrValue]) -> dict[str, AttrValue]:
    """`given` with the dtypes and list lengths of the inputs. Nothing is ever promoted."""
    attrs = dict(given)
    sources: dict[str, str] = {}

    def settle(name: str, value: AttrValue, found: str) -> None:
        if attrs.setdefault(name, value) != value:
            other = sources.get(name, f"attr {name} is {attrs[name]}")
            raise KexploreError(f"`{op.name}` needs one value of {name}, but {other} and {found}")
        sources.setdefault(name, found)

    for arg, value in zip(op.inputs, inputs):
        names = [dtype_of(tensor) for tensor in (value if arg.is_list else [value])]
        if arg.number_attr:
            settle(arg.number_attr, AttrValue("int", len(names)), f"`{arg.name}` has {plural(len(names), 'tensor')}")
        if arg.type_list_attr:
            settle(arg.type_list_attr, list_of("type", names), f"`{arg.name}` is [{', '.join(names)}]")
        for name in dict.fromkeys(names):
            if arg.type_attr:
                settle(arg.type_attr, AttrValue("type", name), f"`{arg.name}` is {name}")
            elif arg.dtype and name != arg.dtype:
                raise KexploreError(f"input `{arg.name}` of `{op.name}` must be {arg.dtype}, not {name}")
    return attrs


def flat_outputs(op: Op, attrs: Mapping[str, AttrValue]) -> list[tuple[str, str]]:
    """The name and dtype of each result. Those of a list are numbered: `output[0]`."""
    outputs = []
    for arg in op.outputs:
        names = (arg.dtype,) if arg.dtype else attrs[arg.type_attr or arg.type_list_attr].elements
        if arg.number_attr:
            if (count := attrs[arg.number_attr].value) > _MOST_OUTPUTS:
                raise KexploreError(f"`{op.name}` would have {count:,} outputs, past the limit of {_MOST_OUTPUTS:,}")
            names *= count
        outputs += [(f"{arg.name}[{place}]" if arg.is_list else arg.name, name) for place, name in enumerate(names)]
    return outputs
