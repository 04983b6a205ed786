"""What a message's kernel list says about the binary that printed it."""

from collections.abc import Iterable
from typing import NamedTuple

from ..devices import CPU, DEFAULT, GPU, is_jit
from ..ops import Kernel
from ..target import Target
from .clues import OLD_WORDING, plugin_name
from .report import Context, Report
from .suspects import Suspects
from .syntax import ELIDED, Listed

# The kinds of binary.
STANDARD, NO_CUDA, PLUGIN, REDUCED, CUSTOM = "standard", "no CUDA", "plug-in", "reduced", "custom"


class Origin(NamedTuple):
    kind: str
    suspects: Suspects  # the builds that fit; for a reduced or custom binary, those to compare with
    kernels: tuple[Kernel, ...]  # the binary's own


class Comparison:
    """A listed kernel has no class or priority, and a long list of dtypes shows only its ends."""

    def __init__(self, op: str, listed: Listed) -> None:
        self.op, self.listed = op, listed
        self._elided = any(ELIDED in c.values for kernel in listed.kernels for c in kernel.constraints)

    def key(self, kernel: Kernel) -> tuple[object, ...]:
        constraints = [
            (c.attr, c.values[:5] + c.values[5:][-5:] if self._elided else c.values) for c in kernel.constraints
        ]
        return kernel.device, kernel.label, frozenset((name, frozenset(values)) for name, values in constraints)

    def keys(self, kernels: Iterable[Kernel], devices: Iterable[str] | None) -> set[tuple[object, ...]]:
        """XLA's kernels register lazily and by flag, so they count only where `devices` names them."""
        return {self.key(k) for k in kernels if (k.device in devices if devices else not k.device.startswith("XLA"))}

    def same(self, target: Target, *devices: str) -> bool:
        return self.keys(self.listed.kernels, devices) == self.keys(target.kernels(self.op), devices)

    def within(self, target: Target, *devices: str) -> bool:
        # A list may have been cut inside its last line.
        kernels = self.listed.kernels if self.listed.closed else self.listed.kernels[:-1]
        return self.keys(kernels, devices) <= self.keys(target.kernels(self.op), devices)

    def restored(self, target: Target) -> tuple[Kernel, ...]:
        """The listed kernels, each with what `target` knows about it."""
        twins = {self.key(kernel): kernel for kernel in target.kernels(self.op)}
        return tuple(dict.fromkeys(twins.get(self.key(k)) or self._plain(k) for k in self.listed.kernels))

    def _plain(self, kernel: Kernel) -> Kernel:
        constraints = [c._replace(values=tuple(v for v in c.values if v != ELIDED)) for c in kernel.constraints]
        return kernel._replace(op=self.op, constraints=tuple(constraints))


def uses_plugin(report: Report, context: Context) -> bool:
    return bool(plugin_name(context.clues)) and any(GPU in device for device in (report.device, *report.devices))


def find_origin(report: Report, context: Context, suspects: Suspects) -> Origin | None:
    """None if the message has no list, or only what may be the start of one."""
    if report.listed is None or not (report.listed.kernels or report.listed.closed):
        return None
    lists = Comparison(report.op, report.listed)
    suspects = suspects.prefer(lambda target: report.op in target.ops)
    same = suspects.where(lambda target: report.op in target.ops and lists.same(target))
    if not report.listed.closed and (longer := suspects.where(lambda t: lists.within(t) and not lists.same(t))):
        # One build's whole list can be the start of another's; a cut one is told by having no build that fails.
        same = same.where(lambda target: target.build.cuda)
        if not same and longer:
            return None
    for device in {kernel.device for kernel in report.listed.kernels if kernel.device.startswith("XLA")}:
        same = same.prefer(lambda target, device=device: lists.same(target, device))
    on_cpu = suspects.where(lambda target: report.op in target.ops and lists.same(target, CPU, DEFAULT))
    has_gpu = GPU in report.devices
    if uses_plugin(report, context) or (has_gpu and on_cpu and not same.where(lambda target: target.build.cuda)):
        kind, fitting = PLUGIN, on_cpu or suspects
    elif same:
        kind, fitting = STANDARD, same.prefer(lambda target: target.build.cuda or not has_gpu)
    elif on_cpu and not any(kernel.device == GPU for kernel in report.listed.kernels):
        kind, fitting = NO_CUDA, on_cpu
    elif not on_cpu and (larger := suspects.where(lambda t: report.op in t.ops and lists.within(t, CPU, DEFAULT))):
        kind, fitting = REDUCED, larger
    else:
        kind, fitting = CUSTOM, on_cpu or suspects
    fitting = fitting.worded(report)
    kernels = lists.restored(fitting.best)
    if kind in (STANDARD, NO_CUDA) and not any(
        is_jit(device) for device in (report.device, *(k.device for k in kernels))
    ):
        kernels += tuple(kernel for kernel in fitting.best.kernels(report.op) if is_jit(kernel.device))
    return Origin(kind, fitting, kernels)


def plugin_note(context: Context) -> str:
    name = plugin_name(context.clues)
    if name:
        return f"the text points to {name}, which also calls itself GPU; the kernels of CUDA builds do not apply to it"
    return (
        "there is a GPU, but these are not the kernels of a Linux CUDA build: it is a plug-in such as Metal or "
        "DirectML, or a build for Windows"
    )


def origin_note(origin: Origin, report: Report, context: Context) -> str:
    if origin.kind == PLUGIN:
        return plugin_note(context)
    if origin.kind == REDUCED:
        return "standard builds have more kernels for this op than the message lists"
    if origin.kind == CUSTOM:
        return "no bundled build has these kernels, so the answer rests on the message's own list"
    if OLD_WORDING in report.wording:
        return "the wording is that of TensorFlow 1.12 or earlier, which is older than any bundled release"
    if origin.kind == NO_CUDA:
        return f"the message fits a build without CUDA (a CPU wheel, macOS or mobile) of {origin.suspects}"
    cuda = [target.build.cuda for target in origin.suspects]
    if not any(cuda):
        return f"the message fits {origin.suspects}, which is built without CUDA"
    if all(cuda) and any(kernel.device == GPU for kernel in origin.kernels):
        sees_none = report.devices and GPU not in report.devices
        return f"the message fits the CUDA wheel of {origin.suspects}{', which found no GPU' if sees_none else ''}"
    return f"the message fits {origin.suspects}"
