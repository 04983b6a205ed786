import json
import sys

import numpy as np
import pytest

from kexplore.explorer.render.tensors import tensor_lines
from kexplore.kernels.tensors import type_text
from kexplore.kernels.trial import try_op


@pytest.mark.parametrize(
    ("op", "texts", "described", "values"),
    [
        ("MatMul", {"a": "[[1,0]]"}, "float32[1,2]", [[5, 6]]),
        ("MatMul", {"a": "[[2]]", "b": "[[3]]"}, "int32[1,1]", [[6]]),
        ("MatMul", {"a": "float64([[1,0]])"}, "float64[1,2]", [[5, 6]]),
        ("MatMul", {"t": "DT_INT64", "Transpose_A": "True"}, "int64[2,2]", [[26, 30], [38, 44]]),
        ("Sqrt", {"x": "4"}, "float32[]", 2),
        ("Div", {"x": "7", "y": "2"}, "int32[]", 3),
        ("Div", {"x": "7", "y": "2.0"}, "float32[]", 3.5),
        ("Div", {"y": "0.5"}, "float32[4]", [14, -14, 14, -14]),
        ("Sum", {"axis": "0"}, "float32[3]", [5, 7, 9]),
        ("Cast", {"x": "2.5"}, "int32[]", 2),
        ("Add", {"x": "[a, b c]", "y": "!", "T": "string"}, "string[2]", [b"a!", b"b c!"]),
        ("Const", {"value": "[1,2]", "dtype": "int8"}, "int8[2]", [1, 2]),
        ("StringJoin", {"inputs": "[a, b]"}, "string[]", b"ab"),
        ("AddN", {"inputs": "[[1], int8([2])]"}, "int8[1]", [3]),
    ],
)
def test_typed_values_meet_the_sample(op, texts, described, values):
    trial = try_op(op, texts)
    assert trial.error is None
    (result,) = trial.outputs.values()
    assert (type_text(result), result.tolist()) == (described, values)


def test_inputs_of_ones_own_get_the_default_attrs():
    assert try_op("MatMul", sample=1).attrs["transpose_a"].value
    assert not try_op("MatMul", {"a": "[[1,2]]", "b": "[[3],[4]]"}, sample=1).attrs["transpose_a"].value


def test_each_field_has_its_own_error():
    trial = try_op("MatMul", {"a": "[[1", "transpose_b": "maybe", "b": "@x.npy"}, files=False)
    errors = {field.name: field.error for field in trial.fields if field.error}
    assert list(errors) == ["a", "b", "transpose_b"] and "files cannot be read" in errors["b"]
    assert trial.error and not trial.outputs


def test_a_verdict_does_not_stop_the_library_call(newest):
    trial = try_op("MatMul", {"T": "int64"}, target=newest, device="gpu")
    assert trial.verdict.cause == "constraint_mismatch" and trial.outputs["product"][0, 0] == 19


def test_text_and_json(cli):
    assert "[[19., 22.]," in cli("try", "tf.raw_ops.matmul").stdout
    answer = json.loads(cli("try", "Log", "x=[1,0,-1]", "--json", "--trace", "--timing").stdout)
    assert answer["outputs"][0]["values"] == [0, "-inf", "nan"]
    assert answer["outputs"][0]["statistics"] == {"min": 0, "max": 0, "mean": 0, "nan": 1, "inf": 1}
    assert (answer["trace"][0]["op"], answer["timing"]["Log"]["calls"]) == ("Log", 1)


def test_files_in_and_out(cli, tmp_path):
    np.save(tmp_path / "x.npy", [1.0, 4.0])
    assert cli("try", "Sqrt", f"x=@{tmp_path}/x.npy", "-o", tmp_path / "out.npz").exit_code == 0
    assert np.load(tmp_path / "out.npz")["y"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("words", "code", "text"),
    [
        ("Mod T=float16", 1, "error[constraint_mismatch]"),
        ("MatMul T=int64 -d gpu", 1, "has no GPU kernel for T=int64"),
        ("BatchMatMulV3 -t 1.15", 1, "error[unknown_op]"),
        ("Sqrt x=-1 --check-finite", 1, "Sqrt gave nan"),
        ("While --trace --timing", 0, "trace: "),
        ("While x=0", 2, "still going after"),
        ("Div y=0", 2, "integer division by zero"),
        ("MatMull", 2, "did you mean MatMul"),
        ("Betainc", 2, "has no NumPy kernel"),
        ("MatMul x=1", 2, "takes a, b, transpose_a"),
        ("MatMul T=flaot16", 2, "did you mean float16"),
        ("MatMul --sample 9", 2, "has 2 samples"),
        ("MatMul --against /no/python", 2, "no Python interpreter"),
    ],
)
def test_exit_codes(cli, words, code, text):
    result = cli("try", *words.split())
    assert result.exit_code == code and text in result.output


@pytest.mark.parametrize("shape", [(1000, 1000), (2,) * 20, (10**6, 0), (50, 1), (9, 9, 9, 9)])
def test_large_tensors_print_briefly(shape):
    assert len(tensor_lines("x", np.zeros(shape))) < 64


@pytest.mark.tensorflow
def test_against_real_tensorflow(cli):
    result = cli("try", "Softmax", "logits=float32[2,3]", "--against", sys.executable, "--json")
    found = json.loads(result.stdout)["against"]
    assert (result.exit_code, found["agrees"], found["outputs"][0]["shape"]) == (0, True, [2, 3])
    result = cli("try", "Cast", 'x=["1"]', "--against", sys.executable)
    assert result.exit_code == 1 and "Cast string to int32 is not supported" in result.stdout
    assert "both refuse" in result.stdout
