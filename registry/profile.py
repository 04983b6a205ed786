"""All that is known about one op in one target."""

from typing import Any, NamedTuple

from .ops import Kernel, Op
from .support import Matrix, devices_with_kernels, matrices
from .target import Target
from .timeline import Timeline, timeline


class Profile(NamedTuple):
    target: Target
    op: Op
    kernels: tuple[Kernel, ...]
    devices: tuple[str, ...]  # where some valid node gets a kernel
    matrices: tuple[Matrix, ...]
    timeline: Timeline | None  # None where the framework has no bundled history
    docs_url: str

    @property
    def kernels_note(self) -> str:
        """Why the kernel list is empty, if it is."""
        if self.kernels:
            return ""
        return "none registered for this device" if self.target.kernels(self.op.name) else no_kernels_note(self.target)

    def to_json(self) -> dict[str, Any]:
        return {
            "target": self.target.name,
            **self.op.to_json(),
            "docs_url": self.docs_url,
            "reports_kernels": self.target.framework.reports_kernels,
            "kernels": [kernel.to_json(self.op) for kernel in self.kernels],
            "devices": list(self.devices),
            "matrices": [matrix.to_json() for matrix in self.matrices],
            "history": self.timeline and self.timeline.to_json(),
        }


def no_kernels_note(target: Target) -> str:
    if target.framework.reports_kernels:
        return "no kernel in this build"
    return f"{target.framework.title} does not report kernels, devices or dtypes"


def profile(target: Target, name: str, device: str | None = None) -> Profile:
    """With `device`, the kernel list is cut down to those registered for it."""
    op = target.ops[name]
    history = timeline(op.name) if target.framework.has_history else None
    # The upstream site has pages only for ops of TensorFlow itself.
    url = target.framework.docs_url(target.build, op) if history is None or any(history.present.values()) else ""
    devices = devices_with_kernels(target, op.name)
    return Profile(target, op, target.kernels(op.name, device), devices, matrices(target, op.name), history, url)
