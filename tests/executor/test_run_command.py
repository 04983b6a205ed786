import contextlib
import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from graph_cases import in_tensorflow

from kexplore.kernels.graph.builder import Builder


@pytest.fixture
def model(tmp_path):
    g = Builder()
    x = g.placeholder("x", shape=[-1])
    g("Log", x, name="out/log")
    g("Split", 0, x, num_split=2, name="split")
    g("Identity", g.placeholder("word", "string"), name="file")
    g.loop("endless", lambda x: g("Equal", x, x), lambda x: [x], [1.0])
    path = tmp_path / "modèle [1].pb"
    path.write_bytes(g.graph.SerializeToString())
    return path


def test_arrays_are_saved_under_the_fetch_names_as_typed(cli, model, tmp_path):
    np.save(tmp_path / "x.npy", np.array([1, 4], np.float32))
    fetches = ["--fetch", "split:1", "--fetch", "out/log,file"]
    result = cli(
        "run", model, "--feed", f"x=@{tmp_path}/x.npy", "--feed", "word=a=b", *fetches, "-o", tmp_path / "o.npz"
    )
    assert result.exit_code == 0
    assert "split:1  float32[1]  [4.]" in result.stdout
    saved = {name: array.tolist() for name, array in np.load(tmp_path / "o.npz").items()}
    assert saved == {"split:1": [4], "out/log": [0, pytest.approx(1.3862944)], "file": b"a=b"}


def test_json_holds_outputs_and_what_the_wrappers_saw(cli, model):
    result = cli("run", model, "--feed", "x=[1,1]", "--fetch", "out/log:0", "--json", "--trace", "--timing")
    answer = json.loads(result.stdout)
    assert (answer["target"], answer["findings"], answer["outputs"]["out/log:0"]["values"]) == ("numpy", [], [0, 0])
    assert [step["node"] for step in answer["trace"]] == ["x", "out/log"]
    assert answer["timing"]["Log"]["calls"] == 1


def test_check_finite_names_the_node(cli, model):
    result = cli("run", model, "--feed", "x=[-1]", "--fetch", "out/log", "--check-finite")
    assert result.exit_code == 1
    assert "node `out/log`" in result.stderr


def test_a_header_without_a_kernel_fails_the_run(cli, model, tmp_path):
    header, run = tmp_path / "ops.h", ["run", model, "--feed", "x=[1]", "--fetch", "out/log", "-t", "2.22"]
    cli("header", model, "-t", "2.22", "-o", header)
    assert cli(*run, "--header", header).exit_code == 0
    header.write_text(header.read_text().replace("functor::log<float>", "functor::log<double>"))
    result = cli(*run, "--header", header, "--json", "-o", tmp_path / "o.npz")
    assert result.exit_code == 1
    assert [(f["cause"], f["nodes"]) for f in json.loads(result.stdout)["findings"]] == [("not_in_header", ["out/log"])]
    assert not (tmp_path / "o.npz").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "--fetch NAME; this graph ends in `out/log`, `split`"),
        (["--fetch", "out/log", "--feed", "x"], "--feed takes NAME=VALUE"),
        (["--fetch", "out/log", "--feed", "x=[1,"], "feed `x`"),
        (["--fetch", "out/log", "--feed", "x=[1]", "--feed", "x=[2]"], "fed twice"),
        (["--fetch", "out/log", "--feed", "x=int32[2]"], "must be float32, not int32"),
        (["--fetch", "endless/exit_0", "--max-steps", "100"], "stopped at the limit of 100 steps"),
    ],
)
def test_bad_input(cli, model, words, message):
    result = cli("run", model, *words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_ctrl_c_stops_an_endless_loop(model, tmp_path):
    words = ["run", model, "--fetch", "endless/exit_0", "--trace", "-o", tmp_path / "o.npz"]
    with subprocess.Popen(
        [sys.executable, "-m", "kexplore.explorer", *words],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as process:
        assert any("NextIteration" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert (process.returncode, rest.splitlines()[-1][-18:]) == (130, "error: interrupted")
    assert list(tmp_path.iterdir()) == [model]


def test_a_saved_model_s_signature_keys_are_names_and_its_variables_get_advice(cli, shared):
    path = shared / "models/half_plus_two_tf214"
    result = cli("run", path, "--feed", "x=[1]", "--fetch", "y")
    assert result.exit_code == 2
    assert "ReadVariableOp" in result.stderr and "convert_variables_to_constants_v2" in result.stderr


def _save_and_follow(folder, advice):
    """Saves a model that has a variable, and freezes it with the lines of `advice`."""
    import tensorflow as tf

    module = tf.Module()
    module.scale = tf.Variable(3.0)
    module.__call__ = tf.function(
        lambda x: {"y": x * module.scale}, input_signature=[tf.TensorSpec([2])], autograph=False
    )
    tf.saved_model.save(module, folder, module.__call__)
    with contextlib.chdir(folder):
        exec(advice, {"tf": tf, "path": folder})


@pytest.mark.tensorflow
def test_the_advice_on_freezing_works(cli, tmp_path):
    in_tensorflow(_save_and_follow, str(tmp_path), "")
    message = cli("run", tmp_path, "--feed", "x=[1,2]", "--fetch", "y").stderr.partition("Freeze it")[2]
    in_tensorflow(
        _save_and_follow, str(tmp_path), "\n".join(line[2:] for line in message.split("\n") if line[:2] == "  ")
    )
    assert "[3., 6.]" in cli("run", tmp_path / "frozen.pb", "--feed", "x=[1,2]", "--fetch", "Identity").stdout
