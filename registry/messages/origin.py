"""What a message's kernel list says about the binary that printed it."""

from collections.abc import Iterable
from typing import NamedTuple

from .. import history
from ..devices import CPU, DEFAULT, GPU, is_jit
from ..ops import Kernel
from ..target import Target
from .clues import OLD_WORDING, plugin_name
from .report import Context, Report
from .suspects import Suspects
from .syntax import ELIDED, Listed

# The kinds of binary.
STANDARD = CUDA, NO_CUDA, EITHER = "CUDA", "no CUDA", "with or without CUDA"
PLUGIN, REDUCED, CUSTOM = "plug-in", "reduced", "custom"


class Origin(NamedTuple):
    kind: str
    suspects: Suspects  # the builds that fit; for a reduced or custom binary, those to compare with
    best: Target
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
    """Whether the failure involves a GPU that is not CUDA's."""
    devices = [report.device, *report.devices]
    # An eager op with no CPU kernel was meant for the GPU.
    gpu_only = not any(devices) and report.listed and not any(kernel.device == CPU for kernel in report.listed.kernels)
    return bool(plugin_name(context.clues)) and bool(gpu_only or any(GPU in device for device in devices))


def _without_cuda(lists: Comparison, suspects: Suspects, on_cpu: Suspects) -> Suspects:
    """The releases whose CPU wheel could print the list. Few of those wheels are bundled, so the rest are inferred.

    A CPU wheel has its release's CPU kernels, and of the GPU ones only those that need no CUDA to compile.
    """
    wheels = suspects.where(lambda target: not target.build.cuda and target is not suspects.own)
    gpu_kernels = lists.keys((kernel for target in wheels for kernel in target.kernels(lists.op)), [GPU])
    plausible = lists.keys(lists.listed.kernels, [GPU]) <= gpu_kernels
    known = {target.build.release for target in wheels}

    def needs_no_cuda(target: Target) -> bool:
        """Whether the nearest bundled CPU wheel has all of its release's kernels for the op."""
        near = min(wheels, key=lambda wheel: abs(wheel.build.graph_def_version - target.build.graph_def_version))
        full = history.view(f"tensorflow-{near.build.release}")
        return lists.keys(near.kernels(lists.op), [GPU]) == lists.keys(full.kernels(lists.op), [GPU]) != set()

    def fits(target: Target) -> bool:
        if not target.build.cuda:
            return lists.same(target)
        if target is suspects.own or target.build.release in known:
            return False
        return plausible or bool(wheels and lists.same(target) and needs_no_cuda(target))

    return on_cpu.where(fits)


def find_origin(report: Report, context: Context, suspects: Suspects) -> Origin | None:
    """None if the message has no list, or only the start of one."""
    if report.listed is None or not (report.listed.kernels or report.listed.closed):
        return None
    lists, has_gpu = Comparison(report.op, report.listed), GPU in report.devices
    having = suspects.where(lambda target: report.op in target.ops)
    on_cpu = having.where(lambda target: lists.same(target, CPU, DEFAULT))
    cuda = on_cpu.where(lambda target: target.build.cuda and lists.same(target))
    no_cuda = _without_cuda(lists, having, on_cpu)
    if not (report.listed.closed or cuda or no_cuda) and having.where(lists.within):
        return None
    if uses_plugin(report, context) or (has_gpu and on_cpu and not cuda):
        kind, fitting = PLUGIN, on_cpu or suspects
    elif cuda and (has_gpu or not no_cuda):
        kind, fitting = CUDA, cuda
    elif no_cuda:
        kind, fitting = EITHER if cuda else NO_CUDA, on_cpu.where(lambda target: target in (*cuda, *no_cuda))
    elif not on_cpu and (larger := having.where(lambda target: lists.within(target, CPU, DEFAULT))):
        kind, fitting = REDUCED, larger
    else:
        kind, fitting = CUSTOM, on_cpu or suspects
    for device in sorted({kernel.device for kernel in report.listed.kernels if kernel.device.startswith("XLA")}):
        fitting = fitting.prefer(lambda target, device=device: lists.same(target, device))
    fitting = fitting.worded(report)
    best = (fitting.prefer(lambda target: not target.build.cuda) if kind == NO_CUDA else fitting).best
    kernels = lists.restored(best)
    if kind in STANDARD and not any(map(is_jit, (report.device, *(kernel.device for kernel in kernels)))):
        # XLA's kernels are listed only once something has made them register.
        kernels += tuple(kernel for kernel in best.kernels(report.op) if is_jit(kernel.device))
    return Origin(kind, fitting, best, kernels)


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
    builds = "TensorFlow 1.12 or earlier" if OLD_WORDING in report.wording else origin.suspects.releases
    if origin.kind == NO_CUDA:
        builds = f"the CPU wheel, or another build without CUDA, of {builds}"
    elif origin.kind == CUDA and any(kernel.device == GPU for kernel in origin.kernels):
        sees_none = CPU in report.devices and GPU not in report.devices
        builds = f"the CUDA wheel of {builds}{', which found no GPU' if sees_none else ''}"
    return (
        f"{'' if report.listed and report.listed.closed else 'if its kernel list is whole, '}the message fits {builds}"
    )
