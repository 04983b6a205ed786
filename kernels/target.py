"""The `numpy` target: our kernels, registered with type constraints like those of any other build."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from .. import registry
from ..registry import Build, Constraint, Kernel, Op, Target
from ..registry.devices import CPU, DEFAULT
from ..registry.dtypes import dtype_order, parse_dtype
from ..registry.ops import Entry
from .definition import Definition, definitions, on_change
from .tensors import HELD, OPAQUE

REFERENCE = "tensorflow-2.22"
"""The build whose op definitions and CPU dtypes our kernels follow."""


def _rows(definition: Definition, op: Op) -> list[dict[str, set[str]]]:
    """The dtypes that go together, by attr: one row for each of TensorFlow's CPU kernels."""
    known = [kernel for kernel in registry.load(REFERENCE).kernels(op.name) if not kernel.label]
    known = [kernel for kernel in known if kernel.device == CPU] or [k for k in known if k.device == DEFAULT]
    held = {*HELD, *(OPAQUE if definition.opaque else ())}
    widest = {
        attr.name: held.intersection(attr.allowed.elements) if attr.allowed else held
        for attr in op.attr_list
        if attr.kind == "type"
    }
    own = {name: set(map(parse_dtype, names)) for name, names in definition.dtypes.items()}
    if definition.signature or not known:
        return [widest | own]
    rows = []
    for kernel in known:
        listed = {c.attr: widest[c.attr].intersection(c.values) for c in kernel.constraints if c.attr in widest}
        rows.append(widest | listed | own)
    return [row for row in rows if all(row.values())]


def _merged(rows: list[dict[str, set[str]]]) -> list[dict[str, set[str]]]:
    """Joins rows that differ in one attr only."""
    for name in rows[0] if rows else ():
        groups: dict[object, dict[str, set[str]]] = {}
        for row in rows:
            group = groups.setdefault(tuple(frozenset(row[other]) for other in row if other != name), dict(row))
            group[name] = group[name] | row[name]
        rows = list(groups.values())
    return rows


class NumpyTarget(Target):
    def __init__(self) -> None:
        super().__init__(Build("numpy", "numpy", source="kexplore", devices=(CPU,), rejects_unknown_attrs=True))
        on_change.append(self.forget)

    def _names(self) -> Iterable[str]:
        return definitions()

    def _read(self, name: str) -> Entry | None:
        definition = definitions().get(name)
        if definition is None:
            return None
        op = definition.signature or registry.load(REFERENCE).ops[name]
        class_name = f"{definition.family}.{definition.function.__name__}"
        kernels = []
        for row in _merged(_rows(definition, op)):
            constraints = [Constraint(attr, "type", tuple(sorted(row[attr], key=dtype_order))) for attr in row]
            kernels.append(Kernel(name, CPU, tuple(constraints), class_name=class_name))
        return Entry(replace(op, summary=definition.summary, deprecation=None), tuple(kernels))


@cache
def numpy_target() -> Target:
    return NumpyTarget()
