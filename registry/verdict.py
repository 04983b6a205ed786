"""The verdict on one node: is the op registered, is the node valid, does lookup find a kernel."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .devices import DEFAULT, GPU, MAIN, XLA_GPU
from .findings import ERROR, Finding, Fix, NearMiss
from .lookup import LABEL, Attrs, Match, candidates, find_any_kernel, find_kernel, label_of
from .ops import Entry, Kernel, Op
from .parse import to_attrs
from .target import Target
from .validation import Fault, validate


@dataclass(frozen=True)
class Verdict:
    """`ok`, `cause` and `kernel` are known at once. Findings and fixes are worked out when first read."""

    target: Target
    op: str
    device: str
    given: Attrs  # the node's own attrs
    stored: bool
    producer: int | None
    attrs: Attrs  # with defaults, and the values that lookup took for open ones
    faults: tuple[Fault, ...] = ()
    kernel: Kernel | None = None  # None when not ok, or where the framework reports no kernels

    @property
    def cause(self) -> str | None:
        return next((fault.cause for fault in self.faults if fault.fatal), None)

    @property
    def ok(self) -> bool:
        return self.cause is None

    @property
    def definition(self) -> Op | None:
        return self.target.untrimmed.ops.get(self.op)

    @property
    def on_host(self) -> bool:
        """The kernel is registered for an accelerator but computes on the host."""
        return self.device != "CPU" and bool(self.kernel and self.kernel.on_host(self.target.ops[self.op]))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Errors first, then warnings."""
        from .describe import describe

        return tuple(describe(self, fault) for fault in sorted(self.faults, key=lambda fault: not fault.fatal))

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """Remedies for the errors, best first."""
        return tuple(dict.fromkeys(fix for found in self.findings if found.severity == ERROR for fix in found.fixes))

    @property
    def near(self) -> tuple[NearMiss, ...]:
        return tuple(miss for finding in self.findings for miss in finding.near)

    @property
    def message(self) -> str:
        if not self.ok:
            return next(fault.message for fault in self.faults if fault.fatal)
        if self.kernel is None:
            return f"`{self.op}` exists in {self.target.name}, and these parameters fit it"
        return f"`{self.op}` has {_a(self.device)} kernel{_for(self.kernel, self.given)}"

    @property
    def notes(self) -> tuple[str, ...]:
        """What else there is to know about a node that is ok."""
        if not self.ok:
            return ()
        if self.kernel is None:
            return (f"{self.target.framework.title} does not report kernels, so devices and dtypes are not checked",)
        notes = [f"kernel class {self.kernel.class_name}"] if self.kernel.class_name else []
        if assumed := [c.attr for c in self.kernel.constraints if c.attr not in self.given]:
            values = ", ".join(f"{name}={self.attrs[name]}" for name in dict.fromkeys(assumed))
            notes.append(f"this is the kernel for {values}, which you left open")
        if self.kernel.device == DEFAULT != self.device:
            notes.append("it is a DEFAULT kernel, which serves any device that has none of its own")
        if self.on_host:
            notes.append(f"registered for {self.device}, computed on the host: every argument stays in host memory")
        return (*notes, *self.device_notes)

    @property
    def device_notes(self) -> tuple[str, ...]:
        """A TPU's compiler, like a plug-in, registers its kernels only where its runtime is loaded."""
        if self.device in (*MAIN, DEFAULT, *self.target.build.devices):
            return ()
        return (f"this build has no {self.device} kernels at all; capture one that has them to ask about that device",)

    def retry(
        self, *, target: Target | None = None, op: str = "", device: str = "", attrs: Attrs | None = None
    ) -> "Verdict":
        """The verdict on the same node with something changed."""
        given = self.given if attrs is None else attrs
        return judge(target or self.target, op or self.op, device or self.device, given, self.stored, self.producer)

    def to_json(self) -> dict[str, Any]:
        return {
            "target": self.target.name,
            "ok": self.ok,
            "op": self.op,
            "device": self.device,
            "message": self.message,
            "notes": list(self.notes),
            "kernel": self.kernel and {**self.kernel.to_json(), "on_host": self.on_host},
            "findings": [finding.to_json() for finding in self.findings],
        }


def _a(device: str) -> str:
    return f"an {device}" if device.startswith("X") else f"a {device}"


def _for(kernels: Kernel | list[Kernel], attrs: Attrs) -> str:
    """` for T=float16`: the attrs that these kernels care about."""
    names = {c.attr for kernel in ([kernels] if isinstance(kernels, Kernel) else kernels) for c in kernel.constraints}
    shown = ", ".join(f"{name}={value}" for name, value in attrs.items() if name in names or name == LABEL)
    return f" for {shown}" if shown else ""


def _lookup_fault(target: Target, entry: Entry, op: str, device: str, attrs: Attrs, match: Match) -> Fault:
    kernels = candidates(entry, target.build, device, label_of(attrs))
    if match.rival:
        names = " and ".join(kernel.class_name or kernel.constraint_text for kernel in match.rival)
        message = f"two {device} kernels of `{op}` match{_for(kernels, attrs)}, and neither outranks the other"
        return Fault("ambiguous_kernel", message, note=f"they are {names}")
    if match.error:
        return Fault("constraint_mismatch", f"`{op}` has no usable {device} kernel", note=match.error)
    if not entry.kernels:
        return Fault("no_kernels", f"`{op}` has no kernel on any device in this build")
    labels = {kernel.label for kernel in entry.kernels}
    if not any(candidates(entry, target.build, device, label) for label in labels):
        return Fault("no_kernel_for_device", f"`{op}` has no {device} kernel")
    return Fault("constraint_mismatch", f"`{op}` has no {device} kernel{_for(kernels, attrs) or ' without a label'}")


def _judge(target: Target, op: str, device: str, given: Attrs, stored: bool, producer: int | None) -> Verdict:
    entry = target.entry(op)
    if entry is None or entry.op is None:
        fault = Fault("unknown_op", f"`{op}` is not a registered op in {target.name}")
        return Verdict(target, op, device, given, stored, producer, given, (fault,))
    op, build, framework = entry.op.name, target.build, target.framework
    graph_version = build.graph_def_version if producer is None else producer
    faults = list(validate(entry.op, given, build, framework, stored, graph_version))
    attrs: Attrs = {**given, **{name: value for name, value in entry.op.defaults.items() if name not in given}}
    kernel = None
    if framework.reports_kernels and not any(fault.fatal for fault in faults):
        if stored:
            match = find_kernel(entry, build, device, attrs)
        else:
            match, attrs = find_any_kernel(entry, build, device, attrs)
        kernel = match.kernel
        if kernel is None:
            faults.append(_lookup_fault(target, entry, op, device, attrs, match))
        elif device in (GPU, XLA_GPU) and not build.cuda and build.name.startswith("tensorflow-cpu"):
            message = f"{target.name} lists this {device} kernel, but is built without CUDA and cannot use a GPU"
            faults.append(Fault("other", message, fatal=False))
    return Verdict(target, op, device, given, stored, producer, attrs, tuple(faults), kernel)


def judge(target: Target, op: str, device: str, given: Attrs, stored: bool, producer: int | None) -> Verdict:
    """`diagnose` for a device type and attr values that need no parsing."""
    verdict = _judge(target, op, device, given, stored, producer)
    if verdict.ok or target.selection is None:
        return verdict
    # The header is to blame only if the whole build would have run the node.
    whole = _judge(target.untrimmed, op, device, given, stored, producer)
    faults = whole.faults
    if whole.ok:
        lacking = f"the kernel for `{op}`" if target.selection.keeps_op(op) else f"the op `{op}`"
        wanted = _for(whole.kernel, whole.attrs) if whole.kernel and target.selection.keeps_op(op) else ""
        lacking = lacking.replace("kernel for", f"{device} kernel of") + wanted
        faults = (Fault("not_in_header", f"{target.selection.name} leaves out {lacking}"), *faults)
    return Verdict(target, whole.op, device, given, stored, producer, whole.attrs, faults)


def diagnose(
    target: Target, op: str, device: str, attrs: Mapping[str, Any], stored: bool, producer: int | None
) -> Verdict:
    given = to_attrs(target.untrimmed.ops.get(op), attrs)
    return judge(target, op, target.device(device), given, stored, producer)
