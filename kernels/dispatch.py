"""From a call to its plan. Plans are remembered by op, dtypes and attrs, so a repeated call costs one dict lookup."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from ..registry import AttrValue, Tensor
from .definition import on_change
from .inference import attr_values, infer_attrs, to_inputs
from .plan import NoKernel, Place, Plan, find_op, has_array, imitate
from .tensors import Opaque, to_tensor

_MOST_PLANS = 20_000
_NUMBERS = frozenset({int, float, bool})
_INTS, _ARRAYS = frozenset({int}), frozenset({np.ndarray})
_DTYPE = attrgetter("dtype")
_plans: dict[Any, tuple[Plan, dict[int, Any], list[int]]] = {}
on_change.append(_plans.clear)


def _frozen(value: Any) -> Any:
    """An attr as part of a key. Classes count, since True == 1 == 1.0. A serialized tensor is too large to keep."""
    cls = type(value)
    if cls is list or cls is tuple:
        return tuple(value if _INTS.issuperset(map(type, value)) else map(_frozen, value))
    if cls is np.ndarray:
        return cls, value.dtype, value.shape
    if cls is Tensor or (cls is AttrValue and value.kind == "tensor"):
        raise TypeError
    return cls, value


def _is_short(value: Any) -> bool:
    """A literal such as an axis or a shape."""
    if type(value) is list:
        return len(value) <= 16 and _NUMBERS.issuperset(map(type, value))
    return type(value) in _NUMBERS


def _remembered(name: str, inputs: Sequence[Any], attrs: Mapping[str, Any], place: Place | None) -> tuple[Any, Any]:
    """A call's key, if it has one, and what is remembered under it."""
    parts: list[Any] = [name, place]
    for value in inputs:
        cls = type(value)
        if cls is np.ndarray:
            parts.append(value.dtype)
        elif cls is list and value and _ARRAYS.issuperset(map(type, value)):
            parts.append(tuple(map(_DTYPE, value)))
        elif _is_short(value):
            parts.append(repr(value))  # unlike ==, it tells 0, 0.0 and -0.0 apart
        elif cls is list and all(isinstance(item, Opaque) or type(item) is np.ndarray for item in value):
            parts.append(tuple(map(_DTYPE, value)))
        elif isinstance(value, Opaque):
            parts.append((Opaque, value.dtype))
        else:
            return None, None
    try:
        for attr in attrs:
            value = attrs[attr]
            cls = type(value)
            parts += attr, (value if cls is str or (cls is AttrValue and value.kind != "tensor") else _frozen(value))
        key = tuple(parts)
        return key, _plans.get(key)
    except (TypeError, RecursionError):
        return None, None


def _flat(inputs: Sequence[Any]) -> list[Any]:
    return [tensor for value in inputs for tensor in (value if type(value) is list else [value])]


def _remember(key: Any, plan: Plan, inputs: Sequence[Any], tensors: Sequence[Any]) -> None:
    """Keeps the plan, and the arrays made from short literals. Other inputs that had to be converted forbid it."""
    literals = {place: tensors[place] for place, value in enumerate(inputs) if _is_short(value)}
    others = [_flat([value for place, value in enumerate(side) if place not in literals]) for side in (inputs, tensors)]
    if key is None or list(map(id, others[0])) != list(map(id, others[1])):
        return
    for array in _flat(list(literals.values())):
        array.flags.writeable = False
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()
    # The dtype of an object array does not show that its elements are bytes, so each call must look.
    strings = [place for place, value in enumerate(tensors) if any(t.dtype == object for t in _flat([value]))]
    _plans[key] = plan, literals, strings


def prepare(
    name: str, inputs: Sequence[Any], attrs: Mapping[str, Any], place: Place | None
) -> tuple[Plan, Sequence[Any]]:
    """The plan for a call, and its inputs as arrays."""
    key, known = _remembered(name, inputs, attrs, place)
    if known:
        plan, literals, strings = known
        if literals or strings:
            inputs = list(map(literals.get, range(len(inputs)), inputs) if literals else inputs)
            for number in strings:
                value = inputs[number]
                inputs[number] = list(map(to_tensor, value)) if type(value) is list else to_tensor(value)
        return plan, inputs
    imitated = place and imitate(name, inputs, attrs, place)
    if imitated and not imitated.ok:
        raise NoKernel(imitated)
    op = find_op(name)
    values = attr_values(op, attrs)
    tensors = to_inputs(op, inputs, values)
    converted_key, known = _remembered(name, tensors, attrs, place)
    plan = known[0] if known else Plan(op, infer_attrs(op, tensors, values), attrs, imitated)
    # A key leaves out an array's values, and only a tensor attr reads them again.
    if all(values[attr].kind == "tensor" for attr in attrs if has_array(attrs[attr])):
        if not known:
            _remember(converted_key, plan, tensors, tensors)
        _remember(key, plan, inputs, tensors)
    return plan, tensors
