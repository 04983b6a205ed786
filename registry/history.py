"""Every bundled TensorFlow build in one index, so that a question across releases opens one file."""

import json
import os
from collections.abc import Iterable
from functools import cache
from typing import Any

from .archive import Archive, write_archive
from .build import Build, version_key
from .files import StrPath
from .ops import Entry, Kernel, Op
from .records import kernel_record, op_record, read_build, read_kernel, read_op
from .snapshot import SUFFIX, Snapshot
from .target import Target, WithAddon

DATA = os.path.join(os.path.dirname(__file__), "data")
_INDEX = "history.kxh"


def _borrowed(op: str, snapshot: Snapshot, contrib: dict[str, Snapshot]) -> bool:
    """Some add-ons import tf.contrib. Its ops then show up in their snapshots, but are no reason to install them."""
    owner = contrib.get(snapshot.build.release)
    return bool(snapshot.build.addon and owner and owner is not snapshot and owner.entry(op))


def write_history(folder: StrPath = DATA) -> None:
    """Indexes the TensorFlow snapshots in `folder`. What several builds share is stored once."""
    snapshots = [Snapshot(os.path.join(folder, name)) for name in os.listdir(folder) if name.endswith(SUFFIX)]
    snapshots = [snapshot for snapshot in snapshots if snapshot.build.framework == "tensorflow"]
    snapshots.sort(key=lambda snapshot: (version_key(snapshot.build.version), snapshot.name))
    contrib = {s.build.release: s for s in snapshots if s.build.addon == "tf.contrib"}
    records = {}
    for name in {name for snapshot in snapshots for name in snapshot.names}:
        ops: dict[str, int] = {}
        kernels: dict[Kernel, int] = {}
        variants: dict[tuple[int, tuple[int, ...]], list[int]] = {}
        for number, snapshot in enumerate(snapshots):
            if (entry := snapshot.entry(name)) and not _borrowed(name, snapshot, contrib):
                op = ops.setdefault(json.dumps(entry.op and op_record(entry.op)), len(ops))
                rows = tuple(kernels.setdefault(kernel, len(kernels)) for kernel in entry.kernels)
                variants.setdefault((op, rows), []).append(number)
            snapshot.forget()
        records[name] = {
            "ops": [json.loads(op) for op in ops],
            "kernels": [kernel_record(kernel) for kernel in kernels],
            "variants": [[op, rows, numbers] for (op, rows), numbers in variants.items()],
        }
    write_archive(os.path.join(folder, _INDEX), {"builds": [s.build._asdict() for s in snapshots]}, records)


@cache
def _archive() -> Archive:
    return Archive(os.path.join(DATA, _INDEX))


@cache
def builds() -> tuple[Build, ...]:
    """Every bundled TensorFlow build and add-on, oldest first."""
    return tuple(map(read_build, _archive().manifest["builds"]))


@cache
def releases() -> tuple[Build, ...]:
    """The main build of each release, oldest first."""
    return tuple(build for build in builds() if build.name == f"tensorflow-{build.release}")


def op_names() -> Iterable[str]:
    """The ops that any bundled build or add-on has."""
    return _archive().places.keys()


@cache
def entries(op: str) -> dict[str, Entry]:
    """An op in each bundled build that has it, by name. An add-on's entry holds only what the add-on brings."""
    if op not in _archive().places:
        return {}
    record: dict[str, Any] = _archive().record(op)
    ops: list[Op | None] = [None if item is None else read_op(op, item) for item in record["ops"]]
    kernels = [read_kernel(op, item) for item in record["kernels"]]
    found = {}
    for op_row, kernel_rows, numbers in record["variants"]:
        entry = Entry(ops[op_row], tuple([kernels[row] for row in kernel_rows]))
        found |= dict.fromkeys(numbers, entry)
    return {builds()[number].name: found[number] for number in sorted(found)}


class _View(Target):
    def _names(self) -> Iterable[str]:
        return (name for name in op_names() if name in self.ops)

    def _read(self, name: str) -> Entry | None:
        return entries(name).get(self.name)


@cache
def view(name: str) -> Target:
    """The bundled build `name`, read from the index. Cheap for a few ops; to list them all, load the target."""
    build = next(build for build in builds() if build.name == name)
    return WithAddon(view(build.base_name), _View(build)) if build.addon else _View(build)


def releases_with_producer(producer: int) -> list[str]:
    """Neighbouring releases can share a GraphDef version."""
    return [build.release for build in releases() if build.graph_def_version == producer]


def release_of_producer(producer: int) -> Build | None:
    """The oldest bundled release whose GraphDef version reaches `producer`; None if all are older."""
    return next((build for build in releases() if build.graph_def_version >= producer), None)
