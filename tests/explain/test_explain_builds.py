"""What a message shows about the build that printed it."""

import json
import os
import random
import subprocess
import sys

import pytest
from explain_corpus import ERRORS, MESSAGES
from explain_written import HALF_CHOLESKY, METAL_GROUP

from kexplore import registry
from kexplore.registry.messages import explain
from kexplore.registry.selection import Selection


def told(text, *args, **options):
    (finding,) = explain(text, *args, **options).findings
    return " | ".join((finding.message, *finding.notes, *finding.fixes))


@pytest.mark.parametrize(
    ("name", "words", "never"),
    [
        ("cudnn-lstm-cpu-wheel.txt", "the CPU wheel", "make the GPU visible"),
        ("cudnn-gru-no-gpu.txt", "which found no GPU", "install the CUDA wheel"),
        ("det-half-logcat.txt", "without CUDA, of TensorFlow 1.15", "trimmed"),
        ("android-few-dtypes", "your binary is trimmed", "CUDA"),
        ("android-few-dtypes", "__ANDROID_TYPES_FULL__", "upgrade"),
        ("android-switch", "your binary is trimmed", "nvidia-smi"),
        ("quoted-device-plugin", "a plug-in such as Metal", "CUDA wheel"),
        ("tpu-compiler", "cannot tell why", "standard Linux builds"),
        ("attrs-without-colon", "for T=float16", "cannot tell"),
        ("ios-no-kernels", "ops_to_register.h", "CUDA"),
        ("android-unknown-op", "trimmed or older", "custom op"),
        ("serving-python", "calls back into Python", "standard build"),
        ("serving-text", "tensorflow-text", "upgrade"),
        ("directml-cudnn", "DirectML", "CUDA wheel"),
        ("directml-cudnn", "LSTMCell", "only when a GPU is there"),
        ("tensorflow-2.22/import-addons", "register_all", "tf.contrib"),
        ("tensorflow-cpu-1.15/session-pin-xla", "1.15", "found no GPU"),
        ("metal-group", "points to Metal", "upgrade"),
        ("custom-op", "the message's own list", "upgrade"),
        ("old-attr", "it holds its default", "only if"),
        ("colocation-group.txt", "`Assign` and `AssignAdd`", "upgrade"),
    ],
)
def test_kind_of_binary(name, words, never):
    assert words in told(MESSAGES[name]) and never not in told(MESSAGES[name])


@pytest.mark.parametrize("name", ["qr-half-jupyter", "kernel-label", "newer-op-wrapped", "attr-explicit-paddings"])
def test_the_message_outranks_the_target(name):
    text = ERRORS[f"{name}.txt"]
    assert explain(text).target.build.release != "2.22"
    assert explain(text, "2.22").findings[0].cause == explain(text).findings[0].cause
    assert "tensorflow-2.22 would not print this message" in told(text, "2.22")


def test_a_target_of_another_framework_is_not_named_as_the_source_of_the_answer():
    assert explain(ERRORS["mx-fork-op.txt"], "2.22").target.name == "mxnet-1.9"


def test_a_cpu_wheel_is_answered_from_one():
    for name in ("gpu-pin-cpu-wheel.txt", "cudnn-lstm-cpu-wheel.txt", "det-half-logcat.txt"):
        assert not explain(ERRORS[name]).target.build.cuda


def test_the_target_picks_the_add_on_release():
    assert "tensorflow-text==2.4.3" in told(ERRORS["text-casefold.txt"], "2.4")
    assert "tf.contrib.seq2seq" in explain(ERRORS["contrib-lazy.txt"], "1.15").findings[0].fixes[0]


def test_a_dtype_is_offered_only_if_the_message_lists_its_kernel():
    text = HALF_CHOLESKY.replace("  device='CPU'; T in [DT_FLOAT]\n", "")
    assert explain(text).findings[0].fixes[0].change["attrs"]["T"].value == "float64"


def test_a_plug_in_gets_nothing_from_cuda():
    text = ERRORS["gpu-matmul-int64.txt"]
    assert "jit_compile" in told(text)
    assert "jit_compile" not in told(f"Metal device set to: Apple M2\n{text}")
    assert "CUDA wheel" not in told(f"DirectML: creating device on adapter 0\n{text}")
    assert "cannot tell why" in told(METAL_GROUP.partition("\n")[2])


def test_an_attr_is_not_stripped_unless_it_holds_its_default():
    assert "strip_default_attrs" not in told(MESSAGES["old-attr"].replace("dilations=[1, 1,", "dilations=[1, 2,"))


def test_the_device_fills_in_only_what_the_message_leaves_open():
    assert explain(ERRORS["cholesky-half.txt"], device="gpu").findings[0].device == "GPU"
    assert explain(ERRORS["xla-ragged.txt"], device="gpu").findings[0].device == "XLA_CPU_JIT"
    assert explain(HALF_CHOLESKY, device="gpu").findings[0].device == "CPU"


def test_a_header_gets_the_blame_that_it_deserves(newest):
    trimmed = newest.trimmed(Selection("ops_to_register.h", frozenset({"Less", "Cholesky"}), frozenset()))
    for name, cause in [("android-few-dtypes", "not_in_header"), ("android-unknown-op", "not_in_header")]:
        assert explain(MESSAGES[name], trimmed).findings[0].cause == cause
    assert explain(HALF_CHOLESKY, trimmed).findings[0].cause == "constraint_mismatch"


_LOOK_UP = """
import json, os, sys
import tensorflow as tf
from tensorflow.python.util._pywrap_kernel_registry import TryFindKernelClass
tf.constant(1.0)
for op, device, attrs in json.load(sys.stdin):
    node = tf.compat.v1.NodeDef(name="net/y", op=op, device=f"/device:{device}:0")
    for name, dtype in attrs.items():
        node.attr[name].type = tf.as_dtype(dtype).as_datatype_enum
    os.write(2, b"@@@")
    TryFindKernelClass(node.SerializeToString())
"""


@pytest.mark.tensorflow
def test_what_tensorflow_logs_for_random_nodes_is_what_lookup_says():
    target, rng, nodes = registry.load(), random.Random(7), []
    for op in rng.sample([op for op in target.ops.values() if not op.deprecation and op.name[0] != "_"], 900):
        types = [attr for attr in op.attr_list if attr.type == "type"]
        attrs = {attr.name: rng.choice(attr.allowed.value if attr.allowed else target.build.dtypes) for attr in types}
        device = rng.choice(["CPU", "GPU", "XLA_CPU_JIT"])
        if (
            not any(attr.type == "list(type)" for attr in op.attr_list)
            and not target.diagnose(op.name, device, attrs).ok
        ):
            nodes.append((op.name, device, attrs))
    logging = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "0"}
    run = subprocess.run(
        [sys.executable, "-c", _LOOK_UP], input=json.dumps(nodes), env=logging, capture_output=True, text=True
    )
    logs = run.stderr.split("@@@")[1:]
    assert len(logs) == len(nodes) > 200
    for (op, device, attrs), log in zip(nodes, logs):
        result, verdict = explain(log, target), target.diagnose(op, device, attrs)
        (finding,) = result.findings
        assert (finding.op, finding.device, finding.cause) == (op, device, verdict.cause), log
        assert " fits " in finding.notes[-1], log
        if "Requested Attributes" in log:
            assert attrs.items() <= finding.to_json()["attrs"].items(), log
