"""The library against the C functions that it stands in for."""

import ctypes
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kexplore import registry
from kexplore.registry import AttrMetadata, AttrValue, Func, Tensor
from kexplore.registry.capture.child import Child
from kexplore.registry.capture.tensorflow import kernel_classes, read_tensorflow
from kexplore.registry.convert import value_to_proto
from kexplore.registry.values import EMPTY_LIST, list_of

pytestmark = pytest.mark.tensorflow


def in_key_order(kernels):
    """TensorFlow's order means something only within one op, device and label."""
    return sorted(kernels, key=lambda kernel: (kernel.op, kernel.device_type, kernel.label))


def test_kernel_list_of_all_ops(oracle, claimed, tf, cli, tmp_path):
    from tensorflow.core.framework.kernel_def_pb2 import KernelList

    assert cli("kernels", "-t", claimed.name, "--proto", tmp_path / "all.pb").exit_code == 0
    real = in_key_order(KernelList.FromString(bytes.fromhex(oracle.ask("kernel_list"))).kernel)
    assert len(real) > 10_000
    assert in_key_order(KernelList.FromString((tmp_path / "all.pb").read_bytes()).kernel) == real


def test_kernel_list_of_each_op(oracle, claimed, tf):
    from tensorflow.core.framework.kernel_def_pb2 import KernelList

    names = [*claimed.ops, "NoSuchOp"]
    code = "from tensorflow.python.framework.kernels import get_registered_kernels_for_op as get\n"
    answers = oracle.ask("run", f"{code}result = [get(name).SerializeToString().hex() for name in {names!r}]")
    for name, real in zip(names, answers, strict=True):
        ours = KernelList.FromString(claimed.kernel_list(name)).kernel
        assert in_key_order(ours) == in_key_order(KernelList.FromString(bytes.fromhex(real)).kernel), name


def test_priorities_and_ambiguity(tmp_path):
    with Child(sys.executable) as child:
        child.ask("open_package")
        child.ask("run", Path(__file__).with_name("synthetic_kernels.py").read_text())
        read_tensorflow(child, "rivals").write(tmp_path / "rivals.kxs")
        target = registry.load(tmp_path / "rivals.kxs")
        labels = sorted({kernel.label for kernel in target.kernels("Abs")} - {""})
        nodes = [
            ("Abs", device, {"T": AttrValue("type", "float32"), "_kernel": AttrValue("string", label.encode())})
            for label in labels
            for device in ("CPU", "GPU", "XLA_CPU_JIT")
        ]
        real = kernel_classes(child, nodes)
    causes = Counter()
    for (op, device, attrs), name in zip(nodes, real, strict=True):
        verdict = target.diagnose(op, device, attrs)
        assert (f"{verdict.kernel.device} {verdict.kernel.priority}" if verdict.ok else "") == name, (device, attrs)
        # TensorFlow gives no reason, but with a matching kernel in reach only an ambiguity can fail.
        in_reach = any(
            kernel.label.encode() == attrs["_kernel"].value
            and kernel.device in (device, "DEFAULT")
            and kernel.constraints[0].values == ("float32",)
            for kernel in target.kernels(op)
        )
        assert (verdict.cause == "ambiguous_kernel") == (not name and in_reach and device != "XLA_CPU_JIT")
        causes[verdict.cause] += 1
    assert causes[None] > 100 and causes["ambiguous_kernel"] > 50


class Metadata(ctypes.Structure):
    _fields_ = (
        ("is_list", ctypes.c_bool),
        ("list_size", ctypes.c_int64),
        ("type", ctypes.c_int),
        ("total_size", ctypes.c_int64),
    )


TYPES = ("string", "int", "float", "bool", "type", "shape", "tensor", "placeholder", "func")


@pytest.fixture(scope="module")
def real_metadata(tf):
    library = ctypes.CDLL(str(Path(tf.sysconfig.get_lib(), "libtensorflow_cc.so.2")))

    def call(name, *arguments, returns=ctypes.c_void_p):
        function = library[name]
        function.restype = returns
        result = function(*arguments)
        return ctypes.c_void_p(result) if returns is ctypes.c_void_p else result

    def metadata(op, name, value):
        graph, status = call("TF_NewGraph"), call("TF_NewStatus")
        draft = call("TF_NewOperation", graph, op.encode(), b"node")
        data = value_to_proto(value).SerializeToString()
        call("TF_SetAttrValueProto", draft, name.encode(), data, ctypes.c_size_t(len(data)), status)
        node = call("TF_FinishOperation", draft, status)
        assert node, call("TF_Message", status, returns=ctypes.c_char_p)
        found = call("TF_OperationGetAttrMetadata", node, name.encode(), status, returns=Metadata)
        assert call("TF_GetCode", status, returns=ctypes.c_int) == 0
        call("TF_DeleteGraph", graph)
        return AttrMetadata(found.is_list, found.list_size, TYPES[found.type], found.total_size)

    return metadata


ELEMENTS = {
    "string": st.binary(max_size=9) | st.text(max_size=4).map(str.encode),
    "int": st.integers(-(2**63), 2**63 - 1),
    "float": st.floats(width=32),
    "bool": st.booleans(),
    "type": st.sampled_from(["float16", "string"]),
    "shape": st.none() | st.lists(st.integers(-1, 9), max_size=4).map(tuple),
    "tensor": st.just(Tensor("int32", (2, 3))),
}
VALUES = st.one_of(
    st.sampled_from([AttrValue("func", Func("f")), AttrValue("placeholder", "T")]),
    *(st.builds(AttrValue, st.just(kind), elements, st.just(False)) for kind, elements in ELEMENTS.items()),
    *(st.builds(list_of, st.just(kind), st.lists(elements, min_size=1)) for kind, elements in ELEMENTS.items()),
)


@given(value=VALUES)
def test_metadata_of_any_value(real_metadata, newest, value):
    assert newest.ops["NoOp"].metadata("_x", value) == real_metadata("NoOp", "_x", value)


def test_metadata_of_every_default(real_metadata, newest):
    attrs = {attr for op in newest.ops.values() for attr in op.attr_list if attr.default and attr.default.elements}
    assert len(attrs) > 300
    for attr in attrs:
        assert attr.metadata == real_metadata("NoOp", "_x", attr.default), attr


@pytest.mark.parametrize(
    ("op", "name"),
    [
        ("AttrEmptyListDefault", "a"),
        ("AttrListDefault", "a"),
        ("AttrBoolList", "a"),
        ("AttrEnumList", "a"),
        ("AttrShapeList", "a"),
        ("OutTypeList", "T"),
        ("FuncListAttr", "f"),
    ],
)
def test_an_empty_list_takes_its_type_from_the_op(real_metadata, newest, op, name):
    assert newest.ops[op].metadata(name, EMPTY_LIST) == real_metadata(op, name, EMPTY_LIST)


def test_a_list_of_funcs_differs_only_in_its_true_length(real_metadata, newest):
    value = list_of("func", [Func("f"), Func("g")])
    real = real_metadata("FuncListAttr", "f", value)
    assert real.list_size == 0
    assert newest.ops["FuncListAttr"].metadata("f", value) == real._replace(list_size=2)
