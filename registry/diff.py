"""What one target has that another lacks."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import product
from typing import Any, NamedTuple

from .dtypes import dtype_order
from .lookup import candidates
from .ops import Attr, Constraint, Entry, Kernel, Op
from .profile import no_kernels_note
from .spelling import unknown
from .target import Target
from .values import element_text


class Difference(NamedTuple):
    op: str
    subject: str  # op, attr or kernel
    change: str  # gained, lost or changed
    detail: str = ""
    attr: str = ""
    kernel: Kernel | None = None  # its constraints hold just the values that were gained or lost

    def to_json(self) -> dict[str, Any]:
        if self.kernel:
            return {key: self.kernel.to_json()[key] for key in ("op", "device", "constraints", "label")}
        return {"op": self.op, "attr": self.attr, "detail": self.detail}


class Diff(NamedTuple):
    old: str
    new: str
    differences: tuple[Difference, ...]
    notes: tuple[str, ...] = ()

    def select(self, subject: str, change: str) -> list[Difference]:
        return [found for found in self.differences if (found.subject, found.change) == (subject, change)]

    def to_json(self) -> dict[str, Any]:
        moves = ("gained", "lost")
        return {
            "from": self.old,
            "to": self.new,
            "ops": {change: [found.op for found in self.select("op", change)] for change in moves},
            "attrs": {c: [found.to_json() for found in self.select("attr", c)] for c in (*moves, "changed")},
            "kernels": {change: [found.to_json() for found in self.select("kernel", change)] for change in moves},
            "notes": list(self.notes),
        }


def _attr_changes(old: Attr, new: Attr) -> Iterable[str]:
    for field in ("type", "default", "minimum"):
        before, after = (str(value) if (value := getattr(a, field)) is not None else "none" for a in (old, new))
        if before != after:
            yield f"{field} {before} → {after}"
    if old.allowed and new.allowed:
        for words, one, other in (("now allows", new, old), ("no longer allows", old, new)):
            assert one.allowed and other.allowed
            if values := [value for value in one.allowed.elements if value not in other.allowed.elements]:
                yield f"{words} {', '.join(element_text(one.allowed.kind, value) for value in values)}"
    elif old.allowed or new.allowed:
        yield f"now allows only {new.allowed}" if new.allowed else "now allows any value"


def _attr_differences(old: Op, new: Op) -> Iterable[Difference]:
    for change, one, other in (("gained", new, old), ("lost", old, new)):
        for attr in one.attr_list:
            if attr.name not in other.attrs:
                detail = f"{attr.name}: {attr.type}" + (f" = {attr.default}" if attr.default else "")
                yield Difference(new.name, "attr", change, detail, attr.name)
    for attr in new.attr_list:
        if attr.name in old.attrs and (changes := "; ".join(_attr_changes(old.attrs[attr.name], attr))):
            yield Difference(new.name, "attr", "changed", f"{attr.name}: {changes}", attr.name)


def _serves(kernel: Kernel, case: dict[str, Any]) -> bool:
    return all(case[c.attr] in c.values for c in kernel.constraints if c.attr in case)


def _only_in(entry: Entry, other: Entry | None, other_target: Target, device: str | None) -> Iterable[Kernel]:
    """The cases that `entry` has a kernel for and `other` has not.

    Cases are compared rather than registrations, so that splitting a kernel or renaming its class is no change.
    """
    for (on, label), kernels in entry.by_key.items():
        if device and on != device:
            continue
        rivals = candidates(other, other_target.build, on, label) if other else []
        same = {rival.constraints for rival in rivals}
        # Cases that differ only in their first attr share a row.
        rows: dict[tuple[Any, ...], dict[Any, None]] = {}
        for kernel in kernels:
            if kernel.constraints in same:
                continue
            constraints = sorted(kernel.constraints, key=lambda c: (c.attr != "T", c.attr))
            for values in product(*(c.values for c in constraints)):
                case = {c.attr: value for c, value in zip(constraints, values)}
                if not any(_serves(rival, case) for rival in rivals):
                    rows.setdefault((tuple(c[:2] for c in constraints), values[1:]), {}).update(
                        dict.fromkeys(values[:1])
                    )
        # Then rows that differ only in their last attr are joined.
        joined: dict[tuple[Any, ...], list[Any]] = {}
        for (attrs, rest), firsts in rows.items():
            key = (attrs, tuple(sorted(firsts, key=dtype_order)), rest[:-1])
            joined.setdefault(key, []).extend(rest[-1:])
        for (attrs, firsts, middle), lasts in joined.items():
            columns = [firsts, *((value,) for value in middle), tuple(sorted(lasts, key=dtype_order))]
            constraints = tuple(Constraint(attr, kind, values) for (attr, kind), values in zip(attrs, columns))
            yield Kernel(kernels[0].op, on, constraints, label=label)


def _op_differences(old: Target, new: Target, name: str, device: str | None, kernels: bool) -> Iterable[Difference]:
    before, after = old.entry(name), new.entry(name)
    if before and before.op and after and after.op:
        if not device:
            yield from _attr_differences(before.op, after.op)
    elif (entry := before or after) and (not device or any(kernel.device == device for kernel in entry.kernels)):
        yield Difference(name, "op", "gained" if after else "lost")
    for change, one, other, target in (("gained", after, before, old), ("lost", before, after, new)):
        for kernel in _only_in(one, other, target, device) if one and kernels else ():
            detail = f"{kernel.device}  {kernel.constraint_text}" + (f"  label {kernel.label}" if kernel.label else "")
            yield Difference(name, "kernel", change, detail, kernel=kernel)


def _pick(old: Target, new: Target, names: list[str], pattern: str) -> list[str]:
    exact = {target.resolve(pattern) for target in (old, new)}
    picked = [name for name in names if name in exact or fnmatchcase(name.lower(), pattern.lower())]
    if not picked:
        raise unknown("op", pattern, names, f"neither {old.name} nor {new.name} has it")
    return picked


def diff(old: Target, new: Target, ops: Iterable[str] = (), device: str | None = None) -> Diff:
    """The way from `old` to `new`. `ops` holds names or patterns such as `Conv*`."""
    names = sorted({*old.names, *new.names}, key=str.lower)
    if picked := {name for pattern in ops for name in _pick(old, new, names, pattern)}:
        names = [name for name in names if name in picked]
    if device:
        device = (old if device.upper() in old.build.devices else new).device(device)
    silent = [target for target in (old, new) if not target.framework.reports_kernels]
    differences = [found for name in names for found in _op_differences(old, new, name, device, not silent)]
    notes = tuple(f"{no_kernels_note(target)}, so kernels are not compared" for target in silent[:1])
    return Diff(old.name, new.name, tuple(differences), notes)
