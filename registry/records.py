"""Ops and kernels as the JSON records that snapshots store. docs/targets.md describes them."""

import binascii
from collections.abc import Iterable
from typing import Any, TypeVar

from .build import Build
from .ops import Arg, Attr, Constraint, Deprecation, Kernel, Op
from .values import AttrValue, Func, Tensor

Record = dict[str, Any]
T = TypeVar("T")
_PLAIN = {"int": int, "float": float, "bool": bool, "type": str, "placeholder": str, "none": type(None)}


def _typed(item: Any, wanted: type[T]) -> T:
    """Readers raise TypeError and the like on a record that is not as we wrote it, so that nothing fails later."""
    if type(item) is not wanted:
        raise TypeError(item)
    return item


def words(items: Iterable[Any]) -> tuple[str, ...]:
    found = tuple(items)
    "".join(found)  # the quickest check that all are strings
    return found


def _fields(shape: Any, record: Record) -> Record:
    """The fields of the named tuple `shape`, each of the type of its default."""
    fields = {}
    for name, item in record.items():
        default = shape._field_defaults.get(name, "")
        if default is None:
            fields[name] = _typed(item, int) if name == "minimum" else read_value(item)
        else:
            fields[name] = words(item) if isinstance(default, tuple) else _typed(item, type(default))
    return fields


def _store(kind: str, element: Any) -> Any:
    match kind:
        case "string":
            return element.decode("utf-8", "surrogateescape")
        case "tensor":
            return [element.dtype, element.shape, binascii.b2a_base64(element.proto, newline=False).decode()]
        case "func":
            return [element.name, {name: value_record(value) for name, value in element.attrs}]
    return element


def _load(kind: str, item: Any) -> Any:
    match kind:
        case "string":
            return item.encode("utf-8", "surrogateescape")
        case "shape":
            return None if item is None else tuple(_typed(size, int) for size in item)
        case "tensor":
            return Tensor(_typed(item[0], str), _load("shape", item[1]), binascii.a2b_base64(item[2]))
        case "func":
            return Func(_typed(item[0], str), tuple((name, read_value(value)) for name, value in item[1].items()))
    return _typed(item, _PLAIN[kind])


def value_record(value: AttrValue) -> list[Any]:
    stored = [_store(value.kind, item) for item in value.value] if value.is_list else _store(value.kind, value.value)
    return [value.type, stored]


def read_value(record: list[Any]) -> AttrValue:
    type_name, stored = record
    if type_name.startswith("list("):
        kind = type_name[5:-1]
        return AttrValue(kind, tuple(_load(kind, item) for item in stored), True)
    return AttrValue(type_name, _load(type_name, stored))


def _set_fields(fields: Record) -> Record:
    """Empty fields are left out. 0 stays, since it is a real minimum."""
    return {name: value for name, value in fields.items() if value is not False and value not in (None, "", (), [])}


def _attr_record(attr: Attr) -> Record:
    values = {name: value_record(value) for name in ("default", "allowed") if (value := getattr(attr, name))}
    return _set_fields(attr._asdict() | values)


def op_record(op: Op) -> Record:
    lists = {
        "inputs": [_set_fields(arg._asdict()) for arg in op.inputs],
        "outputs": [_set_fields(arg._asdict()) for arg in op.outputs],
        "attrs": [_attr_record(attr) for attr in op.attr_list],
    }
    plain = ("flags", "deprecation", "aliases", "api", "loader", "summary", "description")
    return _set_fields(lists | {name: getattr(op, name) for name in plain})


def read_op(name: str, record: Record) -> Op:
    removed = record.get("deprecation")
    return Op(
        name,
        inputs=tuple(Arg(**_fields(Arg, arg)) for arg in record.get("inputs", ())),
        outputs=tuple(Arg(**_fields(Arg, arg)) for arg in record.get("outputs", ())),
        attr_list=tuple(Attr(**_fields(Attr, attr)) for attr in record.get("attrs", ())),
        flags=words(record.get("flags", ())),
        deprecation=Deprecation(_typed(removed[0], int), _typed(removed[1], str)) if removed else None,
        aliases=words(record.get("aliases", ())),
        api=words(record.get("api", ())),
        loader=_typed(record.get("loader", ""), str),
        summary=_typed(record.get("summary", ""), str),
        description=_typed(record.get("description", ""), str),
    )


def kernel_record(kernel: Kernel) -> list[Any]:
    constraints = [[attr, kind, [_store(kind, value) for value in values]] for attr, kind, values in kernel.constraints]
    return [kernel.device, constraints, kernel.host_memory, kernel.label, kernel.priority, kernel.class_name]


def read_kernel(op: str, record: list[Any]) -> Kernel:
    device, stored, host_memory, label, priority, class_name = record
    constraints = [
        Constraint(
            _typed(attr, str), kind, words(values) if kind == "type" else read_value([f"list({kind})", values]).value
        )
        for attr, kind, values in stored
    ]
    words((device, label, class_name))
    return Kernel(op, device, tuple(constraints), words(host_memory), label, _typed(priority, int), class_name)


def read_build(record: Record) -> Build:
    return Build(**_fields(Build, record))
