"""Reading a TensorFlow build out of a child that has opened it."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice, product
from typing import Any

from ..build import Build
from ..convert import kernel_from_proto, node_proto, op_from_proto
from ..devices import GPU
from ..dtypes import dtype_name, dtype_order
from ..lookup import LABEL, Attrs, find_kernel
from ..ops import Entry, Kernel, Op
from ..proto import pb
from ..values import AttrValue, list_of
from .captured import Captured, with_docs
from .child import Child

SETTINGS = ("TF_DISABLE_JIT_KERNELS", "TF_XLA_FLAGS")
"""The environment variables that change which kernels register."""
_DTYPE_NUMBERS = range(1, 100)  # reference types start at 100
_TRIES = 2000  # attr combinations for one kernel; past that, a rival hides it


def registered(child: Child) -> tuple[list[pb.OpDef], list[pb.KernelDef]]:
    ops = pb.OpList.FromString(bytes.fromhex(child.ask("op_list"))).op
    kernels = pb.KernelList.FromString(bytes.fromhex(child.ask("kernel_list"))).kernel
    return list(ops), list(kernels)


def kernel_classes(child: Child, nodes: list[tuple[str, str, Attrs]]) -> list[str]:
    """The class that TensorFlow's own lookup picks for each (op, device, attrs); empty where it picks none."""
    return child.ask("kernel_classes", [node_proto(*node).SerializeToString().hex() for node in nodes])


def _selecting_attrs(entry: Entry, build: Build, kernel: Kernel) -> Attrs | None:
    """Attrs for which lookup picks this very kernel. They need not be valid, as lookup does not validate."""
    op = entry.op or Op(kernel.op)
    choices: dict[str, list[AttrValue]] = {}
    # Attrs that only a sibling constrains need a value too, or the lookup ends in an error.
    for source in (kernel, *entry.by_key[kernel.device, kernel.label]):
        for name, kind, values in source.constraints:
            if name not in choices:
                values = build.dtypes if source is not kernel and kind == "type" else values
                if name in op.attrs and op.attrs[name].is_list:
                    choices[name] = [*(list_of(kind, [value]) for value in values), list_of(kind, [])]
                else:
                    choices[name] = [AttrValue(kind, value) for value in values] or [list_of(kind, [])]
    label = {LABEL: AttrValue("string", kernel.label.encode())} if kernel.label else {}
    for values in islice(product(*choices.values()), _TRIES):
        attrs = dict(zip(choices, values)) | label
        if find_kernel(entry, build, kernel.device, attrs).kernel is kernel:
            return attrs
    return None


def _with_classes(child: Child, build: Build, entries: Mapping[str, Entry], kernels: list[Kernel]) -> list[Kernel]:
    chosen = [_selecting_attrs(entries[kernel.op], build, kernel) for kernel in kernels]
    nodes = [(kernel.op, kernel.device, attrs) for kernel, attrs in zip(kernels, chosen) if attrs is not None]
    names = iter(kernel_classes(child, nodes))
    return [k if attrs is None else k._replace(class_name=next(names)) for k, attrs in zip(kernels, chosen)]


def _imports(child: Child, nodes: list[pb.NodeDef]) -> list[bool]:
    graphs = [pb.GraphDef(node=[node]).SerializeToString().hex() for node in nodes]
    return [not error for error in child.ask("import_errors", graphs)]


def _build(child: Child, name: str, kernels: list[Kernel]) -> Build:
    dtypes = [dtype_name(number) for number in _DTYPE_NUMBERS]
    typed = [node_proto("Placeholder", "CPU", {"dtype": AttrValue("type", dtype)}) for dtype in dtypes]
    strange = node_proto("NoOp", "CPU", {"unheard_of": AttrValue("int", 1)})
    ignores_unknown_attrs, *valid = _imports(child, [strange, *typed])
    # The C API does not say whether it has CUDA. Even CPU builds list some GPU kernels, but never cuDNN's.
    facts: dict[str, Any] = {"cuda": any(k.op == "CudnnRNN" and k.device == GPU for k in kernels)} | child.ask("facts")
    return Build(
        name,
        "tensorflow",
        graph_def_version=pb.VersionDef.FromString(bytes.fromhex(child.ask("versions"))).producer,
        dtypes=tuple(sorted((dtype for dtype, ok in zip(dtypes, valid) if ok), key=dtype_order)),
        devices=tuple(sorted({kernel.device for kernel in kernels})),
        rejects_unknown_attrs=not ignores_unknown_attrs,
        environment=tuple(f"{setting}={os.environ[setting]}" for setting in SETTINGS if os.environ.get(setting)),
        **facts,
    )


def _described(child: Child, ops: list[Op]) -> list[Op]:
    names = [op.name for op in ops]
    api, docs, tests = child.ask("python_api", names), child.ask("python_docs", names), set(child.ask("test_ops"))
    return [
        replace(
            op if op.summary else with_docs(op, docs.get(op.name, "")),
            api=tuple(api.get(op.name, ())),
            flags=(*op.flags, "test") if op.name in tests else op.flags,
        )
        for op in ops
    ]


def read_tensorflow(child: Child, name: str, base: Captured | None = None) -> Captured:
    """Everything that is registered, or with `base` only what that lacks."""
    child.step("listing ops and kernels")
    child.ask("register_lazy_kernels")
    op_protos, kernel_protos = registered(child)
    ops = {op.name: op_from_proto(op) for op in op_protos}
    # Stable, because the order within one (op, device, label) decides ties.
    kernels = sorted(map(kernel_from_proto, kernel_protos), key=lambda kernel: (kernel.op, kernel.device, kernel.label))
    build = _build(child, name, kernels)
    grouped: dict[str, list[Kernel]] = {}
    for kernel in kernels:
        grouped.setdefault(kernel.op, []).append(kernel)
    entries = {op: Entry(ops.get(op), tuple(group)) for op, group in grouped.items()}
    if base:
        own = [ops[op] for op in sorted(ops.keys() - {op.name for op in base.ops})]
        kernels = list((Counter(kernels) - Counter(k._replace(class_name="") for k in base.kernels)).elements())
    else:
        child.step("finding the Python API of each op")
        own = _described(child, list(ops.values()))
    child.step(f"finding the C++ classes of {len(kernels):,} kernels")
    return Captured(build, tuple(own), tuple(_with_classes(child, build, entries, kernels)))
