import shutil
import sys
from pathlib import Path

import pytest

from kexplore import registry
from kexplore.registry import KexploreError, catalog


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("2.22", "tensorflow-2.22"),
        (" TensorFlow==2.4.4 ", "tensorflow-2.4"),
        ("tf2.1", "tensorflow-2.1"),
        ("2.10", "tensorflow-2.10"),
        ("cpu-2.15", "tensorflow-cpu-2.15"),
        ("mxnet", "mxnet-1.9"),
        ("numpy", "numpy"),
        ("2.22+text", "tensorflow-2.22+tensorflow-text"),
        ("tensorflow-cpu-2.15+tensorflow_addons", "tensorflow-cpu-2.15+tensorflow-addons"),
        ("1.15+contrib", "tensorflow-1.15+tf.contrib"),
        ("2.15+text+io", "tensorflow-2.15+tensorflow-text+tensorflow-io"),
    ],
)
def test_names(typed, name):
    assert registry.load(typed).name == name


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("tensorflw-2.22", "did you mean tensorflow-2.22"),
        ("2.99", r"did you mean tensorflow-2.22\?"),
        ("cpu-2.4", "did you mean tensorflow-cpu-1.15 or tensorflow-cpu-2.15"),
        ("2.22+txet", "unknown add-on"),
        ("2.22+addons", "no release of addons goes with tensorflow-2.22"),
        ("gone/build.kxs", "no snapshot file"),
        (__file__, "not a kexplore snapshot"),
    ],
)
def test_bad_names(typed, words):
    with pytest.raises(KexploreError, match=words):
        registry.load(typed)


def test_an_addon_adds_to_its_build(newest):
    loaded = registry.load("2.22+tensorflow-text")
    assert "CaseFoldUTF8" not in newest.ops
    assert loaded.diagnose("CaseFoldUTF8").ok
    assert loaded.kernels("MatMul") == newest.kernels("MatMul")


@pytest.mark.parametrize(
    ("installed", "name"),
    [
        ([], "tensorflow-2.22"),
        (["tensorflow-2.4.1"], "tensorflow-2.4"),
        (["tensorflow_cpu-2.15.0.post1"], "tensorflow-cpu-2.15"),
        (["tensorflow_cpu-2.18.0"], "tensorflow-2.18"),
        (["tensorflow-1.15.5"], "tensorflow-cpu-1.15"),
        (["tensorflow_gpu-1.15.5"], "tensorflow-1.15"),
        (["tensorflow_text-2.4.3", "tensorflow_estimator-2.4.0"], "tensorflow-2.22"),
        (["tensorflow-9.0.0"], "tensorflow-2.22"),
    ],
)
def test_the_default_follows_the_active_environment(tmp_path, monkeypatch, installed, name):
    for wheel in installed:
        (tmp_path / "lib/python3.7/site-packages" / f"{wheel}.dist-info").mkdir(parents=True)
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path))
    monkeypatch.setattr(sys, "path", [])
    assert registry.default_target() == name


def test_named_captures_are_listed_even_beside_a_broken_one():
    Path(catalog.captures_folder()).mkdir()
    shutil.copy(Path(__file__).with_name("format-1.kxs"), catalog.capture_path("mine"))
    Path(catalog.capture_path("broken")).write_bytes(b"PK")
    captures = {info.name: info for info in registry.targets() if info.kind == "capture"}
    assert captures["mine"].ops == 1
    assert "truncated" in captures["broken"].problem
    assert registry.load("mine").name == "mine"


@pytest.mark.parametrize("name", ["2.22", "numpy", "../escape", "a+b", ""])
def test_a_capture_cannot_take_any_name(name):
    with pytest.raises(KexploreError):
        catalog.capture_path(name)


@pytest.mark.parametrize(
    "typed", ["matmul", "tf.raw_ops.MatMul", "FlexMatMul", "mat_mul", " MatMul ", "tf.linalg.matmul"]
)
def test_op_spellings(newest, typed):
    assert newest.resolve(typed) == "MatMul"


def test_letter_case_still_tells_mxnet_ops_apart():
    mxnet = registry.load("mxnet-1.9")
    assert [mxnet.resolve(name) for name in ("Softmax", "softmax", "mx.nd.split")] == [
        "SoftmaxOutput",
        "softmax",
        "SliceChannel",
    ]
