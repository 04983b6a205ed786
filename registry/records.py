"""Ops and kernels as the JSON records that snapshots store. docs/targets.md describes them."""

import binascii
from typing import Any

from .build import Build
from .ops import Arg, Attr, Constraint, Deprecation, Kernel, Op
from .values import AttrValue, Func, Tensor

Record = dict[str, Any]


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
            return None if item is None else tuple(item)
        case "tensor":
            return Tensor(item[0], _load("shape", item[1]), binascii.a2b_base64(item[2]))
        case "func":
            return Func(item[0], tuple((name, read_value(value)) for name, value in item[1].items()))
    return item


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


def _read_attr(record: Record) -> Attr:
    return Attr(**record | {name: read_value(record[name]) for name in ("default", "allowed") if name in record})


def op_record(op: Op) -> Record:
    lists = {
        "inputs": [_set_fields(arg._asdict()) for arg in op.inputs],
        "outputs": [_set_fields(arg._asdict()) for arg in op.outputs],
        "attrs": [_attr_record(attr) for attr in op.attr_list],
    }
    plain = ("flags", "deprecation", "aliases", "api", "loader", "summary", "description")
    return _set_fields(lists | {name: getattr(op, name) for name in plain})


def read_op(name: str, record: Record) -> Op:
    return Op(
        name,
        inputs=tuple(Arg(**arg) for arg in record.get("inputs", ())),
        outputs=tuple(Arg(**arg) for arg in record.get("outputs", ())),
        attr_list=tuple(map(_read_attr, record.get("attrs", ()))),
        flags=tuple(record.get("flags", ())),
        deprecation=Deprecation(*record["deprecation"]) if "deprecation" in record else None,
        aliases=tuple(record.get("aliases", ())),
        api=tuple(record.get("api", ())),
        loader=record.get("loader", ""),
        summary=record.get("summary", ""),
        description=record.get("description", ""),
    )


def kernel_record(kernel: Kernel) -> list[Any]:
    constraints = [[attr, kind, [_store(kind, value) for value in values]] for attr, kind, values in kernel.constraints]
    return [kernel.device, constraints, kernel.host_memory, kernel.label, kernel.priority, kernel.class_name]


def read_kernel(op: str, record: list[Any]) -> Kernel:
    device, stored, host_memory, label, priority, class_name = record
    constraints = [
        Constraint(attr, kind, tuple(values if kind == "type" else [_load(kind, value) for value in values]))
        for attr, kind, values in stored
    ]
    return Kernel(op, device, tuple(constraints), tuple(host_memory), label, priority, class_name)


def read_build(record: Record) -> Build:
    fields: Record = {name: tuple(value) if isinstance(value, list) else value for name, value in record.items()}
    return Build(**fields)
