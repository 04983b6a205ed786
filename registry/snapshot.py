"""Snapshots: one build's ops and kernels in one file."""

from collections.abc import Iterable
from typing import Any

from .archive import Archive, write_archive
from .build import Build
from .files import StrPath
from .ops import Entry, Kernel, Op
from .records import kernel_record, op_record, read_build, read_kernel, read_op, words
from .target import Target

SUFFIX = ".kxs"


def write_snapshot(path: StrPath, build: Build, ops: Iterable[Op], kernels: Iterable[Kernel]) -> None:
    """Each op keeps its kernels in the order given. `build.devices` is filled in from them."""
    ops, kernels = sorted(ops, key=lambda op: op.name), list(kernels)
    records: dict[str, Any] = {op.name: [op_record(op), []] for op in ops}
    for kernel in kernels:
        records.setdefault(kernel.op, [None, []])[1].append(kernel_record(kernel))
    manifest = {
        "build": build._replace(devices=tuple(sorted({kernel.device for kernel in kernels})))._asdict(),
        "op_count": len(ops),
        "kernel_count": len(kernels),
        "aliases": {alias: op.name for op in ops for alias in op.aliases},
        "test_ops": [op.name for op in ops if "test" in op.flags],
        "kernels_only": sorted(name for name, (op, _) in records.items() if op is None),
    }
    write_archive(path, manifest, records)


class Snapshot(Target):
    """A target read from a file, one op at a time."""

    def __init__(self, path: StrPath, name: str = "") -> None:
        self._archive = Archive(path)
        with self._archive.reading():
            manifest = self._archive.manifest
            build = read_build(manifest["build"])
            self.op_count, self.kernel_count = int(manifest["op_count"]), int(manifest["kernel_count"])
            self._kernels_only = frozenset(manifest["kernels_only"])
            aliases, test_ops = dict(manifest["aliases"]), frozenset(manifest["test_ops"])
            if not set(words(aliases.values())).isdisjoint(aliases):
                raise ValueError("an alias of an alias")
        super().__init__(build._replace(name=name or build.name), aliases, test_ops)

    def _names(self) -> Iterable[str]:
        return (name for name in self._archive.places if name not in self._kernels_only)

    def _read(self, name: str) -> Entry | None:
        if name not in self._archive.places:
            return None
        with self._archive.reading():
            op, kernels = self._archive.record(name)
            definition = None if op is None else read_op(name, op)
            return Entry(definition, tuple([read_kernel(name, kernel) for kernel in kernels]))
