"""`kexplore capture` on the installed TensorFlow, with a custom op and a device plug-in compiled against it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from kexplore import registry
from kexplore.registry.capture import capture

pytestmark = pytest.mark.tensorflow


@pytest.fixture(scope="module")
def compiled(tf, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    flags = ["-w", "-DNDEBUG", "-shared", "-fPIC", *tf.sysconfig.get_compile_flags(), *tf.sysconfig.get_link_flags()]
    for source in Path(__file__).parent.glob("*.cc"):
        subprocess.run(["g++", source, "-o", folder / f"{source.stem}.so", *flags], check=True)
    return folder


def test_a_fresh_capture_equals_the_bundled_snapshot(newest, tmp_path):
    fresh = capture(newest.name, python=sys.executable).without_docs()
    fresh._replace(build=fresh.build._replace(source=newest.build.source)).write(tmp_path / "fresh.kxs")
    # Not byte for byte, which would also test this machine's liblzma.
    again = registry.load(tmp_path / "fresh.kxs")
    assert again.build._replace(name=newest.name) == newest.build
    assert dict(again.ops) == dict(newest.ops)
    assert again.kernels() == newest.kernels()


def test_an_imported_op_and_a_plug_in(cli, compiled, newest, monkeypatch):
    monkeypatch.chdir(compiled)
    Path("my_ops.py").write_text("import tensorflow as tf\nprint('chatter')\ntf.load_op_library('./halve_op.so')\n")
    words = ["--python", sys.executable, "--import", "my_ops", "--import", "json", "--op-library", "abacus_plugin.so"]
    result = cli("capture", *words, "--name", "mine", "--json")
    assert result.exit_code == 0, result.stderr
    report = json.loads(result.stdout)
    assert (report["target"], report["ops"]) == ("mine", len(newest.ops) + 1)
    assert report["notes"][:2] == ["my_ops registered 1 op and 2 kernels: Halve", "json registered 0 ops and 0 kernels"]

    mine = registry.load("mine")
    assert mine.diagnose("Halve", attrs={"T": "float32"}).kernel.class_name == "HalveOp<float>"
    assert mine.diagnose("Halve", attrs={"T": "float64"}).cause == "constraint_mismatch"
    assert mine.diagnose("Halve", attrs={"T": "int64"}).cause == "attr_not_allowed"
    assert mine.diagnose("Relu", "abacus", {"T": "float32"}).kernel.class_name == "AbacusRelu"
    assert mine.diagnose("Tanh", "abacus").cause == "no_kernel_for_device"
    halve = mine.ops["Halve"]
    assert (halve.summary, halve.inputs[0].description) == ("Halves each element.", "What to halve.")
    assert "QR decomposition" in mine.ops["Qr"].summary
    assert "--force" in cli("capture", "--name", "mine").stderr


def test_a_shared_library_through_its_c_api(cli, compiled, newest, tf, tmp_path):
    library = Path(tf.sysconfig.get_lib(), "libtensorflow_cc.so.2")
    extras = [word for name in ("halve_op.so", "abacus_plugin.so") for word in ("--op-library", compiled / name)]
    result = cli("capture", "--library", library, *extras, "-o", tmp_path / "c.kxs")
    assert result.exit_code == 0, result.stderr
    assert "does not name kernel classes" in result.stdout

    target = registry.load(tmp_path / "c.kxs")
    for fact in ("version", "graph_def_version", "dtypes", "cuda", "rejects_unknown_attrs"):
        assert getattr(target.build, fact) == getattr(newest.build, fact)
    assert target.kernels("Cholesky") == tuple(kernel._replace(class_name="") for kernel in newest.kernels("Cholesky"))
    assert target.diagnose("Cholesky", "xla", {"T": "float16"}).ok
    assert target.diagnose("Halve", attrs={"T": "int32"}).ok
    assert target.diagnose("Relu", "ABACUS", {"T": "float32"}).ok


def test_a_library_that_is_not_the_framework(cli, tf, tmp_path):
    library = Path(tf.sysconfig.get_lib(), "libtensorflow_framework.so.2")
    result = cli("capture", "--library", library, "-o", tmp_path / "c.kxs")
    assert result.exit_code == 2
    assert "neither TensorFlow's nor MXNet's C API" in result.stderr
