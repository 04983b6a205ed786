"""TensorFlow's kernel lookup, rule for rule."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from .build import Build
from .devices import DEFAULT, is_jit
from .ops import Constraint, Entry, Kernel, Op
from .values import AttrValue

Attrs = Mapping[str, AttrValue]
LABEL = "_kernel"


class Match(NamedTuple):
    """The outcome of a lookup. Without a kernel, `error` says whether it failed outright or just found none."""

    kernel: Kernel | None = None
    rival: tuple[Kernel, ...] = ()  # the two kernels of an ambiguity
    error: str = ""


class _Unmatchable(Exception):
    """An attr that a constraint cannot be compared with. It ends the lookup even if another kernel would match."""


def label_of(attrs: Attrs) -> str:
    label = attrs.get(LABEL)
    return label.value.decode("utf-8", "replace") if label and label.type == "string" else ""


def _meets(constraint: Constraint, value: AttrValue | None, build: Build) -> bool:
    name, kind, allowed = constraint
    if value is None:
        raise _Unmatchable(f"its kernels are constrained on attr `{name}`, which the node does not have")
    if value.kind == kind and not value.is_list and value.value != "invalid":
        return value.value in allowed
    if kind == "type" and value.kind in ("type", "none") and all(item in build.dtypes for item in value.elements):
        return all(item in allowed for item in value.elements)
    raise _Unmatchable(f"its kernels need a {kind} for attr `{name}`, not {value}")


def _matches(kernel: Kernel, attrs: Attrs, build: Build) -> bool:
    for constraint in kernel.constraints:  # noqa: SIM110 (the hot loop of every check)
        if not _meets(constraint, attrs.get(constraint.attr), build):
            return False
    return True


def _passes(entry: Entry, build: Build, device: str, label: str) -> tuple[Sequence[Kernel], Sequence[Kernel]]:
    """The device's own kernels, then the DEFAULT ones that serve any device but a compiler's."""
    symbolic = is_jit(device) and device in build.devices
    fallback = () if symbolic or device == DEFAULT else entry.by_key.get((DEFAULT, label), ())
    return entry.by_key.get((device, label), ()), fallback


def candidates(entry: Entry, build: Build, device: str, label: str = "") -> list[Kernel]:
    own, fallback = _passes(entry, build, device, label)
    return [*own, *fallback]


def find_kernel(entry: Entry, build: Build, device: str, attrs: Attrs) -> Match:
    """The kernel for a node whose defaults are already in `attrs`."""
    own, fallback = _passes(entry, build, device, label_of(attrs))
    try:
        for kernels, ranked in ((own, True), (fallback, False)):
            best = None
            for kernel in kernels:
                if not _matches(kernel, attrs, build):
                    continue
                # A tie with the best so far fails at once, even if a higher priority comes later.
                if best and (not ranked or kernel.priority == best.priority):
                    return Match(rival=(best, kernel))
                if not best or kernel.priority > best.priority:
                    best = kernel
            if best:
                return Match(best)
    except _Unmatchable as error:
        return Match(error=str(error))
    return Match()


def failed_constraints(kernel: Kernel, attrs: Attrs) -> tuple[Constraint, ...]:
    """The constraints that `attrs` break. Attrs left open break none."""
    return tuple(
        constraint
        for constraint in kernel.constraints
        if constraint.attr in attrs and any(item not in constraint.values for item in attrs[constraint.attr].elements)
    )


def legal_values(op: Op, constraint: Constraint) -> tuple[Any, ...]:
    """What a valid node can hold among a constraint's values. Some registered kernels are left with none."""
    attr = op.attrs.get(constraint.attr)
    if attr is None or attr.kind != constraint.kind:
        return ()
    if attr.allowed is None:
        return constraint.values
    return tuple(value for value in constraint.values if value in attr.allowed.elements)


def completions(op: Op, kernel: Kernel, siblings: Sequence[Kernel], attrs: Attrs) -> Iterator[dict[str, AttrValue]]:
    """Valid ways to fill the attrs left open so that `kernel` matches."""
    choices: dict[str, list[AttrValue]] = {}
    # Attrs that only a sibling constrains need a value too, or the lookup ends in an error.
    for source in (kernel, *siblings):
        for constraint in source.constraints:
            name = constraint.attr
            if name in attrs or name in choices or name not in op.attrs:
                continue
            is_list = op.attrs[name].is_list
            values = legal_values(op, constraint)
            if values or source is kernel:
                choices[name] = [AttrValue(constraint.kind, (v,) if is_list else v, is_list) for v in values]
    for values in product(*choices.values()):
        yield {**attrs, **dict(zip(choices, values))}


def find_any_kernel(entry: Entry, build: Build, device: str, attrs: Attrs) -> tuple[Match, Attrs]:
    """Like `find_kernel`, but attrs left open may take any value that works. Also returns the values taken."""
    op = entry.op
    kernels = candidates(entry, build, device, label_of(attrs))
    if op is None or all(c.attr in attrs or c.attr not in op.attrs for kernel in kernels for c in kernel.constraints):
        return find_kernel(entry, build, device, attrs), attrs
    failure = Match()
    # float32 first, since that is the example a reader expects.
    for kernel in sorted(kernels, key=lambda kernel: not any("float32" in c.values for c in kernel.constraints)):
        if failed_constraints(kernel, attrs):
            continue
        for filled in completions(op, kernel, kernels, attrs):
            failure = find_kernel(entry, build, device, filled)
            if failure.kernel:
                return failure, filled
    return failure, attrs
