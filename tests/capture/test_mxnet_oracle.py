"""The MXNet snapshot against libmxnet, asked here directly and not through the probe."""

import ctypes
import json
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pytest

from kexplore import registry
from kexplore.registry import KexploreError
from kexplore.registry.capture import capture

pytestmark = pytest.mark.mxnet


@pytest.fixture(scope="module")
def library():
    # The package itself does not import under a recent NumPy.
    library = ctypes.CDLL(str(Path(find_spec("mxnet").origin).with_name("libmxnet.so")))
    # The oldest ops register only when the creators are first listed.
    assert library.MXSymbolListAtomicSymbolCreators(ctypes.byref(ctypes.c_uint()), ctypes.byref(ctypes.c_void_p())) == 0
    return library


@pytest.fixture(scope="module")
def mxnet():
    return registry.load("mxnet-1.9")


def handle_of(library, name):
    handle = ctypes.c_void_p()
    assert library.NNGetOpHandle(name.encode(), ctypes.byref(handle)) == 0
    return handle


def real_info(library, name):
    """The canonical name, and each argument's name and type."""
    canonical, count = ctypes.c_char_p(), ctypes.c_uint()
    names, types, unused = (ctypes.POINTER(ctypes.c_char_p)() for _ in range(3))
    outputs = (canonical, ctypes.c_char_p(), count, names, types, unused, ctypes.c_char_p(), ctypes.c_char_p())
    assert library.MXSymbolGetAtomicSymbolInfo(handle_of(library, name), *map(ctypes.byref, outputs)) == 0
    return canonical.value.decode(), {names[row].decode(): types[row].decode() for row in range(count.value)}


def accepts(library, op, parameters):
    """Whether MXNet parses these parameters, as it does when it builds or loads a node."""
    keys, values = (
        (ctypes.c_char_p * len(parameters))(*map(str.encode, column)) for column in (parameters, parameters.values())
    )
    symbol = ctypes.byref(ctypes.c_void_p())
    return library.MXSymbolCreateAtomicSymbol(handle_of(library, op), len(parameters), keys, values, symbol) == 0


def test_every_name_and_argument(library, mxnet):
    count, names = ctypes.c_uint(), ctypes.POINTER(ctypes.c_char_p)()
    assert library.NNListAllOpNames(ctypes.byref(count), ctypes.byref(names)) == 0
    names = [name.decode() for name in names[: count.value]]
    assert sorted(names) == sorted([*mxnet.ops, *mxnet.aliases])
    assert (len(mxnet.ops), len(names)) == (886, 1167)
    for name in names:
        op, (canonical, arguments) = mxnet.ops[name], real_info(library, name)
        assert op.name == canonical
        tensors = [key for key, text in arguments.items() if text.startswith(("NDArray", "Symbol"))]
        assert [(arg.name, arg.is_list) for arg in op.inputs] == [(k, arguments[k].endswith("[]")) for k in tensors]
        assert list(op.attrs) == [key for key in arguments if key not in tensors]
        for attr in op.attr_list:
            text = arguments[attr.name]
            assert (attr.default is None) == text.endswith(", required"), (name, attr)
            choices = ", ".join(f"'{item.decode()}'" for item in attr.allowed.elements) if attr.allowed else ""
            base = f"{{{'None, ' if attr.nullable else ''}{choices}}}" if choices else attr.native_type
            assert text == base or text.startswith(f"{base},"), (name, attr)
            if "default=" in text:
                assert same(attr.default.to_json(), text.partition("default=")[2].strip("'")), (name, attr)


def same(ours, text):
    if isinstance(ours, str) or ours is None:
        return str(ours) == text
    return json.loads(text) == pytest.approx(ours if isinstance(ours, list) else float(ours), rel=1e-6, abs=0)


# These need pointers, subgraphs or Python code, and some crash without.
UNSAFE = ("Custom", "_Native", "_NDArray", "_sg_", "_backward")
EXAMPLES = {"int": "1", "float": "0.5", "bool": "True", "shape": "(1, 1)", "list(shape)": "((1, 1),)"}
EXAMPLES |= {"list(int)": "(1, 1)", "list(float)": "(0.5, 0.5)", "string": "1"}


def example(attr):
    return attr.allowed.elements[0].decode() if attr.allowed else EXAMPLES[attr.type]


def changes(op, start):
    """Parameters to try, and whether a refusal is certain to show in the op's listed types.

    It need not: the C API lists no ranges (Dropout's p=1.5), and no rules between parameters.
    """
    yield start, True
    yield start | {"__lr_mult__": "1"}, True
    yield start | {"unheard_of": "1"}, bool(op.attrs)
    # Such an op reads its parameters only when it runs.
    for attr in () if "ignores_unknown_attrs" in op.flags else op.attr_list:
        yield {name: text for name, text in start.items() if name != attr.name}, True
        yield start | {attr.name: "junk"}, bool(attr.native_type or attr.allowed)
        for text in ("None", "1.5", "1", "true", "(1,)", "[1, 2]"):
            # A split at None would set out to make 2**32 - 1 outputs.
            if (attr.name, text) != ("indices", "None"):
                yield start | {attr.name: text}, bool(attr.allowed)


def test_parameter_checks_agree(library, mxnet):
    tally, disagreements = Counter(), []
    for op in mxnet.ops.values():
        start = {attr.name: example(attr) for attr in op.attr_list if attr.default is None}
        if op.name.startswith(UNSAFE) or not accepts(library, op.name, start):
            continue
        for parameters, certain in changes(op, start):
            try:
                ours = mxnet.diagnose(op.name, attrs=parameters, stored=True).ok
            except KexploreError:
                ours = False
            real = accepts(library, op.name, parameters)
            tally[real] += 1
            if ours != real and (real or certain):
                disagreements.append((op.name, parameters, real))
    assert disagreements[:10] == []
    assert min(tally[True], tally[False]) > 3000


def test_capturing_the_installed_library(library, mxnet):
    captured = capture(python=sys.executable, library=library._name)
    assert {op.name: op for op in captured.without_docs().ops} == dict(mxnet.ops)
    assert next(op for op in captured.ops if op.name == "Activation").summary
