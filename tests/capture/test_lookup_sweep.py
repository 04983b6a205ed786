"""Every op on every main device with every dtype: the verdict and the kernel class must be TensorFlow's."""

import os
import random
from collections import Counter

import pytest

from kexplore.registry import AttrValue, Func, Tensor
from kexplore.registry.capture.tensorflow import kernel_classes
from kexplore.registry.convert import node_proto
from kexplore.registry.devices import MAIN
from kexplore.registry.lookup import LABEL, find_kernel
from kexplore.registry.proto import pb
from kexplore.registry.values import EMPTY_LIST, NOTHING, list_of

pytestmark = [] if "KEXPLORE_ORACLE" in os.environ else [pytest.mark.tensorflow]

EXAMPLES = {
    "string": b"unheard of",
    "int": 3,
    "float": 0.5,
    "bool": True,
    "type": "float32",
    "shape": (2,),
    "tensor": Tensor("float32", ()),
    "func": Func("f"),
}


def holding(op, name, kind, element):
    attr = op.attrs.get(name)
    if attr and attr.is_list:
        return list_of(kind, [element] * max(attr.minimum or 0, 1))
    return AttrValue(kind, element)


def valid_node(op):
    """A value for each required attr."""
    attrs = {}
    for attr in op.attr_list:
        if attr.default is None:
            element = attr.allowed.elements[0] if attr.allowed else EXAMPLES[attr.kind]
            if attr.type == "int":
                element = max(attr.minimum or 0, 1)
            attrs[attr.name] = holding(op, attr.name, attr.kind, element)
    return attrs


def node_for(op, kernel, chance):
    attrs = valid_node(op)
    for name, kind, values in kernel.constraints:
        if values:
            attrs[name] = holding(op, name, kind, chance.choice(values))
    return attrs | ({LABEL: AttrValue("string", kernel.label.encode())} if kernel.label else {})


def variations(op, kernels, dtypes, chance):
    """Each constrained attr with every value that could matter."""
    constraints = [constraint for kernel in kernels for constraint in kernel.constraints]
    for name, kind in sorted({(constraint.attr, constraint.kind) for constraint in constraints}):
        listed = sorted({value for c in constraints if c.attr == name for value in c.values})
        for element in dtypes if kind == "type" else {*listed, EXAMPLES[kind], False if kind == "bool" else listed[0]}:
            yield {name: holding(op, name, kind, element)}
        if name in op.attrs and op.attrs[name].is_list:
            yield {name: EMPTY_LIST}
            yield from ({name: list_of(kind, chance.sample(dtypes, 3))} for _ in range(5))


def lookups(target, op, chance):
    kernels = target.kernels(op.name)
    for kernel in kernels:
        yield kernel.device, node_for(op, kernel, chance)
    for device in sorted({*MAIN, *(kernel.device for kernel in kernels)} - {"DEFAULT"}):
        own = [kernel for kernel in kernels if kernel.device in (device, "DEFAULT")]
        start = node_for(op, chance.choice(own), chance) if own else valid_node(op)
        yield device, start
        yield device, start | {LABEL: AttrValue("string", b"unheard of")}
        yield device, {name: value for name, value in start.items() if name != LABEL}
        for change in variations(op, own, target.build.dtypes, chance):
            yield device, start | change


def class_of(kernel):
    return kernel.class_name if kernel else ""


def test_lookup_and_diagnose_agree_with_tensorflow(oracle, claimed):
    chance = random.Random(0)
    tally, disagreements = Counter(), []
    for op in claimed.ops.values():
        nodes = [(op.name, device, attrs) for device, attrs in lookups(claimed, op, chance)]
        for (_, device, attrs), real in zip(nodes, kernel_classes(oracle, nodes), strict=True):
            raw = find_kernel(claimed.entry(op.name), claimed.build, device, {**op.defaults, **attrs})
            verdict = claimed.diagnose(op.name, device, attrs, stored=True, producer=0)
            # TensorFlow's lookup does not validate; the next test covers the nodes that validation stops.
            invalid = verdict.cause in ("attr_not_allowed", "unknown_attr")
            public = invalid or (verdict.ok, class_of(verdict.kernel)) == (bool(real), real)
            if class_of(raw.kernel) != real or not public:
                disagreements.append((op.name, device, attrs, real, raw, verdict.cause))
            tally[verdict.cause or "ok"] += 1
    print(f"{claimed.name}: {tally.total():,} lookups, {len(disagreements)} disagreements; {dict(tally)}")
    assert disagreements[:5] == []
    assert tally.total() > 50_000
    assert min(tally[cause] for cause in ("ok", "constraint_mismatch", "no_kernel_for_device", "no_kernels")) > 100


def test_malformed_attrs_end_the_lookup_as_in_tensorflow(oracle, claimed):
    chance = random.Random(1)
    malformed = [NOTHING, EMPTY_LIST, AttrValue("int", 1), AttrValue("placeholder", "T"), None]
    malformed += [AttrValue("type", name) for name in ("invalid", "float32_ref", "dtype77")]
    malformed += [list_of("type", ["float32", name]) for name in ("float32", "invalid", "float32_ref", "dtype77")]
    nodes = []
    for kernel in chance.sample([kernel for kernel in claimed.kernels() if kernel.constraints], 300):
        start, name = node_for(claimed.ops[kernel.op], kernel, chance), chance.choice(kernel.constraints).attr
        for value in malformed:
            attrs = {key: item for key, item in (start | {name: value}).items() if item is not None}
            nodes.append((kernel.op, kernel.device, attrs))
    for (op, device, attrs), real in zip(nodes, kernel_classes(oracle, nodes), strict=True):
        match = find_kernel(claimed.entry(op), claimed.build, device, {**claimed.ops[op].defaults, **attrs})
        assert class_of(match.kernel) == real, (op, device, attrs)


def faults(op, dtypes, chance):
    """Changes to a valid node, most of which spoil it. None removes the attr."""
    yield {}
    yield {"unheard_of": AttrValue("int", 1)}
    yield {"_unheard_of": AttrValue("int", 1)}
    for attr in chance.sample(op.attr_list, min(3, len(op.attr_list))):
        other = chance.choice(sorted(EXAMPLES))
        values = [None, holding(op, attr.name, other, EXAMPLES[other]), EMPTY_LIST]
        if attr.kind == "type":
            values += [holding(op, attr.name, "type", name) for name in (*chance.sample(dtypes, 2), "float32_ref")]
        elif attr.allowed:
            values += [holding(op, attr.name, "string", text) for text in (b"", attr.allowed.elements[-1].swapcase())]
        if attr.minimum is not None:
            element = attr.allowed.elements[0] if attr.allowed else EXAMPLES[attr.kind]
            for size in (attr.minimum - 1, attr.minimum):
                values.append(list_of(attr.kind, [element] * size) if attr.is_list else AttrValue("int", size))
        yield from ({attr.name: value} for value in values)


def test_validation_agrees_with_importing_the_node(oracle, claimed):
    chance = random.Random(2)
    source = node_proto("Placeholder", "CPU", {"dtype": AttrValue("type", "float32")})
    source.name = "x"
    nodes, graphs = [], []
    for op in claimed.ops.values():
        for change in faults(op, claimed.build.dtypes, chance):
            attrs = {name: value for name, value in (valid_node(op) | change).items() if value is not None}
            node = node_proto(op.name, "CPU", attrs)
            # Inputs are counted right after the attrs pass. A wrong count ends the import there, before any shape
            # function sees made-up attrs.
            node.input.extend(["x"] * 47)
            nodes.append((op.name, attrs))
            graphs.append(pb.GraphDef(node=[source, node]).SerializeToString().hex())
    tally, disagreements = Counter(), []
    for (op, attrs), error in zip(nodes, oracle.ask("import_errors", graphs), strict=True):
        if "do not match 47 inputs" in error:
            real = "valid"
        elif "missing attr" in error:
            real = "missing_attr"
        else:
            real = "unknown_attr" if "mentions attr" in error else "attr_not_allowed"
        cause = claimed.diagnose(op, attrs=attrs, stored=True, producer=0).cause
        if real != (cause if cause in ("missing_attr", "unknown_attr", "attr_not_allowed") else "valid"):
            disagreements.append((op, attrs, cause, error[:200]))
        tally[real] += 1
    print(f"{claimed.name}: {tally.total():,} imports, {len(disagreements)} disagreements; {dict(tally)}")
    assert disagreements[:5] == []
    assert min(tally["valid"], tally["missing_attr"], tally["attr_not_allowed"]) > 1000
    assert bool(tally["unknown_attr"]) == claimed.build.rejects_unknown_attrs
