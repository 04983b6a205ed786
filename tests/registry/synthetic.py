"""Tiny hand-made builds, for rules that no real wheel exercises."""

from kexplore.registry import Arg, Attr, Build, Constraint, Kernel, Op, load
from kexplore.registry.snapshot import write_snapshot

TOY = Op("Toy", (Arg("x", type_attr="T"),), (Arg("y", type_attr="T"),), (Attr("T", "type"),))


def toy_kernel(*dtypes, device="CPU", name="ToyOp", **fields):
    constraints = (Constraint("T", "type", dtypes),) if dtypes else ()
    return Kernel("Toy", device, constraints, class_name=name, **fields)


def toy_target(folder, kernels, ops=(TOY,)):
    write_snapshot(folder / "toy.kxs", Build("toy", "tensorflow", "2.22.1"), ops, kernels)
    return load(folder / "toy.kxs")
