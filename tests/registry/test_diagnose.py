import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic import toy_kernel, toy_target

from kexplore import registry
from kexplore.registry import KexploreError, dtypes
from kexplore.registry.selection import Selection, class_key


@pytest.mark.parametrize(
    ("op", "device", "attrs", "cause"),
    [
        ("MatMul", "CPU", {"T": "float32"}, None),
        ("MatMul", "CPU", {}, None),
        ("NoOp", "CPU", {}, None),
        ("MatMull", "CPU", {}, "unknown_op"),
        ("BatchMatrixInverse", "CPU", {"T": "float32"}, "deprecated_op"),
        ("Acos", "CPU", {"T": "int32"}, "attr_not_allowed"),
        ("AvgPool", "CPU", {"padding": "same"}, "attr_not_allowed"),
        ("AvgPool", "CPU", {"ksize": [1, 2]}, "attr_not_allowed"),
        ("MatMul", "CPU", {"transpose_a": 1}, "attr_not_allowed"),
        ("Identity", "CPU", {"T": "DT_FLOAT_REF"}, "attr_not_allowed"),
        ("CrossReplicaSum", "CPU", {"T": "float32"}, "no_kernels"),
        ("CudnnRNN", "CPU", {"T": "float32"}, "no_kernel_for_device"),
        ("RaggedRange", "xla", {}, "no_kernel_for_device"),
        ("Cholesky", "CPU", {"T": "float16"}, "constraint_mismatch"),
        ("MatMul", "/gpu:0", {"T": "int64"}, "constraint_mismatch"),
        ("Relu", "CPU", {"T": "float32", "_kernel": "fast"}, "constraint_mismatch"),
        ("DepthToSpace", "CPU", {"T": "float32", "data_format": "NCHW"}, "constraint_mismatch"),
    ],
)
def test_cause(newest, op, device, attrs, cause):
    verdict = newest.diagnose(op, device, attrs)
    assert (verdict.cause, verdict.ok, verdict.kernel is None) == (cause, cause is None, cause is not None)
    assert bool(verdict.fixes) == (cause is not None)


def test_only_a_stored_node_can_miss_an_attr(newest):
    assert newest.diagnose("AvgPool", attrs={"T": "float32"}).ok
    assert newest.diagnose("AvgPool", attrs={"T": "float32"}, stored=True).cause == "missing_attr"


def test_a_removed_op_only_warns_in_an_old_graph(newest):
    verdict = newest.diagnose("BatchMatrixInverse", attrs={"T": "float32"}, producer=12)
    assert verdict.ok
    assert [(finding.severity, finding.cause) for finding in verdict.findings] == [("warning", "deprecated_op")]


@pytest.mark.parametrize(("target", "ok"), [("1.15", False), ("2.4", False), ("2.15", True), ("2.22", True)])
def test_unknown_attrs_are_fatal_only_in_old_releases(target, ok):
    verdict = registry.load(target).diagnose("MatMul", attrs={"transpos_a": True})
    assert verdict.ok == ok
    assert verdict.findings[0].cause == "unknown_attr"
    assert "`transpose_a`" in verdict.findings[0].fixes[0]


def test_nearest_kernels_and_ranked_fixes(newest):
    verdict = newest.diagnose("Cholesky", attrs={"T": "float16"})
    assert str(verdict.near[0].fails[0]) == "T=float32"
    assert [fix.kind for fix in verdict.fixes] == ["dtype", "xla"]
    assert verdict.fixes[0].startswith("cast `input` to float32")


@pytest.mark.parametrize(
    ("target", "op", "attrs", "words"),
    [
        ("2.22", "OneHot", {"TI": "float32"}, "cast `indices` to int32"),
        ("2.22", "AvgPool", {"padding": "same"}, 'padding="SAME"'),
        ("2.22", "BatchMatrixInverse", {}, "`MatrixInverse`"),
        ("2.22", "Cholesy", {}, "`Cholesky`"),
        ("2.22", "CudnnRNN", {}, "on a GPU"),
        ("cpu-2.22", "CudnnRNN", {}, "CUDA wheel"),
        ("2.4", "Relu", {"_kernel": "fast"}, "remove the `_kernel` label"),
        ("2.4", "Qr", {"T": "half"}, "upgrade to TensorFlow"),
        ("2.4", "CaseFoldUTF8", {}, "tensorflow-text==2.4.3"),
        ("2.4", "GatherTree", {}, "`Addons>GatherTree`"),
        ("2.4", "Addons>GatherTree", {}, "register_all()"),
        ("2.22", "Addons>GatherTree", {}, "no release of it does for 2.22"),
        ("1.15", "GatherTree", {}, "tf.contrib.seq2seq"),
        ("1.15", "DepthwiseConv2dNative", {"explicit_paddings": []}, "strip_default_attrs"),
    ],
)
def test_fix(target, op, attrs, words):
    assert any(words in fix for fix in registry.load(target).diagnose(op, attrs=attrs).fixes)


def test_an_attr_that_is_not_at_its_default_is_not_to_be_stripped():
    verdict = registry.load("1.15").diagnose("DepthwiseConv2dNative", attrs={"explicit_paddings": [1] * 8})
    assert [fix.kind for fix in verdict.fixes] == ["release"]


def test_int32_on_gpu_is_computed_on_the_host(newest):
    assert newest.diagnose("AddV2", "GPU", {"T": "int32"}).on_host
    assert not newest.diagnose("AddV2", "GPU", {"T": "float32"}).on_host


def test_a_cpu_wheel_is_never_sent_to_a_gpu():
    target = registry.load("cpu-2.22")
    assert [finding.severity for finding in target.diagnose("AddV2", "GPU", {"T": "int32"}).findings] == ["warning"]


@pytest.mark.parametrize(
    ("priorities", "picked"), [((1, 0, 0), "0"), ((0, 1, 0), "1"), ((0, 0, 1), None), ((0, 0), None)]
)
def test_priority_and_order(tmp_path, priorities, picked):
    kernels = [toy_kernel("float32", name=str(n), priority=priority) for n, priority in enumerate(priorities)]
    verdict = toy_target(tmp_path, kernels).diagnose("Toy", attrs={"T": "float32"})
    assert (verdict.kernel and verdict.kernel.class_name) == picked
    assert verdict.cause == (None if picked else "ambiguous_kernel")


def test_a_real_ambiguity():
    assert registry.load("1.14").diagnose("Less", attrs={"T": "bfloat16"}).cause == "ambiguous_kernel"


def test_default_kernels_serve_after_the_devices_own(tmp_path):
    kernels = [toy_kernel(device="DEFAULT", name="default", priority=9), toy_kernel("int32", name="own")]
    target = toy_target(tmp_path, [*kernels, toy_kernel("int32", device="XLA_CPU_JIT")])
    assert target.diagnose("Toy", attrs={"T": "int32"}).kernel.class_name == "own"
    assert target.diagnose("Toy", attrs={"T": "bool"}).kernel.class_name == "default"
    assert target.diagnose("Toy", "xla", {"T": "bool"}).cause == "constraint_mismatch"


def test_the_header_is_blamed_only_for_what_it_removed(newest):
    kept = newest.diagnose("Cholesky", attrs={"T": "float32"}).kernel.class_name
    target = newest.trimmed(Selection("ops.h", frozenset({"Cholesky"}), frozenset({class_key(kept)})))
    causes = [target.diagnose("Cholesky", attrs={"T": dtype}).cause for dtype in ("float32", "float64", "float16")]
    assert causes == [None, "not_in_header", "constraint_mismatch"]
    assert "CholeskyOp<double>" in target.diagnose("Cholesky", attrs={"T": "float64"}).fixes[0]
    assert [target.diagnose(op).cause for op in ("Abs", "Nope", "_Arg")] == ["not_in_header", "unknown_op", None]


def test_mxnet_checks_parameters_and_says_nothing_of_kernels():
    mxnet = registry.load("mxnet-1.9")
    verdict = mxnet.diagnose("concat", "GPU", {"dim": "1"})
    assert (verdict.ok, verdict.op, verdict.kernel) == (True, "Concat", None)
    assert "does not report kernels" in verdict.notes[0]
    assert mxnet.diagnose("Activation", attrs={"act_type": "swish"}).cause == "attr_not_allowed"
    assert mxnet.diagnose("Activation", attrs={"slope": "1"}).cause == "unknown_attr"
    assert mxnet.diagnose("relu", attrs={"slope": "1"}).ok


def test_bad_names_get_the_nearest_valid_ones(newest):
    with pytest.raises(KexploreError, match="did you mean float16"):
        newest.diagnose("MatMul", attrs={"T": "flaot16"})
    with pytest.raises(KexploreError, match="did you mean GPU"):
        newest.diagnose("MatMul", "gpuu")


@settings(max_examples=300)
@given(st.data())
def test_every_error_has_a_fix_and_every_confirmed_fix_works(data):
    target = registry.load(data.draw(st.sampled_from(["1.15", "2.4", "cpu-2.15", "2.22"])))
    op = registry.load("2.22").ops[data.draw(st.sampled_from(registry.load("2.22").names))]
    device = data.draw(st.sampled_from(["CPU", "GPU", "xla"]))
    attrs = {attr.name: data.draw(st.sampled_from(dtypes.ALL[:16])) for attr in op.attr_list if attr.type == "type"}
    verdict = target.diagnose(op.name, device, attrs)
    assert verdict.ok or verdict.fixes
    for fix in verdict.fixes:
        if fix.kind in ("dtype", "device", "xla", "release", "addon"):
            there = registry.load(fix.change.get("target", target.name))
            assert there.diagnose(op.name, fix.change.get("device", device), fix.change.get("attrs", attrs)).ok, fix


def test_a_device_that_the_build_lacks_is_named_as_such():
    build, lacking = registry.load("2.22"), "no XLA_TPU_JIT kernels at all"
    assert lacking in build.diagnose("Unique", device="XLA_TPU_JIT").notes[-1]
    assert any(lacking in note for note in build.diagnose("MatMul", device="XLA_TPU_JIT").findings[0].notes)
    assert not build.diagnose("MatMul", device="TPU").device_notes
