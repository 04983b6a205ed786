import numpy as np
import pytest

from kexplore import kernels, registry
from kexplore.kernels import CheckFinite, NoKernel, NotFinite, Operation, Timing, Trace, WrapperOperation, definition
from kexplore.registry import Arg, Attr, AttrValue, KexploreError, Op
from kexplore.registry.selection import Selection

X = np.array([[1, 2], [3, 4]], np.float32)


@pytest.fixture
def own_kernels():
    """Takes back what a test registers."""
    before = dict(definition.definitions())
    yield
    definition._TABLE.clear()
    definition._TABLE.update(before)
    for forget in definition.on_change:
        forget()


def test_the_builder_infers_types_and_lengths():
    operation = Operation("ConcatV2").add_input_list([X, [[5, 6]]]).add_input(0)
    assert operation.execute()[0].tolist() == [[1, 2], [3, 4], [5, 6]]
    assert {name: value.value for name, value in operation.attrs.items()} == {"N": 2, "T": "float32", "Tidx": "int32"}
    assert operation.reset("Neg").add_input(1).execute() == (-1,)


def test_each_list_infers_its_own_dtype():
    (merged,) = kernels.run("DynamicStitch", [[0], [1]], [[0.5], [1.5]])
    assert (merged.dtype, merged.tolist()) == (np.float32, [0.5, 1.5])


def test_an_attr_set_twice_must_not_change():
    operation = Operation("Cast").set_attr("DstT", "int32").set_attr("DstT", np.int32)
    with pytest.raises(KexploreError, match="set twice, to int32 and to int64"):
        operation.set_attr("DstT", "int64")
    with pytest.raises(KexploreError, match="set twice"):
        Operation("Const").set_attr("value", X).set_attr("value", X + 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Operation("MatMull"), "did you mean MatMul"),
        (lambda: Operation("Betainc"), "has no NumPy kernel"),
        (lambda: Operation().execute(), "no op yet"),
        (lambda: Operation("Neg", device="gpuu"), "unknown device"),
        (lambda: Operation("Neg", device="gpu").add_input(1).execute(), "no GPU kernel"),
        (lambda: Operation("Neg").add_input(1).add_input(2), "no more inputs"),
        (lambda: Operation("Neg").add_input_list([1]), "use `add_input`"),
        (lambda: Operation("AddN").add_input(X), "use `add_input_list`"),
        (lambda: Operation("Sub").add_input(X).execute(), "takes 2 inputs"),
        (lambda: kernels.run("AddN", X), "is a list of tensors"),
        (lambda: kernels.run("Cast", X), "needs attr `DstT`"),
        (lambda: kernels.run("Neg", X, T="int32"), "attr T is int32 and `x` is float32"),
        (lambda: kernels.run("Sub", X, X.astype(float)), "`x` is float32 and `y` is float64"),
        (lambda: kernels.run("MatMul", X, X, transpos_a=True), "did you mean transpose_a"),
        (lambda: kernels.run("Mod", np.float16(1), 1), "no CPU kernel for T=float16; it takes"),
        (lambda: kernels.run("Neg", None), "either numbers or strings"),
        (lambda: kernels.run("Neg", {1: 2}), "either numbers or strings"),
        (lambda: kernels.run("Neg", np.array([1], "M8[s]")), "no dtype like"),
        (lambda: kernels.run("Add", np.array([1], object), b""), "only bytes or str"),
        (lambda: kernels.run("Sub", np.uint8(1), 300), "300 does not fit in uint8"),
        (lambda: kernels.run("Neg", 10**30), "does not fit"),
        (lambda: kernels.run("Sub", np.ones((2**17, 1)), np.ones(2**17)), "past the limit of 4 GiB"),
        (lambda: kernels.run("MatMul", np.ones((2**17, 1)), np.ones((1, 2**17))), "past the limit"),
        (lambda: kernels.run("Sum", np.ones((2**40, 0)), 1), "past the limit"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(KexploreError, match=message):
        call()


def test_remembered_plans_do_not_confuse_equal_values():
    kernels.run("MatMul", X, X, transpose_a=True)
    with pytest.raises(KexploreError, match="must be bool"):
        kernels.run("MatMul", X, X, transpose_a=1)
    for _ in range(2):
        assert [kernels.run("Neg", zero)[0].dtype for zero in (0, 0.0)] == [np.int32, np.float32]
        assert [np.signbit(kernels.run("Neg", zero)[0]) for zero in (0.0, -0.0)] == [True, False]
        assert [kernels.run("Const", value=X + n, dtype="float32")[0][0, 0] for n in (0, 1)] == [1, 2]
        assert [kernels.run("Squeeze", [[1]], squeeze_dims=np.array([n]))[0].shape for n in (0, 1)] == [(1,), (1,)]
        for words in (np.array([b"a"], object), np.array(["a"], object), np.array(["a"]), ["a"]):
            assert kernels.run("Add", words, words)[0].tolist() == [b"aa"]


def test_a_string_attr_keeps_its_quotes():
    assert kernels.run("StringJoin", [b"a", b"b"], separator='","')[0] == b'a","b'


def test_results_are_the_callers_own():
    for op, inputs in [("Reshape", (X, [4])), ("Identity", (X,)), ("AddN", ([X],)), ("Identity", ([1, 2],))]:
        for _ in range(2):
            (result,) = kernels.run(op, *inputs)
            assert result.ravel()[0] == 1
            result[...] = 0


def test_scalars_come_back_as_arrays_whatever_the_byte_order():
    (result,) = kernels.run("Sub", np.array(3, ">f4"), np.float32(1))
    assert (type(result), result.dtype, result.shape, result) == (np.ndarray, np.float32, (), 2)


def test_the_callers_error_state_is_neither_used_nor_changed():
    with np.errstate(all="raise"):
        assert kernels.run("RealDiv", 1.0, 0.0) == (np.inf,)
        assert np.geterr()["divide"] == "raise"


def test_a_target_fails_as_that_build_would(newest):
    operation = Operation(target=newest, device="gpu")
    operation.reset("MatMul").add_input(X).add_input(X)
    assert "GPU" in operation.kernel.class_name and operation.execute()[0].tolist() == [[7, 10], [15, 22]]
    with pytest.raises(NoKernel, match="node `product`: `MatMul` has no GPU kernel for T=int64") as caught:
        operation.reset("MatMul", node="product").add_input(X.astype(np.int64)).add_input([[1], [1]]).execute()
    assert caught.value.verdict.cause == "constraint_mismatch"
    operation.device = "cpu"
    assert operation.execute()[0].tolist() == [[3], [7]]


def test_an_old_build_and_a_header_are_imitated(newest):
    with pytest.raises(NoKernel, match="not a registered op in tensorflow-1.15"):
        Operation("BatchMatMulV3", target="1.15")
    trimmed = newest.trimmed(Selection("ops.h", frozenset({"Neg"}), None))
    assert Operation("Neg", target=trimmed).add_input(1).execute() == (-1,)
    with pytest.raises(NoKernel) as caught:
        Operation("Abs", target=trimmed).add_input(1).execute()
    assert caught.value.verdict.cause == "not_in_header"


def test_wrappers_stack():
    class Doubling(WrapperOperation):
        def add_input(self, value):
            return super().add_input(value * 2)

    timing = Timing()
    trace = Trace(Doubling(timing))
    operation = CheckFinite(trace)
    assert operation.reset("Sqrt", node="root").add_input(8.0).execute() == (4,)
    with pytest.raises(NotFinite, match=r"node `log`: Log gave nan at \[1,0\] in `y` from finite inputs"):
        operation.reset("Log", node="log").add_input(X * [[1], [-1]]).execute()
    with pytest.raises(NotFinite, match="its input `x` was not finite either"):
        operation.reset("Neg").add_input(np.inf).execute()
    step = trace.steps[0]
    assert (step.op, step.node, step.kernel.class_name) == ("Sqrt", "root", "unary.sqrt")
    assert (step.inputs, step.outputs, step.attrs) == ({"x": 16}, {"y": 4}, {"T": AttrValue("type", "float32")})
    assert {op: total.calls for op, total in timing.totals.items()} == {"Sqrt": 1, "Log": 1, "Neg": 1}


def test_a_users_kernel_for_an_op_of_tensorflows(own_kernels):
    @kernels.kernel("Relu", dtypes=["float"])
    def relu(features):
        return features * 0 + 7

    assert kernels.run("Relu", 1.0) == (7,)
    assert registry.load("numpy").diagnose("Relu", attrs={"T": "int32"}).cause == "constraint_mismatch"


def test_a_users_kernel_for_a_custom_op(own_kernels):
    attrs = (Attr("T", "type"), Attr("times", "int", default=AttrValue("int", 2), minimum=1))
    custom = Op("Repeat", (Arg("x", type_attr="T"),), (Arg("y", type_attr="T"), Arg("count", "int64")), attrs)

    @kernels.kernel(custom)
    def repeat(x, *, times):
        return np.repeat(x, times, 0), len(x) * times

    y, count = kernels.run("Repeat", [1, 2])
    assert (y.tolist(), count.dtype, count) == ([1, 1, 2, 2], np.int64, 4)
    with pytest.raises(KexploreError, match="at least 1"):
        kernels.run("Repeat", [1], times=0)
    with pytest.raises(KexploreError, match="Repeat cannot take these inputs"):
        kernels.run("Repeat", 1)
