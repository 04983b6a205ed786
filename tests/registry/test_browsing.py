"""Search, matrices, history and diff."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic import toy_kernel, toy_target

from kexplore import registry
from kexplore.registry import KexploreError
from kexplore.registry.diff import diff
from kexplore.registry.search import search
from kexplore.registry.support import FORBIDDEN, HOST, KERNEL, matrices
from kexplore.registry.timeline import span_text, timeline

ops = st.sampled_from(registry.load("2.22").names)


@pytest.mark.parametrize(
    ("query", "first"), [("matmul", "MatMul"), ("mtmul", "MatMul"), ("cholesyk", "Cholesky"), ("max pool", "MaxPool")]
)
def test_search_ranks_the_obvious_op_first(newest, query, first):
    assert search(newest, query)[0] == first


def test_search_filters_hold_together(newest):
    assert "MatMul" in search(newest, "matmul dtype:int64")
    assert "MatMul" in search(newest, "matmul device:gpu")
    assert "MatMul" not in search(newest, "matmul device:gpu dtype:int64")
    with pytest.raises(KexploreError, match="did you mean device"):
        search(newest, "devise:gpu")


def test_test_ops_stay_out_of_the_way(newest):
    assert "KernelLabel" not in search(newest) + search(newest, "kernel")
    assert "KernelLabel" in search(newest, "KernelLabel")
    assert len(search(newest, tests=True)) == 1911


def test_search_finds_an_op_by_its_alias():
    assert search(registry.load("mxnet-1.9"), "_plus")[0] == "elemwise_add"


@settings(max_examples=120)
@given(ops)
def test_every_matrix_cell_agrees_with_lookup(newest, op):
    for matrix in matrices(newest, op):
        for (device, dtype), cell in matrix.cells.items():
            value = [dtype] if newest.ops[op].attrs[matrix.attr].is_list else dtype
            verdict = newest.diagnose(op, device, {matrix.attr: value}, producer=-1)
            if cell.state == FORBIDDEN:
                assert verdict.cause == "attr_not_allowed"
            elif verdict.ok:
                assert cell.state in (KERNEL, HOST)
            elif cell.state in (KERNEL, HOST):  # only because another attr's default does not fit
                assert any(miss.fails[0].attr != matrix.attr for miss in verdict.near) or verdict.faults[0].attr


def test_a_matrix_never_implies_a_pair_without_a_kernel(newest):
    first, second = matrices(newest, "Complex")
    assert first.cells["CPU", "float32"].only_with == {"Tout": ("complex64",)}
    assert second.cells["CPU", "complex128"].only_with == {"T": ("float64",)}
    assert matrices(newest, "AddV2")[0].cells["GPU", "int32"].state == HOST


def test_history_of_a_dtype_and_an_attr():
    changes = timeline("Qr").changes
    (arrival,) = [change for change in changes if change.device == "CPU" and "float16" in change.dtypes]
    before = f"2.{int(arrival.release[2:]) - 1}"
    assert [registry.load(r).diagnose("Qr", attrs={"T": "half"}).ok for r in (before, arrival.release)] == [False, True]
    assert timeline("Qr").summary == "in TensorFlow 1.13 or earlier through 2.22"
    assert "tf.contrib" in timeline("GatherTree").addons
    assert timeline("BlockLSTM").summary.endswith("kernels moved from tf.contrib into TensorFlow itself in 1.15")
    assert "tensorflow-io" not in " ".join(registry.load("1.14").diagnose("BlockLSTM").fixes)


def test_spans():
    assert span_text(["1.13", "1.14", "2.4", "2.9", "2.10"]) == "1.13 or earlier through 1.14, 2.4 and 2.9 through 2.10"


def test_diff_compares_cases_and_not_registrations(tmp_path):
    old = toy_target(tmp_path, [toy_kernel("float32", "int32", name="Old")])
    new = toy_target(tmp_path, [toy_kernel("float32", name="New"), toy_kernel("bool"), toy_kernel("int8")])
    found = [(difference.change, difference.detail) for difference in diff(old, new).differences]
    assert found == [("gained", "CPU  T in [int8, bool]"), ("lost", "CPU  T=int32")]


@settings(max_examples=40)
@given(ops)
def test_diff_is_symmetric(newest, op):
    old = registry.load("2.4")
    forth, back = diff(old, newest, [op]).to_json(), diff(newest, old, [op]).to_json()
    assert [forth[part]["gained"] for part in ("ops", "attrs", "kernels")] == [
        back[part]["lost"] for part in ("ops", "attrs", "kernels")
    ]
    assert not diff(newest, newest, [op]).differences
