"""A fault as a finding: the facts around it, the nearest kernels, and the fixes."""

from collections.abc import Iterator

from .findings import ERROR, WARNING, Finding, NearMiss
from .fixes import fixes_for
from .fixes.advice import outside_python
from .fixes.node import distance
from .history import view
from .lookup import candidates, failed_constraints, label_of, legal_values
from .spelling import listing
from .support import covered, devices_with_kernels, reaches
from .timeline import timeline
from .validation import Fault
from .values import AttrValue
from .verdict import Verdict


def _near_misses(verdict: Verdict) -> tuple[NearMiss, ...]:
    entry, attrs = verdict.target.entry(verdict.op), verdict.attrs
    if entry is None or entry.op is None:
        return ()
    misses = [
        NearMiss(kernel, failed)
        for kernel in candidates(entry, verdict.target.build, verdict.device, label_of(attrs))
        if (failed := failed_constraints(kernel, attrs)) and all(legal_values(entry.op, c) for c in kernel.constraints)
    ]

    def rank(miss: NearMiss) -> tuple[int, int]:
        return len(miss.fails), sum(distance(attrs[c.attr], AttrValue(c.kind, c.values, True)) for c in miss.fails)

    return tuple(sorted(misses, key=rank)[:3])


def _mismatch_notes(verdict: Verdict, near: tuple[NearMiss, ...]) -> Iterator[str]:
    entry, device = verdict.target.entry(verdict.op), verdict.device
    if entry is None:
        return
    label = label_of(verdict.attrs)
    if not candidates(entry, verdict.target.build, device, label):
        yield f'no {device} kernel carries the label "{label}"' if label else f"every {device} kernel needs a label"
        return
    kernels = reaches(entry, verdict.target.build, device)
    for constraint in near[0].fails if near and kernels and not label else ():
        if constraint.kind == "type":
            value, dtypes = verdict.attrs[constraint.attr], covered(kernels, constraint.attr)
            if all(dtype in dtypes for dtype in value.elements):
                yield f"{device} kernels take {constraint.attr}={value}, but not together with the other attrs"
            else:
                yield f"the op definition allows {value}, but {device} kernels cover only {listing(dtypes)}"


def _notes(verdict: Verdict, fault: Fault, near: tuple[NearMiss, ...]) -> Iterator[str]:
    target, op = verdict.target, verdict.definition
    if fault.note:
        yield fault.note
    elif fault.cause == "constraint_mismatch":
        yield from _mismatch_notes(verdict, near)
    elif fault.cause == "no_kernel_for_device" and (devices := devices_with_kernels(target, verdict.op)):
        yield f"it has kernels for {listing(devices)}"
        yield from verdict.device_notes
    elif fault.cause == "unknown_op" and target.framework.has_history:
        past = timeline(verdict.op)
        if past.addons or any(past.present.values()):
            yield f"it is {past.summary}"
    if op and op.api and fault.cause not in ("unknown_attr", "missing_attr", "not_in_header"):
        yield f"in Python, {listing(op.api[:2], 'or')} emits this op"


def describe(verdict: Verdict, fault: Fault) -> Finding:
    near = _near_misses(verdict) if fault.cause == "constraint_mismatch" else ()
    fixes = fixes_for(verdict, fault)
    addons = [view(fix.change["target"]).build.addon for fix in fixes if fix.kind == "addon"]
    return Finding(
        ERROR if fault.fatal else WARNING,
        fault.cause,
        fault.message,
        verdict.op,
        verdict.device,
        verdict.given,
        notes=(*_notes(verdict, fault, near), *map(outside_python, addons[:1])),
        fixes=fixes,
        near=near,
    )
