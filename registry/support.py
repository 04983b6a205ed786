"""Which dtypes an op runs with on which device."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .build import Build
from .devices import CPU, MAIN
from .dtypes import dtype_order
from .lookup import candidates, legal_values
from .ops import Attr, Entry, Kernel, Op
from .target import Target

KERNEL, HOST, NO_KERNEL, FORBIDDEN = "kernel", "host", "no_kernel", "forbidden"
Reach = dict[str, frozenset[str]]


class Cell(NamedTuple):
    state: str
    # Where this dtype does not go with all that the other type attrs' own tables show: the dtypes it does go with.
    only_with: Mapping[str, tuple[str, ...]] = {}


class Matrix(NamedTuple):
    """One type attr's dtypes against devices."""

    attr: str
    dtypes: tuple[str, ...]
    devices: tuple[str, ...]
    cells: Mapping[tuple[str, str], Cell]  # by device and dtype

    def to_json(self) -> dict[str, Any]:
        cells = {device: {t: self.cells[device, t]._asdict() for t in self.dtypes} for device in self.devices}
        return {"attr": self.attr, "devices": cells}


def type_attrs(op: Op) -> list[Attr]:
    """`T` first, since it is usually the dtype of the data."""
    return sorted((attr for attr in op.attr_list if attr.kind == "type"), key=lambda attr: attr.name != "T")


def allowed_dtypes(attr: Attr, build: Build) -> frozenset[str]:
    return frozenset(attr.allowed.elements if attr.allowed else build.dtypes)


def reaches(entry: Entry, build: Build, device: str) -> list[tuple[Kernel, Reach]]:
    """The unlabelled kernels that a valid node can get on `device`, each with the dtypes it takes per type attr."""
    if entry.op is None:
        return []
    everything = {attr.name: allowed_dtypes(attr, build) for attr in type_attrs(entry.op)}
    found = []
    for kernel in candidates(entry, build, device):
        legal = {constraint.attr: frozenset(legal_values(entry.op, constraint)) for constraint in kernel.constraints}
        if all(legal.values()):
            found.append((kernel, {name: legal.get(name, dtypes) for name, dtypes in everything.items()}))
    return found


def covered(kernels: list[tuple[Kernel, Reach]], attr: str) -> tuple[str, ...]:
    """The dtypes of `attr` that any of these kernels takes."""
    return tuple(sorted(set().union(*(reach[attr] for _, reach in kernels)), key=dtype_order))


def shown_devices(target: Target, entry: Entry) -> tuple[str, ...]:
    """The usual devices that the build has, then any other for which the op has kernels."""
    usual = [device for device in MAIN if device in target.build.devices] or [CPU]
    return (*usual, *sorted({kernel.device for kernel in entry.kernels} - {*usual, "DEFAULT"}))


def devices_with_kernels(target: Target, op: str) -> tuple[str, ...]:
    entry = target.entry(op)
    return tuple(d for d in shown_devices(target, entry) if reaches(entry, target.build, d)) if entry else ()


def _column(op: Op, device: str, kernels: list[tuple[Kernel, Reach]], attr: str) -> dict[str, Cell]:
    others = {other.name: covered(kernels, other.name) for other in type_attrs(op) if other.name != attr}
    cells = {}
    for dtype in covered(kernels, attr):
        taking = [(kernel, reach) for kernel, reach in kernels if dtype in reach[attr]]
        partners = {name: covered(taking, name) for name in others}
        # The device's own kernels come first, and hide the DEFAULT ones.
        picked = [kernel for kernel, _ in taking if kernel.device == taking[0][0].device]
        on_host = device != CPU and all(kernel.on_host(op) for kernel in picked)
        only_with = {name: dtypes for name, dtypes in partners.items() if dtypes != others[name]}
        cells[dtype] = Cell(HOST if on_host else KERNEL, only_with)
    return cells


def matrices(target: Target, name: str) -> tuple[Matrix, ...]:
    """A matrix for each type attr. Dtypes that neither the definition nor any kernel names are left out."""
    op, entry = target.ops[name], target.entry(name)
    if entry is None or not target.framework.reports_kernels:
        return ()
    devices = shown_devices(target, entry)
    kernels = {device: reaches(entry, target.build, device) for device in devices}
    found = []
    for attr in type_attrs(op):
        allowed = allowed_dtypes(attr, target.build)
        named = {value for k in entry.kernels for c in k.constraints if c.attr == attr.name for value in c.values}
        dtypes = tuple(sorted(allowed | named, key=dtype_order))
        cells = {}
        for device in devices:
            column = _column(op, device, kernels[device], attr.name)
            for dtype in dtypes:
                cells[device, dtype] = column.get(dtype, Cell(NO_KERNEL if dtype in allowed else FORBIDDEN))
        found.append(Matrix(attr.name, dtypes, devices, cells))
    return tuple(found)


def facts(entry: Entry, build: Build, devices: tuple[str, ...] = MAIN) -> set[tuple[str, str, str]]:
    """Each (device, type attr, dtype) that has a kernel, and (device, "", "") for a device that has any."""
    found = set()
    for device in devices:
        for _, reach in reaches(entry, build, device):
            found.add((device, "", ""))
            found.update((device, attr, dtype) for attr, dtypes in reach.items() for dtype in dtypes)
    return found
