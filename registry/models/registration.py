"""The ops and kernel classes that a build must keep to run some models."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..devices import CPU, is_jit
from ..errors import KexploreError
from ..files import StrPath, write_bytes
from ..findings import ERROR, Finding
from ..headers.pairs import DEFAULT_OPS, Pair, parse_pairs
from ..headers.writer import header_text
from ..lookup import Attrs, find_kernel
from ..spelling import listing
from ..target import Target
from ..values import AttrValue
from ..verdict import judge
from .cases import Case, Walk
from .model import LOWERED, MXNET, TRUE, Model, Progress, quiet
from .rules import blocks, constant, rewrite
from .tally import Tally
from .wording import fault_finding

_LOWERED_TO = {
    "If": ("Switch", "Merge"),
    "Case": ("_SwitchN", "Merge"),
    "While": ("Enter", "Merge", "LoopCond", "Switch", "NextIteration", "Exit"),
}


@dataclass(frozen=True)
class Header:
    target: Target
    pairs: tuple[Pair, ...] | None  # None keeps everything
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """False if a build made with this header would still not run the models."""
        return all(finding.severity != ERROR for finding in self.findings)

    @property
    def ops(self) -> list[str]:
        return list(dict.fromkeys(op for op, _ in self.pairs or ()))

    @property
    def kernel_classes(self) -> list[str]:
        return list(dict.fromkeys(class_name for _, class_name in self.pairs or () if class_name))

    @property
    def gradient(self) -> bool:
        return self.pairs is None or "SymbolicGradient" in self.ops

    @property
    def text(self) -> str:
        kept = None if self.pairs is None else (self.ops, self.kernel_classes)
        return header_text(kept, self.gradient, os.path.basename(self.target.untrimmed.name))

    def write(self, path: StrPath) -> None:
        if not self.ok:
            raise KexploreError(f"no header was written, because {self.findings[0].message}")
        write_bytes(path, self.text.encode())

    def to_json(self) -> dict[str, Any]:
        return {
            "target": self.target.name,
            "ops": self.ops,
            "kernel_classes": self.kernel_classes,
            "gradient": self.gradient,
            "all": self.pairs is None,
            "findings": [finding.to_json() for finding in self.findings],
            "notes": list(self.notes),
        }


def _classes(target: Target, op: str, attrs: Attrs, devices: Iterable[str]) -> Iterator[str]:
    """By lookup alone, as in TensorFlow's tool: a node that is invalid in some other way still has a class."""
    entry = target.entry(op)
    if entry is None or entry.op is None:
        return
    for device in devices:
        if kernel := find_kernel(entry, target.build, device, {**entry.op.defaults, **attrs}).kernel:
            if not kernel.class_name:
                raise KexploreError(f"{target.name} does not record the class of `{op}`; use a bundled release with -t")
            yield kernel.class_name


def _devices(case: Case) -> list[str]:
    """The CPU is always among them, since soft placement may move any node there."""
    return [device for device in dict.fromkeys((CPU, case.pin, case.device)) if device and not is_jit(device)]


def _lowering(case: Case) -> list[tuple[str, Attrs]]:
    """The nodes into which a session turns a functional If, Case or While, and inlines its functions."""
    ops = _LOWERED_TO.get(case.op.removeprefix("Stateless")) if case.attrs.get(LOWERED) == TRUE else None
    if not ops or is_jit(case.device):
        return []
    carried = {dtype for value in case.attrs.values() if value.kind == "type" for dtype in value.elements}
    dtypes = [AttrValue("type", dtype) for dtype in sorted({"bool", "int32", *carried})]
    typed = [(op, {"T": dtype}) for op in (*ops, "Identity") for dtype in dtypes]
    return [*typed, ("Const", constant(dtypes[0])), ("IdentityN", {}), ("NoOp", {})]


def _case_pairs(target: Target, case: Case, control_flow: bool) -> set[Pair]:
    nodes = [(case.op, case.attrs), *rewrite(case.op, case.attrs), *(_lowering(case) if control_flow else ())]
    return {
        Pair(op, class_name) for op, attrs in nodes for class_name in ("", *_classes(target, op, attrs, _devices(case)))
    }


def header_pairs(walk: Walk, target: Target, control_flow: bool = False) -> set[Pair]:
    """Every op once with no class, and once with each class that it needs."""
    return {entry for case in walk.cases if case.role == "op" for entry in _case_pairs(target, case, control_flow)}


def control_flow_note(walk: Walk, target: Target, keeps_op: Callable[[str], bool]) -> list[str]:
    needs = {op for case in walk.cases for op, _ in _lowering(case) if op in target.ops}
    lacking = sorted(op for op in needs if not keeps_op(op))
    note = (
        f"a session may turn this model's If, Case or While nodes into {listing(lacking)}, which the header lacks; "
        "`kexplore header --control-flow` adds them"
    )
    return [note] if lacking else []


def _without_a_class(walk: Walk, target: Target, listed: set[str]) -> tuple[Finding, ...]:
    """Findings for the nodes that no class runs, unless the user has listed their op."""
    tally = Tally(walk.reach)
    for case in walk.cases:
        if case.role != "op" or case.op in listed or (case.unbound and not case.needed and case.op in target.ops):
            continue
        steps = rewrite(case.op, case.attrs) if case.op in target.ops else []
        devices = _devices(case) + [case.device] * is_jit(case.device)
        if all(any(_classes(target, op, attrs, devices)) for op, attrs in steps or [(case.op, case.attrs)]):
            continue
        verdict = judge(target, case.op, case.device, case.attrs, True, walk.model.producer)
        for fault in (fault for fault in verdict.faults if fault.fatal):
            describe = partial(fault_finding, case, verdict, fault)
            tally.add((fault.cause, fault.message), blocks(case, fault), case.sites, describe)
    main, asides = tally.findings()
    return main + asides


def header_for(
    models: Iterable[Model],
    target: Target,
    device: str = CPU,
    default_ops: str = DEFAULT_OPS,
    extra: Iterable[Pair] = (),
    control_flow: bool = False,
    progress: Progress | None = None,
) -> Header:
    """The header for a build of `target` that runs `models`.

    `default_ops` is `Op:Class,Op:Class` or `all`, as in TensorFlow's tool, and `extra` adds more such pairs.
    """
    if target.build.framework != "tensorflow":
        raise KexploreError(f"a header trims a TensorFlow build, and {target.name} is not one")
    device, keeps_all = target.device(device), default_ops.strip().lower() == "all"
    pairs = {*extra, *(() if keeps_all else parse_pairs(default_ops))}
    listed, findings, walks = {op for op, _ in pairs}, [], []
    for model in models:
        if model.kind == MXNET:
            raise KexploreError(f"{model.path} is an MXNet symbol, and only TensorFlow has selective registration")
        if not keeps_all:
            (progress or quiet)(f"looking up kernels for {model.path}")
            walks.append(walk := Walk(model, target, device))
            pairs |= header_pairs(walk, target, control_flow)
            found = _without_a_class(walk, target, listed)
            findings += [replace(finding, notes=(f"in {model.path}", *finding.notes)) for finding in found]
    if keeps_all:
        return Header(target, None)
    ops = {op for op, _ in pairs}
    notes = [note for walk in walks for note in control_flow_note(walk, target, ops.__contains__)]
    notes += [
        f"{walk.model.path} has no Flex ops, so it needs nothing from TensorFlow"
        for walk in walks
        if not any(case.role == "op" for case in walk.cases)
    ]
    findings.sort(key=lambda finding: finding.severity != ERROR)
    return Header(target, tuple(sorted(pairs)), tuple(findings), tuple(dict.fromkeys(notes)))
